"""The named classes of an OWL or RDF Schema ontology."""

from collections.abc import Sequence

from lexarbor.lexicon.formats import rdf
from lexarbor.lexicon.formats.vocabulary import Concept, Header, Vocabulary


def read(content: bytes, file: str, suffix: str = "", encoding: str | None = None) -> Vocabulary:
    """The content tells the syntax, whatever `suffix` is."""
    return rdf.read(rdf.OWL_CLASSES, content, file, encoding)


def write(concepts: Sequence[Concept], header: Header, suffix: str = ".owl") -> bytes:
    """An ontology whose IRI is the header's base."""
    return rdf.write(rdf.OWL_CLASSES, concepts, header, suffix)
