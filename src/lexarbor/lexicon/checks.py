"""The one set of checks on what enters a lexicon, from a file or from an editor."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.languages import clean_tag
from lexarbor.lexicon.sense import STATUSES, Sense, Status, parsed
from lexarbor.reading.labels import part_of_speech
from lexarbor.sememes.tree import write_kdml

# A comma between locants is part of a name: 1,4-dioxane, N,N-dimethylformamide, 2',3'-dideoxyinosine, α,β-enone.
_WORD = re.compile(r"(?:(?:\d|(?<![^\W\d_])[A-Za-zα-ω])['′″]*,(?=\d|[A-Za-zα-ω]['′″]*[-,\d])|[^,，、])+")
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# A Chinese keyboard types KDML's marks full-width. Within a constant they are its text.
_CONSTANT_OR_MARK = re.compile('"[^"]*"|[“”]([^“”"]*)[“”]|[｛｝：，；＝｜～？＄]')
_BLANK = "\u200b\ufeff\u2060"


def clean_text(text: str) -> str:
    """Without the control characters that a paste leaves behind, which XML cannot hold."""
    if text.isprintable():
        return text.strip()
    if _SURROGATE.search(text):
        raise DataError("the text holds half of a Unicode character")
    return _UNWRITABLE.sub(" ", text.replace("\xa0", " ")).strip().strip(_BLANK).strip()


def clean_words(words: str | Iterable[str]) -> tuple[str, ...]:
    """A string lists its words with commas."""
    listed = _WORD.findall(words) if isinstance(words, str) else words
    return tuple(dict.fromkeys(word for part in listed if (word := " ".join(clean_text(part).split()))))


def clean_kdml(text: str) -> str:
    """One spelling for each tree, so that equal trees are equal text."""
    return write_kdml(parsed(_CONSTANT_OR_MARK.sub(_narrowed, text))) if text.strip() else ""


def _narrowed(found: re.Match[str]) -> str:
    if found[1] is not None:
        return f'"{found[1].replace("｜", "|")}"'
    return found[0] if found[0].startswith('"') else unicodedata.normalize("NFKC", found[0])


def status_of(text: str) -> Status:
    for status in STATUSES:
        if text.lower() in (status, status.removesuffix("ed")):
            return status
    raise DataError(f"unknown status {text!r}: use {', '.join(STATUSES)}")


def probability(text: str) -> float | None:
    try:
        value = float(text.replace(",", ".")) if text else None  # a spreadsheet may save a decimal comma
    except ValueError:
        value = -1
    if value is not None and not 0 <= value <= 1:
        raise DataError(f"{text!r} is not a confidence or score from 0 to 1")
    return value


_CLEANERS: dict[str, Callable[[Any], Any]] = {
    "words": clean_words,
    "word": clean_words,
    "pos": part_of_speech,
    "definition": clean_text,
    "language": clean_tag,
    "kdml": clean_kdml,
    "status": status_of,
    "parents": lambda ids: (ids,) if isinstance(ids, str) else tuple(dict.fromkeys(ids)),
    "confidence": probability,
    "parent_score": probability,
    "model": clean_text,
    "error": clean_text,
}


def cleaned(values: Mapping[str, Any]) -> dict[str, Any]:
    """Values as people type them, in the form in which a `Sense` holds them. None is no value."""
    return {name: _CLEANERS[name.partition("@")[0]](value) for name, value in values.items() if value is not None}


def check_change(old: Sense, new: Sense) -> None:
    if old.words and not new.words:
        raise DataError("an entry needs a word")


def cycle_error(child: Sense, parent: Sense) -> DataError:
    return DataError(f"{child.name} cannot go under {parent.name}, which is this entry or lies below it")
