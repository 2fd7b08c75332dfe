"""OWL's axioms as triples, by the W3C's "OWL 2 Mapping to RDF Graphs", and plain triples as axioms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

from lexarbor.lexicon.formats.rdf.graph import SUBCLASS
from lexarbor.lexicon.formats.rdf.terms import (
    ANONYMOUS,
    BLANK,
    FIRST,
    NIL,
    OWL,
    RDFS,
    REST,
    SKOS,
    TYPE,
    XL,
    XSD,
    Literal,
    Term,
    Triple,
)

ENTITIES = {
    "Class": OWL + "Class",
    "Datatype": RDFS + "Datatype",
    "ObjectProperty": OWL + "ObjectProperty",
    "DataProperty": OWL + "DatatypeProperty",
    "AnnotationProperty": OWL + "AnnotationProperty",
    "NamedIndividual": OWL + "NamedIndividual",
}
_DECLARED = {kind: name for name, kind in ENTITIES.items()}
_KINDS = ("Object", "Data", "Annotation")
_BETWEEN_TWO = {
    "SubClassOf": SUBCLASS,
    "InverseObjectProperties": OWL + "inverseOf",
    "DatatypeDefinition": OWL + "equivalentClass",
    **{f"Sub{kind}PropertyOf": RDFS + "subPropertyOf" for kind in _KINDS},
    **{f"{kind}Property{end}": RDFS + end.lower() for kind in _KINDS for end in ("Domain", "Range")},
}
_EQUAL = {
    "EquivalentClasses": "equivalentClass",
    "EquivalentObjectProperties": "equivalentProperty",
    "EquivalentDataProperties": "equivalentProperty",
    "SameIndividual": "sameAs",
}
_DISTINCT = {
    "DisjointClasses": ("disjointWith", "AllDisjointClasses"),
    "DisjointObjectProperties": ("propertyDisjointWith", "AllDisjointProperties"),
    "DisjointDataProperties": ("propertyDisjointWith", "AllDisjointProperties"),
    "DifferentIndividuals": ("differentFrom", "AllDifferent"),
}
_WITH_A_LIST = {"DisjointUnion": "disjointUnionOf", "HasKey": "hasKey"}
_CHARACTERISTICS = {"FunctionalDataProperty": "Functional"} | {
    f"{name}ObjectProperty": name
    for name in ("Functional", "InverseFunctional", "Reflexive", "Irreflexive", "Symmetric", "Asymmetric", "Transitive")
}
_ASSERTIONS = ("AnnotationAssertion", "ObjectPropertyAssertion", "DataPropertyAssertion")
_NEGATIVE = {"NegativeObjectPropertyAssertion": "targetIndividual", "NegativeDataPropertyAssertion": "targetValue"}
AXIOMS = frozenset(["Declaration", "ClassAssertion"]).union(
    _BETWEEN_TWO, _EQUAL, _DISTINCT, _WITH_A_LIST, _CHARACTERISTICS, _ASSERTIONS, _NEGATIVE
)


@dataclass(slots=True)
class Construct:
    """An axiom or a part of one, under its name in OWL's structural specification."""

    name: str
    parts: list["Construct"] = field(default_factory=list)
    term: Term = ""
    """What an entity, an IRI, an individual or a literal stands for; a cardinality; or a facet."""
    annotations: list["Construct"] = field(default_factory=list)


