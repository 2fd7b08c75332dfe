"""A tree network and the other jobs' heads on one encoder: trained together, and written out."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from lexarbor.errors import DataError
from lexarbor.model_output import model_output
from lexarbor.models import write_config
from lexarbor.neural.encoder import Layer
from lexarbor.neural.export import export, input_ranges
from lexarbor.neural.loop import Schedule, fit
from lexarbor.records import atomic_file
from lexarbor.sememes.api import KIND
from lexarbor.sememes.training.language import Trainee
from lexarbor.sememes.training.samples import Sample
from lexarbor.sememes.training.start import start_classes
from recipes.network import AllJobs, TermHead
from recipes.training import Job, Mixture

VALIDATIONS = 8
RANGE_ROWS = 3000
"""Training entries on which the int8 scales are set."""
OUTLIER = 12


class Joint:
    def __init__(self, trainee: Trainee) -> None:
        self.trainee, self.corpus, self.network = trainee, trainee.corpus, AllJobs(trainee.network)

    def loaded(self, path: Path) -> Self:
        self.network.load_state_dict(load_file(path))
        return self

    def blended(self, path: Path, share: float) -> Self:
        """With that `share` of an earlier stage's weights."""
        earlier = load_file(path)
        self.network.load_state_dict(
            {name: x.lerp(earlier[name], share) for name, x in self.network.state_dict().items()}
        )
        return self

    def start_classes(self, output: Path) -> None:
        """Unless the training of `output` is under way."""
        trainee = self.trainee
        if not checkpoint_of(output).exists():
            start_classes(trainee.network, trainee.tokenizer, trainee.vocabulary, self.corpus, trainee.inherited, 0)

    def train(
        self,
        jobs: Mapping[str, Job],
        steps: Mapping[str, int],
        validate: Callable[[], dict[str, float]],
        output: Path,
        seed: int,
    ) -> None:
        """Write the float weights to `output`, and the learning curve beside it."""
        mixture, groups = Mixture(jobs, steps), self.trainee.groups() + self.network.groups()
        schedule = Schedule(steps=sum(steps.values()), seed=seed, validations=VALIDATIONS)
        curve = fit(self.network, groups, mixture.epoch, mixture.collate, schedule, checkpoint_of(output), validate)
        output.with_suffix(".curve.json").write_text(json.dumps(curve, indent=1), encoding="utf-8")
        with atomic_file(output) as partial:
            save_file(self.network.state_dict(), partial)
        checkpoint_of(output).unlink()

    def write_model(self, output: Path, config: dict[str, object], samples: Sequence[Sample]) -> None:
        """A sememe model in int8, tuned on the valid split, and beside its files the layer and roles for terms."""
        engine, network = self.trainee.engine(), self.network
        entries = [sample.entry for sample in samples[:: 1 + len(samples) // RANGE_ROWS]] + self.corpus.nonsense
        entries[::3] = [replace(entry, word="", pos="") if entry.definition else entry for entry in entries[::3]]
        jobs = [job for job in engine.prepare(entries) if not isinstance(job, DataError)]
        with input_ranges(network) as ranges, torch.no_grad():
            engine.run(jobs, engine.propose, threads=1)
            network.read_rows([job.ids for job in jobs[::3]])
        # A fixed scale would be too coarse where a few inputs are huge, as in the lower layers' feed-forward.
        # `unplaced` reads a sum over as many nodes as a user fixes.
        loose = [
            layer.down for layer in network.modules() if isinstance(layer, Layer) and ranges[layer.down][1] > OUTLIER
        ]
        loose += [network.trees.decoder.unplaced, network.trees.decoder.next_label]
        bounded = {layer: span for layer, span in ranges.items() if layer not in loose}
        with model_output(output, KIND) as folder:
            self.trainee.save({True: folder / self.corpus.language}, bounded)
            head, states = TermHead(network.parent_layer), {"states": torch.ones(2, 5, network.roles["up"].shape[0])}
            export(
                head, states, ["vectors"], folder / f"{self.corpus.language}.onnx", {"states": [0, 1]}, True, bounded
            )
            np.savez(folder / "roles.npz", **{name: value.detach().numpy() for name, value in network.roles.items()})
            write_config(folder, KIND, {"name": output.name, "method": "lexarbor", **config})


def checkpoint_of(output: Path) -> Path:
    return output.with_suffix(".checkpoint.safetensors")
