"""From format 1 to format 2. Format 1 did not say who decided what, so that is read from each entry's history."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.decisions import reads_differently
from lexarbor.lexicon.languages import SIDE_BY_SIDE, apparent_language, clean_tag, usual_language
from lexarbor.lexicon.schema import as_json, as_row, create_tables, former_forms, write_entries
from lexarbor.lexicon.sense import APPROVED, Author, Sense
from lexarbor.reading.references import is_placeholder

_COLUMNS = """id, words, pos, definition, kdml, confidence, model, status, parents, parent_score, placed, error, extra,
revision"""
_NOW_READ = ("language", "synonyms", "decided_by", "stamp")
_TAGGED = ("word@", "definition@")
"""Columns that format 1 only carried along."""


def migrate(db: sqlite3.Connection) -> None:
    """Within the caller's transaction, so that a crash or a full disk leaves format 1 as it was."""
    entries = db.execute(f"SELECT {_COLUMNS} FROM entries ORDER BY n").fetchall()
    changes = defaultdict(list)
    for n, entry, time, action, before in db.execute("SELECT n, entry, time, action, before FROM history ORDER BY n"):
        changes[entry].append((n, time, action, before and json.loads(before)))
    for table in ("entries", "words", "edges", "history"):
        db.execute(f"DROP TABLE {table}")
    create_tables(db)
    usual = usual_language([row[3] for row in entries if not is_placeholder(row[3])])
    for row in entries:
        rows = [*(before for *_, before in changes[row[0]] if before), row]
        actions = [action for _, _, action, before in changes[row[0]] if before]
        *earlier, sense = _versions(rows, actions, usual)
        db.executemany("INSERT OR IGNORE INTO words VALUES (?, ?, ?)", former_forms(earlier))
        write_entries(db, [(None, sense)])
        befores = (as_json(as_row(version, version.revision)) for version in earlier)
        history = [(n, sense.id, time, action, old and next(befores)) for n, time, action, old in changes[sense.id]]
        db.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, NULL, '')", history)


def _versions(rows: Sequence[Sequence[Any]], actions: Sequence[str], usual: str) -> Iterator[Sense]:
    """Each state of an entry, given the action that led to each but the first, and the lexicon's usual language."""
    known: dict[tuple[str, ...], Sense] = {}
    last = None
    for row, action in zip(rows, ["", *actions], strict=True):
        sense, placed = _sense(row, usual)
        state = tuple(map(str, row[:-1]))
        if action == "undo" and state in known:
            last = replace(known[state], revision=sense.revision)
        else:
            last = known[state] = _attributed(sense, placed, last, action)
        yield last


def _attributed(sense: Sense, placed: bool, last: Sense | None, action: str) -> Sense:
    editor: Author = "person" if last and action != "grow" else "source"
    text_by = last.text_by if last and not reads_differently(last, sense) else editor
    tree_by: Author = ""
    if (sense.model or sense.confidence is not None) and sense.kdml:
        # An edit to the text alone made an entry `edited` too, and the person who made it saw the tree.
        approved = sense.status in APPROVED or (sense.status == "rejected" and last and last.tree_by == "person")
        tree_by = "person" if approved else "model"
    elif sense.kdml:
        tree_by = last.tree_by if last and last.kdml == sense.kdml else editor
    parents_by: Author = "" if sense.parent_score is None else "model"
    if placed:
        parents_by = last.parents_by if last and last.placed and last.parents == sense.parents else editor
    return replace(sense, text_by=text_by, tree_by=tree_by, parents_by=parents_by)


def _sense(row: Sequence[Any], usual: str) -> tuple[Sense, bool]:
    id, words, pos, definition, kdml, confidence, model, status, parents, score, placed, error, extra, revision = row
    words, parents, extra = json.loads(f"[{words},{parents},{extra}]")
    language = ""
    with suppress(DataError):
        language = clean_tag(str(extra.get("language", "")))
        extra.pop("language", None)
    if usual and usual not in SIDE_BY_SIDE and not language and "language" not in extra:
        language = apparent_language(definition, words, usual)
    extra = {"input_" * (name in _NOW_READ or name.startswith(_TAGGED)) + name: cell for name, cell in extra.items()}
    sense = Sense(
        id, tuple(words), pos, definition, kdml, confidence, model, status, tuple(parents), score, error, extra,
        revision, language,
    )  # fmt: skip
    return sense, bool(placed)
