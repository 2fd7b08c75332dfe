"""The pretrained encoders that read the bundled lexicon's glosses and words."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from lexarbor.base.vectors import unit
from lexarbor.batching import equal_length_batches
from lexarbor.models import load_graph
from lexarbor.neural.encoder import load_pretrained
from lexarbor.neural.export import export


def pretrained_vectors(name: str, texts: Sequence[str]) -> np.ndarray:
    """Unit vectors from a sentence encoder. In int8, which is over twice as fast on a processor."""
    encoder, tokenizer = load_pretrained(name, positions=512)
    with tempfile.TemporaryDirectory() as folder:
        export(encoder, {"ids": torch.ones(2, 5, dtype=torch.long)}, ["states"], path := Path(folder) / "encoder.onnx")
        graph = load_graph(path)
    ids = [encoding.ids for encoding in tokenizer.encode_batch_fast(list(texts))]
    vectors = np.zeros((len(ids), encoder.shape.width), np.float32)
    for rows in equal_length_batches(map(len, ids)):
        vectors[rows] = graph(ids=np.array([ids[row] for row in rows]))[0].mean(1)
    return unit(vectors)
