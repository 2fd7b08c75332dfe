"""One row of input, which knows where it came from."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lexarbor.errors import DataError

_ITEM = re.compile(r'"[^"]*"|\S+')
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANK = "\0\u200b\ufeff\u2060"


class RowError(DataError):
    """An error that already names its file and line."""


@dataclass(slots=True)
class Row:
    """`values` has the columns that the reader was asked for under those names, and the rest as the file has them.

    A row that could not be read has a `problem`, which every accessor raises, so it cannot be used by mistake.
    """

    values: dict[str, Any]
    file: str
    line: int
    problem: str | None = None
    headers: Mapping[str, str] | None = None
    """The file's own header for each key of `values` that is not just another spelling of it."""

    @property
    def as_given(self) -> dict[str, Any]:
        """`values` under the file's own headers."""
        if not self.headers:
            return self.values
        return {self.headers.get(name, name): value for name, value in self.values.items()}

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def error(self, cause: object) -> RowError:
        return cause if isinstance(cause, RowError) else RowError(f"{self.place}: {cause}")

    @contextmanager
    def located(self) -> Iterator[None]:
        """Add this row's file and line to any `DataError` raised in the block."""
        try:
            yield
        except DataError as error:
            raise self.error(error) from None

    def text(self, column: str) -> str:
        """The cell without surrounding space; "" if it is empty or absent. A JSON list is joined with commas."""
        value = self._cell(column)
        if isinstance(value, list):
            return ", ".join(self._text(column, item) for item in value)
        return self._text(column, value)

    def require(self, column: str) -> str:
        if not (text := self.text(column)):
            raise self.error(f"no {column}")
        return text

    def items(self, column: str) -> list[str]:
        """A list cell: a JSON list, or items between spaces. A quoted item keeps its spaces and its quotes."""
        value = self._cell(column)
        if not isinstance(value, list):
            value = split_items(self._text(column, value))
        return [text for item in value if (text := self._text(column, item))]

    def _cell(self, column: str) -> Any:
        if self.problem:
            raise self.error(self.problem)
        return self.values.get(column)

    def _text(self, column: str, value: Any) -> str:
        if isinstance(value, str):
            if not value.isascii() and _SURROGATE.search(value):
                raise self.error(f"{column} holds half of a Unicode character")
            return value.strip().strip(_BLANK).strip().replace("\xa0", " ")
        if isinstance(value, dict | list):
            raise self.error(f"{column} should be text, not a JSON {'list' if isinstance(value, list) else 'object'}")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return "" if value is None else json.dumps(value)


def split_items(text: str) -> list[Any]:
    if text.startswith("["):
        try:
            return list(json.loads(text))
        except (ValueError, RecursionError):
            pass
    return _ITEM.findall(text)
