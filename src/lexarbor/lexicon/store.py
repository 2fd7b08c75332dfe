"""The lexicon's file: one SQLite database."""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon import schema
from lexarbor.lexicon.migration import migrate
from lexarbor.lexicon.schema import APPLICATION, COLUMNS, FORMAT, as_json, as_row, as_sense
from lexarbor.lexicon.sense import Sense
from lexarbor.models import BUNDLED
from lexarbor.records import StrPath
from lexarbor.records.files import check_input
from lexarbor.records.outputs import check_not_journal
from lexarbor.records.write import FORMATS

WAIT_SECONDS = 60
LISTED = "IN (SELECT value FROM json_each(?))"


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
    run: int | None = None
    """The import or grow that it was part of."""
    reviewer: str = ""
    undone: int = 0
    """The run that undid its run, if one has."""


@dataclass(slots=True)
class Run:
    """Changes that are reported and undone together. It gets its `number` with the first of them."""

    action: str
    file: str = ""
    number: int | None = None
    time: str = ""
    reviewer: str = ""
    undone: bool = False
    entries: int = 0


class Store:
    """Entries by id. A change is on disk when its call returns. Threads and processes may share a lexicon."""

    def __init__(
        self, path: StrPath | None, *, create: bool = False, scratch: bool = False, reviewer: str = ""
    ) -> None:
        """Open the lexicon at `path`; with `create`, start one if there is none. None is a lexicon in memory.

        With `scratch`, work on a copy in memory and leave the file as it is. `reviewer` is recorded with each change.
        """
        self.path, self.reviewer = Path(path) if path else None, reviewer
        self._lock = threading.RLock()
        self._unwritable = ""
        file = self.path
        with self._guarded():
            if file and create and _is_new(file):
                _check_name(file)
                if scratch:
                    file = None
                else:
                    file.resolve().parent.mkdir(parents=True, exist_ok=True)
            elif file:
                check_input(file)
            self._db = _connect(file)
        try:
            with self._guarded():
                if create or not file:
                    self._create_tables(file)
                self._check_format()
                if scratch:
                    self._move_to_memory()
                self._upgrade()
        except DataError:
            self.close()
            raise

    def _create_tables(self, file: Path | None) -> None:
        """In the file itself and under SQLite's lock, so that of several processes only the first does it."""
        self._query("PRAGMA application_id")  # a read rolls back a creation that was killed
        if not file or _is_new(file):
            with self.transaction():
                if not self._query("SELECT 1 FROM sqlite_master"):
                    schema.create_tables(self._db)

    def _format(self) -> int:
        return int(self._query("PRAGMA user_version")[0][0])

    def _check_format(self) -> None:
        if self._query("PRAGMA application_id")[0][0] != APPLICATION:
            raise DataError(f"{self.path} is not a lexicon")
        if (found := self._format()) > FORMAT:
            raise DataError(f"{self.path} has format {found}, and this lexarbor reads up to {FORMAT}: upgrade lexarbor")

    def _upgrade(self) -> None:
        """A file that cannot be written still answers queries, from a copy in memory."""
        if self._format() == FORMAT:
            return
        try:
            self._migrate()
        except StorageError as error:
            self._move_to_memory()
            self._migrate()
            self._unwritable = f"{error}, so it cannot be brought to format {FORMAT} and changed"

    def _migrate(self) -> None:
        with self.transaction():
            if self._format() < FORMAT:  # another process may have been quicker
                migrate(self._db)

    def _move_to_memory(self) -> None:
        copy = self._copy()
        self._db.close()
        self._db = copy

    def _copy(self) -> sqlite3.Connection:
        with self._guarded():
            self._db.backup(copy := _connect(None))
        return copy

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
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes or none, with no one else's between its reads and its writes."""
        with self._guarded():
            if self._unwritable:
                raise StorageError(self._unwritable)
            if self._db.in_transaction:
                yield self._db
                return
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield self._db
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    def _query(self, sql: str, *values: Any) -> list[Any]:
        with self._guarded():
            return self._db.execute(sql, values).fetchall()

    def _select(self, clauses: str, *values: Any) -> list[Sense]:
        return [as_sense(row) for row in self._query(f"SELECT {COLUMNS} FROM entries {clauses}", *values)]

    def __len__(self) -> int:
        return int(self._query("SELECT count(*) FROM entries")[0][0])

    def __iter__(self) -> Iterator[Sense]:
        """Every entry as it is now, rejected ones too, in the order they were added."""
        return map(as_sense, self._query(f"SELECT {COLUMNS} FROM entries ORDER BY n"))

    def __contains__(self, id: str) -> bool:
        return self.get(id) is not None

    def __getitem__(self, id: str) -> Sense:
        if (sense := self.get(id)) is None:
            raise NotFoundError(f"no entry has the id {id!r}")
        return sense

    def get(self, id: str) -> Sense | None:
        return next(iter(self._select("WHERE id = ?", id)), None)

    def many(self, ids: Iterable[str]) -> dict[str, Sense]:
        """Those of `ids` that are entries, in the order they were added."""
        return {sense.id: sense for sense in self._select(f"WHERE id {LISTED} ORDER BY n", as_json(list(ids)))}

    def revisions(self, ids: Iterable[str] | None = None) -> dict[str, int]:
        if ids is None:
            return dict(self._query("SELECT id, revision FROM entries"))
        return dict(self._query(f"SELECT id, revision FROM entries WHERE id {LISTED}", as_json(list(ids))))

    def history(self, id: str) -> list[Change]:
        """The changes to an entry, oldest first."""
        return self.histories([id])[id]

    def histories(self, ids: Iterable[str], removed: bool = False) -> dict[str, list[Change]]:
        """With `removed`, those of any entries that had the ids before an undo removed them come first."""
        found: dict[str, list[Change]] = defaultdict(list)
        for id, time, action, before, run, reviewer, undone in self._query(
            "SELECT entry, history.time, history.action, before, run, history.reviewer, undone_by "
            f"FROM history LEFT JOIN runs ON run = runs.n WHERE entry {LISTED} ORDER BY history.n",
            as_json(list(ids)),
        ):
            if not (before or removed):
                found[id] = []
            found[id].append(Change(time, action, before and as_sense(json.loads(before)), run, reviewer, undone or 0))
        return found

    @property
    def changes(self) -> int:
        """A number that grows with every change to the lexicon, from any process."""
        return int(self._query("SELECT coalesce(max(n), 0) FROM history")[0][0])

    def save(self, changes: Iterable[tuple[Sense | None, Sense | None]], action: str | Run) -> None:
        """Write (stored state, new state) pairs, unchecked. Read the stored state in the same transaction."""
        if not (pairs := [(old, new) for old, new in changes if old != new]):
            return
        with self.transaction() as db:
            name, run = (action, None) if isinstance(action, str) else (action.action, self.number(action))
            schema.write_entries(db, pairs)
            time = _now()
            db.executemany(
                "INSERT INTO history (entry, time, action, before, run, reviewer) VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (sense.id, time, name, old and as_json(as_row(old, old.revision)), run, self.reviewer)
                    for old, new in pairs
                    if (sense := old or new)
                ),
            )

    def compact(self) -> None:
        """Drop what the models have read, which the next grow reads again, and give the free space back."""
        with self.transaction() as db:
            db.execute("DELETE FROM readings")
        self._query("VACUUM")

    def number(self, run: Run) -> int:
        """The run's number. A run that never asks for one has changed nothing, and leaves no trace."""
        if run.number is None:
            with self.transaction() as db:
                run.time, run.reviewer = _now(), self.reviewer
                values = (run.time, run.action, run.file, run.reviewer)
                sql = "INSERT INTO runs (time, action, file, reviewer) VALUES (?, ?, ?, ?)"
                run.number = db.execute(sql, values).lastrowid
        elif self._query("SELECT 1 FROM runs WHERE n = ? AND undone_by", run.number):
            raise DataError(f"this {run.action} was undone while it ran, and has stopped")
        assert run.number
        return run.number


def is_bundled(path: StrPath | None) -> bool:
    """Whether `path` stands for the bundled lexicon. A file of that name in the working folder goes first."""
    return bool(path) and str(path) == BUNDLED and not Path(BUNDLED).is_file()


def _connect(file: Path | None) -> sqlite3.Connection:
    name = file.resolve() if file else ":memory:"
    db = sqlite3.connect(name, WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        # A rollback journal, not WAL: the lexicon stays one file, which can be copied or kept on a share.
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync stops at the drive's cache
        db.execute("PRAGMA trusted_schema = OFF")
        db.execute("PRAGMA cache_size = -65536")
    except sqlite3.DatabaseError:
        db.close()
        raise
    return db


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _is_new(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _check_name(path: Path) -> None:
    if path.suffix.lower() in FORMATS:
        raise UsageError(f"{path}: a lexicon is a database; name it {path.stem}.db, and export it to {path.suffix}")
    check_not_journal(path.resolve())
