"""The lexicon's file: one SQLite database."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.sense import Sense
from lexarbor.records import StrPath
from lexarbor.records.files import check_input
from lexarbor.records.outputs import check_not_journal
from lexarbor.records.write import FORMATS

FORMAT = 1
APPLICATION = 0x4C584152  # "LXAR"
WAIT_SECONDS = 60

# `words` and `edges` are indexes of the JSON lists in `entries`. History keeps the state that each change replaced.
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE entries (
    n INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, words TEXT NOT NULL, pos TEXT NOT NULL, definition TEXT NOT NULL,
    kdml TEXT NOT NULL, confidence REAL, model TEXT NOT NULL, status TEXT NOT NULL, parents TEXT NOT NULL,
    parent_score REAL, placed INTEGER NOT NULL, error TEXT NOT NULL, extra TEXT NOT NULL, revision INTEGER NOT NULL);
CREATE INDEX entries_by_tree ON entries (kdml);
CREATE INDEX entries_by_confidence ON entries (status, confidence);
CREATE TABLE words (form TEXT, entry TEXT, PRIMARY KEY (form, entry)) WITHOUT ROWID;
CREATE TABLE edges (parent TEXT, child TEXT, PRIMARY KEY (parent, child)) WITHOUT ROWID;
CREATE TABLE history (
    n INTEGER PRIMARY KEY, entry TEXT NOT NULL, time TEXT NOT NULL, action TEXT NOT NULL, before TEXT);
CREATE INDEX history_by_entry ON history (entry);
"""
_FIELDS = [field.name for field in fields(Sense)]
_COLUMNS = ", ".join(_FIELDS)
_UPSERT = (
    f"INSERT INTO entries ({_COLUMNS}) VALUES ({', '.join('?' * len(_FIELDS))}) "
    f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in _FIELDS[1:])}"
)
_json = json.JSONEncoder(ensure_ascii=False).encode


class NotFoundError(DataError, KeyError):
    """No such entry or word."""

    __str__ = DataError.__str__  # KeyError's would quote the message


class StorageError(DataError):
    """The file could not be read or written: a full disk, a lock, damage. The change was not made."""


@dataclass(frozen=True, slots=True)
class Change:
    time: str
    action: str
    before: Sense | None
    """None when the change made the entry."""


