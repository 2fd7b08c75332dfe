"""A lexicon's own facts in a synset's metadata.

Each has the attribute that is meant for it. What has none, and everything where the wordnet uses those attributes
itself, is JSON at the end of `note`.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

from lexarbor.lexicon.formats.tidying import printable
from lexarbor.lexicon.sense import STATUSES

PARENT_SCORE = "hypernym confidenceScore"
"""Stands among a synset's attributes for that of its first hypernym relation."""
ATTRIBUTES = {
    "id": "dc:identifier",
    "model": "dc:creator",
    "status": "status",
    "confidence": "confidenceScore",
    "parent_score": PARENT_SCORE,
}
TREE = "dc:description"
NAMES = (*ATTRIBUTES.values(), TREE, "note")

_MARK = "lexarbor:"
_TYPES = {"kdml": str, "pos": str, "ili": str, "deprecated": bool, "parents": list, "members": list, "provenance": dict}
_NOT_ID = re.compile("[^A-Za-z0-9.\\-\u4e00-\u9fa5]")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?(e-?[0-9]+)?")

Facts = dict[str, Any]
"""Some of the keys of `_TYPES`."""


def xml_name(text: str) -> str:
    return _NOT_ID.sub(lambda match: f"_{ord(match[0]):x}_", text)


def separated(attributes: Mapping[str, str]) -> tuple[Facts, dict[str, str]]:
    """The facts that a synset's attributes carry, and the attributes that are the wordnet's own."""
    rest = dict(attributes)
    note, mark, data = rest.get("note", "").rpartition(_MARK + '{"')
    facts = from_json('{"' + data) if mark else {}
    if facts and note:
        rest["note"] = note.removesuffix(" ")
    elif facts:
        del rest["note"]
    ours = _is_ours(rest)
    if "kdml" not in facts and _is_tree(rest.get(TREE, ""), ours):
        facts["kdml"] = rest.pop(TREE)
    if ours:
        found = {key: rest.pop(name) for key, name in ATTRIBUTES.items() if name in rest}
        facts["provenance"] = found | facts.get("provenance", {})
    return facts, rest


def joined(facts: Facts, rest: Mapping[str, str], *, has_dc: bool, has_hypernym: bool) -> dict[str, str]:
    """The inverse of `separated`."""
    attributes, facts = dict(rest), dict(facts)
    provenance = dict(facts.pop("provenance", {}))
    if provenance and has_dc and rest.keys().isdisjoint([*ATTRIBUTES.values(), TREE]):
        fitting = {
            key: value
            for key, value in provenance.items()
            if key in ATTRIBUTES
            and value == printable(value)
            and (key not in ("confidence", "parent_score") or _NUMBER.fullmatch(value))
            and (key != "parent_score" or has_hypernym)
        }
        found = {name: fitting[key] for key, name in ATTRIBUTES.items() if key in fitting}
        if _is_ours(attributes | found):
            attributes |= found
            provenance = {key: value for key, value in provenance.items() if key not in fitting}
    if has_dc and TREE not in rest and _is_tree(facts.get("kdml", ""), _is_ours(attributes)):
        attributes[TREE] = facts.pop("kdml")
    if facts := facts | ({"provenance": provenance} if provenance else {}):
        attributes["note"] = " ".join(filter(None, [rest.get("note"), _MARK + to_json(facts)]))
    return attributes


def _is_tree(text: str, ours: bool) -> bool:
    """Another wordnet's description may be in braces too, but names no sememe such as `human|人`."""
    return text.startswith("{") and (ours or "|" in text) and text == printable(text)


def _is_ours(attributes: Mapping[str, str]) -> bool:
    """Other wordnets have creators and identifiers too, which are no model and no entry's id."""
    if attributes.get("status") in STATUSES:
        return True
    return "dc:identifier" in attributes and attributes["id"].endswith("-s-" + xml_name(attributes["dc:identifier"]))


def to_json(facts: Facts, *, ascii: bool = False) -> str:
    text = json.dumps(facts, ensure_ascii=ascii, separators=(",", ":"))
    # Neither the mark nor the end of a processing instruction may stand inside it.
    return re.sub("[\ud800-\udfff\ufffe\uffff]|(?<=\\?)>|(?<=lexarbor):", lambda m: f"\\u{ord(m[0]):04x}", text)


def from_json(text: str) -> Facts:
    """Nothing, unless it is all as `to_json` writes it."""
    try:
        facts = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(facts, dict) or any(type(value) is not _TYPES.get(key) for key, value in facts.items()):
        return {}
    texts = [*facts.get("parents", ()), *facts.get("members", ()), *facts.get("provenance", {}).values()]
    return facts if all(isinstance(text, str) for text in texts) else {}
