"""A vector for each synset from a pretrained sentence encoder: the space in which senses are compared."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexarbor.corpora.wordnet import wordnet
from lexarbor.neural.encoder import load_pretrained
from lexarbor.records import atomic_file
from lexarbor.sememes.training.start import embed

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = 3


def write_meanings(path: Path, data: Path | None) -> None:
    """Held-out synsets get vectors too, to be scored with. The filter keeps them out of every batch."""
    synsets = wordnet(data)
    texts = [f"{', '.join(synset.words[:WORDS])}: {synset.definition}" for synset in synsets.values()]
    vectors = F.normalize(embed(*load_pretrained(TEACHER), texts), dim=-1)
    with atomic_file(path) as partial:
        np.savez(partial, ids=list(synsets), vectors=F.normalize(vectors - vectors.mean(0), dim=-1).half().numpy())


class Meanings:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self._rows = {synset: row for row, synset in enumerate(file["ids"].tolist())}
            self._vectors = F.pad(torch.from_numpy(file["vectors"]), (0, 0, 0, 1))

    def of(self, ids: Sequence[str]) -> Tensor:
        """Zeros for what is no synset."""
        return self._vectors[[self._rows.get(id, -1) for id in ids]].float()
