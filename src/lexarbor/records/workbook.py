"""Workbooks as tables."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lexarbor.errors import DataError
from lexarbor.records.cells import cell_text
from lexarbor.records.columns import Columns, Header
from lexarbor.records.header import SEARCHED_LINES, Candidate, find_header, no_header
from lexarbor.records.names import column_key
from lexarbor.records.row import Row
from lexarbor.records.sheets import read_sheets
from lexarbor.records.sheets.sheet import MAX_CELL, MAX_COLUMNS, MAX_ROWS, ErrorText, Line, Sheet, cell_name

_ABOUT = re.compile(
    r"read ?me|notes?\b|about|legend|help|instructions|change|history|说明|說明|备注|備註", re.IGNORECASE
)

log = logging.getLogger(__name__)


def read_workbook(path: Path, file: str, columns: Columns) -> tuple[Header, Iterator[Row]]:
    """The rows of every visible sheet that has the columns. The other sheets are named in a warning."""
    sheets = read_sheets(path, file)
    found: list[tuple[Sheet, Candidate, Iterator[Line]]] = []
    seen: list[tuple[int, list[str]]] = []
    filled = []
    for sheet in sheets:
        lines = sheet.unmerged()
        if top := list(islice(lines, SEARCHED_LINES)):
            filled.append(sheet)
            texts = [(line, [cells.get(i, "") for i in range(sheet.left, max(cells) + 1)]) for line, cells in top]
            seen += [(line, list(filter(None, cells))) for line, cells in texts]
            if best := find_header(texts, columns):
                found.append((sheet, best, chain(top, lines)))
    if not found:
        raise no_header(file, seen, columns)

    # A change log or a "Read me" may well have columns named Term and Description, so usual names count only
    # where they are those of the main sheet.
    main = max(found, key=lambda each: _merit(*each[:2]))[1]
    tables = {}
    for sheet, best, lines in found:
        if best is main or _is_standard(best) or _same_columns(best, main, columns):
            place = f"{file}, sheet {sheet.name!r}" if sum(not other.hidden for other in sheets) > 1 else file
            best.report(place)
            header = Header(best.cells, columns, place, best.line)
            tables[sheet] = header, _rows(lines, header, best.line, sheet.left)
    if len(tables) > 1:
        log.warning("%s: %d sheets have the columns, and all are read: %s", file, len(tables), _listed(tables))
    if skipped := [sheet for sheet in filled if sheet not in tables]:
        wanted = ", ".join(filter(str.strip, main.cells))[:200]
        log.warning("%s: sheets skipped because they lack the header (%s): %s", file, wanted, _listed(skipped))
    if hidden := [sheet for sheet in sheets if sheet.hidden]:
        log.warning("%s: sheets skipped because they are hidden: %s", file, _listed(hidden))
    return next(iter(tables.values()))[0], chain.from_iterable(rows for _, rows in tables.values())


def _is_standard(header: Candidate) -> bool:
    return header.known == header.standard > 0 and (header.known > 1 or not header.embedded)


def _merit(sheet: Sheet, header: Candidate) -> tuple[bool, bool, bool, int]:
    return _is_standard(header), not _ABOUT.match(sheet.name), not header.embedded, header.known


def _same_columns(header: Candidate, main: Candidate, columns: Columns) -> bool:
    own, others = (
        {column_key(each.cells[place]) for places in columns.found(each.cells).values() for place in places}
        for each in (header, main)
    )
    return own == others and not header.embedded


def _listed(sheets: Iterable[Sheet]) -> str:
    return ", ".join(repr(sheet.name) for sheet in sheets)


def _rows(lines: Iterable[Line], header: Header, start: int, left: int) -> Iterator[Row]:
    right, strays = left + len(header.names), []
    for line, cells in lines:
        if line <= start or not any(map(str.strip, cells.values())):
            continue
        if min(cells) >= right:
            strays.append(cell_name(line, min(cells)))
            continue
        row = header.sparse_row({column - left: text for column, text in cells.items()}, line)
        for name in header.read:
            if isinstance(row.values[name], ErrorText):
                row.problem = row.problem or f"{name} holds the spreadsheet error {row.values[name]}"
        yield row
    if strays:
        more = f" and {len(strays) - 5:,} more" * (len(strays) > 5)
        log.warning("%s: cells outside the table are skipped: %s%s", header.file, ", ".join(strays[:5]), more)


def write_workbook(path: Path, file: str, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    import xlsxwriter

    if len(names) > MAX_COLUMNS:
        raise DataError(f"{file}: a sheet holds {MAX_COLUMNS:,} columns; write .jsonl instead")
    with path.open("wb") as stream, xlsxwriter.Workbook(stream, {"constant_memory": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet()
        # The text format keeps 007 and -ness as text when someone edits the cell.
        text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(names):
            sheet.set_column(column, column, 60 if name.endswith(("definition", "kdml", "error", "text")) else 16)
            sheet.write_string(0, column, name, bold)
        for line, cells in enumerate(rows, 1):
            if line == MAX_ROWS:
                raise DataError(f"{file}: a sheet holds {MAX_ROWS:,} rows; write .csv or .jsonl instead")
            for column, value in enumerate(cells):
                if isinstance(value, bool):
                    sheet.write_boolean(line, column, value)
                elif isinstance(value, int | float) and abs(value) < 1e15:  # Excel keeps 15 digits
                    sheet.write_number(line, column, value)
                elif len(cell := cell_text(value)) > MAX_CELL:
                    raise DataError(
                        f"{file}, line {line + 1}: {names[column]} is longer than the {MAX_CELL:,} characters "
                        "that a cell holds; write .csv or .jsonl instead"
                    )
                elif cell:
                    sheet.write_string(line, column, cell.encode("utf-8", "backslashreplace").decode("utf-8"), text)
