"""The paper's tables of word similarity and nearest neighbours, and word-in-context accuracy."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lexarbor.corpora.judgements import RATED_PAIRS, read_in_context, read_pairs
from lexarbor.datasets import dataset_dir
from lexarbor.records import StrPath
from lexarbor.senses import SenseModel
from lexarbor.senses.evaluation import correlations, in_context_accuracy

SYSTEMS = {"senses": "senses", "single": "single vector", "prototypes": "multi-prototype"}
SLIDES_WORDS = ("制服", "花", "法", "领导")


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]


def report(
    model: SenseModel,
    pairs: Sequence[StrPath] = (),
    wic: StrPath | None = None,
    data: StrPath | None = None,
    encoding: str | None = None,
) -> Iterator[Table]:
    """With no files, on the public Chinese sets."""
    public = not (pairs or wic)
    if public:
        pairs = [dataset_dir("similarity", data) / name for name in RATED_PAIRS.values()]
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
