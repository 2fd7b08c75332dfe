"""`--vectors bundled`: a vector for any word, from a pretrained encoder that was never trained on is-a pairs."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lexarbor.batching import equal_length_batches
from lexarbor.errors import require
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.terms import spelling

BUNDLED = "bundled"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYER = 0
"""The embedding layer. It does about as well as the middle layers and better than the top one, at no cost."""
SOURCE = f"{ENCODER}, layer {LAYER}"
"""A saved projection fits only the vectors that it was trained on."""
DIMENSIONS = 100
"""With more, a cluster has too few pairs for its matrix."""
MAX_TOKENS = 40


@cache
def encoder() -> Callable[[Sequence[str]], np.ndarray]:
    """The source of the vectors: words to the mean of their pieces' states at `LAYER`."""
    require("train", "torch", "transformers")
    import torch

    from lexarbor.neural.encoder import load_pretrained

    network, tokenizer = load_pretrained(ENCODER, layers=max(LAYER, 1))
    tokenizer.enable_truncation(MAX_TOKENS)

    @torch.no_grad()
    def encode(words: Sequence[str]) -> np.ndarray:
        rows = [encoding.ids for encoding in tokenizer.encode_batch_fast(words)]
        states = np.zeros((len(rows), network.shape.width), np.float32)
        for batch in equal_length_batches(map(len, rows)):
            states[batch] = network(torch.tensor([rows[i] for i in batch]), depth=LAYER).mean(1).numpy()
        return states

    return encode


class EncodedWords:
    """Unit vectors along the principal `axes` of some words' states. A word is encoded when it is first met."""

    def __init__(self, mean: np.ndarray, axes: np.ndarray) -> None:
        self.mean, self.axes = mean, axes
        self._seen: dict[str, np.ndarray] = {}

    @classmethod
    def fit(cls, words: Iterable[str]) -> "EncodedWords":
        from sklearn.decomposition import PCA

        states = encoder()(sorted(set(map(spelling, words))))
        found = PCA(min(DIMENSIONS, *states.shape), svd_solver="covariance_eigh").fit(states)
        return cls(found.mean_, found.components_)

    def __contains__(self, word: str) -> bool:
        return True

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        if new := [word for word in dict.fromkeys(words) if word not in self._seen]:
            states = encoder()(list(map(spelling, new)))
            self._seen.update(zip(new, unit((states - self.mean) @ self.axes.T), strict=True))
        return np.arange(len(words)), np.array([self._seen[word] for word in words]).reshape(-1, len(self.axes))

    def save(self, folder: Path) -> tuple[dict[str, np.ndarray], dict[str, str]]:
        return {"mean": self.mean, "axes": self.axes}, {"encoder": SOURCE}
