"""Edges, and the form in which terms are read."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from lexarbor.errors import DataError
from lexarbor.terms import Term, spelling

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
    results = iter(work([item for item in parsed if not isinstance(item, DataError)]))
    return [item if isinstance(item, DataError) else next(results) for item in parsed]


def gloss(name: str, definition: str) -> str:
    """A definition as a dictionary would put it: without asides, or an encyclopaedia's opening "NAME is"."""
    text = spelling(definition)
    text = " ".join(_ASIDE.sub(" ", text).split()) or text
    start = text.find(name, 0, len(name) + 40)
    # Only an article or an opening phrase ("in physics, ") may come before the name.
    if start >= 0 and _OPENING.fullmatch(text, 0, start) and (copula := _COPULA.match(text, start + len(name))):
        text = text[copula.end() :]
    return "" if text == name else text.strip(" .。")
