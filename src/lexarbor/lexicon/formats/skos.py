"""SKOS. An entry is a concept; its tree is a `skos:notation` of the datatype `lexarbor:KDML`."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TextIO
from urllib.parse import quote

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon.sense import Sense
from lexarbor.records import Row
from lexarbor.text import has_han

VOCABULARY = "urn:lexarbor:vocabulary:"
SYNTAXES = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}

_HEAD = f"""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix lexarbor: <{VOCABULARY}> .
"""
_FIELDS = ("pos", "status", "model", "confidence", "parent_score")
_string = json.JSONEncoder(ensure_ascii=False).encode  # every escape of JSON's is one of Turtle's


def write(file: TextIO, senses: Sequence[Sense], name: str, base: str = "", suffix: str = ".ttl") -> None:
    """Turtle, or the syntax that `suffix` names. Each concept's IRI is `base` and its id."""
    base = base or f"urn:lexarbor:{quote(name, safe='')}:"
    if not re.fullmatch(r'[A-Za-z][\w+.-]*:[^\x00-\x20<>"{}|^`\\]*', base):
        raise UsageError(f"--base {base}: not an IRI such as https://example.org/terms/")
    blocks = _turtle(senses, name, base)
    if (syntax := {**SYNTAXES, ".jsonld": "json-ld"}.get(suffix, "turtle")) == "turtle":
        file.writelines(blocks)
    else:
        import rdflib

        file.write(rdflib.Graph().parse(data="".join(blocks), format="turtle").serialize(format=syntax))


def _turtle(senses: Sequence[Sense], name: str, base: str) -> Iterator[str]:
    def iri(id: str) -> str:
        return f"<{base}{quote(id, safe='')}>"

    yield f"{_HEAD}\n<{base}> a skos:ConceptScheme ;\n    dct:title {_string(name)} .\n"
    for sense in senses:
        facts = ["a skos:Concept", f"skos:inScheme <{base}>", f"dct:identifier {_string(sense.id)}"]
        named = set()
        for word in sense.words:  # SKOS allows one preferred label in each language
            language = "zh" if has_han(word) else "en"
            facts.append(f"skos:{'altLabel' if language in named else 'prefLabel'} {_string(word)}@{language}")
            named.add(language)
        if sense.definition:
            facts.append(f"skos:definition {_string(sense.definition)}@{'zh' if has_han(sense.definition) else 'en'}")
        if sense.kdml:
            facts.append(f"skos:notation {_string(sense.kdml)}^^lexarbor:KDML")
        facts += [f"skos:broader {iri(parent)}" for parent in sense.parents] or [f"skos:topConceptOf <{base}>"]
        for field in _FIELDS:
            if isinstance(value := getattr(sense, field), float):
                facts.append(f'lexarbor:{field} "{value}"^^xsd:double')
            elif value:
                facts.append(f"lexarbor:{field} {_string(value)}")
        yield f"\n{iri(sense.id)} " + " ;\n    ".join(facts) + " .\n"


def read(lines: Iterator[str], file: str, suffix: str) -> Iterator[Row]:
    """A graph has no lines, so a row's place is its concept."""
    import rdflib
    from rdflib.namespace import DCTERMS, RDF, SKOS

    text, ours = "".join(lines), rdflib.Namespace(VOCABULARY)
    try:
        graph = rdflib.Graph().parse(data=text, format=SYNTAXES.get(suffix, "turtle"))
    except Exception as error:  # each of rdflib's parsers raises its own
        raise DataError(f"{file}: not RDF that can be read ({str(error)[:300]})") from None
    concepts = graph.subjects(RDF.type, SKOS.Concept)
    ids = {concept: str(graph.value(concept, DCTERMS.identifier) or concept) for concept in concepts}
    if not ids:
        raise DataError(f"{file}: no skos:Concept in it")

    def texts(concept: Any, predicate: Any) -> list[str]:
        """The values in English, Chinese or no stated language, or all of them if there are none such."""
        values: list[Any] = list(graph.objects(concept, predicate))
        read = [value for value in values if (getattr(value, "language", "") or "en").split("-")[0] in ("en", "zh")]
        return [str(value) for value in read or values]

    for concept, id in ids.items():
        notations = graph.objects(concept, SKOS.notation)
        above = [*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)]
        values = {
            "id": id,
            "word": texts(concept, SKOS.prefLabel) + texts(concept, SKOS.altLabel),
            "definition": next(iter(texts(concept, SKOS.definition)), ""),
            "kdml": next((str(value) for value in notations if getattr(value, "datatype", None) == ours.KDML), ""),
            "parents": [ids[parent] for parent in above if parent in ids],
        }
        yield Row(
            values | {field: str(next(graph.objects(concept, ours[field]), "")) for field in _FIELDS},
            f"{file}, <{concept}>",
            0,
        )
