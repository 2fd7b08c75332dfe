"""Unit vectors by name, which an encoder is taught to match."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexarbor.records import atomic_file


def write_vectors(path: Path, vectors: Mapping[str, np.ndarray]) -> None:
    with atomic_file(path) as partial:
        np.savez(partial, ids=list(vectors), vectors=np.array(list(vectors.values()), np.float16))


class VectorTable:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self.rows = {name: row for row, name in enumerate(file["ids"].tolist())}
            self._vectors = F.pad(torch.from_numpy(file["vectors"]), (0, 0, 0, 1))

    def of(self, names: Sequence[str]) -> Tensor:
        """Zeros for a name that has none."""
        return self._vectors[[self.rows.get(name, -1) for name in names]].float()
