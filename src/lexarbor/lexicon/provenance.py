"""What an export says of an entry besides its content, so that no one's work is later taken for another's.

A stamp is three digests: of the entry's state, which finds that state in the history, and of the tree and the parents
as they were written, which tell any lexicon whether a person has corrected them in the file.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from lexarbor.lexicon.decisions import NO_TREE
from lexarbor.lexicon.languages import UNDETERMINED
from lexarbor.lexicon.sense import APPROVED, AUTHORS, SETTLED, Sense

_STATE, _TREE, _PARENTS = slice(0, 11), slice(11, 17), slice(17, 23)
_json = json.JSONEncoder(sort_keys=True).encode


def _digest(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=size).hexdigest()


def _state(s: Sense) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    state = [s.id, s.language, s.labels, s.definitions, s.pos, s.kdml, s.status, s.parents, s.extra]
    return "s" + _digest(_json(state), 5)


def _parents(ids: Iterable[str]) -> str:
    return _digest("\n".join(sorted(ids)), 3)


def stamp_of(sense: Sense, written: Sense | None = None) -> str:
    """`written` is the entry as the file has it, where that differs."""
    written = written or sense
    return _state(sense) + _digest(written.kdml, 3) + _parents(written.parents)


def is_stamp_of(stamp: str, sense: Sense) -> bool:
    return stamp[_STATE] == _state(sense)


def has_tree(stamp: str, kdml: str) -> bool:
    return stamp[_TREE] == _digest(kdml, 3)


def has_parents(stamp: str, ids: Iterable[str]) -> bool:
    return stamp[_PARENTS] == _parents(ids)


def clean_stamp(text: str) -> str:
    """Anything else in a column of that name is no stamp."""
    return text if len(text) == _PARENTS.stop and text.startswith("s") and text.isalnum() else ""


def decided_by(sense: Sense) -> str:
    authors = {"text": sense.text_by, "tree": sense.tree_by, "parents": sense.parents_by}
    return " ".join(f"{part}:{author}" for part, author in authors.items() if author)


def provenance_of(sense: Sense, written: Sense | None = None) -> dict[str, str]:
    """For a format that has no columns."""
    shown = written or sense
    facts = {name: getattr(shown, name) for name in ("id", "status", "model", "confidence", "parent_score")}
    facts |= {"decided_by": decided_by(shown), "stamp": stamp_of(sense, written)}
    facts["language"] = sense.language or UNDETERMINED
    return {name: str(value) for name, value in facts.items() if value not in ("", None)}


def attributed(id: str, fields: Mapping[str, Any], stated: str = "", stamp: str = "") -> Sense:
    """A file's record as an entry. `stated` is its `decided_by`; what that leaves open, its other fields tell."""
    pairs = (item.partition(":")[::2] for item in stated.split())
    by = {part: author for part, author in pairs if author in AUTHORS}
    predicted = fields.get("confidence") is not None or bool(fields.get("model")) or by.get("tree") == "model"
    status = fields.get("status") or ("accepted" if fields.get("kdml") and not predicted else "predicted")
    if not fields.get("kdml"):
        by["tree"] = ""
    elif by.get("tree") not in SETTLED:
        by["tree"] = "source" if not predicted else "person" if status in APPROVED else "model"
    if fields.get("parent_score") is not None:
        by["parents"] = "model"
    authors = {"text_by": by.get("text", "source"), "tree_by": by["tree"], "parents_by": by.get("parents", "")}
    sense = Sense(id, **{**fields, **authors, "status": status})
    if stamp and sense.kdml and not has_tree(stamp, sense.kdml):
        corrected = {"kdml": sense.kdml, "tree_by": "person", "status": status if status == "rejected" else "edited"}
        return sense.with_values(NO_TREE | corrected)
    return sense
