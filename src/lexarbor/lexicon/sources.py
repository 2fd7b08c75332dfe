"""Where entries came from: each source's ids for them, and each vocabulary's file, kept whole."""

import hashlib
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lexarbor.lexicon.schema import as_json
from lexarbor.lexicon.store import LISTED, Run, Store

OWN = ""
"""The lexicon as a source, which knows each entry by its id."""


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    format: str
    file: int | None = None
    """The latest version of a vocabulary. Other sources have none."""
    title: str = ""
    """What the vocabulary calls itself."""
    language: str = ""
    suffix: str = ""
    encoding: str | None = None


class Sources(Store):
    def sources(self) -> list[Source]:
        """In the order they were added."""
        rows = self._query(
            "SELECT name, format, files.n, title, language, suffix, encoding FROM sources LEFT JOIN files "
            "ON files.n = (SELECT max(n) FROM files WHERE source = name) ORDER BY sources.rowid"
        )
        return [Source(*row) if row[2] else Source(*row[:2]) for row in rows]

    def vocabularies(self) -> list[Source]:
        return [source for source in self.sources() if source.file]

    def content(self, source: Source) -> bytes:
        """A vocabulary's file as it was imported."""
        return zlib.decompress(self._query("SELECT content FROM files WHERE n = ?", source.file)[0][0])

    def names(self, source: str, *, made_up: bool | None = None) -> dict[str, str]:
        """Entries by their ids in a source. `made_up` picks those that an export gave them, or the others."""
        rows = self._query("SELECT key, entry, run IS NULL FROM names WHERE source = ? ORDER BY n", source)
        latest = {key: (entry, bool(flag)) for key, entry, flag in rows}
        return {key: entry for key, (entry, flag) in latest.items() if made_up in (None, flag)}

    def named(self, keys: Iterable[str]) -> dict[str, dict[str, str]]:
        """For each source, the entries that it knows by one of `keys`, give or take leading zeros."""
        listed = as_json([key.lstrip("0") for key in keys])
        found = {OWN: dict(self._query(f"SELECT id, id FROM entries WHERE ltrim(id, '0') {LISTED}", listed))}
        rows = self._query(f"SELECT source, key, entry FROM names WHERE ltrim(key, '0') {LISTED} ORDER BY n", listed)
        for source, key, entry in rows:
            found.setdefault(source, {})[key] = entry
        return found

    def ever_spelled(self, forms: Iterable[str]) -> set[str]:
        """The entries that have, or once had, a label with one of these folded forms."""
        return {id for (id,) in self._query(f"SELECT entry FROM words WHERE form {LISTED}", as_json(list(forms)))}

    def add_source(self, source: Source, run: Run, content: bytes | None = None) -> None:
        """Record a source if it is new, and `content` as its latest version."""
        with self.transaction() as db:
            if not self._query("SELECT 1 FROM sources WHERE name = ?", source.name):
                db.execute("INSERT INTO sources VALUES (?, ?, ?)", (source.name, source.format, self.number(run)))
            if content is not None:
                about = (source.name, self.number(run), source.title, source.language, source.suffix, source.encoding)
                db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (*about, zlib.compress(content)))

    def add_names(self, source: str, names: Mapping[str, str], run: Run | None) -> None:
        if names:
            with self.transaction() as db:
                number = run and self.number(run)
                rows = ((source, key, entry, number) for key, entry in names.items())
                db.executemany("INSERT INTO names VALUES (NULL, ?, ?, ?, ?)", rows)

    def add_export(self, source: Source, content: bytes) -> None:
        if not self.exported(source, content):
            with self.transaction() as db:
                db.execute("INSERT OR IGNORE INTO exports VALUES (?, ?)", (source.file, _digest(content)))

    def exported(self, source: Source, content: bytes) -> bool:
        """Whether the lexicon itself wrote `content` from this version of a vocabulary."""
        return bool(self._query("SELECT 1 FROM exports WHERE file = ? AND digest = ?", source.file, _digest(content)))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
