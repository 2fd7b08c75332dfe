"""One encoder with the heads of all three jobs. Trees and parents each have a top layer of their own."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexarbor.hierarchy.networks import Roles, roles
from lexarbor.hierarchy.training.loss import hierarchy_loss
from lexarbor.neural.encoder import Trunk, mean_pool, pad, padding_bias
from lexarbor.sememes.training.network import Network

MEANING_WEIGHT = 3.0
"""Against a tree's loss of about 8. It keeps what a sentence encoder knows, which sememes alone would wear away."""
SENSE_SCALE = 20.0
OTHER_WORDS_WEIGHT = 0.5
"""Telling a sense from other words' senses is what carries over to entries that no corpus has."""
HEAD_RATE, TOP_RATE = 1e-3, 2e-4
MOST_PADDING, ROLE_HIDDEN = 80, 256
TERM_WEIGHT = 6.0


def role_weights(width: int) -> nn.ParameterDict:
    """At the start every role is the term's own direction, so a pair's score is the pretrained similarity."""
    return nn.ParameterDict(
        {
            "up": torch.randn(width, ROLE_HIDDEN) * 0.7,
            "up_bias": torch.zeros(ROLE_HIDDEN),
            "down": torch.zeros(4, ROLE_HIDDEN, width),
            "prior": torch.zeros(ROLE_HIDDEN, 4),
            "prior_bias": torch.tensor([-2.0, -2.0, -4.5, -4.5]),
        }
    )


def role_groups(weights: nn.ParameterDict) -> list[dict[str, Any]]:
    rates = {"up": 8e-3, "up_bias": 3e-3, "down": 1.5e-4, "prior": 3e-3, "prior_bias": 3e-3}
    return [{"params": [weights[name]], "lr": peak} for name, peak in rates.items()]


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


class TermHead(nn.Module):
    """From the trunk's states to a term's unit vector."""

    def __init__(self, layer: nn.Module) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        return F.normalize(mean_pool(self.layer(states, padding_bias(mask)), mask), dim=-1)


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
        return TermHead(self.parent_layer)(states, mask)

    def read_rows(self, rows: Sequence[Sequence[int]]) -> Tensor:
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
        return vectors[torch.tensor(order).argsort()]

    def read_terms(self, rows: Sequence[Sequence[int]]) -> Roles:
        vectors = self.read_rows(rows)
        with torch.autocast(vectors.device.type, enabled=False):
            return roles(dict(self.roles), vectors, torch.cat)

    def sense_logits(self, ids: Tensor, mask: Tensor, spans: Tensor, meanings: Tensor) -> Tensor:
        """(words, senses). `spans` (words, B·T) averages each word's pieces."""
        words = self.word_in_context(spans @ self.trunk(ids, mask).flatten(0, 1).float())
        return SENSE_SCALE * (words @ self.sense(meanings).T).float()

    def forward(self, job: str, **batch: Any) -> Tensor:
        losses: dict[str, Any] = {"trees": self.tree_loss, "parents": self.parent_loss, "senses": self.sense_loss}
        return (losses | {"terms": self.term_loss})[job](**batch)

    def tree_loss(
        self, ids: Tensor, mask: Tensor, meanings: Tensor, terms: Tensor | None = None, **gold: Any
    ) -> Tensor:
        """`meanings` and `terms` have the unit vectors to match, or zeros for a row that has none."""
        read = self.trees.reader(states := self.trunk(ids, mask), mask)
        loss = self.trees.loss(read, mask, **gold)
        loss = loss + MEANING_WEIGHT * _distance(self.meaning(mean_pool(states, mask)), meanings)
        return loss if terms is None else loss + TERM_WEIGHT * _distance(self.term_vectors(states, mask), terms)

    def term_loss(self, rows: list[list[int]], terms: Tensor) -> Tensor:
        return TERM_WEIGHT * _distance(self.read_rows(rows), terms)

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


def _distance(vectors: Tensor, wanted: Tensor) -> Tensor:
    return (wanted.norm(dim=1) - (vectors * wanted).sum(1)).mean()
