"""Corrections to the vectors of known words, product-quantised and keyed by hash."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from lexarbor.errors import DataError

KEY_BITS = 42


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as file:
            return {
                name: array.astype(np.float32) if array.dtype.kind == "f" else array for name, array in file.items()
            }
    except (OSError, ValueError, EOFError, BadZipFile) as error:
        raise DataError(f"{path}: cannot load this model file ({error})") from error


def word_keys(words: Sequence[str]) -> np.ndarray:
    digests = (blake2b(word.encode("utf-8", "replace"), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<u8") >> np.uint64(64 - KEY_BITS)


def find(keys: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each of `wanted` is in the sorted `keys`, and whether it is there."""
    if not len(keys):
        return np.zeros(wanted.shape, int), np.zeros(wanted.shape, bool)
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return places, keys[places] == wanted


@dataclass
class WordTable:
    keys: np.ndarray
    codes: np.ndarray
    """(words, parts)"""
    books: np.ndarray
    """(parts, codes, width of a part)"""
    basis: np.ndarray

    @classmethod
    def read(cls, path: Path) -> "WordTable":
        arrays = read_arrays(path)  # the gaps between sorted keys compress; the keys do not
        return cls(arrays["gaps"].cumsum(), arrays["codes"], arrays["books"], arrays["basis"])

    def components(self, places: np.ndarray | slice) -> np.ndarray:
        """Of those entries, along the `basis`."""
        return np.asarray(self.books[np.arange(len(self.books)), self.codes[places]].reshape(-1, len(self.basis)))

    def add_to(self, vectors: np.ndarray, words: Sequence[str], share: np.ndarray) -> np.ndarray:
        """Add each word's `share` of its correction to its vector, and say which vectors changed."""
        places, found = find(self.keys, word_keys(words))
        vectors[found] += share[found, None] * (self.components(places[found]) @ self.basis)
        return np.asarray(found & (share > 0))
