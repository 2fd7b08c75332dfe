"""Entries as rows. Every importer yields such rows, so that one routine merges them all."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.sense import Sense, clean_kdml, clean_words, split_words, status_of
from lexarbor.records import Row
from lexarbor.records.cells import cell_text
from lexarbor.sememes.entries import part_of_speech

COLUMNS = (
    "id", "word", "pos", "definition", "kdml", "confidence", "status", "parents", "parent_words", "parent_score",
    "model", "revision",
)  # fmt: skip
READ = (*COLUMNS, "error", "group", "sememes")


def to_rows(senses: Iterable[Sense], names: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """`names` gives the first word of each parent, by id."""
    for sense in senses:
        row = {name: getattr(sense, name, None) for name in COLUMNS}
        row["word"] = _listed(sense.words)
        row["parents"] = list(sense.parents)
        row["parent_words"] = ", ".join(names[parent] for parent in sense.parents)
        yield row | {**sense.extra} | ({"error": sense.error} if sense.error else {})


def _listed(words: tuple[str, ...]) -> str:
    joined = ", ".join(words)
    return (
        joined
        if split_words(joined) == words and not joined.startswith('["')
        else json.dumps(words, ensure_ascii=False)
    )


def words_of(row: Row, column: str = "word") -> tuple[str, ...]:
    text = row.text(column)
    listed = isinstance(row.values.get(column), list) or text.startswith('["')
    return clean_words(row.items(column)) if listed else split_words(text)


def fields_of(row: Row) -> dict[str, Any]:
    """The fields of a `Sense` for which the row has a column, apart from its id and parents."""
    readers: dict[str, Callable[[str], Any]] = {
        "pos": part_of_speech, "definition": str, "kdml": clean_kdml, "model": str, "error": str,
        "confidence": _probability, "parent_score": _probability,
    }  # fmt: skip
    with row.located():
        fields: dict[str, Any] = {name: read(row.text(name)) for name, read in readers.items() if name in row.values}
        if "word" in row.values:
            fields["words"] = words_of(row)
        if status := row.text("status"):
            fields["status"] = status_of(status)
        if revision := row.text("revision").removesuffix(".0"):  # pandas writes a column with a gap as floats
            if not (revision.isdecimal() and len(revision) < 10):
                raise DataError(f"revision should be a whole number, not {revision!r}")
            fields["revision"] = int(revision)
    return fields


def extra_of(row: Row, read: Iterable[str] = (*COLUMNS, "error")) -> dict[str, Any]:
    """The row's own columns, which the lexicon keeps and exports."""
    return {name: value for name, value in row.values.items() if name not in read and value not in ("", None)}


def merged_extra(old: Sense, cells: Mapping[str, Any], base: Sense | None = None) -> dict[str, Any]:
    """`old`'s own columns, with the `cells` that differ from `base`'s. A list that comes back as text does not."""
    news = {name: cell for name, cell in cells.items() if cell_text(cell) != cell_text((base or old).extra.get(name))}
    return {name: value for name, value in {**old.extra, **news}.items() if value not in ("", None)}


def _probability(text: str) -> float | None:
    try:
        value = float(text.replace(",", ".")) if text else None  # a spreadsheet may save a decimal comma
    except ValueError:
        value = -1
    if value is not None and not 0 <= value <= 1:
        raise DataError(f"{text!r} is not a confidence or score from 0 to 1")
    return value
