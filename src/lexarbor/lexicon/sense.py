"""An entry of the lexicon."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, get_args

from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.languages import (
    UNKNOWN,
    Labels,
    apparent_language,
    in_other_script,
    shown_definition,
    shown_words,
    with_definition,
    with_words,
)
from lexarbor.sememes.tree import Tree, parse_kdml

Status = Literal["predicted", "accepted", "edited", "rejected", "imported"]
STATUSES: tuple[Status, ...] = get_args(Status)
APPROVED = ("accepted", "edited")

Author = Literal["", "model", "source", "person"]
"""Who decided a part of an entry; "" if no one has yet. Each may overrule those before it."""
AUTHORS: tuple[Author, ...] = get_args(Author)
SETTLED = ("source", "person")
"""The authors whose work no model changes."""
PROPOSED = "proposed"
"""The column that marks a class that `grow --complete` added."""
SYNONYM, SYNONYM_SCORE = "likely_synonym", "likely_synonym_score"
"""The columns with the id of an entry that a model takes for the same concept, and how likely that is."""


@dataclass(frozen=True, slots=True)
class Sense:
    id: str
    words: tuple[str, ...] = ()
    """The `labels` in the entry's own language. English and Chinese ones are shown together."""
    pos: str = ""
    definition: str = ""
    kdml: str = ""
    """Empty if there is no tree yet; `error` may say why."""
    confidence: float | None = None
    model: str = ""
    status: Status = "predicted"
    parents: tuple[str, ...] = ()
    parent_score: float | None = None
    error: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The other columns of the row that it came from."""
    revision: int = 0
    """Counts the changes to this entry; 0 if it is in no lexicon."""
    language: str = ""
    labels: Labels = field(default_factory=dict, hash=False)
    """By language tag, the preferred one first. They follow `words`, as `definitions` follow `definition`."""
    definitions: Mapping[str, str] = field(default_factory=dict, hash=False)
    text_by: Author = ""
    tree_by: Author = ""
    parents_by: Author = ""
    source: str = field(default="", compare=False)
    """The name of the source that it first came from."""
    deprecated: bool = False
    ili: str = ""
    relations: Labels = field(default_factory=dict, hash=False)
    """The ids of the entries to which it has other relations than is-a, by relation."""
    frequency: float | None = None

    def __post_init__(self) -> None:
        if not (self.language or self.labels or self.definitions):
            # A language that its row names in words, such as "German", is not for a guess to overrule.
            guess = "" if "input_language" in self.extra else apparent_language(self.definition, self.words)
            object.__setattr__(self, "language", guess)
        # Most entries have one tag, which is their language or none.
        if len(self.labels) != 1 or self.labels.get(self.language, self.labels.get("")) != self.words:
            object.__setattr__(self, "labels", with_words(self.labels, self.words, self.language))
        if self.definitions.get(self.language, self.definitions.get("")) != self.definition:
            object.__setattr__(self, "definitions", with_definition(self.definitions, self.definition, self.language))

    @property
    def word(self) -> str:
        return ", ".join(self.words)

    @property
    def name(self) -> str:
        return self.words[0] if self.words else self.id

    @property
    def group(self) -> str:
        return str(self.extra.get("group", "")).strip()

    @property
    def trees(self) -> tuple[Tree, ...]:
        return parsed(self.kdml) if self.kdml else ()

    @property
    def tree(self) -> Tree | None:
        return self.trees[0] if self.kdml else None

    @property
    def reviewed(self) -> bool:
        return self.status not in ("predicted", "imported")

    @property
    def placed(self) -> bool:
        """The parents are a person's or a source's choice, even if the tree still waits for review."""
        return self.parents_by in SETTLED

    @property
    def is_candidate(self) -> bool:
        """Whether a model may put another entry under it."""
        return bool(self.words) and self.status != "rejected" and not self.deprecated

    def may_be(self, other: "Sense") -> bool:
        """Their parts of speech and groups agree, where both have one."""
        pairs = ((self.pos, other.pos), (self.group, other.group))
        return all(ours == theirs or not (ours and theirs) for ours, theirs in pairs)

    def value(self, name: str) -> Any:
        """A field, or the text in one language: `word@de`, `definition@de`."""
        kind, tagged, tag = name.partition("@")
        if not tagged:
            return getattr(self, name)
        return self.labels.get(tag, ()) if kind == "word" else self.definitions.get(tag, "")

    def with_values(self, values: Mapping[str, Any]) -> "Sense":
        """With new values under the names that `value` takes. A new `language` is that of the texts it has."""
        fields = {name: value for name, value in values.items() if "@" not in name}
        if len(fields) == len(values) and "language" not in fields:
            return replace(self, **fields)
        language = fields.get("language", self.language)
        texts: dict[str, dict[str, Any]] = {"word": dict(self.labels), "definition": dict(self.definitions)}
        for kind, by_tag in texts.items():
            now_known = language != self.language and not in_other_script("".join(by_tag.get(UNKNOWN, "")), language)
            was = UNKNOWN if UNKNOWN in by_tag and now_known else self.language
            if language not in by_tag and was in by_tag:
                by_tag[language] = by_tag.pop(was)
            by_tag |= {name.partition("@")[2]: text for name, text in values.items() if name.startswith(f"{kind}@")}
        labels, definitions = ({tag: text for tag, text in by_tag.items() if text} for by_tag in texts.values())
        return replace(self, **(text_fields(labels, definitions, language) | fields))


parsed = lru_cache(maxsize=50_000)(parse_kdml)


def text_fields(labels: Labels, definitions: Mapping[str, str], language: str) -> dict[str, Any]:
    """The fields of a `Sense` that has these texts."""
    shown = {"words": shown_words(labels, language), "definition": shown_definition(definitions, language)}
    return {"labels": labels, "definitions": definitions, "language": language, **shown}


def tagged_texts(sense: Sense) -> dict[str, Any]:
    """All labels and definitions, under the names that `Sense.value` takes."""
    labels = {f"word@{tag}": words for tag, words in sense.labels.items()}
    return labels | {f"definition@{tag}": text for tag, text in sense.definitions.items()}


def content_id(sense: Sense) -> str:
    """An id for a row that has none, such as `teacher-3fa2c1d0`."""
    words = [folded(word) for word in sense.words]
    meaning = " ".join(sense.definition.split()) or sense.kdml
    content = (words, sense.pos, meaning, *filter(None, [sense.group]))
    digest = hashlib.sha256(repr(content).encode("utf-8")).hexdigest()
    name = re.sub(r"\W+", "_", words[0]).strip("_")[:30] if words else ""
    return f"{name or 'sense'}-{digest[:8]}"


def closes_cycle(child: str, parent: str, parents_of: Callable[[str], Iterable[str]]) -> bool:
    """Whether `parent` is `child` or lies below it."""
    seen, waiting = {parent}, [parent]
    while waiting and child not in seen:
        above = set(parents_of(waiting.pop())) - seen
        seen |= above
        waiting += above
    return child in seen
