"""Word vectors: skip-gram (Mikolov et al. 2013) from a corpus, or a file in word2vec's format."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexarbor.errors import DataError, UsageError
from lexarbor.hierarchy.classical.corpus import Corpus
from lexarbor.hierarchy.roles import unit
from lexarbor.hierarchy.terms import spelling
from lexarbor.records import StrPath, read_lines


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
    """word2vec's text format, with or without its line of sizes; or, named `.bin`, its binary one."""
    if ".bin" in Path(path).suffixes:
        from gensim.models import KeyedVectors

        if not Path(path).is_file():
            raise UsageError(f"{path}: no such file")
        try:
            found = KeyedVectors.load_word2vec_format(Path(path).resolve(), binary=True, encoding=encoding or "utf-8")
        except (ValueError, EOFError) as error:
            raise DataError(f"{path}: not word2vec's binary format ({error})") from error
        return WordVectors(found.index_to_key, found.vectors)
    words, rows = list[str](), []
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = line.replace("\t", " ").strip(" ").split(" ")
        if not line.strip() or (not words and len(fields) == 2 and "".join(fields).isdigit()):
            continue
        try:
            rows.append(np.array(list(filter(None, fields[1:])), np.float32))
        except ValueError:
            raise DataError(f"{path}, line {number}: not a word followed by numbers") from None
        if not len(rows[-1]) or len(rows[-1]) != len(rows[0]) or not np.isfinite(rows[-1]).all():
            raise DataError(f"{path}, line {number}: expected a word and {len(rows[0]) or 'its'} finite numbers")
        words.append(fields[0])
    if not words:
        raise DataError(f"{path}: has no vectors")
    return WordVectors(words, np.array(rows))
