"""A text of any language as units in the order of English, in which a phrase ends with its head.

So features that were learned on "programming language" serve for "lenguaje de programación".
"""

import re
import unicodedata
import zlib
from functools import lru_cache
from itertools import dropwhile, groupby

PUNCTUATION = frozenset(",;:.。、(")
GENUS_UNITS = 5
"""How far a phrase that starts with its head is taken to go, if no mark ends it sooner."""
HEAD_FIRST = frozenset("ar ca es fa fr gl he id it ku ms pt ro sq th vi".split())  # noqa: SIM905

_UNIT = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[,;:.。、(]")
_PLURAL = re.compile(r"(?<=\w\w)(?:(?<=[sxz])es|(?<=[cs]h)es|(?<![sui])s)$")
_ENDING = re.compile(r"(?<=\w{3})(?:en|[aeiouyаеиоуыэюяйьαεηιου]{0,2}[sς]?)$")
_ACCENT = re.compile("[\u0300-\u036f]")

_ENGLISH_BREAKS = """of in on at to for from by with without that which who whose where when as is are having used made
consisting containing characterized resulting caused especially usually between into"""
_BREAKS = {
    "en": _ENGLISH_BREAKS,
    "zh": _ENGLISH_BREAKS,
    "de": "von vom in im an am auf zu zum zur für aus mit ohne bei zwischen als ist sind des der eines einer",
    "nl": "van in op aan voor uit met zonder bij tussen om als is zijn die dat waarin waarmee",
}
"""The words that end a phrase, where its head comes last."""
_ENGLISH_FILLERS = """a an the any one some various several numerous kind type form sort variety branch field area
species genus member piece act state quality part subfield 的 一 种"""
_FILLERS = {
    "en": _ENGLISH_FILLERS,
    "zh": _ENGLISH_FILLERS,
    "de": "ein eine die das art form sorte typ",
    "nl": "een de het soort vorm type",
    "es": "un una unos unas el la los las es son cualquier cada tipo clase especie forma de del",
    "ca": "un una el la l els les és qualsevol tipus classe mena de d",
    "gl": "un unha o a os as é calquera tipo clase especie de",
    "pt": "um uma o a os as é são qualquer cada tipo classe espécie forma de",
    "fr": "un une le la l les des est c tout toute type sorte espèce forme de d",
    "it": "un uno una il lo la l i gli le è qualsiasi ogni tipo specie sorta forma di d",
    "ro": "un o orice este fiecare tip fel specie de",
    "id": "sebuah suatu seorang adalah sejenis jenis semacam",
    "ms": "sebuah suatu seorang ialah sejenis jenis",
    "vi": "là một loại các những",
}
"""Articles, and the words of "a kind of", which name no class."""


@lru_cache(256)
def breaks(language: str) -> frozenset[str]:
    return PUNCTUATION.union(_BREAKS.get(language, "").split())


@lru_cache(256)
def fillers(language: str) -> frozenset[str]:
    return frozenset(_FILLERS.get(language, "").split())


def units(text: str) -> list[str]:
    """Words, Han characters and the marks that end a clause."""
    return _UNIT.findall(text)


def head_last(text: list[str], language: str, is_name: bool) -> list[str]:
    """Where heads come first, each clause is turned round, and a definition's genus made a clause of its own."""
    if language not in HEAD_FIRST:
        return text
    if not is_name:
        text = list(dropwhile(fillers(language).__contains__, text))
        text = [*text[:GENUS_UNITS], ",", *text[GENUS_UNITS:]]
    return [unit for _, clause in groupby(text, PUNCTUATION.__contains__) for unit in reversed(list(clause))]


def stem_hash(unit: str, language: str) -> int:
    """Of a rough stem: without the plural, or in other languages without accents and the commonest endings."""
    if language in ("en", "zh"):
        stem = (unit[:-3] + "y" if unit.endswith("ies") and len(unit) > 4 else _PLURAL.sub("", unit)).removesuffix("e")
    else:
        stem = _ENDING.sub("", _ACCENT.sub("", unicodedata.normalize("NFD", unit)), count=1)
    return zlib.crc32(stem.encode("utf-8", "replace")) | 1


unit_hash = lru_cache(1 << 17)(stem_hash)
