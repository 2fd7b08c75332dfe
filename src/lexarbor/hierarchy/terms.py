"""Edges, and the form in which terms are read."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from lexarbor.errors import DataError
from lexarbor.reading.printed import senses_of
from lexarbor.terms import Term, spelling
from lexarbor.text import has_han

T = TypeVar("T")
R = TypeVar("R")

_ASIDE = re.compile(r"\([^()]*\)")
_OPENING = re.compile(r"(?:.*, )?(?:an? |the )?")
_COPULA = re.compile(r"\s*,?\s*(?:(?:is|are|was|were|refers? to|means)\b|[:：]|是指|指的是|是|指)\s*")


@dataclass(frozen=True, slots=True)
class Edge:
    """`child` is a kind, or an instance, of `parent`, with probability `score`."""

    child: Term
    parent: Term
    score: float


def as_term(term: Term | str) -> Term:
    return term if isinstance(term, Term) else Term(term)


def in_place(items: Iterable[Any], parse: Callable[[Any], T], work: Callable[[list[T]], list[R]]) -> list[Any]:
    """`work` on the items that `parse` takes, with a `DataError` in the place of each that it does not."""
    parsed: list[T | DataError] = []
    for item in items:
        try:
            parsed.append(parse(item))
        except DataError as error:
            parsed.append(error)
    return around_errors(parsed, work)


def around_errors(items: Sequence[T | DataError], work: Callable[[list[T]], Sequence[R]]) -> list[R | DataError]:
    """`work` on the items that are no errors. The errors keep their places."""
    results = iter(work([item for item in items if not isinstance(item, DataError)]))
    return [item if isinstance(item, DataError) else next(results) for item in items]


def split_errors(terms: Sequence[Term], found: Sequence[Term | DataError]) -> tuple[list[Term], dict[Term, DataError]]:
    """The terms in `found`, and the error of each of `terms` that has one there."""
    errors = {term: item for term, item in zip(terms, found, strict=True) if isinstance(item, DataError)}
    return [item for item in found if not isinstance(item, DataError)], errors


def language_of(term: Term) -> str:
    """Its tag, or for a term that has not been identified, a guess from its script."""
    return term.language or ("zh" if has_han(term.name) else "en")


def meaning(term: Term) -> tuple[str, str]:
    """The definition of the term's first sense, if it has words, and that sense's part of speech."""
    return _first_sense(term.definition, term.name, term.pos) if term.definition else ("", term.pos)


@lru_cache(1 << 17)  # a term's language, vector and wording each ask for it
def _first_sense(definition: str, name: str, pos: str) -> tuple[str, str]:
    for sense in senses_of(definition, name, pos)[:1]:
        if any(map(str.isalpha, sense.definition)):
            return sense.definition, sense.pos
    return "", pos


def gloss(name: str, definition: str) -> str:
    """A definition as a dictionary would put it: without asides, or an encyclopaedia's opening "NAME is"."""
    text = spelling(definition)
    text = " ".join(_ASIDE.sub(" ", text).split()) or text
    start = text.find(name, 0, len(name) + 40)
    # Only an article or an opening phrase ("in physics, ") may come before the name.
    if start >= 0 and _OPENING.fullmatch(text, 0, start) and (copula := _COPULA.match(text, start + len(name))):
        text = text[copula.end() :]
    return "" if text == name else text.strip(" .。")
