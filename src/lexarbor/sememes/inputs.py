"""An entry as the text that an encoder reads."""

import re

from lexarbor.errors import DataError
from lexarbor.sememes.entries import Entry, part_of_speech
from lexarbor.text import Language, language_of, normalized

MAX_CHARACTERS = 10_000
MAX_WORDS = 6
_POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_PASTED = re.compile(r"</?(?:[abipu]|br|em|li|ul|div|su[bp]|span|strong)(?: [a-z]+=[^<>]*)? ?/?>|https?://[!-~]+")
"""HTML tags and web addresses come with text that was copied from a page, and say nothing of its meaning."""
_UNDECODED = re.compile("[\ud800-\udfff]")


def entry_language(entry: Entry, word_suffices: bool = False) -> Language:
    """The language of the definition. Training and known examples may have only a word."""
    entry.check_types()
    name, text = "definition", entry.definition
    if not text.strip():
        if not (word_suffices and entry.words):
            raise DataError("the definition is empty")
        name, text = "word", entry.words[0]
    if len(text) + len(entry.word) > MAX_CHARACTERS:
        raise DataError(f"the entry is longer than {MAX_CHARACTERS:,} characters: shorten it")
    if _UNDECODED.search("".join((text, entry.word, *entry.sememes))):
        raise DataError("the entry is not valid Unicode: is the terminal or the file in another encoding than UTF-8?")
    try:
        return language_of(_PASTED.sub(" ", text))
    except DataError as error:
        raise DataError(f"the {name} {error}") from None


def entry_text(entry: Entry, language: Language) -> str:
    """`noun / teacher, instructor = a person who teaches`, less the parts that the entry lacks."""
    pos = part_of_speech(entry.pos)
    words = [word for word in entry.words if _readable(word, language)][:MAX_WORDS]
    text = (f"{_POS_NAMES[pos]} / " if pos else "") + (f"{', '.join(words)} = " if words else "")
    # Training glosses end without a stop, so that one would only be noise.
    return normalized(text + _PASTED.sub(" ", entry.definition), language).rstrip(" .。")


def _readable(word: str, language: Language) -> bool:
    try:
        return word.isascii() or language_of(word) in (language, "en")
    except DataError:
        return False
