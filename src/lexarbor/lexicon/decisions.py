"""What a change does to an entry: who has then decided which of its parts, and what is left to draft and to review."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lexarbor.lexicon.checks import check_change
from lexarbor.lexicon.languages import SIDE_BY_SIDE, apparent_language
from lexarbor.lexicon.sense import APPROVED, SETTLED, Author, Sense

PARTS = {
    "text": ("words", "pos", "definition", "language", "labels", "definitions", "text_by"),
    "tree": ("kdml", "confidence", "model", "error", "tree_by", "status"),
    "parents": ("parents", "parent_score", "parents_by"),
    "other": ("extra", "deprecated", "ili", "relations", "frequency"),
}
"""The fields that are decided, and undone, together."""
NO_TREE: dict[str, Any] = {"kdml": "", "confidence": None, "model": "", "error": "", "tree_by": ""}

_PART_OF = {name: part for part, names in PARTS.items() for name in names}


def part_of(name: str) -> str:
    return _PART_OF.get(name, "text")


def part(sense: Sense, name: str) -> dict[str, Any]:
    return {field: getattr(sense, field) for field in PARTS[name]}


def decided(old: Sense, values: Mapping[str, Any]) -> Sense:
    """`old` after a person has given it these values. Only a verdict, or a tree of their own, reviews it."""
    changes = {name: value for name, value in with_language(old, values).items() if value != old.value(name)}
    new = old.with_values(changes)
    check_change(old, new)
    unreviewed = old.status if old.status == "imported" else "predicted"
    verdict, tree = changes.get("status"), {}
    if "kdml" in changes and new.kdml:
        first = verdict == "accepted" and not old.kdml
        tree = NO_TREE | {"kdml": new.kdml, "tree_by": "person", "status": "accepted" if first else "edited"}
    elif "kdml" in changes:
        tree = NO_TREE | {"status": verdict or unreviewed}
    elif verdict in APPROVED and new.kdml:
        tree = {"tree_by": "person"}
    elif verdict and verdict != "rejected" and (new.model or new.confidence is not None):
        tree = {"tree_by": "model"}
    new = new.with_values(tree | ({"status": "rejected"} if new.status == "rejected" else {}))
    if "parents" in changes:
        new = moved(new, new.parents)
    if any(part_of(name) == "text" for name in changes):
        if new.status in APPROVED and old.kdml and new.kdml:
            new = replace(new, status="edited")
        elif new.status in APPROVED and not (new.kdml or verdict) and new.definition != old.definition:
            new = replace(new, status="predicted")
        new = reworded(old, new, "person")
    return new


def with_language(old: Sense, values: Mapping[str, Any]) -> Mapping[str, Any]:
    """`values`, with the language of their new definition if the entry's was only a guess from its old text."""
    if values.get("definition") in (None, "", old.definition) or "language" in values or old.status == "imported":
        return values
    found = apparent_language(values["definition"], usual=old.language)
    if len(old.labels) > 1 or {found, old.language} <= SIDE_BY_SIDE:
        return values
    guessed = old.language == apparent_language(old.definition, old.words)
    return {**values, "language": found} if guessed else values


def moved(sense: Sense, parents: tuple[str, ...], author: Author = "person") -> Sense:
    return replace(sense, parents=parents, parent_score=None, parents_by=author)


def reworded(old: Sense, new: Sense, author: Author) -> Sense:
    """`new`, whose text `author` changed, without what a model made of the old text."""
    changes: dict[str, Any] = {"text_by": author}
    if reads_differently(old, new) and new.status not in APPROVED:
        if new.tree_by not in SETTLED and new.kdml == old.kdml:
            changes |= NO_TREE
        if not new.placed:
            changes["parent_score"] = None
    return replace(new, **changes)


def reads_differently(old: Sense, new: Sense) -> bool:
    return (old.words, old.pos, old.definition) != (new.words, new.pos, new.definition)
