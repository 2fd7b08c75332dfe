"""The changes that a file makes to a lexicon: new records become entries, and the others update theirs."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon import updating
from lexarbor.lexicon.checks import cleaned, cycle_error
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.decisions import part, part_of, reworded
from lexarbor.lexicon.formats import VOCABULARIES, records_of, vocabulary_format
from lexarbor.lexicon.identity import Identity, Match
from lexarbor.lexicon.incoming import GLOSSARY, TABLE, Incoming, Record
from lexarbor.lexicon.languages import primary, tag_among
from lexarbor.lexicon.likeness import has_meaning, pieces
from lexarbor.lexicon.linking import Linker, Parents, closing_cycles
from lexarbor.lexicon.printed import PRINTED, see_from
from lexarbor.lexicon.provenance import as_retyped, has_parents, has_tree, retyped
from lexarbor.lexicon.report import Outcome, other_texts, some
from lexarbor.lexicon.runs import standing
from lexarbor.lexicon.sense import APPROVED, Sense, tagged_texts
from lexarbor.lexicon.store import Run
from lexarbor.records.cells import cell_text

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
        self._left_undefined: list[str] = []
        self._outdated: dict[str, Sense] = {}
        """For a record whose text was corrected in the file, the model that read the old one."""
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
        if self._left_undefined:
            message = "reviewed, so grow leaves them with no definition; `lexicon import` adds the file's: %s"
            log.warning(message, some(self._left_undefined))

    @property
    def changes(self) -> list[tuple[Sense | None, Sense]]:
        pairs = ((self.identity.stored.get(id), new) for id, new in self.new.items())
        return [(old, new) for old, new in pairs if old != new]

    def redrafted(self) -> list[tuple[Sense | None, Sense]]:
        """`changes`, with a fresh tree where a corrected text has outdated a model's, here or in another lexicon."""
        changes = self.changes
        fresh = self.lexicon.redrafted([(old or self._outdated.get(new.id), new) for old, new in changes])
        return [(old, new) for (old, _), (_, new) in zip(changes, fresh, strict=True)]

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
        sense = replace(sense, id=match.id, source=self.source.name, **placing)
        # Only a table is sure to give back an entry's words and part of speech.
        fields = record.values if self.file.source.format == TABLE else ["definition"] * bool(sense.definition)
        if record.stamp and (corrected := retyped(record.stamp, sense, fields)):
            self._outdated[sense.id] = Sense(sense.id, model=sense.model)
            return as_retyped(sense, corrected)
        return sense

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
            if old.status in APPROVED and has_meaning(record.sense) and not has_meaning(old):
                self._left_undefined.append(old.name)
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
            values = _as_tagged_here(values, record.sense, match.base or old)
        if match.base:
            return self._corrected(record, old, match.base, values)
        return self._restated(match, old, values, parents)

    def _regrown(self, match: Match, old: Sense) -> Sense:
        """The words that other rows added to an entry stay, and its printed text goes with its definition."""
        given, values = match.record.sense, match.record.values
        added = [word for word in see_from(old) if word in old.words and word not in given.words]
        words = (*given.words, *added)
        new = self._restated(match, old, values | {"words": words}, None)
        reordered = words != new.words and set(words) == set(new.words) and not match.by_content
        if reordered and "person" not in (old.text_by, old.tree_by):
            new = reworded(new, replace(new, words=words), given.text_by)
        if new.definition != given.definition:
            return updating.with_extra(new, {PRINTED: old.extra.get(PRINTED)})
        if new.definition != old.definition:
            return updating.with_extra(new, {PRINTED: given.extra.get(PRINTED)})
        return new

    def _restated(self, match: Match, old: Sense, values: dict[str, Any], parents: Parents | None) -> Sense:
        """With a record that comes from no known state of the entry."""
        record, given = match.record, self._given(match, parents)
        if match.id in self._outdated and not given.kdml:
            values = {name: value for name, value in values.items() if name != "kdml"}
        if match.by_content and not record.stamp:
            values = _additions(values, self.identity.versions(old.id, undone=False))
        by_hand = self.file.source.format == TABLE and not record.stamp
        # A source may go back to what it once said. Any other file that does so is only old.
        may_be_old = by_hand or record.exported or match.by_content or "person" in (old.text_by, old.tree_by)
        earlier = self._earlier(old) if may_be_old else []
        update = updating.typed if by_hand else updating.restated
        new = update(old, given, values, earlier)
        # An empty cell says nothing, unless a person has put the entry at the top.
        if record.stamp and parents == () and given.parents_by == "person" != old.parents_by:
            new = replace(new, **part(given, "parents"))
        return updating.with_extra(new, self._new_cells(old, given))

    def _new_cells(self, old: Sense, given: Sense) -> dict[str, Any]:
        """Of the row's own columns. A file that still has a cell which a sheet has corrected is only old."""
        cells = {name: cell for name, cell in given.extra.items() if cell != old.extra.get(name)}
        for change, after in standing(self.lexicon.history(old.id), old) if cells and old.revision > 1 else ():
            for name, was in change.before.extra.items() if change.before else ():
                if was != after.extra.get(name) and cell_text(was) == cell_text(cells.get(name)):
                    cells.pop(name, None)
        return cells

    def _earlier(self, entry: Sense) -> list[Sense]:
        return self.identity.versions(entry.id, undone=False)[1:]

    def _corrected(self, record: Record, old: Sense, base: Sense, values: dict[str, Any]) -> Sense:
        if self.file.source.format != TABLE:  # these formats lose an order, a kind of space, or a whole field
            values = {name: value for name, value in values.items() if _differs(base, name, value)}
        # What went out comes back cleaned, or with no tree where `--reviewed` left a model's out.
        as_written = cleaned({"words": base.words, "definition": base.definition})
        if record.stamp and has_tree(record.stamp, ""):
            as_written["kdml"] = ""
        values = {name: value for name, value in values.items() if value != as_written.get(name)}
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


def _additions(values: dict[str, Any], versions: list[Sense]) -> dict[str, Any]:
    """Of a row that was matched by what it says, what the entry lacks. What else differs is how it was typed."""
    old = versions[0]
    present = {"definition": has_meaning(old), "pos": old.pos}
    news = {name: value for name, value in values.items() if not present.get(name)}
    if words := news.get("words"):
        made_whole = len(words) < len(old.words) and pieces(words) == pieces(old.words)
        known = pieces(word for version in versions for word in version.words)
        news["words"] = words if made_whole else (*old.words, *(w for w in words if not pieces([w]) <= known))
    return news


def _as_tagged_here(values: dict[str, Any], given: Sense, entry: Sense) -> dict[str, Any]:
    """An export tags texts as its vocabulary does: the entry's `en` may come back as `en-GB`, or untagged."""
    names: dict[str, str] = {}
    for kind, theirs, ours in (
        ("word", given.labels, entry.labels),
        ("definition", given.definitions, entry.definitions),
    ):
        for tag in (tag for tag in ours if tag not in theirs):
            spare = [other for other in theirs if other not in ours and f"{kind}@{other}" not in names]
            if (found := tag_among(primary(tag or entry.language), spare, untagged=given.language)) in spare:
                names[f"{kind}@{found}"] = f"{kind}@{tag}"
    return {names.get(name, name): value for name, value in values.items()}


def _differs(base: Sense, name: str, value: Any) -> bool:
    """Whether a value that came back in a format other than a table is not the one that went out."""
    was = base.value(name)
    if name == "parents":
        return set(value) != set(was)
    reordered = name.startswith("word@") and value[:1] != was[:1]
    return bool(value) and (reordered or not updating.same(value, was))
