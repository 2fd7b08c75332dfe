"""One encoder with the heads of all three jobs. Trees and parents each have a top layer of their own."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from accelerate.utils import send_to_device
from sklearn.linear_model import Ridge
from torch import Tensor, nn
from torch.nn import functional as F

from lexarbor.hierarchy.networks import Roles, roles
from lexarbor.hierarchy.training.loss import hierarchy_loss
from lexarbor.neural.encoder import mean_pool, pad, padding_bias
from lexarbor.sememes.training.network import Network

MEANING_WEIGHT = 3.0
"""Against a tree's loss of about 8. It keeps what a sentence encoder knows, which sememes alone would wear away."""
SENSE_SCALE = 20.0
OTHER_WORDS_WEIGHT = 0.5
"""Telling a sense from other words' senses is what carries over to entries that no corpus has."""
HEAD_RATE, RIDGE = 1e-3, 0.5
SPACE = 384
"""The width of the spaces of terms and of meanings, which all encoders share."""
ROLE_HIDDEN = 256
SHORT_SHARE = 0.6
"""Terms are read in two batches, bare words apart from definitions."""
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
    """A unit vector that starts as the direction of `into`, which starts as no change."""

    def __init__(self, width: int = SPACE) -> None:
        super().__init__()
        self.into, self.norm = nn.Linear(width, SPACE), nn.LayerNorm(SPACE)
        self.up, self.down = nn.Linear(SPACE, 2 * SPACE), nn.Linear(2 * SPACE, SPACE)
        nn.init.eye_(self.into.weight)
        for parameter in (self.into.bias, self.down.weight, self.down.bias):
            nn.init.zeros_(parameter)

    def forward(self, x: Tensor) -> Tensor:
        x = self.norm(self.into(x))
        return F.normalize((x + self.down(F.gelu(self.up(x)))).float(), dim=-1)


class TermHead(nn.Module):
    """From the trunk's states to a term's unit vector."""

    def __init__(self, layer: nn.Module, width: int) -> None:
        super().__init__()
        self.layer, self.into = layer, nn.Linear(width, SPACE)

    def forward(self, states: Tensor, mask: Tensor | None = None) -> Tensor:
        return F.normalize(self.into(mean_pool(self.layer(states, padding_bias(mask)), mask)).float(), dim=-1)


def in_parts(rows: Sequence[Sequence[int]]) -> dict[str, Any]:
    """Rows of any lengths, for `read_rows`: as padded parts, and each row's place among them."""
    order = torch.tensor([len(row) for row in rows]).argsort(stable=True)
    parts = [part.tolist() for part in order.tensor_split([int(SHORT_SHARE * len(rows))]) if len(part)]
    return {"parts": [pad([rows[i] for i in part]) for part in parts], "places": order.argsort()}


