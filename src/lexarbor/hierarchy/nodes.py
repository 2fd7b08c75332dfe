"""Encoded terms, and the features of a pair that depend on no other term."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexarbor.hierarchy.networks import Roles, roles
from lexarbor.hierarchy.usage import Features
from lexarbor.hierarchy.wording import Wording, wording_features

BLOCK = 256
"""Terms a step, so that their candidates' vectors stay in the processor's cache."""
ROWS = 1024
"""Terms whose features are worked out together, which bounds memory."""
LEARNED = {"edge": 1 / 4, "reverse_edge": 1 / 4, "is_a": 1 / 4, "reverse_is_a": 1 / 4, "cosine": 2.0}
"""A pair's first features: four logits and a cosine, each with the factor that brings it to about unit range."""


@dataclass(frozen=True)
class Nodes:
    vectors: np.ndarray
    known: np.ndarray
    """Whether a table of words corrected the vector, as in format 1."""
    roles: Roles
    wording: Wording

    @classmethod
    def of(cls, wording: Wording, vectors: np.ndarray, known: np.ndarray, weights: Mapping[str, np.ndarray]) -> "Nodes":
        parts = np.empty((len(Roles._fields), len(vectors), vectors.shape[1] + 2), np.float32)
        for rows in blocks(len(vectors)):
            parts[:, rows] = roles(weights, vectors[rows], np.concatenate)
        return cls(vectors, known, Roles(*parts), wording)

    def __len__(self) -> int:
        return len(self.vectors)


def blocks(size: int) -> list[slice]:
    return [slice(start, start + ROWS) for start in range(0, size, ROWS)]


def take(whole: Any, rows: np.ndarray | slice) -> Any:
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


def pair_features(below: Nodes, above: Nodes, candidates: np.ndarray, chosen: np.ndarray) -> Features:
    """Each is (N, K), for the `chosen` in `below` and their candidates in `above`: learned, priors, then wording."""
    x, y = below.roles, above.roles
    products = {
        "edge": (x.child, y.parent),
        "reverse_edge": (x.parent, y.child),
        "is_a": (x.below, y.above),
        "reverse_is_a": (x.above, y.below),
        "cosine": (below.vectors, above.vectors),
    }
    i, j = chosen.repeat(candidates.shape[1]), candidates.ravel()
    features = {
        **{name: dots(*products[name], candidates, chosen) * scale for name, scale in LEARNED.items()},
        **{f"x_{name}": prior[i] / 2 for name, prior in x.priors().items()},
        **{f"y_{name}": prior[j] / 2 for name, prior in y.priors().items()},
        **wording_features(below.wording, i, above.wording, j),
    }
    return {name: values.reshape(candidates.shape) for name, values in features.items()}


def stacked(features: Features) -> np.ndarray:
    """(N, K, features), as a network reads them."""
    columns = np.empty((len(features), *np.broadcast_shapes(*map(np.shape, features.values()))), np.float32)
    for column, values in zip(columns, features.values(), strict=True):
        column[...] = values
    return columns.transpose(1, 2, 0).astype(np.float16, order="C")
