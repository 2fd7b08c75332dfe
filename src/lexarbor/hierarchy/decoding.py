"""From each term's uncertain choice of parent to one acyclic graph."""

from dataclasses import replace

import numpy as np

from lexarbor.hierarchy.graph import ROOT, ancestors, best_parents, break_cycles, parents_of
from lexarbor.hierarchy.protocol import CERTAIN, Choices, Edges

TRUST, ROOT_TRUST = 0.85, 0.5
"""Errors in one list go together, so choices are softened; the one choice of a root counts for more."""
EXTRA_ROOT_COST = 1000.0
"""More than any edge costs, so that a tree gets as few roots as its candidates allow."""
ROOT_COST = 0.7
"""A doubtful edge is quicker to correct than a missing one is to find, so having no parent counts for half."""
LEAST_EDGE = 0.2
"""The least probability of an edge that is kept, where no tree is asked for."""
SECOND_PARENT, SYNONYM = 0.33, 0.5
"""The least probability of a parent besides the best one, and of two terms that are reported as synonyms."""
SECOND_EDGE = 0.24
"""`SECOND_PARENT`, where each candidate has a probability of its own and no share of one choice."""
LEAST_OPTION = 1e-4
"""Less likely candidates only slow the search, unless a small tree may need them to be connected."""
SMALL_GROUP, SAMPLES = 150, 96
"""Up to this size, the forest of least risk is sought among this many samples. That takes cubic time."""
ANCESTOR_BAR, EDGE_WORTH = 0.35, 0.5
"""An ancestor pair pays from this probability, about half the F1 to expect. A right direct edge earns extra."""


def _options(choices: Choices, tree: bool, noise: np.ndarray | float = 0.0) -> list[list[tuple[float, int]]]:
    chance = np.column_stack([choices.probability, choices.none])
    costs = -np.log(chance.clip(min=1e-30)) * TRUST - noise
    costs[:, -1] -= np.log(chance[:, -1]) * ROOT_TRUST * tree
    costs[:, -1] += EXTRA_ROOT_COST if tree else ROOT_COST
    parents = np.pad(choices.candidates, ((0, 0), (0, 1)), constant_values=ROOT)
    used = (chance > (0 if tree and len(chance) <= SMALL_GROUP else LEAST_OPTION)) | (parents == ROOT)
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


def _forest(choices: Choices, tree: bool, least_risk: bool) -> Edges:
    parents = best_parents(_options(choices, tree))
    if least_risk and 2 < len(parents) <= SMALL_GROUP:
        parents = _least_risk(choices, tree, parents)
    parents = _join(parents) if tree else parents
    chance = (choices.scores * (choices.candidates == np.array(parents)[:, None])).sum(1).tolist()
    return {(child, parent): chance[child] for child, parent in enumerate(parents) if parent != ROOT}


def decode_tree(choices: Choices, certain: Edges, least_risk: bool = True) -> Edges:
    """One tree, with its edges' probabilities. A term with a `certain` parent has no other choice."""
    candidates, probability = choices.candidates.copy(), choices.probability.copy()
    for child, parent in certain:
        probability[child] = 0
        candidates[child, 0], probability[child, 0] = parent, 1
    edges = _forest(
        replace(choices, candidates=candidates, probability=probability),
        tree=True,
        least_risk=least_risk and not certain,
    )
    return edges | {pair: 1.0 for pair in certain if pair in edges}


def _above(choices: Choices, values: np.ndarray, least: float) -> Edges:
    rows, slots = np.nonzero(values >= least)
    pairs = zip(rows.tolist(), choices.candidates[rows, slots].tolist(), strict=True)
    return dict(zip(pairs, values[rows, slots].tolist(), strict=True))


def without_synonyms(choices: Choices, certain: Edges) -> tuple[Choices, Edges]:
    """The pairs that are likely synonyms, seen from both sides, and the choices in which they are no parents."""
    if choices.is_synonym is None:
        return choices, {}
    seen = _above(choices, choices.is_synonym, LEAST_OPTION * 100)
    both = {(min(x, y), max(x, y)): (value + seen.get((y, x), 0)) / 2 for (x, y), value in seen.items()}
    found = {
        pair: value for pair, value in both.items() if value >= SYNONYM and not certain.keys() & {pair, pair[::-1]}
    }
    size, rows = len(choices.candidates), np.arange(len(choices.candidates))[:, None]
    codes = np.minimum(rows, choices.candidates) * size + np.maximum(rows, choices.candidates)
    kept = np.where(np.isin(codes, [x * size + y for x, y in found]), np.float32(LEAST_OPTION), np.float32(1))
    probability = choices.probability * kept
    probability /= (probability.sum(1) + choices.none)[:, None]
    alone = None if choices.is_parent is None else choices.is_parent * kept
    return Choices(choices.candidates, probability, alone), found


def sharing_parents(edges: Edges, synonyms: Edges) -> Edges:
    """A synonym that has no parent takes the other's."""
    parents = parents_of(edges)
    pairs = (pair for x, y in synonyms for pair in ((x, y), (y, x)) if pair[0] not in parents)
    shared = {(x, parent): edges[y, parent] for x, y in pairs for parent in parents.get(y, ()) if parent != x}
    kept = break_cycles(shared | dict.fromkeys(edges, CERTAIN)) if shared else ()
    return edges | {pair: value for pair, value in shared.items() if pair in kept}


def decode_graph(choices: Choices, certain: Edges, least: float = LEAST_EDGE) -> Edges:
    """An acyclic graph: the best forest's edges of `least` probability, second parents and the `certain` edges."""
    edges = {pair: value for pair, value in _forest(choices, tree=False, least_risk=True).items() if value >= least}
    best = parents_of(edges)
    seconds = _above(choices, choices.scores, SECOND_PARENT if choices.is_parent is None else SECOND_EDGE)
    # A second parent that lies below the best one would take its place.
    likely = {(x, y): value for (x, y), value in seconds.items() if ancestors(best, [y]).isdisjoint(best.get(x, ()))}
    kept = break_cycles(likely | dict.fromkeys(edges, CERTAIN))
    return break_cycles({pair: edges[pair] if pair in edges else likely[pair] for pair in kept} | certain)
