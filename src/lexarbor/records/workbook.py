"""Excel workbooks."""

import datetime
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lexarbor.errors import DataError
from lexarbor.records.cells import cell_text
from lexarbor.records.header import SEARCHED_LINES, Columns, Header
from lexarbor.records.row import Row

MAX_ROWS, MAX_COLUMNS, MAX_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits

log = logging.getLogger(__name__)


def read_workbook(path: Path, file: str, columns: Columns) -> tuple[Header, Iterator[Row]]:
    """The rows of every visible sheet that has the columns."""
    import python_calamine as calamine

    try:
        with calamine.CalamineWorkbook.from_path(path) as book:
            sheets = [
                book.get_sheet_by_name(sheet.name, load_merged_cells=path.suffix.lower() != ".ods")
                for sheet in book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except calamine.CalamineError as error:
        raise DataError(f"{file}: not a workbook that can be read ({error}); save it again as .xlsx") from None

    tables, seen = [], []
    for sheet in filter(lambda sheet: sheet.start is not None, sheets):
        lines = _lines(sheet)
        top = list(islice(lines, SEARCHED_LINES))
        texts = [(line, [_text(cell) for cell in cells]) for line, cells in top]
        seen += texts
        if headers := [(line, cells) for line, cells in texts if columns.fit(cells)]:
            start, names = max(headers, key=lambda header: (columns.fit(header[1]), -header[0]))
            header = Header(names, columns, f"{file}, sheet {sheet.name!r}" if len(sheets) > 1 else file, start)
            tables.append((header, _rows(chain(top, lines), header, start, columns)))
    if not tables:
        raise columns.not_found(file, seen)
    if len(tables) > 1:
        log.warning("%s: %d sheets have the columns, and all are read", file, len(tables))
    return tables[0][0], chain.from_iterable(rows for _, rows in tables)


def _lines(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """The filled rows with their numbers. A cell merged downwards, as a word beside its senses, fills each row."""
    left = sheet.start[1]
    merged: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        if bottom > top and left <= column < left + sheet.width:
            merged.setdefault(top, []).append((column - left, bottom))
    carried: dict[int, tuple[Any, int]] = {}
    for index, cells in enumerate(sheet.iter_rows(preserve_errors=True)):
        if any(cell != "" for cell in cells):
            for column, (value, bottom) in carried.items():
                if index <= bottom:
                    cells[column] = value
            carried |= {column: (cells[column], bottom) for column, bottom in merged.get(index, ())}
            yield index + 1, cells


def _rows(lines: Iterable[tuple[int, list[Any]]], header: Header, start: int, columns: Columns) -> Iterator[Row]:
    from python_calamine import CellError

    for line, cells in lines:
        texts = [_text(cell) for cell in cells]
        if line > start and "".join(texts).strip():
            problems = (
                f"{name} holds the spreadsheet error {cell.value}"
                for name, cell in zip(header.names, cells, strict=False)
                if isinstance(cell, CellError) and columns.known(name)
            )
            yield header.row(texts, line, next(problems, None))


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(getattr(cell, "value", cell))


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
