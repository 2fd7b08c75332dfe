"""The job of giving an entry its tree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from lexarbor.corpora.dictionaries import wiktionary
from lexarbor.sememes import Example
from lexarbor.sememes.corpora import synset_entry
from lexarbor.sememes.training.batches import Batcher, View
from lexarbor.sememes.training.samples import Sample, from_examples
from lexarbor.text import has_han
from recipes.material import Material
from recipes.vector_tables import SoftClasses, VectorTable

PARAPHRASE_SHARE, PARAPHRASE_WEIGHT = 0.7, 0.8
"""Wiktionary's definitions were aligned automatically, and some belong to another sense."""
MISLEADING_SHARE = 0.1
RAMBLING = 0.06
"""The share of batches whose definitions go on with another sentence, as a glossary's do."""
MOST_TOKENS, UNCUT = 96, 0.98
"""The few longest texts of a batch are cut, to spare the others their padding."""
SOFT_SHARE = 0.6
"""Of a model-labelled row's classes, how much comes from the teacher's doubts and not from its one tree."""
PASSES, POOL = 3, 12

Batch = tuple[np.ndarray, int, int]
"""Rows of like length, a seed, and which of the batches that they make it is."""
Rewording = Callable[[Sample, np.random.Generator], Sample]


@dataclass(frozen=True)
class Source:
    """Samples, and how each is worded anew whenever it is drawn."""

    samples: Sequence[Sample]
    reworded: Rewording = lambda sample, _: sample


def paraphrases(material: Material, samples: Sequence[Sample]) -> list[Sample]:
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


def misleading(gold: Sequence[Example]) -> Source:
    """Definitions under another entry's word, so that a definition outweighs a word's literal sense."""

    def renamed(sample: Sample, rng: np.random.Generator) -> Sample:
        return replace(sample, entry=replace(sample.entry, word=gold[int(rng.integers(len(gold)))].entry.words[0]))

    return Source(from_examples(gold, MISLEADING_SHARE), renamed)


def _rambling(samples: list[Sample]) -> list[Sample]:
    """A Chinese dictionary's next sentence is another sense, and no aside."""
    found = []
    for sample, other in zip(samples, samples[1:] + samples[:1], strict=True):
        first, second = sample.entry.definition, other.entry.definition
        if first and second and sample.entry.language == other.entry.language and not has_han(first):
            sample = replace(sample, entry=replace(sample.entry, definition=f"{first}. {second.capitalize()}"))
        found.append(sample)
    return found


class TreeJob:
    def __init__(
        self,
        batcher: Batcher,
        sources: Sequence[Source],
        together: int,
        tables: Mapping[str, VectorTable],
        soft: SoftClasses | None = None,
    ) -> None:
        """`tables` has the vectors that an entry's reading should match too, by the loss's name for them."""
        self.batcher, self.together, self.tables, self.soft = batcher, together, tables, soft
        self._worded: dict[int, list[View]] = {}
        self.rows = [(sample, source.reworded) for source in sources for sample in source.samples]
        self._shares = np.array([sample.share for sample, _ in self.rows])
        self._lengths = np.array([len(f"{s.entry.word}{s.entry.definition}".encode()) for s, _ in self.rows])

    def epoch(self, rng: np.random.Generator) -> list[Batch]:
        """The slow work is left to `collate`, which runs in parallel."""
        drawn = [rng.permutation(np.flatnonzero(rng.random(len(self.rows)) < self._shares)) for _ in range(PASSES)]
        rows, size, parts = np.concatenate(drawn), self.batcher.size * self.together, []
        for pool in np.array_split(rows, 1 + len(rows) // (size * POOL)):
            blurred = self._lengths[pool] * rng.lognormal(0, 0.15, len(pool))
            parts += np.array_split(pool[blurred.argsort()], 1 + (len(pool) - 1) // size)
        seeded = [(parts[i], int(rng.integers(2**62))) for i in rng.permutation(len(parts))]
        return [(part, seed, int(number)) for part, seed in seeded for number in rng.permutation(self.together)]

    def views(self, batch: Batch) -> list[View]:
        rows, seed, number = batch
        if seed not in self._worded:
            rng = np.random.default_rng(seed)
            samples = [reworded(sample, rng) for sample, reworded in map(self.rows.__getitem__, rows)]
            views = self.batcher.views(_rambling(samples) if rng.random() < RAMBLING else samples, rng)
            self._worded = {seed: sorted(views, key=lambda view: len(view.ids))}
        return self._worded[seed][number * len(rows) // self.together : (number + 1) * len(rows) // self.together]

    def collate(self, batch: Batch) -> dict[str, Any]:
        views = self.views(batch)
        samples = [view.sample for view in views]
        limit = min(MOST_TOKENS, 1 + int(np.quantile([len(view.ids) for view in views], UNCUT)))
        views = [v if len(v.ids) <= limit else replace(v, ids=[*v.ids[: limit - 1], v.ids[-1]]) for v in views]
        tensors, keys = self.batcher.collate(views), [sample.entry.id or sample.entry.word for sample in samples]
        for hard, (ids, shares) in zip(tensors["classes"], self.soft.of(keys) if self.soft else (), strict=False):
            shares = SOFT_SHARE * shares * torch.tensor([[sample.weight] for sample in samples])
            kept = torch.where(shares.any(1, keepdim=True), 1 - SOFT_SHARE, 1)
            hard |= {"ids": torch.cat([hard["ids"], ids], 1), "shares": torch.cat([kept * hard["shares"], shares], 1)}
        return tensors | {name: table.of(keys) for name, table in self.tables.items()}
