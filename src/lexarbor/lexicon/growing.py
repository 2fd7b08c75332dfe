"""Filling a lexicon from a glossary: entries, then their trees, then their parents."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from lexarbor.errors import DataError, LexarborError
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.drafting import Draft, drafter, entry_of
from lexarbor.lexicon.formats import table
from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.importing import merge_file
from lexarbor.lexicon.incoming import GLOSSARY, Incoming, Record
from lexarbor.lexicon.languages import SIDE_BY_SIDE, clean_tag, other_language, primary
from lexarbor.lexicon.merge import Merge
from lexarbor.lexicon.printed import joined, taken_apart
from lexarbor.lexicon.report import Outcome, some
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.store import Run
from lexarbor.models import model_for_workers
from lexarbor.reading.glossaries import checked_rows
from lexarbor.reading.references import is_placeholder
from lexarbor.records import InputFile, Row, StrPath, map_batches, read_rows

if TYPE_CHECKING:
    from lexarbor.reading.encoders import Listener
    from lexarbor.senses import SenseModel

FIRST_CHUNK, CHUNK = 256, 4096  # a small one first, so that there is soon something to see
MOST_TRANSLATIONS = 5
COMPLETING_ROUNDS = 3
"""Proposed classes may lack classes in turn."""

log = logging.getLogger(__name__)

Progress = Callable[[str, int, int], object]
"""Told the stage, and how many of how many entries are done. An exception from it stops the work cleanly."""
Work = list[tuple[Sense | None, Sense]]
"""Entries as they are stored, and as they are to be but for their trees."""


def read_glossary(path: StrPath, encoding: str | None = None, definitions: bool = True, name: str = "") -> list[Row]:
    """A table of words, with or without definitions. `name` is what the user calls the file.

    With `definitions`, a table that seems to have them under another header is refused.
    """
    columns = [*table.GLOSSARY_COLUMNS, "group", "sememes"]
    try:
        found = read_rows(path, ["word", "definition"], columns, encoding=encoding)
    except LexarborError:
        found = read_rows(path, ["word"], columns, encoding=encoding)
    rows = table.named(found, path, name)
    declined = isinstance(path, InputFile) and path.columns.get("definition") == ""
    if definitions and not declined and not any("definition" in row.values for row in rows):
        for row in checked_rows((row for row in rows if not row.problem), {*columns, "kdml"}):
            if row.problem:
                raise row.error(row.problem)
    return rows


def grow(
    lexicon: Lexicon,
    glossary: StrPath | Sequence[Row] | None = None,
    *,
    senses: "StrPath | SenseModel | None" = None,
    hierarchy_model: str | Path | None = None,
    tree: bool = False,
    refresh: bool = False,
    complete: bool = False,
    language: str = "",
    dry_run: bool = False,
    threads: int | None = None,
    encoding: str | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda *_: None,
) -> Outcome:
    """Add a glossary's new rows, and predict the trees and parents that entries lack.

    Each numbered sense becomes an entry, "See X" a synonym of X, and a word with no definition is read alone.
    Accepted and edited entries serve as known examples, and nothing that a person or a source decided is changed. A
    vocabulary's own concepts get trees only when there is no glossary. `refresh` predicts all unreviewed entries again.
    With `senses`, a senses model, a word with no definition is split into its discovered senses. `tree` asks for one
    root in each hierarchy. `language` is that of rows which state none. With `dry_run`, the lexicon is left as it is.
    `complete` adds the classes that the entries lack, marked as `proposed`.
    Work is saved as it goes, so a run that was interrupted is finished by running it again.
    """
    from lexarbor import hierarchy
    from lexarbor.lexicon.completing import missing_entries
    from lexarbor.lexicon.placing import place
    from lexarbor.lexicon.readings import Readings

    rows = read_glossary(glossary, encoding, not senses) if isinstance(glossary, str | PathLike) else glossary or []
    usual = "" if clean_tag(language) else _usual_language(lexicon)
    file = table.read_glossary(rows, rows[0].file if rows else "", clean_tag(language) or usual)
    if usual:
        _tag_other_languages(file.records, usual)
    if file.source.format == GLOSSARY:
        file.records = [part for record in file.records for part in taken_apart(record, lexicon)]
        if senses:
            file.records = list(_split_all(file, senses))
    lexicon = lexicon.copy() if dry_run else lexicon
    growth = _Growth(lexicon, Run("grow", file.source.name), Outcome(file.rows))
    work = growth.work(file, refresh, imported=glossary is None)
    scorer = cache(lambda: hierarchy.load(hierarchy_model, threads, lexicon.base).remembering(Readings(lexicon)))
    growth.draft(
        work, scorer().overhear if work and not scheduler else None, threads, scheduler, partial(progress, "trees")
    )
    run, outcome = growth.run, growth.outcome
    for _ in range(COMPLETING_ROUNDS * complete):
        if not (classes := list(missing_entries(lexicon, scorer()))):
            break
        work = [(None, sense) for sense in classes]
        _Growth(lexicon, run, outcome).draft(work, scorer().overhear, threads, None, partial(progress, "classes"))
    place(lexicon, run, scorer, tree=tree, refresh=refresh, progress=partial(progress, "parents"))
    if run.number:
        outcome.changes, outcome.run = lexicon.differences(run.number), None if dry_run else run.number
    return outcome


def _usual_language(lexicon: Lexicon) -> str:
    """Terms for a vocabulary in German are German, however little their text says."""
    languages = {source.language for source in lexicon.vocabularies()}
    return languages.pop() if len(languages) == 1 and primary(min(languages)) not in SIDE_BY_SIDE else ""


def _tag_other_languages(records: Sequence[Record], usual: str) -> None:
    """Of the new rows that state no language, those whose definitions are clearly not in the vocabulary's."""
    for record in records:
        definition = record.sense.definition
        if record.exported or record.row.text("language") or is_placeholder(definition):
            continue
        if language := other_language(definition, usual):
            record.sense = record.sense.with_values({"language": language, "definition": definition})
            # A guess does not tell two entries apart, as a stated language does.
            record.values = {name: value for name, value in record.values.items() if name != "language"}


