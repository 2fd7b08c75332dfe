"""Several jobs in one training run. Each step is one job's batch."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

MOST_PASSES = 4
"""Listing a pass takes seconds, in which a GPU waits. A longer run repeats these."""


class Job(Protocol):
    def epoch(self, rng: np.random.Generator) -> Sequence[Any]:
        """One pass's batches, shuffled."""
        ...

    def collate(self, batch: Any) -> dict[str, Any]: ...


class Mixture:
    """Jobs by name, each with its number of steps. An epoch is the whole run."""

    def __init__(self, jobs: Mapping[str, Job], steps: Mapping[str, int]) -> None:
        self.jobs, self.steps = jobs, steps
        self._batches: list[tuple[str, Any]] = []

    def epoch(self, rng: np.random.Generator) -> range:
        own = {}
        for name, steps in self.steps.items():
            batches = list(self.jobs[name].epoch(rng))
            for _ in range(min(MOST_PASSES - 1, steps // len(batches))):
                batches += self.jobs[name].epoch(rng)
            own[name] = iter(batches * (1 + steps // len(batches)))
        names = rng.permutation(np.repeat(list(self.steps), list(self.steps.values()))).tolist()
        self._batches = [(name, next(own[name])) for name in names]
        return range(len(names))

    def collate(self, step: int) -> dict[str, Any]:
        name, batch = self._batches[step]
        return {"job": name, **self.jobs[name].collate(batch)}
