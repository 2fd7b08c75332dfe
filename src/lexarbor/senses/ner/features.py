"""What the CRF sees of each token: the words around it, and their vectors."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from lexarbor.senses.arrays import owners, unit
from lexarbor.senses.corpus import pair_counts
from lexarbor.senses.model import SenseModel
from lexarbor.senses.options import TableName
from lexarbor.senses.tokens import canonical
from lexarbor.text import has_han

WINDOW = 2
CLUSTERS = (40, 300, 1500)
EDGE_CLUSTERS = (30, 200)
DENSE_DIMENSIONS = 50


def _principal(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    centred = vectors - vectors[:20_000].mean(axis=0)
    return unit(centred @ np.linalg.eigh(centred[:20_000].T @ centred[:20_000])[1][:, ::-1][:, :dimensions].copy())


def dense_codes(vectors: np.ndarray) -> np.ndarray:
    """The vectors themselves, as in the slides, and last a row for unknown words."""
    return np.pad(_principal(vectors.astype(np.float32), DENSE_DIMENSIONS), ((0, 1), (0, 0)))


def _clusters(points: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Each point's cluster, by spherical k-means over the first points, which are the most frequent."""

    def nearest(points: np.ndarray) -> np.ndarray:
        blocks = np.array_split(points, len(points) // 4096 + 1)
        return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])

    common = points[:30_000]
    centres = common[rng.permutation(len(common))[:size]]
    for _ in range(8):
        members = pair_counts(nearest(common), np.arange(len(common)), (len(centres), len(common)))
        centres = unit(members @ common + 1e-3 * centres)
    return nearest(points)


def _edges(word: str) -> tuple[str, str]:
    """A word's beginning and its end: a Han character, or three letters."""
    size = 1 if has_han(word) else 3
    return word[:size], word[-size:]


class Kin:
    """Most names are unknown words, but known words begin and end as they do."""

    def __init__(self, model: SenseModel) -> None:
        self.edges = [_edges(canonical(word)) for word in model.words]
        self.commonest = [{edges[k]: w for w, edges in reversed(list(enumerate(self.edges)))} for k in (0, 1)]

    def __call__(self, token: str) -> list[int]:
        """The commonest word that begins as the token does, and the commonest that ends so; -1 for none."""
        return [words.get(edge, -1) for words, edge in zip(self.commonest, _edges(canonical(token)), strict=True)]


def cluster_codes(model: SenseModel, name: TableName, kin: Kin, seed: int) -> np.ndarray:
    """A row a vector, and last one for unknown words: its clusters, then those of its word's beginning and end.

    A linear model makes more of clusters than of coordinates, and trains faster on them (Guo et al., EMNLP 2014).
    """
    rng, table = np.random.default_rng(seed), model.table(name)
    words = owners(table.starts)
    points = unit(np.hstack([_principal(table.vectors.astype(np.float32), 100), model.syntax[words]]))
    columns = [_clusters(points, size, rng) for size in CLUSTERS]
    weights = np.log1p(model.counts, dtype=np.float32) / np.diff(table.starts).astype(np.float32)
    for commonest, edges in zip(kin.commonest, zip(*kin.edges, strict=True), strict=True):
        groups, group = np.unique(np.array([commonest[edge] for edge in edges])[words], return_inverse=True)
        members = pair_counts(group, np.arange(len(words)), (len(groups), len(words)))
        means = unit(members @ (points * weights[words, None]))
        columns += [_clusters(means, size, rng)[group] for size in EDGE_CLUSTERS]
    return np.pad(np.column_stack(columns).astype(np.int32), ((0, 1), (0, 0)), constant_values=-1)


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
    """`codes` has three rows a token: its own, and those of its two `Kin`. None gives the baseline."""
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
            first, last = rows[at][1][3:5], rows[at][2][5:7]
            features += [f"e{k}={n}" for k, n in enumerate(first + last)]
            features += [f"last{k - at}={rows[k][2][6]}" for k in (at - 1, at + 1) if 0 <= k < len(rows)]
            yield [*features, f"ends={first[0]},{last[0]},{min(len(token), 3)}"]
