"""Files out: whole or not at all, and never in the place of an input, a lexicon or a part of a model."""

import importlib
import os
import re
import shutil
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TextIO
from urllib.parse import quote

from lexarbor.errors import DataError, UsageError
from lexarbor.models import model_files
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


def is_database(path: Path) -> bool:
    """Whether this is an SQLite file, as a lexicon is, even a damaged one."""
    if not path.is_file() or path.stat().st_size < 100:  # the size of the header
        return False
    # SQLite does the reading: closing a plain `open` of the file would drop the locks that this process holds on it.
    try:
        with closing(sqlite3.connect(f"file:{quote(bytes(path), safe='')}?mode=ro&immutable=1", uri=True)) as db:
            db.execute("PRAGMA schema_version")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname != "SQLITE_NOTADB"
    return True


def check_not_lexicon(target: Path) -> None:
    # A lexicon is empty, and has a journal, while it is being made.
    if is_database(target) or (target.is_file() and os.path.lexists(f"{target}-journal")):
        raise UsageError(f"{target} is a lexicon or another database, which no output replaces; name another file")
    check_not_journal(target)


def check_not_journal(target: Path) -> None:
    """SQLite would take such a file for its own, and delete it."""
    journal = re.fullmatch(r"(.+)-(journal|wal|shm)", target.name, re.IGNORECASE)
    if journal and is_database(target.parent / journal[1]):
        raise UsageError(f"{target} is the name of the journal of {journal[1]}; name another file")


def _check_replaceable(target: Path) -> None:
    check_not_lexicon(target)
    for folder in target.parents if target.exists() else ():
        if any((folder / name).exists() and target.samefile(folder / name) for name in model_files(folder)):
            raise UsageError(f"{target} is part of the model {folder}; name another file")


def prepare_file(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> Path:
    """Where the file will really be, with its folder made. What cannot work fails now, not after the job."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise UsageError(f"{path} is {'a folder' if target.is_dir() else 'a device or pipe'}; name a file")
    check_output(path, inputs)
    target.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.R_OK | os.W_OK)):
        raise UsageError(f"{path}: no permission to write here")
    _check_replaceable(target)
    return target


def beside(target: Path, kind: str) -> Path:
    # The extension is kept for libraries that choose a format by it.
    return target.with_name(f".{target.stem[:40]}.{os.urandom(4).hex()}.{kind}{target.suffix}")


@contextmanager
def atomic_file(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> Iterator[Path]:
    """A path to write to, which becomes `path` if the block ends well and is removed if it does not."""
    target = prepare_file(path, inputs)
    partial = beside(target, "partial")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, partial)
        _check_replaceable(target)  # again, since the job may have taken hours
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
