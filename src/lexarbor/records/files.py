"""Lines of text in; files and folders out, whole or not at all."""

import codecs
import importlib
import io
import lzma
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from lexarbor.errors import DataError, UsageError

StrPath = str | os.PathLike[str]

MAX_LINE = 1_000_000
_COMPRESSION = {".gz": "gzip", ".xz": "lzma"}


def is_standard(path: StrPath) -> bool:
    return os.fspath(path) == "-"


def display_name(path: StrPath) -> str:
    return "standard input" if is_standard(path) else os.fspath(path)


def format_of(path: StrPath) -> str:
    """The extension that names the format, under any `.gz` or `.xz`."""
    if is_standard(path):
        return ".jsonl"
    name = Path(os.fspath(path).lower())
    return Path(name.stem).suffix if name.suffix in _COMPRESSION else name.suffix


def check_input(path: StrPath) -> None:
    if Path(path).is_dir():
        raise UsageError(f"{path} is a folder, not a file")
    if not Path(path).exists():
        raise UsageError(f"{path}: no such file")


def read_lines(path: StrPath, encoding: str | None = None, *, keep_ends: bool = False) -> Iterator[str]:
    """Every line of a text file, blank ones too. The file is plain, `.gz` or `.xz`; `-` is standard input."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding := encoding or "utf-8")
    except LookupError:
        raise UsageError(f"--encoding {encoding}: no such encoding (try utf-8, gb18030, big5 or cp1252)") from None
    if not is_standard(path):
        check_input(path)
    return _lines(path, encoding, keep_ends)


def _lines(path: StrPath, encoding: str, keep_ends: bool) -> Iterator[str]:
    name, number = display_name(path), 0
    with ExitStack() as stack:
        if is_standard(path):
            text = io.TextIOWrapper(sys.stdin.buffer, encoding, newline="")
            stack.callback(text.detach)
        else:
            module = importlib.import_module(_COMPRESSION.get(Path(path).suffix.lower(), "io"))
            text = stack.enter_context(module.open(path, "rt", encoding=encoding, newline=""))
        try:
            while line := text.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise DataError(f"{name}, line {number}: longer than {MAX_LINE:,} characters")
                if number == 1 and line.count("\0") * 3 > len(line):  # UTF-16 with no mark passes for UTF-8
                    raise DataError(_undecodable(name, number, encoding))
                # Files that were joined have a byte-order mark on later lines too.
                line = line.removeprefix("\ufeff")
                yield line if keep_ends else line.rstrip("\r\n")
        except UnicodeError as error:
            ahead = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            raise DataError(_undecodable(name, number + 1 + ahead, encoding)) from None
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise DataError(f"{name}, line {number + 1}: cannot be read ({error})") from None


def _undecodable(name: str, line: int, encoding: str) -> str:
    return (
        f"{name}, line {line}: not {codecs.lookup(encoding).name.upper()} text. Name the file's encoding: "
        "--encoding gb18030 (Chinese Windows), cp1252 (Western Windows) or utf-16 (Excel's Unicode text)"
    )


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


@contextmanager
def atomic_text(path: StrPath, inputs: Iterable[StrPath | None] = (), *, bom: bool = False) -> Iterator[TextIO]:
    """A UTF-8 text file that appears whole or not at all; `.gz` and `.xz` compress, `-` is standard output."""
    if is_standard(path):
        yield sys.stdout
        sys.stdout.flush()
        return
    module = importlib.import_module(_COMPRESSION.get(Path(path).suffix.lower(), "io"))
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
