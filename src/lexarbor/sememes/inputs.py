"""An entry as the text that an encoder reads."""

import re
from collections.abc import Collection
from dataclasses import replace

from lexarbor.errors import DataError
from lexarbor.reading.labels import part_of_speech
from lexarbor.reading.languages import identify, named_language
from lexarbor.reading.printed import senses_of
from lexarbor.sememes.entries import Entry, Example
from lexarbor.text import MULTILINGUAL, Language, language_of, normalized

MAX_CHARACTERS = 10_000
MAX_WORDS = 6
_POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_UNDECODED = re.compile("[\ud800-\udfff]")


def checked(entry: Entry) -> Entry:
    entry.check_types()
    if len(entry.definition) + len(entry.word) > MAX_CHARACTERS:
        raise DataError(f"the entry is longer than {MAX_CHARACTERS:,} characters: shorten it")
    if _UNDECODED.search("".join((entry.definition, entry.word, *entry.sememes))):
        raise DataError("the entry is not valid Unicode: is the terminal or the file in another encoding than UTF-8?")
    return entry


def printed_senses(entry: Entry) -> list[tuple[str, Entry]]:
    """Each sense that the definition numbers, or its one sense: its meaning, and the entry to read for it."""
    if not checked(entry).definition.strip():
        raise DataError("the definition is empty")
    if entry.is_bare:
        return [("", entry)]
    pos = part_of_speech(entry.pos)
    if not (senses := senses_of(entry.definition, next(iter(entry.words), ""), pos)):
        raise DataError(f"{entry.definition.strip()[:40]!r} is no definition")
    return [
        (
            sense.definition,
            Entry(
                sense.see or sense.definition,
                sense.see or entry.word,
                sense.pos,
                () if number else entry.sememes,
                entry.id,
                entry.place,
                entry.language,
            ),
        )
        for number, sense in enumerate(senses)
    ]


def first_sense(example: Example) -> Example:
    """An annotated entry, read as a new one is. A definition that gives no sense is kept as it stands."""
    try:
        return replace(example, entry=printed_senses(example.entry)[0][1])
    except DataError:
        return example


def entry_language(entry: Entry, readable: Collection[str] = ()) -> str:
    """The language that the entry names, or else that of its text.

    With no `readable` languages to choose from, the script alone tells, as it does for a word.
    """
    if named := named_language(checked(entry).language):
        return named
    if entry.is_bare and not entry.words:
        raise DataError("the definition is empty")
    name, text = ("word", entry.words[0]) if entry.is_bare else ("definition", entry.definition)
    try:
        return identify(text, readable) if readable and not entry.is_bare else language_of(text)
    except DataError as error:
        raise DataError(f"the {name} {error}") from None


def entry_text(entry: Entry, language: Language) -> str:
    """`noun / teacher, instructor = a person who teaches`, less the parts that the entry lacks."""
    pos = part_of_speech(entry.pos)
    words = [word for word in entry.words if _readable(word, language)][:MAX_WORDS]
    text = (f"{_POS_NAMES[pos]} / " if pos else "") + (f"{', '.join(words)} = " if words else "")
    # Training glosses end without a stop, so that one would only be noise.
    return normalized(text + ("" if entry.is_bare else entry.definition), language).rstrip(" .。")


def _readable(word: str, language: Language) -> bool:
    try:
        return word.isascii() or language == MULTILINGUAL or language_of(word) in (language, "en")
    except DataError:
        return False
