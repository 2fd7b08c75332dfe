"""What SKOS, OWL, OBO and WN-LMF have in common: concepts, in a file that must come back whole."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Concept:
    """The part of a concept, class, term or synset that lexarbor understands."""

    id: str
    """Its name in its file: an IRI, an OBO id or a synset id."""
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By BCP 47 tag in its usual case (`en-US`), the preferred one first. The tag is "" where the file states none."""
    definitions: Mapping[str, str] = field(default_factory=dict)
    """By tag, as the labels are."""
    parents: tuple[str, ...] = ()
    """Ids. Some may be outside the file."""
    pos: str = ""
    kdml: str = ""
    deprecated: bool = False
    ili: str = ""
    """A synset's place in the Interlingual Index."""
    provenance: Mapping[str, str] = field(default_factory=dict)
    """What a lexicon says of its entry, such as its status and the model that drafted it. Formats only carry it."""


@dataclass(frozen=True, slots=True)
class Header:
    """What a new file says of itself."""

    name: str
    language: str = ""
    base: str = ""
    """The start of each IRI."""
    licence: str = ""


class Vocabulary(Protocol):
    """A file that has been read."""

    @property
    def name(self) -> str:
        """What the file calls itself in every version of it, such as its ontology's IRI; "" if nothing."""
        ...

    @property
    def language(self) -> str:
        """The language that the file states for text with no tag; "" if none."""
        ...

    @property
    def concepts(self) -> Sequence[Concept]:
        """In the file's order."""
        ...

    def new_ids(self, labels: Sequence[str], taken: Collection[str] = ()) -> list[str]:
        """An id in the vocabulary's own pattern for each label, which neither the file nor `taken` has."""
        ...

    def revised(self, concepts: Sequence[Concept]) -> bytes:
        """The file with `concepts` added, or in the place of those with their ids. Nothing else changes.

        Only the statements behind a field that differs are touched. With no concepts, this is the file itself.
        Texts are written under the tags that they have, which `concepts.Tagging` makes the file's own.
        """
        ...

    def other_statements(self) -> Counter[str]:
        """How many statements of each kind `concepts` does not hold, and another format would therefore lose."""
        ...


class Format(Protocol):
    """The module of a format. `suffix`, such as `.ttl`, tells the syntax, and `file` is for messages."""

    def read(self, content: bytes, file: str, suffix: str, encoding: str | None = None) -> Vocabulary: ...

    def write(self, concepts: Sequence[Concept], header: Header, suffix: str) -> bytes:
        """A new file. An id that is not one of this format is made into one, and `read` gives it in `provenance`."""
        ...
