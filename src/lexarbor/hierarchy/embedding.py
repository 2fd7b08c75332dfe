"""Terms as vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.batching import equal_length_batches, thread_map
from lexarbor.errors import DataError
from lexarbor.hierarchy.languages import with_languages
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.nodes import blocks
from lexarbor.hierarchy.sense_vectors import CLASSES, SYNSETS
from lexarbor.hierarchy.terms import meaning
from lexarbor.hierarchy.word_tables import find, read_arrays, word_keys
from lexarbor.models import Memory, fingerprint, load_graph
from lexarbor.reading.encoders import Encoder, encoder_files, encoders_of
from lexarbor.reading.routing import Routing
from lexarbor.reading.texts import encoder_text
from lexarbor.terms import Term, spelling

CHARACTERS_A_TOKEN = 15
"""More than any text has. It bounds the tokenizer's work on a very long definition."""


class Embedder:
    """An encoder's files are loaded when its first term is met."""

    max_tokens = 128

    def __init__(self, folder: Path, config: dict[str, Any], threads: int | None = None) -> None:
        self.folder, self.config, self.threads = folder, config, threads
        self.memory: Memory | None = None
        self.overheard: dict[tuple[str, str], np.ndarray] = {}
        self._routing = Routing.of(config)
        self._encoder, self._head = cache(self._load_encoder), cache(lambda name: load_graph(folder / f"{name}.onnx"))
        self._fingerprint = cache(lambda name: fingerprint(*self._graph_files(name)))
        self.own = read_arrays(folder / "terms.npz") if (folder / "terms.npz").exists() else {}
        """What `hierarchy train` learned of a user's terms."""

    def _encoder_folder(self, name: str) -> Path:
        return encoders_of(self.folder, self.config) / name

    def _load_encoder(self, name: str) -> Encoder:
        return Encoder.load(self._encoder_folder(name))

    def _graph_files(self, name: str) -> list[Path]:
        return [*encoder_files(self._encoder_folder(name)), self.folder / f"{name}.onnx"]

    def files(self) -> dict[str, Path]:
        """What a model that is adapted from this one must copy, by the name that it has there."""
        found = {path.name: path for pattern in ("*.onnx", SYNSETS, CLASSES) for path in self.folder.glob(pattern)}
        for name in self._routing.encoders:
            found |= {f"{name}/{path.name}": path for path in encoder_files(self._encoder_folder(name))}
        return found

    def identify(self, terms: Sequence[Term], around: Sequence[Term] = ()) -> list[Term | DataError]:
        return with_languages(terms, self._routing, around)

    def text(self, term: Term) -> tuple[str, str]:
        """The encoder that reads `term`, and what it reads. One in an unreadable language is read all the same."""
        definition, pos = meaning(term)
        try:
            encoder = self._routing.encoder(definition, term.name, term.language)
        except DataError:
            encoder = self._routing.encoders[-1]
        words = [word.replace("_", " ") for word in (term.name, *term.synonyms)]
        return encoder, encoder_text(definition, words, pos, encoder)

    def overhear(self, encoder: Path, texts: Sequence[str], states: np.ndarray) -> None:
        name = encoder.name
        if (
            name in self._routing.encoders
            and encoder == self._encoder_folder(name)
            and states.shape[1] <= self.max_tokens
        ):
            vectors = self._head(name)(states=states)[0].astype(np.float16)
            self.overheard.update(zip(((name, text) for text in texts), vectors, strict=True))

    def encode(self, texts: Sequence[str], encoder: str) -> np.ndarray:
        def read(rows: list[int]) -> np.ndarray:
            unheard = [texts[row] for row in rows if (encoder, texts[row]) not in self.overheard]
            vectors = dict(zip(unheard, self._read(unheard, encoder), strict=True)) if unheard else {}
            return np.array([vectors.get(texts[row], self.overheard.get((encoder, texts[row]))) for row in rows])

        if self.memory is None:
            return self._read(texts, encoder)
        return self.memory(self._fingerprint(encoder), texts, read)

    def _read(self, texts: Sequence[str], name: str) -> np.ndarray:
        encoder, head, limit = self._encoder(name), self._head(name), self.max_tokens
        cut = [text[: limit * CHARACTERS_A_TOKEN] for text in texts]
        encoded = (each for part in blocks(len(cut)) for each in encoder.tokenizer.encode_batch_fast(cut[part]))
        rows = [ids if len(ids := each.ids) <= limit else [*ids[: limit - 1], ids[-1]] for each in encoded]
        batches = equal_length_batches(map(len, rows))

        def run(batch: list[int]) -> Any:
            ids = np.array([rows[i] for i in batch], np.int64)
            return head(ids=ids, states=encoder(ids))[0]

        return np.concatenate(thread_map(run, batches, self.threads))[np.concatenate(batches).argsort()]

    def _refine(self, vectors: np.ndarray, terms: list[Term], encoder: str) -> np.ndarray:
        """Correct the vectors of words that the model lists, and say which. Only format 1 lists any."""
        return np.zeros(len(terms), bool)

    def embed(self, terms: Sequence[Term]) -> tuple[np.ndarray, np.ndarray]:
        """Unit vectors, and which of them were corrected."""
        encoders, texts = zip(*map(self.text, terms), strict=True)
        parts, known = [], np.zeros(len(terms), bool)
        for encoder in sorted(set(encoders)):
            rows = [row for row, own in enumerate(encoders) if own == encoder]
            parts.append(self.encode([texts[i] for i in rows], encoder))
            known[rows] = self._refine(parts[-1], [terms[i] for i in rows], encoder)
        vectors = unit(np.concatenate(parts))[np.argsort(encoders, kind="stable").argsort()]
        if self.own:
            places, found = find(self.own["keys"], word_keys([spelling(term.name) for term in terms]))
            vectors[found] = unit(vectors[found] + self.own["extra"][places[found]])
        return vectors, known
