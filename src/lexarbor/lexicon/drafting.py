"""Entries as the sememe model reads them, and its answers as their trees."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.lexicon.decisions import NO_TREE
from lexarbor.lexicon.sense import Sense
from lexarbor.records.cells import cell_text
from lexarbor.records.row import split_items

Draft = dict[str, Any]
"""The fields of a `Sense` that a prediction fills."""


def entry_of(sense: Sense) -> sememes.Entry:
    nodes = split_items(cell_text(sense.extra.get("sememes")))  # an imported table has them as text
    return sememes.Entry(sense.definition, sense.word, sense.pos, tuple(map(str, nodes)))


def drafts(predictor: "sememes.Predictor", entries: list[sememes.Entry]) -> list[Draft]:
    made = {"model": predictor.name, "tree_by": "model"}
    return [
        NO_TREE | {"error": str(result)}
        if isinstance(result, DataError)
        else NO_TREE | made | {"kdml": result.kdml, "confidence": result.confidence}
        for result in predictor.predict(entries)
    ]


def drafter(
    model: str | Path | None, examples: list[sememes.Example], threads: int | None
) -> Callable[[list[sememes.Entry]], list[Draft]]:
    predictor = sememes.load(model, examples, threads)
    return lambda entries: drafts(predictor, entries)
