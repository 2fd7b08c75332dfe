"""Importing: new rows become entries, and corrected rows update theirs."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.formats import read_entries
from lexarbor.lexicon.formats.table import extra_of, fields_of, merged_extra, words_of
from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.sense import CONTENT, Sense, closes_cycle, content_id, decided, same_word
from lexarbor.lexicon.store import Store
from lexarbor.records import Row, StrPath, Summary

log = logging.getLogger(__name__)


@dataclass
class Outcome(Summary):
    """Of `rows` read, how many made an entry, changed one, repeated an earlier row, or had an error.

    `messages` has the first errors.
    """

    added: int = 0
    updated: int = 0
    repeated: int = 0
    messages: tuple[str, ...] = ()

    def fail(self, error: DataError, *, kept: bool = True) -> str:
        self.messages += (str(error),) * (len(self.messages) < 100)
        return super().fail(error, kept=kept)

    def __str__(self) -> str:
        repeats = f", {self.repeated:,} the same as an earlier row" * bool(self.repeated)
        return f"{self.rows:,} rows: {self.added:,} entries added, {self.updated:,} updated{repeats}"


class Matcher:
    """Which entry a row is about. Rows are matched by id, or by word, part of speech, definition and group."""

    def __init__(self, lexicon: Store, outcome: Outcome) -> None:
        self.outcome = outcome
        self.stored = {sense.id: sense for sense in lexicon}
        self._seen: dict[str, tuple[Row, Sense]] = {}

    @cached_property
    def _by_content(self) -> dict[str, str]:
        return {content_id(sense): id for id, sense in self.stored.items()}

    @cached_property
    def _by_number(self) -> dict[str, str]:
        numbers = [id for id in self.stored if id.isdecimal()]
        counts = Counter(id.lstrip("0") for id in numbers)
        return {id.lstrip("0"): id for id in numbers if counts[id.lstrip("0")] == 1}

    def restored(self, id: str) -> str:
        """The id as it was before a spreadsheet dropped its leading zeros."""
        return id if id in self.stored or not id.isdecimal() else self._by_number.get(id.lstrip("0"), id)

    def identify(self, row: Row, sense: Sense) -> Sense | None:
        """`sense` with its id, or None if an earlier row said the same."""
        if sense.id and sense.revision:  # an exported row, in which even the word may have been corrected
            id = self.restored(sense.id)
        elif id := sense.id:
            if id in self.stored and not same_word(sense, self.stored[id]):
                raise row.error(f"the lexicon has id {id} for {self.stored[id].word!r}; give this row another id")
        elif (id := content_id(sense)) not in self.stored:
            # A row that was kept with its error is replaced when it comes back with the definition it lacked.
            stub = self.stored.get(content_id(replace(sense, definition="", kdml="")))
            unused = stub and stub.id not in self._seen and not (stub.definition or stub.kdml or stub.reviewed)
            id = self._by_content.get(id, stub.id if stub and unused else id)
        first, earlier = self._seen.setdefault(id, (row, sense))
        if first is row:
            return replace(sense, id=id)
        if earlier.kdml != sense.kdml or content_id(earlier) != content_id(sense):
            raise row.error(f"line {first.line} gives other content for the same {'id' if sense.id else 'sense'}")
        self.outcome.repeated += 1
        return None


def import_file(
    lexicon: Store | StrPath,
    path: StrPath,
    format: str | None = None,
    *,
    encoding: str | None = None,
    wordnet: StrPath | None = None,
) -> Outcome:
    """Merge a file into a lexicon, which is made if need be: HowNet's records, BabelSememe, WN-LMF, SKOS or a table.

    A row with an error changes nothing and is counted; the others are saved together.
    """
    rows = read_entries(path, format, encoding, wordnet)
    if isinstance(lexicon, Store):
        return import_rows(lexicon, rows)
    with Store(lexicon, create=True) as opened:
        return import_rows(opened, rows)


def import_rows(lexicon: Store, rows: Sequence[Row]) -> Outcome:
    with lexicon.transaction():
        merge = _Merge(lexicon, Outcome(len(rows)))
        # Parents come second, since a row may name one that a later row adds.
        merge.link([(row, id) for row in rows if (id := merge.attempt(row))])
        changes = [(merge.stored.get(id), new) for id, new in merge.current.items() if new != merge.stored.get(id)]
        lexicon.save(changes, "import")
    merge.outcome.added = sum(old is None for old, _ in changes)
    merge.outcome.updated = len(changes) - merge.outcome.added
    if waiting := sum(bool(new.definition) and not (new.kdml or new.error or new.reviewed) for _, new in changes):
        log.info("entries with no tree yet: %d. `lexarbor grow --output %s` predicts them", waiting, lexicon.path)
    return merge.outcome


class _Merge(Matcher):
    def __init__(self, lexicon: Store, outcome: Outcome) -> None:
        super().__init__(lexicon, outcome)
        self.lexicon, self.current = lexicon, dict(self.stored)

    def attempt(self, row: Row) -> str | None:
        """Apply all of a row but its parents, and return its entry's id."""
        try:
            return self._content(row)
        except DataError as error:
            self.outcome.fail(row.error(error), kept=False)
            return None

    def _content(self, row: Row) -> str | None:
        fields = fields_of(row)
        sense = self.identify(row, Sense(row.text("id"), **fields, extra=extra_of(row)))
        if sense is None:
            return None
        if (old := self.stored.get(sense.id)) is None:
            if not (sense.words or sense.definition or sense.kdml or sense.revision):
                raise DataError("no word, definition or tree")
            if "status" not in fields and sense.kdml and sense.confidence is None:
                sense = replace(sense, status="accepted")  # a tree with no confidence is a person's
            self.current[sense.id] = sense
        elif "status" not in row.values and not sense.revision and sense.confidence is not None:
            if not old.reviewed:  # a model's output, which replaces only another model's
                self.current[sense.id] = replace(old, kdml=sense.kdml, confidence=sense.confidence, model=sense.model)
        else:
            given = {name: fields[name] for name in (*CONTENT, "status") if name in fields}
            if sense.kdml and not old.kdml:
                given.setdefault("status", "accepted")
            new = decided(old, self._news(old, given, sense.revision))
            base = self._base(old, sense.revision)
            emptied = dict.fromkeys(base.extra.keys() & row.values.keys() if base else ())
            self.current[sense.id] = replace(new, extra=merged_extra(old, {**emptied, **sense.extra}, base))
        return sense.id

    def _news(self, old: Sense, given: dict[str, Any], revision: int) -> dict[str, Any]:
        """What someone changed in the row, as opposed to what has changed in the lexicon since it was written."""
        news = {name: value for name, value in given.items() if value != getattr(old, name)}
        if not news or revision == old.revision:
            return news
        if (base := self._base(old, revision)) is None:
            earlier = self._versions(old.id)  # with no revision to go by, a value that the entry once had is stale
            return {
                name: value
                for name, value in news.items()
                if value and value != "predicted" and not any(_same(value, getattr(v, name)) for v in (*earlier, old))
            }
        news = {name: value for name, value in news.items() if value != getattr(base, name)}
        if news.get("status") == "accepted" and old.status == "edited" and given.get("kdml") == old.kdml:
            del news["status"]  # this sheet was imported before
        by_person = old.reviewed or old.placed
        clashes = [name for name in news if by_person and getattr(base, name) != getattr(old, name)]
        if "status" in news and "kdml" not in news and given.get("kdml", old.kdml) != old.kdml:
            clashes.append("kdml")  # the verdict is on a tree that is no longer there
        if clashes:
            raise DataError(f"{clashes[0]} of {old.id} has also changed in the lexicon since this export; export again")
        return news

    def _base(self, old: Sense, revision: int) -> Sense | None:
        """The entry as it was when a row with this revision was written."""
        versions = [old] if revision in (0, old.revision) else self._versions(old.id)
        return next((version for version in versions if version.revision == revision), None)

    def _versions(self, id: str) -> list[Sense]:
        return [change.before for change in self.lexicon.history(id) if change.before]

    def link(self, rows: list[tuple[Row, str]]) -> None:
        moves = []
        for row, id in rows:
            try:
                if (parents := self._new_parents(row, id)) is not None:
                    moves.append((row, id, parents))
            except DataError as error:
                self._refuse(row, id, error)
        # A sheet that swaps a parent and its child makes a cycle only until both rows are applied.
        while len(blocked := [move for move in moves if not self._move(*move[1:])]) < len(moves):
            moves = blocked
        for row, id, parents in moves:
            self._refuse(row, id, f"{id} cannot go under {', '.join(parents)}: that makes a cycle")

    def _refuse(self, row: Row, id: str, cause: object) -> None:
        """A new entry stays, with no parent, since other rows may name it."""
        self.outcome.fail(row.error(cause), kept=False)
        self.current[id] = self.stored.get(id, self.current[id])

    def _move(self, id: str, parents: tuple[str, ...]) -> bool:
        if any(closes_cycle(id, parent, lambda above: self.current[above].parents) for parent in parents):
            return False
        if id in self.stored:
            self.current[id] = decided(self.current[id], {"parents": parents})
        elif parents:
            sense = self.current[id]
            self.current[id] = replace(sense, parents=parents, placed=sense.parent_score is None)
        return True

    def _new_parents(self, row: Row, id: str) -> tuple[str, ...] | None:
        if "parents" not in row.values and "parent_words" not in row.values:
            return None
        old, revision = self.stored.get(id), fields_of(row).get("revision", 0)
        parents = self._named_parents(row, old and (self._base(old, revision) or old))
        return self._news(old, {"parents": parents}, revision).get("parents") if old else parents

    def _named_parents(self, row: Row, base: Sense | None) -> tuple[str, ...]:
        """`parents` has ids. A person may type words there or in `parent_words`: whichever was changed counts."""
        listed = row.items("parents")
        if not isinstance(row.values.get("parents"), list) and not all(self._id(item) for item in listed):
            listed = list(words_of(row, "parents"))
        parents = tuple(dict.fromkeys(map(self._resolve, listed)))
        if "parents" not in row.values and base:
            parents = base.parents
        if "parent_words" not in row.values or parents != (base.parents if base else ()):
            return parents
        typed, shown = row.text("parent_words"), {self._name(parent): parent for parent in parents}
        if typed == ", ".join(map(self._name, parents)):
            return parents
        for parent in parents:  # it may have had another word when the row was written
            shown |= {version.name: parent for version in self._versions(parent)}
        return tuple(dict.fromkeys(shown.get(word) or self._resolve(word) for word in words_of(row, "parent_words")))

    def _name(self, id: str) -> str:
        return self.stored.get(id, self.current[id]).name

    def _id(self, name: str) -> str | None:
        return next((id for id in (name, self.restored(name)) if id in self.current), None)

    def _resolve(self, name: str) -> str:
        found = [named] if (named := self._id(name)) else self._by_word.get(folded(name), [])
        if len(found) > 1:
            raise DataError(f"the parent {name!r} has several senses; name one by its id: {', '.join(found[:10])}")
        if not found:
            raise DataError(f"the parent {name!r} is no entry's id or word")
        return found[0]

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for sense in self.current.values():
            for form in set(map(folded, sense.words)) if sense.status != "rejected" else ():
                ids[form].append(sense.id)
        return ids


def _same(one: Any, other: Any) -> bool:
    """Equal but for what some formats do not keep: the order of a list, and the kind of space."""
    return set(one) == set(other) if isinstance(one, tuple) else bool(one.split() == other.split())
