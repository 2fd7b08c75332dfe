"""SKOS concepts, with plain or SKOS-XL labels."""

from collections.abc import Sequence

from lexarbor.lexicon.formats import rdf
from lexarbor.lexicon.formats.vocabulary import Concept, Header, Vocabulary


def read(content: bytes, file: str, suffix: str = "", encoding: str | None = None) -> Vocabulary:
    """The content tells the syntax, whatever `suffix` is."""
    return rdf.read(rdf.SKOS_CONCEPTS, content, file, encoding)


def write(concepts: Sequence[Concept], header: Header, suffix: str = ".ttl") -> bytes:
    """A concept scheme whose IRI is the header's base."""
    return rdf.write(rdf.SKOS_CONCEPTS, concepts, header, suffix)
