"""From each term's uncertain choice of parent to one acyclic graph."""

import numpy as np

from lexarbor.hierarchy.graph import ROOT, best_parents, repair_cycles
from lexarbor.hierarchy.protocol import Choices

TRUST, ROOT_TRUST = 0.85, 0.5
"""Errors in one list go together, so choices are softened; the one choice of a root counts for more."""
EXTRA_ROOT_COST = 1000.0
ROOT_COST = 0.7
"""A doubtful edge is quicker to correct than a missing one is to find, so having no parent counts for half."""
LEAST_EDGE, LEAST_EDGE_IN_LARGE_GROUP, SECOND_PARENT = 0.2, 0.32, 0.33
SMALL_GROUP, SAMPLES = 150, 96
ANCESTOR_BAR, EDGE_WORTH = 0.35, 0.5

Edges = dict[tuple[int, int], float]


def _options(choices: Choices, tree: bool, noise: np.ndarray | float = 0.0) -> list[list[tuple[float, int]]]:
    chance = np.column_stack([choices.probability, choices.none])
    costs = -np.log(chance.clip(min=1e-30)) * TRUST - noise
    costs[:, -1] -= np.log(chance[:, -1]) * ROOT_TRUST * tree
    costs[:, -1] += EXTRA_ROOT_COST if tree else ROOT_COST
    parents = np.pad(choices.candidates, ((0, 0), (0, 1)), constant_values=ROOT)
    used = (chance > (0 if tree and len(chance) <= SMALL_GROUP else 1e-4)) | (parents == ROOT)
    flat, ends = list(zip(costs[used].tolist(), parents[used].tolist(), strict=True)), used.sum(1).cumsum().tolist()
    return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _reach(parents: np.ndarray) -> np.ndarray:
    """(N, N): whether the column is the row or above it."""
    reach = np.zeros((len(parents), len(parents)), np.float32)
    rows = above = np.arange(len(parents))
    while len(rows):
        reach[rows, above] = 1
        above = parents[above]
        rows, above = rows[above != ROOT], above[above != ROOT]
    return reach


def _least_risk(choices: Choices, tree: bool, likeliest: list[int]) -> list[int]:
    """The forest with the most right ancestors and edges to expect.

    The likeliest forest ignores that one wrong edge high up misplaces all below it. Forests drawn by perturbing the
    costs give each pair's chance, and subtrees then move for as long as the expected score rises.
    """
    rng, (size, width) = np.random.default_rng(0), choices.candidates.shape
    drawn = [best_parents(_options(choices, tree, rng.gumbel(size=(size, width + 1)))) for _ in range(SAMPLES)]
    forests = np.array([likeliest, *drawn])
    reaches = np.array([_reach(forest) for forest in forests])
    worth, rows = reaches.mean(0) - ANCESTOR_BAR, np.arange(size)
    edge_worth = np.full((size, size + 1), -np.inf)  # the last column is ROOT
    for forest in forests:
        edge_worth[rows, forest] = EDGE_WORTH * (forests == forest).mean(0)

    def climb(parents: np.ndarray) -> tuple[float, list[int]]:
        while True:
            reach = _reach(parents)
            value = np.pad(reach.T @ worth @ reach.T, ((0, 0), (0, 1))) + edge_worth
            gain = value - value[rows, parents][:, None]
            gain[:, :-1][reach.T > 0] = -np.inf  # not below itself
            if tree:
                gain[:, -1] = gain[parents == ROOT] = -np.inf
            child, parent = np.unravel_index(gain.argmax(), gain.shape)
            if gain[child, parent] < 1e-3:
                return float((reach * worth).sum() + edge_worth[rows, parents].sum()), parents.tolist()
            parents[child] = parent if parent < size else ROOT

    starts = {0, *np.argsort(-(reaches * worth).sum((1, 2)), kind="stable")[:2].tolist()}
    return max(climb(forests[start].copy()) for start in starts)[1]


def _join(parents: list[int]) -> list[int]:
    """Roots that no candidate connects go under the root with the most children."""
    roots = [node for node, parent in enumerate(parents) if parent == ROOT]
    children = np.bincount(np.array(parents) + 1, minlength=len(parents) + 1)[1:]
    top = max(roots, key=lambda root: children[root])
    return [top if parent == ROOT and node != top else parent for node, parent in enumerate(parents)]


def decode(choices: Choices, tree: bool, careful: bool = True) -> Edges:
    """An acyclic graph with its edges' probabilities. `careful` allows small groups the slower, better search."""
    parents = best_parents(_options(choices, tree))
    if careful and 2 < len(parents) <= SMALL_GROUP:
        parents = _least_risk(choices, tree, parents)
    parents = _join(parents) if tree else parents
    chance = (choices.probability * (choices.candidates == np.array(parents)[:, None])).sum(1).tolist()
    edges = {(child, parent): chance[child] for child, parent in enumerate(parents) if parent != ROOT}
    if tree:
        return edges
    # A term that must have some parent for the forest's sake need not have one here.
    least = LEAST_EDGE if len(parents) <= SMALL_GROUP else LEAST_EDGE_IN_LARGE_GROUP
    edges = {pair: value for pair, value in edges.items() if value >= least}
    rows, slots = np.nonzero(choices.probability >= SECOND_PARENT)
    pairs = zip(rows.tolist(), choices.candidates[rows, slots].tolist(), strict=True)
    likely = dict(zip(pairs, choices.probability[rows, slots].tolist(), strict=True))
    kept = repair_cycles(likely | dict.fromkeys(edges, 2.0), reverse=False)
    return {pair: edges[pair] if pair in edges else likely[pair] for pair in kept}
