"""A text file that is changed in places, and keeps every other byte."""

import codecs
import re
from collections.abc import Iterable
from typing import AnyStr

from lexarbor.errors import DataError, UsageError

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_DECLARED = re.compile(rb"""<\?xml[^>]{0,50}encoding\s*=\s*["']([\w.-]+)""")
_START_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")


def stated_encoding(content: bytes, given: str | None = None) -> str:
    """By XML's rule: the byte-order mark, then what the user says, then the declaration, then UTF-8."""
    marked = next((name for mark, name in _MARKS.items() if content.startswith(mark)), None)
    return marked or given or (declared[1].decode() if (declared := _DECLARED.match(content)) else "utf-8")


def decoded(content: bytes, file: str, given: str | None) -> tuple[str, str]:
    """The text, with any byte-order mark, and the codec that turns it into `content` again."""
    encoding = stated_encoding(content, given)
    try:
        codec = codecs.lookup(encoding).name.removesuffix("-sig")
        return content.decode(codec), codec
    except LookupError:
        if given:
            raise UsageError(f"--encoding {given}: no such encoding (try utf-8, gb18030, big5 or cp1252)") from None
        raise DataError(f"{file}: declares the unknown encoding {encoding}") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(
            f"{file}, line {line}: not {encoding.upper()} text. Name the file's encoding: "
            "--encoding gb18030 (Chinese Windows) or cp1252 (Western Windows)"
        ) from None


def line_end(text: str) -> str:
    return match[0] if (match := re.search("\r\n?|\n", text)) else "\n"


def end_of_tag(source: bytes, start: int) -> int:
    """Where the XML start tag at `start` ends, which expat does not tell."""
    return match.end() if (match := _START_TAG.match(source, start)) else start


def spliced(source: AnyStr, edits: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """`source` with each span replaced. Spans do not overlap, and insertions at one place keep their order."""
    parts: list[AnyStr] = []
    done = 0
    for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
        parts += source[done:start], text
        done = end
    parts.append(source[done:])
    return source[:0].join(parts)
