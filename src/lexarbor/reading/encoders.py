"""The encoders: a text in, a vector for each of its tokens out. Each job's own layers go on from there."""

from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.models import load_graph, load_tokenizer


def encoders_of(model: Path, config: dict[str, Any]) -> Path:
    """Where a model's encoders are, a folder each. The bundled models share theirs, and any other has its own."""
    return model.parent / "encoders" if config.get("shared_encoders") else model


def encoder_files(folder: Path) -> list[Path]:
    return [folder / "tokenizer.json", *folder.glob("encoder.onnx")]


class Encoder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = load_tokenizer(folder / "tokenizer.json")
        # In a model folder of format 1, the job's own graph holds the encoder.
        self._graph = load_graph(path) if (path := folder / "encoder.onnx").exists() else None

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        """Token ids (B, T) as states (B, T, width)."""
        return self._graph(ids=ids)[0] if self._graph else ids