class Store:
    """Entries by id. A change is on disk when its call returns. Threads and processes may share a lexicon."""

    def __init__(self, path: StrPath | None, *, create: bool = False) -> None:
        """Open the lexicon at `path`; with `create`, start one if there is none. None is a lexicon in memory."""
        self.path = Path(path) if path else None
        self._lock = threading.RLock()
        with self._guarded():
            if self.path and create and _is_new(self.path):
                _make_room(self.path)
            elif self.path:
                check_input(self.path)
            self._db = sqlite3.connect(
                self.path.resolve() if self.path else ":memory:", WAIT_SECONDS, isolation_level=None,
                check_same_thread=False,
            )  # fmt: skip
        try:
            with self._guarded():
                # A rollback journal, not WAL: the lexicon stays one file, which can be copied or kept on a share.
                self._db.execute("PRAGMA synchronous = EXTRA")
                self._db.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync stops at the drive's cache
                self._db.execute("PRAGMA trusted_schema = OFF")
                self._db.execute("PRAGMA cache_size = -65536")
                if create or not self.path:
                    self._create_tables()
                self._check_format()
        except DataError:
            self.close()
            raise

    def _create_tables(self) -> None:
        """In the file itself and under SQLite's lock, so that of several processes only the first does it."""
        self._query("PRAGMA application_id")  # a read rolls back a creation that was killed
        if not self.path or _is_new(self.path):
            with self.transaction():
                if not self._query("SELECT 1 FROM sqlite_master"):
                    for statement in _SCHEMA.split(";"):
                        self._db.execute(statement)

    def _check_format(self) -> None:
        if self._db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
            raise DataError(f"{self.path} is not a lexicon")
        if (found := self._db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise DataError(f"{self.path} has format {found}, and this lexarbor reads up to {FORMAT}: upgrade lexarbor")

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except UnicodeEncodeError:
                raise DataError("the text holds half of a Unicode character") from None
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
                    raise DataError(f"{self.path} is not a lexicon") from None
                raise StorageError(f"{self.path}: {error}") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's changes or none, with no one else's between its reads and its writes."""
        with self._guarded():
            if self._db.in_transaction:
                yield
                return
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def _query(self, sql: str, *values: Any) -> list[Any]:
        with self._guarded():
            return self._db.execute(sql, values).fetchall()

    def _select(self, clauses: str, *values: Any) -> list[Sense]:
        return [_sense(row) for row in self._query(f"SELECT {_COLUMNS} FROM entries {clauses}", *values)]

    def __len__(self) -> int:
        return int(self._query("SELECT count(*) FROM entries")[0][0])

    def __iter__(self) -> Iterator[Sense]:
        """Every entry as it is now, rejected ones too, in the order they were added."""
        return map(_sense, self._query(f"SELECT {_COLUMNS} FROM entries ORDER BY n"))

    def __contains__(self, id: str) -> bool:
        return self.get(id) is not None

    def __getitem__(self, id: str) -> Sense:
        if (sense := self.get(id)) is None:
            raise NotFoundError(f"no entry has the id {id!r}")
        return sense

    def get(self, id: str) -> Sense | None:
        return next(iter(self._select("WHERE id = ?", id)), None)

    def revisions(self, ids: Sequence[str]) -> dict[str, int]:
        return dict(
            self._query("SELECT id, revision FROM entries WHERE id IN (SELECT value FROM json_each(?))", _json(ids))
        )

    def history(self, id: str) -> list[Change]:
        """The changes to an entry, oldest first."""
        rows = self._query("SELECT time, action, before FROM history WHERE entry = ? ORDER BY n", id)
        return [Change(time, action, before and _sense(json.loads(before))) for time, action, before in rows]

    @property
    def changes(self) -> int:
        """A number that grows with every change to the lexicon, from any process."""
        return int(self._query("SELECT coalesce(max(n), 0) FROM history")[0][0])

    def save(self, changes: Iterable[tuple[Sense | None, Sense]], action: str) -> None:
        """Write (stored state, new state) pairs, unchecked. Read the stored state in the same transaction."""
        pairs = [(old, new) for old, new in changes if old != new]
        replaced = [old for old, _ in pairs if old]
        time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        with self.transaction():
            run = self._db.executemany
            run(_UPSERT, (_row(new, old.revision + 1 if old else new.revision or 1) for old, new in pairs))
            run("DELETE FROM words WHERE form = ? AND entry = ?", _words(replaced))
            run("DELETE FROM edges WHERE parent = ? AND child = ?", _edges(replaced))
            run("INSERT OR IGNORE INTO words VALUES (?, ?)", _words([new for _, new in pairs]))
            run("INSERT OR IGNORE INTO edges VALUES (?, ?)", _edges([new for _, new in pairs]))
            run(
                "INSERT INTO history (entry, time, action, before) VALUES (?, ?, ?, ?)",
                ((new.id, time, action, old and _json(_row(old, old.revision))) for old, new in pairs),
            )


def _is_new(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _make_room(path: Path) -> None:
    if path.suffix.lower() in FORMATS:
        raise UsageError(f"{path}: a lexicon is a database; name it {path.stem}.db, and export it to {path.suffix}")
    check_not_journal(path.resolve())
    path.resolve().parent.mkdir(parents=True, exist_ok=True)


def _words(senses: Sequence[Sense]) -> Iterator[tuple[str, str]]:
    return ((folded(word), sense.id) for sense in senses for word in sense.words)


def _edges(senses: Sequence[Sense]) -> Iterator[tuple[str, str]]:
    return ((parent, sense.id) for sense in senses for parent in sense.parents)


def _row(sense: Sense, revision: int) -> tuple[Any, ...]:
    return (
        sense.id, _json(sense.words), sense.pos, sense.definition, sense.kdml, sense.confidence, sense.model,
        sense.status, _json(sense.parents), sense.parent_score, sense.placed, sense.error, _json(sense.extra), revision,
    )  # fmt: skip


def _sense(row: Sequence[Any]) -> Sense:
    id, words, pos, definition, kdml, confidence, model, status, parents, score, placed, error, extra, revision = row
    words, parents, extra = json.loads(f"[{words},{parents},{extra}]")
    return Sense(
        id, tuple(words), pos, definition, kdml, confidence, model, status, tuple(parents), score, bool(placed),
        error, extra, revision,
    )  # fmt: skip
