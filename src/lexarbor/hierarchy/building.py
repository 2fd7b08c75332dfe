"""A list of terms to a hierarchy."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import reduction
from lexarbor.hierarchy.languages import in_language
from lexarbor.hierarchy.loading import as_scorer
from lexarbor.hierarchy.protocol import CERTAIN, PairScorer
from lexarbor.hierarchy.terms import Edge, Term, as_term, spelling, split_errors
from lexarbor.hierarchy.thesaurus import Thesaurus

MOST_TERMS = 1_000_000


@dataclass(frozen=True)
class Hierarchy:
    edges: list[Edge]
    """Direct edges, sorted. They form no cycle, and none follows from the others."""
    unplaced: list[Term]
    """The terms that are in no edge."""
    synonyms: list[tuple[Term, Term, float]] = field(default_factory=list)
    """Pairs that are likely two names of one thing, with that probability. No edge joins them."""
    unread: dict[Term, DataError] = field(default_factory=dict, compare=False)
    """The unplaced terms whose language the model cannot read."""


def build(
    terms: Iterable[Term | str],
    *,
    tree: bool = False,
    language: str = "",
    scorer: PairScorer | None = None,
    thesaurus: Thesaurus | None = None,
) -> Hierarchy:
    """Arrange `terms` by is-a, whatever their order. With `tree`, all but one have exactly one parent.

    What `thesaurus` says of two of the terms is taken as certain. `language` is that of the terms which name none,
    and by default is found from the list. Terms in a language that the model cannot read are left unplaced.
    """
    given = sorted(map(as_term, terms), key=lambda term: term.language, reverse=True)  # of repeats, a tagged one stays
    model, everything = as_scorer(scorer), in_language(sorted(set(given)), language)
    if len(everything) > MOST_TERMS:
        raise DataError(f"a hierarchy has at most {MOST_TERMS:,} terms; split the list with a group column")
    # Terms that read the same, such as Dog and dog, would split their children. One stands for all.
    twins, (readable, unread) = defaultdict(list), split_errors(everything, model.identify(everything))
    for term in readable:
        twins[spelling(term.name), spelling(term.definition)].append(term)
    sets = [twins[key] for key in sorted(twins)]
    nodes = [first for first, *_ in sets]
    certain = dict.fromkeys(reduction(thesaurus.edges_among(nodes)), CERTAIN) if thesaurus else {}
    found, alike = model.arrange(nodes, tree, certain) if len(nodes) > 1 else ({}, {})
    edges = [Edge(child, nodes[j], min(1.0, found[i, j])) for i, j in reduction(found) for child in sets[i]]
    if tree:
        roots = set(range(len(nodes))) - {child for child, _ in found}
        edges += [Edge(twin, nodes[root], 0.0) for root in roots for twin in sets[root][1:]]
    placed = {term for edge in edges for term in (edge.child, edge.parent)}
    edges.sort(key=lambda edge: (edge.child, edge.parent))
    synonyms = [(nodes[i], nodes[j], value) for (i, j), value in sorted(alike.items())]
    return Hierarchy(edges, [term for term in everything if term not in placed], synonyms, unread)
