"""Which language a definition is in."""

import json
import re
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from lexarbor.errors import DataError
from lexarbor.models import WEIGHTS
from lexarbor.text import script_of

ENGLISH_SHARE = 0.7
"""A text with this share of its letters in common English words is English. Under 1% of other definitions are so."""
FEW_WORDS = 3
"""So few tell little: "Cygnus atratus" and "curriculum vitae" are English definitions."""
ENGLISH_ODDS, ENGLISH_ODDS_OF_FEW, ODDS_OF_ENGLISH_WORDS = 3, 7, 50
"""English is the likeliest before any text is seen. The last is raised to the text's share of common English words."""
SURE, SURE_OF_FEW = 8, 200
"""How many times likelier than any readable language another must be."""
WIDELY_WRITTEN = frozenset(["de", "en", "es", "fr", "id", "it", "nl", "pl", "pt", "ro", "sv", "tr", "vi"])
"""In the Latin script. A short text is likelier in one of these than in a small language that it resembles."""
SAMPLE = 200
"""How many rows tell the language of a file that states none."""
NAMES = frozenset(["la", "zxx"])
"""What a list of species, drugs or codes is taken for."""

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


def identify(text: str, readable: Collection[str], sure: float = SURE) -> str:
    """The likeliest of the `readable` languages, unless another is far likelier."""
    if not (words := _WORD.findall(text.lower())):
        raise DataError("has no words")
    if (script := script_of(text)) == "zh":
        return "zh"
    # The identifier takes half a second to load, which most English need not wait for.
    share = sum(len(word) for word in words if word in _english_words()) / sum(map(len, words))
    enough = ENGLISH_SHARE if _ONLY_ENGLISH.isdisjoint(words) else ENGLISH_SHARE * 0.7
    if script and "en" in readable and share >= enough:
        return "en"
    few = len(words) <= FEW_WORDS
    chances = {code: chance for code, chance in _identifier().rank(text) if script or code not in ("en", "zh")}
    if "en" in readable and all(map(str.isascii, words)):
        chances["en"] *= (ENGLISH_ODDS_OF_FEW if few else ENGLISH_ODDS) * ODDS_OF_ENGLISH_WORDS**share
    likeliest = max(chances, key=chances.__getitem__)
    best = max((code for code in chances if code in readable), key=chances.__getitem__, default=likeliest)
    if few and text.isascii():
        return best if best in readable and best != "zh" else "en"
    return best if chances[best] * (SURE_OF_FEW if few else sure) >= chances[likeliest] else likeliest


def identify_word(word: str, readable: Collection[str]) -> str:
    """A word tells little, so one in Latin letters is English unless it looks like another readable language."""
    found = identify(word, readable)
    return found if found in readable or script_of(word) != "en" else "en"


def identify_list(words: Sequence[str]) -> str:
    """The language of those of a list's words that are in Latin letters; "" if they are too few to tell."""
    if len(latin := [word for word in words if script_of(word) == "en"]) <= FEW_WORDS:
        return ""
    text = " ".join(latin)
    if identify(text, ["en"]) == "en" or (found := identify(text, WIDELY_WRITTEN)) in NAMES:
        return "en"
    return found if found == identify(text, WIDELY_WRITTEN, SURE_OF_FEW) else ""


@cache
def _english_words() -> frozenset[str]:
    return frozenset(json.loads((WEIGHTS / "sememes/en/tokenizer.json").read_bytes())["model"]["vocab"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
