"""The language of each term of a list. A term alone says little, so the terms of one script are judged together."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from lexarbor.corpora.omw import LANGUAGES as WIDELY_WRITTEN
from lexarbor.errors import DataError
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.terms import T, Term, meaning
from lexarbor.reading.languages import FEW_WORDS, identify, named_language
from lexarbor.reading.routing import Routing
from lexarbor.text import script_of

LATIN, HAN, KANA, NO_LETTERS = "en", "zh", "kana", ""
"""Scripts. The first two are named as `script_of` names them."""
SAMPLED_DEFINITIONS, SAMPLED_NAMES = 40, 400
FEWEST_DEFINITIONS = 3
"""With fewer, in a list that is mostly bare, the names decide."""
ACCENTED = 2
"""With fewer accented names, each half of a list must look foreign too: medical English passes for Romanian."""
KANA_SHARE = 0.25
"""Where this many terms have kana for each that has Han characters alone, those are Japanese too."""


def with_languages(terms: Sequence[Term], routing: Routing, around: Sequence[Term] = ()) -> list[Term | DataError]:
    """Each term with its language named, or the error that no encoder reads it.

    A tag counts first, then a definition that is clearly not in the list's language, then the list's language. Where
    `terms` leave that open, it is the language of the tagged terms `around` them.
    """
    readable, definitions = routing.by_language, [meaning(term)[0] for term in terms]
    scripts = [_script(definition or term.name) for term, definition in zip(terms, definitions, strict=True)]
    rows_of = parents_of((script, row) for row, script in enumerate(scripts))

    @cache
    def usual(script: str) -> str:
        """Found only when a term needs it, since loading the identifier takes longer than placing a few terms."""
        if script == NO_LETTERS:
            return "en"
        if script == HAN and len(rows_of.get(KANA, ())) > KANA_SHARE * len(rows_of[HAN]):
            return "ja"
        rows = _sample(rows_of[script], SAMPLED_NAMES)
        found = _of_definitions([definitions[row] for row in rows], readable)
        found = found or _of_names([terms[row].name for row in rows], script, readable)
        nearby = [term.language for term in _sample(around, SAMPLED_NAMES) if _script(term.name) == script]
        return found or _commonest(nearby) or script

    def named(term: Term, definition: str, script: str) -> Term | DataError:
        try:
            stated = named_language(term.language)
        except DataError as error:
            return error
        if stated == "en" and script not in (LATIN, NO_LETTERS):
            stated = ""  # the English encoder would read nothing of it
        language = stated or usual(script)
        if not stated and script == LATIN and _is_telling(definition) and identify(definition, [language]) != language:
            language = _likeliest(definition, readable)
        try:
            routing.encoder(definition, term.name, language)
        except DataError as error:
            return error if stated else DataError(f"{error}. If that is mistaken, name its language")
        return term if term.language == language else replace(term, language=language)

    return list(map(named, terms, definitions, scripts))


def in_language(terms: Sequence[Term], language: str) -> list[Term]:
    """With `language` as the tag of those that have none."""
    named_language(language)
    return [term if term.language or not language else replace(term, language=language) for term in terms]


def _sample(items: Sequence[T], count: int) -> Sequence[T]:
    return items[:: 1 + len(items) // count]


def _commonest(languages: Sequence[str]) -> str:
    return min(counts, key=lambda code: (-counts[code], code != "en", code)) if (counts := Counter(languages)) else ""


def _script(text: str) -> str:
    if (script := script_of(text)) or not any(map(str.isalpha, text)):
        return script
    script = _commonest([unicodedata.name(letter, "?").split()[0] for letter in text[:60] if letter.isalpha()])
    return KANA if script.startswith(("CJK", "HIRAGANA", "KATAKANA")) else script


def _is_telling(definition: str) -> bool:
    return len(definition.split(maxsplit=FEW_WORDS)) > FEW_WORDS or not definition.isascii()


def _likeliest(text: str, readable: Collection[str]) -> str:
    """English unless another is far likelier, and then Spanish, say, before a small language that resembles it."""
    return "en" if identify(text, ["en"]) == "en" else identify(text, {*readable, *WIDELY_WRITTEN})


def _of_definitions(definitions: Sequence[str], readable: Collection[str]) -> str:
    telling = _sample(list(filter(_is_telling, definitions)), SAMPLED_DEFINITIONS)
    enough = len(telling) >= min(FEWEST_DEFINITIONS, len(definitions) / 2)
    return _commonest([_likeliest(text, readable) for text in telling]) if enough else ""


def _of_names(names: Sequence[str], script: str, readable: Collection[str]) -> str:
    """Empty if they may be English, which is full of Latin and of other languages' names."""
    if script == HAN:
        return ""
    found = _likeliest(", ".join(names), readable)
    if script != LATIN or (found in WIDELY_WRITTEN and sum(not name.isascii() for name in names) >= ACCENTED):
        return found
    halves = (", ".join(names[start::2] or names) for start in (0, 1))
    doubted = found in ("en", "la") or any(_likeliest(half, readable) in ("en", "la") for half in halves)
    return "" if doubted else found
