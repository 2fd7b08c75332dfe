"""The multilingual encoder. It learns the concepts' trees in every language, and to place terms where English does."""

from pathlib import Path

import numpy as np

from lexarbor.corpora import dictionaries
from lexarbor.corpora.omw import DEFINED, omw
from lexarbor.corpora.wordnet import wordnet
from lexarbor.sememes import Entry, metrics
from lexarbor.sememes.corpora import babelsememe, redefined
from lexarbor.sememes.training.language import Trainee
from lexarbor.sememes.training.recipe import Corpus, Recipe
from lexarbor.sememes.training.samples import english_extras, from_examples
from lexarbor.sememes.tree import chinese_names
from lexarbor.text import MULTILINGUAL
from recipes import nonsense, translations, trees
from recipes.chinese_definitions import chinese_sources
from recipes.chinese_terms import ChineseTermJob
from recipes.joint import Joint, Lessons
from recipes.labelling import labelled_samples
from recipes.material import Material
from recipes.parents import ParentJob
from recipes.senses import SenseJob
from recipes.terms import TermJob
from recipes.vocabulary import LANGUAGES, read_encoder

ENGLISH_AN_EPOCH, EXTRAS_SHARE = 100_000, 0.2
WATCHED_ROWS = 400


def multilingual_sources(material: Material, lessons: Lessons) -> list[trees.Source]:
    gold = babelsememe("train", material.data)
    labelled = from_examples(gold) + labelled_samples(lessons.labels, material, gold)
    english = translations.drawn(labelled + trees.paraphrases(material, labelled), ENGLISH_AN_EPOCH)
    english += english_extras(material.data, EXTRAS_SHARE) + nonsense.samples(gold, 3)
    by_id = {sample.entry.id: sample for sample in labelled}
    translated = translations.translated_sources(material, by_id, lessons.translations, lessons.pieces)
    return [trees.Source(english), trees.misleading(gold), *translated, *chinese_sources(material, gold)]


class Multilingual(Joint):
    """The pretrained encoder in the folder `start`, with fresh heads."""

    def __init__(self, material: Material, start: Path) -> None:
        gold, valid = (babelsememe(split, material.data) for split in ("train", "valid"))
        self.valid = {code: redefined("valid", omw(code, material.data), material.data)[::-1] for code in DEFINED}
        self.valid["en"] = valid
        mixed = [example for own in self.valid.values() for example in own[:: 1 + len(own) // WATCHED_ROWS]]
        corpus = Corpus(MULTILINGUAL, from_examples(gold), mixed, "", gold, wordnet(material.data))
        corpus.nonsense = nonsense.to_calibrate_on(valid)
        super().__init__(material, Trainee(corpus, Recipe(), None, read_encoder(start)))

    def fit(self, output: Path, lessons: Lessons) -> None:
        self.start_classes(output)
        self.start_from(lessons)
        material, tokenizer, network = self.material, self.trainee.tokenizer, self.network
        parents, senses = ParentJob(material, tokenizer, MULTILINGUAL), SenseJob(material, tokenizer, lessons.meanings)
        self.train(
            {
                "trees": self.tree_job(multilingual_sources(material, lessons), material.budget.multilingual, lessons),
                "parents": parents,
                "terms": TermJob(material, tokenizer, lessons.terms),
                "chinese terms": ChineseTermJob(material, tokenizer, lessons.terms),
                "senses": senses,
            },
            material.budget.multilingual,
            lambda: self.validate() | parents.validate(network) | senses.validate(network),
            output,
        )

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
        examples = [example for own in self.valid.values() for example in own]
        printed = [Entry(entry.definition, entry.words[0]) for entry in dictionaries.scorp(self.material.data, "valid")]
        config: dict[str, object] = {"languages": LANGUAGES, "multilingual": LANGUAGES}
        self.write_model(output, config, [example.entry for example in examples] + printed)
