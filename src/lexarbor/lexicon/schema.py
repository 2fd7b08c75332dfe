"""The tables of a lexicon's file, and an entry as a row of them."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any

from lexarbor.lexicon.forms import spellings, unaccented
from lexarbor.lexicon.sense import Sense

FORMAT = 2
APPLICATION = 0x4C584152  # "LXAR"

LABEL, UNACCENTED, FORMER = range(3)
"""The kinds of form in `words`. A former label still tells which entry an old file's row is about."""

# `words` and `edges` are indexes of `entries`. `history` keeps the state that each change replaced, and a run is the
# changes of one import or grow. `names` has the ids by which each source knows entries; a later row overrules an
# earlier one, and one with no run was made up for an export. `files` has each version of a vocabulary, compressed.
# `readings` is a cache.
_TABLES = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE entries (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, words TEXT NOT NULL, pos TEXT NOT NULL, definition TEXT NOT NULL,
    kdml TEXT NOT NULL, confidence REAL, model TEXT NOT NULL, status TEXT NOT NULL, parents TEXT NOT NULL,
    parent_score REAL, error TEXT NOT NULL, extra TEXT NOT NULL, revision INTEGER NOT NULL, language TEXT NOT NULL,
    labels TEXT NOT NULL, definitions TEXT NOT NULL, text_by TEXT NOT NULL, tree_by TEXT NOT NULL,
    parents_by TEXT NOT NULL, source TEXT NOT NULL, deprecated INTEGER NOT NULL, ili TEXT NOT NULL,
    relations TEXT NOT NULL, frequency REAL);
CREATE INDEX entries_by_tree ON entries (kdml);
CREATE INDEX entries_by_confidence ON entries (status, confidence);
CREATE TABLE words (form TEXT, entry TEXT, kind INTEGER NOT NULL, PRIMARY KEY (form, entry)) WITHOUT ROWID;
CREATE TABLE edges (parent TEXT, child TEXT, PRIMARY KEY (parent, child)) WITHOUT ROWID;
CREATE TABLE history (
    n INTEGER PRIMARY KEY, entry TEXT NOT NULL, time TEXT NOT NULL, action TEXT NOT NULL, before TEXT, run INTEGER,
    reviewer TEXT NOT NULL);
CREATE INDEX history_by_entry ON history (entry);
CREATE INDEX history_by_run ON history (run);
CREATE TABLE runs (
    n INTEGER PRIMARY KEY, time TEXT NOT NULL, action TEXT NOT NULL, file TEXT NOT NULL, reviewer TEXT NOT NULL,
    undone_by INTEGER);
CREATE TABLE sources (name TEXT PRIMARY KEY, format TEXT NOT NULL, run INTEGER NOT NULL);
CREATE TABLE names (n INTEGER PRIMARY KEY, source TEXT NOT NULL, key TEXT NOT NULL, entry TEXT NOT NULL, run INTEGER);
CREATE TABLE files (
    n INTEGER PRIMARY KEY, source TEXT NOT NULL, run INTEGER NOT NULL, title TEXT NOT NULL, language TEXT NOT NULL,
    suffix TEXT NOT NULL, encoding TEXT, content BLOB NOT NULL);
CREATE TABLE exports (file INTEGER, digest TEXT, PRIMARY KEY (file, digest)) WITHOUT ROWID;
CREATE TABLE readings (n INTEGER PRIMARY KEY, model TEXT NOT NULL, text BLOB NOT NULL, vector BLOB NOT NULL);
CREATE UNIQUE INDEX readings_by_text ON readings (model, text)
"""
_FIELDS = [field.name for field in fields(Sense)]
COLUMNS = ", ".join(_FIELDS)
_UPSERT = (
    f"INSERT INTO entries ({COLUMNS}) VALUES ({', '.join('?' * len(_FIELDS))}) "
    f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in _FIELDS[1:])}"
)

as_json = json.JSONEncoder(ensure_ascii=False).encode


def create_tables(db: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):  # `executescript` would commit the caller's transaction
        db.execute(statement)


def write_entries(db: sqlite3.Connection, pairs: Sequence[tuple[Sense | None, Sense | None]]) -> None:
    """Replace each stored state by the new one, in `entries` and its indexes. No new state removes the entry."""
    run = db.executemany
    run(_UPSERT, (as_row(new, old.revision + 1 if old else new.revision or 1) for old, new in pairs if new))
    run("DELETE FROM entries WHERE id = ?", ((old.id,) for old, new in pairs if old and not new))
    relabelled = [(old, new) for old, new in pairs if not (old and new and old.labels == new.labels)]
    run("INSERT OR REPLACE INTO words VALUES (?, ?, ?)", former_forms(old for old, _ in relabelled if old))
    run("INSERT OR REPLACE INTO words VALUES (?, ?, ?)", _forms(new for _, new in relabelled if new))
    moved = [(old, new) for old, new in pairs if not (old and new and old.parents == new.parents)]
    run("DELETE FROM edges WHERE parent = ? AND child = ?", _edges(old for old, _ in moved if old))
    run("INSERT OR IGNORE INTO edges VALUES (?, ?)", _edges(new for _, new in moved if new))


def _forms(senses: Iterable[Sense]) -> Iterator[tuple[str, str, int]]:
    for sense in senses:
        forms = {form for words in sense.labels.values() for word in words for form in spellings(word)}
        yield from ((form, sense.id, LABEL) for form in forms)
        yield from ((form, sense.id, UNACCENTED) for form in set(map(unaccented, forms)) - forms)


def former_forms(senses: Iterable[Sense]) -> Iterator[tuple[str, str, int]]:
    return ((form, id, FORMER) for form, id, _ in _forms(senses))


def _edges(senses: Iterable[Sense]) -> Iterator[tuple[str, str]]:
    return ((parent, sense.id) for sense in senses for parent in sense.parents)


def as_row(s: Sense, revision: int) -> tuple[Any, ...]:
    # Most entries have only the texts that they show, which null stands for.
    labels = "null" if s.labels == {s.language: s.words} else as_json(s.labels)
    definitions = "null" if s.definitions == {s.language: s.definition} else as_json(s.definitions)
    extra, relations = (as_json(mapping) if mapping else "{}" for mapping in (s.extra, s.relations))
    return (
        s.id, as_json(s.words), s.pos, s.definition, s.kdml, s.confidence, s.model, s.status, as_json(s.parents),
        s.parent_score, s.error, extra, revision, s.language, labels, definitions, s.text_by, s.tree_by, s.parents_by,
        s.source, s.deprecated, s.ili, relations, s.frequency,
    )  # fmt: skip


def as_sense(row: Sequence[Any]) -> Sense:
    (
        id, words, pos, definition, kdml, confidence, model, status, parents, score, error, extra, revision, language,
        labels, definitions, text_by, tree_by, parents_by, source, deprecated, ili, relations, frequency,
    ) = row  # fmt: skip
    lists = f"[{words},{parents},{extra},{labels},{definitions},{relations}]"
    words, parents, extra, labels, definitions, relations = json.loads(lists)
    words = tuple(words)
    return Sense(
        id, words, pos, definition, kdml, confidence, model, status, tuple(parents), score, error, extra, revision,
        language, {language: words} if labels is None else _tuples(labels),
        {language: definition} if definitions is None else definitions, text_by, tree_by, parents_by, source,
        bool(deprecated), ili, relations and _tuples(relations), frequency,
    )  # fmt: skip


def _tuples(lists: dict[str, list[str]]) -> dict[str, tuple[str, ...]]:
    return {key: tuple(items) for key, items in lists.items()}
