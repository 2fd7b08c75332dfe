"""Dictionaries: Wiktionary, CC-CEDICT, and three with HowNet's flat sememes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lexarbor.corpora.entries import CorpusEntry
from lexarbor.datasets import dataset_dir
from lexarbor.records import read_lines, read_rows
from lexarbor.text import has_han

_CEDICT_LINE = re.compile(r"([^#\s]\S*) (\S+) \[(.*?)\] /(.*)/")


class Translated(NamedTuple):
    word: str
    """In simplified characters."""
    is_name: bool
    glosses: list[str]


class CedictLine(NamedTuple):
    traditional: str
    word: str
    pinyin: str
    """A name's has a capital."""
    glosses: list[str]


def wiktionary(data: Path | None = None) -> list[CorpusEntry]:
    """English definitions, aligned automatically with synsets (Bond and Foster 2013)."""
    rows = read_rows(dataset_dir("wiktionary", data) / "definitions.tsv.xz", ["id", "word", "definition"])
    return [CorpusEntry((r.text("word"),), r.text("definition"), r.text("id")[-1], r.text("id")) for r in rows]


def cedict_lines(data: Path | None = None) -> Iterator[CedictLine]:
    for line in read_lines(next(dataset_dir("cedict", data).glob("*.gz"))):
        if match := _CEDICT_LINE.match(line):
            yield CedictLine(match[1], match[2], match[3], match[4].split("/"))


def cedict(data: Path | None = None) -> Iterator[Translated]:
    return (Translated(line.word, line.pinyin[:1].isupper(), line.glosses) for line in cedict_lines(data))


def hownet(data: Path | None = None) -> list[CorpusEntry]:
    """Chinese words, each with the sememes of all its senses together."""
    lines = list(read_lines(dataset_dir("hownet", data) / "hownet.txt"))
    pairs = zip(map(str.strip, lines[::2]), lines[1::2], strict=False)
    return [CorpusEntry((word,), sememes=frozenset(names.split())) for word, names in pairs if has_han(word)]


def cwn_definitions(split: str, data: Path | None = None) -> list[CorpusEntry]:
    """The Chinese Wordnet's definitions (Yang et al. 2020). All those of a word have one sense's sememes."""
    lines = filter(str.strip, read_lines(dataset_dir("cwn-definitions", data) / f"{split}.txt"))
    rows = ([field.strip() for field in line.split("|||")] for line in lines)
    return [CorpusEntry((word,), definition, sememes=frozenset(names.split())) for word, names, definition in rows]


def scorp(data: Path | None = None, split: str = "") -> list[CorpusEntry]:
    """A printed Chinese dictionary's definitions (Du et al. 2020). Every eighth is `valid`, and the rest `test`."""
    listed = read_rows(dataset_dir("scorp", data) / "valid.tsv", ["word", "sememes", "definition"])
    rows = (row for number, row in enumerate(listed) if split in ("", "test" if number % 8 else "valid"))
    return [CorpusEntry((r.text("word"),), r.text("definition"), sememes=frozenset(r.items("sememes"))) for r in rows]
