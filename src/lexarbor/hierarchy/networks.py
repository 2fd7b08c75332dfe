"""The two small networks over pair features. `xp` is numpy in use and torch in training."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lexarbor.hierarchy.roles import Array

MASKED = -1e4
"""The logit of a slot that holds no candidate."""

Arrays = dict[str, np.ndarray]
"""A network's weights, by name."""


def softmax(logits: np.ndarray, axis: int) -> np.ndarray:
    """This and `expit` are scipy.special's, whose import would take a tenth of a small job's time."""
    odds = np.exp(logits - logits.max(axis, keepdims=True))
    return np.asarray(odds / odds.sum(axis, keepdims=True))


def expit(logits: np.ndarray) -> np.ndarray:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def rank(w: Mapping[str, Array], features: Array, valid: Array, xp: Any) -> Array:
    """Logits (N, K + 1) of each term's candidate parents, which see one another, and last of having none."""
    first = (features.reshape(-1, features.shape[-1]) @ w["first"] + w["first_bias"]).clip(min=0)  # (N·K, hidden)
    rivals = xp.amax(first.reshape(*valid.shape, -1) * valid[..., None], 1)
    second = (
        (first @ w["second"]).reshape(*valid.shape, -1) + (rivals @ w["rivals"] + w["second_bias"])[:, None]
    ).clip(min=0)
    logits = xp.where(valid, second @ w["out"] + features @ w["direct"], MASKED)
    none = (rivals @ w["none"] + w["none_bias"]).clip(min=0) @ w["none_out"]
    return xp.concatenate([logits, none[:, None]], 1)


def judge(w: Mapping[str, Array], features: Array, x: Array, y: Array, xp: Any) -> Array:
    """The logit (N,) that x is a y, from the pair's features and its two vectors."""
    inputs = xp.concatenate([features, x @ w["x"], y @ w["y"], (x @ w["cross_x"]) * (y @ w["cross_y"])], 1)
    first = (inputs @ w["first"] + w["first_bias"]).clip(min=0)
    return (first @ w["second"] + w["second_bias"]).clip(min=0) @ w["out"] + features @ w["direct"]
