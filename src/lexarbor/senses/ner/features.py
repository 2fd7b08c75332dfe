"""What the CRF sees of each token: the words around it, and their vectors."""

import re
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from lexarbor.senses.arrays import owners, principal_axes, unit
from lexarbor.senses.corpus import pair_counts
from lexarbor.senses.model import SenseModel
from lexarbor.senses.options import TableName
from lexarbor.senses.tokens import canonical
from lexarbor.text import has_han

WINDOW = 2
WORD_CLUSTERS = (40, 300, 1500)
"""From coarse to fine. The further a word is from the token, the fewer of these it gives."""
AFFIX_CLUSTERS = (30, 200)
OWN, PREFIX, SUFFIX = slice(0, 3), slice(3, 5), slice(5, 7)
"""Where a row of codes has a word's own clusters, its prefix's and its suffix's."""
DENSE_DIMENSIONS, CLUSTERED_DIMENSIONS = 50, 100
AXES_SAMPLE, CLUSTER_SAMPLE, KMEANS_ROUNDS = 20_000, 30_000, 8
"""Axes and clusters are fitted to the first rows, which are the most frequent."""


def _principal(vectors: np.ndarray, dimensions: int) -> np.ndarray:
    centred = vectors - vectors[:AXES_SAMPLE].mean(axis=0, dtype=np.float32)
    return unit(centred @ principal_axes(centred[:AXES_SAMPLE], dimensions))


def dense_codes(vectors: np.ndarray) -> np.ndarray:
    """The vectors themselves, and last a row for unknown words."""
    return np.pad(_principal(vectors, DENSE_DIMENSIONS), ((0, 1), (0, 0)))


def _clusters(points: np.ndarray, size: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans

    means = KMeans(min(size, len(points)), init="random", n_init=1, max_iter=KMEANS_ROUNDS, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # a small vocabulary has fewer distinct points than clusters
        return np.asarray(means.fit(points[:CLUSTER_SAMPLE]).predict(points))


def _affixes(word: str) -> tuple[str, str]:
    """A word's prefix and suffix: a Han character, or three letters."""
    size = 1 if has_han(word) else 3
    return word[:size], word[-size:]


class AffixWords:
    """Most names are unknown words, but known words begin and end as they do."""

    def __init__(self, model: SenseModel) -> None:
        self.affixes = [_affixes(canonical(word)) for word in model.words]
        self.commonest = [{affixes[k]: w for w, affixes in reversed(list(enumerate(self.affixes)))} for k in (0, 1)]

    def __call__(self, token: str) -> list[int]:
        """The commonest word that begins as the token does, and the commonest that ends so; -1 for none."""
        return [words.get(affix, -1) for words, affix in zip(self.commonest, _affixes(canonical(token)), strict=True)]


def cluster_codes(model: SenseModel, name: TableName, lookup: AffixWords, seed: int) -> np.ndarray:
    """A row a vector, and last one for unknown words: its clusters, then those of its word's prefix and suffix.

    A linear model makes more of clusters than of coordinates, and trains faster on them (Guo et al., EMNLP 2014).
    """
    table = model.table(name)
    words = owners(table.starts)
    points = unit(np.hstack([_principal(table.vectors, CLUSTERED_DIMENSIONS), model.syntax[words]]))
    columns = [_clusters(points, size, seed) for size in WORD_CLUSTERS]
    weights = np.log1p(model.counts, dtype=np.float32) / np.diff(table.starts).astype(np.float32)
    for commonest, affixes in zip(lookup.commonest, zip(*lookup.affixes, strict=True), strict=True):
        groups, group = np.unique(np.array([commonest[affix] for affix in affixes])[words], return_inverse=True)
        members = pair_counts(group, np.arange(len(words)), (len(groups), len(words)))
        means = unit(members @ (points * weights[words, None]))
        columns += [_clusters(means, size, seed)[group] for size in AFFIX_CLUSTERS]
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
    """`codes` has three rows a token: its own, and those of the words that `AffixWords` gives it."""
    words = ["<s>"] * WINDOW + list(tokens) + ["</s>"] * WINDOW
    own, like_prefix, like_suffix = ([], [], []) if codes is None else codes.swapaxes(0, 1).tolist()
    for at, token in enumerate(tokens):
        a, b, c, d, e = words[at : at + 2 * WINDOW + 1]
        features = [f"-2={a}", f"-1={b}", f"0={c}", f"1={d}", f"2={e}", f"-1,0={b} {c}", f"0,1={c} {d}"]
        features += _spelling(token)
        around = [(k - at, own[k]) for k in range(max(at - WINDOW, 0), min(at + WINDOW + 1, len(own)))]
        if codes is None:
            yield features
        elif codes.dtype.kind == "f":
            values = {f"v{offset},{k}": value for offset, row in around for k, value in enumerate(row) if value}
            yield dict.fromkeys(features, 1.0) | values
        else:
            for offset, row in around:
                features += [f"c{offset},{k}={n}" for k, n in enumerate(row[OWN][: len(WORD_CLUSTERS) - abs(offset)])]
            prefix, suffix = like_prefix[at][PREFIX], like_suffix[at][SUFFIX]
            features += [f"e{k}={n}" for k, n in enumerate(prefix + suffix)]
            features += [f"last{k - at}={like_suffix[k][SUFFIX][-1]}" for k in (at - 1, at + 1) if 0 <= k < len(own)]
            yield [*features, f"ends={prefix[0]},{suffix[0]},{min(len(token), 3)}"]
