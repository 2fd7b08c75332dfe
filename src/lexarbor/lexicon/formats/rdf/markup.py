"""What RDF/XML and OWL/XML share. Offsets are those of expat: bytes of the text as UTF-8."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NoReturn
from xml.parsers import expat
from xml.sax.saxutils import escape

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.rdf.document import Block, Document, Splice
from lexarbor.lexicon.formats.splicing import end_of_tag, spliced
from lexarbor.lexicon.formats.tidying import printable

MAX_ENTITY = 10_000
"""Characters, when expanded. Real ones abbreviate a namespace."""

XML = "http://www.w3.org/XML/1998/namespace"
LANG, BASE = f"{XML} lang", f"{XML} base"
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def escaped(text: str) -> str:
    """XML 1.0 has no way to spell a control character."""
    return escape(printable(text), {"\r": "&#13;"})


class Scanner:
    """A parser that fetches nothing, and names an element by its namespace, a space and its local name."""

    def __init__(self, data: bytes, file: str) -> None:
        self.data, self.file, self.parser = data, file, expat.ParserCreate("utf-8", " ")
        self.entities: dict[str, int] = {}
        self.parser.buffer_text = True
        self.parser.NotStandaloneHandler, self.parser.EntityDeclHandler = self.incomplete, self.entity

    def scan(self) -> None:
        try:
            self.parser.Parse(self.data, True)
        except expat.ExpatError as error:
            why = expat.errors.messages[error.code]
            raise DataError(f"{self.file}, line {error.lineno}: not well-formed XML ({why})") from None

    def refuse(self, why: str) -> NoReturn:
        raise DataError(f"{self.file}, line {self.parser.CurrentLineNumber}: {why}")

    def incomplete(self) -> Any:
        """Expat would drop each entity that it does not know, since the other file might declare it."""
        self.refuse("its DOCTYPE needs another file, and nothing is fetched. Remove it, or put the entities inside it")

    def entity(self, name: str, parameter: bool, value: str | None, *_: Any) -> None:
        if value is None:
            self.refuse(f"the entity {name} is external, and nothing is fetched. Put its text in the file")
        elif parameter or "<" in value:
            self.refuse(f"the entity {name} stands for markup, which is not read. Expand it with xmllint --noent")
        else:
            inner = re.findall(r"&(?!(?:amp|lt|gt|quot|apos);)([^#;\s]+);", value)
            if ahead := [other for other in inner if other not in self.entities]:
                self.refuse(f"the entity {name} uses {ahead[0]}, which must be declared before it")
            if self.entities.setdefault(name, len(value) + sum(map(self.entities.__getitem__, inner))) > MAX_ENTITY:
                self.refuse(f"the entity {name} expands to more than {MAX_ENTITY:,} characters")

    def end_of(self, start: int) -> int:
        """Where the element that has just closed ends."""
        data, end = self.data, end_of_tag(self.data, start)
        return end if data.endswith(b"/>", start, end) else data.index(b">", self.parser.CurrentByteIndex) + 1


def root_of(text: str, file: str) -> tuple[str, dict[str, str]]:
    """The first element's name and attributes. Nothing after its start tag is read."""
    scanner, found = Scanner(text.encode(), file), []

    def stop(name: str, attributes: dict[str, str]) -> None:
        found.append((name, attributes))
        raise StopIteration

    scanner.parser.StartElementHandler = stop
    with suppress(StopIteration):
        scanner.scan()
    return found[0]


class XmlDocument(Document):
    unencodable = "xmlcharrefreplace"
    root = close = end = 0
    """Where the root starts, where its end tag starts, and where it ends."""

    @cached_property
    def data(self) -> bytes:
        return self.text.encode()

    @cached_property
    def root_name(self) -> str:
        """As the file spells it."""
        return self.data[self.root + 1 : end_of_tag(self.data, self.root)].decode().split()[0].rstrip("/>")

    def _layout(self, model: Block | None) -> tuple[str, str]:
        """The margin of a top-level element, and the indentation of those in it."""
        if not model:
            return "    ", "    "
        before = re.search(rb"\n([ \t]*)\Z", self.data[max(model.start - 80, 0) : model.start])
        inner = re.search(rb">\s*\n([ \t]*)<\w", self.data[model.start : model.end])
        margin = before[1].decode() if before else ""
        return margin, (inner and inner[1].decode().removeprefix(margin)) or "    "

    def _at_the_end(self, text: str) -> Splice:
        """`text` as the last of the root's content."""
        if self.close == self.end:  # the root is an empty-element tag
            return self.end - 2, self.end, f">{text}</{self.root_name}>"
        return self.close, self.close, text

    def _spliced(self, splices: Sequence[Splice]) -> str:
        return spliced(self.data, ((start, end, text.encode()) for start, end, text in splices)).decode()
