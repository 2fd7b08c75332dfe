"""The encoders: a text in, a vector for each of its tokens out. Each job's own layers go on from there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexarbor.models import Graph, load_graph, load_tokenizer

if TYPE_CHECKING:
    from tokenizers import Tokenizer


Listener = Callable[[Path, Sequence[str], np.ndarray], object]
"""Told an encoder's folder, texts of one length, and their states. It may be called from several threads."""


def encoders_of(model: Path, config: dict[str, Any]) -> Path:
    """Where a model's encoders are, a folder each: within the model, or beside it if it shares them."""
    return model.parent / "encoders" if config.get("shared_encoders") else model


def encoder_files(folder: Path) -> list[Path]:
    return [folder / "tokenizer.json", *folder.glob("encoder.onnx")]


@dataclass(frozen=True)
class Encoder:
    tokenizer: "Tokenizer"
    graph: Graph | None = None
    """None in a model folder of format 1, where the job's own graph holds the encoder."""

    @classmethod
    def load(cls, folder: Path) -> "Encoder":
        tokenizer, *graph = encoder_files(folder)
        return cls(load_tokenizer(tokenizer), *map(load_graph, graph))

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """Token ids (B, T) as states (B, T, width)."""
        return self.graph(ids=ids)[0] if self.graph else ids
