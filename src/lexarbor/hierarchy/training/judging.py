"""Training the network that scores a pair on its own."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexarbor.hierarchy.model import NeuralScorer, judge_features
from lexarbor.hierarchy.networks import Arrays, judge
from lexarbor.hierarchy.nodes import LEARNED
from lexarbor.hierarchy.training.pairs import Pair
from lexarbor.hierarchy.training.rankers import descend
from lexarbor.terms import Term

HIDDEN, OWN, CROSS = 128, 32, 64


def fresh_judge(features: int, width: int, rng: np.random.Generator) -> Arrays:
    """It starts by passing on the encoder's is-a logit."""
    sizes = {"x": OWN, "y": OWN, "cross_x": CROSS}
    weights = {name: rng.normal(0, 0.5, (width, size)) for name, size in sizes.items()}
    inputs = features + 2 * OWN + CROSS
    weights |= {"cross_y": weights["cross_x"], "direct": np.eye(features)[list(LEARNED).index("is_a")] * 2}
    weights |= {"first": rng.normal(0, inputs**-0.5, (inputs, HIDDEN)), "first_bias": np.zeros(HIDDEN)}
    weights |= {"second": rng.normal(0, HIDDEN**-0.5, (HIDDEN, 64)), "second_bias": np.zeros(64), "out": np.zeros(64)}
    return {name: array.astype(np.float32) for name, array in weights.items()}


def fit_judge(scorer: NeuralScorer, pairs: Sequence[Pair], epochs: int, rate: float, rng: np.random.Generator) -> None:
    places: dict[Term, int] = {}
    x, y = np.array([[places.setdefault(term, len(places)) for term in (p.x, p.y)] for p in pairs]).T.copy()
    nodes = scorer.read(list(places))
    features, vectors = judge_features(nodes, x, y), torch.from_numpy(nodes.vectors)

    def loss(weights: Mapping[str, Tensor], features: Tensor, x: Tensor, y: Tensor, labels: Tensor) -> Tensor:
        return F.binary_cross_entropy_with_logits(judge(weights, features, vectors[x], vectors[y], torch), labels)

    start = scorer.weights.get("judge") or fresh_judge(features.shape[1], vectors.shape[1], rng)
    labels = np.array([pair.label for pair in pairs], np.float32)
    scorer.weights["judge"] = descend(start, loss, [features, x, y, labels], epochs, rate, rng, batch=256)
