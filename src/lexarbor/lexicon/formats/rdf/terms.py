"""RDF terms as plain values. rdflib's own are slow to make, and respell literals such as "01"^^xsd:integer."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import rdflib

from lexarbor.lexicon.formats.tidying import OURS

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
DC = "http://purl.org/dc/elements/1.1/"
DCT = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

PREFIXES = {
    "rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD, "skos": SKOS, "skosxl": XL, "dc": DC, "dct": DCT, "obo": OBO,
    "oboInOwl": OBO_IN_OWL, "lexarbor": OURS,
}  # fmt: skip
PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
TYPE, FIRST, REST, NIL = RDF + "type", RDF + "first", RDF + "rest", RDF + "nil"

BLANK = "_:"
ANONYMOUS = "_:?"
"""Starts the name of a blank node that has no label in the file."""

_HOST, _DEPTH = "http://relative.invalid/", 16
NO_BASE = _HOST + "_/" * _DEPTH + "_"
"""The base of a file that states none. Parsers need one, and `relative` takes it off again."""


class Literal(NamedTuple):
    text: str
    language: str = ""
    datatype: str = ""


Term = str | Literal
Triple = tuple[str, str, Term]


@dataclass(slots=True)
class Node:
    """A subject with its statements. One with no id is a blank node that is written where it is used."""

    id: str | None
    values: dict[str, list["Value"]]


Value = Term | Node | list["Value"]


def relative(iri: str) -> str:
    """An IRI that was resolved against `NO_BASE`, as it was written."""
    if not iri.startswith(_HOST):
        return iri
    if iri.partition("#")[0] == NO_BASE:
        return iri.removeprefix(NO_BASE)
    path, depth = iri.removeprefix(_HOST), 0
    while depth < _DEPTH and path.startswith("_/"):
        path, depth = path[2:], depth + 1
    return ("../" * (_DEPTH - depth) if depth else "/") + path or "./"


def plain(term: Any, labelled: Container[str]) -> Any:
    """A term of rdflib's as one of these. `labelled` are the labels of the file's blank nodes."""
    if (kind := type(term)) is Literal:
        return term
    if kind is rdflib.Literal:
        return Literal(str(term), term.language or "", str(term.datatype or ""))
    if kind is rdflib.BNode:
        return (BLANK if str(term) in labelled else ANONYMOUS) + str(term)
    return sys.intern(relative(str(term)))


def plain_triple(triple: Any, labelled: Container[str]) -> Triple:
    return plain(triple[0], labelled), plain(triple[1], labelled), plain(triple[2], labelled)


def split(iri: str) -> tuple[str, str]:
    """The namespace and the local name."""
    cut = max(map(iri.rfind, "/#:")) + 1
    return iri[:cut], iri[cut:]


def prefixed(iri: str, prefixes: Mapping[str, str]) -> str:
    """For messages: `skos:related`, or the whole IRI. `prefixes` is by namespace."""
    namespace, name = split(iri)
    return f"{prefixes[namespace]}:{name}" if namespace in prefixes else iri


def nodes(triples: Sequence[Triple], label: Callable[[str], str], *, nest: bool = True) -> list[Node]:
    """Triples by subject, with lists and anonymous nodes inside what uses them. `label` names those that cannot be."""
    about: dict[str, list[Triple]] = defaultdict(list)
    for triple in triples:
        about[triple[0]].append(triple)
    uses = Counter(value for _, _, value in triples if isinstance(value, str) and value.startswith(ANONYMOUS))

    def node(subject: str) -> Node:
        anonymous = subject.startswith(ANONYMOUS)
        made = Node(subject if not anonymous else None if nest and uses[subject] < 2 else label(subject), {})
        for _, predicate, term in about.pop(subject, ()):
            made.values.setdefault(predicate, []).append(value(term))
        return made

    def value(term: Term) -> Value:
        if isinstance(term, Literal) or term not in uses:
            return term
        if not nest or uses[term] > 1:
            return label(term)
        cells: dict[Term, Term] = {}
        cell: Term = term
        while isinstance(cell, str) and uses.get(cell) == 1 and len(pair := about.get(cell, ())) == 2:
            links = {predicate: found for _, predicate, found in pair}
            if links.keys() != {FIRST, REST}:
                break
            cells[cell], cell = links[FIRST], links[REST]
        if cell != NIL:
            return node(term)
        for cell in cells:
            del about[str(cell)]
        return [value(member) for member in cells.values()]

    return [node(subject) for subject in list(about) if not nest or uses[subject] != 1]
