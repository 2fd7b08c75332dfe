"""Terms as vectors. An encoder for each language reads any text, and tables refine the words that they hold."""

from collections.abc import Sequence
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from lexarbor.batching import equal_length_batches, thread_map
from lexarbor.errors import DataError
from lexarbor.hierarchy.roles import unit
from lexarbor.hierarchy.terms import reading
from lexarbor.models import Memory, fingerprint, load_graph, load_tokenizer
from lexarbor.text import has_han

MAX_TOKENS = 40
KEY_BITS = 42
GUESSES = "en.guesses"
"""The table of a larger encoder's guesses, for English words that were in no training graph."""
# A definition fixes the sense, so the table, which mixes a word's senses, counts for less beside one.
TABLE_SHARE_WITH_DEFINITION = 0.5


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path) as file:
            return {
                name: array.astype(np.float32) if array.dtype.kind == "f" else array for name, array in file.items()
            }
    except (OSError, ValueError, EOFError, BadZipFile) as error:
        raise DataError(f"{path}: cannot load this model file ({error})") from error


def word_keys(words: Sequence[str]) -> np.ndarray:
    digests = (blake2b(word.encode("utf-8", "replace"), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<u8") >> np.uint64(64 - KEY_BITS)


def find(keys: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each of `wanted` is in the sorted `keys`, and whether it is there."""
    if not len(keys):
        return np.zeros(wanted.shape, int), np.zeros(wanted.shape, bool)
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return places, keys[places] == wanted


def _read_table(path: Path) -> dict[str, np.ndarray]:
    table = read_arrays(path)
    return table | {"keys": table["gaps"].cumsum()}  # the gaps between sorted keys compress; the keys do not


class Embedder:
    """A language's files are loaded when its first term is met."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.threads = threads
        self._encoder = cache(
            lambda name: (load_tokenizer(folder / f"{name}.json"), load_graph(folder / f"{name}.onnx"))
        )
        self._fingerprint = cache(lambda name: fingerprint(folder / f"{name}.json", folder / f"{name}.onnx"))
        self.memory: Memory | None = None
        self._table = cache(lambda name: _read_table(folder / f"{name}.npz"))
        self.own = read_arrays(folder / "terms.npz") if (folder / "terms.npz").exists() else {}
        """What `hierarchy train` learned of a user's terms."""

    def encode(self, texts: Sequence[str], language: str) -> np.ndarray:
        if not self.memory:
            return self._read(texts, language)
        return self.memory(
            self._fingerprint(language), texts, lambda rows: self._read([texts[i] for i in rows], language)
        )

    def _read(self, texts: Sequence[str], language: str) -> np.ndarray:
        tokenizer, graph = self._encoder(language)
        tokenizer.enable_truncation(MAX_TOKENS)
        rows = [encoding.ids for encoding in tokenizer.encode_batch_fast([text[:600] for text in texts])]
        batches = equal_length_batches(map(len, rows))

        def run(batch: list[int]) -> Any:
            return graph(ids=np.array([rows[i] for i in batch], np.int64))[0]

        return np.concatenate(thread_map(run, batches, self.threads))[np.concatenate(batches).argsort()]

    def recall(self, names: Sequence[str], source: str) -> tuple[np.ndarray, np.ndarray]:
        """Which names a table has, and what it adds to each of those. Entries are product-quantised."""
        table = self._table(source)
        places, known = find(table["keys"], word_keys(names))
        books = table["books"]  # (parts, codes, width of a part)
        parts = books[np.arange(len(books)), table["codes"][places[known]]]
        return known, parts.reshape(-1, len(table["basis"])) @ table["basis"]

    def _refine(self, vectors: np.ndarray, names: Sequence[str], share: np.ndarray, source: str) -> np.ndarray:
        """Add each name's `share` of its entry to its vector, and say which vectors changed."""
        found, extra = self.recall(names, source)
        vectors[found] += share[found, None] * extra
        return np.asarray(found & (share > 0))

    def embed(
        self, names: Sequence[str], glosses: Sequence[str], remember: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Unit vectors, and which terms the table had. `remember` is false where training hides an entry."""
        texts = [reading(name, gloss) for name, gloss in zip(names, glosses, strict=True)]
        chinese = np.array(
            [has_han(name) or len(gloss.encode()) > 2 * len(gloss) for name, gloss in zip(names, glosses, strict=True)]
        )
        parts, known = [], np.zeros(len(names), bool)
        for language, chosen in (("en", ~chinese), ("zh", chinese)):
            if rows := np.flatnonzero(chosen).tolist():
                vectors = self.encode([texts[i] for i in rows], language)
                share = np.array([TABLE_SHARE_WITH_DEFINITION if glosses[i] else 1 for i in rows], np.float32)
                shown = share if remember is None else share * remember[rows]
                known[rows] = self._refine(vectors, [names[i] for i in rows], shown, language)
                if language == "en":
                    self._refine(vectors, [names[i] for i in rows], share * ~known[rows], GUESSES)
                parts.append(vectors)
        vectors = unit(np.concatenate(parts))[np.argsort(chinese, kind="stable").argsort()]
        if self.own:
            places, found = find(self.own["keys"], word_keys(names))
            vectors[found] = unit(vectors[found] + self.own["extra"][places[found]])
        return vectors, known
