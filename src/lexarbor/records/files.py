"""Input files, and their lines of text."""

import codecs
import importlib
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from lexarbor.errors import DataError, UsageError

StrPath = str | os.PathLike[str]

MAX_LINE = 1_000_000
MAX_WHOLE_FILE = 1_000_000_000
COMPRESSION = {".gz": "gzip", ".xz": "lzma"}


class InputFile:
    """A path that says how to read its file. It serves wherever an input's path does.

    `columns` gives the header of a column that has no usual name, as in `{"definition": "Erklärung"}`; an empty
    header leaves the column unread. `shared` says that `columns` is meant for several files, so that not all of it
    need apply to this one.
    """

    # Not a dataclass, which `asdict` would take apart where a path is expected.
    def __init__(
        self,
        path: StrPath,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
        *,
        shared: bool = False,
    ) -> None:
        self.path, self.encoding, self.columns, self.shared = os.fspath(path), encoding, dict(columns or {}), shared

    def __fspath__(self) -> str:
        return self.path

    __str__ = __fspath__

    def __repr__(self) -> str:
        return f"InputFile({self.path!r}, {self.encoding!r}, {self.columns!r})"


def encoding_of(path: StrPath | None, default: str | None = None) -> str | None:
    return (path.encoding if isinstance(path, InputFile) else None) or default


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
        io.TextIOWrapper(io.BytesIO(), encoding := encoding_of(path, encoding) or "utf-8")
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
                    raise DataError(_undecodable(path, number, encoding))
                # Files that were joined have a byte-order mark on later lines too.
                line = line.removeprefix("\ufeff")
                yield line if keep_ends else line.rstrip("\r\n")
        except UnicodeError as error:
            ahead = error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            raise DataError(_undecodable(path, number + 1 + ahead, encoding)) from None
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise DataError(f"{name}, line {number + 1}: cannot be read ({error})") from None


def _undecodable(path: StrPath, line: int, encoding: str) -> str:
    return (
        f"{display_name(path)}, line {line}: not {codecs.lookup(encoding).name.upper()} text. Name the file's "
        f"encoding: --encoding {as_typed(f'{os.fspath(path)}=gb18030')} (Chinese Windows), or with cp1252 (Western "
        "Windows) or utf-16 (Excel's Unicode text). For all inputs at once: --encoding gb18030"
    )


def named_headers(pairs: Iterable[str]) -> dict[str, str]:
    """The `columns` of an `InputFile`, from items such as `definition=Erklärung`."""
    headers: dict[str, str] = {}
    for pair in pairs:
        name, equals, header = pair.partition("=")
        if not (equals and name.strip()):
            raise UsageError(f"--column {pair}: write NAME=HEADER, as in --column definition=Explanation")
        if headers.setdefault(name.strip(), header) != header:
            raise UsageError(f"--column gives two headers for {name}")
    return headers


def as_typed(argument: str) -> str:
    """An argument for a message, in the quotes that both Windows and POSIX shells take if it needs any."""
    return argument if re.fullmatch(r"[\w./\\:=,+-]+", argument) else f'"{argument}"'
