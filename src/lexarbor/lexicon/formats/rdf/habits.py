"""How a vocabulary states things, so that new concepts look like its own."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import islice
from typing import TypeVar

from lexarbor.lexicon.formats.rdf.graph import OWL_CLASSES
from lexarbor.lexicon.formats.rdf.reading import IDENTIFIER, Reading, Text
from lexarbor.lexicon.formats.rdf.terms import BLANK, OBO, OBO_IN_OWL, SKOS, TYPE, XL, XSD, Literal
from lexarbor.lexicon.languages import usual_case

SAMPLE = 2000
"""So many concepts, spread over the vocabulary, show its habits."""

IN_SCHEME, TOP_OF, HAS_TOP = SKOS + "inScheme", SKOS + "topConceptOf", SKOS + "hasTopConcept"

T = TypeVar("T")


def commonest(values: Iterable[T], default: T) -> T:
    return next((value for value, _ in Counter(values).most_common(1)), default)


class Spelling:
    """How a vocabulary spells the tags and the datatype of its labels, or of its definitions."""

    def __init__(self, texts: Collection[Text]) -> None:
        tags = Counter(text.literal.language for text in texts)
        self._spellings = {usual_case(tag): tag for tag, _ in reversed(tags.most_common())}
        untagged = [text.literal for text in texts if not text.literal.language]
        self._datatype = XSD + "string" if commonest((x.datatype for x in untagged), "") == XSD + "string" else ""

    def literal(self, text: str, tag: str) -> Literal:
        return Literal(text, self._spellings.get(tag, tag), "" if tag else self._datatype)


class Habits:
    def __init__(self, reading: Reading, container: str | None) -> None:
        graph, profile = reading.graph, reading.profile
        ids = list(islice(reading.ids, 0, None, len(reading.ids) // SAMPLE + 1))
        sample = [reading.statements(id) for id in ids]
        labels = [text for found in sample for texts in found.labels.values() for text in texts]
        definitions = [text for found in sample for texts in found.definitions.values() for text in texts]
        self.label_tags = Spelling(labels)
        self.definition_tags = Spelling(definitions or labels)

        def usual(predicates: tuple[str, ...]) -> tuple[str, ...]:
            """The commonest of these, and any that most concepts repeat it with, as plain labels do SKOS-XL's."""
            first, *others = reading.by_use(predicates)
            said = {(text.link[0], text.link[1], text.literal) for text in labels}
            own = [(id, literal) for id, predicate, literal in said if predicate == first]
            return first, *(x for x in others if 2 * sum((id, x, text) in said for id, text in own) > len(own))

        kinds = Counter(kind for id in ids for kind in set(graph.values(id, TYPE)) if isinstance(kind, str))
        self.kinds = sorted(kind for kind, number in kinds.items() if number >= 0.9 * len(ids))
        if not set(self.kinds) & set(profile.kinds[:2]):
            self.kinds.insert(0, max(profile.kinds[:2], key=kinds.__getitem__))
        self.preferred, self.synonyms = usual(profile.preferred), usual(profile.synonyms)
        self.definition = reading.by_use(reading.definitions)[0]
        if not reading.uses(*profile.synonyms):
            if self.definition in (OBO + "IAO_0000115", OBO_IN_OWL + "hasDefinition"):
                self.synonyms = (OBO_IN_OWL + "hasExactSynonym",)
            elif XL + "prefLabel" in self.preferred:
                self.synonyms = tuple(x.replace("prefLabel", "altLabel") for x in self.preferred if "prefLabel" in x)
        self.note = commonest((text.holder[1] if text.holder is not text.link else "" for text in definitions), "")
        """The property of the node that holds a definition, if it is not stated directly."""
        self.label_nodes: dict[str, dict[str, str]] = {}
        """SKOS-XL labels that have IRIs, by language."""
        for literal, link, holder in labels:
            if holder is not link and not holder[0].startswith(BLANK):
                self.label_nodes.setdefault(literal.language, {})[holder[0]] = literal.text

        up, down = len(graph.using(profile.broader)), len(graph.using(profile.narrower))
        self.broader, self.narrower = 2 * up >= down, 2 * down > up
        new = not reading.ids and profile is not OWL_CLASSES
        self.in_scheme = new or 2 * reading.uses(IN_SCHEME) > len(reading.ids)
        self.top_of, self.has_top = new or bool(graph.using(TOP_OF)), bool(graph.using(HAS_TOP))
        schemes = [scheme for _, _, scheme in graph.using(IN_SCHEME, TOP_OF) if isinstance(scheme, str)]
        self.scheme = commonest(schemes + [triple[0] for triple in graph.using(HAS_TOP)], container)
        named = [found.carried["id"][0][1] for found in sample if "id" in found.carried]
        self.identifiers = new or IDENTIFIER in named
        """`dct:identifier` holds entries' ids. In someone else's vocabulary it would pass for one of theirs."""
        repeated = [id for id in ids for value in graph.values(id, OBO_IN_OWL + "id") if value[:1] == (obo_id(id),)]
        self.obo_ids = 2 * len(repeated) > len(ids)


def obo_id(iri: str) -> str:
    """`GO:0008150`, for the IRI of that term."""
    return re.sub(r"_(?=[^_]*$)", ":", iri.removeprefix(OBO))
