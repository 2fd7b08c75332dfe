"""Sentence pairs from a TMX translation memory."""

import gzip
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from lexarbor.errors import DataError, UsageError

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING = {"bpt", "ept", "it", "ph", "ut"}


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(segment: ElementTree.Element) -> str:
    """A segment's words, without the original file's formatting codes."""
    for element in segment.iter():
        if _name(element) in _FORMATTING:
            element.text = None
            del element[:]
    return " ".join("".join(segment.itertext()).split())


def _code(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def _units(path: Path, encoding: str | None) -> Iterator[tuple[str, dict[str, str]]]:
    """For each translation unit: the memory's source language, and the unit's text by language."""
    opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix.lower(), open)
    source, body = "", None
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
                    yield source, {_code(language): _text(seg) for language, seg in variants if seg is not None}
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


def _in_language(unit: dict[str, str], language: str) -> str:
    """`zh` also finds `zh-CN`."""
    return unit.get(language) or next((text for code, text in unit.items() if code.startswith(f"{language}-")), "")


def languages_of(path: Path, encoding: str | None) -> tuple[str, str]:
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


def read_tmx(path: Path, languages: tuple[str, str], encoding: str | None) -> Iterator[tuple[str, str]]:
    source, target = map(_code, languages)
    codes, found = set[str](), False
    for _, unit in _units(path, encoding):
        pair = _in_language(unit, source), _in_language(unit, target)
        codes.update(unit)
        found |= all(pair)
        yield pair
    if not found:
        raise DataError(
            f"{path} has no unit in both {source} and {target}; it has {', '.join(sorted(codes)) or 'none'}"
        )
