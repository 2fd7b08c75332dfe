"""Several jobs in one training run. Each step is one job's batch."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np


class Job(Protocol):
    def epoch(self, rng: np.random.Generator) -> Sequence[Any]:
        """One pass's batches, shuffled."""
        ...

    def collate(self, batch: Any) -> dict[str, Any]: ...


class Mixture:
    """Jobs by name, each with its number of steps. An epoch is a pass of the first, and the others' share of it."""

    def __init__(self, jobs: Mapping[str, Job], steps: Mapping[str, int]) -> None:
        self.jobs, self.steps = jobs, steps

    def epoch(self, rng: np.random.Generator) -> list[tuple[str, Any]]:
        passes = {name: job.epoch(rng) for name, job in self.jobs.items()}
        first = next(iter(passes))
        scale = len(passes[first]) / self.steps[first]
        batches = [
            (name, own[i % len(own)]) for name, own in passes.items() for i in range(round(scale * self.steps[name]))
        ]
        return [batches[i] for i in rng.permutation(len(batches))]

    def collate(self, batch: tuple[str, Any]) -> dict[str, Any]:
        return {"job": batch[0], **self.jobs[batch[0]].collate(batch[1])}
