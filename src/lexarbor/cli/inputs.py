"""`--encoding` and `--column`, applied to a command's input files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexarbor.errors import UsageError

if TYPE_CHECKING:
    from lexarbor.records import InputFile


class Inputs:
    """Made from the two options and all of a command's inputs; gives each path as an `InputFile`."""

    def __init__(self, encodings: Sequence[str] | None, columns: Sequence[str] | None, *paths: Path | None) -> None:
        from lexarbor.records.files import named_headers

        given = [path for path in paths if path]
        self._columns, self._shared = named_headers(columns or ()), len(given) > 1
        if self._columns and not given:
            raise UsageError("--column goes with a file of rows")
        self._encodings: dict[str, str] = {}
        for option in encodings or ():
            file, _, name = option.rpartition("=")
            if file and _identity(file) not in map(_identity, given):
                listed = ", ".join(map(str, given)) or "none"
                raise UsageError(f"--encoding {option}: {file} is not one of this command's inputs ({listed})")
            self._encodings[file and _identity(file)] = name

    def encoding(self, path: Path | None) -> str | None:
        return (path and self._encodings.get(_identity(path))) or self._encodings.get("")

    def file(self, path: Path) -> "InputFile":
        from lexarbor.records import InputFile

        return InputFile(path, self.encoding(path), self._columns, shared=self._shared)

    def optional(self, path: Path | None) -> "InputFile | None":
        return self.file(path) if path else None


def only_input(path: Path, encodings: Sequence[str] | None, columns: Sequence[str] | None) -> "InputFile":
    return Inputs(encodings, columns, path).file(path)


def _identity(path: str | Path) -> str:
    # A shell leaves the ~ of `--encoding=~/a.csv=big5` as it is.
    return os.path.normcase(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111
