"""A BERT encoder, written out so that it trains fast on a CPU and exports to a small graph."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional as F

from lexarbor.errors import DataError
from lexarbor.hub import fetch, is_repository
from lexarbor.neural.quantising import CodedEmbedding


@dataclass(frozen=True)
class EncoderShape:
    vocabulary: int
    width: int
    layers: int
    heads: int
    hidden: int
    positions: int = 512
    code_bytes: int = 0
    """Above 0, the vocabulary is a `CodedEmbedding` of so many bytes a piece."""
    common_pieces: int = 0


class Layer(nn.Module):
    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.heads, self.width = shape.heads, shape.width
        self.query, self.key, self.value, self.mix = (nn.Linear(shape.width, shape.width) for _ in range(4))
        self.up, self.down = nn.Linear(shape.width, shape.hidden), nn.Linear(shape.hidden, shape.width)
        self.norm1, self.norm2 = nn.LayerNorm(shape.width, eps=1e-12), nn.LayerNorm(shape.width, eps=1e-12)
        self.dropout = nn.Dropout(0.0)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        q, k, v = (split_heads(part(x), self.heads, self.width) for part in (self.query, self.key, self.value))
        x = self.norm1(x + self.dropout(self.mix(attend(q, k, v, mask, (self.width // self.heads) ** -0.5)[0])))
        return self.norm2(x + self.dropout(self.down(F.gelu(self.up(x)))))


def split_heads(x: Tensor, heads: int, width: int) -> Tensor:
    """(B, T, width) -> (B, heads, T, width / heads)"""
    return x.reshape(x.shape[0], -1, heads, width // heads).transpose(1, 2)


def attend(q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None, scale: float) -> tuple[Tensor, Tensor]:
    """Attention with its heads joined again, (B, T, width), and its weights, (B, heads, T, S)."""
    scores = q @ k.transpose(-1, -2) * scale
    weights = (scores if bias is None else scores + bias).softmax(-1)
    return (weights @ v).transpose(1, 2).flatten(2), weights


def padding_bias(mask: Tensor | None) -> Tensor | None:
    return None if mask is None else torch.where(mask, 0.0, -1e4)[:, None, None]


class Encoder(nn.Module):
    """Token ids (B, T) to vectors (B, T, width). Word embeddings are frozen, and dropout starts at 0:
    on a CPU, drawing its masks costs about as much as the matrix products."""

    def __init__(self, shape: EncoderShape) -> None:
        super().__init__()
        self.shape = shape
        self.words: nn.Module = (
            CodedEmbedding(shape.vocabulary, shape.width, shape.code_bytes, shape.common_pieces)
            if shape.code_bytes
            else nn.Embedding(shape.vocabulary, shape.width).requires_grad_(False)
        )
        self.positions = nn.Embedding(shape.positions, shape.width).requires_grad_(False)
        self.norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def forward(self, ids: Tensor, mask: Tensor | None = None, depth: int | None = None) -> Tensor:
        """`mask` (B, T) is true on real tokens; rows of one length need none. `depth` stops below the top layer."""
        x = self.norm(self.words(ids) + self.positions(torch.arange(ids.shape[1], device=ids.device)))
        bias = padding_bias(mask)
        if torch.is_autocast_enabled(x.device.type):  # a float32 residual stream would be cast at every product
            x = x.to(torch.get_autocast_dtype(x.device.type))
            bias = None if bias is None else bias.to(x.dtype)
        for layer in list(self.layers)[:depth]:
            x = layer(x, bias)
        return x


class Trunk(nn.Module):
    """All but an encoder's top layer: the reading of a text that every job shares."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.encoder(ids, mask, depth=-1)


