"""What the CRF sees of each token: the words around it, and their vectors."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from lexarbor.senses.arrays import unit
from lexarbor.senses.corpus import pair_counts

WINDOW = 2
CLUSTERS = (40, 300, 1500)
DENSE_DIMENSIONS = 50


def _principal(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    centred = vectors - vectors[:20_000].mean(axis=0)
    return unit(centred @ np.linalg.eigh(centred[:20_000].T @ centred[:20_000])[1][:, ::-1][:, :dimensions].copy())


def dense_codes(vectors: np.ndarray) -> np.ndarray:
    """The vectors themselves, as in the slides, and last a row for unknown words."""
    return np.pad(_principal(vectors.astype(np.float32), DENSE_DIMENSIONS), ((0, 1), (0, 0)))


def cluster_codes(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Each vector's cluster, at a few sizes, and last a row for unknown words.

    A linear model makes more of clusters than of coordinates, and trains faster on them (Guo et al., EMNLP 2014).
    """
    rng, points = np.random.default_rng(seed), _principal(vectors.astype(np.float32), 100)
    common, codes = points[:30_000], np.full((len(points) + 1, len(CLUSTERS)), -1, dtype=np.int32)

    def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
        return np.concatenate(
            [(points[at : at + 4096] @ centres.T).argmax(axis=1) for at in range(0, len(points), 4096)]
        )

    for column, size in enumerate(CLUSTERS):
        centres = common[rng.permutation(len(common))[:size]]
        for _ in range(8):  # spherical k-means
            members = pair_counts(nearest(common, centres), np.arange(len(common)), (len(centres), len(common)))
            centres = unit(members @ common + 1e-3 * centres)
        codes[:-1, column] = nearest(points, centres)
    return codes


@lru_cache(maxsize=1 << 16)
def _spelling(token: str) -> tuple[str, ...]:
    shape = re.sub(
        r"(.)\1+",
        r"\1",
        "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in token),
    )
    affixes = (f"p1={token[:1]}", f"p2={token[:2]}", f"s1={token[-1:]}", f"s2={token[-2:]}")
    return "bias", *affixes, f"shape={shape}{min(len(token), 5)}"


def token_features(tokens: Sequence[str], codes: np.ndarray | None) -> Iterator[list[str] | dict[str, float]]:
    """`codes` has three rows a token: its own, its first character's and its last's. None gives the baseline."""
    words = ["<s>"] * WINDOW + list(tokens) + ["</s>"] * WINDOW
    rows = [] if codes is None else codes.tolist()
    for at, token in enumerate(tokens):
        a, b, c, d, e = words[at : at + 2 * WINDOW + 1]
        features = [f"-2={a}", f"-1={b}", f"0={c}", f"1={d}", f"2={e}", f"-1,0={b} {c}", f"0,1={c} {d}"]
        features += _spelling(token)
        around = [(k - at, rows[k][0]) for k in range(max(at - WINDOW, 0), min(at + WINDOW + 1, len(rows)))]
        if codes is None:
            yield features
        elif codes.dtype.kind == "f":
            values = {f"v{offset},{k}": value for offset, row in around for k, value in enumerate(row) if value}
            yield dict.fromkeys(features, 1.0) | values
        else:
            features += [f"c{offset},{k}={n}" for offset, row in around for k, n in enumerate(row[: 3 - abs(offset)])]
            yield [*features, f"first={rows[at][1][1]}", f"last={rows[at][2][1]}"]
