"""A trained sense model: its folder, and the questions that it answers."""

import difflib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexarbor.errors import DataError, UsageError, require
from lexarbor.methods import published_step
from lexarbor.models import find_model, read_config
from lexarbor.records import StrPath, atomic_text
from lexarbor.senses.arrays import owners, starts_of
from lexarbor.senses.options import TableName, Tagger
from lexarbor.senses.tokens import canonical, tokenize

KIND = "senses"


class Translation(NamedTuple):
    word: str
    times: int


class Neighbour(NamedTuple):
    tag: str
    word: str
    translation: str
    """The sense's most frequent one."""
    similarity: float


class Example(NamedTuple):
    source: str
    target: str


class Similarity(NamedTuple):
    max_sim: float
    avg_sim: float


class Tagged(NamedTuple):
    """`senses` has a tag for each token, or None where the token has no senses."""

    tokens: list[str]
    senses: list[str | None]


@dataclass(frozen=True)
class Sense:
    tag: str
    """`word#1` is the word's most frequent sense."""
    word: str
    count: int
    translations: list[Translation]
    neighbours: list[Neighbour]
    examples: list[Example]

    def as_dict(self) -> dict[str, Any]:
        """Plain values, as for JSON."""
        return {k: [item._asdict() for item in v] if isinstance(v, list) else v for k, v in vars(self).items()}


class VectorTable(NamedTuple):
    """Unit vectors. Word w has the rows `starts[w]:starts[w + 1]`."""

    starts: np.ndarray
    vectors: np.ndarray

    def of(self, word: int) -> np.ndarray:
        return np.asarray(self.vectors[self.starts[word] : self.starts[word + 1]], dtype=np.float32)


def save_arrays(folder: Path, words: Mapping[str, list[str]], arrays: Mapping[str, np.ndarray]) -> None:
    """One file an array, so that each can be mapped, and a query reads only the rows that it needs."""
    (folder / "words.json").write_text(json.dumps(words, ensure_ascii=False), encoding="utf-8")
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def _text(value: object) -> str:
    if not isinstance(value, str):  # pandas gives NaN or None for an empty cell
        raise DataError(f"expected text, not {value!r:.60}")
    return value


