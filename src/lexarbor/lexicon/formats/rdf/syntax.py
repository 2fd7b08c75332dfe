"""Which syntax and encoding a file has. Its content tells, since an `.owl` file may hold any of them."""

import re

from lexarbor.lexicon.formats.rdf import jsonld, rdfxml, turtle
from lexarbor.lexicon.formats.rdf.document import Document
from lexarbor.lexicon.formats.rdf.terms import RDF
from lexarbor.lexicon.formats.splicing import decoded
from lexarbor.lexicon.formats.tidying import ABSOLUTE, NOT_IN_IRI

_START = r"\ufeff?(?:\s++|#[^\n]*+)*+"
_XML = re.compile(r"\ufeff?\s*+<(?:[?!]|[\w.:-]++\s|html>)")
_JSON = re.compile(r"\ufeff?\s*+(?:\{|\[\s*+(?:\{|\]\s*+\Z))")
_OTHERS = {
    "OWL's functional syntax": re.compile(_START + r"(?:Prefix|Ontology)\s*\("),
    "Manchester syntax": re.compile(_START + r"(?:Prefix|Ontology):\s"),
}
_PREFIX = re.compile(r"(?!xml)[a-z][\w-]*", re.ASCII | re.IGNORECASE)
"""One that every syntax allows."""

_last: dict[tuple[bytes, str, str | None], Document] = {}


def parse(content: bytes, file: str, encoding: str | None = None, *, keep: bool = False) -> Document:
    """With `keep`, the next call is spared the work if it is for the same file."""
    key = content, file, encoding
    document = _last.pop(key, None)
    _last.clear()
    document = document or _parse(content, file, encoding)
    if keep:
        _last[key] = document
    return document


def _parse(content: bytes, file: str, encoding: str | None) -> Document:
    text, encoding = decoded(content, file, encoding)
    for name, start in _OTHERS.items():
        if start.match(text):
            raise rdfxml.convert_advice(file, name)
    if _XML.match(text):
        return rdfxml.RdfXml(text, file, encoding)
    return (jsonld.JsonLd if _JSON.match(text) else turtle.Turtle)(text, file, encoding)


def blank_file(suffix: str, prefixes: dict[str, str]) -> Document:
    """A file with no statements, in the syntax that `suffix` names, or Turtle."""
    prefixes = {
        prefix: iri
        for prefix, iri in prefixes.items()
        if _PREFIX.fullmatch(prefix) and ABSOLUTE.match(iri) and not NOT_IN_IRI.search(iri)
        if (prefix == "rdf") == (iri == RDF)
    }
    match suffix.lower():
        case ".rdf" | ".xml" | ".owl" | ".rdfs":
            return rdfxml.blank_file(prefixes)
        case ".jsonld" | ".json":
            return jsonld.blank_file(prefixes)
        case ".nt":
            return turtle.blank_file({})
    return turtle.blank_file(prefixes)
