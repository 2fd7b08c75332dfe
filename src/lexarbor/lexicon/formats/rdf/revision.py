"""The statements to add, replace and remove so that a graph says what some concepts say."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.ids import continue_ids
from lexarbor.lexicon.formats.rdf.axioms import ENTITIES, usual_kind
from lexarbor.lexicon.formats.rdf.graph import OWL_CLASSES
from lexarbor.lexicon.formats.rdf.habits import HAS_TOP, IN_SCHEME, TOP_OF, Habits, obo_id
from lexarbor.lexicon.formats.rdf.reading import (
    DEPRECATED,
    IDENTIFIER,
    KDML,
    NOTATION,
    Reading,
    Statements,
    Text,
    property_of,
    spaced,
)
from lexarbor.lexicon.formats.rdf.terms import (
    ANONYMOUS,
    BLANK,
    OBO_IN_OWL,
    OWL,
    RDF,
    RDFS,
    TYPE,
    XL,
    XSD,
    Literal,
    Term,
    Triple,
)
from lexarbor.lexicon.formats.tidying import CARRIED, NOT_IN_IRI
from lexarbor.lexicon.formats.vocabulary import Concept
from lexarbor.lexicon.languages import retagged_definitions, retagged_labels, usual_case

_TAG = re.compile(r"(?:[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*)?")
_AXIOM = (OWL + "annotatedSource", OWL + "annotatedProperty", OWL + "annotatedTarget")
_NEW_NODE = ANONYMOUS + "new "
_SCORES = ("confidence", "parent_score")


class Revision:
    def __init__(
        self, reading: Reading, habits: Habits, concepts: Sequence[Concept], head: Sequence[Triple] = ()
    ) -> None:
        self.reading, self.graph, self.habits = reading, reading.graph, habits
        self.changes: dict[Triple, Triple | None] = {}
        self.added = list(head)
        self._concepts = {concept.id: concept for concept in concepts}
        self._schemes: dict[str, list[Term]] = {}
        self._label_nodes: dict[str, dict[str, str]] = defaultdict(dict)
        for concept in self._concepts.values():
            self._revise(concept)
        self.added = list(dict.fromkeys(self.added))
        self._name_labels()
        self._declare()
        self._follow_axioms()

    def _revise(self, concept: Concept) -> None:
        id, habits = concept.id, self.habits
        new = id not in self.reading.ids
        found = self.reading.statements(id)
        old = Concept(id) if new and not self.graph.about(id) else self.reading.concept(id, found)
        if concept == old and not new:
            return
        for tag in (*concept.labels, *concept.definitions):
            if tag not in found.labels and tag not in found.definitions and not _TAG.fullmatch(tag):
                raise DataError(f"{id}: {tag!r} is not a language tag such as en or zh-Hans")
        if new:
            self.added += [(self._checked(id), TYPE, kind) for kind in habits.kinds]
        labels = retagged_labels(concept.labels, usual_case)
        for tag in dict.fromkeys([*labels, *old.labels]):
            words = tuple(dict.fromkeys(filter(None, map(spaced, labels.get(tag, ())))))
            if words != old.labels.get(tag, ()) or (new and tag not in found.labels):
                self._labels(id, tag, words, found.labels.get(tag, []))
        definitions = retagged_definitions(concept.definitions, usual_case)
        for tag in dict.fromkeys([*definitions, *old.definitions]):
            if spaced(text := definitions.get(tag, "")) != spaced(old.definitions.get(tag, "")):
                self._definition(id, tag, text.strip(), found.definitions.get(tag, []))
        self._parents(concept, found, new)
        if new and habits.obo_ids:
            self.added.append((id, OBO_IN_OWL + "id", habits.label_tags.literal(obo_id(id), "")))
        if concept.deprecated != old.deprecated:
            self._deprecation(id, found, concept.deprecated)
        self._carried(concept, found)

    def _checked(self, iri: str) -> str:
        if (NOT_IN_IRI.search(iri) or iri.startswith(BLANK)) and not self.graph.about(iri):
            raise DataError(f"{iri!r} is not an IRI")
        return iri

    def _remove(self, triples: Sequence[Triple]) -> None:
        self.changes |= dict.fromkeys(triples)

    def _labels(self, id: str, tag: str, words: tuple[str, ...], texts: list[Text]) -> None:
        habits = self.habits
        before = [spaced(text.literal.text) for text in texts]
        head, rest = words[0] if words else "", words[1:]
        stated = set()
        for text, word in zip(texts, before, strict=True):
            preferred = text.link[1] in self.reading.preferred
            if word in words and (head == before[0] or preferred == (word == head)):
                stated.add(word)
            elif preferred and word == before[0] and head and head not in before and word not in rest:
                self._reword(text, head)
                stated.add(head)
            elif word in words and (role := self._role(text, habits.synonyms if preferred else habits.preferred)):
                self.changes[text.link] = (id, role, text.link[2])
                stated.add(word)
            else:
                self._drop(text)
        for word in words:
            for predicate in () if word in stated else habits.preferred if word == head else habits.synonyms:
                self._add_text(id, predicate, habits.label_tags.literal(word, tag), "")

    @staticmethod
    def _role(text: Text, predicates: tuple[str, ...]) -> str:
        """Which of `predicates` can point at this label as it stands."""
        return next((name for name in predicates if name.startswith(XL) == (text.link is not text.holder)), "")

    def _definition(self, id: str, tag: str, definition: str, texts: list[Text]) -> None:
        if not texts:
            literal = self.habits.definition_tags.literal(definition, tag)
            self._add_text(id, self.habits.definition, literal, self.habits.note)
        for text in texts:
            if not definition:
                self._drop(text)
            elif text.literal.text == texts[0].literal.text:
                self._reword(text, definition)

    def _add_text(self, id: str, predicate: str, literal: Literal, note: str) -> None:
        node = f"{_NEW_NODE}{len(self.added)}"
        if predicate.startswith(XL):
            self.added += [(id, predicate, node), (node, TYPE, XL + "Label"), (node, XL + "literalForm", literal)]
            self._label_nodes[literal.language][node] = literal.text
        elif note:
            self.added += [(id, predicate, node), (node, note, literal)]
        else:
            self.added.append((id, predicate, literal))

    @cached_property
    def _owners(self) -> Counter[Term]:
        """How many concepts use each label or note node."""
        links = self.graph.using(*self.reading.preferred, *self.reading.synonyms, *self.reading.definitions)
        return Counter(node for _, node in {(id, node) for id, _, node in links if isinstance(node, str)})

    @cached_property
    def _mentions(self) -> Counter[Term]:
        return Counter(value for _, _, value in self.graph.triples if isinstance(value, str))

    def _reword(self, text: Text, words: str) -> None:
        literal = text.literal._replace(text=words)
        if literal.datatype not in ("", XSD + "string"):  # the new text need not be of that type
            literal = literal._replace(datatype="")
        if text.link is text.holder or self._owners[text.link[2]] == 1:
            self.changes[text.holder] = (*text.holder[:2], literal)
        else:
            self._drop(text)
            self._add_text(text.link[0], text.link[1], literal, text.holder[1])

    def _drop(self, text: Text) -> None:
        """A node goes with its text, unless something else uses it, or it has an IRI and says more."""
        if text.link is text.holder:
            self._remove([text.link])
            return
        node, about = text.link[2], self.graph.about(text.link[2])
        others = [fact for fact in about if fact[1] == text.holder[1] and self.changes.get(fact, fact)]
        if set(others) - {text.holder} and self._owners[node] == 1:  # it holds other languages too
            self._remove([text.holder])
            return
        self._remove([text.link])
        if set(others) - {text.holder}:
            for holder in others:
                if holder != text.holder and isinstance(holder[2], Literal):
                    self._add_text(text.link[0], text.link[1], holder[2], holder[1])
        elif self._mentions[node] == 1 and (
            str(node).startswith(BLANK) or all(fact[1] in (TYPE, text.holder[1]) for fact in about)
        ):
            self._remove_node(node)

    def _remove_node(self, node: Term) -> None:
        """With the blank nodes that only it uses."""
        pending = [node]
        while pending:
            about = [fact for fact in self.graph.about(pending.pop()) if fact not in self.changes]
            self._remove(about)
            pending += [x for _, _, x in about if isinstance(x, str) and x.startswith(BLANK) and self._mentions[x] == 1]

    def _parents(self, concept: Concept, found: Statements, new: bool) -> None:
        id, habits, profile = concept.id, self.habits, self.reading.profile
        for parent, triples in found.parents.items():
            if parent not in concept.parents:
                self._remove(triples)
        for parent in concept.parents:
            if parent not in found.parents:
                inverse = habits.narrower and (parent in self.reading.ids or parent in self._concepts)
                self.added += [(id, profile.broader, self._checked(parent))] if habits.broader or not inverse else []
                self.added += [(parent, profile.narrower, id)] if inverse else []
        if profile is OWL_CLASSES or not (new or bool(concept.parents) != bool(found.parents)):
            return
        schemes = self._schemes_of(concept)
        if new and habits.in_scheme:
            self.added += [(id, IN_SCHEME, scheme) for scheme in schemes]
        tops = [fact for fact in self.graph.about(id) if fact[1] == TOP_OF] + self._tops.get(id, [])
        if concept.parents:
            self._remove(tops)
        elif not tops:
            self.added += [(id, TOP_OF, scheme) for scheme in schemes if habits.top_of]
            self.added += [(str(scheme), HAS_TOP, id) for scheme in schemes if habits.has_top]

    @cached_property
    def _tops(self) -> dict[Term, list[Triple]]:
        tops = defaultdict(list)
        for triple in self.graph.using(HAS_TOP):
            tops[triple[2]].append(triple)
        return tops

    def _schemes_of(self, concept: Concept) -> list[Term]:
        """Its own, or those of its nearest ancestor that has any, or the file's commonest."""
        path: dict[str, None] = {}
        id, schemes = concept.id, None
        while id not in path and not (schemes := self._schemes.get(id) or self.graph.values(id, IN_SCHEME, TOP_OF)):
            path[id] = None
            id = next(iter(self._concepts[id].parents), id) if id in self._concepts else id
        named: Sequence[Term | None] = schemes or [self.habits.scheme]
        schemes = [
            scheme for scheme in dict.fromkeys(named) if isinstance(scheme, str) and not scheme.startswith(ANONYMOUS)
        ]
        self._schemes |= dict.fromkeys(path, schemes)
        return schemes

    def _deprecation(self, id: str, found: Statements, deprecated: bool) -> None:
        self._remove([fact for fact in self.graph.about(id) if fact[1] == DEPRECATED])
        self.changes |= {fact: (id, TYPE, OWL + "Class") for fact in found.deprecated if fact[1] == TYPE}
        if deprecated:
            self.added.append((id, DEPRECATED, Literal("true", "", XSD + "boolean")))

    def _carried(self, concept: Concept, found: Statements) -> None:
        values = {**concept.provenance, **{key: getattr(concept, key) for key in CARRIED}}
        for key in dict.fromkeys([*values, *found.carried]):
            value, triples = values.get(key, ""), found.carried.get(key, [])
            if not triples:
                self.added += [self._carrying(concept, key, value)] if value else []
            elif isinstance(old := triples[0][2], Literal) and value != old.text:
                self._remove(triples)
                if value:
                    self.changes[triples[0]] = (*triples[0][:2], old._replace(text=value))

    def _carrying(self, concept: Concept, key: str, value: str) -> Triple:
        if key == "kdml" and self.reading.profile is not OWL_CLASSES:
            return concept.id, NOTATION, Literal(value, "", KDML)
        if key == "id" and self.habits.identifiers and "status" in concept.provenance:
            return concept.id, IDENTIFIER, Literal(value)
        return concept.id, property_of(key), Literal(value, "", XSD + "double" if key in _SCORES else "")

    def _name_labels(self) -> None:
        """New SKOS-XL labels get IRIs if the file's have them. Those often name their language."""
        if self._label_nodes and self.habits.label_nodes:
            taken = {triple[0] for triple in self.graph.triples} | self._concepts.keys()
            names: dict[Term, str] = {}
            for language, nodes in self._label_nodes.items():
                alike = self.habits.label_nodes.get(language) or max(self.habits.label_nodes.values(), key=len)
                iris = continue_ids(alike, list(nodes.values()), taken)
                names.update(zip(nodes, iris, strict=True))
                taken.update(iris)
            self.added = [(names.get(s, s), p, names.get(o, o)) for s, p, o in self.added]

    def _declare(self) -> None:
        """OWL 2 DL wants each property declared. RDF Schema has no such thing, and most thesauri do without."""
        graph, is_owl = self.graph, self.reading.profile is OWL_CLASSES
        if not (OWL + "Class" in self.habits.kinds if is_owl else any(map(graph.about, self.habits.preferred))):
            return
        stated = [*self.added, *filter(None, self.changes.values())]
        kinds = {triple[1]: usual_kind(triple) for triple in stated if not graph.using(triple[1])}
        if any(isinstance(value, Literal) and value.datatype == KDML for _, _, value in stated):
            kinds[KDML] = "Datatype"
        self.added += [
            (name, TYPE, ENTITIES[kind])
            for name, kind in kinds.items()
            if not name.startswith((RDF, RDFS, OWL)) and not graph.about(name)
        ]

    def _follow_axioms(self) -> None:
        """An OWL axiom that annotates a statement restates it, and would bring back the old one."""
        restating = self.graph.using(_AXIOM[0]) if self.changes else []
        # An annotation of an annotation comes after the axiom that it is about.
        for axiom, _, _ in sorted(restating, key=lambda triple: self._depth(triple[2])):
            parts = [next((fact for fact in self.graph.about(axiom) if fact[1] == name), None) for name in _AXIOM]
            old = tuple(part[2] for part in parts if part)
            if old not in self.changes:
                continue
            if new := self.changes[old]:
                self.changes |= {
                    part: (*part[:2], term) for part, term in zip(parts, new, strict=True) if part and part[2] != term
                }
            else:
                self._remove_node(axiom)

    def _depth(self, node: Term) -> int:
        seen = set()
        while node not in seen and (sources := self.graph.values(node, _AXIOM[0])):
            seen.add(node)
            node = sources[0]
        return len(seen)
