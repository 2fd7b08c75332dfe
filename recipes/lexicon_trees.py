"""A model's tree for each sense of the bundled lexicon."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lexarbor.base import Base
from lexarbor.base.columns import write_columns
from lexarbor.corpora.wordnet import wordnet
from lexarbor.records import atomic_file, read_rows, write_rows
from lexarbor.sememes import Entry, Prediction, Predictor
from lexarbor.sememes.api import CHUNK_ROWS, open_model
from lexarbor.sememes.corpora import babelsememe, synset_entry
from recipes.labelling import hownet_trees, likest
from recipes.material import Material

log = logging.getLogger(__name__)


def gloss_entry(definition: str, pos: str) -> Entry:
    """CC-CEDICT's glosses as the network has learned to read them: the short ones are the entry's words."""
    glosses = [gloss.removeprefix("to ") for gloss in definition.split("; ")]
    terms = [gloss for gloss in glosses if len(gloss.split()) <= 2 and "(" not in gloss]
    if terms == glosses:
        return Entry.of_word(", ".join(terms), pos, language="en")
    return Entry("; ".join(glosses), ", ".join(terms), pos, language="en")


def _predicted(predictor: Predictor, entries: Sequence[Entry]) -> dict[Entry, Prediction]:
    """Less those that the model cannot read."""
    found: dict[Entry, Prediction] = {}
    for start in range(0, len(entries), CHUNK_ROWS):
        log.info("%d of %d trees", start, len(entries))
        pairs = zip(chunk := entries[start : start + CHUNK_ROWS], predictor.predict(chunk), strict=True)
        found |= {entry: result for entry, result in pairs if isinstance(result, Prediction)}
    return found


def write_synset_trees(path: Path, material: Material, model: Path | None) -> None:
    """As `annotate` does with the train split, where no synset's own tree has a vote.

    One that has no gold tree takes HowNet's sememes of its Chinese words, if some gold tree has just those.
    """
    gold, synsets = babelsememe("train", material.data), wordnet(material.data)
    known = [replace(example, entry=replace(example.entry, language="en")) for example in gold]
    entries = [replace(synset_entry(synset), language="en") for synset in synsets.values()]
    found = {e.id: p for e, p in _predicted(Predictor(*open_model(model), known, synsets), entries).items()}
    translated = hownet_trees(material, gold)
    for id in translated.keys() - {example.entry.id for example in gold}:
        found[id] = likest(translated[id], found[id])
    write_rows(path, ({"id": id, "kdml": one.kdml, "confidence": one.confidence} for id, one in found.items()))


def write_trees(path: Path, labelled: Path, model: Path | None) -> None:
    """The synsets' are `labelled`. `model` reads CC-CEDICT's English glosses, and the synsets of their words vote."""
    base, rows = Base(path.parent), {row.text("id"): row for row in read_rows(labelled)}
    trees = [(rows[id].text("kdml"), float(rows[id].values["confidence"])) for id in base.synsets]

    def word_trees(entry: Entry, _: str) -> list[list[tuple[str, float]]]:
        found = ([trees[sense.row] for sense in base.senses(word, entry.pos)] for word in entry.words if word.isascii())
        return list(filter(None, found))

    predictor = Predictor(*open_model(model), word_trees=word_trees)
    entries = [gloss_entry(base.definition(row), base.pos(row)) for row in range(base.synset_rows, len(base))]
    read = _predicted(predictor, list(dict.fromkeys(entries)))
    others = [(one.kdml, one.confidence) if one else ("", 0) for one in map(read.get, entries)]
    pack(path, trees + others, predictor.name)


def pack(path: Path, trees: Sequence[tuple[str, float]], model: str) -> None:
    counts = Counter(kdml for kdml, _ in trees if kdml)
    numbers = {kdml: number for number, kdml in enumerate(["", *(kdml for kdml, _ in counts.most_common())])}
    with atomic_file(path) as partial:
        write_columns(
            partial,
            arrays={"percents": np.array([round(100 * confidence) for _, confidence in trees], np.uint8)},
            numbers={"trees": [numbers[kdml] for kdml, _ in trees]},
            lines={"kdml": list(numbers), "model": [model]},
        )
