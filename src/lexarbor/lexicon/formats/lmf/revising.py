"""New and changed synsets, written into a WN-LMF file as its own synsets are."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.lmf import elements, metadata, reading
from lexarbor.lexicon.formats.lmf.elements import Element
from lexarbor.lexicon.formats.lmf.layout import Draft
from lexarbor.lexicon.formats.lmf.reading import HYPONYMS, NO_POS, Document, Lexicon
from lexarbor.lexicon.formats.lmf.words import Word, Words
from lexarbor.lexicon.formats.tidying import one_line, tagged_labels, tidied
from lexarbor.lexicon.formats.vocabulary import Concept
from lexarbor.lexicon.languages import UNDETERMINED, tag_among, usual_case

PARTS_OF_SPEECH = frozenset("nvarstcpx")
XML_ID = re.compile(r"[^\W\d][\w.\-·]*")


class Revision:
    def __init__(self, document: Document, concepts: Sequence[Concept], exact: bool = False) -> None:
        """With `exact`, only the lexicon's very tag is left out, and not `zh` in a `cmn-Hans` one."""
        self.document, self.exact, self.draft = document, exact, Draft(document)
        self.changed = {concept.id: concept for concept in concepts if concept != document.concepts.get(concept.id)}
        self.words = Words(self.draft, self.changed)
        self.homes = {id: parts[0].lexicon for id, parts in document.parts.items()}
        self.new: dict[str, Element] = {}
        self.former_children: dict[str, set[str]] = defaultdict(set)
        self.keeps_hyponyms = 2 * document.relations["hyponym"] >= document.relations["hypernym"]

    def content(self) -> bytes:
        for id in self.changed:
            if id not in self.document.parts:
                if id in self.document.ids or not XML_ID.fullmatch(id):
                    raise DataError(f"{self.document.file}: {id!r} cannot be the id of a new synset")
                self._declare("Synset", {"id": id, "ili": ""}, self._home(id))
        pairs = [(self.document.concepts.get(id) or Concept(id), self._tidied(new)) for id, new in self.changed.items()]
        members: dict[str, list[Word]] = {}
        for old, new in pairs:
            if old.labels != new.labels or old.pos != new.pos:
                labels = tagged_labels(new)
                members[new.id] = self.words.give(
                    new.id, self.homes[new.id], labels, self._pos(new), old.pos != new.pos
                )
        self.words.finish()
        # Read first, since the score of a synset's parent goes when that relation does.
        carried = [reading.carried(self._parts(new.id)[0][0]) for _, new in pairs]
        for (old, new), (facts, rest) in zip(pairs, carried, strict=True):
            self._define(old, new)
            if old.parents != new.parents:
                facts["parents"] = self._place(old, new)
            self._describe(old, new, facts, rest, members.get(new.id))
        for parent, children in self.former_children.items():
            for element, _ in self._parts(parent):
                links = element.find("SynsetRelation")
                element.remove(
                    link for link in links if link.get("relType") in HYPONYMS and link.get("target") in children
                )
        return self.draft.content()

    def _declare(self, tag: str, attributes: dict[str, str], lexicon: Lexicon) -> None:
        element = self.draft.make(tag, attributes)
        self.new[attributes["id"]] = self.draft.add(max(lexicon.synsets_end, lexicon.entries_end), element)
        self.homes[attributes["id"]] = lexicon

    def _home(self, id: str) -> Lexicon:
        """A new synset joins its first parent's lexicon, or else the first in its language."""
        path, tags = set(), self.changed[id].labels
        while id not in self.homes and id not in path and id in self.changed and self.changed[id].parents:
            path.add(id)
            id = self.changed[id].parents[0]
        home = self.homes.get(id) or self.document.lexicon_in(tags)
        self.homes |= dict.fromkeys(path | ({id} & self.changed.keys()), home)
        return home

    def _parts(self, id: str) -> list[tuple[Element, Lexicon]]:
        if id in self.new:
            return [(self.new[id], self.homes[id])]
        return [(self.draft.open(part.start, part.end), part.lexicon) for part in self.document.parts.get(id, ())]

    def _tidied(self, concept: Concept) -> Concept:
        old, language = self.document.concepts.get(concept.id), self.homes[concept.id].language

        own = [*old.labels, *old.definitions] if old else []

        def retag(given: str) -> str:
            tag = usual_case(given)
            return tag if (self.exact and given) or tag in own else tag_among(tag or language, [language])

        if old and (old.pos, concept.pos) == ("s", "a"):  # a satellite is an adjective already
            concept = replace(concept, pos="s")
        return tidied(concept, retag, one_line)

    def _pos(self, concept: Concept) -> str:
        """A new synset that has none takes its hypernym's, since a wordnet's hypernyms keep to one."""
        path = set()
        while not (concept.pos or self.exact) and concept.parents and concept.id in self.new and concept.id not in path:
            path.add(concept.id)
            parent = concept.parents[0]
            concept = self.changed.get(parent) or self.document.concepts.get(parent) or concept
        return concept.pos if concept.pos in PARTS_OF_SPEECH else NO_POS

    def _define(self, old: Concept, new: Concept) -> None:
        if old.definitions == new.definitions:
            return
        pending = {tag: text for tag, text in new.definitions.items() if old.definitions.get(tag) != text}
        parts = self._parts(new.id)
        for element, lexicon in sorted(parts, key=lambda part: part[1].entries_end):
            for definition in element.find("Definition"):
                tag = reading.language_of(definition, lexicon)
                if tag in pending and (definition.text.strip() or tag not in old.definitions):
                    definition.set_text(pending.pop(tag))
                elif tag in old.definitions and tag not in new.definitions:
                    element.remove([definition])
        element, lexicon = parts[0]
        for tag, text in pending.items():
            language = {} if tag == lexicon.language else {"language": tag or UNDETERMINED}
            self.draft.insert(element, self.draft.make("Definition", language, text))

    def _place(self, old: Concept, new: Concept) -> list[str]:
        """State a synset's parents, and return those that no relation can point at."""
        parts, outside = self._parts(new.id), []
        links = [link for element, _ in parts for link in reading.hypernyms(element)]
        instance = "instance_" if links and all(link.get("relType") != "hypernym" for link in links) else ""
        for element, _ in parts if links else ():
            element.remove(link for link in reading.hypernyms(element) if link.get("target") not in new.parents)
        for parent in set(old.parents).difference(new.parents):
            self.former_children[parent].add(new.id)

        element, lexicon = parts[0]
        stated = {link.get("target") for link in links}
        for parent in new.parents:
            if parent not in self.homes and lexicon.extension and XML_ID.fullmatch(parent):
                self._declare("ExternalSynset", {"id": parent}, lexicon)
            if parent in stated:
                continue
            if parent not in self.homes:
                outside.append(parent)
                continue
            self._relate(element, f"{instance}hypernym", parent)
            if self.keeps_hyponyms and parent not in old.parents:
                above = self._parts(parent)
                nearest = next((part for part, home in above if home is lexicon), above[0][0])
                self._relate(nearest, f"{instance}hyponym", new.id)
        if not links:
            return outside

        ranks = {parent: rank for rank, parent in enumerate(new.parents)}
        slots = [(index, child.before) for index, child in enumerate(element.children) if reading.is_hypernym(child)]
        ordered = sorted(reading.hypernyms(element), key=lambda link: ranks[link.get("target")])
        for (index, before), link in zip(slots, ordered, strict=True):
            element.children[index], link.before = link, before
        return outside

    def _relate(self, element: Element, kind: str, target: str) -> None:
        attributes = {"relType": kind, "target": target}
        if self.document.target_first:
            attributes = dict(reversed(attributes.items()))
        self.draft.insert(element, self.draft.make("SynsetRelation", attributes))

    def _describe(
        self, old: Concept, new: Concept, facts: metadata.Facts, rest: dict[str, str], words: list[Word] | None
    ) -> None:
        """Set a synset's attributes. `facts` and `rest` are what they were."""
        element = self._parts(new.id)[0][0]
        own = element.tag == "Synset"
        facts |= {"kdml": new.kdml, "deprecated": new.deprecated, "provenance": dict(new.provenance)}
        if old.pos != new.pos or new.id in self.new:
            if own:
                element.set("partOfSpeech", self._pos(new))
            facts["pos"] = "" if own and new.pos in PARTS_OF_SPEECH else new.pos
            if not new.pos and self._pos(new) != NO_POS:  # so that it is not read back as someone's decision
                facts["pos"] = NO_POS
        if words is not None:
            facts["members"] = self._list(element, words)
        if new.id in self.new and new.parents and (above := self._parts(new.parents[0])):
            element.set("lexfile", above[0][0].get("lexfile") or None)
        if old.ili != new.ili and own:
            element.set("ili", new.ili)
        elif old.ili != new.ili:
            facts["ili"] = new.ili
        facts = {key: value for key, value in facts.items() if value}

        if not own:
            element.remove(element.find(elements.INSTRUCTION))
            if facts:
                self.draft.insert(element, elements.instruction(metadata.to_json(facts, ascii=True)))
            return
        links = reading.hypernyms(element)
        attributes = metadata.joined(facts, rest, has_dc=bool(self.document.dc), has_hypernym=bool(links))
        for name in metadata.NAMES:
            if name != metadata.PARENT_SCORE:
                element.set(name, attributes.get(name))
            elif name not in rest and (name in attributes or "parent_score" in old.provenance):
                for link in links:
                    link.set("confidenceScore", attributes.get(name))

    def _list(self, element: Element, words: list[Word]) -> list[str]:
        """Set `members`. Where the element can have none, return them if the entries' own order would mislead."""
        names = [word.entry.id if self.document.members_are_entries else word.sense for word in words]
        places = [word.entry.start for word in words]
        misleading = places != sorted(places)
        if element.tag != "Synset" or not self.document.has_members:
            return names if misleading else []
        if misleading or "members" in element.attributes or element.get("id") in self.new:
            element.set("members", " ".join(dict.fromkeys(names)) or None)
        return []