def mean_pool(x: Tensor, mask: Tensor | None) -> Tensor:
    return x.float().mean(1) if mask is None else (x.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def pad(rows: Sequence[Sequence[int]], value: int = 0) -> tuple[Tensor, Tensor]:
    """Rows as one tensor, and its mask."""
    longest = max(map(len, rows))
    ids = torch.tensor([[*row, *[value] * (longest - len(row))] for row in rows], dtype=torch.long)
    return ids, torch.arange(longest) < torch.tensor([len(row) for row in rows])[:, None]


_BERT_NAMES = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm2": "output.LayerNorm",
}


def find_pretrained(name: str) -> Path:
    """transformers is given only folders. With a name it asks the hub at every load, and may order a conversion."""
    if Path(name).is_dir():
        return Path(name)
    if not (is_repository(name) or re.fullmatch(r"bert-(base|large)-[\w-]+", name)):  # Google's go without an owner
        raise DataError(f"cannot load the encoder {name}: no such folder")
    vocabularies = ["tokenizer.json", "vocab.txt"]
    return fetch(
        name,
        ["config.json", "model*.safetensors*", "*token*.json", "*.model", *vocabularies],
        lambda folder: any(folder.glob("*.safetensors")) and any((folder / file).exists() for file in vocabularies),
    )


def load_pretrained(
    name: str, keep: Callable[[str], bool] | None = None, layers: int | None = None, positions: int = 256
) -> tuple[Encoder, Tokenizer]:
    """A BERT-architecture model from a folder or the Hugging Face hub.

    `keep` prunes the vocabulary to the pieces that it accepts; `layers` keeps only the lowest ones.
    """
    folder = find_pretrained(name)
    from transformers import AutoModel, AutoTokenizer

    try:
        source = AutoModel.from_pretrained(folder, use_safetensors=True, local_files_only=True)
        pieces = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        tokenizer = Tokenizer.from_str(pieces.backend_tokenizer.to_str())
    except (OSError, ValueError) as error:
        raise DataError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from error
    config, weights = source.config, source.state_dict()
    if config.model_type != "bert":
        raise DataError(f"{name} is a {config.model_type} model; the encoder must have BERT's architecture")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    words = weights["embeddings.word_embeddings.weight"]
    if keep:
        tokenizer, kept = prune(tokenizer, keep)
        words = words[kept]
    places = weights["embeddings.position_embeddings.weight"][:positions]
    layers = layers or config.num_hidden_layers
    state = {
        "words.weight": words,
        "positions.weight": places + weights["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for i in range(layers):
            for ours, theirs in _BERT_NAMES.items():
                state[f"layers.{i}.{ours}.{kind}"] = weights[f"encoder.layer.{i}.{theirs}.{kind}"]
    heads, hidden = config.num_attention_heads, config.intermediate_size
    encoder = Encoder(EncoderShape(len(words), config.hidden_size, layers, heads, hidden, len(places)))
    encoder.load_state_dict(state)
    return encoder, tokenizer


def prune(tokenizer: Tokenizer, keep: Callable[[str], bool]) -> tuple[Tokenizer, list[int]]:
    """A WordPiece or Unigram tokenizer with the special pieces and those that `keep` accepts, and their old ids."""
    spec = json.loads(tokenizer.to_str())
    special = {token["content"] for token in spec["added_tokens"]}
    pieces = sorted((old, piece) for piece, old in tokenizer.get_vocab().items() if piece in special or keep(piece))
    kept, new_id = [old for old, _ in pieces], {piece: i for i, (_, piece) in enumerate(pieces)}
    model = spec["model"]
    if model["type"] == "Unigram":
        model["unk_id"] = kept.index(model["unk_id"])
        model["vocab"] = [model["vocab"][old] for old in kept]
    else:
        model["vocab"] = new_id
    for token in spec["added_tokens"]:
        token["id"] = new_id[token["content"]]
    for token in spec["post_processor"].get("special_tokens", {}).values():
        token["ids"] = [new_id[piece] for piece in token["tokens"]]
    return Tokenizer.from_str(json.dumps(spec)), kept
