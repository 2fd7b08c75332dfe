"""A graph's concepts, each with the statements that it was read from."""

import html
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from lexarbor.lexicon.formats.rdf.graph import OWL_CLASSES, Graph, Profile, words_in
from lexarbor.lexicon.formats.rdf.terms import BLANK, DCT, OWL, RDF, RDFS, SKOS, TYPE, XL, Literal, Triple, split
from lexarbor.lexicon.formats.tidying import OURS
from lexarbor.lexicon.formats.vocabulary import Concept
from lexarbor.lexicon.languages import usual_case

DEPRECATED = OWL + "deprecated"
NOTATION, KDML, IDENTIFIER = SKOS + "notation", OURS + "KDML", DCT + "identifier"

_TEXT_OF_NODE = (XL + "literalForm", RDF + "value", RDFS + "label")
_MARKED_UP = (RDF + "HTML", RDF + "XMLLiteral")
_BREAK = re.compile(r"</?(?:p|div|br|li|ul|ol|h\d|tr|td|th)\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*+>")
_LANGUAGE = re.compile(r"""\s*+<[^<>]*?\s(?:xml:)?lang=["']([A-Za-z]{2,8}(?:-[A-Za-z0-9]{1,8})*+)["']""")


class Text(NamedTuple):
    """A label or a definition."""

    literal: Literal
    """Without markup."""
    link: Triple
    """The concept's own statement."""
    holder: Triple
    """The statement with the literal: `link`, or that of the SKOS-XL label or the note to which `link` points."""


@dataclass(slots=True)
class Statements:
    """What lies behind each field of a concept."""

    labels: dict[str, list[Text]] = field(default_factory=dict)
    definitions: dict[str, list[Text]] = field(default_factory=dict)
    parents: dict[str, list[Triple]] = field(default_factory=dict)
    deprecated: list[Triple] = field(default_factory=list)
    carried: dict[str, list[Triple]] = field(default_factory=dict)


def spaced(text: str) -> str:
    return " ".join(text.split())


def unmarked(literal: Literal) -> Literal:
    """An HTML or XML literal can have no language tag, so its first element states the language."""
    if literal.datatype not in _MARKED_UP:
        return literal
    language = _LANGUAGE.match(literal.text)
    return Literal(spaced(html.unescape(_TAG.sub("", _BREAK.sub(" ", literal.text)))), language[1] if language else "")


def property_of(key: str) -> str:
    """The property that carries a field, with a name that XML accepts."""
    return OURS + re.sub(r"^[^A-Za-z]|[^\w]|_(?=x[0-9a-f]+_)", lambda c: f"_x{ord(c[0]):x}_", key, flags=re.ASCII)


@lru_cache(maxsize=1000)
def _key_of(predicate: str) -> str:
    return re.sub(r"_x([0-9a-f]{1,5})_", lambda code: chr(int(code[1], 16)), predicate.removeprefix(OURS))


class Reading:
    def __init__(self, graph: Graph, profile: Profile) -> None:
        self.graph, self.profile = graph, profile
        self.ids = dict.fromkeys(profile.members(graph))
        self.preferred = profile.preferred
        self.synonyms = self.by_use(profile.synonyms)
        self.definitions = self.by_use(profile.definitions + tuple(filter(self._defines, graph.predicates)))
        comment = self.by_use(profile.comments)[0]
        if self.uses(comment) > 2 * self.uses(*self.definitions):
            self.definitions += (comment,)
        self._above: dict[str, list[Triple]] = defaultdict(list)
        for triple in graph.using(profile.narrower):
            if isinstance(triple[2], str):
                self._above[triple[2]].append(triple)
        self._ranks = {name: rank for rank, name in enumerate(self.preferred + self.synonyms + self.definitions)}
        self._labels = frozenset(self.preferred + self.synonyms)

    def _defines(self, predicate: str) -> bool:
        """Whether it is the vocabulary's own property for definitions, such as `prov:definition`."""
        namespace, name = split(predicate)
        if name.lower() != "definition" or namespace == OURS:
            return False
        return any(id in self.ids and isinstance(text, Literal) for id, _, text in self.graph.using(predicate))

    def uses(self, *predicates: str) -> int:
        """How many concepts have any of these properties."""
        return len({triple[0] for triple in self.graph.using(*predicates) if triple[0] in self.ids})

    def by_use(self, predicates: tuple[str, ...]) -> tuple[str, ...]:
        counts = Counter({predicate: self.uses(predicate) for predicate in predicates})
        return tuple(predicate for predicate, _ in counts.most_common())

    def statements(self, id: str) -> Statements:
        found, texts, identifiers = Statements(), [], []
        for triple in self.graph.about(id):
            _, predicate, value = triple
            if predicate in self._ranks:
                texts.append(triple)
            elif isinstance(value, str):
                if predicate == self.profile.broader:
                    self._add_parent(found, value, triple)
                elif predicate == TYPE and value == OWL + "DeprecatedClass":
                    found.deprecated.append(triple)
            elif predicate.startswith(OURS):
                found.carried.setdefault(_key_of(predicate), []).append(triple)
            elif predicate == NOTATION and value.datatype == KDML:
                found.carried.setdefault("kdml", []).append(triple)
            elif predicate == IDENTIFIER:
                identifiers.append(triple)
            elif predicate == DEPRECATED and value.text.strip().lower() in ("true", "1"):
                found.deprecated.append(triple)
        for triple in self._above.get(id, ()):
            self._add_parent(found, triple[0], triple)
        if identifiers and "status" in found.carried:  # a vocabulary's own identifiers are no entry's id
            found.carried.setdefault("id", identifiers)
        for link in sorted(texts, key=lambda triple: self._ranks[triple[1]]):
            by_tag = found.labels if link[1] in self._labels else found.definitions
            for holder in [link] if isinstance(link[2], Literal) else self._holders(link[2]):
                if isinstance(holder[2], Literal) and (literal := unmarked(holder[2])).text.strip():
                    by_tag.setdefault(usual_case(literal.language), []).append(Text(literal, link, holder))
        return found

    def _holders(self, node: str) -> list[Triple]:
        about = self.graph.about(node)
        return next((found for name in _TEXT_OF_NODE if (found := [fact for fact in about if fact[1] == name])), [])

    def _add_parent(self, found: Statements, parent: str, triple: Triple) -> None:
        if not parent.startswith(BLANK) and parent not in (OWL + "Thing", RDFS + "Resource"):
            found.parents.setdefault(parent, []).append(triple)

    def concept(self, id: str, found: Statements) -> Concept:
        labels = {
            tag: tuple(dict.fromkeys(spaced(text.literal.text) for text in texts))
            for tag, texts in found.labels.items()
        }
        if not labels and self.profile is OWL_CLASSES and (name := words_in(id)):
            labels = {"": (name,)}
        carried = {key: triples[0][2][0] for key, triples in found.carried.items()}
        return Concept(
            id,
            labels,
            {tag: texts[0].literal.text.strip() for tag, texts in found.definitions.items()},
            tuple(found.parents),
            deprecated=bool(found.deprecated),
            pos=carried.pop("pos", ""),
            kdml=carried.pop("kdml", ""),
            ili=carried.pop("ili", ""),
            provenance=carried,
        )
