"""Telling a term's parent among its neighbours: the batches, and their loss."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.networks import Roles
from lexarbor.hierarchy.training.concepts import Concepts, is_taxon

GROUP = 28

Member = tuple[str, str, str]
"""A concept's id, the word that names it, and its gloss or nothing."""


def hierarchy_loss(read: Roles, distance: Tensor, weight: Tensor) -> Tensor:
    """`distance` (N, N) counts the steps up from row to column, 0 if none lead there. Pairs of `weight` 0 are left out.

    A term's parent is its nearest ancestor in the batch, or the extra class "none".
    """
    above = (distance > 0) & (weight > 0)
    nearest = above & (distance == distance.masked_fill(~above, 99).amin(1, keepdim=True))
    logits = F.pad((read.child @ read.parent.T).masked_fill(weight == 0, -1e4), (0, 1))
    wanted = torch.cat([nearest, ~nearest.any(1, keepdim=True)], 1)
    direct = logits.logsumexp(1) - logits.masked_fill(~wanted, -1e4).logsumexp(1)
    anywhere = F.binary_cross_entropy_with_logits(read.below @ read.above.T, above.float(), weight, reduction="sum")
    return direct.mean() + 0.3 * anywhere / len(distance)


def neighbourhoods(
    concepts: Concepts, rng: np.random.Generator, names: int = 25, rare_share: float = 0.25
) -> list[list[str]]:
    """The graph in a random depth-first order, cut into groups. Each class brings at most `names` articles."""
    order: dict[str, None] = {}
    stack = [""]
    while stack:
        key = stack.pop()
        children = [concepts.children[key][i] for i in rng.permutation(len(concepts.children[key]))]
        articles = [child for child in children if child.startswith("wiki:")]
        chosen = set(articles[: names + len(articles) // 20])
        for child in children:
            if child not in order and (child in chosen or not child.startswith("wiki:")):
                stack.append(child)
        order[key] = None
    # Latin names of genera and families are a tenth of WordNet's nouns, and few users' terms.
    rare = {
        key
        for key in order
        if key and (key.endswith("-v") or is_taxon(concepts.nodes[key])) and rng.random() >= rare_share
    }
    keys = [key for key in order if key and key not in rare]
    return [keys[start : start + GROUP] for start in range(0, len(keys), GROUP)]


def targets(concepts: Concepts, leakage: Leakage, batch: list[list[Member]]) -> dict[str, Tensor]:
    members = [member for group in batch for member in group]
    group = np.repeat(np.arange(len(batch)), [len(members) for members in batch])
    keys, words = [key for key, _, _ in members], [word for _, word, _ in members]
    distance, places = concepts.distances(keys), parents_of((word, i) for i, word in enumerate(words))
    weight = np.where(group[:, None] == group, 1.0, 0.25)
    weight[distance > 3] *= 0.4  # the top of the hierarchy is above everything, and would drown the rest
    concept = np.unique(keys, return_inverse=True)[1]
    weight[concept[:, None] == concept] = 0
    for i, word in enumerate(words):
        for listed in places.keys() & leakage.partners.get(word, set()):
            weight[i, places[listed]] = 0
    return {"distance": torch.tensor(distance), "weight": torch.tensor(weight, dtype=torch.float32)}
