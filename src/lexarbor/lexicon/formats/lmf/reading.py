"""A WN-LMF file's synsets as concepts, and where in the file their parts are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.lmf import elements, metadata
from lexarbor.lexicon.formats.lmf.elements import Element
from lexarbor.lexicon.formats.splicing import end_of_tag
from lexarbor.lexicon.formats.tidying import one_line
from lexarbor.lexicon.formats.vocabulary import Concept
from lexarbor.lexicon.languages import by_language, tag_among, usual_case

ROOT = "LexicalResource"
DC = "https://globalwordnet.github.io/schemas/dc/"
DC_1_0 = "http://purl.org/dc/elements/1.1/"
HYPERNYMS = ("hypernym", "instance_hypernym")
HYPONYMS = ("hyponym", "instance_hyponym")
NO_POS = "u"
PROPOSED_ILI = "in"
LANGUAGE_TAG = "language"
"""A lemma has no language of its own, so one in another than its lexicon's has a `Tag` of this category."""

# The Chinese Open Wordnet marks the particle that follows an adjective or adverb: 寒冷+的.
_PARTICLE = re.compile(r"(?<=[^\x00-\x7f])\+[的地得]$")
_UNDERSTOOD = {
    "Lexicon": {"id", "language"},
    "LexicalEntry": {"id"},
    "Lemma": {"writtenForm", "partOfSpeech"},
    "Sense": {"id", "synset"},
    "Synset": {"id", "ili", "partOfSpeech", "members", metadata.PARENT_SCORE},
    "Definition": {"language"},
    "SynsetRelation": {"relType", "target"},
}


@dataclass(slots=True, eq=False)
class Lexicon:
    id: str
    language: str
    extension: bool
    entries_end: int
    """Where a new entry goes."""
    synsets_end: int = 0
    synsets: list[str] = field(default_factory=list)

    def speaks(self, tag: str) -> bool:
        return not tag or tag_among(tag, [self.language]) == self.language


@dataclass(slots=True, eq=False)
class Entry:
    id: str
    lexicon: Lexicon
    start: int
    end: int
    form: str = ""
    pos: str = ""
    language: str = ""

    @property
    def label(self) -> tuple[str, str]:
        return self.language, one_line(_PARTICLE.sub("", self.form) if "+" in self.form else self.form)


class Member(NamedTuple):
    sense: str
    entry: Entry


class Part(NamedTuple):
    """A `Synset`, or an `ExternalSynset` that adds to one."""

    lexicon: Lexicon
    start: int
    end: int
    external: bool


@dataclass(slots=True)
class _Synset:
    attributes: dict[str, str] = field(default_factory=dict)
    facts: metadata.Facts = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    parents: list[str] = field(default_factory=list)


