"""Terms as the model sees them, and the features of a pair that depend on no other term."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexarbor.hierarchy.roles import Roles, roles
from lexarbor.hierarchy.wording import Wording, wording_features

BLOCK = 256
"""Terms a step, so that their candidates' vectors stay in the processor's cache."""


@dataclass(frozen=True)
class Nodes:
    vectors: np.ndarray
    known: np.ndarray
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
    """(N, K, features) of the `chosen` in `below` with their candidates in `above`. First: the edge logit / 4."""
    x, y = below.roles, above.roles
    products = [(x.child, y.parent), (x.parent, y.child), (x.below, y.above), (x.above, y.below)]
    learned = [dots(left, right, candidates, chosen) / 4 for left, right in products]
    learned.append(dots(below.vectors, above.vectors, candidates, chosen) * 2)
    own, other = (
        np.column_stack([n.roles.child[:, -2], n.roles.parent[:, -1], n.roles.above[:, -1]]) / 2 for n in (below, above)
    )
    blocks = []
    for start in range(0, len(chosen), BLOCK * 4):
        rows = slice(start, start + BLOCK * 4)
        j = candidates[rows].ravel()
        i = chosen[rows].repeat(candidates.shape[1])
        columns = [part[rows].ravel() for part in learned] + [*own[i].T, *other[j].T]
        blocks.append(np.array(columns + wording_features(below.wording, i, above.wording, j), np.float16).T)
    return np.concatenate(blocks).reshape(*candidates.shape, -1)
