"""The lines of an OBO file, and what those of a term say. Published files often break the strict grammar."""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from lexarbor.lexicon.formats.tidying import CARRIED, OURS, one_line, printable
from lexarbor.lexicon.languages import usual_case

TRANSLATED_DEFINITION = "http://www.w3.org/2004/02/skos/core#definition"
"""A term has one `def`, so those in further languages are property values."""

# OBO has no language tags. Ontologies declare a synonym type for each language instead.
LANGUAGES = {
    "arabic": "ar", "chinese": "zh", "czech": "cs", "danish": "da", "dutch": "nl", "finnish": "fi", "french": "fr",
    "german": "de", "greek": "el", "hebrew": "he", "hindi": "hi", "italian": "it", "japanese": "ja", "korean": "ko",
    "latin": "la", "norwegian": "no", "polish": "pl", "portuguese": "pt", "russian": "ru", "spanish": "es",
    "swedish": "sv", "turkish": "tr",
}  # fmt: skip
SCOPES = ("EXACT", "BROAD", "NARROW", "RELATED")

_BLANK = r"[ \t\ufeff\xa0]*+"
# A backslash at the end of a line continues it, unless what follows is plainly a line of its own.
_LINE = re.compile(
    rf"{_BLANK}(?:([\w-]++)[ \t]*+:[ \t]*+)?"
    r"([^\r\n]*+(?:(?<=\\)(?:\r\n?+|\n)(?![a-z_]+:|\[\w+\])[^\r\n]++)*+)(?:\r\n?|\n|\Z)"
)
_STRING = r'"((?:[^"\\]++|\\.)*+)"'
_QUOTED = re.compile(_STRING, re.DOTALL)
_AFTER_TEXT = re.compile(r"\s*+(?:[\[{!]|\Z)")
_QUALIFIER = re.compile(rf'[{{,]\s*+([^\s=,{{}}"]++)\s*+=\s*+(?:{_STRING}|([^\s,}}]*+))', re.DOTALL)
# Braces that hold no qualifier are text, as in chemical names, and so is a `!` that ends a word.
_UNQUOTED = re.compile(r"(?:[^\\\s]++|\\.?|\s++(?!!|\{\s*+[\w:/.#-]++\s*+=|\Z))*+", re.DOTALL)
_ID = re.compile(r"(?:[^\\\s!{]++|\\.)*+", re.DOTALL)
_BEFORE_QUALIFIERS = re.compile(rf"(?:[^\\\"{{!\[]++|\\.|{_STRING}|\[(?:[^\\\"\]]++|\\.|{_STRING})*+\])*+", re.DOTALL)
_ESCAPE = re.compile(r"\\(\r\n|.)", re.DOTALL)
_UNESCAPED = {"n": "\n", "t": "\t", "r": "\r", "W": " ", "\n": "", "\r": "", "\r\n": ""}
_IN_QUOTES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_OUT_OF_QUOTES = _IN_QUOTES | str.maketrans({"!": "\\!", "{": "\\{", "}": "\\}"})
# The Plant Ontology writes "op&#233rculo (Spanish, exact)".
_REMARK = re.compile(r" \((?:(\w+), )?exact(?:, (\w+))?\)$")
_LATIN_1 = re.compile(r"&#(1[6-9]\d|2[0-4]\d|25[0-5]);?")


class Statement(NamedTuple):
    """What a line of a term says, if lexarbor understands it."""

    kind: str
    """`id`, `name`, `synonym`, `def`, `is_a`, `is_obsolete`, `field` or `provenance`."""
    key: str
    """The language of a text, or the name of a property."""
    value: str
    rest: str = ""
    """What follows the value: scope, references, qualifiers, comment."""


