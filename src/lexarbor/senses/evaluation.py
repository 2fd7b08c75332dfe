"""Word similarity and word-in-context scores."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import kendalltau, spearmanr

from lexarbor.datasets import dataset_dir
from lexarbor.errors import DataError
from lexarbor.records import StrPath, read_lines, read_rows
from lexarbor.records.files import encoding_of, format_of
from lexarbor.senses.model import SenseModel, Tagged
from lexarbor.senses.options import TableName, Tagger

SYSTEMS = {"senses": "senses", "single": "single vector", "prototypes": "multi-prototype"}
SLIDES_WORDS = ("制服", "花", "法", "领导")


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


class RatedPair(NamedTuple):
    word1: str
    word2: str
    score: float


class Correlations(NamedTuple):
    """Spearman's and Kendall's, times 100; None if the scores do not vary. `covered` pairs have both vectors."""

    max_rho: float | None
    max_tau: float | None
    avg_rho: float | None
    avg_tau: float | None
    covered: int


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


def correlations(model: SenseModel, pairs: Sequence[RatedPair], table: TableName = "senses") -> Correlations:
    """A pair with no vector takes the median score."""
    found = np.array([model.similarity(a, b, table) or (np.nan, np.nan) for a, b, _ in pairs]).reshape(-1, 2)
    gold, covered = [pair.score for pair in pairs], ~np.isnan(found[:, 0])
    figures: list[float | None] = []
    for column in found.T:
        if len(set(column[covered])) < 2 or len(set(gold)) < 2:
            figures += [None, None]
            continue
        scores = np.where(covered, column, np.median(column[covered]))
        figures += [100 * float(measure(scores, gold).statistic) for measure in (spearmanr, kendalltau)]
    return Correlations(figures[0], figures[1], figures[2], figures[3], int(covered.sum()))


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


def _tag_at(text: str, tagged: Tagged, span: tuple[int, int]) -> str | None:
    """The tag of the token that covers most of the span."""
    most, found, end = 0, None, 0
    for token, tag in zip(*tagged, strict=True):
        start = text.index(token, end)
        end = start + len(token)
        if (overlap := min(end, span[1]) - max(start, span[0])) > most:
            most, found = overlap, tag
    return found


def in_context_accuracy(model: SenseModel, items: Sequence[InContext], tagger: Tagger = "context") -> tuple[float, int]:
    """The percentage right if the same tag, or none twice, means the same sense; and how many items have two tags."""
    texts, spans = [text for item in items for text in item.sentences], [span for item in items for span in item.spans]
    tags = list(map(_tag_at, texts, model.tag(texts, tagger), spans))
    pairs = list(zip(tags[::2], tags[1::2], strict=True))
    right = sum((a == b) == item.same for (a, b), item in zip(pairs, items, strict=True))
    return 100 * right / max(len(items), 1), sum(None not in pair for pair in pairs)


def report(
    model: SenseModel,
    pairs: Sequence[StrPath] = (),
    wic: StrPath | None = None,
    data: StrPath | None = None,
    encoding: str | None = None,
) -> Iterator[Table]:
    """The slides' tables, and word-in-context accuracy. With no files, on the public Chinese sets."""
    public = not (pairs or wic)
    if public:
        pairs = [dataset_dir("similarity", data) / name for name in ("polysemous-wordsim-v3.xls", "wordsim-240.txt")]
    for path in pairs:
        rated = read_pairs(path, encoding)
        scores = [(SYSTEMS[table], *correlations(model, rated, table)) for table in model.tables]
        title = f"{Path(path).name}: coverage {scores[0][-1]} of {len(rated)} pairs"
        yield Table(title, ("system", "MaxSim ρ", "MaxSim τ", "AvgSim ρ", "AvgSim τ"), [row[:-1] for row in scores])
    if public:
        nearest = [
            (sense.tag, sense.translations[0].word, ", ".join(f"{n.word} {n.translation}" for n in sense.neighbours))
            for word in SLIDES_WORDS
            for sense in model.senses(word, 3)
        ]
        yield Table("Nearest neighbours", ("sense", "translation", "neighbours"), nearest)
        wic = dataset_dir("mcl-wic", data) / "dev.zh-zh.data"
    if wic:
        items = read_in_context(wic)
        rows = [(tagger, *in_context_accuracy(model, items, tagger)) for tagger in model.taggers]
        yield Table(f"{Path(wic).name}: {len(items)} pairs of sentences", ("tagger", "accuracy", "both tagged"), rows)
