"""The classes that a list of terms lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexarbor.hierarchy.building import build
from lexarbor.hierarchy.genus import genera, heads, key_of
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.languages import in_language
from lexarbor.hierarchy.loading import as_scorer
from lexarbor.hierarchy.protocol import PairScorer
from lexarbor.hierarchy.terms import Term, as_term, spelling, split_errors

FEWEST_CHILDREN = 2
TRIED_A_TERM, FEWEST_TRIED = 0.25, 50
"""How many names are tried as classes, for each term of the list."""
HALF_SCORE = 3.0
"""The expected number of children at which a class scores 0.5."""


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

    Names that the terms' wording suggests are added to the list, and those that win children in `build` are kept.

    >>> missing(["hash function", "loss function", "anonymous function"])[0].term.name
    'function'
    """
    model, given = as_scorer(scorer), in_language(sorted(set(map(as_term, terms))), language)
    listed, _ = split_errors(given, model.identify(given))
    tried = _suggested(listed)
    edges = parents_of(
        (edge.parent, edge) for edge in build([*listed, *tried], scorer=model).edges if edge.parent in tried
    )
    idle, found = {term for term in tried if len(edges.get(term, ())) < FEWEST_CHILDREN}, []
    for term, own in edges.items():
        children = [edge.child for edge in sorted(own, key=lambda edge: -edge.score) if edge.child not in idle]
        if len(children) >= FEWEST_CHILDREN:
            expected = sum(edge.score for edge in own)
            found.append(MissingClass(term, expected / (expected + HALF_SCORE), children))
    return sorted(found, key=lambda one: (-one.score, one.term))


def _suggested(terms: Sequence[Term]) -> set[Term]:
    """Phrases that head several terms or open their definitions, and that no listed term or longer phrase covers."""
    listed = {key_of(spelling(name), term.language) for term in terms for name in (term.name, *term.synonyms)}
    offers = [[[(key_of(name, t.language), name) for name in names] for names in (heads(t), genera(t))] for t in terms]
    shared = Counter(key for own in offers for key in {key for names in own for key, _ in names})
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
