"""An entry's texts by language, and which of them are shown as its words and its definition.

A tag is BCP 47. Under the tag "" are texts for which their file stated none.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from lexarbor.errors import DataError
from lexarbor.text import has_han, language_tag

Labels = Mapping[str, tuple[str, ...]]

UNDETERMINED = "und"
SIDE_BY_SIDE = {"en", "zh"}
"""HowNet lists a sense's English and Chinese words together, and their scripts tell them apart."""

_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8})*")
_SYNONYMS = {"eng": "en", "cmn": "zh", "zho": "zh"}


def clean_tag(text: str) -> str:
    """A tag that a person typed."""
    if (tag := usual_case(text)) and not _TAG.fullmatch(tag.lower()):
        raise DataError(f"{text!r} is not a language tag such as en, de or zh-Hans")
    return tag


@lru_cache(maxsize=1000)
def usual_case(tag: str) -> str:
    """`EN_us` as `en-US`. A tag that says nothing is ""."""
    first, *rest = tag.strip().lower().replace("_", "-").split("-")
    for place, part in enumerate(rest if len(first) > 1 else ()):
        if len(part) == 1:  # extensions and private use stay in lower case
            break
        rest[place] = part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part
    return "" if first == UNDETERMINED and not rest else "-".join([first, *rest])


@lru_cache(maxsize=1000)
def primary(tag: str) -> str:
    language = tag.partition("-")[0]
    return _SYNONYMS.get(language, language)


def shown_tags(tags: Iterable[str], language: str) -> list[str]:
    """Those of `tags` that an entry in `language` shows, its own first."""
    own = primary(language)
    wanted = {own, ""} | (SIDE_BY_SIDE if own in SIDE_BY_SIDE else set())
    shown = [tag for tag in tags if primary(tag) in wanted]
    return sorted(shown, key=lambda tag: (tag != language, primary(tag) not in (own, ""))) if shown[1:] else shown


def shown_words(labels: Labels, language: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for tag in shown_tags(labels, language) for word in labels[tag]))


def shown_definition(definitions: Mapping[str, str], language: str) -> str:
    return next((definitions[tag] for tag in shown_tags(definitions, language)), "")


def tag_of(text: str, language: str, used: Iterable[str] = ()) -> str:
    """The tag of a new text in an entry in `language`. It joins one of the tags already `used` where it can."""
    tag = language
    if primary(language) in SIDE_BY_SIDE and has_han(text) != (primary(language) == "zh"):
        tag = language_tag(text) or language
    fitting = [other for other in used if primary(other or language) == primary(tag)]
    return tag if tag in fitting or not fitting else fitting[0]


def with_words(labels: Labels, words: tuple[str, ...], language: str) -> Labels:
    """`labels`, with `words` in the place of the shown ones."""
    if labels and shown_words(labels, language) == words:
        return labels
    shown = shown_tags(labels, language)
    found: dict[str, list[str]] = {tag: [] for tag in shown}
    for word in words:
        for tag in [tag for tag in shown if word in labels[tag]] or [tag_of(word, language, shown)]:
            found.setdefault(tag, []).append(word)
    return {tag: tuple(listed) for tag, listed in {**labels, **found}.items() if listed}


def with_definition(definitions: Mapping[str, str], definition: str, language: str) -> Mapping[str, str]:
    """`definitions`, with `definition` in the place of the shown one."""
    shown = shown_tags(definitions, language)
    if any(definitions[tag] == definition for tag in shown):
        return definitions
    if not definition:
        return {tag: text for tag, text in definitions.items() if tag not in shown}
    tag = tag_of(definition, language, shown)
    return {other: text for other, text in definitions.items() if other not in shown[:1]} | {tag: definition}
