"""A table of unit vectors, product-quantised."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexarbor.base.columns import Columns


def dimensions_of_parts(width: int, parts: int) -> np.ndarray:
    """(parts, width of a part): principal components dealt out there and back, so that the parts vary alike."""
    dealt = np.arange(width).reshape(-1, parts)
    dealt[1::2] = dealt[1::2, ::-1].copy()
    return dealt.T


class _Group(NamedTuple):
    """The rows that have the same number of bytes."""

    rows: np.ndarray
    codes: np.ndarray
    """(parts, rows)"""
    books: np.ndarray
    """(parts, codes, width of a part)"""
    basis: np.ndarray
    """(parts, width of a part, width)"""

    def summed(self, by_code: np.ndarray) -> np.ndarray:
        """For each row, the sum over its parts of `by_code[part, code]`."""
        total = np.zeros(len(self.rows), np.float32)
        for values, codes in zip(by_code, self.codes, strict=True):
            total += values.take(codes, mode="wrap")
        return total


class Vectors:
    """Rows that must be told apart get more bytes than others, and a row with none has no vector."""

    def __init__(self, path: Path) -> None:
        file = Columns(path)
        basis, self._sizes = file.array("basis").astype(np.float32), file.array("sizes")
        basis /= np.linalg.norm(basis, axis=1, keepdims=True)
        self.width, self._groups = len(basis), dict[int, _Group]()
        self._places = np.zeros(len(self._sizes), np.int32)
        for size in filter(None, np.flatnonzero(np.bincount(self._sizes)).tolist()):
            rows, books = np.flatnonzero(self._sizes == size), file.array(f"books/{size}").astype(np.float32)
            self._places[rows] = np.arange(len(rows))
            parts = basis[dimensions_of_parts(self.width, size)]
            self._groups[size] = _Group(rows, file.array(f"codes/{size}"), books, parts)

    def __call__(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """(rows, width); zeros for a row that has no vector."""
        rows = np.asarray(rows, np.intp)
        vectors, sizes = np.zeros((len(rows), self.width), np.float32), self._sizes[rows]
        for size, group in self._groups.items():
            if len(chosen := np.flatnonzero(sizes == size)):
                parts = group.books[np.arange(size), group.codes[:, self._places[rows[chosen]]].T]
                vectors[chosen] = parts.reshape(-1, self.width) @ group.basis.reshape(-1, self.width)
        return unit(vectors)

    @cached_property
    def _lengths(self) -> dict[int, np.ndarray]:
        return {size: np.sqrt(group.summed((group.books**2).sum(2))) for size, group in self._groups.items()}

    def cosines(self, vector: np.ndarray) -> np.ndarray:
        """Of a unit vector with every row, which is not decoded for it."""
        cosines = np.zeros(len(self._sizes), np.float32)
        for size, group in self._groups.items():
            by_code = np.einsum("pcw,pw->pc", group.books, group.basis @ vector.astype(np.float32))
            cosines[group.rows] = group.summed(by_code) / self._lengths[size]
        return cosines


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9))
