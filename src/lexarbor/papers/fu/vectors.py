"""Word vectors: skip-gram (Mikolov et al. 2013) from a corpus, or a file in word2vec's format."""

import lzma
import zlib
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import numpy as np

from lexarbor.errors import DataError, UsageError, require
from lexarbor.hierarchy.roles import unit
from lexarbor.hierarchy.terms import spelling
from lexarbor.papers.fu.corpus import Corpus
from lexarbor.records import StrPath, read_lines
from lexarbor.records.files import encoding_of


class WordVectors:
    """Unit vectors by spelling. Of two words that are spelt alike, the first counts."""

    def __init__(self, words: Sequence[str], matrix: np.ndarray) -> None:
        self.words, self.matrix = list(words), unit(matrix.astype(np.float32))
        self._index = {spelling(word): i for i, word in reversed(list(enumerate(words)))}

    def rows(self, names: Sequence[str]) -> np.ndarray:
        """-1 for a word with no vector."""
        return np.array([self._index.get(spelling(name), -1) for name in names], int)

    def pairs(self, pairs: Sequence[tuple[str, str]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which pairs have both vectors, and those pairs' x and y."""
        x, y = self.rows([x for x, _ in pairs]), self.rows([y for _, y in pairs])
        covered = (x >= 0) & (y >= 0)
        return covered, self.matrix[x[covered]], self.matrix[y[covered]]


def skip_gram(corpus: Corpus, size: int = 100, epochs: int = 3, seed: int = 0, threads: int = 1) -> WordVectors:
    """Only with one thread does `seed` fix the result."""
    from gensim.models import Word2Vec

    least = 3 if len(corpus.ids) > 100_000 else 1
    model = Word2Vec(
        vector_size=size, sg=1, min_count=least, sample=1e-4 if least > 1 else 0, seed=seed, workers=threads
    )
    model.build_vocab_from_freq(dict(zip(corpus.words[1:], corpus.counts[1:].tolist(), strict=True)))
    model.train(corpus, total_words=int(corpus.counts[1:].sum()), epochs=epochs)
    return WordVectors(model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(0))


def read_vectors(path: StrPath, encoding: str | None = None) -> WordVectors:
    """word2vec's text format, or GloVe's, which has no line of sizes; or, named `.bin`, word2vec's binary one."""
    words, matrix = (_read_binary if ".bin" in Path(path).suffixes else _read_text)(path, encoding)
    if not words:
        raise DataError(f"{path}: has no vectors")
    return WordVectors(words, matrix)


def _read_binary(path: StrPath, encoding: str | None) -> tuple[list[str], np.ndarray]:
    require("skipgram", "gensim")
    from gensim.models import KeyedVectors

    if not Path(path).is_file():
        raise UsageError(f"{path}: no such file")
    encoding = encoding_of(path, encoding) or "utf-8"
    try:
        found = KeyedVectors.load_word2vec_format(Path(path).resolve(), binary=True, encoding=encoding)
    except (ValueError, LookupError, EOFError, OSError, MemoryError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"{path}: cut short, or not in word2vec's binary format ({error})") from error
    words = [word for word in found.index_to_key if word is not None]  # a repeated word leaves an empty row last
    return words, found.vectors[: len(words)]


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _read_text(path: StrPath, encoding: str | None) -> tuple[list[str], np.ndarray]:
    """A word may hold spaces, as GloVe's ". . ." does, so the numbers are counted from the end of the line."""
    words, rows, promised, size = list[str](), [], 0, 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        fields = list(filter(None, line.replace("\t", " ").split(" ")))
        if not size and len(fields) == 2 and "".join(fields).isdecimal():
            promised, size = map(int, fields)
            continue
        size = size or len(list(takewhile(_is_number, reversed(fields[1:]))))
        word = fields[:-size]
        try:
            rows.append(np.array(fields[-size:], np.float32))
        except ValueError:
            word = []
        # "route 66" can be told from a row that is too long only where the file states its size.
        too_long = len(word) > 1 and _is_number(word[-1]) and not (promised and word[-1].isdecimal())
        if not word or too_long or not np.isfinite(rows[-1]).all():
            raise DataError(f"{path}, line {number}: expected a word and {size or 'its'} finite numbers")
        words.append(" ".join(word))
    if len(words) < promised:
        raise DataError(
            f"{path} is cut short: it has {len(words):,} of the {promised:,} vectors that its first line states. "
            "Get the whole file or, if you shortened it, correct that line"
        )
    return words, np.array(rows)
