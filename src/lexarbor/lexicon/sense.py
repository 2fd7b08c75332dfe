"""An entry of the lexicon, and what a person's decision does to it."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, get_args

from lexarbor.errors import DataError
from lexarbor.lexicon.forms import folded
from lexarbor.sememes.tree import Tree, parse_kdml, write_kdml

Status = Literal["predicted", "accepted", "edited", "rejected"]
STATUSES: tuple[Status, ...] = get_args(Status)
CONTENT = ("words", "pos", "definition", "kdml")

_BETWEEN_WORDS = re.compile(r"[，、]|(?<!\d),|,(?!\d)")  # 1,2-dichloroethane is one word


@dataclass(frozen=True, slots=True)
class Sense:
    id: str
    words: tuple[str, ...] = ()
    pos: str = ""
    definition: str = ""
    kdml: str = ""
    """Empty if there is no tree yet; `error` may say why."""
    confidence: float | None = None
    model: str = ""
    status: Status = "predicted"
    parents: tuple[str, ...] = ()
    parent_score: float | None = None
    placed: bool = False
    """The parents are a person's choice, even if the tree still waits for review."""
    error: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The other columns of the row that it came from."""
    revision: int = 0
    """Counts the changes to this entry; 0 if it is in no lexicon."""

    @property
    def word(self) -> str:
        return ", ".join(self.words)

    @property
    def name(self) -> str:
        return self.words[0] if self.words else self.id

    @property
    def group(self) -> str:
        return str(self.extra.get("group", "")).strip()

    @property
    def trees(self) -> tuple[Tree, ...]:
        return parsed(self.kdml) if self.kdml else ()

    @property
    def tree(self) -> Tree | None:
        return self.trees[0] if self.kdml else None

    @property
    def reviewed(self) -> bool:
        return self.status != "predicted"


parsed = lru_cache(maxsize=50_000)(parse_kdml)


def clean_kdml(text: str) -> str:
    """One spelling for each tree, so that equal trees are equal text."""
    return write_kdml(parsed(text)) if text.strip() else ""


def split_words(text: str) -> tuple[str, ...]:
    return clean_words(_BETWEEN_WORDS.split(text))


def clean_words(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for part in words if (word := " ".join(part.split()))))


def content_id(sense: Sense) -> str:
    """The id of a row that has none, such as `teacher-3fa2c1d0`. The same row always gets the same one."""
    words = [folded(word) for word in sense.words]
    meaning = " ".join(sense.definition.split()) or sense.kdml
    content = (words, sense.pos, meaning, *filter(None, [sense.group]))
    digest = hashlib.sha256(repr(content).encode("utf-8")).hexdigest()
    name = re.sub(r"\W+", "_", words[0]).strip("_")[:30] if words else ""
    return f"{name or 'sense'}-{digest[:8]}"


def same_word(one: Sense, other: Sense) -> bool:
    """False if both have words and share none: then one id is being used for two things."""
    return not (one.words and other.words) or not set(map(folded, one.words)).isdisjoint(map(folded, other.words))


def decided(sense: Sense, changes: Mapping[str, Any]) -> Sense:
    """`sense` after a person's changes to its content, parents or status."""
    changes = {name: value for name, value in changes.items() if value != getattr(sense, name)}
    if "definition" in changes:
        changes["error"] = ""
    if changes.keys() == {"definition", "error"} and not (sense.definition or sense.kdml or sense.reviewed):
        changes["parent_score"] = None  # it only gets what it lacked, and still waits for `grow`
    elif not changes.keys().isdisjoint(CONTENT) and changes.get("status", sense.status) != "rejected":
        first_tree = not sense.kdml and changes.get("status") == "accepted"
        changes["status"] = "accepted" if first_tree else "edited"
    if "kdml" in changes:
        changes |= {"confidence": None, "model": "", "error": ""}
    if "parents" in changes:
        changes |= {"placed": True, "parent_score": None}
    return replace(sense, **changes)


def closes_cycle(child: str, parent: str, parents_of: Callable[[str], Iterable[str]]) -> bool:
    """Whether `parent` is `child` or lies below it."""
    seen, waiting = {parent}, [parent]
    while waiting and child not in seen:
        above = set(parents_of(waiting.pop())) - seen
        seen |= above
        waiting += above
    return child in seen


def status_of(text: str) -> Status:
    for status in STATUSES:
        if text.lower() in (status, status.removesuffix("ed")):
            return status
    raise DataError(f"unknown status {text!r}: use {', '.join(STATUSES)}")
