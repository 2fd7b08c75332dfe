"""OpenDocument spreadsheets. calamine gives no merged cells for them, and writes out every repeated row and column."""

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

from lexarbor.records.sheets.sheet import (
    MAX_CELL,
    ErrorText,
    Line,
    Merge,
    Sheet,
    collected,
    open_archive,
    too_much,
    value_text,
)

MAX_REPEATED = 200_000
"""Cells that a sheet may fill by long repeats. A few bytes can ask for billions."""
SHORT_REPEAT = 16

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")

Events = Iterator[tuple[str, Element]]


def read(path: Path) -> list[Sheet]:
    sheets, hiding = [], set()
    with open_archive(path) as archive, archive.open("content.xml") as content:
        events = iterparse(content, ("start", "end"))
        for event, element in events:
            if event == "end" and element.tag == f"{_STYLE}style":
                if any(part.get(f"{_TABLE}display") == "false" for part in element):
                    hiding.add(element.get(f"{_STYLE}name"))
            elif event == "start" and element.tag == f"{_TABLE}table":
                name, merges = element.get(f"{_TABLE}name", ""), list[Merge]()
                if element.get(f"{_TABLE}style-name") in hiding:
                    sheets.append(Sheet(name, hidden=True))
                    for _ in _rows(events):
                        pass
                else:
                    lines, left = collected(name, _lines(name, _rows(events), merges))
                    sheets.append(Sheet(name, lines, merges, left))
    return sheets


def _rows(events: Events) -> Iterator[Element]:
    """The rows of the table that has just started, less those of tables drawn on it."""
    depth = 1
    for event, element in events:
        if element.tag == f"{_TABLE}table":
            if not (depth := depth + (1 if event == "start" else -1)):
                return
        elif event == "end" and depth == 1 and element.tag == f"{_TABLE}table-row":
            yield element
            element.clear()


def _lines(sheet: str, rows: Iterator[Element], merges: list[Merge]) -> Iterator[Line]:
    line, repeated = 1, 0
    for row in rows:
        height, column, cells = _count(row, "number-rows-repeated"), 0, dict[int, str]()
        for cell in row:
            width = _count(cell, "number-columns-repeated")
            if cell.tag == f"{_TABLE}table-cell" and (text := _text(cell)):
                if len(text) > MAX_CELL:
                    raise too_much(sheet, line, column, f"has over {MAX_CELL:,} characters")
                if width * height > SHORT_REPEAT and (repeated := repeated + width * height) > MAX_REPEATED:
                    raise too_much(sheet, line, column, f"is repeated over {height:,} rows and {width:,} columns")
                cells.update(dict.fromkeys(range(column, column + width), text))
                if (span := _count(cell, "number-rows-spanned")) > 1:
                    merges.append((line, line + span - 1, column))
            column += width
        if cells:
            yield from ((number, cells) for number in range(line, line + height))
        line += height


def _count(element: Element, attribute: str) -> int:
    return max(1, int(element.get(_TABLE + attribute, 1)))


def _text(cell: Element) -> str:
    match "error" if cell.get(_CALC_TYPE) == "error" else cell.get(f"{_OFFICE}value-type"):
        case "error":
            return ErrorText(_shown(cell))
        case "float" if (formula := cell.get(f"{_TABLE}formula", "")) in ("of:=TRUE()", "of:=FALSE()"):
            return formula[4:-2]  # how LibreOffice keeps the booleans of an Excel file
        case "float" | "percentage" | "currency":
            return value_text(float(cell.attrib[f"{_OFFICE}value"]))
        case "boolean":
            return cell.attrib[f"{_OFFICE}boolean-value"].upper()
        case "date":
            return cell.attrib[f"{_OFFICE}date-value"].removesuffix("T00:00:00")
        case "time" if parts := _DURATION.fullmatch(cell.attrib[f"{_OFFICE}time-value"]):
            span = datetime.timedelta(hours=int(parts[1]), minutes=int(parts[2]), seconds=float(parts[3]))
            return value_text(span if span.days else (datetime.datetime.min + span).time())
    return cell.get(f"{_OFFICE}string-value") or _shown(cell)


def _shown(cell: Element) -> str:
    """The cell's own paragraphs, and not a comment's. Text past the limit of a cell is not put together."""
    text = ""
    for paragraph in cell.findall(f"{_TEXT}p"):
        for piece in _pieces(paragraph):
            if len(text := text + piece) > MAX_CELL:
                return text
        text += "\n"
    return text[:-1]


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in _SPACES:
            yield _SPACES[child.tag] * min(int(child.get(f"{_TEXT}c", 1)), MAX_CELL + 1)
        elif child.tag not in (f"{_OFFICE}annotation", f"{_TEXT}ruby-text"):
            yield from _pieces(child)
        yield child.tail or ""
