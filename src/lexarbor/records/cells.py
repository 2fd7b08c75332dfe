"""Values as the cells of a table."""

import json
import re
from typing import Any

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
