"""What a file says, in one shape for every format."""

from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.sources import Source
from lexarbor.records import Row

GLOSSARY, TABLE = "glossary", "table"


@dataclass(slots=True)
class Record:
    row: Row
    """Where it stands. Its cells `parents` and `parent_words` name the parents, if the file has any."""
    sense: Sense
    """The entry that it makes if it is new. Its id, if it has one, is the file's."""
    values: dict[str, Any]
    """The fields for which the file has a place, under the names that `Sense.value` takes."""
    entry: str = ""
    """Its id in the lexicon that exported it."""
    stamp: str = ""
    extends: bool = False
    """It only adds to a concept of another vocabulary."""

    @property
    def exported(self) -> bool:
        return bool(self.entry or self.stamp or self.sense.revision)


@dataclass
class Incoming:
    """A file that has been read. `source` is what it would be called if it is new to the lexicon."""

    source: Source
    records: list[Record] = field(default_factory=list)
    faults: list[DataError] = field(default_factory=list)
    """One for each row that gave no record."""
    rows: int = 0
    content: bytes | None = None
    """A vocabulary's file, to be kept whole."""
    published: bytes | None = None
    """A lexicon's export that was given its own IRIs or a licence. To other lexicons it is a vocabulary."""
    needs: frozenset[str] = frozenset()
    """The ids that must be in the lexicon already, since the file extends their vocabulary."""


def file_name(path: str) -> str:
    return PurePath(path).name.encode("utf-8", "replace").decode()
