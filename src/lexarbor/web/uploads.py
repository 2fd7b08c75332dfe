"""An uploaded file: reading it, a look at its columns, and its bad rows."""

import logging
import re
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from lexarbor.errors import DataError, LexarborError, UsageError
from lexarbor.lexicon import Outcome
from lexarbor.lexicon.formats import read_file, table
from lexarbor.lexicon.growing import read_glossary
from lexarbor.lexicon.incoming import Incoming
from lexarbor.records import InputFile, Row, read_rows
from lexarbor.records.cells import cell_text
from lexarbor.records.files import named_headers
from lexarbor.web.schemas import Fault, Mend, Preview

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_CHARACTERS = 5, 100, 200

_SUFFIX = re.compile(r"\.[A-Za-z]{2,6}$")
_PLACED = re.compile(r"(.*?, line (\d+)): (.*)", re.DOTALL)


@dataclass
class Upload:
    """Errors name the user's file, not the server's copy."""

    name: str
    body: bytes
    encoding: str | None = None
    columns: Sequence[str] = ()
    mends: Sequence[str] = ()

    def preview(self) -> Preview:
        with self._saved() as path:
            found = read_rows(path, (), ("word", *table.READ))
            rows = list(islice(found, PREVIEW_ROWS))
        names = list(dict.fromkeys([*found.columns, *(name for row in rows for name in row.values)]))[:PREVIEW_COLUMNS]
        own = {**found.headers, **{name: header for row in rows for name, header in (row.headers or {}).items()}}
        return Preview(
            headers=[_shown(own.get(name, name)) for name in names],
            columns={name: _shown(own.get(name, name)) for name in names if name in table.READ},
            rows=[[_shown(row.values.get(name))[:PREVIEW_CHARACTERS] for name in names] for row in rows],
        )

    def glossary(self, definitions: bool) -> list[Row]:
        with self._saved() as path:
            return self._mended(read_glossary(path, definitions=definitions, name=self.name))

    def table(self) -> list[Row]:
        with self._saved() as path:
            return self._mended(table.named(read_rows(path, (), table.READ), path, self.name))

    def incoming(self, language: str) -> Incoming:
        if self.mends:
            return table.read_table(self.table(), self.name, language)
        with self._saved() as path:
            return read_file(path, language=language, name=self.name)

    def named(self, messages: Iterable[str]) -> list[str]:
        """Messages about the file, under the user's name for it."""
        copy = re.compile(rf"{re.escape(tempfile.gettempdir())}[/\\]\w+[/\\]upload\.\w+")
        return [copy.sub(lambda _: self.name, message) for message in messages]

    def _mended(self, rows: list[Row]) -> list[Row]:
        try:
            mends = {mend.place: mend.cells for mend in map(Mend.model_validate_json, self.mends)}
        except ValidationError:
            raise UsageError('mend must be like {"place": "a.csv, line 3", "cells": {"pos": "n"}}') from None
        for row in rows:
            if (cells := mends.pop(row.place, None)) is not None:
                row.values, row.problem = row.values | cells, None
        if mends:
            raise DataError(f"there is no row to mend at {next(iter(mends))}")
        return rows

    @contextmanager
    def _saved(self) -> Iterator[InputFile]:
        suffix = _SUFFIX.search(self.name)
        if not suffix or suffix[0].lower() in (".gz", ".xz"):
            raise UsageError("name must be that of an uncompressed file, such as glossary.csv, which tells its format")
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / f"upload{suffix[0]}").write_bytes(self.body)
            try:
                yield InputFile(path, self.encoding, named_headers(self.columns))
            except LexarborError as error:
                raise DataError(*self.named([str(error)])) from None


def faults(outcome: Outcome, rows: Iterable[Row]) -> list[Fault]:
    """An outcome's messages in the order of their rows, each with its row's cells if that is among `rows`."""
    by_place = {row.place: row for row in rows} if outcome.messages else {}
    found = []
    for message in outcome.messages:
        place, line, cause = placed.groups() if (placed := _PLACED.fullmatch(message)) else ("", 0, message)
        cells = {name: _shown(cell) for name, cell in by_place[place].values.items()} if place in by_place else {}
        word = cells.get("word") or cells.get("id", "")
        found.append(Fault(place=place, line=int(line), word=word, message=cause, cells=cells))
    order = {place: number for number, place in enumerate(by_place)}  # a workbook's sheets each start at line 1
    return sorted(found, key=lambda fault: (order.get(fault.place, len(order)), fault.line))


def _shown(cell: object) -> str:
    """A JSON file can hold half of a character, which no reply can."""
    return cell_text(cell).encode("utf-8", "replace").decode("utf-8")


@contextmanager
def logged_warnings() -> Iterator[list[str]]:
    """The warnings that lexarbor logs in this thread while the block runs. Rows' errors are in the outcome."""
    notes, thread, log = list[str](), threading.get_ident(), logging.getLogger("lexarbor")

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread and record.levelno == logging.WARNING:
                notes.append(record.getMessage())

    log.addHandler(collector := Collector())
    try:
        yield notes
    finally:
        log.removeHandler(collector)
