"""People's judgements of meaning: how alike two words are, and whether a word means the same in two sentences."""

import json
from pathlib import Path
from typing import NamedTuple

from lexarbor.errors import DataError
from lexarbor.records import StrPath, read_lines, read_rows
from lexarbor.records.files import encoding_of, format_of

RATED_PAIRS = {"polysemous": "polysemous-wordsim-v3.xls", "wordsim-240": "wordsim-240.txt"}
"""The files of the `similarity` dataset."""


class RatedPair(NamedTuple):
    word1: str
    word2: str
    score: float


class InContext(NamedTuple):
    """Two sentences, the span of one word in each, and whether its sense is the same."""

    sentences: tuple[str, str]
    spans: tuple[tuple[int, int], tuple[int, int]]
    same: bool


def read_pairs(path: StrPath, encoding: str | None = None) -> list[RatedPair]:
    """Lines of `word word score` in a `.txt` file, or a table with `word1`, `word2` and `score` (or `Mean.Sim`)."""
    if format_of(path) == ".txt":
        lines = enumerate(read_lines(path, encoding), 1)
        rows = [(n, line.strip().split("\t" if "\t" in line.strip() else None)) for n, line in lines if line.strip()]
    else:
        table = read_rows(path, ("word1", "word2"), ("score", "Mean.Sim"), encoding=encoding)
        rows = [
            (r.line, [r.require("word1"), r.require("word2"), r.text("score") or r.text("Mean.Sim")]) for r in table
        ]
    pairs = []
    for number, cells in rows:
        try:
            word1, word2, score = cells
            pairs.append(RatedPair(word1, word2, float(score)))
        except ValueError:
            raise DataError(f"{path}, line {number}: needs two words and a score, such as 7.5") from None
    return pairs


def read_in_context(path: StrPath) -> list[InContext]:
    """An MCL-WiC `.data` file, with the `.gold` file beside it."""
    try:
        files = (Path(path).with_suffix(end) for end in (".data", ".gold"))
        data, gold = (json.loads(file.read_text(encoding_of(path, "utf-8")).removeprefix("\ufeff")) for file in files)
        same = {item["id"]: item["tag"] == "T" for item in gold}
        return [
            InContext(
                (item["sentence1"], item["sentence2"]),
                ((int(item["start1"]), int(item["end1"])), (int(item["start2"]), int(item["end2"]))),
                same[item["id"]],
            )
            for item in data
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise DataError(f"{path} is not in MCL-WiC's format ({error!r})") from None
