"""Which syntax and encoding a file has. Its content tells, since an `.owl` file may hold any of them."""

import re
from collections import Counter

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon.formats.rdf import jsonld, markup, owlxml, rdfxml, turtle
from lexarbor.lexicon.formats.rdf.document import Document
from lexarbor.lexicon.formats.rdf.terms import OWL, RDF
from lexarbor.lexicon.formats.splicing import decoded
from lexarbor.lexicon.formats.tidying import ABSOLUTE, NOT_IN_IRI

_START = r"\ufeff?(?:\s++|#[^\n]*+)*+"
_XML = re.compile(r"\ufeff?\s*+<(?:[?!]|[\w.:-]++\s|(?:html|Ontology)>)")
_JSON = re.compile(r"\ufeff?\s*+(?:\{|\[\s*+(?:\{|\]\s*+\Z))")
_OTHERS = {
    ".ofn": ("OWL's functional syntax", re.compile(_START + r"(?:Prefix|Ontology)\s*\(")),
    ".omn": ("OWL's Manchester syntax", re.compile(_START + r"(?:Prefix|Ontology|Class):\s")),
}
_DRAFT = "http://www.w3.org/2006/12/owl2-xml#"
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
    for name, start in _OTHERS.values():
        if start.match(text):
            raise _not_read(file, name)
    if _XML.match(text):
        root, attributes = markup.root_of(text, file)
        if root == f"{_DRAFT} Ontology":
            raise _not_read(file, "the draft of OWL/XML that preceded OWL 2")
        is_owl = root in (f"{OWL} Ontology", "Ontology") and f"{RDF} about" not in attributes
        return (owlxml.OwlXml if is_owl else rdfxml.RdfXml)(text, file, encoding)
    return (jsonld.JsonLd if _JSON.match(text) else turtle.Turtle)(text, file, encoding)


def _not_read(file: str, syntax: str) -> DataError:
    return DataError(
        f"{file}: {syntax} is not read. Save it as OWL/XML, RDF/XML or Turtle: in Protégé with File > Save as, "
        "or with robot convert --input FILE --output ontology.owx"
    )


def _not_written(what: str, suffix: str) -> UsageError:
    return UsageError(
        f"{what}. Export it as .owl, and convert that: in Protégé with File > Save as, "
        f"or with robot convert --input FILE.owl --output FILE{suffix}"
    )


def converted(content: bytes, file: str, encoding: str | None, suffix: str, left_out: Counter[str]) -> bytes:
    """The file in the syntax that `suffix` names. In another than its own it keeps its statements, not its layout."""
    document = parse(content, file, encoding)
    blank = blank_file(suffix, {prefix: iri for iri, prefix in document.prefixes.items() if prefix})
    if type(blank) is type(document) and suffix != ".nt":
        return content
    if isinstance(blank, owlxml.OwlXml):
        raise _not_written(f"{file} is an RDF graph, which is not written as OWL/XML", suffix)
    left_out["named graphs, whose statements are merged with the others"] += document.named_graphs
    left_out.update(document.unmapped)
    return blank.revised({}, document.triples)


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
        case ".owx":
            return owlxml.blank_file(prefixes)
        case other if other in _OTHERS:
            raise _not_written(f"{_OTHERS[other][0]} is not written", other)
        case ".nt":
            return turtle.blank_file({})
    return turtle.blank_file(prefixes)
