"""The benchmarks' measures, from 0 to 1."""

from collections.abc import Hashable, Iterable, Set
from typing import NamedTuple

import numpy as np

from lexarbor.hierarchy.graph import closure


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float


def overlap(predicted: Set[Hashable], gold: Set[Hashable]) -> Scores:
    right = len(predicted & gold)
    return Scores(
        right / max(1, len(predicted)), right / max(1, len(gold)), 2 * right / max(1, len(predicted) + len(gold))
    )


def ancestor_scores(
    predicted: Iterable[tuple[Hashable, Hashable]], gold: Iterable[tuple[Hashable, Hashable]]
) -> Scores:
    """Bansal et al.'s measure: the overlap of two graphs' transitive closures."""
    return overlap(closure(predicted), closure(gold))


def decision_scores(said: np.ndarray, labels: np.ndarray) -> Scores:
    return overlap(set(np.flatnonzero(said)), set(np.flatnonzero(labels)))


def curve(scores: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Precision, recall and threshold at each distinct score, the highest first. NaN ranks last."""
    scores = np.where(np.isnan(scores), -1e30, scores)
    order = np.argsort(-scores, kind="stable")
    last = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    right = np.cumsum(labels[order])[last]
    return right / (last + 1), right / max(1, labels.sum()), scores[order][last]


def average_precision(scores: np.ndarray, labels: np.ndarray) -> float:
    precision, recall, _ = curve(scores, labels)
    return float(np.diff(recall, prepend=0) @ precision)


def best_threshold(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The best F of "at least this score", and that score."""
    precision, recall, thresholds = curve(scores, labels)
    f = 2 * precision * recall / (precision + recall + 1e-12) * (thresholds > -1e30)
    return float(f.max()), float(thresholds[f.argmax()])
