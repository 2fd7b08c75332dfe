"""The encoders' vectors of terms, kept on disk: the hierarchy's stages use each text many times."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from lexarbor.records import atomic_file

WORTH_SAVING = 1000
"""Fewer new texts are quicker to read again than the file is to write."""


class Readings:
    """A `models.Memory` with a file for each encoder in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.vectors: dict[str, dict[str, np.ndarray]] = {}
        self._unsaved = defaultdict[str, int](int)

    def of(self, model: str) -> dict[str, np.ndarray]:
        if model not in self.vectors:
            self.vectors[model] = {}
            if (path := self.folder / f"{model}.npz").exists():
                with np.load(path) as file:
                    self.vectors[model] = dict(
                        zip(file["texts"].tobytes().decode().split("\0"), file["vectors"], strict=True)
                    )
        return self.vectors[model]

    def __call__(self, model: str, texts: Sequence[str], read: Callable[[list[int]], np.ndarray]) -> np.ndarray:
        known = self.of(model)
        if fresh := {text: row for row, text in enumerate(texts) if text not in known}:
            known.update(zip(fresh, read(list(fresh.values())).astype(np.float16), strict=True))
            self._unsaved[model] += len(fresh)
            if self._unsaved[model] >= WORTH_SAVING:
                self.save(model)
        return np.array([known[text] for text in texts], np.float32)

    def save(self, model: str) -> None:
        known, self._unsaved[model] = self.of(model), 0
        self.folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(self.folder / f"{model}.npz") as partial, partial.open("wb") as file:
            np.savez(
                file, texts=np.frombuffer("\0".join(known).encode(), np.uint8), vectors=np.array(list(known.values()))
            )
