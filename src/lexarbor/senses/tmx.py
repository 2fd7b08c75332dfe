"""Sentence pairs from a TMX translation memory."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from lexarbor.errors import DataError, UsageError
from lexarbor.records.files import StrPath, encoding_of
from lexarbor.senses.markup import code_breaks

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING = {"bpt", "ept", "it", "ph", "ut"}


class Segment(NamedTuple):
    text: str = ""
    codes: int = 0
    """How many of the original file's formatting codes were taken out."""


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _segment(segment: ElementTree.Element) -> Segment:
    codes = 0
    for element in segment.iter():
        if (name := _name(element)) in _FORMATTING:
            element.text = " " * code_breaks(name, "".join(element.itertext()))
            del element[:]
            codes += 1
    return Segment(" ".join("".join(segment.itertext()).split()), codes)


def _code(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def _units(path: StrPath, encoding: str | None) -> Iterator[tuple[str, dict[str, Segment]]]:
    """For each translation unit: the memory's source language, and the unit's text by language."""
    opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(Path(path).suffix.lower(), open)
    source, body, encoding = "", None, encoding_of(path, encoding)
    try:
        with opener(path, "rt" if encoding else "rb", encoding=encoding) as file:
            for event, element in ElementTree.iterparse(file, events=("start", "end")):
                name = _name(element)
                if event == "start" and name == "header":
                    source = _code(element.get("srclang", ""))
                elif event == "start" and name == "body":
                    body = element
                elif event == "end" and name == "tu" and body is not None:
                    variants = (
                        (v.get(_LANG) or v.get("lang", ""), v.find("{*}seg")) for v in element.findall("{*}tuv")
                    )
                    yield source, {_code(language): _segment(seg) for language, seg in variants if seg is not None}
                    body.clear()
    except (
        ElementTree.ParseError,
        ValueError,
        LookupError,
        EOFError,
        RecursionError,
        lzma.LZMAError,
        zlib.error,
    ) as error:
        raise DataError(f"{path}: not readable as TMX ({error}). If it is not Unicode, name its --encoding") from None


def _in_language(unit: dict[str, Segment], language: str) -> Segment:
    """`zh` also finds `zh-CN`."""
    codes = [language, *(code for code in unit if code.startswith(f"{language}-"))]
    return next((unit[code] for code in codes if code in unit and unit[code].text), Segment())


def languages_of(path: StrPath, encoding: str | None) -> tuple[str, str]:
    """The memory's source language and its only other one."""
    source, codes = "", dict[str, None]()
    for source, unit in _units(path, encoding):  # noqa: B007
        codes.update(dict.fromkeys(unit))
    if not codes:
        raise DataError(f"{path} has no translation units")
    if len(codes) > 2:  # en-US and en-GB are one side
        source, codes = source.partition("-")[0], dict.fromkeys(code.partition("-")[0] for code in codes)
    if len(codes) != 2:
        raise UsageError(f"{path} has the languages {', '.join(codes)}: name two, the source first, as --columns zh,en")
    first, second = sorted(codes, key=lambda code: (code != source, code.partition("-")[0] != source.partition("-")[0]))
    return first, second


def read_tmx(path: StrPath, languages: tuple[str, str], encoding: str | None) -> Iterator[tuple[Segment, Segment]]:
    source, target = map(_code, languages)
    codes, found = set[str](), False
    for _, unit in _units(path, encoding):
        pair = _in_language(unit, source), _in_language(unit, target)
        codes.update(unit)
        found |= all(segment.text for segment in pair)
        yield pair
    if not found:
        raise DataError(
            f"{path} has no unit in both {source} and {target}; it has {', '.join(sorted(codes)) or 'none'}"
        )
