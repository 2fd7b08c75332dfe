"""Values as the cells of a table."""

import json
import re
from numbers import Integral, Real
from typing import Any

from lexarbor.errors import DataError
from lexarbor.records.row import split_items

# Apostrophes already there get one more, so that taking one away restores any text.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")


def guarded(text: str) -> str:
    """Text that a spreadsheet would run, behind an apostrophe."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def cell_text(value: Any) -> str:
    """A list is written with spaces between its items if it reads back the same, and as JSON if not."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        spaced = " ".join(value)
        if split_items(spaced) == value:
            return spaced
    return json.dumps(value, ensure_ascii=False)


def optional_text(value: object, name: str) -> str:
    """What a Python caller gave as text. None, NaN and pandas' NA are an empty cell, and a number is as a sheet's."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, Real):
        return number_text(value)
    raise DataError(f"the {name} should be text, not {type(value).__name__}")


def required_text(value: object, name: str) -> str:
    if not isinstance(value, str) and is_missing(value):
        raise DataError(f"the {name} is missing ({value})")
    return optional_text(value, name)


def is_missing(value: object) -> bool:
    # pandas' own markers are known by name, since lexarbor does not need pandas.
    return (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, Real) and value != value)
    )


def number_text(number: Any) -> str:
    if isinstance(number, bool):
        return str(number).upper()
    return str(int(number)) if isinstance(number, Integral) or float(number).is_integer() else f"{float(number):.15g}"
