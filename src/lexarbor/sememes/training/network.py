"""The sememe network: an encoder, two classifiers over its mean vector, and a decoder with tree attention."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lexarbor.neural.encoder import Encoder, Trunk, attend, mean_pool, padding_bias, split_heads
from lexarbor.sememes.decoding import MAX_FIXED_NODES
from lexarbor.sememes.vocabulary import BACK_ID, Vocabulary

PLACES = 2 * MAX_FIXED_NODES + 2  # bounds a token's position, its depth, and half of any distance
COSINE_SCALE = 20.0
IGNORED = -100


@dataclass(frozen=True)
class DecoderShape:
    width: int = 256
    layers: int = 2
    heads: int = 4
    hidden: int = 512
    embedding: int = 256
    positions: str = "depth"
    """`depth` or `order`, in an attention term of their own (equation 6); or `added` to the input (equation 5)."""
    distance_bias: bool = True
    tree_reading: bool = False
    """Tree-aware attention over the definition: a node's depth also scores each token's position."""
    classifiers: bool = True
    """Label and path classifiers. The first is the decoder's prior, and the second helps to choose a tree."""


class Block(nn.Module):
    def __init__(self, shape: DecoderShape) -> None:
        super().__init__()
        width, self.shape = shape.width, shape
        self.query, self.key, self.value, self.mix, self.ask, self.take = (nn.Linear(width, width) for _ in range(6))
        self.up, self.down = nn.Linear(width, shape.hidden), nn.Linear(shape.hidden, width)
        self.norm1, self.norm2, self.norm3 = (nn.LayerNorm(width) for _ in range(3))
        self.dropout = nn.Dropout(0.0)

    def forward(
        self, x: Tensor, tree_bias: Tensor, memory: list[Tensor], memory_bias: Tensor | None, past: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        heads, width = self.shape.heads, self.shape.width
        normed = self.norm1(x)
        q, k, v = (split_heads(part(normed), heads, width) for part in (self.query, self.key, self.value))
        if past:
            k, v = torch.cat([past[0], k], 2), torch.cat([past[1], v], 2)
        terms = 1 if self.shape.positions == "added" else 2
        x = x + self.dropout(self.mix(attend(q, k, v, tree_bias, (terms * width / heads) ** -0.5)[0]))
        q = split_heads(self.ask(self.norm2(x)), heads, width)
        x = x + self.dropout(self.take(attend(q, memory[0], memory[1], memory_bias, (width / heads) ** -0.5)[0]))
        return x + self.dropout(self.down(F.relu(self.up(self.norm3(x))))), [k, v]


class Decoder(nn.Module):
    def __init__(self, shape: DecoderShape, labels: int, roles: int, text_positions: int) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.labels = nn.Embedding(labels, shape.embedding)
        self.into, self.unplaced = nn.Linear(shape.embedding, width), nn.Linear(shape.embedding, width, bias=False)
        self.place_query, self.place_key = nn.Embedding(PLACES, width), nn.Embedding(PLACES, width)
        self.distance = nn.Embedding(2 * PLACES, shape.heads)
        if shape.tree_reading:
            self.depth_query, self.text_key = nn.Embedding(PLACES, width), nn.Embedding(text_positions, width)
        self.blocks = nn.ModuleList(Block(shape) for _ in range(shape.layers))
        self.norm, self.out = nn.LayerNorm(width), nn.Linear(width, shape.embedding)
        self.next_label, self.role = nn.Linear(shape.embedding, labels), nn.Linear(width, roles)
        for table in self.children():
            if isinstance(table, nn.Embedding):
                nn.init.normal_(table.weight, std=0.02 if table is self.distance else 0.3)

    def untied(self, queries: Tensor, keys: Tensor) -> Tensor:
        """The positional term of equation 6, (H, heads, T, S)."""
        q, k = (split_heads(x, self.shape.heads, self.shape.width) for x in (queries, keys))
        return q @ k.transpose(-1, -2) / math.sqrt(2 * self.shape.width / self.shape.heads)

    def forward(
        self,
        tokens: Tensor,  # (H, T): the last T of the S tokens so far
        left: Tensor,  # (H, T, n): fixed nodes not yet placed, padded with BACK
        depth: Tensor,  # (H, S)
        distance: Tensor,  # (H, T, S)
        bias: Tensor,  # (H, T or 1, labels): added to the logits
        row: Tensor,  # (H,): each hypothesis's row of the memory
        memory: Tensor,  # (B * 2 * layers, heads, text, head width): keys and values
        parent: Tensor | None = None,  # (H,): each hypothesis's row of the past
        past: Tensor | None = None,  # laid out like the memory, for the S - T tokens before
        text_mask: Tensor | None = None,  # (B, text): false where the memory is padding
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Log probabilities of the next token, scores of this token's role, and the new past."""
        shape, slots = self.shape, 2 * self.shape.layers
        unplaced = (self.labels(left) * (left != BACK_ID)[..., None]).sum(2)
        x = self.into(self.labels(tokens)) + self.unplaced(unplaced)
        order = torch.arange(depth.shape[1], device=depth.device)
        place = depth if shape.positions == "depth" else order.expand_as(depth)
        new = slice(-1, None) if past is not None else slice(None)
        tree_bias = torch.where(order[new, None] >= order, 0.0, -1e4)
        if shape.positions == "added":
            x = x + self.place_key(place[:, new])
        else:  # computed once and shared by all layers (equation 7)
            tree_bias = tree_bias + self.untied(self.place_query(place[:, new]), self.place_key(place))
        if shape.distance_bias:
            tree_bias = tree_bias + self.distance(distance).permute(0, 3, 1, 2)
        memory_bias = padding_bias(None if text_mask is None else text_mask[row])
        if shape.tree_reading:
            text = self.text_key(torch.arange(memory.shape[2], device=depth.device))[None]
            reading = self.untied(self.depth_query(depth[:, new]), text)
            memory_bias = reading if memory_bias is None else reading + memory_bias
        present = []
        for i, block in enumerate(self.blocks):
            own = (2 * i, 2 * i + 1)
            before = [] if past is None or parent is None else [past.index_select(0, parent * slots + j) for j in own]
            x, pair = block(x, tree_bias, [memory.index_select(0, row * slots + j) for j in own], memory_bias, before)
            present += pair
        x = self.norm(x)
        logits = self.next_label(self.out(x)).float() + bias
        return logits.log_softmax(-1), self.role(x).float(), torch.stack(present, 1).flatten(0, 1)


class Reader(nn.Module):
    """Everything that is computed once for a definition."""

    def __init__(self, encoder: Encoder, shape: DecoderShape, labels: int, paths: int) -> None:
        super().__init__()
        self.encoder, self.shape, width = encoder, shape, encoder.shape.width
        self.memory_norm, self.memory = nn.LayerNorm(width), nn.Linear(width, 2 * shape.layers * shape.width)
        self.centre = nn.Parameter(torch.zeros(width))
        self.label_classes, self.path_classes = nn.Linear(width, labels), nn.Linear(width, paths)

    def vector(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return F.normalize(mean_pool(states, mask) - self.centre, dim=-1)

    def forward(self, states: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """A unit vector, log probabilities of labels and of root paths, the decoder's prior, and its memory.

        `states` come from the encoder's `Trunk`.
        """
        states = self.encoder.layers[-1](states, padding_bias(mask))
        vector, shape = self.vector(states, mask), self.shape
        scale = COSINE_SCALE * shape.classifiers
        labels, paths = (
            (head(vector).float() * scale).log_softmax(-1) for head in (self.label_classes, self.path_classes)
        )
        slots = 2 * shape.layers
        memory = split_heads(self.memory(self.memory_norm(states)), slots * shape.heads, slots * shape.width)
        memory = memory.reshape(-1, shape.heads, memory.shape[2], shape.width // shape.heads)
        prior = F.pad(labels[:, 1:] - labels.amax(-1, keepdim=True), (1, 0))  # 0 for the likeliest label and BACK
        return vector, labels, paths, prior, memory


class Network(nn.Module):
    def __init__(self, encoder: Encoder, shape: DecoderShape, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.reader = Reader(encoder, shape, len(vocabulary.labels), len(vocabulary.paths))
        self.decoder = Decoder(shape, len(vocabulary.labels), len(vocabulary.roles), encoder.shape.positions)

    def forward(self, ids: Tensor, mask: Tensor, **targets: Any) -> Tensor:
        return self.loss(self.reader(Trunk(self.reader.encoder)(ids, mask), mask), mask, **targets)

    def loss(
        self,
        read: tuple[Tensor, ...],
        mask: Tensor,
        classes: list[dict[str, Tensor]],
        vague: Tensor,
        groups: list[dict[str, Any]],
    ) -> Tensor:
        """The loss of a batch. Its trees come in groups of like size, so that little is padding.

        `classes` has each row's labels, then its paths, as `ids` and `shares`. A `vague` row should favour none.
        """
        _, labels, paths, prior, memory = read
        loss = torch.zeros((), device=mask.device)
        for scores, wanted in zip((labels, paths), classes, strict=True) if self.reader.shape.classifiers else ():
            loss = loss - (scores.gather(1, wanted["ids"]) * wanted["shares"]).sum() - (scores.mean(1) * vague).sum()
        for group in groups:
            row, target = group["row"], group["target"]
            bias = prior.index_select(0, row)[:, None]
            if group["left"].shape[2] > 1:
                allowed = torch.full((*target.shape, bias.shape[2]), -1e4, device=mask.device)
                bias = bias + allowed.scatter_(2, group["left"], 0.0)
            inputs = (group[name] for name in ("tokens", "left", "depth", "distance"))
            log_probs, roles, _ = self.decoder(*inputs, bias, row, memory, text_mask=mask)
            tree = F.nll_loss(log_probs.flatten(0, 1), target.flatten(), reduction="none")
            role = F.cross_entropy(roles.flatten(0, 1), group["role"].flatten(), reduction="none")
            loss = loss + ((tree + 0.5 * role).view_as(target).sum(1) * group["weight"]).sum()
        return loss / len(mask)
