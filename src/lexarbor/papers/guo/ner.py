"""The paper's comparison of features for named entities."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexarbor.senses.model import SenseModel
from lexarbor.senses.ner.crf import Settings, train
from lexarbor.senses.ner.data import Sentence, spans
from lexarbor.senses.progress import Progress, no_progress

log = logging.getLogger(__name__)


class Comparison(NamedTuple):
    """Percentages. The interval holds the gain in F over the baseline with 95% confidence."""

    system: str
    precision: float
    recall: float
    f: float
    gain: float
    interval: tuple[float, float]
    polysemous: float | None
    """Accuracy on the tokens of words with several senses."""
    monosemous: float | None


def entity_counts(gold: Sequence[Sentence], predicted: Sequence[Sequence[str]]) -> np.ndarray:
    """A row a sentence: entities right, predicted and expected."""
    pairs = (
        (set(spans(sentence.labels)), set(spans(labels))) for sentence, labels in zip(gold, predicted, strict=True)
    )
    return np.array([(len(expected & found), len(found), len(expected)) for expected, found in pairs])


def f_score(totals: np.ndarray) -> float:
    return 200 * float(totals[0]) / max(float(totals[1] + totals[2]), 1)


def gain_interval(counts: np.ndarray, baseline: np.ndarray, seed: int) -> tuple[float, float]:
    """By a paired bootstrap over sentences."""
    rng = np.random.default_rng(seed)
    draws = (np.bincount(rng.integers(len(counts), size=len(counts)), minlength=len(counts)) for _ in range(1000))
    low, high = np.percentile([f_score(draw @ counts) - f_score(draw @ baseline) for draw in draws], [2.5, 97.5])
    return float(low), float(high)


def _systems(model: SenseModel, settings: Settings) -> Iterator[tuple[str, Settings]]:
    yield "baseline", replace(settings, features="none")
    yield "single vectors", replace(settings, features="single")
    for tagger in sorted(model.taggers, key=("greedy", "beam", "context").index):
        yield f"senses ({tagger})", replace(settings, features="senses", tagger=tagger)


def compare(
    model: SenseModel,
    training: Sequence[Sentence],
    test: Sequence[Sentence],
    settings: Settings | None = None,
    progress: Progress = no_progress,
) -> list[Comparison]:
    """Train and score a CRF with no vectors, with single vectors, and with senses by each of the model's taggers."""
    settings = settings or Settings()
    words = np.array([model.number(token) for sentence in test for token in sentence.tokens])
    senses = np.where(words >= 0, np.diff(model.table().starts)[words], 0)
    gold = np.array([label for sentence in test for label in sentence.labels])
    results, baseline = [], None
    for name, system in _systems(model, settings):
        with tempfile.TemporaryDirectory() as folder:
            recogniser = train(model, training, Path(folder) / "ner", system, progress=progress)
        predicted = [found.labels for found in recogniser.tag([sentence.tokens for sentence in test])]
        counts = entity_counts(test, predicted)
        baseline = counts if baseline is None else baseline
        right, found, expected = totals = counts.sum(axis=0)
        correct = np.concatenate(predicted) == gold
        several, one = (100 * float(correct[kind].mean()) if kind.any() else None for kind in (senses > 1, senses == 1))
        results.append(
            Comparison(
                system=name,
                precision=100 * float(right / max(found, 1)),
                recall=100 * float(right / max(expected, 1)),
                f=f_score(totals),
                gain=f_score(totals) - f_score(baseline.sum(axis=0)),
                interval=gain_interval(counts, baseline, settings.seed),
                polysemous=several,
                monosemous=one,
            )
        )
        log.info("%s: F %.2f", name, results[-1].f)
    return results
