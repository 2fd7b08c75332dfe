"""One encoder with the heads of all three jobs. Trees and parents each have a top layer of their own."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexarbor.hierarchy.roles import Roles, roles
from lexarbor.hierarchy.training.encoder import hierarchy_loss, role_groups, role_weights
from lexarbor.neural.encoder import Trunk, mean_pool, pad, padding_bias
from lexarbor.sememes.training.network import Network

MEANING_WEIGHT = 3.0
"""Against a tree's loss of about 8. It keeps what a sentence encoder knows, which sememes alone would wear away."""
SENSE_SCALE = 20.0
OTHER_WORDS_WEIGHT = 0.5
"""Telling a sense from other words' senses is what carries over to entries that no corpus has."""
HEAD_RATE, TOP_RATE = 1e-3, 2e-4
MOST_PADDING = 80


class Adapter(nn.Module):
    """A unit vector that starts as its input's direction."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.up, self.down = nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.Linear(2 * width, width)
        nn.init.zeros_(self.down.weight)
        nn.init.zeros_(self.down.bias)

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(x)
        return F.normalize((x + self.down(F.gelu(self.up(x)))).float(), dim=-1)


class AllJobs(nn.Module):
    def __init__(self, trees: Network) -> None:
        super().__init__()
        self.trees, width = trees, trees.reader.encoder.shape.width
        self.parent_layer, self.roles = deepcopy(trees.reader.encoder.layers[-1]), role_weights(width)
        self.meaning, self.word_in_context, self.sense = Adapter(width), Adapter(width), Adapter(width)

    def groups(self) -> list[dict[str, Any]]:
        """The optimiser's groups of all but the tree network."""
        adapters = nn.ModuleList([self.meaning, self.word_in_context, self.sense])
        return [
            {"params": list(self.parent_layer.parameters()), "lr": TOP_RATE},
            {"params": list(adapters.parameters()), "lr": HEAD_RATE},
            *role_groups(self.roles),
        ]

    def trunk(self, ids: Tensor, mask: Tensor) -> Tensor:
        """(B, T, width): the reading of a text that all jobs share."""
        return Trunk(self.trees.reader.encoder)(ids, mask)

    def term_vectors(self, states: Tensor, mask: Tensor) -> Tensor:
        return F.normalize(mean_pool(self.parent_layer(states, padding_bias(mask)), mask), dim=-1)

    def read_terms(self, rows: Sequence[Sequence[int]]) -> Roles:
        """Rows of any lengths, run in a few batches with little padding."""
        order = sorted(range(len(rows)), key=lambda i: len(rows[i]))
        parts: list[list[Sequence[int]]] = [[]]
        for i in order:
            if len(parts[-1]) == 256 or sum(len(rows[i]) - len(row) for row in parts[-1]) > MOST_PADDING:
                parts.append([])
            parts[-1].append(rows[i])
        device = self.roles["up"].device
        padded = [[x.to(device) for x in pad(part)] for part in parts]
        vectors = torch.cat([self.term_vectors(self.trunk(ids, mask), mask) for ids, mask in padded])
        with torch.autocast(device.type, enabled=False):
            return roles(dict(self.roles), vectors[torch.tensor(order).argsort()], torch.cat)

    def sense_logits(self, ids: Tensor, mask: Tensor, spans: Tensor, meanings: Tensor) -> Tensor:
        """(words, senses). `spans` (words, B·T) averages each word's pieces."""
        words = self.word_in_context(spans @ self.trunk(ids, mask).flatten(0, 1).float())
        return SENSE_SCALE * (words @ self.sense(meanings).T).float()

    def forward(self, job: str, **batch: Any) -> Tensor:
        losses: dict[str, Any] = {"trees": self.tree_loss, "parents": self.parent_loss, "senses": self.sense_loss}
        return losses[job](**batch)

    def tree_loss(self, ids: Tensor, mask: Tensor, meanings: Tensor, **gold: Any) -> Tensor:
        """`meanings` has a unit vector from `Meanings`, or zeros for a row that has none."""
        read = self.trees.reader(states := self.trunk(ids, mask), mask)
        meant = (self.meaning(mean_pool(states, mask)) * meanings).sum(1)
        return self.trees.loss(read, mask, **gold) + MEANING_WEIGHT * (meanings.norm(dim=1) - meant).mean()

    def parent_loss(self, rows: list[list[int]], distance: Tensor, weight: Tensor) -> Tensor:
        read = self.read_terms(rows)
        with torch.autocast(distance.device.type, enabled=False):
            return hierarchy_loss(read, distance, weight)

    def sense_loss(self, prior: Tensor, right: Tensor, **batch: Tensor) -> Tensor:
        """`prior` (words, senses) is a word's log odds of each of its senses, and far below 0 for any other."""
        logits = self.sense_logits(**batch)

        def loss(scores: Tensor) -> Tensor:
            return (scores.logsumexp(1) - scores.masked_fill(~right, -1e4).logsumexp(1)).mean()

        return loss(logits + prior) + OTHER_WORDS_WEIGHT * loss(logits)
