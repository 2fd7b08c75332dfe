"""Which language a text is in, and the form in which the models read it."""

import re
import unicodedata
from functools import cache
from typing import Any

Language = str
"""A BCP 47 tag with no script or region."""

MULTILINGUAL = "mul"
"""The tag of many languages at once, and so the name of the encoder that reads them."""

_HAN = re.compile("[\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
_LATIN_WORD = re.compile("[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff]+")
_KANA = re.compile("[\u3041-\u30fa]")
_LETTER = re.compile(r"[^\W\d_]")
_ASCII_LETTER = re.compile("[A-Za-z]")
_SPACE_BY_HAN = re.compile(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])")


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def script_of(text: str) -> str:
    """`en` for text that is mostly in Latin letters, `zh` for Han, and "" for any other script or no words."""
    if text.isascii():
        return "en" if _ASCII_LETTER.search(text) else ""
    text = unicodedata.normalize("NFKC", text)
    letters, han, latin = len(_LETTER.findall(text)), len(_HAN.findall(text)), _LATIN_WORD.findall(text)
    # Japanese is often half Han, so a smaller share of other letters rules Chinese out.
    if not letters or letters - han - sum(map(len, latin)) > letters * (0.2 if han else 0.5):
        return ""
    return "zh" if han and han >= len(latin) else "en"


@cache
def _converter(direction: str = "t2s") -> Any:
    import opencc

    return opencc.OpenCC(direction)


def simplified(text: str) -> str:
    """Traditional characters as simplified ones; anything else is unchanged."""
    return str(_converter().convert(text)) if has_han(text) else text


def is_traditional(text: str) -> bool | None:
    """Whether Chinese is in traditional characters; None if both scripts write it alike."""
    if simplified(text) != text:
        return True
    return False if has_han(text) and _converter("s2t").convert(text) != text else None


def normalized(text: str, language: Language) -> str:
    """One spelling for what users type in several: widths, spacing, script, segmented Chinese."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    chinese = language == "zh" or (language == MULTILINGUAL and has_han(text) and not _KANA.search(text))
    return _SPACE_BY_HAN.sub("", simplified(text)) if chinese else text
