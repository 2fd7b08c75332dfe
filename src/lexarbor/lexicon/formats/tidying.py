"""Concepts in the form that files hold, so that a given one compares with one that was read."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from lexarbor.errors import UsageError
from lexarbor.lexicon.formats.vocabulary import Concept
from lexarbor.lexicon.languages import retagged_definitions, retagged_labels, usual_case

OURS = "urn:lexarbor:vocabulary:"
"""The namespace of the properties that hold `CARRIED` and provenance."""
CARRIED = ("pos", "kdml", "ili")

ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\\ud800-\udfff\ufffe\uffff]')
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters, which XML cannot hold even when escaped, become spaces."""
    return text if text.isprintable() else _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def tagged_labels(concept: Concept) -> list[tuple[str, str]]:
    return [(tag, label) for tag, labels in concept.labels.items() for label in labels]


def preferred_label(concept: Concept) -> str:
    return next((labels[0] for labels in concept.labels.values() if labels), "")


def commonest_language(concepts: Sequence[Concept]) -> str:
    tags = Counter(tag for concept in concepts for tag, _ in tagged_labels(concept))
    return usual_case(max(tags, key=tags.__getitem__, default=""))


def tidied(concept: Concept, retag: Callable[[str], str], clean_definition: Callable[[str], str]) -> Concept:
    labels = {tag: map(one_line, words) for tag, words in concept.labels.items()}
    definitions = {tag: clean_definition(text) for tag, text in concept.definitions.items()}
    return replace(
        concept,
        labels=retagged_labels(labels, retag),
        definitions=retagged_definitions(definitions, retag),
        parents=tuple(dict.fromkeys(filter(None, concept.parents))),
    )


def checked_base(base: str) -> str:
    if not ABSOLUTE.match(base) or NOT_IN_IRI.search(base):
        raise UsageError(f"--base {base}: not an IRI such as https://example.org/terms/")
    return base


def with_legal_ids(
    concepts: Sequence[Concept], is_legal: Callable[[str], object], legal: Callable[[str], str], *, outside: bool
) -> list[Concept]:
    """Concepts whose ids a format allows; `provenance` has the old one. `outside` renames absent parents too."""
    own = [concept.id for concept in concepts]
    parents = [parent for concept in concepts for parent in concept.parents]
    used = set(filter(is_legal, own + parents))
    ids = {id: id for id in used}
    for old in own + parents if outside else own:
        if old not in ids:
            id = legal(old)
            while id in used:
                id += "_"
            ids[old] = id
            used.add(id)
    return [
        replace(
            concept,
            id=ids[concept.id],
            parents=tuple(ids.get(parent, parent) for parent in concept.parents),
            provenance=concept.provenance
            if ids[concept.id] == concept.id
            else {**concept.provenance, "id": concept.id},
        )
        for concept in concepts
    ]
