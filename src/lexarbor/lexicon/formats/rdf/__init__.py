"""What SKOS and OWL share: a graph, in a file of Turtle, N-Triples, RDF/XML, JSON-LD or OWL/XML."""

from lexarbor.lexicon.formats.rdf.files import format_of, read, write
from lexarbor.lexicon.formats.rdf.graph import OWL_CLASSES, SKOS_CONCEPTS

__all__ = ["OWL_CLASSES", "SKOS_CONCEPTS", "format_of", "read", "write"]
