"""Where sentence pairs come from, and the files of links between their words."""

import logging
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.errors import DataError, UsageError
from lexarbor.records import StrPath, read_lines, read_rows
from lexarbor.records.files import check_input, encoding_of, format_of
from lexarbor.records.header import SEARCHED_LINES
from lexarbor.senses import tmx
from lexarbor.senses.arrays import owners
from lexarbor.senses.columns import clear_pair, is_header
from lexarbor.senses.corpus import Links, Text

log = logging.getLogger(__name__)

_TABLES = (".csv", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".ndjson")
_LINKS = re.compile(r"\s*(?:[0-9]{1,7}-[0-9]{1,7}(?:\s+|$))*")
_QUOTED = re.compile(r'"((?:[^"]*"")*[^"]*)"\s*')


def _unquoted(cell: str, always: bool) -> str:
    """A spreadsheet doubles the quotes in a cell, and puts it in quotes.

    Other quotes are the sentence's own, unless the file's cells are `always` quoted.
    """
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted and (always or '"' in quoted[1]) else cell


def read_sentences(path: StrPath, encoding: str | None = None) -> Iterator[str]:
    """A file's lines, with their ends. Corpora hold stray carriage returns, which must not shift the lines below."""
    lines = read_lines(path, encoding, keep_ends=True)
    top = list(islice(lines, 50))
    if not any(line.endswith("\n") for line in top):  # carriage returns are this file's line ends
        yield from chain(top, lines)
        return
    begun = ""
    for line in chain(top, lines):
        if line.endswith("\r"):
            begun += line
        else:
            yield begun + line
            begun = ""
    if begun:
        yield begun


def check_lengths(first: StrPath, first_lines: int, second: StrPath, second_lines: int) -> None:
    if first_lines != second_lines:
        raise DataError(
            f"{first} has {first_lines} lines and {second} has {second_lines}: they must match line for line"
        )


def _cells(line: str) -> list[str]:
    return line.split("|||" if "|||" in line else "\t")


