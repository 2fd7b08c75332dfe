"""CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from lexarbor.records.cells import unguarded
from lexarbor.records.columns import Columns, Header
from lexarbor.records.files import MAX_LINE
from lexarbor.records.header import SEARCHED_LINES, find_header, no_header
from lexarbor.records.row import Row

_BAD_QUOTES = 'a quotation mark opens a cell and does not close it; inside a quoted cell, write it twice ("")'


def read_delimited(lines: Iterator[str], file: str, columns: Columns, separators: str) -> tuple[Header, Iterator[Row]]:
    """The separator is whichever of `separators` makes a header of one of the first lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    top = list(islice(lines, SEARCHED_LINES))
    readings = {
        separator: [(line, cells) for line, cells, _ in _records(iter(top), separator, spaced=True)]
        for separator in separators
    }
    found = [(best, separator) for separator in separators if (best := find_header(readings[separator], columns))]
    if not found:
        raise no_header(file, sorted(chain.from_iterable(readings.values())), columns)
    best, separator = max(found, key=lambda reading: (reading[0].known, reading[0].width > 1, -reading[0].line))
    start, names = best.line, best.cells
    best.report(file)
    header = Header([unguarded(name) for name in names], columns, file, start)
    # Typed by hand as `a, "b, c"`: the header shows whether spaces follow the separator.
    spaced = f"{separator} " in top[start - 1]

    def rows() -> Iterator[Row]:
        for line, cells, problem in _records(chain(top, lines), separator, spaced):
            if line > start and "".join(cells).strip():
                if len(names) == 1 and separator != "\t":  # one column has no separator: its commas are text
                    cells = [separator.join(cells)]
                yield header.row([unguarded(cell) for cell in cells], line, problem)

    return header, rows()


def _records(lines: Iterator[str], separator: str, spaced: bool) -> Iterator[tuple[int, list[str], str | None]]:
    """(first line, cells, problem) of each record. A stray quote spoils its own line and not those after it."""
    taken: list[str] = []
    again: deque[str] = deque()

    def take() -> str | None:
        line = again.popleft() if again else next(lines, None)
        if line is not None:
            taken.append(line)
        return line

    number = 1
    while True:
        try:
            for cells in csv.reader(iter(take, None), delimiter=separator, skipinitialspace=spaced, strict=True):
                yield number, cells, None
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Most programs write TSV with no quoting, so there a stray quote is text.
            yield number, taken[0].rstrip("\r\n").split(separator), None if separator == "\t" else _BAD_QUOTES
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
