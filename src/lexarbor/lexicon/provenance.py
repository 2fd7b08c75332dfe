"""What an export says of an entry besides its content, so that no one's work is later taken for another's.

A stamp is a row of digests. That of the entry's state finds that state in the history. Those of the tree, the parents
and the texts, as they were written, tell any lexicon whether a person has corrected them in the file.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from lexarbor.lexicon.checks import clean_text, clean_words
from lexarbor.lexicon.decisions import NO_TREE, reworded
from lexarbor.lexicon.languages import UNDETERMINED
from lexarbor.lexicon.sense import APPROVED, AUTHORS, SETTLED, Sense

_STATE, _TREE, _PARENTS = slice(0, 11), slice(11, 17), slice(17, 23)
_TEXTS = {"definition": slice(23, 29), "words": slice(29, 35), "pos": slice(35, 37)}
_LENGTH = 37
_json = json.JSONEncoder(sort_keys=True).encode


def _digest(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=size).hexdigest()


def _state(s: Sense) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    state = [s.id, s.language, s.labels, s.definitions, s.pos, s.kdml, s.status, s.parents, s.extra]
    return "s" + _digest(_json(state), 5)


def _parents(ids: Iterable[str]) -> str:
    return _digest("\n".join(sorted(ids)), 3)


def _text(name: str, value: str | tuple[str, ...]) -> str:
    """Of what every format keeps, which is neither the order of words nor the kind of space."""
    parts = clean_text(value).split() if isinstance(value, str) else sorted(clean_words(value))
    return _digest("\n".join(parts), (_TEXTS[name].stop - _TEXTS[name].start) // 2)


def stamp_of(sense: Sense, written: Sense | None = None) -> str:
    """`written` is the entry as the file has it, where that differs."""
    written = written or sense
    texts = "".join(_text(name, written.value(name)) for name in _TEXTS)
    return _state(sense) + _digest(written.kdml, 3) + _parents(written.parents) + texts


def is_stamp_of(stamp: str, sense: Sense) -> bool:
    return stamp[_STATE] == _state(sense)


def has_tree(stamp: str, kdml: str) -> bool:
    return stamp[_TREE] == _digest(kdml, 3)


def has_parents(stamp: str, ids: Iterable[str]) -> bool:
    return stamp[_PARENTS] == _parents(ids)


def retyped(stamp: str, sense: Sense, fields: Collection[str]) -> set[str]:
    """Those of `fields` that are texts, and are no longer as they were written."""
    # A vocabulary's tags may change which of several definitions is shown.
    forms = {name: [sense.value(name)] for name in _TEXTS} | {
        "definition": [sense.definition, *sense.definitions.values()]
    }
    return {
        name for name in _TEXTS if name in fields and all(_text(name, x) != stamp[_TEXTS[name]] for x in forms[name])
    }


def as_retyped(sense: Sense, fields: Collection[str]) -> Sense:
    """As `decided` leaves an entry whose texts a person has changed, where the old ones are not known."""
    if sense.status in APPROVED and (sense.kdml or "definition" in fields):
        sense = replace(sense, status="edited" if sense.kdml else "predicted")
    return reworded(Sense(sense.id, kdml=sense.kdml), sense, "person")


def clean_stamp(text: str) -> str:
    """Anything else in a column of that name is no stamp."""
    return text if len(text) == _LENGTH and text.startswith("s") and text.isalnum() else ""


def decided_by(sense: Sense) -> str:
    authors = {"text": sense.text_by, "tree": sense.tree_by, "parents": sense.parents_by}
    return " ".join(f"{part}:{author}" for part, author in authors.items() if author)


def provenance_of(sense: Sense, written: Sense | None = None) -> dict[str, str]:
    """For a format that has no columns."""
    shown = written or sense
    if shown.parents != sense.parents and shown.parents_by == "person":
        shown = replace(shown, parents_by="")  # the file lacks their parent, and they did not choose what stands in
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
