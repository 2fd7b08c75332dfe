"""Word vectors: skip-gram (Mikolov et al. 2013) from a corpus, or a file in word2vec's format."""

import json
import lzma
import zlib
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Protocol

import numpy as np

from lexarbor.errors import DataError, UsageError, require
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.terms import spelling
from lexarbor.papers.fu.corpus import Corpus
from lexarbor.papers.fu.encoded import BUNDLED, EncodedWords
from lexarbor.records import StrPath, read_lines
from lexarbor.records.files import encoding_of

SMALL_CORPUS = 100_000
"""Tokens. Up to this, skip-gram keeps every word and every token."""


class Vectors(Protocol):
    def __contains__(self, word: str) -> bool: ...

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each word's row, or -1, and the matrix of unit vectors that has those rows."""

    def save(self, folder: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
        """Write any files of its own, and give the arrays and settings that go with the projection's."""


class WordVectors:
    """Unit vectors by spelling. Of two words that are spelt alike, the first counts."""

    def __init__(self, words: Sequence[str], matrix: np.ndarray) -> None:
        self.words, self.matrix = list(words), unit(matrix.astype(np.float32))
        self._index = {spelling(word): i for i, word in reversed(list(enumerate(words)))}

    def __contains__(self, word: str) -> bool:
        return spelling(word) in self._index

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        return np.array([self._index.get(spelling(word), -1) for word in words], int), self.matrix

    def save(self, folder: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
        (folder / "words.json").write_text(json.dumps(self.words, ensure_ascii=False), encoding="utf-8")
        return {"vectors": self.matrix}, {}

    @classmethod
    def load(cls, folder: Path, arrays: dict[str, np.ndarray]) -> "WordVectors":
        return cls(json.loads((folder / "words.json").read_text(encoding="utf-8")), arrays["vectors"])


def pair_vectors(vectors: Vectors, pairs: Sequence[tuple[str, str]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which pairs have both vectors, and those pairs' x and y."""
    rows, matrix = vectors.lookup([word for pair in pairs for word in pair])
    x, y = rows[::2], rows[1::2]
    covered = (x >= 0) & (y >= 0)
    return covered, matrix[x[covered]], matrix[y[covered]]


def open_vectors(source: StrPath, words: Iterable[str], encoding: str | None = None) -> Vectors:
    """A file's vectors, or for "bundled" an encoder's, on the principal axes of `words`."""
    return EncodedWords.fit(words) if source == BUNDLED else read_vectors(source, encoding)


def skip_gram(corpus: Corpus, size: int = 100, epochs: int = 3, seed: int = 0, threads: int = 1) -> WordVectors:
    """Only with one thread does `seed` fix the result."""
    from gensim.models import Word2Vec

    least = 3 if len(corpus.ids) > SMALL_CORPUS else 1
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
