"""The results of finished training stages, kept on disk so that a stopped run goes on from where it was."""

import hashlib
import logging
import re
import time
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from lexarbor import __version__
from lexarbor.records import atomic_file

log = logging.getLogger(__name__)

Arrays = dict[str, np.ndarray]

_OURS = re.compile(r"\.?[a-z-]+-[0-9a-f]{16}(\.[0-9a-f]{8}\.partial)?\.npz")


def digest(files: Iterable[Path]) -> list[str]:
    digests = []
    for path in files:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests


def packed(strings: Iterable[str]) -> np.ndarray:
    """Strings without line breaks as one array of bytes."""
    return np.frombuffer("".join(f"{string}\n" for string in strings).encode("utf-8"), dtype=np.uint8)


def unpacked(array: np.ndarray) -> list[str]:
    return array.tobytes().decode("utf-8").split("\n")[:-1]


class Stages:
    """A stage's file is named by all that it and the stages before it depend on, so a stale one is never used."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.key = folder, __version__

    def run(self, name: str, depends_on: object, compute: Callable[[], Arrays]) -> Arrays:
        self.key = hashlib.sha256(repr((self.key, name, depends_on)).encode("utf-8")).hexdigest()[:16]
        path = self.folder / f"{name.replace(' ', '-')}-{self.key}.npz"
        with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), path.open("rb") as file:
            arrays = dict(np.load(file))
            log.info("%s: resumed from an earlier run", name)
            return arrays
        began = time.monotonic()
        arrays = compute()
        with atomic_file(path) as partial:
            np.savez(partial, allow_pickle=False, **arrays)
        log.info("%s: done in %.0f s", name, time.monotonic() - began)
        return arrays

    def remove(self) -> None:
        for path in self.folder.glob("*.npz"):
            if _OURS.fullmatch(path.name):
                path.unlink()
        with suppress(OSError):  # it holds someone's own files
            self.folder.rmdir()
