"""The one record reader."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from lexarbor.errors import DataError, UsageError
from lexarbor.records.columns import Columns, Header
from lexarbor.records.delimited import read_delimited
from lexarbor.records.files import StrPath, check_input, display_name, format_of, read_lines
from lexarbor.records.header import SEARCHED_LINES, find_header
from lexarbor.records.row import Row
from lexarbor.records.sheets import WORKBOOKS
from lexarbor.records.workbook import read_workbook

_SEPARATORS = {".csv": ",;\t|", ".tsv": "\t,;"}
_JSON_LINES = (".jsonl", ".ndjson")
_JSON = json.JSONDecoder(parse_constant=lambda _: None)  # NaN is how some programs write an empty cell

log = logging.getLogger(__name__)


@dataclass
class Rows:
    """A file's rows, read as they are asked for, once. `columns` is its header, which JSON Lines has not."""

    columns: list[str]
    rows: Iterator[Row]
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def as_given(self) -> list[str]:
        """`columns` under the file's own headers."""
        return [self.headers.get(name, name) for name in self.columns]

    def __iter__(self) -> Iterator[Row]:
        return self.rows


def read_rows(
    path: StrPath, required: Sequence[str] = (), optional: Sequence[str] = (), *, encoding: str | None = None
) -> Rows:
    """Open `.jsonl`, `.csv`, `.tsv`, `.xlsx` or `.txt` (a line is the first required column); `-` is standard input.

    A column is found by its own name, else by a usual one, or by the header that an `InputFile` gives. A table that
    lacks a `required` column is refused here. An empty cell is found by `Row.require`.
    """
    columns, file, kind = Columns.of(path, required, optional), display_name(path), format_of(path)
    if kind in WORKBOOKS:
        check_input(path)
        header, rows = read_workbook(Path(path), file, columns)
        return Rows(header.named, rows, header.own)
    lines = read_lines(path, encoding, keep_ends=True)
    if kind in _JSON_LINES:
        return Rows([], _json_rows(lines, file, columns))
    if kind == ".txt":
        top = list(islice(lines, SEARCHED_LINES))
        lines = chain(top, lines)
        # Excel saves a tab-separated table as .txt.
        best = find_header([(n, line.split("\t")) for n, line in enumerate(top, 1) if line.strip()], columns)
        if not (best and best.known and len(best.cells) > 1 and (best.plain or best.known > 1 or not best.above)):
            return _text_rows(lines, file, columns)
        kind = ".tsv"
    if kind not in _SEPARATORS:
        raise UsageError(
            f"{file}: the name must end in .jsonl, .csv, .tsv, .xlsx, .ods or .txt, which tells the format"
        )
    header, rows = read_delimited(lines, file, columns, _SEPARATORS[kind])
    return Rows(header.named, rows, header.own)


def _text_rows(lines: Iterator[str], file: str, columns: Columns) -> Rows:
    if len(columns.required) > 1:
        raise DataError(
            f"{file}: a .txt file has one value a line, and this needs {' and '.join(columns.required)}; "
            "use .csv, .tsv, .xlsx or .jsonl with those columns"
        )
    name = next(iter(columns.names), "text")
    values = ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1) if line.strip())
    first, own = list(islice(values, 1)), {}
    if first and name in columns.found([first[0][1]]):
        number, cell = first.pop()
        if own := Header([cell], columns, file, number).own:
            log.warning("%s, line %d: %r is read as the header", file, number, cell.strip())
    return Rows([name], (Row({name: line}, file, number, None, own) for number, line in chain(first, values)), own)


def _json_rows(lines: Iterator[str], file: str, columns: Columns) -> Iterator[Row]:
    warned: set[str] = set()
    unseen = {header for header in columns.given.values() if header}

    @lru_cache(maxsize=64)
    def named(keys: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
        chosen, doubts = columns.choose(keys)
        unseen.difference_update(columns.given.get(name, "") for name in columns.given_in(keys))
        for doubt in sorted(set(doubts) - warned):
            log.warning("%s: %s", file, doubt)
            warned.add(doubt)
        return columns.renamed(keys, chosen)

    for number, line in enumerate(lines, 1):
        if not (line := line.strip()):
            continue
        try:
            record = _JSON.decode(line)
            problem = None if isinstance(record, dict) else "not a JSON object; JSON Lines has one {...} a line"
        except json.JSONDecodeError as error:
            problem = f"not JSON ({error.msg}: character {error.pos + 1}); JSON Lines has one {{...}} a line"
        except (RecursionError, ValueError):
            problem = "JSON nested too deeply, or with too long a number"
        if problem:
            yield Row({"input": line}, file, number, problem)
            continue
        try:
            names, own = named(tuple(record))
        except DataError as error:
            yield Row(record, file, number, str(error))
        else:
            yield Row(dict(zip(names, record.values(), strict=True)), file, number, None, own)
    for header in sorted(unseen):
        log.warning("%s: no line has the key %r, which --column names", file, header)
