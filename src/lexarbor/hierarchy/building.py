"""A list of terms to a hierarchy."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.decoding import Edges, decode
from lexarbor.hierarchy.graph import reduction, repair_cycles
from lexarbor.hierarchy.loading import load
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.protocol import Choices, PairScorer, Retriever
from lexarbor.hierarchy.terms import Edge, Term, as_term, check_script, spelling
from lexarbor.hierarchy.thesaurus import Thesaurus

ALL_PAIRS = 300
MOST_TERMS = 1_000_000


@dataclass(frozen=True)
class Hierarchy:
    edges: list[Edge]
    """Direct edges, sorted. They form no cycle, and none follows from the others."""
    unplaced: list[Term]
    """The terms that are in no edge."""


def build(
    terms: Iterable[Term | str],
    *,
    tree: bool = False,
    scorer: PairScorer | None = None,
    thesaurus: Thesaurus | None = None,
) -> Hierarchy:
    """Arrange `terms` by is-a, whatever their order. With `tree`, all but one have exactly one parent.

    What `thesaurus` says of two of the terms is taken as certain. Terms in a script that the model cannot read
    are left unplaced.
    """
    scorer, everything = scorer or load(), sorted(set(map(as_term, terms)))
    if len(everything) > MOST_TERMS:
        raise DataError(f"a hierarchy has at most {MOST_TERMS:,} terms; split the list with a group column")
    # Terms that read the same, such as Dog and dog, would split their children. One stands for all.
    twins = defaultdict(list)
    for term in everything:
        with suppress(DataError):
            if isinstance(scorer, NeuralScorer):
                check_script(term)
            twins[spelling(term.name), spelling(term.definition)].append(term)
    sets = [twins[key] for key in sorted(twins)]
    nodes = [first for first, *_ in sets]
    found = _edges(nodes, tree, scorer, thesaurus) if len(nodes) > 1 else {}
    edges = [Edge(child, nodes[j], min(1.0, found[i, j])) for i, j in reduction(found) for child in sets[i]]
    if tree:
        roots = set(range(len(nodes))) - {child for child, _ in found}
        edges += [Edge(twin, nodes[root], 0.0) for root in roots for twin in sets[root][1:]]
    placed = {term for edge in edges for term in (edge.child, edge.parent)}
    edges.sort(key=lambda edge: (edge.child, edge.parent))
    return Hierarchy(edges, [term for term in everything if term not in placed])


def _edges(terms: list[Term], tree: bool, scorer: PairScorer, thesaurus: Thesaurus | None) -> Edges:
    certain = dict.fromkeys(reduction(thesaurus.edges_among(terms)), 2.0) if thesaurus else {}
    if isinstance(scorer, NeuralScorer):
        choices = scorer.choose(scorer.read(terms))
        if not tree:
            return repair_cycles(decode(choices, tree) | certain, reverse=False)
    else:
        candidates = _candidates(terms, scorer)
        pairs = [(i, j) for i, row in enumerate(candidates.tolist()) for j in row]
        scores = np.nan_to_num(scorer.score([(terms[i], terms[j]) for i, j in pairs]))
        if not tree:
            return repair_cycles(
                {pair: s for pair, s in zip(pairs, scores.tolist(), strict=True) if s >= 0.5} | certain
            )
        choices = Choices(candidates, scores.reshape(candidates.shape) * (candidates != np.arange(len(terms))[:, None]))
    careful = isinstance(scorer, NeuralScorer) and not certain
    edges = decode(_overrule(choices, certain) if certain else choices, tree, careful)
    return edges | {pair: 1.0 for pair in certain if pair in edges}


def _candidates(terms: list[Term], scorer: PairScorer) -> np.ndarray:
    if len(terms) <= ALL_PAIRS:
        return np.tile(np.arange(len(terms)), (len(terms), 1))
    if not isinstance(scorer, Retriever):
        raise DataError(f"this scorer names no candidates, so it takes at most {ALL_PAIRS} terms a hierarchy")
    return scorer.candidates(terms)


def _overrule(choices: Choices, certain: Edges) -> Choices:
    """A term with a certain parent has no other choice."""
    candidates, probability = choices.candidates.copy(), choices.probability.copy()
    for child, parent in certain:
        probability[child] = 0
        candidates[child, 0], probability[child, 0] = parent, 1
    return Choices(candidates, probability)
