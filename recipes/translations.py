"""What the multilingual network learns trees from: the concepts that have one, in every language that names them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from lexarbor.corpora.omw import LANGUAGES, omw
from lexarbor.records import read_rows
from lexarbor.sememes.corpora import synset_entry
from lexarbor.sememes.training.samples import Sample
from recipes.material import Material
from recipes.switching import SCRIPTS, by_wordnet, switching
from recipes.trees import Source

LEFT_OUT = ("sl",)
"""Its definitions are not trained on, to show how well a language does with its words alone."""
DEFINITIONS_AN_EPOCH = {"ja": 62_000, "ro": 45_000, "it": 9000, "id": 9000, "he": 3000, "de": 32_000, "fr": 32_000}
WORDS_AN_EPOCH, SWITCHED_AN_EPOCH, PIECES_AN_EPOCH = 5000, 3500, 6000
"""For each language, or for a script's share."""
WORDS_WEIGHT, SWITCHED_WEIGHT = 0.6, 0.7
"""A word alone may have other senses, and a gloss that is translated word by word is often wrong."""
MODEL_LABELLED_ODDS = 0.5
SWITCHED_PARTS = 5
"""Each language switches one part of the glosses, which is as many as it will draw."""


def drawn(samples: Sequence[Sample], an_epoch: float, weight: float = 1.0) -> list[Sample]:
    """So many of them are drawn in an epoch, those with a gold tree more often."""
    odds = [1 if sample.weight == 1 else MODEL_LABELLED_ODDS for sample in samples]
    scale = an_epoch / max(1, sum(odds))
    return [
        Sample(s.entry, s.labels, s.tree, min(1, x * scale), s.weight * weight)
        for s, x in zip(samples, odds, strict=True)
    ]


def translated_sources(
    material: Material, by_id: Mapping[str, Sample], translations: Path, pieces: Path
) -> list[Source]:
    """`translations` has a machine's definitions, and `pieces` the word pieces that translate English words."""
    rows = read_rows(translations) if translations.exists() else ()
    machine = {(row.text("language"), row.text("id")): row.text("definition") for row in rows}
    english, sources = list(by_id.values()), []
    parts = cycle(english[start::SWITCHED_PARTS] for start in range(SWITCHED_PARTS))
    for language in LANGUAGES:
        to_switch = drawn(next(parts), SWITCHED_AN_EPOCH, SWITCHED_WEIGHT)
        entries = material.held_out.kept(omw(language, material.data))
        words = {entry.id: entry.words for entry in entries}
        own = [
            replace(by_id[entry.id], entry=replace(synset_entry(entry), language=language))
            for entry in entries
            if entry.id in by_id
        ]
        defined = [sample for sample in own if sample.entry.definition and language not in LEFT_OUT]
        defined += [
            replace(s, entry=replace(s.entry, definition=text, word=", ".join(words.get(id, ())), language=language))
            for id, s in by_id.items()
            if (text := machine.get((language, id)))
        ]
        named = [replace(sample, entry=replace(sample.entry, definition="")) for sample in own if sample.entry.words]
        sources += [
            Source(drawn(defined, DEFINITIONS_AN_EPOCH.get(language, 0)) + drawn(named, WORDS_AN_EPOCH, WORDS_WEIGHT)),
            Source(to_switch, switching(by_wordnet(material, entries), words, language)),
        ]
    for script, found in json.loads(pieces.read_text(encoding="utf-8")).items():
        samples = drawn(next(parts), PIECES_AN_EPOCH * SCRIPTS[script], SWITCHED_WEIGHT)
        sources.append(Source(samples, switching(lambda token, own=found: own.get(token, ()), {}, "und")))  # type: ignore[misc]
    return sources
