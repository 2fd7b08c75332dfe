"""What is special to a model folder of format 1: encoders of its own, for English and Chinese, and fewer features."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.decoding import LEAST_EDGE, SMALL_GROUP
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.ranking import Candidates
from lexarbor.hierarchy.sense_vectors import CLASSES, SYNSETS
from lexarbor.hierarchy.terms import gloss
from lexarbor.hierarchy.word_tables import WordTable
from lexarbor.hierarchy.wording import Wording
from lexarbor.models import load_tokenizer
from lexarbor.reading.encoders import Encoder
from lexarbor.terms import Term, spelling
from lexarbor.text import has_han, script_of

OLD_ENCODERS = "format_1_encoders"
"""Set in the config of a later model that still has those encoders and their tables."""
GUESSES = "en.guesses"
"""Its table for English words that were in no training graph."""
TABLE_SHARE_WITH_DEFINITION = 0.5
"""A definition fixes the sense, so a table, which mixes a word's senses, counts for less beside one."""
LENGTHS, TOPIC_PULLS = (35, 65, 200, 400), (0, 2, 2, 0.5)
"""The pull towards a term's nearest topic, by the list's length. The lengths follow the sizes of the benchmarks."""
LEAST_EDGE_IN_LARGE_GROUP = 0.32


def _unknown_script(name: str) -> DataError | None:
    """Its encoders read the name even beside a definition. Names such as 007 and α-helix pass."""
    if any(map(str.isalpha, name)) and not (re.search("[A-Za-z]", name) or has_han(name) or script_of(name)):
        return DataError(f"{name[:60]!r} is in a script that the model cannot read (it reads English and Chinese)")
    return None


class Format1Embedder(Embedder):
    max_tokens = 40

    def __init__(self, folder: Path, config: dict[str, Any], threads: int | None = None) -> None:
        super().__init__(folder, config | {"languages": ["en", "zh"]}, threads)
        self._table = cache(lambda name: WordTable.read(folder / f"{name}.npz"))
        self._tables = {path.stem for path in folder.glob("*.npz")}

    def _load_encoder(self, name: str) -> Encoder:
        return Encoder(load_tokenizer(self.folder / f"{name}.json"))

    def _graph_files(self, name: str) -> list[Path]:
        return [self.folder / f"{name}.json", self.folder / f"{name}.onnx"]

    def files(self) -> dict[str, Path]:
        kept = ("en.", "zh.", SYNSETS, CLASSES)
        return {path.name: path for path in self.folder.iterdir() if path.name.startswith(kept)}

    def text(self, term: Term) -> tuple[str, str]:
        name = spelling(term.name)
        meaning = gloss(name, term.definition) if term.definition else ""
        chinese = has_han(name) or len(meaning.encode()) > 2 * len(meaning)
        return "zh" if chinese else "en", f"{name}: {meaning}" if meaning else name

    def identify(self, terms: Sequence[Term], around: Sequence[Term] = ()) -> list[Term | DataError]:
        found = super().identify(terms, around)
        return [_unknown_script(term.name) or item for term, item in zip(terms, found, strict=True)]

    def _refine(self, vectors: np.ndarray, terms: list[Term], encoder: str) -> np.ndarray:
        if encoder not in self._tables:
            return np.zeros(len(terms), bool)
        names = [spelling(term.name) for term in terms]
        share = np.array([TABLE_SHARE_WITH_DEFINITION if term.definition else 1 for term in terms], np.float32)
        known = self._table(encoder).add_to(vectors, names, share)
        if encoder == "en" and GUESSES in self._tables:
            self._table(GUESSES).add_to(vectors, names, share * ~known)
        return known


class OldEncoderScorer(NeuralScorer):
    embedder_type = Format1Embedder


class Format1Scorer(OldEncoderScorer):
    def wording(self, terms: Sequence[Term]) -> Wording:
        names = [spelling(term.name) for term in terms]
        glosses = [term.definition and gloss(name, term.definition) for name, term in zip(names, terms, strict=True)]
        return Wording.of(names, glosses, ["en"] * len(terms))

    def pull(self, candidates: Candidates) -> np.ndarray:
        return np.interp([len(candidates.pool)], LENGTHS, TOPIC_PULLS)

    def least_edge(self, terms: int) -> float:
        return LEAST_EDGE if terms <= SMALL_GROUP else LEAST_EDGE_IN_LARGE_GROUP
