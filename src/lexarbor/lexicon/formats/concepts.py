"""Between a vocabulary's concepts and a lexicon's entries."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.checks import clean_kdml, clean_text, clean_words, cleaned
from lexarbor.lexicon.formats.vocabulary import Concept, Vocabulary
from lexarbor.lexicon.incoming import Record
from lexarbor.lexicon.languages import (
    UNKNOWN,
    listed_language,
    own_script_first,
    primary,
    retagged_definitions,
    retagged_labels,
    shown_tags,
    tag_among,
    usual_language,
)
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

    def retag(tag: str) -> str:
        return "" if tag == UNKNOWN and not untagged else tag or untagged

    return _labels(concept, retag), _definitions(concept, retag)


def _labels(holder: Concept | Sense, retag: Callable[[str], str]) -> dict[str, tuple[str, ...]]:
    return retagged_labels({tag: clean_words(words) for tag, words in holder.labels.items()}, retag)


def _definitions(holder: Concept | Sense, retag: Callable[[str], str]) -> dict[str, str]:
    return retagged_definitions({tag: clean_text(text) for tag, text in holder.definitions.items()}, retag)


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

    def retag(tag: str) -> str:
        return tag or sense.language

    labels, definitions = _labels(sense, retag), _definitions(sense, retag)
    return Concept(
        sense.id, labels, definitions, sense.parents, sense.pos, sense.kdml, sense.deprecated, sense.ili, provenance
    )


class Tagging:
    """How a vocabulary tags the texts of its own language: with a region, or with nothing."""

    def __init__(self, vocabulary: Vocabulary, language: str) -> None:
        concepts, self.stated = vocabulary.concepts, vocabulary.language
        self._labels = _commonest_first(tag for concept in concepts for tag in concept.labels)
        self._definitions = _commonest_first(tag for concept in concepts for tag in concept.definitions) or self._labels
        # Names and jargon do not tell their language. In a file that states none, it is likeliest to be English.
        bare = [word for concept in concepts for word in concept.labels.get("", ())]
        self.untagged = self.stated or language or "en" * (10 * sum(map(str.isascii, bare)) > 9 * len(bare))

    def _retag(self, sense: Sense, usual: list[str], own: Collection[str] = ()) -> Callable[[str], str]:
        def retag(tag: str) -> str:
            if tag in own:
                return tag
            known = tag or sense.language
            tags = own_script_first(usual, f"{sense.word} {sense.definition}") if known == "zh" else usual
            return tag_among(known, tags, own, self.untagged) if known else UNKNOWN * bool(self.stated)

        return retag

    def new(self, sense: Sense, concept: Concept) -> Concept:
        labels = _labels(sense, self._retag(sense, self._labels))
        return replace(concept, labels=labels, definitions=_definitions(sense, self._retag(sense, self._definitions)))

    def revised(self, sense: Sense, concept: Concept) -> Concept:
        """`concept` with the entry's texts, and with its own where they are the same but for the cleaning."""
        was_labels, was_definitions = texts_of(concept, self.stated)
        labels, definitions = concept.labels, concept.definitions
        if sense.labels != was_labels:
            labels = _labels(sense, self._retag(sense, self._labels, labels))
        if sense.definitions != was_definitions:
            definitions = _definitions(sense, self._retag(sense, self._definitions, definitions))
        pos = concept.pos if sense.pos == _pos(concept) else sense.pos
        return replace(concept, labels=labels, definitions=definitions, pos=pos)


def _commonest_first(tags: Iterable[str]) -> list[str]:
    return [tag for tag, _ in Counter(tags).most_common()]
