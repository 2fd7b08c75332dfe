"""Finding a table's header, however it is spelled, and naming the cells under it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lexarbor.errors import DataError
from lexarbor.records.row import Row

SEARCHED_LINES = 50


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """`Hyponym Definition`, `hyponymDefinition` and `hyponym_definition` are one column."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Columns:
    """The columns that a command reads."""

    required: Sequence[str]
    optional: Sequence[str]

    @cached_property
    def by_key(self) -> dict[str, str]:
        return {column_key(name): name for name in (*self.required, *self.optional)}

    def known(self, name: str) -> str | None:
        return self.by_key.get(column_key(name))

    def fit(self, cells: Sequence[str]) -> tuple[int, bool] | None:
        """How much `cells` look like the header: None if they cannot be, and more is better."""
        found = {self.known(cell) for cell in cells} - {None}
        filled = sum(bool(cell.strip()) for cell in cells)
        # A lone cell that names a column may be a title, so a row with several comes first.
        return (len(found), filled > 1) if filled and found.issuperset(self.required) else None

    def not_found(self, file: str, candidates: Iterable[tuple[int, Sequence[str]]]) -> DataError:
        """The error for a table with no header, which quotes the row that came nearest."""
        rows = [(line, [cell.strip() for cell in cells if cell.strip()]) for line, cells in candidates]
        if not (rows := [(line, cells) for line, cells in rows if cells]):
            return DataError(f"{file} is empty; it needs a header row with {', '.join(self.required) or 'columns'}")
        line, cells = max(rows, key=lambda row: (sum(bool(self.known(cell)) for cell in row[1]), len(row[1]) > 1))
        missing = [name for name in self.required if name not in map(self.known, cells)]
        return DataError(
            f"{file}, line {line}: the header has no column named {' or '.join(map(repr, missing))} "
            f"(found: {', '.join(cell[:40] for cell in cells[:12])})"
        )


class Header:
    def __init__(self, cells: Sequence[str], columns: Columns, file: str, line: int) -> None:
        self.file = file
        self.names: list[str] = []
        self.unnamed: list[str] = []
        for number, cell in enumerate(cells, 1):
            known = columns.known(cell)
            if known in self.names:
                raise DataError(f"{file}, line {line}: two columns are named {known!r}; rename or remove one")
            self.names.append(name := self._unused(known or cell.strip() or f"column_{number}"))
            if not cell.strip():
                self.unnamed.append(name)

    @property
    def named(self) -> list[str]:
        return [name for name in self.names if name not in self.unnamed]

    def _unused(self, name: str) -> str:
        while name in self.names:
            name += "_"
        return name

    def row(self, cells: list[str], line: int, problem: str | None = None) -> Row:
        width = len(self.names)
        values = dict(zip(self.names, cells + [""] * (width - len(cells)), strict=False))
        for name in self.unnamed:
            if not values[name]:
                del values[name]
        for number, cell in enumerate(cells[width:], width + 1):
            if cell.strip():
                values[self._unused(f"column_{number}")] = cell
                problem = problem or (
                    f"{len(cells)} cells under a header of {width}; put quotes around a value that holds the separator"
                )
        return Row(values, self.file, line, problem)
