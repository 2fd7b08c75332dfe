"""Entries as the sememe model reads them, and its answers as their trees."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.lexicon.decisions import NO_TREE
from lexarbor.lexicon.languages import primary, shown_tags
from lexarbor.lexicon.sense import Sense
from lexarbor.reading.references import is_placeholder
from lexarbor.records.cells import cell_text
from lexarbor.records.row import split_items
from lexarbor.terms import Term

if TYPE_CHECKING:
    from lexarbor.reading.encoders import Listener

Draft = dict[str, Any]
"""The fields of a `Sense` that a prediction fills."""


def entry_of(sense: Sense) -> sememes.Entry:
    nodes = tuple(map(str, split_items(cell_text(sense.extra.get("sememes")))))  # an imported table has them as text
    if is_placeholder(sense.definition):
        return sememes.Entry.of_word(sense.word, sense.pos, nodes, _language(sense))
    return sememes.Entry(sense.definition, sense.word, sense.pos, nodes, language=_language(sense))


def term_of(sense: Sense) -> Term:
    """With all that `entry_of` has, so that the hierarchy reads the same text as the tree did."""
    return Term(sense.words[0], sense.definition, sense.id, _language(sense), sense.pos, sense.words[1:])


def _language(sense: Sense) -> str:
    if is_placeholder(sense.definition):
        return _shown(sense.labels, sense.language)
    # A discovered sense is defined by its translations, which are not in its own language.
    return "" if sense.text_by == "model" else _shown(sense.definitions, sense.language)


def _shown(tags: Iterable[str], language: str) -> str:
    """The language of the text that an entry shows, which for an English one may be Chinese."""
    return primary(next(iter(shown_tags(tags, language)), "") or language)


def drafts(predictor: "sememes.Predictor", entries: list[sememes.Entry]) -> list[Draft]:
    made = {"model": predictor.name, "tree_by": "model"}
    return [
        NO_TREE | {"error": str(result)}
        if isinstance(result, DataError)
        else NO_TREE | made | {"kdml": result.kdml, "confidence": result.confidence}
        for result in predictor.predict(entries)
    ]


def drafter(
    model: str | Path | None,
    examples: list[sememes.Example],
    threads: int | None,
    listener: "Listener | None",
    base: bool,
) -> Callable[[list[sememes.Entry]], list[Draft]]:
    predictor = sememes.load(model, examples, threads, base=base)
    predictor.listener = listener
    return lambda entries: drafts(predictor, entries)
