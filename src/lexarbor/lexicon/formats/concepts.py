"""Between a vocabulary's concepts and a lexicon's entries."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.checks import clean_kdml, clean_text, clean_words, cleaned
from lexarbor.lexicon.formats.vocabulary import Concept, Vocabulary
from lexarbor.lexicon.incoming import Record
from lexarbor.lexicon.languages import UNKNOWN, listed_language, primary, shown_tags, usual_language
from lexarbor.lexicon.provenance import attributed, clean_stamp
from lexarbor.lexicon.sense import Sense, tagged_texts, text_fields
from lexarbor.reading.labels import part_of_speech
from lexarbor.records import Row

_NOTES = ("status", "model", "confidence", "parent_score", "language")


def language_of(vocabulary: Vocabulary, wanted: str = "") -> str:
    """The language in which a vocabulary is worked on. Of several, it is one that the models read."""
    counts = Counter(tag for concept in vocabulary.concepts for tag in concept.labels if tag != UNKNOWN)
    untagged = vocabulary.language or wanted or _apparent(vocabulary.concepts)
    if "" in counts:
        counts[untagged] += counts.pop("")
    tags = [tag for tag, _ in counts.most_common()]
    if wanted:
        return next((tag for tag in [wanted, *tags] if tag in tags and primary(tag) == primary(wanted)), wanted)
    usual = [tag for tag in tags if 2 * counts[tag] >= counts[tags[0]]]
    readable = [tag for language in ("en", "zh") for tag in usual if primary(tag) == language]
    return next(iter(readable + tags), untagged)


def _apparent(concepts: Iterable[Concept]) -> str:
    untagged = [concept for concept in concepts if "" in concept.labels]
    definitions = [text for concept in untagged if (text := concept.definitions.get(""))]
    return usual_language(definitions) or listed_language([concept.labels[""][0] for concept in untagged])


def texts_of(concept: Concept, untagged: str = "") -> tuple[dict[str, tuple[str, ...]], dict[str, str]]:
    """A concept's labels and definitions as an entry holds them. `untagged` is the file's word on their language."""
    labels: dict[str, tuple[str, ...]] = {}
    for tag, given in concept.labels.items():
        tag = _tag(tag, untagged)
        if words := clean_words((*labels.get(tag, ()), *given)):
            labels[tag] = words
    definitions = {_tag(tag, untagged): clean_text(text) for tag, text in reversed(list(concept.definitions.items()))}
    return labels, {tag: text for tag, text in reversed(definitions.items()) if text}


def _tag(tag: str, untagged: str) -> str:
    return "" if tag == UNKNOWN and not untagged else tag or untagged


def _pos(concept: Concept) -> str:
    try:
        return part_of_speech(concept.pos)
    except DataError:  # WN-LMF has letters for conjunctions and the like
        return ""


def record_of(concept: Concept, file: str, language: str, untagged: str = "") -> Record:
    """Nothing in a concept is an error, since the file has to come back whatever the lexicon makes of it."""
    facts, notes = concept.provenance, {}
    fields: dict[str, Any] = {"pos": _pos(concept), "deprecated": concept.deprecated, "ili": concept.ili, "kdml": ""}
    with suppress(DataError):
        fields["kdml"] = clean_kdml(concept.kdml)
    with suppress(DataError):
        notes = cleaned({name: facts.get(name) for name in _NOTES}) if facts else {}
    if "language" in notes:
        language = notes.pop("language")
        if not (language and untagged and primary(language) != primary(untagged)):  # else they are in the file's
            untagged = language
    labels, definitions = texts_of(concept, untagged)
    if labels and language not in labels:
        language = next((tag for tag in shown_tags(labels, language) or labels), "") or language
    stamp, stated = clean_stamp(facts.get("stamp", "")), facts.get("decided_by", "")
    if "status" not in notes:
        notes["status"], stated = "imported", "parents:source"
    sense = attributed(concept.id, fields | notes | text_fields(labels, definitions, language), stated, stamp)
    values = fields | tagged_texts(sense) | ({"status": sense.status} if "status" in facts else {})
    row = Row({"parents": list(concept.parents)}, f"{file}, {concept.id}", 0)
    return Record(row, sense, values, facts.get("id", concept.id) if "status" in facts else "", stamp)


def concept_of(sense: Sense, provenance: Mapping[str, str]) -> Concept:
    """For a new file, in which every text that has a language says so."""
    labels, definitions = _retagged(sense, {"": sense.language})
    return Concept(
        sense.id, labels, definitions, sense.parents, sense.pos, sense.kdml, sense.deprecated, sense.ili, provenance
    )


def _retagged(sense: Sense, tags: Mapping[str, str]) -> tuple[dict[str, tuple[str, ...]], dict[str, str]]:
    labels: dict[str, tuple[str, ...]] = {}
    for tag, words in sense.labels.items():
        tag = tags.get(tag, tag)
        labels[tag] = clean_words((*labels.get(tag, ()), *words))
    return labels, {tags.get(tag, tag): clean_text(text) for tag, text in sense.definitions.items()}


class Tagging:
    """How a vocabulary tags the texts of its own language: with a region, or with nothing."""

    def __init__(self, vocabulary: Vocabulary, language: str) -> None:
        self.stated, self.language = vocabulary.language, language
        concepts = vocabulary.concepts
        self._labels = self._usual(tag for concept in concepts for tag in concept.labels)
        self._definitions = self._usual(tag for concept in concepts for tag in concept.definitions) or self._labels

    def _usual(self, tags: Iterable[str]) -> list[str]:
        return [tag for tag, _ in Counter(tags).most_common()]

    def _like(self, tag: str, used: Collection[str]) -> str:
        """A tag that says no more than its language becomes the first of `used` that stands for that language."""
        if not tag or tag not in (self.language, primary(tag)):
            return tag or UNKNOWN * bool(self.stated)
        return next((other for other in used if primary(other or self.language) == primary(tag)), tag)

    def new(self, sense: Sense, concept: Concept) -> Concept:
        labels, _ = _retagged(sense, {tag: self._like(tag or sense.language, self._labels) for tag in sense.labels})
        tags = {tag: self._like(tag or sense.language, self._definitions) for tag in sense.definitions}
        return replace(concept, labels=labels, definitions=_retagged(sense, tags)[1])

    def revised(self, sense: Sense, concept: Concept) -> Concept:
        """`concept` with the entry's texts, and with its own where they are the same but for the cleaning."""
        was_labels, was_definitions = texts_of(concept, self.stated)
        labels, definitions = dict(concept.labels), dict(concept.definitions)
        if sense.labels != was_labels:
            tags = {tag: self._own(tag, sense, concept.labels, self._labels) for tag in sense.labels}
            labels = _retagged(sense, tags)[0]
        if sense.definitions != was_definitions:
            tags = {tag: self._own(tag, sense, concept.definitions, self._definitions) for tag in sense.definitions}
            definitions = _retagged(sense, tags)[1]
        pos = concept.pos if sense.pos == _pos(concept) else sense.pos
        return replace(concept, labels=labels, definitions=definitions, pos=pos)

    def _own(self, tag: str, sense: Sense, present: Collection[str], usual: list[str]) -> str:
        return tag if tag in present else self._like(tag or sense.language, [*present, *usual])
