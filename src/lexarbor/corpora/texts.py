"""Running text: People's Daily, subtitles, and Simple English Wikipedia."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lexarbor.datasets import dataset_dir
from lexarbor.records import StrPath, read_lines

_PARAGRAPH = re.compile(r"\s*199801(\d\d)\S*(.*)")
_WORD = re.compile(r"(\[?)(\S+?)/([A-Za-z]+)(?:\]([A-Za-z]+))?(?=\s|$)")


class TaggedWord(NamedTuple):
    opens: str
    """The bracket before the first word of a compound name, or empty."""
    text: str
    tag: str
    closes: str
    """The tag of the compound name that ends here, or empty."""


def peoples_daily(data: StrPath | None = None) -> Iterator[tuple[int, list[TaggedWord]]]:
    """The paragraphs of January 1998, each with its day."""
    for line in read_lines(dataset_dir("peoples-daily", data) / "199801.txt.xz", "gb18030"):
        if paragraph := _PARAGRAPH.match(line):
            yield int(paragraph[1]), list(map(TaggedWord._make, _WORD.findall(paragraph[2])))


def subtitles(language: str, data: StrPath | None = None) -> Iterator[str]:
    """One side of `tvsub`, "zh" or "en", tokenized."""
    yield from read_lines(dataset_dir("tvsub", data) / f"train.{language}.xz")


def simplewiki(data: StrPath | None = None) -> Iterator[str]:
    """Its lines. Each article stands between a line `<doc ... title="...">` and a line `</doc>`."""
    yield from read_lines(dataset_dir("simplewiki", data) / "articles.txt.xz")
