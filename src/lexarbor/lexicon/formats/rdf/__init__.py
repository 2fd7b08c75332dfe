"""What SKOS and OWL share: a graph, in a file of Turtle, N-Triples, RDF/XML or JSON-LD."""

from lexarbor.lexicon.formats.rdf.files import format_of, read, write
from lexarbor.lexicon.formats.rdf.graph import OWL_CLASSES, SKOS_CONCEPTS

SUFFIXES = (".ttl", ".nt", ".rdf", ".rdfs", ".owl", ".skos", ".jsonld", ".owx", ".ofn", ".omn")
"""Those that only RDF and OWL files have. The last three are refused with advice."""

__all__ = ["OWL_CLASSES", "SKOS_CONCEPTS", "SUFFIXES", "format_of", "read", "write"]
