"""The changes that a file makes to a lexicon: new records become entries, and the others update theirs."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon import updating
from lexarbor.lexicon.checks import cycle_error
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.decisions import part, part_of
from lexarbor.lexicon.formats import VOCABULARIES, records_of, vocabulary_format
from lexarbor.lexicon.identity import Identity, Match, has_meaning
from lexarbor.lexicon.incoming import GLOSSARY, TABLE, Incoming, Record
from lexarbor.lexicon.languages import primary
from lexarbor.lexicon.linking import Linker, Parents, closing_cycles
from lexarbor.lexicon.printed import PRINTED, see_from
from lexarbor.lexicon.provenance import has_parents
from lexarbor.lexicon.report import Outcome, other_texts, some
from lexarbor.lexicon.sense import Sense, tagged_texts
from lexarbor.lexicon.store import Run

log = logging.getLogger(__name__)


class Merge:
    """Works out `changes`, and saves nothing. A row with an error changes nothing, and fails in `outcome`."""

    def __init__(self, lexicon: Lexicon, file: Incoming, outcome: Outcome) -> None:
        if file.published and (not len(lexicon) or any(v.title == file.source.title for v in lexicon.vocabularies())):
            file = replace(file, content=file.published)
        self.lexicon, self.file, self.outcome = lexicon, file, outcome
        self.concepts = file.source.format in VOCABULARIES
        check_needs(file, lexicon.revisions(file.needs))
        for fault in file.faults:
            outcome.fail(fault, kept=False)
        self.identity = identity = Identity(lexicon, file, outcome)
        self.source = identity.source
        self.matches = {match.id: match for match in identity.matches}
        # The lexicon's own export of a vocabulary is no new version of it, and holds nothing newer than the lexicon.
        self.echo = bool(file.content and self.source.file and lexicon.exported(self.source, file.content))
        self._linker = Linker(lexicon, identity, [record.row for record in (*file.records, *self._previous.values())])
        self._overruled: list[str] = []
        self.new: dict[str, Sense] = {}
        for match in identity.matches:
            try:
                self.new[match.id] = self._updated(match, match.old) if match.old else self._added(match)
            except DataError as error:
                self._fail(match, error)
        self._drop_missing()
        self._break_cycles()
        if self._overruled:
            log.warning(
                "%s has changed what people decided, and theirs stays: %s", self.source.name, some(self._overruled)
            )

    @property
    def changes(self) -> list[tuple[Sense | None, Sense]]:
        pairs = ((self.identity.stored.get(id), new) for id, new in self.new.items())
        return [(old, new) for old, new in pairs if old != new]

    def remember(self, ids: Iterable[str], run: Run) -> None:
        """Record the source, its file, and the ids that it has for these entries."""
        matches = [self.matches[id] for id in ids if id in self.matches]
        known, content = self.identity.known, None if self.echo or self._unchanged else self.file.content
        if content:
            known = self.lexicon.names(self.source.name, made_up=False)
        keys = {m.record.sense.id: m.id for m in matches if m.record.sense.id and (self.file.content or not m.base)}
        names = {key: id for key, id in keys.items() if known.get(key) != id}
        if not (self.file.content or run.number) and all(key == id for key, id in names.items()):
            return  # it only repeats what the lexicon has
        self.lexicon.add_source(self.source, run, content)
        self.lexicon.add_names(self.source.name, names, run)

    def _fail(self, match: Match, cause: object) -> None:
        self.outcome.fail(match.record.row.error(cause), kept=False)

    @cached_property
    def _unchanged(self) -> bool:
        return bool(self.file.content and self.source.file) and self.lexicon.content(self.source) == self.file.content

    @cached_property
    def _previous(self) -> dict[str, Record]:
        """The records of the vocabulary's last version, by their ids in it."""
        if not (self.source.file and self.file.content) or self.echo:
            return {}
        records = self.file.records
        if not self._unchanged:
            (last,) = (source for source in self.lexicon.sources() if source.name == self.source.name)
            content = self.lexicon.content(last)
            vocabulary = vocabulary_format(last.format).read(content, last.name, last.suffix, last.encoding)
            records = records_of(vocabulary, last, last.name)
        return {record.sense.id: record for record in records}

    def _parents(self, match: Match) -> Parents | None:
        if self.concepts:
            return self._linker.of_concept(match.record.row)
        return None if self.file.source.format == GLOSSARY else self._linker.of_row(match)

    def _as_exported(self, record: Record, parents: Parents) -> bool:
        exported_ids = (self.matches[id].record.entry or id if id in self.matches else id for id in parents)
        return has_parents(record.stamp, exported_ids)

    def _given(self, match: Match, parents: Parents | None) -> Sense:
        """The record as an entry."""
        record, sense = match.record, match.record.sense
        placing: dict[str, Any] = {"parents": parents, "parents_by": sense.parents_by or "source" * bool(parents)}
        if parents is None:
            placing = {"parent_score": None, "parents_by": ""}
        elif record.stamp and not self._as_exported(record, parents):
            placing |= {"parent_score": None, "parents_by": "person"}
        return replace(sense, id=match.id, source=self.source.name, **placing)

    def _added(self, match: Match) -> Sense:
        record = match.record
        if not (record.sense.words or record.sense.definition or record.sense.kdml or record.exported or self.concepts):
            raise DataError("no word, definition or tree")
        try:
            parents = self._parents(match)
        except DataError as error:  # it is added all the same, since other rows may name it
            self._fail(match, error)
            parents = None
        return self._given(match, parents)

    def _updated(self, match: Match, old: Sense) -> Sense:
        """What a record may change depends on whose word it is; `updating` has the rule for each."""
        record = match.record
        if self.echo:
            return old
        if self.file.source.format == GLOSSARY:
            return self._regrown(match, old) if old.status == "predicted" else old
        values, parents = dict(record.values), self._parents(match)
        if parents is not None and not (match.base and record.stamp and self._as_exported(record, parents)):
            values["parents"] = parents
        previous = self._previous.get(record.sense.id)
        was = previous.values | {"parents": self._linker.of_concept(previous.row)} if previous else None
        if self.file.content and not record.exported:
            return self._followed(match, old, values, None if previous and previous.exported else was)
        if was:
            values = {name: value for name, value in values.items() if value != was.get(name)}
        if self.concepts:
            values = _retagged(values, record.sense, match.base or old)
        if match.base:
            return self._corrected(record, old, match.base, values)
        return self._restated(match, old, values, parents)

    def _regrown(self, match: Match, old: Sense) -> Sense:
        """The words that other rows added to an entry stay, and its printed text goes with its definition."""
        given, values = match.record.sense, match.record.values
        added = [word for word in see_from(old) if word in old.words and word not in given.words]
        new = self._restated(match, old, values | {"words": (*given.words, *added)}, None)
        if new.definition != given.definition:
            return updating.with_extra(new, {PRINTED: old.extra.get(PRINTED)})
        if new.definition != old.definition:
            return updating.with_extra(new, {PRINTED: given.extra.get(PRINTED)})
        return new

    def _restated(self, match: Match, old: Sense, values: dict[str, Any], parents: Parents | None) -> Sense:
        """With a record that comes from no known state of the entry."""
        record, given = match.record, self._given(match, parents)
        if match.by_content and not record.stamp:  # what else differs is how it was typed
            values = {name: value for name, value in values.items() if _adds_to(old, name, value)}
        by_hand = self.file.source.format == TABLE and not record.stamp
        # A source may go back to what it once said. Any other file that does so is only old.
        may_be_old = by_hand or record.exported or match.by_content or "person" in (old.text_by, old.tree_by)
        earlier = self._earlier(old) if may_be_old else []
        update = updating.typed if by_hand else updating.restated
        return updating.with_extra(update(old, given, values, earlier), given.extra)

    def _earlier(self, entry: Sense) -> list[Sense]:
        return self.identity.versions(entry.id, undone=False)[1:]

    def _corrected(self, record: Record, old: Sense, base: Sense, values: dict[str, Any]) -> Sense:
        if self.file.source.format != TABLE:  # these formats lose an order, a kind of space, or a whole field
            values = {name: value for name, value in values.items() if _differs(base, name, value)}
        emptied = dict.fromkeys(base.extra.keys() & record.row.values.keys())
        return updating.with_extra(updating.corrected(old, base, values), {**emptied, **record.sense.extra}, base)

    def _followed(self, match: Match, old: Sense, values: dict[str, Any], was: dict[str, Any] | None) -> Sense:
        if was is None and (match.record.extends or old.id in self._in_other_vocabularies):
            was = {}  # it only adds to what the other one says
        elif was is None:
            # The vocabulary takes the entry over, all but what a person has written.
            own = tagged_texts(old) | {"pos": old.pos, "deprecated": old.deprecated}
            if old.text_by == "person":
                unshown = other_texts(match.record.sense)
                values = {name: value for name, value in values.items() if part_of(name) != "text" or name in unshown}
            else:
                old = replace(old, language=match.record.sense.language, labels={}, definitions={})
                own |= tagged_texts(old)
            was = {name: own[name] for name in own if old.text_by != "person" or part_of(name) != "text"}
            old = replace(old, status="imported") if old.status == "predicted" else old
        by_person = "person" in (old.text_by, old.tree_by, old.parents_by)
        earlier = self._earlier(old) if by_person else []
        new, kept = updating.followed(old, match.record.sense, was, values, earlier)
        self._overruled += [f"{name} of {old.name}" for name in kept]
        return new

    @cached_property
    def _in_other_vocabularies(self) -> set[str]:
        others = [source.name for source in self.lexicon.vocabularies() if source.name != self.source.name]
        return {id for name in others for id in self.lexicon.names(name, made_up=False).values()}

    def _drop_missing(self) -> None:
        """A concept that a new version lacks stays in the lexicon as deprecated, with whatever was decided about it."""
        missing = {self.identity.known.get(key, "") for key in self._previous} - self.matches.keys() - {""}
        for id in sorted(missing - self._in_other_vocabularies if missing else ()):
            if self.identity.knows(id):
                self.new[id] = replace(self.identity.stored[id], deprecated=True)

    def _break_cycles(self) -> None:
        stored = self.identity.stored

        def parents_of(id: str) -> Parents:
            return self.new[id].parents if id in self.new else stored[id].parents if self.identity.knows(id) else ()

        # Taking a row back restores its old parents, which may close another cycle.
        while refused := closing_cycles(
            {
                id: new.parents
                for id, new in self.new.items()
                if new.parents != (stored[id].parents if id in stored else ())
            },
            parents_of,
        ):
            for id, parent in refused.items():
                sense = self.new[id]
                error = cycle_error(sense, self.new.get(parent) or stored[parent])
                if self.file.content:
                    log.warning("%s. The file keeps that link, and the lexicon leaves it out", error)
                    self.new[id] = replace(sense, parents=tuple(other for other in sense.parents if other != parent))
                else:
                    self._fail(self.matches[id], error)
                    self.new[id] = stored.get(id) or replace(sense, **part(Sense(id), "parents"))


