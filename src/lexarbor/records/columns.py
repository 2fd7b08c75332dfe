"""Which of a file's columns are the ones that a command reads, and the cells under their names."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence

from lexarbor.errors import DataError, UsageError
from lexarbor.records.files import InputFile, StrPath, as_typed
from lexarbor.records.names import column_key, usual_keys
from lexarbor.records.row import Row

_SAME = {"word": "term", "term": "word"}
_REMARK = re.compile(r"[(\[][^()\[\]]{1,20}[)\]]$")  # as in "Definition (EN)"

log = logging.getLogger(__name__)


class Columns:
    """The columns that a command reads. A header that the user names comes first, then the standard and the usual."""

    def __init__(self, required: Sequence[str], optional: Sequence[str]) -> None:
        self.required, self.names = required, list(dict.fromkeys((*required, *optional)))
        self.standard = {column_key(name): name for name in self.names}
        self.usual = {key: name for name in self.names for key in usual_keys(name)} | self.standard
        self.given: dict[str, str] = {}
        self.shared = False

    @classmethod
    def of(cls, path: StrPath, required: Sequence[str], optional: Sequence[str]) -> "Columns":
        columns = cls(required, optional)
        if isinstance(path, InputFile):
            columns.shared = path.shared
            for name, header in path.columns.items():
                key = column_key(name)
                if meant := columns.standard.get(key) or columns.standard.get(_SAME.get(key, "")):
                    columns.given[meant] = header.strip()
                elif not path.shared:
                    raise UsageError(f"--column {name}: the columns read from {path} are {', '.join(columns.names)}")
                else:
                    log.info("%s has no use for --column %s", path, name)
            if unread := [name for name in required if columns.given.get(name) == ""]:
                raise UsageError(f"--column {unread[0]}: this column is required, so name its header")
            headers = [column_key(header) for header in columns.given.values() if header]
            if len(set(headers)) < len(headers) and not path.shared:
                raise UsageError("--column gives one header to two columns")
        return columns

    def given_in(self, cells: Iterable[str]) -> set[str]:
        """The columns whose header, as the user named it, is among `cells`."""
        keys = {column_key(cell) for cell in cells} if self.given else set()
        return {name for name, header in self.given.items() if header and column_key(header) in keys}

    def found(self, cells: Sequence[str], usual: bool = True) -> dict[str, list[int]]:
        """The places of each column's candidates among `cells`."""
        present = self.given_in(cells)
        closed = present | {name for name, header in self.given.items() if not (header and self.shared)}
        tables = [{column_key(self.given[name]): name for name in present}, self.standard, *[self.usual] * usual]
        keys = {place: column_key(cell) for place, cell in enumerate(cells) if cell}
        places: dict[str, list[int]] = {}
        for table in tables:
            for place, key in list(keys.items()):
                key = _REMARK.sub("", key) if table is self.usual else key
                if key in table and (table is tables[0] or table[key] not in closed):
                    places.setdefault(table[key], []).append(place)
                    del keys[place]
            closed |= places.keys()
        return places

    def choose(self, cells: Sequence[str]) -> tuple[dict[int, str], list[str]]:
        """The column at each place that holds one, and a warning for each optional column with several candidates."""
        chosen, doubts = {}, []
        for name, places in self.found(cells).items():
            headers = [cells[place].strip() for place in places]
            if len(places) == 1:
                chosen[places[0]] = name
            elif column_key(headers[0]) == column_key(self.given.get(name) or name):
                raise DataError(f"two columns are named {self.given.get(name) or name!r}; rename or remove one")
            else:
                doubt = f"{' and '.join(map(repr, headers))} could each be the {name}"
                advice = f"choose one, as in --column {as_typed(f'{name}={headers[0]}')}"
                if name in self.required:
                    raise DataError(f"{doubt}; {advice}")
                doubts.append(f"{doubt}, so neither is read; {advice}")
        return chosen, doubts

    def renamed(self, cells: Sequence[str], chosen: Mapping[int, str]) -> tuple[list[str], dict[str, str]]:
        """A distinct name for each cell, and the file's own header for each name that is not a spelling of it."""
        names, own, taken = [], {}, set(self.names)
        for place, cell in enumerate(cells):
            if place in chosen:
                name = chosen[place]
                if column_key(cell) != column_key(name):
                    own[name] = cell
            elif column_key(cell) in self.standard:  # the user chose another column in its place
                own[name := _unused(f"input_{cell}", taken | set(cells))] = cell
            else:
                name = _unused(cell, taken)
            names.append(name)
            taken.add(name)
        return names, own


class Header:
    def __init__(self, cells: Sequence[str], columns: Columns, file: str, line: int) -> None:
        self.file = file
        try:
            chosen, doubts = columns.choose(cells)
        except DataError as error:
            raise DataError(f"{file}, line {line}: {error}") from None
        present = columns.given_in(cells)
        for name, header in columns.given.items():
            if header and name not in present:
                doubts.append(f"the header has no column named {header!r}, which --column gives for {name}")
                if not columns.shared:
                    raise DataError(f"{file}, line {line}: {doubts[-1]}")
        for doubt in doubts:
            log.warning("%s, line %d: %s", file, line, doubt)
        filled = [cell.strip() or f"column_{number}" for number, cell in enumerate(cells, 1)]
        self.names, self.own = columns.renamed(filled, chosen)
        self.read = list(chosen.values())
        self.named = [name for name, cell in zip(self.names, cells, strict=True) if cell.strip()]
        self.unnamed = [name for name, cell in zip(self.names, cells, strict=True) if not cell.strip()]
        self._taken = set(self.names)

    def row(self, cells: list[str], line: int, problem: str | None = None) -> Row:
        """A line of a text file, where a cell too many means that the others may have shifted."""
        width = len(self.names)
        values = dict(zip(self.names, cells + [""] * (width - len(cells)), strict=False))
        for name in self.unnamed:
            if not values[name]:
                del values[name]
        for place, cell in enumerate(cells[width:], width):
            if cell.strip():
                values[self._name(place)] = cell
                problem = problem or (
                    f"{len(cells)} cells under a header of {width}; put quotes around a value that holds the separator"
                )
        return Row(values, self.file, line, problem, self.own)

    def sparse_row(self, cells: Mapping[int, str], line: int) -> Row:
        """A row of a sheet, given as its filled cells by place."""
        values = dict.fromkeys(self.named, "")
        for place, cell in cells.items():
            values[self._name(place)] = cell
        return Row(values, self.file, line, None, self.own)

    def _name(self, place: int) -> str:
        return self.names[place] if place < len(self.names) else _unused(f"column_{place + 1}", self._taken)


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    return name
