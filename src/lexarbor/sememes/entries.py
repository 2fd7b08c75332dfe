"""What goes into a tree predictor, what comes out, and the protocol that all predictors share."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Protocol

from lexarbor.errors import DataError, UsageError
from lexarbor.records.cells import is_missing, optional_text
from lexarbor.records.row import split_items
from lexarbor.sememes.tree import Tree

_TEXTS = ("definition", "word", "pos", "id", "language")


@dataclass(frozen=True, slots=True)
class Entry:
    """A word sense. `word` may list synonyms with commas. `sememes`, if given, are the tree's nodes.

    None, NaN and pandas' NA are empty cells. Anything else that is not text becomes this entry's error when predicted.
    """

    definition: str
    word: str = ""
    pos: str = ""
    sememes: tuple[str, ...] = ()
    id: str = ""
    place: str = field(default="", compare=False, repr=False)
    """The file and line that it came from, for messages."""
    language: str = ""
    """The definition's BCP 47 tag. Without one, its language is found from the text."""

    @classmethod
    def of_word(cls, word: str, pos: str = "", sememes: tuple[str, ...] = (), language: str = "") -> "Entry":
        """An entry with no definition, to be predicted from its word alone."""
        return cls(word, word, pos, sememes, language=language)

    def __post_init__(self) -> None:
        for name in _TEXTS:
            if not isinstance(value := getattr(self, name), str):
                with suppress(DataError):
                    object.__setattr__(self, name, optional_text(value, name))
        nodes: object = self.sememes
        if isinstance(nodes, str):
            object.__setattr__(self, "sememes", tuple(map(str, split_items(nodes))))
        elif not isinstance(nodes, tuple | bytes) and (isinstance(nodes, Iterable) or is_missing(nodes)):
            object.__setattr__(self, "sememes", tuple(nodes) if isinstance(nodes, Iterable) else ())

    def check_types(self) -> None:
        for name in _TEXTS:
            optional_text(getattr(self, name), name)
        if not isinstance(self.sememes, tuple) or not all(isinstance(node, str) for node in self.sememes):
            raise DataError("sememes should be a list of texts")

    @property
    def is_bare(self) -> bool:
        """Whether the word is all that there is to read."""
        return self.definition.strip() in ("", self.word.strip())

    @property
    def words(self) -> list[str]:
        listed = self.word.replace("，", ",").replace("、", ",").replace("_", " ").split(",")
        return [word for part in listed if (word := part.strip())]


@dataclass(frozen=True, slots=True)
class Example:
    """A sense and its tree. It may have a word and no definition, as HowNet's own records do."""

    entry: Entry
    tree: Tree
    vector: Any = field(default=None, compare=False, repr=False)
    """What `Predictor.read` gave for the entry, which then is not read again."""


@dataclass(frozen=True, slots=True)
class Prediction:
    tree: Tree
    confidence: float
    """An estimate of the tree's Strict-F1, from 0 to 1."""
    alternatives: tuple["Prediction", ...] = ()
    """The next best trees, when more than one was asked for."""
    support: tuple[tuple[str, ...], ...] = ()
    """For each node in pre-order, the words of the definition that support it, when they were asked for."""
    senses: tuple["NumberedSense", ...] = ()
    """Each sense of a definition that numbers several. This prediction is the first one's."""

    @property
    def kdml(self) -> str:
        return self.tree.kdml


@dataclass(frozen=True, slots=True)
class NumberedSense:
    definition: str
    pos: str
    prediction: Prediction


class TreePredictor(Protocol):
    def predict(self, entries: Sequence[Entry], *, restricted: bool = False) -> list[Prediction | DataError]:
        """A prediction for each entry, or the reason why it has none.

        With `restricted`, an entry's `sememes` only limit the vocabulary, as in the paper's table 2.
        """
        ...


def as_entries(entries: Iterable[Any]) -> list[Entry]:
    """A batch as a list. An item that is no `Entry`, such as a cell of a column, is a definition."""
    if isinstance(entries, str | bytes) or not isinstance(entries, Iterable):
        raise UsageError("give a list of entries; for one definition, use `lexarbor.predict`")
    return [entry if isinstance(entry, Entry) else Entry(entry) for entry in entries]
