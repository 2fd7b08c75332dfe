"""How a model folder of format 1 reads terms. It has encoders of its own, for English and Chinese."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.hierarchy.terms import gloss
from lexarbor.models import load_tokenizer
from lexarbor.reading.encoders import Encoder
from lexarbor.terms import Term, spelling
from lexarbor.text import has_han, script_of

GUESSES = "en.guesses"
"""Its table for English words that were in no training graph."""


def _unknown_script(name: str) -> DataError | None:
    """Its encoders read the name even beside a definition. Names such as 007 and α-helix pass."""
    if any(map(str.isalpha, name)) and not (re.search("[A-Za-z]", name) or has_han(name) or script_of(name)):
        return DataError(f"{name[:60]!r} is in a script that the model cannot read (it reads English and Chinese)")
    return None


class Format1Embedder(Embedder):
    max_tokens = 40

    def __init__(self, folder: Path, config: dict[str, Any], threads: int | None = None) -> None:
        super().__init__(folder, config | {"languages": ["en", "zh"]}, threads)

    def _load_encoder(self, name: str) -> Encoder:
        return Encoder(load_tokenizer(self.folder / f"{name}.json"))

    def _graph_files(self, name: str) -> list[Path]:
        return [self.folder / f"{name}.json", self.folder / f"{name}.onnx"]

    def files(self) -> dict[str, Path]:
        return {path.name: path for path in self.folder.iterdir() if path.name.startswith(("en.", "zh."))}

    def text(self, term: Term) -> tuple[str, str]:
        name = spelling(term.name)
        meaning = gloss(name, term.definition) if term.definition else ""
        chinese = has_han(name) or len(meaning.encode()) > 2 * len(meaning)
        return "zh" if chinese else "en", f"{name}: {meaning}" if meaning else name

    def identify(self, terms: Sequence[Term], around: Sequence[Term] = ()) -> list[Term | DataError]:
        found = super().identify(terms, around)
        return [_unknown_script(term.name) or item for term, item in zip(terms, found, strict=True)]

    def _refine(self, vectors: np.ndarray, names: list[str], share: np.ndarray, shown: np.ndarray, encoder: str) -> Any:
        known = self._table(encoder).add_to(vectors, names, share * shown)
        if encoder == "en":
            self._table(GUESSES).add_to(vectors, names, share * ~known)
        return known
