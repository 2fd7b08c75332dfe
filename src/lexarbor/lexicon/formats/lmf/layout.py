"""Changes to a WN-LMF file's elements, laid out as the file lays out its own."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from lexarbor.lexicon.formats.lmf import elements
from lexarbor.lexicon.formats.lmf.elements import Element
from lexarbor.lexicon.formats.lmf.reading import Document
from lexarbor.lexicon.formats.splicing import line_end, spliced

# The order of children that the DTD demands, in entries and in synsets.
_RANKS = {
    "Sense": 1,
    "ExternalSense": 1,
    "ILIDefinition": 1,
    "SynsetRelation": 2,
    "Example": 3,
    "SyntacticBehaviour": 3,
}


class Draft:
    def __init__(self, document: Document) -> None:
        self.document, self.source = document, document.source
        self._opened: dict[tuple[int, int], Element] = {}
        self._added: dict[tuple[int, bool], list[Element]] = defaultdict(list)
        self.removed: set[Element] = set()

        newline = line_end(self.source[:10_000].decode(errors="ignore"))
        self._outer, self._inner, self._closing = newline + "    ", newline + "      ", "/>"
        if document.entries:
            first = document.entries[0]
            self._outer = self.source[self._space_before(first.start) : first.start].decode()
            self._outer = _indentation(self._outer)
            if children := elements.opened(self.source, first.start, first.end).children:
                self._inner = _indentation(children[0].before)
                self._closing = " />" if any(child.head.endswith(" />") for child in children) else "/>"

    def _space_before(self, offset: int) -> int:
        while self.source[offset - 1 : offset].isspace():
            offset -= 1
        return offset

    def open(self, start: int, end: int) -> Element:
        if (start, end) not in self._opened:
            self._opened[start, end] = elements.opened(self.source, start, end)
        return self._opened[start, end]

    def holding(self, pattern: re.Pattern[bytes], names: set[str]) -> Iterator[Element]:
        """The entries, synsets and frames in which the group of `pattern` lists one of `names`."""
        spans = self.document.spans
        for match in pattern.finditer(self.source):
            if not names.isdisjoint(match[1].decode().split()):
                start, end = spans[bisect(spans, (match.start(), 0)) - 1]
                if start < match.start() < end:
                    yield self.open(start, end)

    def make(self, tag: str, attributes: dict[str, str], text: str = "") -> Element:
        return elements.made(tag, attributes, text, self._closing)

    def add(self, offset: int, element: Element) -> Element:
        """A new entry or synset. At one place, entries come first."""
        self._added[offset, element.tag != "LexicalEntry"].append(element)
        return element

    def insert(self, parent: Element, child: Element) -> None:
        """After its like, or else where the DTD allows it."""
        index, rank = len(parent.children), _RANKS.get(child.tag, 0)
        while index and _RANKS.get(parent.children[index - 1].tag, 0) > rank:
            index -= 1
        if parent.children:
            child.before = _indentation(parent.children[max(index - 1, 0)].before)
        else:
            child.before = self._inner
            parent.inside = parent.inside or (self._outer if self._inner else "")
        parent.children.insert(index, child)

    def content(self) -> bytes:
        edits = [
            (self._space_before(start), end, b"")
            if element in self.removed
            else (start, end, element.markup().encode())
            for (start, end), element in self._opened.items()
        ]
        for (offset, _), added in sorted(self._added.items()):
            markup = (self._outer + element.markup() for element in added if element not in self.removed)
            edits.append((offset, offset, "".join(markup).encode()))
        return spliced(self.source, edits)


@lru_cache(maxsize=100)
def _indentation(before: str) -> str:
    """The last line end in `before`, and the space that follows it."""
    space = before[len(before.rstrip()) :]
    return space[max(space.rfind("\r\n") if "\r\n" in space else space.rfind("\n"), 0) :]
