"""Giving a vocabulary back: its own file, with what people changed and with the new entries."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lexarbor.lexicon.formats import vocabulary_format
from lexarbor.lexicon.formats.concepts import Tagging, concept_of
from lexarbor.lexicon.formats.vocabulary import Concept, Vocabulary
from lexarbor.lexicon.provenance import provenance_of
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.sources import Source, Sources
from lexarbor.lexicon.store import StorageError

SYNTAXES = (".ttl", ".nt", ".rdf", ".rdfs", ".xml", ".owl", ".jsonld", ".json", ".owx", ".ofn", ".omn")

log = logging.getLogger(__name__)


def stored_vocabulary(lexicon: Sources, source: Source) -> Vocabulary:
    return vocabulary_format(source.format).read(lexicon.content(source), source.name, source.suffix, source.encoding)


class Return:
    def __init__(self, lexicon: Sources, source: Source, every: Mapping[str, Sense], left_out: Counter[str]) -> None:
        self.lexicon, self.source, self.every, self.left_out = lexicon, source, every, left_out
        self.vocabulary = stored_vocabulary(lexicon, source)
        self.tagging = Tagging(self.vocabulary, source.language)
        self.entries = lexicon.names(source.name)
        self.own = {self.entries[c.id]: c for c in self.vocabulary.concepts if self.entries.get(c.id) in every}
        """The vocabulary's concepts, by their entries' ids."""
        self.ids = {id: key for key, id in self.entries.items()} | {id: c.id for id, c in self.own.items()}
        others = [found.name for found in lexicon.vocabularies() if found.name != source.name]
        self.elsewhere = {id: key for name in others for key, id in lexicon.names(name, made_up=False).items()}

    def content(self, senses: Sequence[Sense], trees: bool, reviewed: bool, suffix: str) -> tuple[bytes, int]:
        """The file, and how many concepts it has. `senses` are the entries to write, as they are to be written."""
        new = self._new(senses)
        self._name(new)
        written = {sense.id: sense for sense in senses}
        concepts = []
        for id, concept in self.own.items():
            sense = written.get(id, self.every[id])
            if reviewed and sense.status == "predicted":
                self.left_out["entries that wait for review"] -= 1  # the source has it already
            if (
                revised := self._revised(sense, concept, trees and not (reviewed and sense.tree_by == "model"))
            ) != concept:
                concepts.append(revised)
        for sense in new:
            sense = replace(sense, parents=tuple(parent for parent in sense.parents if self._key(parent)))
            concept = concept_of(sense, provenance_of(self.every[sense.id], sense))
            concepts.append(replace(self.tagging.new(sense, concept), id=self.ids[sense.id], parents=self._keys(sense)))
            self.left_out.update(f"cells of the column {name}" for name in sense.extra)
        content = _in_syntax(self.vocabulary.revised(concepts), self.source, suffix, self.left_out)
        if concepts:
            self._remember(content)
        return content, len(self.vocabulary.concepts) + len(new)

    def _new(self, senses: Sequence[Sense]) -> list[Sense]:
        """The entries that the vocabulary lacks, less those that it dropped and those that belong with another."""
        new = []
        for sense in senses:
            if sense.id in self.own:
                continue
            if sense.deprecated and sense.id in self.ids:
                self.left_out["concepts that the vocabulary's latest version dropped"] += 1
            elif sense.id in self.elsewhere or self._hangs_elsewhere(sense):
                self.left_out["entries of other vocabularies"] += 1
            else:
                new.append(sense)
        self._written = self.own.keys() | {sense.id for sense in new}
        return new

    def _concept_above(self, sense: Sense) -> str:
        """The nearest ancestor that is a concept of any vocabulary, if there is one."""
        while sense.id not in self.own and sense.id not in self.elsewhere:
            if not sense.parents:
                return ""
            sense = self.every[next((parent for parent in sense.parents if parent in self.own), sense.parents[0])]
        return sense.id

    def _hangs_elsewhere(self, sense: Sense) -> bool:
        above = self._concept_above(sense) if self.elsewhere and not self._extends else ""
        return bool(above) and above not in self.own

    @property
    def _extends(self) -> bool:
        return bool(getattr(self.vocabulary, "extends", ()))

    def _name(self, senses: Sequence[Sense]) -> None:
        """An entry keeps the id that it was first exported with, whatever is added or rejected later."""
        self._made_up: dict[str, str] = {}
        if nameless := [sense for sense in senses if sense.id not in self.ids]:
            labels, taken = [sense.name for sense in nameless], {*self.entries, *self.elsewhere.values()}
            keys = self.vocabulary.new_ids(labels, taken, **self._id_hints(nameless))
            self._made_up = {key: sense.id for key, sense in zip(keys, nameless, strict=True)}
            self.ids |= {id: key for key, id in self._made_up.items()}

    def _id_hints(self, senses: Sequence[Sense]) -> dict[str, list[str]]:
        """Lexicons, schemes and branches have prefixes of their own, and a synset's id may end in its pos."""
        hints = {"parents": [self.ids.get(self._concept_above(sense), "") for sense in senses]}
        if self.source.format == "lmf":
            hints |= {"pos": [sense.pos for sense in senses], "languages": [sense.language for sense in senses]}
        return hints if self.source.format != "obo" else {}

    def _remember(self, content: bytes) -> None:
        try:
            with self.lexicon.transaction():
                self.lexicon.add_names(self.source.name, self._made_up, None)
                self.lexicon.add_export(self.source, content)
        except StorageError as error:
            if self._made_up:
                log.warning("the new entries' ids could not be saved, so another export may give others (%s)", error)

    def _key(self, id: str) -> str | None:
        """Only a wordnet cannot point outside itself, unless it is an extension."""
        if id in self._written:
            return self.ids[id]
        return self.elsewhere.get(id) if self.source.format != "lmf" or self._extends else None

    def _keys(self, sense: Sense) -> tuple[str, ...]:
        return tuple(filter(None, map(self._key, sense.parents)))

    def _revised(self, sense: Sense, concept: Concept, trees: bool) -> Concept:
        """A source's concept changes only where a person decided. One that lexarbor wrote follows its entry."""
        ours, given = "status" in concept.provenance, concept
        if sense.status == "rejected":
            concept = replace(concept, deprecated=True)
        if sense.text_by == "person" or ours:
            concept = self.tagging.revised(sense, concept)
        if sense.parents_by == "person" or ours:
            unseen = [key for key in concept.parents if key not in self.entries and key not in self.every]
            if set(parents := (*self._keys(sense), *unseen)) != set(concept.parents):
                concept = replace(concept, parents=parents)
        if sense.kdml and not (trees or ours or (concept.kdml and sense.tree_by != "model")):
            self.left_out["trees of the source's own concepts, which --trees adds"] += 1
        elif ours or (sense.tree_by in ("model", "person") and sense.kdml != concept.kdml):
            shown = replace(sense, parents=tuple(parent for parent in sense.parents if self._key(parent)))
            facts = provenance_of(self.every[sense.id], shown) if ours else _tree_facts(sense)
            concept = replace(concept, kdml=sense.kdml, provenance=facts)
        # Another lexicon's stamp, id and tag are no reason to touch a concept.
        same = {name: value for name, value in given.provenance.items() if name in ("stamp", "id", "language")}
        return given if ours and replace(concept, provenance={**concept.provenance, **same}) == given else concept


def _tree_facts(sense: Sense) -> dict[str, str]:
    """With no status, which would make the concept an entry of lexarbor's own."""
    facts = {"model": sense.model, "confidence": sense.confidence, "decided_by": f"tree:{sense.tree_by}"}
    return {name: str(value) for name, value in facts.items() if value not in ("", None) and sense.kdml}


def _in_syntax(content: bytes, source: Source, suffix: str, left_out: Counter[str]) -> bytes:
    if source.format not in ("skos", "owl") or suffix == source.suffix or suffix not in SYNTAXES:
        return content
    from lexarbor.lexicon.formats.rdf import syntax

    return syntax.converted(content, source.name, source.encoding, suffix, left_out)
