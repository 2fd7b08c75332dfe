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
        """In half precision, and zeros for a name that has none."""
        return self._vectors[[self.rows.get(name, -1) for name in names]]


def write_soft_classes(path: Path, names: Sequence[str], labels: Sequence[Tensor], paths: Sequence[Tensor]) -> None:
    """`labels` and `paths` are each the likeliest classes' probabilities and ids, a row a name."""
    shares, ids = (np.stack([labels[side].cpu(), paths[side].cpu()]) for side in (0, 1))
    with atomic_file(path) as partial:
        np.savez_compressed(
            partial, names=names, ids=ids.astype(np.int16), shares=np.rint(255 * shares).astype(np.uint8)
        )


class SoftClasses:
    """What a teacher's two classifiers make of each concept."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self.rows = {name: row for row, name in enumerate(file["names"].tolist())}
            self._ids, self._shares = (F.pad(torch.from_numpy(file[key]), (0, 0, 0, 1)) for key in ("ids", "shares"))

    def of(self, names: Sequence[str]) -> list[tuple[Tensor, Tensor]]:
        """The ids and shares of labels, then of paths. A name that has none gets zeros."""
        rows = [self.rows.get(name, -1) for name in names]
        return list(zip(self._ids[:, rows].long(), F.normalize(self._shares[:, rows].float(), 1, -1), strict=True))
