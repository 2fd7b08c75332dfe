"""Files of entries: a glossary, or a list of words with no definitions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from lexarbor.reading.languages import SAMPLE, identify_list
from lexarbor.records import InputFile, Row, StrPath, read_rows
from lexarbor.records.files import as_typed
from lexarbor.records.header import MissingColumnError
from lexarbor.records.read import Rows

_SENTENCE = re.compile(r"(?:[^\W\d_]+\W+){3}[^\W\d_]|[぀-鿿]{6}")


def read_glossary(path: StrPath, optional: Sequence[str], encoding: str | None = None) -> Rows:
    """Rows with a `definition`. In a list of words, each row has its `word` and no `definition` key."""
    if isinstance(path, InputFile) and path.columns.get("definition") == "":
        return read_rows(path, ["word"], ["definition", *optional], encoding=encoding)
    try:
        rows = read_rows(path, ["definition"], ["word", *optional], encoding=encoding)
    except MissingColumnError as missing:
        try:
            rows = read_rows(path, ["word"], ["definition", *optional], encoding=encoding)
        except MissingColumnError:
            raise missing from None
    return replace(rows, rows=checked_rows(rows.rows, {"word", "kdml", *optional}))


def with_list_language(rows: Rows) -> tuple[Rows, str]:
    """The same rows, and if they are a list of words, the language of those in Latin letters. One word tells little."""
    first = list(islice(rows.rows, SAMPLE))
    words = [
        word for row in first if "definition" not in row.values and isinstance(word := row.values.get("word"), str)
    ]
    return replace(rows, rows=chain(first, rows.rows)), identify_list(words)


def checked_rows(rows: Iterator[Row], known: set[str]) -> Iterator[Row]:
    """A word is not read alone where its definition may stand under another header."""
    defined = False
    for row in rows:
        if defined := defined or "definition" in row.values:  # a line of JSON may leave out an empty cell
            row.problem = row.problem or (None if "definition" in row.values else "no definition")
        elif name := next((n for n, v in row.values.items() if n not in known and _SENTENCE.search(str(v)[:200])), ""):
            row.problem = row.problem or (
                f"no column is named 'definition'. If {name!r} is it, add --column {as_typed(f'definition={name}')}; "
                "to read the words alone, add --column definition="
            )
        yield row
