"""Columns of numbers and of texts in a zip file. Each is unpacked only when it is asked for."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from lexarbor.errors import DataError

BLOCK_ROWS = 2048
"""Long texts are packed in blocks of this many, each of which unpacks in a few milliseconds."""
KEPT_BLOCKS = 256


class Columns:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._guarded():
            self._zip = ZipFile(io.BytesIO(path.read_bytes()))  # in memory, so that forked processes share no offset
        self._block = lru_cache(KEPT_BLOCKS)(self.lines)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the decompressors' errors share no narrower base
            raise DataError(f"{self.path}: cannot read this file ({error}); install lexarbor again") from error

    def _read(self, name: str) -> bytes:
        with self._guarded():
            return self._zip.read(name)

    def array(self, name: str) -> np.ndarray:
        return np.asarray(np.load(io.BytesIO(self._read(name))))

    def numbers(self, name: str) -> np.ndarray:
        planes = np.frombuffer(self._read(name), np.uint8).reshape(3, -1).astype(np.int32)
        return np.asarray(planes[0] | planes[1] << 8 | planes[2] << 16)

    def lines(self, name: str) -> list[str]:
        return self._read(name).decode("utf-8").split("\n")[:-1]

    def text(self, name: str, row: int) -> str:
        return self._block(f"{name}/{row // BLOCK_ROWS}")[row % BLOCK_ROWS]


def write_columns(
    path: Path,
    *,
    arrays: Mapping[str, np.ndarray] = {},
    numbers: Mapping[str, Sequence[int] | np.ndarray] = {},
    lines: Mapping[str, Sequence[str]] = {},
    texts: Mapping[str, Sequence[str]] = {},
) -> None:
    """The file from which the methods of those names read. Numbers are from 0 to 2²⁴, and no text has a line break."""

    def add(name: str, content: bytes, method: int = ZIP_DEFLATED) -> None:
        file.writestr(ZipInfo(name), content, method, 9)

    with ZipFile(path, "w") as file:
        for name, array in arrays.items():
            np.save(saved := io.BytesIO(), array)
            add(name, saved.getvalue())
        for name, column in numbers.items():  # like bytes compress best together
            planes = np.asarray(column, "<i4").view(np.uint8).reshape(-1, 4).T
            assert not planes[3].any()
            add(name, planes[:3].tobytes())
        for name, listed in lines.items():
            add(name, _joined(listed))
        for name, listed in texts.items():
            for block, start in enumerate(range(0, len(listed), BLOCK_ROWS)):
                add(f"{name}/{block}", _joined(listed[start : start + BLOCK_ROWS]), ZIP_BZIP2)


def _joined(lines: Sequence[str]) -> bytes:
    assert not any("\n" in line for line in lines)
    return "".join(f"{line}\n" for line in lines).encode("utf-8")
