"""Wordnets that link to WordNet 3.0, whose synsets get the bundled lexicon's trees and hierarchy."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from lexarbor.corpora.omw import read_omw
from lexarbor.errors import DataError
from lexarbor.lexicon.formats import table
from lexarbor.lexicon.incoming import Incoming, Record
from lexarbor.lexicon.languages import clean_tag, primary
from lexarbor.records import Row, StrPath, read_lines
from lexarbor.records.files import format_of, is_standard
from lexarbor.records.sheets import WORKBOOKS

if TYPE_CHECKING:
    from lexarbor.base import Base

OMW = "omw"
LEAST_LINKED = 0.9
"""The share of a file's ids that must be WordNet 3.0's. In another build, the same id is another sense."""

_LINE = re.compile(r"\d{8}-[nvasr]\t(?:([\w-]+):)?(?:lemma|def|exe)\b")
_ENDS_IN_ID = re.compile(r"(?:^|\D)(\d{8}-[nvasr])$")
# The Open Multilingual Wordnet names languages by ISO 639-3, and BCP 47 wants the short code where there is one.
_TAGS = dict(
    pair.split(":")
    for pair in """afr:af als:sq ara:ar arb:ar ben:bn bul:bg cat:ca ces:cs cym:cy dan:da deu:de ell:el epo:eo est:et
    eus:eu fas:fa fin:fi fra:fr gle:ga glg:gl heb:he hin:hi hrv:hr hun:hu hye:hy ind:id isl:is ita:it jpn:ja kat:ka
    kor:ko lat:la lav:lv lit:lt mkd:mk msa:ms nld:nl nno:nn nob:nb pol:pl por:pt qcn:zh-TW ron:ro rus:ru slk:sk slv:sl
    spa:es sqi:sq srp:sr swa:sw swe:sv tam:ta tel:te tha:th tur:tr ukr:uk urd:ur vie:vi zsm:ms""".split()  # noqa: SIM905
)

log = logging.getLogger(__name__)


def is_omw(path: StrPath, encoding: str | None = None) -> bool:
    if is_standard(path) or format_of(path) in WORKBOOKS:
        return False
    return any(map(_LINE.match, islice(_content(path, encoding), 1)))


def _content(path: StrPath, encoding: str | None) -> Iterator[str]:
    return (line for line in read_lines(path, encoding) if line.strip() and not line.startswith("#"))


def read(path: StrPath, file: str, encoding: str | None = None, language: str = "") -> Incoming:
    """An entry for each synset that has a word. WordNet's definition is its English one."""
    from lexarbor import base

    if is_standard(path):
        raise DataError("an Open Multilingual Wordnet file is read by its name, not from standard input")
    data, language = base.load(), language or _language(path, file, encoding)
    entries = [entry for entry in read_omw(path, encoding) if entry.words]
    if not entries:
        raise DataError(f"{file}: no line has a synset id, `lemma` and a word, with tabs between")
    ids = _linked(data, [entry.id for entry in entries])
    if not ids:
        raise DataError(f"{file}: its ids are not those of Princeton's WordNet 3.0, which the bundled lexicon has")
    if unknown := len(entries) - len(ids):
        log.warning("%s: WordNet 3.0 lacks %d of its synsets, which get no tree or parent", file, unknown)
    rows = []
    for entry in entries:
        values: dict[str, Any] = {"id": entry.id, "word": list(entry.words), "pos": entry.pos, "status": "imported"}
        values |= {"definition": entry.definition, "language": language}
        if (row := data.row(entry.id)) is not None:
            values |= _tree(data, row) | {"parents": _parents(data, row, ids)}
            if primary(language) != "en" or not entry.definition:
                values["definition@en"] = data.definition(row)
        rows.append(Row(values, f"{file}, {entry.id}", 0))
    found = table.read_table(rows, file, language, OMW)
    for record in found.records:
        if (row := data.row(record.sense.id)) is not None:
            record.sense = replace(record.sense, ili=data.ili(row))
    return found


def _language(path: StrPath, file: str, encoding: str | None) -> str:
    """The second field of the file's first line, or else what stands before `:lemma`."""
    header = next(iter(read_lines(path, encoding)), "").split("\t")
    line = _LINE.match(next(_content(path, encoding), ""))
    code = header[1].strip() if header[0].startswith("#") and header[1:] else line and line[1]
    if not code:
        raise DataError(f"{file} does not name its language: add --language TAG")
    return clean_tag(_TAGS.get(code, code))


def link(records: Sequence[Record]) -> None:
    """Give a WN-LMF file's synsets the trees that they lack; and parents, if it has no hierarchy of its own.

    A synset links by its `ili`, or in a file that has none by an id such as `omw-it-02084071-n`.
    """
    from lexarbor import base

    data, own = base.load(), {record.sense.id: record for record in records if not record.exported}
    if any(record.sense.ili for record in own.values()):
        ids = {row: id for id, record in own.items() if (row := data.row_of_ili(record.sense.ili)) is not None}
    else:
        ids = _linked(data, list(own))
    ids = {row: id for row, id in ids.items() if own[id].sense.pos in ("", data.pos(row))}
    flat = not any(record.row.values["parents"] for record in records)
    for row, id in ids.items():
        record = own[id]
        if not record.sense.kdml and (tree := _tree(data, row)):
            record.sense = replace(record.sense, **tree, tree_by="model")
        if flat:
            record.row.values["parents"] = _parents(data, row, ids)


def _linked(data: "Base", ids: Sequence[str]) -> dict[int, str]:
    """The ids by their rows in the bundled lexicon; none if they are another build's."""
    offsets = {id: match[1] for id in ids if (match := _ENDS_IN_ID.search(id))}
    found = {row: id for id, offset in offsets.items() if (row := data.row(offset)) is not None}
    return found if len(found) >= LEAST_LINKED * len(offsets) else {}


def _tree(data: "Base", row: int) -> dict[str, Any]:
    return {"kdml": data.kdml(row), "confidence": data.confidence(row), "model": data.model} if data.kdml(row) else {}


def _parents(data: "Base", row: int, ids: Mapping[int, str]) -> list[str]:
    """The nearest ancestors that the file has, less any that lies above another."""
    above = data.nearest_above(row, ids)
    higher = {ancestor for parent in above if above[1:] for ancestor in data.ancestors(parent)}
    return [ids[parent] for parent in above if parent not in higher]