class Document:
    def __init__(self, source: bytes, file: str) -> None:
        self.source, self.file = source, file
        self.lexicons: list[Lexicon] = []
        self.extends: list[str] = []
        self.entries: list[Entry] = []
        self.members: dict[str, list[Member]] = defaultdict(list)
        self.parts: dict[str, list[Part]] = defaultdict(list)
        self.spans: list[tuple[int, int]] = []
        """Of each element directly within a lexicon."""
        self.ids: set[str] = set()
        self.relations: Counter[str] = Counter()
        self.others: Counter[str] = Counter()
        self.members_are_entries = self.target_first = False
        self.dc = ""
        self._synsets: dict[str, _Synset] = defaultdict(_Synset)
        self._above: dict[str, list[str]] = defaultdict(list)
        self._within: Element | None = None

        dtd = elements.scan(source, file, 2, self._take)
        if not self.lexicons:
            raise DataError(f"{file}: no Lexicon element; is it WN-LMF?")
        self.has_members = not dtd.endswith("-1.0.dtd") and self.dc != DC_1_0
        self._name_external_entries()
        found = (self._concept(id, synset) for id, synset in self._synsets.items())
        self.concepts = {concept.id: concept for concept in found if concept}
        for id, members in self.members.items():
            if lost := sum(id not in self.concepts or not member.entry.form for member in members):
                self.others["Sense whose lemma or synset is in another file"] += lost
        del self._synsets, self._above

    def lexicon_in(self, tags: Iterable[str]) -> Lexicon:
        """The first in one of these languages, or else the first of all."""
        speaking = (lexicon for tag in tags for lexicon in self.lexicons if lexicon.speaks(usual_case(tag)))
        return next(speaking, self.lexicons[0])

    def _error(self, element: Element, message: str) -> DataError:
        line = self.source.count(b"\n", 0, element.start) + 1
        return DataError(f"{self.file}, line {line}: {message}")

    def _take(self, element: Element, ancestors: list[Element]) -> None:
        if not self.lexicons and (root := (ancestors or [element])[0]).tag != ROOT:
            raise self._error(root, f"the root element is {root.tag}, but that of WN-LMF is {ROOT}")
        if not ancestors:
            return
        within = ancestors[1] if len(ancestors) == 2 else element
        if within is not self._within:
            if within.tag not in ("Lexicon", "LexiconExtension"):
                self.others[element.tag] += 1
                return
            if (inside := end_of_tag(self.source, within.start)) == within.end:
                raise self._error(within, f"a {within.tag} with nothing in it")
            self._within, self.dc = within, ancestors[0].get("xmlns:dc")
            language = usual_case(within.get("language"))
            self.lexicons.append(Lexicon(within.get("id"), language, within.tag != "Lexicon", inside))
            self.ids.add(within.get("id"))
            self._count_attributes("Lexicon", within.attributes)
        if within is element:
            return
        lexicon = self.lexicons[-1]
        self.spans.append((element.start, element.end))
        if element.tag in ("LexicalEntry", "ExternalLexicalEntry"):
            self._entry(element, lexicon)
            lexicon.entries_end = element.end
        elif element.tag in ("Synset", "ExternalSynset"):
            self._synset(element, lexicon)
            lexicon.synsets_end = element.end
        else:
            self._count(element)
            if element.tag in ("Extends", "Requires"):
                lexicon.entries_end = element.end
            if element.tag == "Extends":
                self.extends.append(element.get("ref") or element.get("id"))

    def _count(self, element: Element) -> None:
        self.others[element.tag] += 1
        if id := element.get("id"):
            self.ids.add(id)

    def _count_attributes(self, tag: str, attributes: dict[str, str]) -> None:
        if not _UNDERSTOOD[tag].issuperset(attributes):
            self.others.update(f"{tag} {name}" for name in attributes.keys() - _UNDERSTOOD[tag] if attributes[name])

    def _entry(self, element: Element, lexicon: Lexicon) -> None:
        entry = Entry(element.get("id"), lexicon, element.start, element.end, language=lexicon.language)
        self.entries.append(entry)
        self.ids.add(entry.id)
        self._count_attributes("LexicalEntry", element.attributes)
        has_senses = False
        for child in element.children:
            if child.tag == "Lemma":
                entry.form, entry.pos = child.get("writtenForm"), child.get("partOfSpeech")
                if "+" in entry.form and _PARTICLE.search(entry.form):
                    self.others["particle after a lemma"] += 1
            elif child.tag == "Sense":
                self.members[child.get("synset")].append(Member(child.get("id"), entry))
                self.ids.add(child.get("id"))
                has_senses = True
            else:
                self._count(child)
                continue
            self._count_attributes(child.tag, child.attributes)
            for detail in child.children:
                if detail.tag == "Tag" and detail.get("category") == LANGUAGE_TAG:
                    entry.language = usual_case(detail.text)
                else:
                    self._count(detail)
        if entry.form and not has_senses:
            self.others["LexicalEntry with no sense"] += 1

    def _name_external_entries(self) -> None:
        if external := [entry for entry in self.entries if not entry.form]:
            named = {entry.id: entry for entry in self.entries if entry.form}
            for entry in external:
                if base := named.get(entry.id):
                    entry.form, entry.pos, entry.language = base.form, base.pos, base.language

    def _synset(self, element: Element, lexicon: Lexicon) -> None:
        if not (id := element.get("id")):
            raise self._error(element, f"a {element.tag} with no id")
        external, synset, parts = element.tag != "Synset", self._synsets[id], self.parts[id]
        if not external and parts and not parts[0].external:
            raise self._error(element, f"a second Synset with the id {id}")
        parts.insert(len(parts) if external else 0, Part(lexicon, element.start, element.end, external))
        self.ids.add(id)
        facts, rest = carried(element)
        if not external:
            lexicon.synsets.append(id)
            synset.attributes = {name: rest[name] for name in ("ili", "partOfSpeech", "members") if name in rest}
        synset.facts = facts if not external or len(parts) == 1 else synset.facts
        self._count_attributes("Synset", rest)
        for child in element.children:
            kind = child.get("relType")
            if child.tag == "Definition" and (text := one_line(child.text)):
                if (language := language_of(child, lexicon)) in synset.definitions:
                    self.others["further Definition"] += 1
                    continue
                synset.definitions[language] = text
            elif child.tag == "SynsetRelation" and kind in HYPERNYMS:
                synset.parents.append(child.get("target"))
                self.relations["hypernym"] += 1
                self.target_first = next(iter(child.attributes)) == "target"
                if "parent_score" in facts.get("provenance", ()):
                    child.attributes.pop("confidenceScore", None)
            elif child.tag == "SynsetRelation" and kind in HYPONYMS:
                self._above[child.get("target")].append(id)
                self.relations["hyponym"] += 1
            else:
                if child.tag != elements.INSTRUCTION:
                    self.others[f"{child.tag} {kind}".strip()] += 1
                continue
            if kind == "instance_hypernym":
                self.others["instance_hypernym, read as hypernym"] += 1
            self._count_attributes(child.tag, child.attributes)

    def _concept(self, id: str, synset: _Synset) -> Concept | None:
        facts, attributes, members = synset.facts, synset.attributes, self.members.get(id, [])
        if members and (listed := facts.get("members") or attributes.get("members", "").split()):
            ranks = {name: rank for rank, name in enumerate(listed)}
            members.sort(key=lambda member: ranks.get(member.sense, ranks.get(member.entry.id, len(listed))))
            self.members_are_entries |= members[0].entry.id in ranks
        labels = by_language([member.entry.label for member in members])
        parents = tuple(
            dict.fromkeys(filter(None, synset.parents + self._above.get(id, []) + facts.get("parents", [])))
        )
        if self.parts[id][0].external and not (labels or parents or synset.definitions or facts):
            return None  # it only declares a synset of the base, so that others can point at it
        pos = facts.get("pos", attributes.get("partOfSpeech", members[0].entry.pos if members else ""))
        ili = facts.get("ili", attributes.get("ili", ""))
        if ili == PROPOSED_ILI:
            self.others["proposal for the ILI"] += 1
        return Concept(
            id,
            labels,
            synset.definitions,
            parents,
            pos="" if pos == NO_POS else pos,
            kdml=facts.get("kdml", ""),
            deprecated=facts.get("deprecated", False),
            ili="" if ili == PROPOSED_ILI else ili,
            provenance=facts.get("provenance", {}),
        )


def language_of(definition: Element, lexicon: Lexicon) -> str:
    return usual_case(stated) if (stated := definition.get("language")) else lexicon.language


def is_hypernym(element: Element) -> bool:
    return element.attributes.get("relType") in HYPERNYMS


def hypernyms(synset: Element) -> list[Element]:
    return list(filter(is_hypernym, synset.children))


def carried(synset: Element) -> tuple[metadata.Facts, dict[str, str]]:
    """The facts that a synset carries, and its other attributes. An `ExternalSynset` may have no metadata."""
    if synset.tag != "Synset":
        found = synset.find(elements.INSTRUCTION)
        return metadata.from_json(found[0].text) if found else {}, synset.attributes
    scores = [score for link in hypernyms(synset) if (score := link.get("confidenceScore"))]
    return metadata.separated(synset.attributes | {metadata.PARENT_SCORE: scores[0]} if scores else synset.attributes)
