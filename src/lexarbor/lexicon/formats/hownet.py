"""HowNet's record blocks. A record has one Chinese and one English word, so an entry with synonyms takes several."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import TextIO

from lexarbor.errors import DataError
from lexarbor.lexicon.sense import Sense
from lexarbor.records import Row
from lexarbor.sememes.entries import part_of_speech
from lexarbor.text import has_han

_POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", "": ""}
_KEPT = ("G_C", "S_C", "E_C", "G_E", "S_E", "E_E")


def write(file: TextIO, senses: Sequence[Sense]) -> None:
    """The definition goes in `RMK`. An id that is a number is kept as `NO.`; other records get the next free ones."""
    last = max((int(sense.id) for sense in senses if _is_number(sense.id)), default=0)
    for sense in senses:
        chinese = [word for word in sense.words if has_han(word)]
        english = [word for word in sense.words if not has_han(word)]
        for index, pair in enumerate(list(zip_longest(chinese, english, fillvalue="")) or [("", "")]):
            record = {"NO.": sense.id if _is_number(sense.id) and not index else f"{(last := last + 1):012}"}
            for side, word in zip("CE", pair, strict=True):
                grammar = str(sense.extra.get(f"G_{side}", ""))
                record |= {
                    f"W_{side}": word,
                    f"G_{side}": grammar if grammar and _pos(grammar) == sense.pos else _POS[sense.pos] * bool(word),
                    f"S_{side}": sense.extra.get(f"S_{side}", ""),
                    f"E_{side}": sense.extra.get(f"E_{side}", ""),
                }
            record |= {"DEF": sense.kdml, "RMK": sense.definition}
            file.writelines(f"{name}={' '.join(str(value).splitlines())}\n" for name, value in record.items())
            file.write("\n")


def to_rows(records: Iterable[Row]) -> Iterator[Row]:
    """Neighbouring records with one tree and one definition are one entry."""

    def meaning(record: Row) -> tuple[str, str, str | int]:
        return record.text("DEF"), _record_pos(record), record.text("RMK") or record.line

    for _, group in groupby(records, meaning):
        first, *rest = group
        values = {
            "id": first.text("NO."),
            "word": [record.text(name) for name in ("W_C", "W_E") for record in (first, *rest)],
            "pos": _record_pos(first),
            "definition": first.text("RMK"),
            "kdml": first.text("DEF"),
        }
        kept = {name: text for name in _KEPT if (text := first.text(name)) not in _POS.values()}
        yield Row(values | kept, first.file, first.line)


def _is_number(id: str) -> bool:
    return id.isascii() and id.isdecimal() and len(id) <= 12


def _record_pos(record: Row) -> str:
    return _pos(record.text("G_C") or record.text("G_E"))


def _pos(grammar: str) -> str:
    """From a grammar field such as `noun [jiao4 shi1]`."""
    try:
        return part_of_speech(grammar.replace("[", " ").partition(" ")[0])
    except DataError:
        return ""
