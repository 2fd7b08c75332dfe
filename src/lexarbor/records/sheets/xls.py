"""Excel 97 workbooks. calamine would hold every sheet as a full grid, half a gigabyte for one far cell."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexarbor.records.sheets.sheet import ErrorText, Line, Sheet, collected, value_text


def read(path: Path) -> list[Sheet]:
    import xlrd

    sheets = []
    options = {"ragged_rows": True, "on_demand": True, "formatting_info": True}  # merged cells count as formatting
    with xlrd.open_workbook(file_contents=path.read_bytes(), logfile=io.StringIO(), **options) as book:
        for name in book.sheet_names():
            sheet = book.sheet_by_name(name)
            if sheet.visibility:
                sheets.append(Sheet(name, hidden=True))
            else:
                lines, left = collected(name, _lines(sheet, book.datemode))
                merges = [(top + 1, bottom, column) for top, bottom, column, _ in sheet.merged_cells]
                sheets.append(Sheet(name, lines, merges, left))
            book.unload_sheet(name)
    return sheets


def _lines(sheet: Any, datemode: int) -> Iterator[Line]:
    import xlrd

    def text(kind: int, value: Any) -> str:
        if kind == xlrd.XL_CELL_ERROR:
            return ErrorText(xlrd.error_text_from_code.get(value, "#ERROR"))
        if kind == xlrd.XL_CELL_DATE and 0 <= value < 2_957_000:  # later than the year 9999 is no date
            moment = xlrd.xldate_as_datetime(value, datemode)
            return value_text(moment.time() if value < 1 else moment)
        return value_text(bool(value) if kind == xlrd.XL_CELL_BOOLEAN else value)

    for row in range(sheet.nrows):
        cells = enumerate(zip(sheet.row_types(row), sheet.row_values(row), strict=True))
        yield row + 1, {column: text(kind, value) for column, (kind, value) in cells if value != ""}
