"""The driver of every row-by-row command."""

import logging
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

from lexarbor.errors import DataError
from lexarbor.records.files import StrPath
from lexarbor.records.names import column_key
from lexarbor.records.read import Rows, read_rows
from lexarbor.records.row import Row
from lexarbor.records.write import row_writer

T = TypeVar("T")
R = TypeVar("R")
Result = Mapping[str, Any] | DataError
"""The columns to add to a row, or why it has none."""

CHUNK_ROWS = 2048
CHUNK_CHARACTERS = 4_000_000
LOGGED_ERRORS = 20

log = logging.getLogger(__name__)


@dataclass
class Summary:
    rows: int = 0
    errors: int = 0

    def fail(self, error: DataError, *, kept: bool = True) -> str:
        """Count a row's error and return its text. Of those `kept` in an `error` column, only the first are logged."""
        self.errors += 1
        if self.errors <= LOGGED_ERRORS or not kept:
            log.error("%s", error)
        return str(error)


def process_rows(
    input: StrPath,
    output: StrPath,
    parse: Callable[[Row], T],
    load: Callable[[], Callable[[list[T]], Sequence[Result]]],
    *,
    adds: Sequence[str],
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    rows: Rows | None = None,
    may_add: Sequence[str] = (),
    encoding: str | None = None,
    also_reads: Iterable[StrPath | None] = (),
    scheduler: str | None = None,
    chunk_rows: int = CHUNK_ROWS,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Copy `input` to `output` with the columns `adds`, and `may_add` for some rows, in order and in flat memory.

    `parse` turns a row into an item, or raises `DataError`. `load()` is called once, after the files have been
    checked, and returns the function that answers a list of items with one `Result` each. With `scheduler`, it is
    called once on each Dask worker instead, so it and the items must pickle: use a `functools.partial` of a
    module-level function. `also_reads` names other inputs that the output must not replace. `progress` is told
    how many more rows are done. `rows` are those of `input`, if it is open already.
    """
    source = rows or read_rows(input, required, optional, encoding=encoding)
    taken = {column_key(name) for name in (*adds, *may_add, "error")}
    waiting: deque[list[tuple[Row, DataError | None]]] = deque()
    summary = Summary()

    def batches() -> Iterator[list[T]]:
        for chunk in _chunks(source, chunk_rows):
            items: list[T] = []
            marked: list[tuple[Row, DataError | None]] = []
            waiting.append(marked)
            for row in chunk:
                try:
                    if row.problem:
                        raise row.error(row.problem)
                    items.append(parse(row))
                    marked.append((row, None))
                except DataError as error:
                    marked.append((row, row.error(error)))
            yield items

    header = [*_set_aside(dict.fromkeys(source.as_given), taken), *adds]
    with (
        row_writer(output, header, inputs=(input, *also_reads), last=[*adds, *may_add]) as write,
        closing(map_batches(load, batches(), scheduler)) as answered,
    ):
        for answers in answered:
            done, results = waiting.popleft(), iter(answers)
            for row, failure in done:
                result = failure or next(results)
                if isinstance(result, DataError):
                    result = {**dict.fromkeys(adds), "error": summary.fail(row.error(result))}
                write({**_set_aside(row.as_given, taken), **result})
            summary.rows += len(done)
            if progress:
                progress(len(done))
    return summary


def map_batches(
    load: Callable[[], Callable[[list[T]], Sequence[R]]], batches: Iterable[list[T]], scheduler: str | None = None
) -> Generator[Sequence[R], None, None]:
    """The answers to each batch, in order, from this process or from the workers of a Dask scheduler."""
    if scheduler:
        from lexarbor.cluster import map_on_cluster

        yield from map_on_cluster(scheduler, load, batches)
    else:
        work = load()
        for items in batches:
            yield work(items) if items else []


def _chunks(rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
    chunk: list[Row] = []
    characters = 0
    for row in rows:
        chunk.append(row)
        characters += sum(len(value) for value in row.values.values() if isinstance(value, str))
        if len(chunk) == size or characters > CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _set_aside(values: dict[str, Any], taken: set[str]) -> dict[str, Any]:
    """An input column with the name of an added one, such as a gold `kdml`, is kept as `input_kdml`."""
    if taken.isdisjoint(map(column_key, values)):
        return values
    kept = {}
    for name, value in values.items():
        if column_key(name) in taken:
            while (name := f"input_{name}") in values:
                pass
        kept[name] = value
    return kept
