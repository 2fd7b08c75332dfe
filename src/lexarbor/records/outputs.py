"""Files and folders out, whole or not at all."""

import importlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from lexarbor.errors import DataError, UsageError
from lexarbor.records.files import COMPRESSION, StrPath, is_standard


def check_output(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse an output that is, or holds, one of `inputs`, under whatever name."""
    if is_standard(path) or not Path(path).exists():
        return
    for source in filter(None, inputs):
        same = False
        with suppress(OSError):  # an input that is missing is reported when it is read
            if is_standard(source):
                same = os.path.samestat(os.fstat(sys.stdin.fileno()), Path(path).stat())
            else:
                real = Path(source).resolve()
                same = any(place.samefile(path) for place in (real, *real.parents))
        if same:
            raise UsageError(f"{path}: the output would replace its own input; name another")


def prepare_file(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> Path:
    """Where the file will really be, with its folder made. What cannot work fails now, not after the job."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise UsageError(f"{path} is {'a folder' if target.is_dir() else 'a device or pipe'}; name a file")
    check_output(path, inputs)
    target.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise UsageError(f"{path}: no permission to write here")
    return target


def _beside(target: Path, kind: str) -> Path:
    # The extension is kept for libraries that choose a format by it.
    return target.with_name(f".{target.stem[:40]}.{os.urandom(4).hex()}.{kind}{target.suffix}")


@contextmanager
def atomic_file(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> Iterator[Path]:
    """A path to write to, which becomes `path` if the block ends well and is removed if it does not."""
    target = prepare_file(path, inputs)
    partial = _beside(target, "partial")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        try:
            partial.replace(target)
        except PermissionError:
            raise DataError(f"{path}: cannot be replaced; close it if another program has it open") from None
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = os.fspath(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: StrPath, content: bytes, inputs: Iterable[StrPath | None] = ()) -> None:
    """A file that appears whole or not at all; `.gz` and `.xz` compress, `-` is standard output."""
    if is_standard(path):
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    module = importlib.import_module(COMPRESSION.get(Path(path).suffix.lower(), "io"))
    with atomic_file(path, inputs) as partial, module.open(partial, "wb") as file:
        file.write(content)


@contextmanager
def atomic_text(path: StrPath, inputs: Iterable[StrPath | None] = (), *, bom: bool = False) -> Iterator[TextIO]:
    """A UTF-8 text file that appears whole or not at all; `.gz` and `.xz` compress, `-` is standard output."""
    if is_standard(path):
        yield sys.stdout
        sys.stdout.flush()
        return
    module = importlib.import_module(COMPRESSION.get(Path(path).suffix.lower(), "io"))
    encoding = "utf-8-sig" if bom else "utf-8"
    with (
        atomic_file(path, inputs) as partial,
        module.open(partial, "wt", encoding=encoding, errors="backslashreplace", newline="") as file,
    ):
        yield file


@contextmanager
def atomic_folder(
    path: StrPath, inputs: Iterable[StrPath | None] = (), *, marker: str = "config.json"
) -> Iterator[Path]:
    """An empty folder to fill, which becomes `path` if the block ends well.

    A folder already there is replaced only if it is empty or holds `marker`, the sign of an earlier run's output.
    Whatever it holds that the new one does not is carried over, so that no one's own file is lost.
    """
    target = Path(path).resolve()
    check_output(path, inputs)
    if target.exists() and not target.is_dir():
        raise UsageError(f"{path} is a file; name a folder")
    if target.exists() and any(target.iterdir()) and not (target / marker).exists():
        raise UsageError(f"{path} holds other files; name a new or empty folder")
    partial, old = _beside(target, "partial"), _beside(target, "old")
    partial.mkdir(parents=True)
    try:
        yield partial
        if target.exists():
            target.rename(old)
        partial.rename(target)
    except BaseException:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(partial, ignore_errors=True)
        raise
    if old.exists():
        for kept in old.iterdir():
            if not (target / kept.name).exists():
                kept.rename(target / kept.name)
        shutil.rmtree(old)
