"""The other spellings under which a label is found, and texts compared loosely."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from lexarbor.forms import folded
from lexarbor.text import has_han, simplified

_OPENINGS = {"a": "n", "an": "n", "the": "n", "to": "v"}
_JOINT = re.compile(r"\+(?=[的地得])")  # the Chinese Open Wordnet writes 寒冷+的
_UNACCENTED = str.maketrans("øłđħıŧ", "oldhit") | dict.fromkeys(range(0x300, 0x370))
_CASE_MATTERS = re.compile(r"[a-z][A-Z]|^\w\w?$")  # mW and MW, Mg and mg


def spellings(word: str) -> set[str]:
    """The folded forms under which a label is found: 寒冷+的 is both 寒冷 and 寒冷的."""
    form = folded(word)
    return {form, _JOINT.sub("", form), _JOINT.split(form)[0] or form} if "+" in form else {form}


def in_either_script(text: str) -> set[str]:
    """A text as it is, in simplified characters and in traditional ones."""
    return {text, plain := simplified(text), _to_traditional()(plain)} if has_han(text) else {text}


@cache
def _to_traditional() -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC("s2tw").convert


def unaccented(form: str) -> str:
    if form.isascii():
        return form
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", form).translate(_UNACCENTED))


def loose_word(word: str) -> str:
    """A word but for what retyping changes and its meaning does not: width, a capital, a full stop."""
    word = unicodedata.normalize("NFKC", word).rstrip(".。") or word
    return word if _CASE_MATTERS.search(word) else word.casefold()


def loose_text(text: str) -> str:
    return folded(text).rstrip(" .。;")


def likely_pos(pos: str, definition: str) -> str:
    """The part of speech given, or else the one that the definition's first word suggests, if any."""
    return pos or _OPENINGS.get(definition.partition(" ")[0].lower(), "")
