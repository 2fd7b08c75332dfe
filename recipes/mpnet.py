"""The teachers' pretrained encoder. It is BERT's, but for a bias of attention by the distance between tokens."""

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from lexarbor.neural.encoder import Encoder, EncoderShape, Layer, find_pretrained, load_pretrained

NAME = "sentence-transformers/all-mpnet-base-v2"
POSITIONS = 512
_NAMES = {
    "query": "attention.attn.q",
    "key": "attention.attn.k",
    "value": "attention.attn.v",
    "mix": "attention.attn.o",
    "norm1": "attention.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "norm2": "output.LayerNorm",
}


class DistanceLayer(Layer):
    by_distance: Tensor

    def __init__(self, shape: EncoderShape, by_distance: Tensor) -> None:
        super().__init__(shape)
        self.register_buffer("by_distance", by_distance, persistent=False)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        bias = self.by_distance[:, :, : x.shape[1], : x.shape[1]]
        return super().forward(x, bias if mask is None else bias + mask)


@torch.no_grad()
def load_mpnet() -> tuple[Encoder, Tokenizer]:
    from transformers import AutoModel

    source = AutoModel.from_pretrained(folder := find_pretrained(NAME), local_files_only=True)
    tokenizer, config, weights = Tokenizer.from_file(str(folder / "tokenizer.json")), source.config, source.state_dict()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    sizes = config.hidden_size, config.num_hidden_layers, config.num_attention_heads, config.intermediate_size
    encoder = Encoder(shape := EncoderShape(config.vocab_size, *sizes, POSITIONS))
    by_distance = source.encoder.compute_position_bias(torch.zeros(1, POSITIONS, 1))
    encoder.layers = nn.ModuleList(DistanceLayer(shape, by_distance) for _ in encoder.layers)
    state = {
        "words.weight": weights["embeddings.word_embeddings.weight"],
        "positions.weight": weights["embeddings.position_embeddings.weight"][-POSITIONS:],  # two are for padding
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for i in range(shape.layers):
            state |= {f"layers.{i}.{a}.{kind}": weights[f"encoder.layer.{i}.{b}.{kind}"] for a, b in _NAMES.items()}
    encoder.load_state_dict(state)
    return encoder, tokenizer


def load_teacher(name: str) -> tuple[Encoder, Tokenizer]:
    return load_mpnet() if name == NAME else load_pretrained(name, positions=POSITIONS)
