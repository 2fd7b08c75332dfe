"""The English encoder: a draft on people's labels, then a longer run that adds the draft's own."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from safetensors.torch import load_file, save_file

from lexarbor.model_output import model_output
from lexarbor.models import write_config
from lexarbor.neural.loop import Schedule, fit
from lexarbor.records import atomic_file
from lexarbor.sememes.api import KIND
from lexarbor.sememes.training.batches import Batcher
from lexarbor.sememes.training.language import Trainee
from lexarbor.sememes.training.recipe import Corpus, Recipe, gather
from lexarbor.sememes.training.samples import Sample
from lexarbor.sememes.training.start import start_classes
from recipes import trees
from recipes.labelling import labelled_samples
from recipes.material import Material
from recipes.meanings import Meanings
from recipes.network import AllJobs
from recipes.parents import ParentJob
from recipes.senses import SenseJob
from recipes.training import Mixture

DRAFT_STEPS = {"trees": 4000, "parents": 1000, "senses": 600}
FINAL_STEPS = {"trees": 10_000, "parents": 2200, "senses": 1400}
VALIDATIONS = 8


def draft_samples(material: Material, corpus: Corpus) -> list[Sample]:
    return (
        corpus.samples + trees.paraphrases(material, corpus.samples) + trees.labeller_practice(material, corpus.train)
    )


def final_samples(material: Material, corpus: Corpus, labels: Path) -> list[Sample]:
    samples = corpus.samples + labelled_samples(labels, material, corpus.train)
    return samples + trees.paraphrases(material, samples) + trees.misleading(corpus.train)


class English:
    """The pretrained encoder with fresh heads. Its labels and root paths are those of the gold trees."""

    def __init__(self, material: Material, meanings: Meanings) -> None:
        recipe = Recipe(extras=True)
        (self.corpus,) = gather(recipe, None, material.data)
        self.material, self.meanings = material, meanings
        self.trainee = Trainee(self.corpus, recipe, None)
        self.network = AllJobs(self.trainee.network)

    def loaded(self, path: Path) -> Self:
        self.network.load_state_dict(load_file(path))
        return self

    def train(self, samples: Sequence[Sample], steps: Mapping[str, int], output: Path, seed: int) -> None:
        """Write the float weights to `output`, and the learning curve beside it."""
        trainee, network, tokenizer = self.trainee, self.network, self.trainee.tokenizer
        batcher = Batcher(samples, "en", tokenizer, trainee.vocabulary, trees.BATCH_ENTRIES, plain=False)
        parents, senses = ParentJob(self.material, tokenizer), SenseJob(self.material, tokenizer, self.meanings)
        jobs = Mixture({"trees": trees.TreeJob(batcher, self.meanings), "parents": parents, "senses": senses}, steps)

        def validate() -> dict[str, float]:
            return trainee.validate() | parents.validate(network) | senses.validate(network)

        schedule = Schedule(steps=sum(steps.values()), seed=seed, validations=VALIDATIONS)
        groups = trainee.groups() + network.groups()
        curve = fit(network, groups, jobs.epoch, jobs.collate, schedule, checkpoint_of(output), validate)
        output.with_suffix(".curve.json").write_text(json.dumps(curve, indent=1), encoding="utf-8")
        with atomic_file(output) as partial:
            save_file(network.state_dict(), partial)
        checkpoint_of(output).unlink()

    def train_draft(self, output: Path) -> None:
        corpus, trainee = self.corpus, self.trainee
        if not checkpoint_of(output).exists():
            start_classes(trainee.network, trainee.tokenizer, trainee.vocabulary, corpus, {}, seed=0)
        self.train(draft_samples(self.material, corpus), DRAFT_STEPS, output, seed=0)

    def train_final(self, output: Path, labels: Path) -> None:
        self.train(final_samples(self.material, self.corpus, labels), FINAL_STEPS, output, seed=1)

    def write_sememe_model(self, output: Path) -> None:
        """The tree network alone, in int8 and tuned on the valid split, as `sememes train` writes one."""
        with model_output(output, KIND) as folder:
            self.trainee.save({True: folder / "en"})
            write_config(folder, KIND, {"name": output.name, "method": "lexarbor", "languages": ["en"]})


def checkpoint_of(output: Path) -> Path:
    return output.with_suffix(".checkpoint.safetensors")
