"""A file's text with the triples that each stretch of it states, so that a change rewrites only its own stretch."""

import codecs
import hashlib
import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.rdf.terms import BLANK, NO_BASE, Node, Triple, nodes, relative
from lexarbor.lexicon.formats.splicing import line_end, spliced

_ODD_LABEL = re.compile(r"_:(?!\?|[A-Za-z][A-Za-z0-9_-]*\Z)")
_SURROGATE = re.compile("[\ud800-\udfff]")

Splice = tuple[int, int, str]
"""Where a stretch of the text starts and ends, and what takes its place."""


class Block(NamedTuple):
    """A top-level statement, element or node object."""

    start: int
    end: int
    last: int
    """How many triples the file has stated by its end."""
    scope: Any
    """The syntax's own record of the prefixes and defaults that hold there."""


def _escaped(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(f"\\U{ord(letter):08X}" for letter in error.object[error.start : error.end]), error.end


codecs.register_error("lexarbor-turtle", _escaped)


class Document(ABC):
    unencodable = "lexarbor-turtle"
    """The codec error handler that spells a character which the file's encoding lacks."""

    def __init__(self, text: str, file: str, encoding: str = "utf-8") -> None:
        self.mark = "\ufeff" if text.startswith("\ufeff") else ""
        self.text, self.file, self.encoding = text.removeprefix("\ufeff"), file, encoding
        self.newline = line_end(self.text)
        self.triples: list[Triple] = []
        self.blocks: list[Block] = []
        self.prefixes: dict[str, str] = {}
        """By namespace."""
        self.language = ""
        self.named_graphs = 0
        self.unmapped = Counter[str]()
        """What the file says that is in no triple, such as its rules, by kind."""
        try:
            self._parse()
        except RecursionError:
            raise DataError(f"{file}: nested too deeply to be read") from None

    @abstractmethod
    def _parse(self) -> None:
        """Fill `triples`, `blocks`, `prefixes` and `language`."""

    @abstractmethod
    def _rewritten(self, block: Block, triples: Sequence[Triple]) -> Splice: ...

    @abstractmethod
    def _appended(self, triples: Sequence[Triple], near: Block | None) -> list[Splice]:
        """Add statements to the graph that holds `near`."""

    def revised(self, changes: Mapping[Triple, Triple | None], added: Sequence[Triple], near: str = "") -> bytes:
        """The file with each of `changes` replaced or removed, and with `added` in the graph that describes `near`."""
        try:
            splices = [
                (start, end, _SURROGATE.sub("\ufffd", text).replace("\n", self.newline))
                for start, end, text in self._splices(changes, added, near)
            ]
        except RecursionError:
            raise DataError(
                f"{self.file or 'the vocabulary'}: a statement is nested too deeply to be written"
            ) from None
        return (self.mark + self._spliced(splices)).encode(self.encoding, self.unencodable)

    def _splices(self, changes: Mapping[Triple, Triple | None], added: Sequence[Triple], near: str) -> list[Splice]:
        ends = [block.last for block in self.blocks]
        touched = {bisect_right(ends, at) for at, triple in enumerate(self.triples) if changes and triple in changes}
        new: dict[str, list[Triple]] = defaultdict(list)
        for triple in added:
            new[triple[0]].append(triple)

        def taken(subject: str) -> list[Triple]:
            """What is added about a subject, and about the blank nodes that only those statements can reach."""
            own = new.pop(subject, [])
            blanks = (value for _, _, value in own if isinstance(value, str) and value.startswith(BLANK))
            return own + [triple for blank in blanks for triple in taken(blank)]

        splices = []
        for index in sorted(touched):
            old = self.triples[ends[index - 1] if index else 0 : ends[index]]
            kept = [now for triple in old if (now := changes.get(triple, triple))]
            kept += [triple for subject in dict.fromkeys(triple[0] for triple in old) for triple in taken(subject)]
            splices.append(self._rewritten(self.blocks[index], kept))
        if new:
            at = next((at for at, triple in enumerate(self.triples) if triple[0] == near), None)
            block = None if at is None else self.blocks[bisect_right(ends, at)]
            splices += self._appended([triple for group in new.values() for triple in group], block)
        return splices

    def _spliced(self, splices: Sequence[Splice]) -> str:
        return spliced(self.text, splices)

    def _label(self, node: str) -> str:
        """For a blank node that has none. The file's length keeps it apart from the labels of earlier revisions."""
        return f"{BLANK}b{hashlib.sha256(f'{len(self.text)} {node!a}'.encode()).hexdigest()[:16]}"

    def _nodes(self, triples: Sequence[Triple], *, nest: bool = True) -> list[Node]:
        def portable(term: Any) -> Any:
            return self._label(term) if type(term) is str and _ODD_LABEL.match(term) else term

        if not self.triples:  # they may come from a syntax that allows other labels
            triples = [(portable(subject), name, portable(value)) for subject, name, value in triples]
        return nodes(triples, self._label, nest=nest)

    def _check_base(self, base: str) -> None:
        if base != NO_BASE and (written := relative(base)) != base:
            raise DataError(f"{self.file}: its base, {written}, is itself relative. Make it a whole IRI, or remove it")
