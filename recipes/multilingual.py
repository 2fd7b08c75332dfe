"""The multilingual encoder. It learns the synsets' trees in every language, and to place terms where English does."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.corpora import dictionaries
from lexarbor.corpora.omw import omw
from lexarbor.models import read_config
from lexarbor.sememes import Entry, metrics
from lexarbor.sememes.corpora import babelsememe, redefined
from lexarbor.sememes.inputs import entry_text
from lexarbor.sememes.training.batches import Batcher, View
from lexarbor.sememes.training.language import Parent, Trainee
from lexarbor.sememes.training.recipe import Corpus, Recipe
from lexarbor.sememes.training.samples import Sample, chinese_samples, from_examples
from lexarbor.sememes.tree import chinese_names
from lexarbor.text import MULTILINGUAL
from recipes import nonsense, translations, trees
from recipes.chinese_terms import ChineseTermJob, is_hidden
from recipes.joint import Joint
from recipes.labelling import labelled_samples
from recipes.material import Material
from recipes.senses import SenseJob
from recipes.vector_tables import VectorTable
from recipes.vocabulary import LANGUAGES, coded_encoder

STEPS = {"trees": 11_000, "terms": 700, "senses": 500}
WATCHED = (*translations.DEFINITIONS_AN_EPOCH, translations.LEFT_OUT)
WATCHED_ROWS = 400


def multilingual_samples(material: Material, labels: Path) -> list[Sample]:
    gold = babelsememe("train", material.data)
    labelled = from_examples(gold) + labelled_samples(labels, material, gold)
    found = translations.samples(material, {sample.entry.id: sample for sample in labelled})
    chinese = [sample for sample in chinese_samples(material.data) if not sample.entry.id]
    found += [replace(sample, entry=replace(sample.entry, language="zh")) for sample in chinese]
    return found + translations.chinese_definitions(material, gold) + nonsense.samples(gold)


class TreesAndTerms(trees.TreeJob):
    def __init__(self, batcher: Batcher, meanings: VectorTable, terms: VectorTable, unseen: set[str]) -> None:
        super().__init__(batcher, meanings)
        self.terms, self.unseen = terms, unseen

    def collate(self, views: list[View]) -> dict[str, Any]:
        keys = (view.sample.entry.id or view.sample.entry.word for view in views)
        shown = ["" if key in self.unseen or (not key.isascii() and is_hidden(key)) else key for key in keys]
        return super().collate(views) | {"terms": self.terms.of(shown)}


class Multilingual(Joint):
    """The pretrained encoder, with the decoder, labels and root paths of the `english` model."""

    def __init__(self, material: Material, english: Path, labels: Path) -> None:
        self.material, self.samples = material, multilingual_samples(material, labels)
        gold, valid = (babelsememe(split, material.data) for split in ("train", "valid"))
        self.valid = {code: redefined("valid", omw(code, material.data), material.data)[::-1] for code in WATCHED}
        mixed = [example for own in self.valid.values() for example in own[:: 1 + len(own) // WATCHED_ROWS]]
        corpus = Corpus(MULTILINGUAL, from_examples(gold), mixed, "", nonsense=nonsense.to_calibrate_on(valid))
        draws = np.random.default_rng(0).random(len(self.samples))
        texts = [entry_text(s.entry, MULTILINGUAL) for s, x in zip(self.samples, draws, strict=True) if x < s.share / 2]
        super().__init__(Trainee(corpus, Recipe(), Parent(english, read_config(english)), coded_encoder(texts)))

    def fit(self, output: Path, meanings: VectorTable, terms: VectorTable) -> None:
        self.start_classes(output)
        trainee, material, tokenizer = self.trainee, self.material, self.trainee.tokenizer
        batcher = Batcher(self.samples, MULTILINGUAL, tokenizer, trainee.vocabulary, trees.BATCH_ENTRIES, plain=False)
        senses = SenseJob(material, tokenizer, meanings)
        jobs: dict[str, Any] = {
            "trees": TreesAndTerms(batcher, meanings, terms, material.unseen[1]),
            "terms": ChineseTermJob(material, tokenizer, terms),
            "senses": senses,
        }
        self.train(jobs, STEPS, lambda: self.validate() | senses.validate(self.network), output, seed=0)

    def validate(self) -> dict[str, float]:
        scores = {}
        for language, examples in self.valid.items():
            watched = examples[:: 1 + len(examples) // WATCHED_ROWS]
            found = self.trainee.best_trees([Entry(example.entry.definition) for example in watched])
            scores[language] = np.mean(list(map(metrics.strict, found, (example.tree for example in watched))))
        printed = dictionaries.scorp(self.material.data, "valid")
        found = self.trainee.best_trees([Entry(entry.definition) for entry in printed])
        scores["scorp"] = np.mean(
            [metrics.f1(chinese_names(t), e.sememes) for t, e in zip(found, printed, strict=True)]
        )
        return {name: 100 * float(score) for name, score in scores.items()}

    def write(self, output: Path) -> None:
        self.write_model(output, {"languages": LANGUAGES, "multilingual": LANGUAGES}, self.samples)