class Translation:
    """Adds to `triples`. A construct that lacks a part, or has one too many, raises `ValueError`."""

    def __init__(self, triples: list[Triple]) -> None:
        self.triples, self._numbers = triples, count()

    def state(self, axiom: Construct) -> Triple | None:
        """Returns the triple that says what the axiom does, if one does."""
        name, parts = axiom.name, axiom.parts
        match parts:
            case [Construct("ObjectInverseOf", [inverted]), one, other] if name in _ASSERTIONS:
                parts = [inverted, other, one]
        terms = [self._term(part) for part in parts]
        if name in _NEGATIVE:
            predicate, subject, value = terms
            facts = {"sourceIndividual": subject, "assertionProperty": predicate, _NEGATIVE[name]: value}
            self.annotate(self._node(OWL + "NegativePropertyAssertion", **facts), axiom.annotations)
        elif name in _DISTINCT and len(terms) != 2:
            facts = {"distinctMembers" if name == "DifferentIndividuals" else "members": self._list(terms)}
            self.annotate(self._node(OWL + _DISTINCT[name][1], **facts), axiom.annotations)
        elif name in _EQUAL:
            for subject, value in pairwise(terms):
                self._add(subject, OWL + _EQUAL[name], value, axiom.annotations)
        else:
            return self._add(*self._statement(axiom, terms), axiom.annotations)
        return None

    def annotate(self, subject: str, annotations: Sequence[Construct]) -> list[Triple]:
        stated = []
        for annotation in annotations:
            predicate, value = map(self._term, annotation.parts)
            stated.append(self._add(subject, predicate, value, annotation.annotations, "Annotation"))
        return stated

    def _statement(self, axiom: Construct, terms: list[Term]) -> tuple[Term, Term, Term]:
        name, first = axiom.name, axiom.parts[0] if axiom.parts else axiom
        match terms:
            case [predicate, subject, value] if name in _ASSERTIONS:
                return subject, predicate, value
            case [entity] if name == "Declaration" and first.name in ENTITIES:
                return entity, TYPE, ENTITIES[first.name]
            case [subject] if name in _CHARACTERISTICS:
                return subject, TYPE, f"{OWL}{_CHARACTERISTICS[name]}Property"
            case [kind, individual] if name == "ClassAssertion":
                return individual, TYPE, kind
            case [chain, above] if first.name == "ObjectPropertyChain":
                return above, OWL + "propertyChainAxiom", chain
            case [one, other] if name in _BETWEEN_TWO or name in _DISTINCT:
                return one, _BETWEEN_TWO.get(name) or OWL + _DISTINCT[name][0], other
            case [subject, *rest] if name in _WITH_A_LIST:
                return subject, OWL + _WITH_A_LIST[name], self._list(rest)
        raise ValueError

    def _add(
        self, subject: Term, predicate: Term, value: Term, annotations: Sequence[Construct] = (), kind: str = "Axiom"
    ) -> Triple:
        if not (isinstance(subject, str) and isinstance(predicate, str)) or predicate.startswith(BLANK):
            raise ValueError
        self.triples.append(triple := (subject, predicate, value))
        if annotations:
            restated = self._node(
                OWL + kind, annotatedSource=subject, annotatedProperty=predicate, annotatedTarget=value
            )
            self.annotate(restated, annotations)
        return triple

    def _node(self, kind: str = "", **facts: Term) -> str:
        """A blank node. `facts` are by OWL's own properties."""
        node = f"{ANONYMOUS}{next(self._numbers)}"
        self.triples += [(node, TYPE, kind)] if kind else []
        self.triples += [(node, OWL + name, value) for name, value in facts.items()]
        return node

    def _list(self, members: Sequence[Term]) -> str:
        cells = [*(self._node() for _ in members), NIL]
        for member, (cell, rest) in zip(members, pairwise(cells), strict=True):
            self.triples += (cell, FIRST, member), (cell, REST, rest)
        return cells[0]

    def _term(self, construct: Construct) -> Term:
        if not construct.parts:
            if construct.term == "" and construct.name not in ENTITIES:
                raise ValueError
            return construct.term
        terms, of_data = [self._term(part) for part in construct.parts], construct.name.startswith("Data")
        operator = construct.name.removeprefix("Object").removeprefix("Data")
        name, kind = operator[:1].lower() + operator[1:], ENTITIES["Datatype" if of_data else "Class"]
        match construct.name if construct.name == "DatatypeRestriction" else operator, terms:
            case "PropertyChain", _:
                return self._list(terms)
            case "InverseOf", [inverted]:
                return self._node(inverseOf=inverted)
            case "IntersectionOf" | "UnionOf" | "OneOf", _:
                return self._node(kind, **{name: self._list(terms)})
            case "ComplementOf", [rest]:
                return self._node(kind, **{"datatypeComplementOf" if of_data else name: rest})
            case "DatatypeRestriction", [datatype, *facets]:
                return self._node(kind, onDatatype=datatype, withRestrictions=self._list(facets))
            case "FacetRestriction", [value]:
                return self._add(self._node(), construct.term, value)[0]
            case "HasSelf", [on]:
                facts: dict[str, Term] = {"onProperty": on, name: Literal("true", "", XSD + "boolean")}
            case "SomeValuesFrom" | "AllValuesFrom" | "HasValue", [on, value]:
                facts = {"onProperty": on, name: value}
            case "SomeValuesFrom" | "AllValuesFrom", [*several, value]:
                facts = {"onProperties": self._list(several), name: value}
            case "MinCardinality" | "MaxCardinality" | "ExactCardinality", [on, *within] if len(within) < 2:
                name = operator.removeprefix("Exact").replace("Card", "QualifiedCard" if within else "Card")
                facts = {"onProperty": on, name[0].lower() + name[1:]: construct.term}
                facts |= {"onDataRange" if of_data else "onClass": value for value in within}
            case _:
                raise ValueError
        return self._node(OWL + "Restriction", **facts)


def usual_kind(triple: Triple) -> str:
    """The kind of its property, where the file does not say. SKOS has some that are no annotations."""
    _, predicate, value = triple
    if predicate in (SKOS + "notation", XL + "literalForm"):
        return "DataProperty"
    link = isinstance(value, str) and predicate.startswith((SKOS, XL)) and predicate != SKOS + "definition"
    return "ObjectProperty" if link else "AnnotationProperty"


def axiom_of(triple: Triple, properties: Mapping[str, str]) -> Construct:
    """For a triple that needs no other to be understood. `properties` gives the kind of each that the ontology has."""
    subject, predicate, value = triple

    def operand(name: str, term: Term) -> Construct:
        name = "Literal" if isinstance(term, Literal) else "AnonymousIndividual" if term.startswith(BLANK) else name
        return Construct(name, term=term)

    if predicate == TYPE and value in _DECLARED:
        return Construct("Declaration", [operand(_DECLARED[str(value)], subject)])
    if predicate == TYPE:
        return Construct("ClassAssertion", [operand("Class", value), operand("NamedIndividual", subject)])
    if predicate == SUBCLASS:
        return Construct("SubClassOf", [operand("Class", subject), operand("Class", value)])
    kind = properties.get(predicate) or usual_kind(triple)
    name, ends = ("Annotation", "IRI") if kind == "AnnotationProperty" else (kind, "NamedIndividual")
    return Construct(f"{name}Assertion", [operand(kind, predicate), operand(ends, subject), operand(ends, value)])