def check_needs(file: Incoming, present: Iterable[str]) -> None:
    if lacking := sorted(file.needs.difference(present)):
        cause = f"extends a wordnet that is not in the lexicon, which lacks {some(lacking)}"
        raise DataError(f"{file.source.name} {cause}; import that wordnet first")


def _adds_to(old: Sense, name: str, value: Any) -> bool:
    if name == "words":
        return set(value) > set(old.words)
    return not has_meaning(old) if name == "definition" else name != "pos" or not old.pos


def _retagged(values: dict[str, Any], given: Sense, entry: Sense) -> dict[str, Any]:
    """An export tags texts as its vocabulary does: the entry's `en` may come back as `en-GB`, or untagged."""

    def language(name: str, sense: Sense) -> tuple[str, str]:
        kind, _, tag = name.partition("@")
        return kind, primary(tag or sense.language)

    theirs, ours = tagged_texts(given), tagged_texts(entry)
    spare = {language(name, entry): name for name in ours if name not in theirs}
    names = {name: spare.pop(language(name, given), name) for name in theirs if name not in ours}
    return {names.get(name, name): value for name, value in values.items()}


def _differs(base: Sense, name: str, value: Any) -> bool:
    """Whether a value that came back in a format other than a table is not the one that went out."""
    was = base.value(name)
    if name == "parents":
        return set(value) != set(was)
    reordered = name.startswith("word@") and value[:1] != was[:1]
    return bool(value) and (reordered or not updating.same(value, was))
