"""The one record reader."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from lexarbor.errors import DataError, UsageError
from lexarbor.records.delimited import read_delimited
from lexarbor.records.files import StrPath, check_input, display_name, format_of, read_lines
from lexarbor.records.header import SEARCHED_LINES, Columns
from lexarbor.records.row import Row
from lexarbor.records.workbook import read_workbook

_SEPARATORS = {".csv": ",;\t|", ".tsv": "\t,;"}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON_LINES = (".jsonl", ".ndjson")
_JSON = json.JSONDecoder(parse_constant=lambda _: None)  # NaN is how some programs write an empty cell


@dataclass
class Rows:
    """A file's rows, read as they are asked for, once. `columns` is its header, which JSON Lines has not."""

    columns: list[str]
    rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self.rows


def read_rows(
    path: StrPath, required: Sequence[str] = (), optional: Sequence[str] = (), *, encoding: str | None = None
) -> Rows:
    """Open `.jsonl`, `.csv`, `.tsv`, `.xlsx` or `.txt` (a line is the first required column); `-` is standard input.

    A table that lacks a `required` column is refused here. An empty cell is found by `Row.require`.
    """
    columns, file, kind = Columns(required, optional), display_name(path), format_of(path)
    if kind in _WORKBOOKS:
        check_input(path)
        header, rows = read_workbook(Path(path), file, columns)
        return Rows(header.named, rows)
    lines = read_lines(path, encoding, keep_ends=True)
    if kind in _JSON_LINES:
        return Rows([], _json_rows(lines, file, columns))
    if kind == ".txt":
        top = list(islice(lines, SEARCHED_LINES))
        lines = chain(top, lines)
        # Excel saves a tab-separated table as .txt.
        if not any("\t" in line and (columns.fit(line.split("\t")) or (0,))[0] for line in top):
            return _text_rows(lines, file, columns)
        kind = ".tsv"
    if kind not in _SEPARATORS:
        raise UsageError(f"{file}: the name must end in .jsonl, .csv, .tsv, .xlsx or .txt, which tells the format")
    header, rows = read_delimited(lines, file, columns, _SEPARATORS[kind])
    return Rows(header.named, rows)


def _text_rows(lines: Iterator[str], file: str, columns: Columns) -> Rows:
    if len(columns.required) > 1:
        raise DataError(
            f"{file}: a .txt file has one value a line, and this needs {' and '.join(columns.required)}; "
            "use .csv, .tsv, .xlsx or .jsonl with those columns"
        )
    name = next(iter(columns.by_key.values()), "text")
    numbered = enumerate(lines, 1)
    return Rows([name], (Row({name: line.rstrip("\r\n")}, file, number) for number, line in numbered if line.strip()))


def _json_rows(lines: Iterator[str], file: str, columns: Columns) -> Iterator[Row]:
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
        values = {columns.known(name) or name: value for name, value in record.items()}
        if len(values) < len(record):
            yield Row(record, file, number, "two keys name one column")
        else:
            yield Row(values, file, number)
