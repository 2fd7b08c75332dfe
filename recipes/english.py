"""The English encoder: a draft on people's labels, then a longer run that adds the draft's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lexarbor.sememes.training.batches import Batcher
from lexarbor.sememes.training.language import Trainee
from lexarbor.sememes.training.recipe import Corpus, Recipe, gather
from lexarbor.sememes.training.samples import Sample
from recipes import nonsense, trees
from recipes.joint import Joint
from recipes.labelling import labelled_samples
from recipes.material import Material
from recipes.parents import ParentJob
from recipes.senses import SenseJob
from recipes.vector_tables import VectorTable

DRAFT_STEPS = {"trees": 3200, "parents": 700, "senses": 400}
FINAL_STEPS = {"trees": 9200, "parents": 2400, "senses": 1000}
DRAFT_SHARE = 0.2
"""The two runs overfit in different ways, so the model is a point between them."""


def draft_samples(material: Material, corpus: Corpus) -> list[Sample]:
    return (
        corpus.samples + trees.paraphrases(material, corpus.samples) + trees.labeller_practice(material, corpus.train)
    )


def final_samples(material: Material, corpus: Corpus, labels: Path) -> list[Sample]:
    samples = corpus.samples + labelled_samples(labels, material, corpus.train)
    samples += trees.paraphrases(material, samples) + trees.misleading(corpus.train)
    return samples + nonsense.samples(corpus.train) + nonsense.foreign(material)


class English(Joint):
    """The pretrained encoder with fresh heads. Its labels and root paths are those of the gold trees."""

    def __init__(self, material: Material, meanings: VectorTable) -> None:
        recipe = Recipe(extras=True)
        (corpus,) = gather(recipe, None, material.data)
        corpus.nonsense = nonsense.to_calibrate_on(corpus.valid)
        super().__init__(Trainee(corpus, recipe, None))
        self.material, self.meanings = material, meanings

    def train_draft(self, output: Path) -> None:
        self.start_classes(output)
        self._train(draft_samples(self.material, self.corpus), DRAFT_STEPS, output, seed=0)

    def train_final(self, output: Path, labels: Path) -> None:
        self._train(final_samples(self.material, self.corpus, labels), FINAL_STEPS, output, seed=1)

    def _train(self, samples: Sequence[Sample], steps: Mapping[str, int], output: Path, seed: int) -> None:
        trainee, network, tokenizer = self.trainee, self.network, self.trainee.tokenizer
        batcher = Batcher(samples, "en", tokenizer, trainee.vocabulary, trees.BATCH_ENTRIES, plain=False)
        parents, senses = ParentJob(self.material, tokenizer), SenseJob(self.material, tokenizer, self.meanings)
        self.train(
            {"trees": trees.TreeJob(batcher, self.meanings), "parents": parents, "senses": senses},
            steps,
            lambda: trainee.validate() | parents.validate(network) | senses.validate(network),
            output,
            seed,
        )

    def write(self, output: Path) -> None:
        self.write_model(output, {"languages": ["en"]}, self.corpus.samples)
