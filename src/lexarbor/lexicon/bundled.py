"""The bundled lexicon, answering the queries of any other. It has no database: `lexarbor.base` holds its data."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from lexarbor import base
from lexarbor.base.senses import RELATIONS
from lexarbor.base.vectors import unit
from lexarbor.errors import UsageError
from lexarbor.forms import folded
from lexarbor.lexicon.core import Lexicon, Neighbour
from lexarbor.lexicon.forms import unaccented
from lexarbor.lexicon.queries import Conditions, Order
from lexarbor.lexicon.relatedness import Profile, relatedness, word_profile
from lexarbor.lexicon.sense import Sense, parsed
from lexarbor.lexicon.similarity import best_first
from lexarbor.models import BUNDLED
from lexarbor.reading.labels import part_of_speech
from lexarbor.records import StrPath
from lexarbor.records.cells import required_text
from lexarbor.text import has_han

READ_ONLY = f"the {BUNDLED} lexicon is read-only: name a file for a lexicon of your own, which falls back on it"
SHORTLIST = 60
"""How many senses beyond those asked for are found by their vectors, and then scored in full."""

_IS_A = ("@", "@i", "~", "~i")


class Bundled(Lexicon):
    def __init__(self, path: StrPath = BUNDLED, *, create: bool = False, **options: Any) -> None:
        if create:
            raise UsageError(READ_ONLY)
        options["base"] = False
        super().__init__(None, **options)
        self.path, self._unwritable, self.data = Path(BUNDLED), READ_ONLY, base.load()

    def signed(self, reviewer: str) -> NoReturn:
        raise UsageError(READ_ONLY)

    def copy(self) -> NoReturn:
        raise UsageError(READ_ONLY)

    def at(self, row: int) -> Sense:
        """The entry in one of `data`'s rows."""
        data, links = self.data, self.data.links(row)
        labels = {language: words for language in base.LANGUAGES if (words := data.words(row, language))}
        relations: dict[str, tuple[str, ...]] = {}
        for symbol, other in links:
            if symbol not in _IS_A:
                relations[RELATIONS[symbol]] = (*relations.get(RELATIONS[symbol], ()), data.id(other))
        parents, kdml, definition = tuple(map(data.id, data.hypernyms(row))), data.kdml(row), data.definition(row)
        return Sense(
            data.id(row), tuple(chain(*labels.values())), data.pos(row), definition, kdml,
            data.confidence(row) if kdml else None, data.model if kdml else "", "imported", parents,
            language=next(iter(labels)), labels=labels, definitions={"en": definition}, text_by="source",
            tree_by="model" if kdml else "", parents_by="source" if row < data.synset_rows else "", source=BUNDLED,
            ili=data.ili(row), relations=relations, frequency=data.counts.item(row) if "en" in labels else None,
        )  # fmt: skip

    def _rows(self, ids: Iterable[str]) -> list[int]:
        return [row for row in map(self.data.row, ids) if row is not None]

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Sense]:
        return map(self.at, range(len(self)))

    def get(self, id: str) -> Sense | None:
        return next(map(self.at, self._rows([id])), None)

    def many(self, ids: Iterable[str]) -> dict[str, Sense]:
        return {sense.id: sense for sense in map(self.at, sorted(set(self._rows(ids))))}

    def counts(self) -> dict[str, int]:
        return super().counts() | {"imported": len(self)}

    def senses(self, word: str, pos: str = "") -> list[Sense]:
        return list(map(self.at, self._sense_rows(required_text(word, "word"), part_of_speech(pos))))

    def _sense_rows(self, word: str, pos: str = "") -> list[int]:
        """Those spelt in the word's own case come first."""
        found = self.data.senses(word, pos) or self.data.lookup(word if has_han(word) else unaccented(word), pos)
        return [sense.row for sense in sorted(found, key=lambda sense: sense.word.islower() != word.islower())]

    def spelled(self, form: str, accents: bool = True) -> list[Sense]:
        return [self.at(sense.row) for sense in self.data.senses(form if accents else unaccented(form))]

    def _found(self, wanted: Conditions, order: Order, limit: int | None, offset: int) -> list[Sense]:
        data = self.data
        allowed = np.full(len(data), wanted.status in ("", "imported"))
        if wanted.trees is not None:
            allowed &= np.fromiter(map(set(wanted.trees).__contains__, data.trees), bool)[data.tree_numbers]
        if wanted.under:
            allowed &= self._below(self._rows([wanted.under]))
        rows: Iterable[int] = np.flatnonzero(allowed).tolist()
        if wanted.text and rows:
            rows = (row for row in _once(self._holding(wanted.text, rows)) if allowed[row])
        if order == "newest":
            rows = sorted(rows, reverse=True)
        elif order != "added":
            rows = sorted(rows, key=data.confidence if order == "confidence" else self._name)
        return list(map(self.at, islice(rows, offset, None if limit is None else offset + limit)))

    def _name(self, row: int) -> str:
        return (self.data.words(row) or self.data.words(row, "zh"))[0].lower()

    def _below(self, rows: list[int]) -> np.ndarray:
        below = np.zeros(len(self), bool)
        while rows := [child for row in rows for child in self.data.hyponyms(row) if not below[child]]:
            below[rows] = True
        return below

    def _holding(self, text: str, among: Iterable[int]) -> Iterator[int]:
        """The word itself, then words that start with it. The rest take a scan, which a full page spares."""
        data, form = self.data, folded(text) or text
        yield from self._rows([text]) + self._sense_rows(text)
        for place in chain(data.starting(form), (place for place, other in enumerate(data.forms) if form in other)):
            yield from (sense.row for sense in data.senses_at(place))
        if not has_han(text):
            yield from (row for row in among if text.lower() in data.definition(row).lower())

    def _tree_counts(self, parts: list[str]) -> list[tuple[str, int]]:
        parts, counts = [part.lower() for part in parts], np.bincount(self.data.tree_numbers).tolist()
        listed = zip(self.data.trees[1:], counts[1:], strict=True)
        return [(kdml, count) for kdml, count in listed if all(map(kdml.lower().__contains__, parts))]

    @cached_property
    def _roots(self) -> list[int]:
        """Adjectives, adverbs and CC-CEDICT's senses are in no hierarchy, and are not listed as its roots."""
        children, parents = self.data.is_a
        return [int(row) for row in np.setdiff1d(parents, children)]

    def children(self, id: str | None = None, limit: int | None = None, offset: int = 0) -> list[Sense]:
        rows = [child for row in self._rows([id]) for child in self.data.hyponyms(row)] if id else self._roots
        rows = sorted(rows, key=lambda row: (-len(self.data.hyponyms(row)), self._name(row)))
        return list(map(self.at, rows[offset:][:limit]))

    def child_counts(self, ids: list[str]) -> dict[str, int]:
        return {self.data.id(row): len(self.data.hyponyms(row)) for row in self._rows(ids)}

    def _profile(self, name: str, pos: str = "") -> tuple[Profile, list[int]]:
        name = required_text(name, "word")
        rows = self._rows([name]) or self._sense_rows(name, pos)
        kdmls = [kdml for kdml in map(self.data.kdml, rows) if kdml] or [s.kdml for s in self._meanings(name, pos)]
        trees = [parsed(kdml)[0] for kdml in kdmls]
        if "{" in name or name in self:
            return Profile(trees, self.data.meanings(rows)), rows
        return word_profile(self.data, name, rows, trees), rows

    def _similarity(self, first: str, second: str) -> float:
        return relatedness(self._profile(first)[0], [self._profile(second)[0]], self.tree_similarity)[0]

    def nearest(self, word: str, count: int = 10, pos: str = "") -> list[Neighbour]:
        """The senses of other words that are most like this one; in Chinese for a Chinese word, else in English."""
        data, pos = self.data, part_of_speech(pos)
        profile, own = self._profile(word, pos)
        if len(profile.meanings):
            rough = data.meanings.cosines(unit(profile.meanings.sum(0)))
        else:
            rough = np.concatenate([[0], self._index()[0].scores(profile.trees[0])])[data.tree_numbers]
        allowed = data.tree_numbers > 0
        if "{" not in word:
            allowed &= data.has_chinese if has_han(word) else np.arange(len(data)) < data.synset_rows
        if pos:
            allowed &= data.has_pos(pos)
        allowed[own] = False
        places = np.flatnonzero(allowed)
        rows = places[list(islice(best_first(rough[places]), count + SHORTLIST))].tolist()
        vectors = data.meanings(rows)[:, None]
        others = [Profile(parsed(data.kdml(row))[:1], vector) for row, vector in zip(rows, vectors, strict=True)]
        scored = zip(rows, relatedness(profile, others, self.tree_similarity), strict=True)
        return [Neighbour(self.at(row), score) for row, score in sorted(scored, key=lambda pair: -pair[1])[:count]]

    def _new_trees(self) -> list[str]:
        return [] if self._indexed else self.data.trees[1:]


def _once(rows: Iterable[int]) -> Iterator[int]:
    seen: set[int] = set()
    for row in rows:
        if row not in seen:
            seen.add(row)
            yield row
