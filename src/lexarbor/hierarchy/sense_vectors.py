"""The bundled lexicon's nouns and verbs as a model's vectors: from its index, or else read when they are needed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from lexarbor.base import Base
from lexarbor.errors import DataError
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.nodes import blocks
from lexarbor.hierarchy.retrieval import top
from lexarbor.hierarchy.word_tables import WordTable, find
from lexarbor.terms import Term

SYNSETS, CLASSES = "synsets.npz", "classes.npz"
"""Rough vectors of all the senses, and finer ones of those that have hyponyms."""
LARGEST_CLASSES = 600
"""With no index, only so many classes are searched: they are read at every start."""
GROUP = 32
"""Columns that `top_of_many` takes together."""


def noun_and_verb_rows(lexicon: Base) -> int:
    """They are the lexicon's first."""
    return int((lexicon.has_pos("n") | lexicon.has_pos("v"))[: lexicon.synset_rows].sum())


def as_term(lexicon: Base, row: int) -> Term:
    return Term(lexicon.words(row)[0], lexicon.definition(row), language="en")


def top_of_many(scores: np.ndarray, count: int) -> np.ndarray:
    """As `top`, but first among groups of columns, which is several times as fast."""
    groups = scores.shape[1] // GROUP
    best = top(scores[:, : groups * GROUP].reshape(len(scores), GROUP, groups).max(1), count)
    columns = (best[..., None] + groups * np.arange(GROUP)).reshape(len(scores), -1)
    columns = np.hstack([columns, np.tile(np.arange(groups * GROUP, scores.shape[1]), (len(scores), 1))])
    return np.take_along_axis(columns, top(np.take_along_axis(scores, columns, 1), count), 1)


class SenseVectors(Protocol):
    is_indexed: bool

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """Those senses' unit vectors."""

    @property
    def classes(self) -> np.ndarray:
        """The sorted rows that are searched for a parent."""

    def class_vectors(self) -> Iterable[np.ndarray]:
        """Of the `classes`, in blocks."""

    def cosines(self, vector: np.ndarray, rows: list[int]) -> np.ndarray: ...

    def nearest(self, vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows and cosines of the senses that are most like each vector, the nearest first."""

    def likeness(self, vectors: np.ndarray, rows: np.ndarray, without: np.ndarray) -> np.ndarray:
        """(N, K): each vector's cosine with the mean of each of its `rows`' hyponyms, less that in `without` or -1."""


class IndexedSenses:
    is_indexed = True

    def __init__(self, lexicon: Base, folder: Path) -> None:
        self.lexicon, self.folder = lexicon, folder

    @cached_property
    def _synsets(self) -> WordTable:
        if len((table := WordTable.read(self.folder / SYNSETS)).keys) != noun_and_verb_rows(self.lexicon):
            raise DataError(f"{self.folder / SYNSETS}: was made for another lexicon")
        return table

    @cached_property
    def _classes(self) -> WordTable:
        return WordTable.read(self.folder / CLASSES)

    @cached_property
    def _rough(self) -> np.ndarray:
        """Every sense's unit vector, in the few dimensions that `_roughly` leaves."""
        return np.asarray(unit(self._synsets.components(slice(None))))

    def _roughly(self, vectors: np.ndarray) -> np.ndarray:
        return np.asarray(unit(vectors @ self._synsets.basis.T))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        places, is_class = find(self._classes.keys, rows.astype(np.uint64))
        vectors = np.empty((len(rows), self._classes.basis.shape[1]), np.float32)
        vectors[~is_class] = self._synsets.components(rows[~is_class]) @ self._synsets.basis
        vectors[is_class] = self._classes.components(places[is_class]) @ self._classes.basis
        return np.asarray(unit(vectors))

    @cached_property
    def classes(self) -> np.ndarray:
        return self._classes.keys.astype(int)

    def class_vectors(self) -> Iterable[np.ndarray]:
        return (self(self.classes[part]) for part in blocks(len(self.classes)))

    def cosines(self, vector: np.ndarray, rows: list[int]) -> np.ndarray:
        return np.asarray(unit(self._synsets.components(np.array(rows, int))) @ self._roughly(vector))

    def nearest(self, vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        rows = top_of_many(cosines := self._roughly(vectors) @ self._rough.T, count)
        return rows, np.take_along_axis(cosines, rows, 1)

    @cached_property
    def _hyponym_sums(self) -> np.ndarray:
        """Of the `classes`, and last a row of zeros."""
        below, above = self.lexicon.is_a
        cells = np.ones(len(below), np.float32), (self.classes.searchsorted(above), below)
        return np.asarray(csr_array(cells, (len(self.classes) + 1, len(self._rough))) @ self._rough)

    def likeness(self, vectors: np.ndarray, rows: np.ndarray, without: np.ndarray) -> np.ndarray:
        places, is_class = find(self.classes, rows)
        sums = self._hyponym_sums[np.where(is_class, places, -1)]
        sums[without >= 0] -= self._rough[without[without >= 0]]
        return np.asarray(np.vecdot(sums, self._roughly(vectors)[:, None]) / (np.linalg.norm(sums, axis=2) + 0.01))


class ReadSenses:
    """For a model that has no index. It finds no neighbours."""

    is_indexed = False

    def __init__(self, lexicon: Base, read: Callable[[Sequence[Term]], np.ndarray]) -> None:
        self.lexicon, self.read, self._vectors = lexicon, read, dict[int, np.ndarray]()

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        if fresh := sorted({row for row in rows.tolist() if row not in self._vectors}):
            self._vectors.update(zip(fresh, self.read([as_term(self.lexicon, row) for row in fresh]), strict=True))
        return np.array([self._vectors[row] for row in rows.tolist()])

    @cached_property
    def classes(self) -> np.ndarray:
        return np.sort(np.argsort(-np.bincount(self.lexicon.is_a[1]), kind="stable")[:LARGEST_CLASSES])

    def class_vectors(self) -> Iterable[np.ndarray]:
        """Of their names alone, which are quick to read."""
        return [self.read([Term(self.lexicon.words(row)[0], language="en") for row in self.classes.tolist()])]

    def cosines(self, vector: np.ndarray, rows: list[int]) -> np.ndarray:
        return np.asarray(self(np.array(rows, int)).reshape(-1, len(vector)) @ vector)

    def nearest(self, vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        return np.zeros((len(vectors), count), int), np.zeros((len(vectors), count), np.float32)

    def likeness(self, vectors: np.ndarray, rows: np.ndarray, without: np.ndarray) -> np.ndarray:
        return np.zeros(rows.shape, np.float32)
