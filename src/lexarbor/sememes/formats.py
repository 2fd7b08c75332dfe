"""Files of annotated senses: BabelSememe's rows, HowNet's record blocks, and tables with a `kdml` column."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from lexarbor.corpora.babelsememe import read_babelsememe
from lexarbor.errors import DataError
from lexarbor.records import Row, StrPath, read_lines, read_rows
from lexarbor.records.files import display_name
from lexarbor.records.sheets import WORKBOOKS

_BABELSEMEME = re.compile(r"wn:\d{8}[a-z]\tbn:")
_FIELD = re.compile(r"\s*(NO\.|[WGSE]_[CE]|DEF|RMK)\s*=(.*)")
_GLUED_REMARK = re.compile(r"(?<=[};])\s*RMK\s*=")
_VERDICT = ("status", "confidence")
_NOTE = "[lexarbor "


def format_of(path: StrPath, encoding: str | None = None) -> str:
    """`babelsememe`, `hownet` or `records`. The first two have no extension of their own."""
    if str(path) == "-" or Path(path).suffix.lower() in WORKBOOKS:
        return "records"
    top = list(islice(filter(str.strip, read_lines(path, encoding)), 5))
    if any(map(_BABELSEMEME.match, top)):
        return "babelsememe"
    return "hownet" if any(map(_FIELD.match, top)) else "records"


def read_hownet(path: StrPath, encoding: str | None = None) -> Iterator[Row]:
    """A row a record, with HowNet's field names (`NO.`, `W_C`, `W_E`, `DEF`, ...). Its line is that of `DEF`."""
    file, record, place = display_name(path), dict[str, str](), 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        if not (field := _FIELD.match(line)):
            raise DataError(f"{file}, line {number}: expected a field of a HowNet record, such as W_C= or DEF=")
        if record and (field[1] == "NO." or field[1] in record):
            yield Row(record, file, place)
            record = {}
        if field[1] == "DEF" or not record:
            place = number
        value, *remark = _GLUED_REMARK.split(field[2], 1) if field[1] == "DEF" else [field[2]]
        record |= {field[1]: value.strip()} | ({"RMK": remark[0].strip()} if remark else {})
    if record:
        yield Row(record, file, place)


def noted(text: str, facts: Mapping[str, str]) -> str:
    """A remark that also carries what a HowNet record has no field for."""
    note = json.dumps(facts, ensure_ascii=False, separators=(",", ":")).replace(_NOTE, "\\u005blexarbor ")
    return f"{text} {_NOTE}{note}]".lstrip()


def split_remark(remark: str) -> tuple[str, dict[str, str]]:
    """The inverse of `noted`. Any other remark has no facts."""
    text, mark, note = remark.rpartition(_NOTE)
    try:
        facts = json.loads(note.removesuffix("]")) if mark else None
    except (ValueError, RecursionError):
        facts = None
    if isinstance(facts, dict) and all(isinstance(value, str) for value in facts.values()):
        return text.strip(), facts
    return remark, {}


def is_prediction(row: Row) -> bool:
    """Whether a row's tree is a model's that no one has approved, or has been rejected."""
    status = row.text("status").lower()
    if status in ("predicted", "rejected"):
        return True
    return bool(row.text("confidence")) and status not in ("accept", "accepted", "edit", "edited")


def annotated_rows(path: StrPath, encoding: str | None = None) -> Iterable[Row]:
    """Any of the three formats as rows with `kdml` and some of `id`, `word`, `pos` and `definition`."""
    match format_of(path, encoding):
        case "babelsememe":
            return read_babelsememe(path, encoding)
        case "hownet":
            return (row for record in read_hownet(path, encoding) for row in _senses(record))
    return read_rows(path, ["kdml"], ["definition", "id", "word", "pos", "status", "confidence"], encoding=encoding)


def _senses(record: Row) -> Iterator[Row]:
    """A record is one sense in two languages."""
    verdict = {name: fact for name, fact in split_remark(record.text("RMK"))[1].items() if name in _VERDICT}
    for side in [side for side in "CE" if record.text(f"W_{side}")] or "C":
        pos = re.match("(noun|verb|adj|adv|n|v)\\b", record.text(f"G_{side}").lower())
        values = {"word": record.text(f"W_{side}"), "pos": pos[0] if pos else "", "kdml": record.text("DEF")}
        yield Row(values | verdict, record.file, record.line)