class AllJobs(nn.Module):
    def __init__(self, trees: Network) -> None:
        super().__init__()
        self.trees, width = trees, trees.reader.encoder.shape.width
        self.term, self.roles = TermHead(deepcopy(trees.reader.encoder.layers[-1]), width), role_weights(SPACE)
        self.meaning, self.word_in_context, self.sense = Adapter(width), Adapter(width), Adapter()

    def groups(self, encoder_rate: float) -> list[dict[str, Any]]:
        """The optimiser's groups of all but the tree network."""
        adapters = nn.ModuleList([self.meaning, self.word_in_context, self.sense])
        return [
            {"params": [*self.term.parameters()], "lr": encoder_rate},
            {"params": list(adapters.parameters()), "lr": HEAD_RATE},
            *role_groups(self.roles),
        ]

    @torch.no_grad()
    def start_spaces(self, rows: Sequence[Sequence[int]], meanings: Tensor, terms: Tensor) -> None:
        """Start the heads at the linear maps that best give these rows their vectors."""
        pooled, device = [], self.roles["up"].device
        for start in range(0, len(rows), 512):
            ids, mask = (x.to(device) for x in pad(rows[start : start + 512]))
            top = self.term.layer(states := self.trunk(ids, mask), padding_bias(mask))
            pooled.append(torch.stack([mean_pool(states, mask), mean_pool(top, mask)]).cpu())
        trunk, top = torch.cat(pooled, 1)
        for head, x, y in (
            (self.meaning, trunk, meanings),
            (self.word_in_context, trunk, meanings),
            (self.term, top, terms),
        ):
            ridge = Ridge(RIDGE * float(x.var(0).sum())).fit(x, y * SPACE**0.5 * 0.3)
            head.into.weight.copy_(torch.from_numpy(ridge.coef_))
            head.into.bias.copy_(torch.from_numpy(ridge.intercept_))

    def trunk(self, ids: Tensor, mask: Tensor) -> Tensor:
        """(B, T, width): the reading of a text that all jobs share."""
        return self.trees.reader.encoder(ids, mask, depth=-1)

    def read_rows(self, parts: list[tuple[Tensor, Tensor]], places: Tensor) -> Tensor:
        return torch.cat([self.term(self.trunk(ids, mask), mask) for ids, mask in parts])[places]

    @torch.no_grad()
    def term_vectors(self, rows: Sequence[Sequence[int]]) -> Tensor:
        chunks = (in_parts(rows[start : start + 2048]) for start in range(0, len(rows), 2048))
        return torch.cat([self.read_rows(**send_to_device(chunk, self.roles["up"].device)) for chunk in chunks])

    def roles_of(self, vectors: Tensor) -> Roles:
        with torch.autocast(vectors.device.type, enabled=False):
            return roles(dict(self.roles), vectors, torch.cat)

    def sense_logits(self, ids: Tensor, mask: Tensor, spans: Tensor, meanings: Tensor) -> Tensor:
        """(words, senses). `spans` has each word's row, and its first piece and the one after its last."""
        sums, (row, start, end) = F.pad(self.trunk(ids, mask).float().cumsum(1), (0, 0, 1, 0)), spans.T
        words = self.word_in_context((sums[row, end] - sums[row, start]) / (end - start)[:, None])
        return SENSE_SCALE * (words @ self.sense(meanings.float()).T).float()

    def forward(self, job: str, **batch: Any) -> Tensor:
        losses: dict[str, Any] = {"trees": self.tree_loss, "parents": self.parent_loss, "senses": self.sense_loss}
        return losses.get(job, self.term_loss)(**batch)

    def tree_loss(
        self, ids: Tensor, mask: Tensor, meanings: Tensor | None = None, terms: Tensor | None = None, **gold: Any
    ) -> Tensor:
        """`meanings` and `terms` have the unit vectors to match, or zeros for a row that has none."""
        read = self.trees.reader(states := self.trunk(ids, mask), mask)
        loss = self.trees.loss(read, mask, **gold)
        if meanings is not None:
            loss = loss + MEANING_WEIGHT * _distance(self.meaning(mean_pool(states, mask)), meanings)
        return loss if terms is None else loss + TERM_WEIGHT * _distance(self.term(states, mask), terms)

    def term_loss(self, rows: dict[str, Any], terms: Tensor) -> Tensor:
        return TERM_WEIGHT * _distance(self.read_rows(**rows), terms)

    def parent_loss(self, rows: dict[str, Any], distance: Tensor, weight: Tensor) -> Tensor:
        read = self.roles_of(self.read_rows(**rows))
        with torch.autocast(distance.device.type, enabled=False):
            return hierarchy_loss(read, distance.long(), weight.float())

    def sense_loss(self, options: Tensor, prior: Tensor, right: Tensor, **batch: Tensor) -> Tensor:
        """`options` (words, K) are the columns of a word's senses. `prior` has their log odds."""
        logits = self.sense_logits(**batch)
        own = logits.gather(1, options)

        def loss(rivals: Tensor, scores: Tensor) -> Tensor:
            return (rivals.logsumexp(1) - scores.masked_fill(~right, -1e4).logsumexp(1)).mean()

        return loss(own + prior, own + prior) + OTHER_WORDS_WEIGHT * loss(logits, own)


def _distance(vectors: Tensor, wanted: Tensor) -> Tensor:
    return (wanted.float().norm(dim=1) - (vectors * wanted).sum(1)).mean()
