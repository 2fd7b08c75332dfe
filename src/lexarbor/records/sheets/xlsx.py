"""Excel workbooks.

calamine is fast, but it holds a sheet as a full grid and aborts the process when that does not fit. So it reads only
the workbooks whose grids are known to be in proportion to their cells, and openpyxl's parser reads the others.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from lexarbor.errors import DataError
from lexarbor.records.sheets.sheet import MAX_TEXT, ErrorText, Line, Sheet, collected, open_archive, value_text

EMPTY_CELLS = 4_000_000
"""How many more cells than twice the written ones the grids may have. Each takes 32 bytes."""

_CELL = re.compile(rb'<(?:\w+:)?c(?: r="([A-Z]{1,3})(\d{1,7})"|[\s>])')
_SHARED = re.compile(rb"""t=["']s["'](?:><v>(\d{1,9})<)?""")


def read(path: Path) -> list[Sheet]:
    with open_archive(path) as archive:
        compact = _is_compact(archive)
    return _read_grids(path) if compact else _read_cells(path)


def _is_compact(archive: ZipFile) -> bool:
    lengths = [
        len(item)
        for member in archive.infolist()
        if member.filename.lower().endswith("sharedstrings.xml")
        for item in re.split(rb"<(?:\w+:)?si\b", archive.read(member))[1:]
    ]
    longest, area, cells, text = max(lengths, default=0), 0, 0, 0
    for member in archive.infolist():
        if member.filename.endswith("calcChain.xml"):  # it lists formulas in tags like those of cells
            continue
        height, columns = 0, set[bytes]()
        with archive.open(member) as stream:
            for piece in _pieces(stream):
                if found := _CELL.findall(piece):
                    letters, rows = zip(*found, strict=True)
                    if b"" in letters:  # a cell that does not say where it is
                        return False
                    height, cells = max(height, *map(int, set(rows))), cells + len(found)
                    columns.update(letters)
                    # calamine copies a shared string into every cell that uses it.
                    text += sum(
                        lengths[int(i)] if i and int(i) < len(lengths) else longest for i in _SHARED.findall(piece)
                    )
        area += height * max(map(_column_number, columns), default=0)
    return area <= 2 * cells + EMPTY_CELLS and text <= MAX_TEXT


def _pieces(stream: IO[bytes]) -> Iterator[bytes]:
    """Pieces that end before a tag, so that no cell's start is cut."""
    rest = b""
    while block := stream.read(1 << 22):
        piece, mark, end = (rest + block).rpartition(b"<")
        rest = (mark + end)[:1000]
        yield piece
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _read_grids(path: Path) -> list[Sheet]:
    import python_calamine as calamine

    def text(value: object) -> str:
        return ErrorText(value.value) if isinstance(value, calamine.CellError) else value_text(value)

    def lines(grid: Any) -> Iterator[Line]:
        for line, values in enumerate(grid.iter_rows(preserve_errors=True), 1):
            placed = enumerate(values, grid.start[1])
            if cells := {column: v if isinstance(v, str) else text(v) for column, v in placed if v != ""}:
                yield line, cells

    sheets = []
    with calamine.CalamineWorkbook.from_path(path) as book:
        for about in book.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                sheets.append(Sheet(about.name, hidden=True))
            elif about.typ == calamine.SheetTypeEnum.WorkSheet:
                grid = book.get_sheet_by_name(about.name, load_merged_cells=True)
                merges = [(top + 1, bottom + 1, column) for (top, column), (bottom, _) in grid.merged_cell_ranges]
                sheets.append(
                    Sheet(about.name, lines(grid), merges, grid.start[1]) if grid.start else Sheet(about.name)
                )
    return sheets


def _read_cells(path: Path) -> list[Sheet]:
    import openpyxl

    with (
        warnings.catch_warnings(action="ignore"),  # of features that would be lost if the workbook were saved
        closing(openpyxl.load_workbook(path, read_only=True, keep_links=False)) as book,
    ):
        if not book.worksheets:  # openpyxl finds none in that format
            raise DataError("it may be in the Strict Open XML format; save it again as an ordinary .xlsx")
        return [
            _parsed(book, sheet) if sheet.sheet_state == "visible" else Sheet(sheet.title, hidden=True)
            for sheet in book.worksheets
        ]


def _parsed(book: Any, sheet: Any) -> Sheet:
    # The public `iter_rows` pads every row, and drops the merged cells.
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet._reader import WorkSheetParser

    def text(cell: dict[str, Any]) -> str:
        if not isinstance(value := cell["value"], str):
            return value_text(value)
        return ErrorText(value) if cell["data_type"] == "e" else unescape(value)

    with sheet._get_source() as source:
        formats = {"date_formats": book._date_formats, "timedelta_formats": book._timedelta_formats}
        parser = WorkSheetParser(source, sheet._shared_strings, data_only=True, epoch=book.epoch, **formats)
        lines, left = collected(
            sheet.title,
            (
                (line, {cell["column"] - 1: text(cell) for cell in cells if cell["value"] not in (None, "")})
                for line, cells in parser.parse()
            ),
        )
    merged = parser.merged_cells.mergeCell if parser.merged_cells else ()
    return Sheet(sheet.title, lines, [(area.min_row, area.max_row, area.min_col - 1) for area in merged], left)
