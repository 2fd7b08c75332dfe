"""The English encoder: it learns from people's labels and from the teachers."""

from pathlib import Path

from lexarbor.sememes.training.language import Trainee
from lexarbor.sememes.training.recipe import Corpus, Recipe, gather
from recipes import nonsense, trees
from recipes.joint import Joint, Lessons
from recipes.labelling import labelled_samples
from recipes.material import Material
from recipes.parents import ParentJob
from recipes.senses import SenseJob
from recipes.terms import TermJob


def english_sources(material: Material, corpus: Corpus, labels: Path) -> list[trees.Source]:
    samples = corpus.samples + labelled_samples(labels, material, corpus.train)
    samples += trees.paraphrases(material, samples) + nonsense.samples(corpus.train) + nonsense.foreign(material)
    return [trees.Source(samples), trees.misleading(corpus.train)]


class English(Joint):
    """The pretrained encoder with fresh heads. Its labels and root paths are those of the gold trees."""

    def __init__(self, material: Material) -> None:
        (corpus,) = gather(recipe := Recipe(extras=True), None, material.data)
        corpus.nonsense = nonsense.to_calibrate_on(corpus.valid)
        super().__init__(material, Trainee(corpus, recipe, None))

    def fit(self, output: Path, lessons: Lessons) -> None:
        self.start_classes(output)
        self.start_from(lessons)
        material, tokenizer, network = self.material, self.trainee.tokenizer, self.network
        parents, senses = ParentJob(material, tokenizer), SenseJob(material, tokenizer, lessons.meanings)
        self.train(
            {
                "trees": self.tree_job(
                    english_sources(material, self.corpus, lessons.labels), material.budget.english, lessons
                ),
                "parents": parents,
                "terms": TermJob(material, tokenizer, lessons.terms),
                "senses": senses,
            },
            material.budget.english,
            lambda: self.trainee.validate() | parents.validate(network) | senses.validate(network),
            output,
        )

    def write(self, output: Path) -> None:
        self.write_model(output, {"languages": ["en"]}, [sample.entry for sample in self.corpus.samples])
