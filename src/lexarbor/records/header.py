"""Finding a table's header below any title, without taking a row of data for it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from lexarbor.errors import DataError
from lexarbor.records.columns import Columns

SEARCHED_LINES = 50
TITLE_LINES = 3
"""More lines than this above a single word such as "meaning" are a list, and the word is one of its items."""

Lines = Iterable[tuple[int, Sequence[str]]]

log = logging.getLogger(__name__)


class MissingColumnError(DataError):
    """A table's header lacks a required column."""


@dataclass
class Candidate:
    """A line that names the required columns."""

    line: int
    cells: Sequence[str]
    known: int
    """How many columns it names."""
    standard: int
    """How many of them by their standard names, or as the user said."""
    plain: bool
    """Whether it needs no usual name to be a header."""
    width: int
    """How many filled cells it has."""
    above: int
    """How many filled lines come before it."""
    apart: bool
    """Whether the line above is blank."""
    embedded: bool
    """Whether the line above is as wide, as it is within a table."""
    rival: int = 0
    """Another line that could be the header."""

    @property
    def rank(self) -> tuple[int, int, bool]:
        return self.known, self.standard, self.width > 1

    @property
    def plausible(self) -> bool:
        strong = self.plain or self.known > 1
        if self.embedded:
            return (self.plain and self.width > 1) or (strong and self.above == 1)
        return strong or self.above <= TITLE_LINES

    def outranks(self, earlier: "Candidate") -> bool:
        """Whether this is the header, and the `earlier` one part of the title."""
        follows = self.above == earlier.above + 1
        loose = earlier.known < 2 and not earlier.standard  # as "Description, Our terms" is
        return self.rank > earlier.rank and (
            self.width > earlier.width  # too wide to be one of its rows
            or self.standard > earlier.known
            or (follows and self.standard > 1)  # a header in two languages
            or (self.apart and loose and (follows or self.width > 1))
        )

    def report(self, file: str) -> None:
        """Say so where rows could be lost, or a title read as rows."""
        weak = self.known == 1
        if self.rival > self.line:
            log.warning("%s: line %d is read as the header, and line %d as a row", file, self.line, self.rival)
        elif self.rival or (self.above and (self.embedded and weak if self.plain else self.embedded or weak)):
            log.warning("%s: line %d is read as the header, and what is above it as a title", file, self.line)


def find_header(lines: Lines, columns: Columns) -> Candidate | None:
    best = None
    for candidate in _candidates(lines, columns):
        if candidate.plausible and (best is None or candidate.outranks(best)):
            candidate.rival = best.line if best and best.known else 0
            best = candidate
        elif best and candidate.plain and candidate.known and not best.plain:
            best.rival = best.rival or candidate.line
    return best


def _candidates(lines: Lines, columns: Columns) -> Iterator[Candidate]:
    above = last_line = last_width = 0
    for line, cells in lines:
        if not (width := sum(bool(cell.strip()) for cell in cells)):
            continue
        known, standard = columns.found(cells), columns.found(cells, usual=False)
        if known.keys() >= set(columns.required):
            plain = standard.keys() >= set(columns.required) and bool(standard) == bool(known)
            apart = line > last_line + 1
            embedded = not apart and last_width >= width
            yield Candidate(line, cells, len(known), len(standard), plain, width, above, apart, embedded)
        above, last_line, last_width = above + 1, line, width


def no_header(file: str, lines: Lines, columns: Columns) -> DataError:
    """The error for a table with no header, which quotes the row that came nearest."""
    rows = [(line, [cell.strip() for cell in cells if cell.strip()]) for line, cells in lines]
    if not (rows := [(line, cells) for line, cells in rows if cells]):
        return DataError(f"{file} is empty; it needs a header row with {', '.join(columns.required) or 'columns'}")
    line, cells = max(rows, key=lambda row: (len(columns.found(row[1])), len(row[1]) > 1))
    found = ", ".join(cell[:40] for cell in cells[:12])
    if not (missing := [name for name in columns.required if name not in columns.found(cells)]):
        return DataError(
            f"{file}, line {line}: this could be the header or a row ({found}). Put the header first, "
            "or after a blank line; if it has other names, give them with --column NAME=HEADER"
        )
    names = " or ".join(repr(columns.given.get(name, name)) for name in missing)
    return MissingColumnError(
        f"{file}, line {line}: the header has no column named {names} (found: {found}). "
        f"To read another as that, add --column {missing[0]}=HEADER"
    )
