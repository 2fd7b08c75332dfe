"""Stage 1: fine-tune an English sentence encoder to tell a term's parent among its neighbours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.roles import Roles, roles, unit
from lexarbor.hierarchy.terms import reading
from lexarbor.hierarchy.training.sources import Concepts, is_taxon
from lexarbor.neural.encoder import Encoder, mean_pool, pad

GROUP = 28
BATCH_TOKENS = 1300
TRAINING_TOKENS = 26
HIDDEN = 256

Member = tuple[str, str, str]
"""A concept's id, the word that names it, and its gloss or nothing."""


class Reader(nn.Module):
    """Token ids to a unit vector: the graph that is exported."""

    def __init__(self, encoder: Encoder, out: nn.Module | None = None) -> None:
        super().__init__()
        self.encoder, self.out = encoder, out or nn.Identity()

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        return unit(self.out(mean_pool(self.encoder(ids, mask), mask)).float())

    def read(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """Rows of any lengths, run in a few batches with little padding."""
        order = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        parts: list[list[Sequence[int]]] = [[]]
        for i in order:
            waste = sum(len(rows[i]) - len(row) for row in parts[-1])
            parts += [[]] * (waste > 60 or len(parts[-1]) > 255)
            parts[-1].append(rows[i])
        return torch.cat([self(*pad(part)) for part in parts])[torch.tensor(order).argsort()]


def token_rows(tokenizer: Tokenizer, texts: list[str], limit: int = TRAINING_TOKENS) -> list[list[int]]:
    rows = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    return [row if len(row) <= limit else [*row[: limit - 1], row[-1]] for row in rows]


def role_weights(width: int) -> nn.ParameterDict:
    """At the start every role is the term's own direction, so a pair's score is the pretrained similarity."""
    return nn.ParameterDict(
        {
            "up": torch.randn(width, HIDDEN) * 0.7,
            "up_bias": torch.zeros(HIDDEN),
            "down": torch.zeros(4, HIDDEN, width),
            "prior": torch.zeros(HIDDEN, 4),
            "prior_bias": torch.tensor([-2.0, -2.0, -4.5, -4.5]),
        }
    )


def role_groups(weights: nn.ParameterDict, rate: float = 1.0) -> list[dict[str, Any]]:
    rates = {"up": 8e-3, "up_bias": 3e-3, "down": 1.5e-4, "prior": 3e-3, "prior_bias": 3e-3}
    return [{"params": [weights[name]], "lr": peak * rate} for name, peak in rates.items()]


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


class Student(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.reader, self.roles = Reader(encoder), role_weights(encoder.shape.width)

    def forward(self, rows: list[list[int]], distance: Tensor, weight: Tensor) -> Tensor:
        vectors = self.reader.read(rows)
        with torch.autocast(vectors.device.type, enabled=False):
            return hierarchy_loss(roles(dict(self.roles), vectors, torch.cat), distance, weight)

    def groups(self) -> list[dict[str, Any]]:
        return [{"params": self.reader.encoder.layers.parameters(), "lr": 1.6e-4}, *role_groups(self.roles)]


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


def batches(concepts: Concepts, rng: np.random.Generator, defined: float = 0.33) -> list[list[list[Member]]]:
    """One pass. Each group comes with most of its ancestors, and the share `defined` of groups with definitions."""
    groups = neighbourhoods(concepts, rng)
    result: list[list[list[Member]]] = [[]]
    size = 0.0
    for i in rng.permutation(len(groups)):
        above = {key: steps for member in groups[i] for key, steps in concepts.ancestors(member).items()}
        near = {parent for member in groups[i] for parent in concepts.nodes[member].parents}.union(groups[i])
        keys = dict.fromkeys(groups[i] + [key for key in above if rng.random() < (0.95 if key in near else 0.6)])
        share = 0.92 if rng.random() < defined else 0.0
        members = []
        for key in keys:
            node = concepts.nodes[key]
            word = node.words[0 if rng.random() < 0.7 else rng.integers(len(node.words))]
            members.append((key, word, node.gloss if key in near and rng.random() < share else ""))
        if size > BATCH_TOKENS:
            result.append([])
            size = 0
        result[-1].append(members)
        size += sum(4.7 + min(20, len(gloss) / 4.5) for _, _, gloss in members)
    return result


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


def collate(concepts: Concepts, leakage: Leakage, tokenizer: Tokenizer, batch: list[list[Member]]) -> dict[str, Any]:
    texts = [reading(word, gloss) for group in batch for _, word, gloss in group]
    return {"rows": token_rows(tokenizer, texts), **targets(concepts, leakage, batch)}
