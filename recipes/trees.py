"""The job of giving an English entry its tree."""

from dataclasses import replace
from typing import Any

import numpy as np

from lexarbor.corpora.dictionaries import wiktionary
from lexarbor.sememes import Entry, Example
from lexarbor.sememes.corpora import synset_entry
from lexarbor.sememes.training.batches import Batcher, View
from lexarbor.sememes.training.samples import Sample, from_examples
from recipes.material import Material
from recipes.vector_tables import VectorTable

BATCH_ENTRIES = 64
PARAPHRASE_SHARE, PARAPHRASE_WEIGHT = 0.7, 0.8
"""Wiktionary's definitions were aligned automatically, and some belong to another sense."""
WITH_CLASSES_SHARE = 0.25
MISLEADING_SHARE = 0.1


def paraphrases(material: Material, samples: list[Sample]) -> list[Sample]:
    """Wiktionary's definitions of the synsets that `samples` have trees for."""
    by_synset = {sample.entry.id: sample for sample in samples if sample.entry.id}
    return [
        replace(
            sample,
            entry=synset_entry(entry),
            share=sample.share * PARAPHRASE_SHARE,
            weight=sample.weight * PARAPHRASE_WEIGHT,
        )
        for entry in material.held_out.kept(wiktionary(material.data))
        if (sample := by_synset.get(entry.id))
    ]


def with_classes(material: Material, entry: Entry) -> Entry:
    """The entry as the labeller reads it: `a young dog < dog < canine`."""
    return replace(entry, definition=" < ".join([entry.definition.rstrip("."), *material.classes(entry.id)]))


def labeller_practice(material: Material, gold: list[Example]) -> list[Sample]:
    classed = (Example(with_classes(material, e.entry), e.tree) for e in gold if material.classes(e.entry.id))
    return from_examples(classed, WITH_CLASSES_SHARE)


def misleading(gold: list[Example]) -> list[Sample]:
    """Definitions under another entry's word, so that a definition outweighs a word's literal sense."""
    words = [gold[i].entry.words[0] for i in np.random.default_rng(0).permutation(len(gold))]
    renamed = (Example(replace(e.entry, word=word), e.tree) for e, word in zip(gold, words, strict=True))
    return from_examples(renamed, MISLEADING_SHARE)


class TreeJob:
    def __init__(self, batcher: Batcher, meanings: VectorTable) -> None:
        self.batcher, self.meanings, self.epoch = batcher, meanings, batcher.epoch

    def collate(self, views: list[View]) -> dict[str, Any]:
        return self.batcher.collate(views) | {"meanings": self.meanings.of([view.sample.entry.id for view in views])}
