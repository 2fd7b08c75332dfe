"""What the workbook formats share: a sheet, its cells' text, and the limits."""

import datetime
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lexarbor.errors import DataError
from lexarbor.records.cells import number_text

MAX_ROWS, MAX_COLUMNS, MAX_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits
MAX_TEXT = 250_000_000
MAX_UNPACKED = 1_000_000_000
MAX_PACKING, ANY_PACKING = 200, 20_000_000
"""A workbook that unpacks to more than `ANY_PACKING` bytes may be at most `MAX_PACKING` times its file's size."""

Line = tuple[int, dict[int, str]]
"""A row's number from 1, and its filled cells by column from 0. A row with none is left out."""
Merge = tuple[int, int, int]
"""The first and last row, and the column, of a merged cell."""


class ErrorText(str):
    """A spreadsheet error, such as #NAME?, as opposed to text that reads the same."""


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    lines: Iterable[Line] = ()
    merges: Sequence[Merge] = ()
    left: int = 0
    """The first column that is in use."""
    hidden: bool = False

    def unmerged(self) -> Iterator[Line]:
        """The lines, in which a cell merged downwards, as a word beside its senses, fills each of its rows."""
        starts: dict[int, list[tuple[int, int]]] = {}
        for top, bottom, column in self.merges:
            starts.setdefault(top, []).append((column, bottom))
        carried: list[tuple[int, str, int]] = []
        for line, cells in self.lines:
            if carried := [merged for merged in carried if merged[2] >= line]:
                cells = cells | {column: text for column, text, _ in carried}
            carried += [(column, cells[column], bottom) for column, bottom in starts.get(line, ()) if column in cells]
            yield line, cells


def collected(name: str, lines: Iterable[Line]) -> tuple[list[Line], int]:
    """A sheet's filled lines, checked against the limits, and its first column in use."""
    kept, characters = [], 0
    for line, cells in lines:
        if cells:
            characters += sum(map(len, cells.values()))
            if line > MAX_ROWS or max(cells) >= MAX_COLUMNS:
                raise too_much(name, line, max(cells), f"lies beyond {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns")
            if characters > MAX_TEXT:
                raise too_much(name, line, max(cells), f"takes the sheet past {MAX_TEXT:,} characters")
            kept.append((line, cells))
    return kept, min((min(cells) for _, cells in kept), default=0)


def too_much(sheet: str, line: int, column: int, fault: str) -> DataError:
    return DataError(f"cell {cell_name(line, column)} of sheet {sheet!r} {fault}; clear it, or save the table as .csv")


def cell_name(line: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{line}"


def value_text(value: object) -> str:
    if isinstance(value, int | float):
        return number_text(value)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)


def open_archive(path: Path) -> zipfile.ZipFile:
    """The zip file that a workbook is. `zipfile` unpacks no member beyond the size that is checked here."""
    archive = zipfile.ZipFile(path)
    size = sum(member.file_size for member in archive.infolist())
    if size > min(MAX_UNPACKED, max(ANY_PACKING, MAX_PACKING * path.stat().st_size)):
        archive.close()
        raise DataError(f"it unpacks to {size // 1_000_000:,} MB, too much for its size; save the table as .csv")
    return archive
