"""What the encoders have read of the entries, kept so that no text is read twice. It can be dropped without loss."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from lexarbor.lexicon.store import StorageError, Store

AT_ONCE = 500
"""Texts a query, which is well below SQLite's limit on its parameters."""


class Readings:
    """A `models.Memory` in a lexicon's file. A vector is the same whether it was just read or remembered."""

    def __init__(self, lexicon: Store) -> None:
        self.lexicon = lexicon

    def __call__(self, model: str, texts: Sequence[str], read: Callable[[list[int]], np.ndarray]) -> np.ndarray:
        keys = [hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=12).digest() for text in texts]
        if not keys:
            return np.zeros((0, 0), np.float32)
        found: dict[bytes, bytes] = {}
        for start in range(0, len(keys), AT_ONCE):
            part = keys[start : start + AT_ONCE]
            sql = f"SELECT text, vector FROM readings WHERE model = ? AND text IN ({', '.join('?' * len(part))})"
            found.update(self.lexicon._query(sql, model, *part))
        if missing := {key: row for row, key in enumerate(keys) if key not in found}:
            vectors = read(list(missing.values())).astype("<f2")
            new = {key: vector.tobytes() for key, vector in zip(missing, vectors, strict=True)}
            with suppress(StorageError), self.lexicon.transaction() as db:  # a cache is not worth failing for
                db.executemany(
                    "INSERT OR IGNORE INTO readings VALUES (NULL, ?, ?, ?)", ((model, *x) for x in new.items())
                )
            found |= new
        return np.frombuffer(b"".join(map(found.__getitem__, keys)), "<f2").reshape(len(keys), -1).astype(np.float32)
