"""Encoded terms, and the features of a pair that depend on no other term."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexarbor.hierarchy.roles import Roles, roles
from lexarbor.hierarchy.wording import Wording, wording_features

BLOCK = 256
"""Terms a step, so that their candidates' vectors stay in the processor's cache."""
LEARNED = {"edge": 1 / 4, "reverse_edge": 1 / 4, "is_a": 1 / 4, "reverse_is_a": 1 / 4, "cosine": 2.0}
"""A pair's first features: four logits and a cosine, each with the factor that brings it to about unit range."""

Features = dict[str, np.ndarray]
"""Columns by name, in the order in which a network reads them."""


@dataclass(frozen=True)
class Nodes:
    vectors: np.ndarray
    known: np.ndarray
    """Whether a table of words refined the vector."""
    roles: Roles
    wording: Wording

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        glosses: Sequence[str],
        vectors: np.ndarray,
        known: np.ndarray,
        weights: Mapping[str, np.ndarray],
    ) -> "Nodes":
        return cls(vectors, known, roles(weights, vectors, np.concatenate), Wording.of(names, glosses))

    def __len__(self) -> int:
        return len(self.vectors)


def take(whole: Any, rows: np.ndarray) -> Any:
    """Some rows of `Nodes`, or of any of its parts."""
    if isinstance(whole, np.ndarray):
        return whole[rows]
    return type(whole)(*(take(part, rows) for part in (whole if isinstance(whole, tuple) else vars(whole).values())))


def dots(left: np.ndarray, right: np.ndarray, candidates: np.ndarray, chosen: np.ndarray | None = None) -> np.ndarray:
    """(N, K): each row of `left`, or each `chosen` one, times the rows of `right` that `candidates` lists for it."""
    result = np.empty(candidates.shape, np.float32)
    step = max(1, BLOCK * 2 // candidates.shape[1])
    for start in range(0, len(candidates), step):
        rows = slice(start, start + step)
        result[rows] = np.vecdot(right[candidates[rows]], left[rows if chosen is None else chosen[rows], None])
    return result


def pair_features(below: Nodes, above: Nodes, candidates: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """(N, K, features) of the `chosen` in `below` with their candidates in `above`: learned, priors, then wording."""
    x, y = below.roles, above.roles
    products = {
        "edge": (x.child, y.parent),
        "reverse_edge": (x.parent, y.child),
        "is_a": (x.below, y.above),
        "reverse_is_a": (x.above, y.below),
        "cosine": (below.vectors, above.vectors),
    }
    learned = {name: dots(*products[name], candidates, chosen) * scale for name, scale in LEARNED.items()}
    blocks = []
    for start in range(0, len(chosen), BLOCK * 4):
        rows = slice(start, start + BLOCK * 4)
        i, j = chosen[rows].repeat(candidates.shape[1]), candidates[rows].ravel()
        features = {
            **{name: values[rows].ravel() for name, values in learned.items()},
            **{f"x_{name}": prior[i] / 2 for name, prior in x.priors().items()},
            **{f"y_{name}": prior[j] / 2 for name, prior in y.priors().items()},
            **wording_features(below.wording, i, above.wording, j),
        }
        blocks.append(np.array(list(features.values()), np.float16).T)
    return np.concatenate(blocks).reshape(*candidates.shape, -1)


def pair_feature(features: np.ndarray, name: str) -> np.ndarray:
    """One of the `LEARNED` columns of `pair_features`, unscaled."""
    return features[..., list(LEARNED).index(name)] / LEARNED[name]