def lines(text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
    """Each line, with its tag (if it has one) and the rest as groups."""
    return _LINE.finditer(text, start, end)


def statement(tag: str, value: str, types: Mapping[str, tuple[str, str]]) -> Statement | None:
    """`types` has each synonym type's language and scope. A text that lacks a quotation mark is a `ValueError`."""
    if tag in ("id", "is_a", "is_obsolete"):
        id, rest = identifier(value)
        if not id or "gci_relation" in qualifiers(rest):  # such an `is_a` holds only under a condition
            return None
        return Statement(tag, "", id.lower() if tag == "is_obsolete" else id, rest)
    if tag == "name":
        text, rest = _split(_UNQUOTED, value)
        return Statement(tag, _language(rest), one_line(text), rest)
    if tag == "def":
        text, rest = _definition(value)
        return Statement(tag, _language(rest), clean_definition(text), rest)
    if tag in ("synonym", "exact_synonym"):
        return _synonym(tag, *string(value), types)
    if tag == "property_value":
        name, rest = identifier(value)
        if name.startswith(OURS):
            text, rest = string(rest.lstrip())
            name = name.removeprefix(OURS)
            return Statement("field" if name in CARRIED else "provenance", unquote(name), text, rest)
        if name in (TRANSLATED_DEFINITION, "skos:definition") and (language := _language(rest)):
            text, rest = string(rest.lstrip())
            return Statement("def", language, clean_definition(text), rest)
    return None


def _definition(value: str) -> tuple[str, str]:
    """EDAM has had bare quotation marks within one, and PSI-MOD none at its end. The references show where it ends."""
    closed = _QUOTED.match(value)
    if not (closed and _AFTER_TEXT.match(value, closed.end())):
        text, bracket, references = value.rpartition(" [")
        if text.startswith('"') and references.rstrip().endswith("]"):
            return _unescaped(text[1:].removesuffix('"')), bracket + references
    return string(value)


def _synonym(tag: str, text: str, rest: str, types: Mapping[str, tuple[str, str]]) -> Statement | None:
    words = rest.partition("[")[0].split()
    scope = words.pop(0) if words and words[0].upper() in SCOPES else "EXACT" if tag == "exact_synonym" else ""
    language, usual_scope = types.get(words[0], ("", "")) if words else ("", "")
    if (scope.upper() or usual_scope) != "EXACT":
        return None
    if text.endswith(")") and (remark := _REMARK.search(text)):
        language = language or LANGUAGES.get((remark[1] or remark[2] or "").lower(), "")
        text = _LATIN_1.sub(lambda match: chr(int(match[1])), text[: remark.start()])
    return Statement("synonym", _language(rest) or language, one_line(text), rest)


def identifier(value: str) -> tuple[str, str]:
    """The id that starts `value`, and what follows it."""
    return _split(_ID, value)


def string(value: str) -> tuple[str, str]:
    """The quoted text that starts `value`, and what follows it."""
    match = _QUOTED.match(value)
    if not match or value[match.end() : match.end() + 1].isalnum():
        raise ValueError('the text must stand between quotation marks, with \\" for any within it')
    return _unescaped(match[1]), value[match.end() :]


def qualifiers(rest: str) -> dict[str, str]:
    if "{" not in rest or not (before := _BEFORE_QUALIFIERS.match(rest)) or rest.startswith("!", before.end()):
        return {}
    return {name: _unescaped(text or bare) for name, text, bare in _QUALIFIER.findall(rest, before.end())}


def _language(rest: str) -> str:
    found = qualifiers(rest)
    return usual_case(found.get("language") or found.get("lang") or found.get("xml:lang") or "") if found else ""


def _split(pattern: re.Pattern[str], value: str) -> tuple[str, str]:
    end = match.end() if (match := pattern.match(value)) else 0
    return _unescaped(value[:end]), value[end:]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: _UNESCAPED.get(match[1], match[1]), text) if "\\" in text else text


def clean_definition(text: str) -> str:
    return printable(text).strip()


def quoted(text: str) -> str:
    return f'"{printable(text).translate(_IN_QUOTES)}"'


def unquoted(text: str) -> str:
    return one_line(text).translate(_OUT_OF_QUOTES)


def escaped_id(id: str) -> str:
    return unquoted(id).replace(" ", "\\ ")


def language_qualifier(tag: str) -> str:
    return f" {{language={quoted(tag)}}}" if tag else ""


def property_name(kind: str, key: str) -> str:
    name = quote(key, safe="", errors="replace")
    return OURS + (f"%{ord(name[0]):X}{name[1:]}" if kind == "provenance" and name in CARRIED else name)
