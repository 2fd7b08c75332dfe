"""Filling a lexicon from a glossary: entries, then their trees, then their parents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.formats.table import COLUMNS, extra_of, merged_extra, words_of
from lexarbor.lexicon.merge import Matcher, Outcome
from lexarbor.lexicon.sense import Sense
from lexarbor.models import model_for_workers
from lexarbor.records import Row, StrPath, map_batches, read_rows
from lexarbor.records.cells import cell_text
from lexarbor.records.names import column_key
from lexarbor.records.row import split_items
from lexarbor.sememes.entries import part_of_speech
from lexarbor.text import has_han

if TYPE_CHECKING:
    from lexarbor.senses import SenseModel

FIRST_CHUNK, CHUNK = 256, 4096  # a small one first, so that there is soon something to see
MOST_TRANSLATIONS = 5
_GLOSSARY = ("id", "word", "pos", "definition")
_RESERVED = {column_key(name) for name in (*COLUMNS, "error")}

Progress = Callable[[str, int, int], object]
"""Told the stage, and how many of how many entries are done. An exception from it stops the work cleanly."""


def read_glossary(path: StrPath, encoding: str | None = None, definitions: bool = True) -> list[Row]:
    required = ["word", "definition"] if definitions else ["word"]
    return list(read_rows(path, required, [*_GLOSSARY, "group", "sememes"], encoding=encoding))


def grow(
    lexicon: Lexicon,
    glossary: StrPath | Sequence[Row] | None = None,
    *,
    senses: "StrPath | SenseModel | None" = None,
    hierarchy_model: str | Path | None = None,
    tree: bool = False,
    refresh: bool = False,
    threads: int | None = None,
    encoding: str | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda *_: None,
) -> Outcome:
    """Add a glossary's new rows, and predict the trees and parents that entries lack.

    Accepted and edited entries serve as known examples, and nothing that a person decided is changed. `refresh`
    predicts all unreviewed entries again. With `senses`, a senses model, a word with no definition is split into its
    discovered senses. `tree` asks for one root in each hierarchy. Work is saved as it goes, so a run that was
    interrupted is finished by running it again.
    """
    from lexarbor.lexicon.placing import place

    rows = read_glossary(glossary, encoding, not senses) if isinstance(glossary, str | PathLike) else glossary or []
    if isinstance(senses, str | PathLike):
        from lexarbor.senses import SenseModel

        senses = SenseModel(senses)
    matcher = Matcher(lexicon, outcome := Outcome(len(rows)))
    work: dict[str, tuple[Sense, Row | None]] = {}
    for row, sense in _glossary_senses(rows, matcher, senses):
        if (old := matcher.stored.get(sense.id)) is None:
            work[sense.id] = sense, row
        elif not old.reviewed and (new := _updated(old, sense)) is not old:
            work[sense.id] = new, row
    for old in matcher.stored.values():
        if not old.reviewed and (refresh or not (old.kdml or old.error)) and old.definition:
            work.setdefault(old.id, (old, None))

    progress("trees", 0, len(work))
    items = list(work.values())
    ends = [*range(FIRST_CHUNK, len(items), CHUNK), len(items)] if items else []
    chunks = [items[start:end] for start, end in pairwise([0, *ends])]
    if chunks:
        model = model_for_workers(lexicon.model) if scheduler else lexicon.model
        load = partial(_drafter, model, _examples(lexicon, matcher.stored.values()), threads)
        with closing(map_batches(load, ([_entry(s) for s, _ in chunk] for chunk in chunks), scheduler)) as drafts:
            for end, chunk, drafted in zip(ends, chunks, drafts, strict=True):
                _save(lexicon, matcher.stored, chunk, drafted, outcome)
                progress("trees", end, len(work))
    place(lexicon, hierarchy_model, tree=tree, refresh=refresh, threads=threads, progress=partial(progress, "parents"))
    return outcome


def _glossary_senses(rows: Iterable[Row], matcher: Matcher, senses: "SenseModel | None") -> Iterator[tuple[Row, Sense]]:
    for row in rows:
        try:
            # A glossary's own `status` or `kdml` column is not the lexicon's.
            own = extra_of(row, _GLOSSARY).items()
            extra = {f"input_{name}" if column_key(name) in _RESERVED else name: value for name, value in own}
            if "sememes" in extra:
                extra["sememes"] = row.items("sememes")
            pos, words = part_of_speech(row.text("pos")), words_of(row)
            if not words:
                raise DataError("no word")
            given = Sense(row.text("id"), words, pos, row.text("definition"), extra=extra)
            for sense in _split(given, senses) if senses and not given.definition else [given]:
                if named := matcher.identify(row, sense):
                    yield row, named
        except DataError as error:
            matcher.outcome.fail(row.error(error), kept=False)


def _split(word: Sense, model: "SenseModel") -> list[Sense]:
    """An entry for each discovered sense, defined by its translations. A word with none stays as it is."""
    found = next(filter(None, (model.senses(spelling, neighbours=0) for spelling in word.words)), [])
    return [
        replace(
            word,
            id=word.id and f"{word.id}#{number}",
            definition="; ".join(translation.word for translation in sense.translations[:MOST_TRANSLATIONS]),
            extra={**word.extra, "sense": sense.tag, "count": sense.count},
        )
        for number, sense in enumerate(found, 1)
    ] or [word]


def _updated(old: Sense, given: Sense) -> Sense:
    """An unreviewed entry as its row now has it; `old` itself if it needs no work."""
    new = replace(
        old,
        words=given.words,
        pos=given.pos or old.pos,
        definition=given.definition or old.definition,
        extra=merged_extra(old, given.extra),
    )
    return replace(new, parent_score=None) if new != old else old if old.kdml else new


def _entry(sense: Sense) -> sememes.Entry:
    nodes = split_items(cell_text(sense.extra.get("sememes")))  # an imported table has them as text
    return sememes.Entry(sense.definition, sense.word, sense.pos, tuple(map(str, nodes)))


def _examples(lexicon: Lexicon, senses: Iterable[Sense]) -> list[sememes.Example]:
    """What people have approved, less what the model cannot read."""
    found = []
    for sense in senses:
        if sense.status in ("accepted", "edited") and sense.tree:
            # With no definition to tell the language, as in HowNet's records, a sense is an example in each of its own.
            sides = [", ".join(w for w in sense.words if has_han(w) == chinese) for chinese in (True, False)]
            for word in [sense.word] if sense.definition else filter(None, sides):
                found.append(sememes.Example(sememes.Entry(sense.definition, word, sense.pos), sense.tree))
    if not found:
        return []
    texts = [replace(example.entry, definition=example.entry.definition or example.entry.word) for example in found]
    readable = lexicon.predictor.each(texts, lambda _engine, _known, batch: [True] * len(batch))
    return [example for example, verdict in zip(found, readable, strict=True) if verdict is True]


def _drafter(
    model: str | Path | None, examples: list[sememes.Example], threads: int | None
) -> Callable[[list[sememes.Entry]], list[dict[str, Any]]]:
    predictor = sememes.load(model, examples, threads)
    return lambda entries: [
        {"kdml": "", "confidence": None, "model": "", "error": str(result)}
        if isinstance(result, DataError)
        else {"kdml": result.kdml, "confidence": result.confidence, "model": predictor.name, "error": ""}
        for result in predictor.predict(entries)
    ]


def _save(
    lexicon: Lexicon,
    stored: dict[str, Sense],
    chunk: list[tuple[Sense, Row | None]],
    drafts: Sequence[dict[str, Any]],
    outcome: Outcome,
) -> None:
    """An entry that someone changed while its tree was being predicted is left as they made it."""
    changes = []
    with lexicon.transaction():
        revisions = lexicon.revisions([sense.id for sense, _ in chunk])
        for (sense, row), draft in zip(chunk, drafts, strict=True):
            if draft["error"]:
                outcome.fail(row.error(draft["error"]) if row else DataError(f"{sense.id}: {draft['error']}"))
            if revisions.get(sense.id, 0) == sense.revision:
                changes.append((stored.get(sense.id), replace(sense, **draft)))
        lexicon.save(changes, "grow")
    outcome.added += sum(old is None for old, _ in changes)
    outcome.updated += sum(old is not None and old != new for old, new in changes)
