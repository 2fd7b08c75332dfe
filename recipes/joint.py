"""A tree network and the other jobs' heads on one encoder: trained together, and written out."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from lexarbor.errors import DataError
from lexarbor.model_output import model_output
from lexarbor.models import write_config
from lexarbor.neural.encoder import Layer
from lexarbor.neural.export import export, input_ranges
from lexarbor.neural.loop import Schedule, fit, has_bf16
from lexarbor.reading.texts import encoder_text
from lexarbor.records import atomic_file
from lexarbor.sememes import Entry
from lexarbor.sememes.api import KIND
from lexarbor.sememes.engine import Engine
from lexarbor.sememes.training.batches import Batcher
from lexarbor.sememes.training.language import Trainee
from lexarbor.sememes.training.start import start_classes
from recipes.budgets import Plan
from recipes.material import Material
from recipes.network import AllJobs
from recipes.parents import MOST_TOKENS, token_rows
from recipes.training import Job, Mixture
from recipes.trees import Source, TreeJob
from recipes.vector_tables import SoftClasses, VectorTable

RANGE_ROWS, START_ROWS = 3000, 12_000
"""Entries on which the int8 scales are set, and synsets on which the heads are started."""
OUTLIER = 12
MOST_WORKERS = 7


@dataclass
class Lessons:
    """What the teachers left in the work folder."""

    work: Path

    def __post_init__(self) -> None:
        self.labels, self.translations = self.work / "labels.jsonl", self.work / "translations.jsonl"
        self.pieces = self.work / "pieces.json"

    @cached_property
    def meanings(self) -> VectorTable:
        return VectorTable(self.work / "meanings.npz")

    @cached_property
    def terms(self) -> VectorTable:
        return VectorTable(self.work / "terms.npz")


class Joint:
    def __init__(self, material: Material, trainee: Trainee) -> None:
        self.material, self.trainee, self.corpus = material, trainee, trainee.corpus
        self.network = AllJobs(trainee.network).eval()

    @cached_property
    def device(self) -> torch.device:
        """Asked for late, since a process cannot fork once it has touched a GPU."""
        torch.set_float32_matmul_precision("high" if torch.cuda.is_available() else "highest")
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=has_bf16())

    def engine(self) -> Engine:
        """The decoder's steps are too small for a GPU."""
        self.trainee.network.reader.to(self.device)
        return self.trainee.engine()

    def loaded(self, path: Path) -> Self:
        self.network.load_state_dict(load_file(path))
        return self

    def role_arrays(self) -> dict[str, Any]:
        return {name: value.detach().cpu().numpy() for name, value in self.network.roles.items()}

    def start_classes(self, output: Path) -> None:
        """Unless the training of `output` is under way."""
        trainee = self.trainee
        if not checkpoint_of(output).exists():
            start_classes(trainee.network, trainee.tokenizer, trainee.vocabulary, self.corpus, trainee.inherited, 0)

    def start_spaces(self, meanings: VectorTable, terms: VectorTable) -> None:
        synsets = [entry for id, entry in self.material.synsets.items() if id in terms.rows]
        synsets = synsets[:: 1 + len(synsets) // START_ROWS]
        texts = [encoder_text(entry.definition, entry.words[:1], "", "en") for entry in synsets]
        rows, ids = token_rows(self.trainee.tokenizer, texts, MOST_TOKENS), [entry.id for entry in synsets]
        with self.autocast():
            self.network.to(self.device).start_spaces(rows, meanings.of(ids).float(), terms.of(ids).float())

    def start_from(self, lessons: Lessons) -> None:
        """The teacher's roles stay as they are, so that all encoders put terms in one space."""
        self.start_spaces(lessons.meanings, lessons.terms)
        with np.load(lessons.work / "roles.npz") as file:
            self.network.roles.load_state_dict({name: torch.from_numpy(array) for name, array in file.items()})
        self.network.roles.requires_grad_(False)

    def tree_job(self, sources: Sequence[Source], plan: Plan, lessons: Lessons | None = None) -> TreeJob:
        trainee = self.trainee
        batcher = Batcher((), self.corpus.language, trainee.tokenizer, trainee.vocabulary, plan.batch_entries, False)
        together = self.material.budget.sorted_together
        if not lessons:
            return TreeJob(batcher, sources, together, {})
        tables = {"meanings": lessons.meanings, "terms": lessons.terms}
        return TreeJob(batcher, sources, together, tables, SoftClasses(lessons.work / "classes.npz"))

    def _groups(self, plan: Plan) -> list[dict[str, Any]]:
        body, classes, decoder = self.trainee.groups(plan.frozen_layers, plan.tunes_words)
        groups = [body | {"lr": plan.encoder_rate}, classes, decoder, *self.network.groups(plan.encoder_rate)]
        return [group for group in groups if all(parameter.requires_grad for parameter in group["params"])]

    def train(
        self, jobs: Mapping[str, Job], plan: Plan, validate: Callable[[], dict[str, float]], output: Path
    ) -> None:
        """Write the float weights to `output`, and the learning curve beside it."""
        for module in self.network.modules():
            if isinstance(module, nn.Dropout):
                module.p = self.material.budget.dropout
        mixture, workers = Mixture(jobs, plan.steps), min(MOST_WORKERS, (os.cpu_count() or 1) // 2)
        steps, workers = sum(plan.steps.values()), workers * (self.device.type == "cuda")
        schedule = Schedule(plan.minutes, steps, validations=plan.validations, workers=workers)
        groups, checkpoint = self._groups(plan), checkpoint_of(output)
        curve = fit(self.network, groups, mixture.epoch, mixture.collate, schedule, checkpoint, validate)
        output.with_suffix(".curve.json").write_text(json.dumps(curve, indent=1), encoding="utf-8")
        with atomic_file(output) as partial:
            save_file(self.network.state_dict(), partial)
        checkpoint_of(output).unlink()

    def write_model(self, output: Path, config: dict[str, object], entries: Sequence[Entry]) -> None:
        """A sememe model in int8, tuned on the valid split, and beside its files the layer and roles for terms."""
        engine, network = self.trainee.engine(), self.network
        entries = [*entries[:: 1 + len(entries) // RANGE_ROWS], *self.corpus.nonsense]
        entries[::3] = [replace(entry, word="", pos="") if entry.definition else entry for entry in entries[::3]]
        jobs = [job for job in engine.prepare(entries) if not isinstance(job, DataError)]
        with input_ranges(network) as ranges, torch.no_grad():
            engine.run(jobs, engine.propose, threads=1)
            for job in jobs[::3]:
                network.term_vectors([job.ids])
        # A fixed scale would be too coarse where a few inputs are huge, as in the lower layers' feed-forward.
        # `unplaced` reads a sum over as many nodes as a user fixes.
        loose = [
            layer.down for layer in network.modules() if isinstance(layer, Layer) and ranges[layer.down][1] > OUTLIER
        ]
        loose += [network.trees.decoder.unplaced, network.trees.decoder.next_label]
        bounded = {layer: span for layer, span in ranges.items() if layer not in loose}
        with model_output(output, KIND) as folder:
            self.trainee.save({True: folder / self.corpus.language}, bounded)
            head, states = network.term, {"states": torch.ones(2, 5, network.roles["up"].shape[0])}
            export(
                head, states, ["vectors"], folder / f"{self.corpus.language}.onnx", {"states": [0, 1]}, True, bounded
            )
            np.savez(folder / "roles.npz", **self.role_arrays())
            write_config(folder, KIND, {"name": output.name, "method": "lexarbor", **config})


def checkpoint_of(output: Path) -> Path:
    return output.with_suffix(".checkpoint.safetensors")