@dataclass(frozen=True)
class Bitext:
    """Two files with a sentence a line; or, with no `target`, one file that holds both sides.

    That file is TMX, a table with a header, or lines with a tab or `|||` between the sides. `columns` names its source
    and target: two TMX languages, two header names, or two numbers from 1. A file of over two columns needs it, unless
    its header names a source and a target, or just two languages.
    """

    source: StrPath
    target: StrPath | None = None
    columns: tuple[str, str] | None = None
    encoding: str | None = None
    _learned: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)
    """What reading the file has shown. It is read several times, and each fact is told once."""

    def __post_init__(self) -> None:
        for path in self.files:
            check_input(path)
        if self.columns and (self.target or len(set(self.columns) - {""}) != 2):
            raise UsageError("--columns takes two different names, as 2,1 or zh,en, and goes with --input")
        if self.target and format_of(self.source) == ".tmx":
            raise UsageError(f"{self.source} holds both languages: give it as --input")

    @property
    def files(self) -> list[Path]:
        return [Path(path) for path in (self.source, self.target) if path]

    @property
    def encodings(self) -> list[str | None]:
        return [encoding_of(path, self.encoding) for path in (self.source, self.target) if path]

    @property
    def codes(self) -> int:
        """How many of a TMX file's formatting codes were left out of its sentences, once it has been read."""
        return int(self._learned.get("codes", 0))

    def side(self, side: int) -> Iterator[str]:
        """The source (0) or target (1) sentences."""
        if self.target:
            return read_sentences((self.source, self.target)[side], self.encoding)
        return (pair[side] for pair in self._pairs())

    def count(self) -> int:
        """The number of pairs. Two files of different lengths are a `DataError`."""
        counts = [sum(1 for _ in self.side(side)) for side in range(len(self.files))]
        check_lengths(self.files[0], counts[0], self.files[-1], counts[-1])
        return counts[0]

    def _pairs(self) -> Iterator[tuple[str, str]]:
        kind = format_of(self.source)
        if kind == ".tmx":
            return self._memory_pairs()
        named = self.columns and not all(column.isdecimal() for column in self.columns)
        return self._table_pairs() if kind in _TABLES or named else self._line_pairs()

    def _announce(self, source: str, target: str) -> None:
        if "sides" not in self._learned:
            self._learned["sides"] = source, target
            log.info("%s: the source is %s and the target is %s; --columns names others", self.source, source, target)

    def _memory_pairs(self) -> Iterator[tuple[str, str]]:
        languages = self.columns or self._learned.get("sides") or tmx.languages_of(self.source, self.encoding)
        self._announce(*languages)
        codes = 0
        for source, target in tmx.read_tmx(self.source, languages, self.encoding):
            codes += source.codes + target.codes
            yield source.text, target.text
        self._learned["codes"] = codes

    def _places(self, header: Sequence[str] = ()) -> tuple[int, int]:
        """Of the source and the target, from zero: by number, or by the header if there is one."""
        if self.columns:
            source, target = (int(column) - 1 for column in self.columns)
            if min(source, target) < 0:
                raise UsageError("--columns counts from 1")
            return source, target
        if header:
            if not (places := clear_pair(header) or (len(header) == 2 and (0, 1))):
                raise self._unclear(header)
            self._announce(*(header[place] for place in places))
            return places
        return 0, 1

    def _unclear(self, header: Sequence[str]) -> DataError:
        names = ", ".join(name[:40] for name in header[:12])
        return DataError(f"{self.source} has the columns {names}: name the source and the target with --columns")

    def _table_pairs(self) -> Iterator[tuple[str, str]]:
        names = [column for column in self.columns or () if not column.isdecimal()]
        rows = read_rows(self.source, names, () if self.columns else ("source", "target"), encoding=self.encoding)
        for row in rows:
            if len(names) < 2:
                if row.problem:
                    raise row.error(row.problem)
                header = rows.columns or list(row.values)
                if names or not header or len(header) <= max(places := self._places(header)):
                    raise self._unclear(header)
                names = [header[place] for place in places]
            yield row.text(names[0]), row.text(names[1])

    def _line_pairs(self) -> Iterator[tuple[str, str]]:
        lines = enumerate(read_sentences(self.source, self.encoding), 1)
        top, header = list(islice(lines, SEARCHED_LINES)), []
        # Only blank lines and titles, which have one cell, may stand above a header.
        for number, line in top:
            if sum(map(bool, cells := [cell.strip() for cell in _cells(line)])) > 1:
                if is_header(cells):
                    top, header = top[number:], cells[: max(n for n, cell in enumerate(cells, 1) if cell)]
                break
        source, target = self._places(header)
        quoted = any(name.startswith('"') for name in header)
        for number, line in chain(top, lines):
            cells = _cells(line)
            if len(cells) > 2 and not self.columns and "".join(cells[max(len(header), 2) :]).strip():
                raise DataError(
                    f"{self.source}, line {number}: has {len(cells)} columns; name the source and the target with "
                    "--columns, as 1,2 or 2,1"
                )
            if len(cells) > max(source, target):
                yield _unquoted(cells[source], quoted), _unquoted(cells[target], quoted)
            elif line.strip():
                raise DataError(
                    f"{self.source}, line {number}: needs {max(source, target) + 1} columns, with a tab or ||| between"
                )
            else:
                yield "", ""


def read_links(path: StrPath, source: Text, target: Text) -> Links:
    """Another aligner's links: a line a pair, of zero-based `source-target` positions."""
    positions, starts = array("i"), array("q", [0])
    for number, line in enumerate(read_sentences(path), 1):
        if not _LINKS.fullmatch(line):
            raise DataError(f"{path}, line {number}: links are written as 0-0 1-2 2-1")
        positions.extend(map(int, line.replace("-", " ").split()))
        starts.append(len(positions) // 2)
    check_lengths(path, len(starts) - 1, "the corpus", len(source.lengths))
    i, j = np.array(positions, dtype=np.int32).reshape(-1, 2).T
    lines = owners(np.array(starts))
    if len(outside := np.flatnonzero((i >= source.lengths[lines]) | (j >= target.lengths[lines]))):
        first, line = outside[0], lines[outside[0]]
        raise DataError(
            f"{path}, line {line + 1}: the link {i[first]}-{j[first]} is outside a pair of {source.lengths[line]} and "
            f"{target.lengths[line]} words. Links count from zero, source first, over words between spaces"
        )
    return Links(np.array(starts), i, j, np.ones(len(i), dtype=np.float32))


def format_links(links: Links) -> Iterator[str]:
    """A line a pair."""
    width = int(links.target.max(initial=0)) + 1
    height = int(links.source.max(initial=0)) + 1
    names = np.array([f"{i}-{j}" for i in range(height) for j in range(width)], dtype=object)
    for first in range(0, len(links.starts) - 1, 50_000):
        starts = links.starts[first : first + 50_001]
        span = slice(starts[0], starts[-1])
        block = names[links.source[span].astype(np.int64) * width + links.target[span]].tolist()
        yield from (" ".join(block[start:end]) + "\n" for start, end in pairwise((starts - starts[0]).tolist()))
