"""Which language a definition is in."""

import json
import re
from collections.abc import Collection
from functools import cache
from typing import Any

from lexarbor.errors import DataError
from lexarbor.models import WEIGHTS
from lexarbor.text import script_of

ENGLISH_SHARE = 0.7
"""A text with this share of its letters in common English words is English. Under 1% of other definitions are so."""
FEW_WORDS = 3
"""So few tell nothing: "Cygnus atratus" and "curriculum vitae" are English definitions."""
SURE = 200
"""How many times likelier than any readable language another must be."""

_WORD = re.compile(r"[^\W\d_]+")
_ONLY_ENGLISH = frozenset(["the", "and", "with", "which", "that", "from", "who", "having", "used"])
_TAG = re.compile(r"([a-z]{2,3})(?:-[a-z0-9]{1,8})*")
_OTHER_NAMES = {
    "en": "eng english 英语 英文 英語",
    "zh": "zho chi cmn chinese mandarin 中文 汉语 漢語 简体中文 繁體中文",
    "": "und",
}
_CODES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}


def named_language(tag: str) -> str:
    """The language of a BCP 47 tag, without its script and region; "" if it names none."""
    text = tag.strip().lower().replace("_", "-")
    if text and text not in _CODES and not _TAG.fullmatch(text):
        raise DataError(f"{tag!r} is not a language tag such as en, de or zh-Hans")
    first = text.partition("-")[0]
    return _CODES.get(first, first)


def identify(text: str, readable: Collection[str]) -> str:
    """The likeliest of the `readable` languages, unless another is far likelier."""
    if not (words := _WORD.findall(text.lower())):
        raise DataError("has no words")
    if (script := script_of(text)) == "zh":
        return "zh"
    if len(words) <= FEW_WORDS and text.isascii() and "en" in readable:
        return "en"
    # The identifier takes half a second to load, which most English need not wait for.
    share = sum(len(word) for word in words if word in _english_words()) / sum(map(len, words))
    if (
        script
        and "en" in readable
        and share >= (ENGLISH_SHARE if _ONLY_ENGLISH.isdisjoint(words) else ENGLISH_SHARE / 2)
    ):
        return "en"
    ranked = [(code, chance) for code, chance in _identifier().rank(text) if script or code not in ("en", "zh")]
    likely = (code for code, chance in ranked if code in readable and chance * SURE >= ranked[0][1])
    return str(next(likely, ranked[0][0]))


def identify_word(word: str, readable: Collection[str]) -> str:
    """A word tells little, so one in Latin letters is English unless it looks like another readable language."""
    found = "en" if word.isascii() and script_of(word) else identify(word, readable)
    return found if found in readable or script_of(word) != "en" else "en"


@cache
def _english_words() -> frozenset[str]:
    return frozenset(json.loads((WEIGHTS / "sememes/en/tokenizer.json").read_bytes())["model"]["vocab"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
