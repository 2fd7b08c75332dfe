"""Vectors for the words of both languages in one space, from what they occur with (PPMI and a truncated SVD)."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from lexarbor.senses.arrays import owners, unit
from lexarbor.senses.corpus import Text, pair_counts

FEATURES = 12_000
"""The most frequent words of each language serve as contexts."""
PASSAGE = 600
"""Words in a passage: about one scene or page."""
DIMENSIONS = 300
LINE_DIMENSIONS = 100
"""Beside the passages' `DIMENSIONS`, in a corpus that has passages."""
SYNTAX_DIMENSIONS = 32
PASSAGE_WEIGHT = 1.8
"""Where the lines have one."""
FEWEST_PASSAGES, IN_ORDER = 600, 0.93
"""Lines are in order if the rarer words are in under this share of the passages that chance would put them in."""
LONGEST_LINE = 600
"""A line costs the square of its length."""
STOP_WORDS = 60
"""The commonest words are no contexts: they say little and would take most of the time."""


class Space(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    syntax: np.ndarray
    """Source words again, by their immediate neighbours: words that fill the same slot lie together."""

    def coarse(self) -> "Space":
        """Without the passages' lesser axes, along which two rare synonyms differ by chance."""
        return Space(unit(self.source[:, :DIMENSIONS]), unit(self.target[:, :DIMENSIONS]), self.syntax)


def ppmi(counts: sparse.csr_array, smoothing: float = 0.75, shift: float = 0.0) -> sparse.csr_array:
    """Positive pointwise mutual information, in place, with Levy et al.'s (2015) smoothing of the contexts."""
    rows, columns = counts.sum(axis=1), counts.sum(axis=0) ** smoothing
    counts.data /= np.repeat(rows, np.diff(counts.indptr))
    counts.data /= (columns / max(columns.sum(), 1))[counts.indices]
    counts.data = np.maximum(np.log(counts.data) - np.float32(shift), 0)
    counts.eliminate_zeros()
    return counts


def reduced(matrix: sparse.csr_array, dimensions: int, power: float, rng: np.random.Generator) -> np.ndarray:
    """Centred unit rows of U·S^power, by Halko et al.'s (2011) randomised SVD. scikit-learn's is slower."""
    rank = min(dimensions, max(6, len(matrix.indptr) // 10))  # with as many axes as words, all would be unrelated
    basis = rng.standard_normal((matrix.shape[1], min(rank + 16, *matrix.shape)), dtype=np.float32)
    for _ in range(2):
        basis = linalg.qr(matrix.T @ (matrix @ basis), mode="economic", check_finite=False)[0]
    rows = matrix @ basis
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    kept = np.flatnonzero(variances > 1e-6 * variances[-1])[::-1][:rank]
    power = power if rank == dimensions else 1  # in a small corpus the lesser axes are noise
    vectors = unit(rows @ (axes[:, kept] * variances[kept] ** ((power - 1) / 2)).astype(np.float32))
    vectors = unit(vectors - vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True))
    return np.pad(vectors, ((0, 0), (0, dimensions - len(kept))))


def _merged(lines: sparse.csr_array, group: np.ndarray) -> sparse.csr_array:
    """Word by group, from line by word."""
    members = pair_counts(group.astype(np.int32), np.arange(len(group), dtype=np.int32), (group.max() + 1, len(group)))
    return (members @ lines).T.tocsr()


def _passages(lines: sparse.csr_array, source: Text) -> sparse.csr_array | None:
    """Word by passage, or None if the corpus is short or its lines are in no order, as in a shuffled one."""
    passage = source.starts[:-1] // PASSAGE
    if passage[-1] < FEWEST_PASSAGES:
        return None
    # In running text a word comes back soon, so it is in fewer passages than if the lines were dealt out in turn.
    together, dealt = _merged(lines, passage), _merged(lines, np.arange(len(passage)) % passage[-1])
    rarer = np.diff(dealt.indptr) < passage[-1] / 20
    found, by_chance = (np.diff(counts.indptr)[rarer].sum() for counts in (together, dealt))
    return together if found < IN_ORDER * by_chance else None


def neighbour_counts(text: Text, words: int, reach: int = 1) -> sparse.csr_array:
    """Word by the word at each place within `reach` of it. A place's last column is the line's edge."""
    features, lines = min(words, FEATURES // 4), owners(text.starts)
    blocks = []
    for step in (side * distance for distance in range(1, reach + 1) for side in (-1, 1)):
        beside = np.roll(text.tokens, step)
        beside[beside >= features] = -1
        beside[np.roll(lines, step) != lines] = features
        blocks.append(pair_counts(text.tokens, beside, (words, features + 1)))
    return sparse.hstack(blocks, format="csr")


def word_space(source: Text, target: Text, sizes: tuple[int, int], seed: int) -> Space:
    """Vectors for the first `sizes` words of each side: from their lines, and then from their passages."""
    rng = np.random.default_rng(seed)
    lines = sparse.hstack([source.by_line(sizes[0]), target.by_line(sizes[1])], format="csr")
    ranks = [np.arange(min(size // 200, STOP_WORDS), min(size, FEATURES)) for size in sizes]
    features = np.concatenate([ranks[0], sizes[0] + ranks[1]])
    views, dimensions = [], DIMENSIONS
    if (passages := _passages(lines, source)) is not None:
        views.append(PASSAGE_WEIGHT * reduced(ppmi(passages, 1.0, 1.0), DIMENSIONS, 0.5, rng))
        dimensions = LINE_DIMENSIONS
    short = lines[np.diff(lines.indptr) <= LONGEST_LINE]
    views.append(reduced(ppmi(short.T.tocsr() @ short[:, features], shift=0.5), dimensions, 0.25, rng))
    vectors = unit(np.hstack(views[::-1]))
    syntax = reduced(ppmi(neighbour_counts(source, sizes[0])), SYNTAX_DIMENSIONS, 0.25, rng)
    return Space(vectors[: sizes[0]], vectors[sizes[0] :], syntax)