class _Growth:
    def __init__(self, lexicon: Lexicon, run: Run, outcome: Outcome) -> None:
        self.lexicon, self.run, self.outcome = lexicon, run, outcome
        self._merge: Merge | None = None

    def work(self, file: Incoming, refresh: bool, imported: bool) -> Work:
        """The entries that need a tree. A glossary's are saved with it; a corrected export is applied at once."""
        work: dict[str, tuple[Sense | None, Sense]] = {}
        if file.source.format != GLOSSARY:
            # As an import, so that each correction is a decision that can be undone by itself.
            self.run.action = "import"
            merge_file(self.lexicon, file, self.run, self.outcome)
            self.run.action = "grow"
        elif file.rows:
            self._merge = merge = Merge(self.lexicon, file, self.outcome)
            merge.new = joined(merge.new, self.lexicon)
            stored = self.lexicon.many(merge.new.keys() - merge.matches.keys())
            for id, new in merge.new.items():
                old = stored.get(id) or merge.matches[id].old
                if new.status == "predicted" and (new != old or not new.kdml):
                    work[id] = old, new
            self._warn_of_concepts(merge)
            with self.lexicon.transaction():
                merge.remember(merge.new.keys() - work.keys(), self.run)
        for sense in self.lexicon.undrafted(refresh, imported):
            old, new = work.get(sense.id, (sense, sense))
            work[sense.id] = old, new
        return list(work.values())

    def _warn_of_concepts(self, merge: Merge) -> None:
        """A term that the vocabulary has already is seldom meant as a new one."""
        if self.lexicon.vocabularies():
            old = [match.old.name for match in merge.matches.values() if match.old and match.old.status == "imported"]
            new = [sense.name for sense in merge.new.values() if not sense.revision]
            again = [name for name in new if any(s.status == "imported" for s in self.lexicon.spelled(folded(name)))]
            if old:
                log.warning("not added, since the vocabulary has them: %s", some(old))
            if again:
                log.warning("added as other senses of words that the vocabulary has: %s", some(again))

    def draft(
        self,
        work: Work,
        listener: "Listener | None",
        threads: int | None,
        scheduler: str | None,
        progress: Callable[[int, int], object],
    ) -> None:
        from lexarbor.lexicon.examples import known_examples

        progress(0, len(work))
        if not work:
            return
        ends = [*range(FIRST_CHUNK, len(work), CHUNK), len(work)]
        chunks = [work[start:end] for start, end in pairwise([0, *ends])]
        model = model_for_workers(self.lexicon.model) if scheduler else self.lexicon.model
        load = partial(drafter, model, known_examples(self.lexicon, threads), threads, listener, self.lexicon.base)
        with closing(map_batches(load, ([entry_of(new) for _, new in chunk] for chunk in chunks), scheduler)) as drafts:
            for end, chunk, drafted in zip(ends, chunks, drafts, strict=True):
                self._save(chunk, drafted)
                progress(end, len(work))

    def _save(self, chunk: Work, drafts: Sequence[Draft]) -> None:
        """An entry that someone changed while its tree was being predicted is left as they made it."""
        changes = []
        with self.lexicon.transaction():
            revisions = self.lexicon.revisions(new.id for _, new in chunk)
            for (old, new), draft in zip(chunk, drafts, strict=True):
                if revisions.get(new.id, 0) == (old.revision if old else 0):
                    changes.append((old, replace(new, **draft) if _is_models(new) else new))
                    if draft["error"] and _is_models(new) and new.status == "predicted":
                        self._fail(new, draft["error"])
                elif not old and self.lexicon[new.id].words != new.words:
                    self._fail(new, f"another process has just added an entry with the id {new.id}; run this again")
            self.lexicon.save(changes, self.run)
            if self._merge:
                self._merge.remember([new.id for _, new in changes], self.run)

    def _fail(self, sense: Sense, cause: str) -> None:
        match = self._merge and self._merge.matches.get(sense.id)
        self.outcome.fail(match.record.row.error(cause) if match else DataError(f"{sense.id}: {cause}"))


def _is_models(sense: Sense) -> bool:
    """A tree from a file that names no model may have been corrected there, so it is not the model's to replace."""
    return not sense.kdml or (sense.tree_by == "model" and bool(sense.model))


def _split_all(file: Incoming, model: "StrPath | SenseModel") -> Iterator[Record]:
    if isinstance(model, str | PathLike):
        from lexarbor.senses import SenseModel

        model = SenseModel(model)
    for record in file.records:
        yield from _split(record, model) if not record.sense.definition else [record]


def _split(record: Record, model: "SenseModel") -> Iterator[Record]:
    """An entry for each discovered sense, defined by its translations. A word with none stays as it is."""
    word = record.sense
    found = next(filter(None, (model.senses(spelling, neighbours=0) for spelling in word.words)), [])
    for number, sense in enumerate(found, 1):
        definition = "; ".join(translation.word for translation in sense.translations[:MOST_TRANSLATIONS])
        extra = {**word.extra, "sense": sense.tag, "count": sense.count}
        given = replace(word, id=word.id and f"{word.id}#{number}", definition=definition, extra=extra, text_by="model")
        yield Record(record.row, given, record.values | {"definition": definition})
    if not found:
        yield record
