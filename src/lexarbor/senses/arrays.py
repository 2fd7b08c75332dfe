"""Small array helpers."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length one; a row of zeros stays so."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, 1e-9)


def principal_axes(rows: np.ndarray, dimensions: int) -> np.ndarray:
    """The leading right singular vectors, as columns: of centred rows, PCA. scikit-learn takes a second to import."""
    return np.linalg.eigh(rows.T @ rows)[1][:, ::-1][:, :dimensions].copy()


def starts_of(sizes: np.ndarray) -> np.ndarray:
    """Where each of some groups begins, laid end to end, and last where they end."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def owners(starts: np.ndarray) -> np.ndarray:
    """The group of each item."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))


def sample_by_key(keys: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    """The positions of about `most` random items of each key, or of all where it has fewer."""
    return np.flatnonzero(rng.random(len(keys), dtype=np.float32) * np.bincount(keys).astype(np.float32)[keys] < most)
