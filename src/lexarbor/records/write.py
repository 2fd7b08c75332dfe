"""The one record writer."""

import csv
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from lexarbor.errors import UsageError
from lexarbor.records.cells import cell_text, guarded
from lexarbor.records.files import StrPath, format_of, is_standard
from lexarbor.records.outputs import atomic_file, atomic_text, prepare_file
from lexarbor.records.workbook import write_workbook

FORMATS = (".jsonl", ".csv", ".tsv", ".xlsx")

_encode = json.JSONEncoder(ensure_ascii=False, default=lambda value: value.tolist()).encode  # numpy's types


def _format(path: StrPath, format: str | None) -> str:
    if (kind := format or format_of(path)) not in FORMATS:
        raise UsageError(f"{path}: the name must end in .jsonl, .csv, .tsv or .xlsx, which tells the format")
    return kind


def check_table(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse now what `row_writer` would refuse after the job."""
    _format(path, None)
    if not is_standard(path):
        prepare_file(path, inputs)


@contextmanager
def row_writer(
    path: StrPath,
    columns: Sequence[str] = (),
    *,
    inputs: Iterable[StrPath | None] = (),
    last: Sequence[str] = (),
    format: str | None = None,
) -> Iterator[Callable[[Mapping[str, Any]], object]]:
    """A function that writes one row. The file appears when the block ends well, and is never one of `inputs`.

    A table has `columns`, then any other key of any row; those in `last` go to the right, and `error` after them.
    The format is the extension's unless `format` (such as `.csv`) is given. `-` is standard output.
    """
    kind = _format(path, format)
    if is_standard(path) and kind == ".jsonl":
        yield lambda row: sys.stdout.write(_encode(row) + "\n")
        sys.stdout.flush()
        return
    if is_standard(path) and kind == ".xlsx":
        raise UsageError("a workbook cannot go to standard output; name a file")

    # The header depends on the last row, so rows wait in a file with no name, which even a kill cannot leave behind.
    folder = None if is_standard(path) else prepare_file(path, inputs).parent
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", newline="\n", dir=folder) as spool:
        seen: dict[str, Any] = dict.fromkeys(columns)

        def write(row: Mapping[str, Any]) -> None:
            spool.write(_encode(row) + "\n")
            if kind != ".jsonl":
                seen.update(row)

        yield write
        spool.seek(0)
        if kind == ".jsonl":
            with atomic_text(path) as file:
                shutil.copyfileobj(spool, file)
            return
        right = [name for name in dict.fromkeys((*last, "error")) if name in seen]
        names = [name for name in seen if name not in right] + right
        _write_table(path, kind, names, ([row.get(name) for name in names] for row in map(json.loads, spool)))


def _write_table(path: StrPath, kind: str, names: list[str], rows: Iterable[list[Any]]) -> None:
    if kind == ".xlsx":
        with atomic_file(path) as partial:
            write_workbook(partial, str(path), names, rows)
        return
    with atomic_text(path, bom=kind == ".csv") as file:
        writer = csv.writer(file, delimiter="," if kind == ".csv" else "\t")
        writer.writerow(map(guarded, names))
        writer.writerows([guarded(cell_text(value)) for value in cells] for cells in rows)


def write_rows(
    path: StrPath,
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str] = (),
    *,
    inputs: Iterable[StrPath | None] = (),
    format: str | None = None,
) -> int:
    """Write `rows` with `row_writer`, and return how many there were."""
    count = 0
    with row_writer(path, columns, inputs=inputs, format=format) as write:
        for row in rows:
            write(row)
            count += 1
    return count
