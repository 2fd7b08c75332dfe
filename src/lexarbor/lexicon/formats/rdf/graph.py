"""Which subjects of a graph are SKOS concepts or OWL classes, and the properties with which each describes them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from lexarbor.lexicon.formats.rdf.terms import (
    BLANK,
    DC,
    DCT,
    OBO,
    OBO_IN_OWL,
    OWL,
    RDF,
    RDFS,
    SKOS,
    TYPE,
    XL,
    XSD,
    Term,
    Triple,
    split,
)  # fmt: skip

SUBCLASS = RDFS + "subClassOf"
_BUILT_IN = (BLANK, RDF, RDFS, OWL, XSD, SKOS, XL)


class Graph:
    """Triples by subject and by property, in the file's order."""

    def __init__(self, triples: Sequence[Triple]) -> None:
        self.triples = triples
        self._about: dict[str, list[Triple]] = defaultdict(list)
        self._using: dict[str, list[Triple]] = defaultdict(list)
        for triple in triples:
            self._about[triple[0]].append(triple)
            self._using[triple[1]].append(triple)
        self.predicates = list(self._using)

    def about(self, subject: Term) -> list[Triple]:
        return self._about.get(subject, []) if isinstance(subject, str) else []

    def using(self, *predicates: str) -> list[Triple]:
        return [triple for predicate in predicates for triple in self._using.get(predicate, ())]

    def values(self, subject: Term, *predicates: str) -> list[Term]:
        return [value for _, predicate, value in self.about(subject) if predicate in predicates]

    def typed(self, *kinds: Term) -> list[str]:
        return list(dict.fromkeys(subject for subject, _, kind in self._using.get(TYPE, ()) if kind in kinds))

    def in_order(self, subjects: set[str]) -> list[str]:
        return [subject for subject in self._about if subject in subjects]


@dataclass(frozen=True, slots=True)
class Profile:
    """In each list of properties, the first is written where a file has no habit."""

    kinds: tuple[str, ...]
    container: str
    members: Callable[[Graph], list[str]]
    preferred: tuple[str, ...]
    synonyms: tuple[str, ...]
    definitions: tuple[str, ...]
    broader: str
    narrower: str = ""
    comments: tuple[str, ...] = (RDFS + "comment", DCT + "description", DC + "description")
    """These hold the definitions of a file that uses them more than twice as often as the properties meant for it."""


def _concepts(graph: Graph) -> list[str]:
    kinds = [SKOS + "Concept", *(kind for kind, _, above in graph.using(SUBCLASS) if above == SKOS + "Concept")]
    found = set(graph.typed(*kinds))
    # The domain and range of these links make a concept of what has no stated type.
    links = graph.using(SKOS + "broader", SKOS + "narrower", SKOS + "topConceptOf")
    linked = {link[0] for link in links} | {value for _, link, value in links if link != SKOS + "topConceptOf"}
    labelled = {triple[0] for triple in graph.using(SKOS + "prefLabel", XL + "prefLabel")}
    found |= (labelled & linked).difference(graph.typed(SKOS + "ConceptScheme", SKOS + "Collection"))
    # GEMET's file for a language has labels alone. Beside concepts, such labels may be of what they are mapped to.
    own = {split(name)[0] for name in found}
    bare = labelled.difference(found, (triple[0] for triple in graph.using(TYPE, SUBCLASS)))
    found |= {name for name in bare if not own or split(name)[0] in own}
    return [subject for subject in graph.in_order(found) if not subject.startswith(BLANK)]


def _classes(graph: Graph) -> list[str]:
    below = {triple[0] for triple in graph.using(SUBCLASS)}
    found = {name for name in below.union(graph.typed(*OWL_CLASSES.kinds)) if not name.startswith(_BUILT_IN)}
    described = found & below.union(triple[0] for triple in graph.using(*OWL_CLASSES.preferred))
    # One with neither label nor parent only declares a class of another ontology, unless its name says otherwise.
    own = {split(name)[0] for name in described or found}
    return graph.in_order(described | {name for name in found - described if split(name)[0] in own and words_in(name)})


def words_in(iri: str) -> str:
    """The name of a class that has no label: `MeatTopping` is "Meat Topping", and `BFO_0000001` is nothing."""
    name = unquote(split(iri.removesuffix("/"))[1])
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name).split()
    return "" if re.search(r"\d{4}|^\d+$", name) else " ".join(words)


SKOS_CONCEPTS = Profile(
    kinds=(SKOS + "Concept",),
    container=SKOS + "ConceptScheme",
    members=_concepts,
    preferred=(SKOS + "prefLabel", XL + "prefLabel", RDFS + "label"),
    synonyms=(SKOS + "altLabel", XL + "altLabel"),
    definitions=(SKOS + "definition",),
    broader=SKOS + "broader",
    narrower=SKOS + "narrower",
)
OWL_CLASSES = Profile(
    kinds=(OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass"),
    container=OWL + "Ontology",
    members=_classes,
    preferred=(RDFS + "label", SKOS + "prefLabel", XL + "prefLabel"),
    synonyms=(SKOS + "altLabel", OBO_IN_OWL + "hasExactSynonym", OBO + "IAO_0000118", XL + "altLabel"),
    definitions=(SKOS + "definition", OBO + "IAO_0000115", OBO_IN_OWL + "hasDefinition", OBO + "IAO_0000600"),
    broader=SUBCLASS,
)
