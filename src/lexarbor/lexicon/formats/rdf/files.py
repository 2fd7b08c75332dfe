"""An RDF file as a vocabulary."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from urllib.parse import quote

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.rdf import syntax
from lexarbor.lexicon.formats.rdf.document import Document
from lexarbor.lexicon.formats.rdf.graph import OWL_CLASSES, SKOS_CONCEPTS, Graph, Profile
from lexarbor.lexicon.formats.rdf.habits import IN_SCHEME, TOP_OF, Habits
from lexarbor.lexicon.formats.rdf.naming import new_iris
from lexarbor.lexicon.formats.rdf.reading import Reading
from lexarbor.lexicon.formats.rdf.revision import Revision
from lexarbor.lexicon.formats.rdf.terms import (
    BLANK,
    DC,
    DCT,
    PREFIX_OF,
    PREFIXES,
    TYPE,
    XL,
    Literal,
    Triple,
    prefixed,
    split,
)
from lexarbor.lexicon.formats.tidying import NOT_IN_IRI, checked_base, with_legal_ids
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from lexarbor.lexicon.languages import usual_case

# An OBO id such as GO:0008150 has the form of an IRI too.
_IRI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://|(?:urn|tag|info|ark):", re.IGNORECASE)


class RdfVocabulary:
    def __init__(self, content: bytes, document: Document, profile: Profile) -> None:
        self._content, self._document = content, document
        self._graph = graph = Graph(document.triples)
        self._reading = Reading(graph, profile)
        containers = [name for name in graph.typed(profile.container) if not name.startswith(BLANK)]
        members = Counter(triple[2] for triple in graph.using(IN_SCHEME, TOP_OF))
        self._container = max(containers, key=members.__getitem__, default=None)
        self.name = self._container or ""
        stated = graph.values(self.name, DCT + "language", DC + "language")
        tags = [value.text for value in stated if isinstance(value, Literal)] if len(stated) == 1 else []
        tag = next((tag for tag in tags if re.fullmatch(r"[A-Za-z]{2,3}(-\w{1,8})*", tag, re.ASCII)), "")
        self.language = usual_case(document.language or tag)

    @cached_property
    def concepts(self) -> Sequence[Concept]:
        return [self._reading.concept(id, self._reading.statements(id)) for id in self._reading.ids]

    def new_ids(self, labels: Sequence[str], taken: Collection[str] = (), parents: Sequence[str] = ()) -> list[str]:
        """`parents` gives each label an ancestor in the file, for where each scheme or branch has its own prefix."""
        used = {term for triple in self._document.triples for term in triple if isinstance(term, str)}.union(taken)
        parents = parents or [""] * len(labels)
        apart = self._schemes_apart()
        homes = [apart.get(parent, self.name) for parent in parents]
        ids = [""] * len(labels)
        for home in dict.fromkeys(homes):
            places = [place for place, other in enumerate(homes) if other == home]
            models = [concept for concept in self.concepts if apart.get(concept.id, self.name) == home]
            made = new_iris(home, models, [labels[at] for at in places], used, [parents[at] for at in places])
            used.update(made)
            for place, id in zip(places, made, strict=True):
                ids[place] = id
        return ids

    def _schemes_apart(self) -> dict[str, str]:
        """The scheme of each concept that is in another of the file's schemes, and not in the main one's namespace."""
        schemes = set(self._graph.typed(self._reading.profile.container))
        links = [link for link in self._graph.using(IN_SCHEME, TOP_OF) if link[0] in self._reading.ids]
        main = {split(id)[0] for id, _, scheme in links if scheme == self.name}
        return {id: str(scheme) for id, _, scheme in links if scheme in schemes and split(id)[0] not in main}

    def revised(self, concepts: Sequence[Concept]) -> bytes:
        if not concepts:
            return self._content
        habits = Habits(self._reading, self._container)
        revision = Revision(self._reading, habits, concepts)
        if not revision.changes and not revision.added:
            return self._content
        return self._document.revised(revision.changes, revision.added, next(reversed(self._reading.ids), self.name))

    def other_statements(self) -> Counter[str]:
        held: set[Triple] = set()
        for id in self._reading.ids:
            found = self._reading.statements(id)
            texts = [text for texts in found.labels.values() for text in texts]
            for text in texts + [texts[0] for texts in found.definitions.values()]:
                held.update((text.link, text.holder, (text.holder[0], TYPE, XL + "Label")))
            held.update(found.deprecated, *found.parents.values(), *found.carried.values())
            held.update((id, TYPE, kind) for kind in self._reading.profile.kinds)
        counts = Counter(triple[1] for triple in dict.fromkeys(self._document.triples) if triple not in held)
        own = {namespace: prefix for namespace, prefix in self._document.prefixes.items() if prefix}
        prefixes = PREFIX_OF | own
        kinds = Counter({"named graphs": self._document.named_graphs, **self._document.unmapped})
        for predicate, number in counts.items():
            kinds[prefixed(predicate, prefixes)] += number
        return +kinds


def format_of(content: bytes, file: str, suffix: str = "", encoding: str | None = None) -> str:
    """`skos` or `owl`, by whether the file has more concepts or more classes. `read` then uses the same parse."""
    graph = Graph(syntax.parse(content, file, encoding, keep=True).triples)
    concepts, classes = len(SKOS_CONCEPTS.members(graph)), len(OWL_CLASSES.members(graph))
    if concepts or classes:
        return "skos" if concepts >= classes else "owl"
    for name, profile in ("skos", SKOS_CONCEPTS), ("owl", OWL_CLASSES):
        if graph.typed(profile.container):
            return name
    raise DataError(
        f"{file}: no skos:Concept, owl:Class or rdfs:Class in it. If its terms have a type of their own, "
        "state that this type is an rdfs:subClassOf skos:Concept"
    )


def read(profile: Profile, content: bytes, file: str, encoding: str | None) -> RdfVocabulary:
    vocabulary = RdfVocabulary(content, syntax.parse(content, file, encoding), profile)
    if not vocabulary._reading.ids and not vocabulary._graph.typed(profile.container):
        raise DataError(f"{file}: no {prefixed(profile.kinds[0], PREFIX_OF)} in it")
    return vocabulary


def write(profile: Profile, concepts: Sequence[Concept], header: Header, suffix: str) -> bytes:
    base = checked_base(header.base or f"urn:lexarbor:{quote(header.name, safe='')}:")
    concepts = with_legal_ids(concepts, _is_iri, lambda id: base + quote(id, safe=""), outside=True)
    name = base.removesuffix("#") if profile is OWL_CLASSES else base
    licence = header.licence if _is_iri(header.licence) else Literal(header.licence)
    about = {"title": Literal(header.name), "language": Literal(header.language), "license": licence}
    head: list[Triple] = [(name, TYPE, profile.container)]
    head += [(name, DCT + key, value) for key, value in about.items() if value != Literal("")]
    reading = Reading(Graph([]), profile)
    revision = Revision(reading, Habits(reading, name), concepts, head)
    names = ("skos", "dct", "owl", "xsd", "lexarbor", *(["rdfs"] if profile is OWL_CLASSES else []))
    prefixes = {prefix: PREFIXES[prefix] for prefix in names}
    return syntax.blank_file(suffix, prefixes).revised({}, revision.added)


def _is_iri(text: str) -> bool:
    return bool(_IRI.match(text)) and not NOT_IN_IRI.search(text)
