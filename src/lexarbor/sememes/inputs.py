"""An entry as the text that an encoder reads."""

import re
from dataclasses import replace

from lexarbor.errors import DataError
from lexarbor.reading.labels import part_of_speech
from lexarbor.reading.printed import senses_of
from lexarbor.reading.routing import Routing
from lexarbor.reading.texts import encoder_text
from lexarbor.sememes.entries import Entry, Example

MAX_CHARACTERS = 10_000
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


def network_for(entry: Entry, routing: Routing) -> str:
    return routing.by_language[language_of(entry, routing)]


def language_of(entry: Entry, routing: Routing) -> str:
    if checked(entry).is_bare and not entry.words:
        raise DataError("the definition is empty")
    return routing.language("" if entry.is_bare else entry.definition, next(iter(entry.words), ""), entry.language)


def entry_text(entry: Entry, network: str) -> str:
    return encoder_text("" if entry.is_bare else entry.definition, entry.words, part_of_speech(entry.pos), network)
