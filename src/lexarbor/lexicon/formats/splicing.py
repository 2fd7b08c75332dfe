"""A text file that is changed in places, and keeps every other byte."""

import codecs
import re
from collections.abc import Iterable
from typing import AnyStr

from lexarbor.errors import DataError, UsageError


def decoded(content: bytes, file: str, encoding: str) -> tuple[str, str]:
    """The text, with any byte-order mark, and the codec that turns it into `content` again."""
    try:
        codec = codecs.lookup(encoding).name.removesuffix("-sig")
        if codec in ("utf-16", "utf-32"):
            codec += "-be" if content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        return content.decode(codec), codec
    except LookupError:
        raise UsageError(f"{file}: no such encoding as {encoding} (try utf-8, gb18030, big5 or cp1252)") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DataError(
            f"{file}, line {line}: not {encoding.upper()} text. Name the file's encoding: "
            "--encoding gb18030 (Chinese Windows), cp1252 (Western Windows) or utf-16"
        ) from None


def line_end(text: str) -> str:
    return match[0] if (match := re.search("\r\n?|\n", text)) else "\n"


def spliced(source: AnyStr, edits: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """`source` with each span replaced. Spans do not overlap, and insertions at one place keep their order."""
    parts, done = [], 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        parts += source[done:start], text
        done = end
    return source[:0].join([*parts, source[done:]])