class SenseModel:
    """The folder that `train` wrote. Words are found in any case, width and Chinese script."""

    def __init__(self, model: StrPath) -> None:
        self.folder = find_model(model if isinstance(model, str) else Path(model), KIND)
        self.config: dict[str, Any] = read_config(self.folder, KIND)
        try:
            words = json.loads((self.folder / "words.json").read_text(encoding="utf-8"))
            self.words: list[str] = words["spellings"]
            self._targets: list[str] = words["targets"]
            self._numbers = {word: number for number, word in enumerate(words["words"])}
            self._arrays = {
                name: np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r")) for name in self.config["arrays"]
            }
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise DataError(f"{self.folder}: this model is damaged ({error}); train it again") from None
        self._starts = self._arrays["senses.starts"]

    def __contains__(self, word: str) -> bool:
        return self.number(word) >= 0

    def number(self, word: str) -> int:
        """The word's place in `words`, or -1."""
        return self._numbers.get(canonical(_text(word).strip()), -1)

    def table(self, name: TableName = "senses") -> VectorTable:
        """The sense vectors, or one of the two baselines."""
        if name not in self.tables:
            raise UsageError(f"{self.folder} has no multi-prototype vectors: train it with --prototypes 3")
        return VectorTable(self._arrays[f"{name}.starts"], self._arrays[f"{name}.vectors"])

    @property
    def tables(self) -> list[TableName]:
        names: list[TableName] = ["senses", "single", "prototypes"]
        return [name for name in names if f"{name}.vectors" in self._arrays]

    @property
    def taggers(self) -> list[Tagger]:
        return ["context", "greedy", "beam"] if "rnnlm.inputs" in self._arrays else ["context"]

    @property
    def counts(self) -> np.ndarray:
        """How often the corpus has each of `words`."""
        return np.add.reduceat(self._arrays["senses.counts"], self._starts[:-1])

    @property
    def syntax(self) -> np.ndarray:
        """A short vector for each of `words`, by its immediate neighbours."""
        return self._arrays["tagger.syntax"][:-1].astype(np.float32)

    def senses(self, word: str, neighbours: int = 5) -> list[Sense]:
        """A word's senses, the most frequent first; none if it is unknown or no translation of it was found."""
        if (number := self.number(word)) < 0 or not self._translated[self._starts[number]]:
            return []
        return [
            Sense(
                tag=self._tag(row),
                word=self.words[number],
                count=int(self._arrays["senses.counts"][row]),
                translations=self._translations(row),
                neighbours=self._neighbours(row, neighbours),
                examples=self._examples(row),
            )
            for row in range(self._starts[number], self._starts[number + 1])
        ]

    def neighbours(self, tag: str, count: int = 5) -> list[Neighbour]:
        """The senses of other words that are nearest to a sense. A bare word stands for its first sense."""
        return self._neighbours(self._row(tag), count)

    def vector(self, tag: str) -> np.ndarray:
        return self.table().vectors[self._row(tag)].astype(np.float32)

    def suggestions(self, word: str, count: int = 5) -> list[str]:
        """Known words that are spelled nearly so."""
        word = canonical(_text(word).strip())[:60]
        letters = set(word)
        near = [w for w in self._numbers if abs(len(w) - len(word)) <= 2 and 2 * len(letters & set(w)) >= len(letters)]
        matcher = difflib.SequenceMatcher(b=word)

        def likeness(other: str) -> float:
            matcher.set_seq1(other)
            return matcher.ratio()

        # The sort is stable, so of equally near words the more frequent comes first.
        ranked = sorted(((likeness(w), w) for w in near[:20_000]), key=lambda pair: -pair[0])
        return [self.words[self._numbers[w]] for score, w in ranked[:count] if score >= 0.5]

    def similarity(self, word1: str, word2: str, table: TableName = "senses") -> Similarity | None:
        """The largest and the mean cosine over two words' senses; None if either has no vector."""
        numbers, vectors = (self.number(word1), self.number(word2)), self.table(table)
        if min(numbers) < 0:
            return None
        cosines = np.clip(vectors.of(numbers[0]) @ vectors.of(numbers[1]).T, -1, 1)
        return Similarity(round(float(cosines.max()), 4), round(float(cosines.mean()), 4))

    def tokenize(self, text: str) -> list[str]:
        return tokenize(_text(text), self._numbers)

    def tokens_of(self, text: str | Sequence[str]) -> list[str]:
        """A string is split, and a list of tokens is kept as it is."""
        return (
            list(map(_text, text)) if isinstance(text, Iterable) and not isinstance(text, str) else self.tokenize(text)
        )

    def tag(self, texts: Sequence[str | Sequence[str]], tagger: Tagger = "context", beam: int = 16) -> list[Tagged]:
        """The sense of each token. A text is a string, raw or tokenized, or a list of tokens to be kept as it is."""
        if isinstance(texts, str):
            raise TypeError("tag() takes a list of texts")
        lines = list(map(self.tokens_of, texts))
        rows, place = np.unique(self.rows(lines, tagger, beam), return_inverse=True)
        names = [self._tag(row) if row >= 0 and self._translated[row] else None for row in rows.tolist()]
        tags = iter(place.tolist())
        return [Tagged(line, [names[next(tags)] for _ in line]) for line in lines]

    def rows(self, lines: Sequence[Sequence[str]], tagger: Tagger = "context", beam: int = 16) -> np.ndarray:
        """For every token of the lines in turn, its sense's row in `table()`, or -1 for an unknown word."""
        if tagger not in self.taggers:
            raise UsageError(f"the {tagger} tagger needs a model that was trained with --vectors rnnlm")
        words = np.array([self._numbers.get(canonical(token), -1) for line in lines for token in line], dtype=np.int32)
        starts = starts_of(np.array([len(line) for line in lines], dtype=np.int64))
        if tagger == "context":
            return self._context.tag(words, starts, self._starts)
        require("senses", "numba")
        return np.asarray(published_step(tagger)(self._arrays, words, starts, beam))

    def export(self, path: StrPath, table: TableName = "senses") -> None:
        """Write vectors in word2vec's text format. A sense's key is its tag; a word with no senses is its own key."""
        vectors = self.table(table).vectors
        row_format = " ".join(["%.4f"] * vectors.shape[1])
        with atomic_text(path, self.files) as file:
            file.write(f"{len(vectors)} {vectors.shape[1]}\n")
            for key, vector in zip(self._keys(table), vectors, strict=True):
                file.write(f"{key} {row_format % tuple(vector.tolist())}\n")

    @property
    def files(self) -> list[Path]:
        return [self.folder / name for name in ("config.json", "words.json", *(f"{a}.npy" for a in self._arrays))]

    def _keys(self, table: TableName) -> Iterator[str]:
        starts = self.table(table).starts
        for number, word in enumerate(self.words):
            bare = table == "single" or (table == "senses" and not self._translated[starts[number]])
            # A token that looks like a tag is numbered too, so that no key is written twice.
            numbered = not bare or (table == "senses" and "#" in word[1:])
            yield from (f"{word}#{k + 1}" if numbered else word for k in range(starts[number + 1] - starts[number]))

    @cached_property
    def _owners(self) -> np.ndarray:
        return owners(self._starts)

    @cached_property
    def _translated(self) -> np.ndarray:
        return np.diff(self._arrays["translations.starts"]) > 0

    @cached_property
    def _candidates(self) -> tuple[np.ndarray, np.ndarray]:
        """The senses that may be listed as neighbours, with their vectors. The rarest would crowd out the rest."""
        counts = self._arrays["senses.counts"]
        rows = np.flatnonzero(self._translated & (counts >= np.clip(counts.sum() // 100_000, 2, 10)))
        return rows, self.table().vectors[rows].astype(np.float32)

    @cached_property
    def _context(self) -> Any:
        from lexarbor.senses.context import ContextFeatures, ContextTagger  # scipy is slow to import

        topic, syntax, weights, collocations = (
            self._arrays[f"tagger.{name}"].astype(np.float32) for name in ("topic", "syntax", "weights", "collocations")
        )
        return ContextTagger(ContextFeatures(topic, syntax), weights, collocations)

    def _tag(self, row: int) -> str:
        word = self._owners[row]
        return f"{self.words[word]}#{row - self._starts[word] + 1}"

    def _row(self, tag: str) -> int:
        word, _, digits = _text(tag).rpartition("#")
        if not (digits.isdecimal() and word in self):
            word, digits = tag, "1"
        if (number := self.number(word)) < 0 or not 0 < int(digits) <= self._starts[number + 1] - self._starts[number]:
            raise DataError(f"the model has no sense {tag}")
        return int(self._starts[number]) + int(digits) - 1

    def _translations(self, row: int) -> list[Translation]:
        span = slice(*self._arrays["translations.starts"][row : row + 2])
        pairs = zip(self._arrays["translations.words"][span], self._arrays["translations.counts"][span], strict=True)
        return sorted((Translation(self._targets[word], int(n)) for word, n in pairs), key=lambda t: -t.times)

    def _neighbours(self, row: int, count: int) -> list[Neighbour]:
        if count <= 0:
            return []
        rows, vectors = self._candidates
        cosines = vectors @ self.table().vectors[row].astype(np.float32)
        others = np.flatnonzero(self._owners[rows] != self._owners[row])
        if len(others) > count:
            others = others[np.argpartition(-cosines[others], count)[:count]]
        return [
            Neighbour(self._tag(r), self.words[self._owners[r]], self._translations(r)[0].word, round(cosine, 4))
            for cosine, r in sorted(zip(cosines[others].tolist(), rows[others].tolist(), strict=True), reverse=True)
        ]

    def _examples(self, row: int) -> list[Example]:
        text, starts = self._arrays["examples.text"], self._arrays["examples.starts"]
        return [
            Example(*text[starts[n] : starts[n + 1]].tobytes().decode("utf-8").split("\t"))
            for n in self._arrays["examples.of_senses"][row]
            if n >= 0
        ]


def load(model: StrPath) -> SenseModel:
    """The model in a folder that `train` wrote, or in a Hugging Face repository."""
    return SenseModel(model)
