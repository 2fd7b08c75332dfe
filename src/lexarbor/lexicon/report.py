"""What an import or a grow did, entry by entry and field by field."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.languages import shown_tags
from lexarbor.lexicon.sense import Sense, tagged_texts
from lexarbor.records import StrPath, Summary, write_rows

MOST_MESSAGES = 100
REPORT_COLUMNS = ("id", "word", "change", "field", "before", "after")

_FIELDS = (
    "pos", "definition", "language", "kdml", "confidence", "model", "status", "parents", "parent_score", "error",
    "deprecated", "ili", "text_by", "tree_by", "parents_by",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Difference:
    """One entry before and after. It has no `before` if it was added, and no `after` if it was removed."""

    before: Sense | None
    after: Sense | None
    names: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """The first word of each parent, by id."""

    @property
    def entry(self) -> Sense:
        sense = self.after or self.before
        assert sense
        return sense

    @property
    def change(self) -> str:
        return "added" if not self.before else "updated" if self.after else "removed"

    @property
    def fields(self) -> dict[str, tuple[Any, Any]]:
        """(before, after) for each field that differs, under its column's name. None is an empty field."""
        old, new = _values(self.before, self.names), _values(self.after, self.names)
        return {name: (old.get(name), new.get(name)) for name in new | old if old.get(name) != new.get(name)}

    def rows(self) -> Iterator[dict[str, Any]]:
        for name, values in self.fields.items():
            yield dict(zip(REPORT_COLUMNS, (self.entry.id, self.entry.name, self.change, name, *values), strict=True))


def write_report(path: StrPath, changes: Iterable[Difference]) -> None:
    write_rows(path, (row for change in changes for row in change.rows()), REPORT_COLUMNS)


def other_texts(sense: Sense) -> dict[str, Any]:
    """The texts in the languages that an entry does not show, as `word@de` and `definition@de`."""
    if len(sense.labels) < 2 and sense.definitions.keys() <= sense.labels.keys():
        return {}
    shown = [f"word@{tag}" for tag in shown_tags(sense.labels, sense.language)]
    shown += [f"definition@{tag}" for tag, text in sense.definitions.items() if text == sense.definition][:1]
    return {name: text for name, text in tagged_texts(sense).items() if name not in shown}


def _values(sense: Sense | None, names: Mapping[str, str]) -> dict[str, Any]:
    if not sense:
        return {}
    values = {"word": sense.words} | {name: getattr(sense, name) for name in _FIELDS} | other_texts(sense)
    values["parent_words"] = tuple(names.get(parent, parent) for parent in sense.parents)
    filled = {name: value for name, value in (values | dict(sense.extra)).items() if value is not False}
    return {name: list(v) if isinstance(v, tuple) else v for name, v in filled.items() if v not in ("", None, ())}


@dataclass
class Outcome(Summary):
    """Of `rows` read, how many repeated an earlier row or had an error, and the `changes` that were made.

    `messages` has the first errors. `run` is the number under which the changes are in the lexicon's log.
    """

    repeated: int = 0
    messages: tuple[str, ...] = ()
    changes: list[Difference] = field(default_factory=list, repr=False)
    run: int | None = None

    @property
    def added(self) -> int:
        return sum(not change.before for change in self.changes)

    @property
    def updated(self) -> int:
        return sum(bool(change.before and change.after) for change in self.changes)

    @property
    def removed(self) -> int:
        return sum(not change.after for change in self.changes)

    def fail(self, error: DataError, *, kept: bool = True) -> str:
        self.messages += (str(error),) * (len(self.messages) < MOST_MESSAGES)
        return super().fail(error, kept=kept)

    def __str__(self) -> str:
        repeats = f", {self.repeated:,} the same as an earlier row" * bool(self.repeated)
        return f"{self.rows:,} rows: {self.added:,} entries added, {self.updated:,} updated{repeats}"


def some(names: list[str]) -> str:
    return ", ".join(names[:10]) + f" and {len(names) - 10:,} more" * (len(names) > 10)
