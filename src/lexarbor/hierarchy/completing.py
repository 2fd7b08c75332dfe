"""The classes that a list of terms lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from lexarbor.hierarchy.building import build
from lexarbor.hierarchy.genus import genera, heads, key_of
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.languages import in_language
from lexarbor.hierarchy.loading import as_scorer
from lexarbor.hierarchy.protocol import PairScorer, Scorer
from lexarbor.hierarchy.terms import Term, as_term, language_of, spelling, split_errors

FEWEST_CHILDREN = 2
TRIED_A_TERM, FEWEST_TRIED = 0.25, 50
"""How many names are tried as classes, for each term of the list."""
LEAST_DISCOVERED = 0.25
"""The score from which a discovered hypernym is offered."""
HALF_SCORE = 3.0
"""The expected number of children at which a class scores 0.5."""

_VAGUE = re.compile(
    r"\b(?:how|what|whether|typically|usually|often)\b|\b(?:something|someone|anything|thing|way|case|being|opposite|short)$"
)
"""Definitions open with these phrases, which name no class."""


@dataclass(frozen=True)
class MissingClass:
    term: Term
    """With a definition, if one is known."""
    score: float
    """From 0 to 1. It rises with the number of terms that are likely to belong directly under it."""
    children: list[Term]
    """The likeliest first. Some may be missing classes themselves."""


def missing(terms: Iterable[Term | str], *, language: str = "", scorer: PairScorer | None = None) -> list[MissingClass]:
    """Classes that several of `terms` would go under, the best first.

    Names that the terms' wording or the bundled lexicon suggests are added to the list, and those that win children
    in `build` are kept.

    >>> missing(["hash function", "loss function", "anonymous function"])[0].term.name
    'function'
    """
    model, given = as_scorer(scorer), in_language(sorted(set(map(as_term, terms))), language)
    listed, _ = split_errors(given, model.identify(given))
    tried = _suggested(listed, model)
    edges = parents_of(
        (edge.parent, edge) for edge in build([*listed, *tried], scorer=model).edges if edge.parent in tried
    )
    idle, found = {term for term in tried if len(edges.get(term, ())) < FEWEST_CHILDREN}, []
    for term, own in edges.items():
        children = [edge.child for edge in sorted(own, key=lambda edge: -edge.score) if edge.child not in idle]
        if len(children) >= FEWEST_CHILDREN:
            expected = sum(edge.score for edge in own)
            found.append(MissingClass(term, expected / (expected + HALF_SCORE), children))
    defined = dict(zip((one.term for one in found), model.define({x.term: x.children for x in found}), strict=True))
    found = [MissingClass(defined[x.term], x.score, [defined.get(child, child) for child in x.children]) for x in found]
    return sorted(found, key=lambda one: (-one.score, one.term))


def _suggested(terms: Sequence[Term], model: Scorer) -> set[Term]:
    """Phrases that head several terms or open their definitions, and that no listed term or longer phrase covers.

    A term whose wording shares no class with another's offers its discovered hypernyms instead.
    """

    def keyed(names: Iterable[str], term: Term) -> list[tuple[int, str]]:
        return [(key_of(spelling(name), language_of(term)), name) for name in names if not _VAGUE.search(name)]

    def counted() -> Counter[int]:
        return Counter(key for own in offers for key in {key for names in own for key, _ in names})

    listed = {key for term in terms for key, _ in keyed((term.name, *term.synonyms), term)}
    offers = [[keyed(heads(term), term), keyed(genera(term), term)] for term in terms]
    shared = counted()
    lone = [
        row
        for row, own in enumerate(offers)
        if not any(key in listed or shared[key] >= FEWEST_CHILDREN for names in own for key, _ in names)
    ]
    for row, found in zip(lone, model.discover([terms[row] for row in lone]) if lone else (), strict=True):
        likely = (name for name, score in zip(found.hypernyms, found.scores, strict=True) if score >= LEAST_DISCOVERED)
        names = keyed((name for name in likely if language_of(Term(name)) == terms[row].language), terms[row])
        offers[row].append(list(takewhile(lambda pair: pair[0] not in listed, names)))
    shared = counted()
    votes, forms = Counter[int](), defaultdict[int, Counter[tuple[str, str]]](Counter)
    for term, own in zip(terms, offers, strict=True):
        for names in own:
            covering = [name for key, name in names if key in listed]
            for key, name in names:
                if key not in listed and shared[key] >= FEWEST_CHILDREN and not any(name in x for x in covering):
                    votes[key] += 1
                    forms[key][name, term.language] += 1
    best = votes.most_common(max(FEWEST_TRIED, int(TRIED_A_TERM * len(terms))))
    return {Term(name, language=language) for key, _ in best for (name, language), _ in forms[key].most_common(1)}
