"""Input files, and their lines of text."""

import codecs
import importlib
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from lexarbor.errors import DataError, UsageError

StrPath = str | os.PathLike[str]

MAX_LINE = 1_000_000
MAX_WHOLE_FILE = 1_000_000_000
COMPRESSION = {".gz": "gzip", ".xz": "lzma"}


def is_standard(path: StrPath) -> bool:
    return os.fspath(path) == "-"


def display_name(path: StrPath) -> str:
    return "standard input" if is_standard(path) else os.fspath(path)


def format_of(path: StrPath) -> str:
    """The extension that names the format, under any `.gz` or `.xz`."""
    if is_standard(path):
        return ".jsonl"
    name = Path(os.fspath(path).lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSION else name.suffix


def check_input(path: StrPath) -> None:
    if Path(path).is_dir():
        raise UsageError(f"{path} is a folder, not a file")
    if not Path(path).exists():
        raise UsageError(f"{path}: no such file")


def read_bytes(path: StrPath) -> bytes:
    """The whole of a file that is plain, `.gz` or `.xz`; `-` is standard input."""
    if is_standard(path):
        return sys.stdin.buffer.read()
    check_input(path)
    try:
        with importlib.import_module(COMPRESSION.get(Path(path).suffix.lower(), "io")).open(path, "rb") as file:
            content = bytes(file.read(MAX_WHOLE_FILE + 1))
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise DataError(f"{display_name(path)}: cannot be read ({error})") from None
    if len(content) > MAX_WHOLE_FILE:
        raise DataError(f"{display_name(path)}: larger than {MAX_WHOLE_FILE // 10**6:,} MB")
    return content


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
            module = importlib.import_module(COMPRESSION.get(Path(path).suffix.lower(), "io"))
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
