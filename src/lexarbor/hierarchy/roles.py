"""From a term's vector to its four roles, whose dot products score pairs.

These functions use only what numpy arrays and torch tensors share, so training and inference run the same code.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

Array = Any
SCALE = 16.0
"""From a cosine to a logit."""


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


def unit(x: Array) -> Array:
    return x / ((x * x).sum(-1)[..., None] + 1e-12) ** 0.5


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
