"""The model above the encoder: a term's vector → its four roles → the networks over pair features.

`xp` is numpy in use and torch in training, so both run this code.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

SCALE = 16.0
"""From a cosine to a logit."""
MASKED = -1e4
"""The logit of a slot that holds no candidate."""
RELATIONS = ("parent", "synonym")

Array = Any
Arrays = dict[str, np.ndarray]
"""A network's weights, by name."""


def unit(x: Array) -> Array:
    return x / ((x * x).sum(-1)[..., None] + 1e-12) ** 0.5


def softmax(logits: Array, axis: int, xp: Any = np) -> Array:
    """This and `expit` are scipy.special's, whose import would take a tenth of a small job's time."""
    odds = xp.exp(logits - xp.amax(logits, axis, keepdims=True))
    return odds / odds.sum(axis, keepdims=True)


def expit(logits: np.ndarray) -> np.ndarray:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


class Roles(NamedTuple):
    """`child · parent` is the logit of a direct edge, `below · above` that of is-a at any distance.

    Each is (terms, width + 2): the last two columns carry the two terms' biases through the product.
    """

    child: Array
    parent: Array
    below: Array
    above: Array

    def priors(self) -> dict[str, Array]:
        """The biases: how likely each term is to be a child, a parent or an ancestor of anything."""
        return {"child": self.child[:, -2], "parent": self.parent[:, -1], "above": self.above[:, -1]}


def roles(weights: Mapping[str, Array], vectors: Array, join: Any) -> Roles:
    """`join` is the array library's `concatenate`."""
    hidden = (vectors @ weights["up"] + weights["up_bias"]).clip(min=0)
    biases = hidden @ weights["prior"] + weights["prior_bias"]
    parts = []
    for i in range(4):
        direction = unit(vectors + hidden @ weights["down"][i]) * SCALE**0.5
        bias = biases[:, i : i + 1]
        one = bias * 0 + 1
        parts.append(join([direction, one, bias] if i % 2 else [direction, bias, one], 1))
    return Roles(*parts)


class Ranked(NamedTuple):
    choice: Array
    """(N, K + 1): the logits of one choice among a term's candidate parents, and last of having none."""
    relations: Array | None
    """(N, K, RELATIONS): a logit for each on its own, since a term may have many parents. Only `build` has them."""


def rank(w: Mapping[str, Array], features: Array, valid: Array, xp: Any) -> Ranked:
    """From the features (N, K, F) of each term's candidates, which see one another."""
    first = (features.reshape(-1, features.shape[-1]) @ w["first"] + w["first_bias"]).clip(min=0)  # (N·K, hidden)
    rivals = xp.amax(first.reshape(*valid.shape, -1) * valid[..., None], 1)
    second = (
        (first @ w["second"]).reshape(*valid.shape, -1) + (rivals @ w["rivals"] + w["second_bias"])[:, None]
    ).clip(min=0)
    logits = xp.where(valid, second @ w["out"] + features @ w["direct"], MASKED)
    none = (rivals @ w["none"] + w["none_bias"]).clip(min=0) @ w["none_out"]
    choice = xp.concatenate([logits, none[:, None]], 1)
    if "relations" not in w:
        return Ranked(choice, None)
    chance = softmax(choice, 1, xp)[:, :-1, None]
    odds = xp.log((chance + 1e-4) / (1 + 1e-2 - chance))
    return Ranked(choice, second @ w["relations"] + odds * w["relations_odds"] + w["relations_bias"])


def judge(w: Mapping[str, Array], features: Array, x: Array, y: Array, xp: Any) -> Array:
    """The logit (N,) that x is a y, from the pair's features and its two vectors."""
    inputs = xp.concatenate([features, x @ w["x"], y @ w["y"], (x @ w["cross_x"]) * (y @ w["cross_y"])], 1)
    first = (inputs @ w["first"] + w["first_bias"]).clip(min=0)
    return (first @ w["second"] + w["second_bias"]).clip(min=0) @ w["out"] + features @ w["direct"]
