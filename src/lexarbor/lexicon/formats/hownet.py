"""HowNet's record blocks. A record has one Chinese and one English word, so an entry with synonyms takes several.

`RMK` is a remark. What HowNet has no field for, such as who made the tree, follows it in a note of lexarbor's.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import TextIO

from lexarbor.errors import DataError
from lexarbor.lexicon.provenance import provenance_of
from lexarbor.lexicon.sense import Sense
from lexarbor.reading.labels import part_of_speech
from lexarbor.records import Row
from lexarbor.sememes.formats import noted, split_remark
from lexarbor.text import has_han

FIELDS = ("G_C", "S_C", "E_C", "G_E", "S_E", "E_E", "RMK")
"""Those that an entry keeps as columns of its own."""

_POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", "": ""}
_NOTED = ("id", "status", "model", "confidence", "decided_by", "stamp", "language")


def write(file: TextIO, senses: Sequence[Sense]) -> None:
    """An id that is a number is kept as `NO.`; other records get the next free ones."""
    last = max((int(sense.id) for sense in senses if _is_number(sense.id)), default=0)
    for sense in senses:
        chinese = [word for word in sense.words if has_han(word)]
        english = [word for word in sense.words if not has_han(word)]
        pairs = list(zip_longest(chinese, english, fillvalue="")) or [("", "")]
        remark = _remark(sense, len(pairs))
        for index, pair in enumerate(pairs):
            record = {"NO.": sense.id if _is_number(sense.id) and not index else f"{(last := last + 1):012}"}
            for side, word in zip("CE", pair, strict=True):
                grammar = str(sense.extra.get(f"G_{side}", ""))
                record |= {
                    f"W_{side}": word,
                    f"G_{side}": grammar if grammar and _pos(grammar) == sense.pos else _POS[sense.pos] * bool(word),
                    f"S_{side}": sense.extra.get(f"S_{side}", ""),
                    f"E_{side}": sense.extra.get(f"E_{side}", ""),
                }
            record |= {"DEF": sense.kdml, "RMK": remark}
            file.writelines(f"{name}={' '.join(str(value).splitlines())}\n" for name, value in record.items())
            file.write("\n")


def _remark(sense: Sense, records: int) -> str:
    """A record that is still as its source had it needs no note."""
    remark = str(sense.extra.get("RMK", ""))
    as_given = (sense.status, sense.tree_by, sense.text_by) == ("accepted", "source", "source")
    if as_given and _is_number(sense.id) and records == 1 and not sense.definition:
        return remark
    facts = {name: value for name, value in provenance_of(sense).items() if name in _NOTED}
    return noted(sense.definition, facts | ({"RMK": remark} if remark else {}))


def to_rows(records: Iterable[Row]) -> Iterator[Row]:
    """Neighbouring records that were written for one entry are one again."""

    def entry(record: Row) -> str | int:
        return split_remark(record.text("RMK"))[1].get("id") or record.line

    for _, group in groupby(records, entry):
        first, *rest = group
        text, facts = split_remark(first.text("RMK"))
        chinese, english = ([record.text(name) for record in (first, *rest)] for name in ("W_C", "W_E"))
        values: dict[str, object] = {
            "id": first.text("NO."),
            "word": english + chinese if facts.get("language", "").startswith("en") else chinese + english,
            "pos": _pos(first.text("G_C") or first.text("G_E")),
            "kdml": first.text("DEF"),
        }
        values |= {name: kept for name in FIELDS if (kept := first.text(name)) not in _POS.values()}
        yield Row(values | (_from_note(text, facts) if facts else {}), first.file, first.line)


def _from_note(definition: str, facts: Mapping[str, str]) -> dict[str, str]:
    return {"definition": definition, "RMK": facts.get("RMK", "")} | {k: v for k, v in facts.items() if k in _NOTED}


def _is_number(id: str) -> bool:
    return id.isascii() and id.isdecimal() and len(id) <= 12


def _pos(grammar: str) -> str:
    """From a grammar field such as `noun [jiao4 shi1]`."""
    try:
        return part_of_speech(grammar.replace("[", " ").partition(" ")[0])
    except DataError:
        return ""
