"""Words, senses and links. A sense is a row: WordNet's synsets first, by id, then CC-CEDICT's other senses."""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexarbor.base.columns import Columns
from lexarbor.base.vectors import Vectors
from lexarbor.errors import DataError
from lexarbor.forms import base_forms, folded
from lexarbor.models import read_config
from lexarbor.wordnet import SYNSET_ID, Synset, synset_id

KIND = "lexicon"
POS = ("n", "v", "a", "r", "")
RELATIONS = {
    "@": "hypernym", "@i": "instance_hypernym", "#m": "holo_member", "#p": "holo_part", "#s": "holo_substance",
    ";c": "domain_topic", ";r": "domain_region", ";u": "exemplifies", "!": "antonym", "&": "similar",
    "+": "derivation", "\\": "pertainym", "<": "participle", "=": "attribute", "^": "also", "$": "verb_group",
    "*": "entails", ">": "causes", "~": "hyponym", "~i": "instance_hyponym", "%m": "mero_member", "%p": "mero_part",
    "%s": "mero_substance", "-c": "has_domain_topic", "-r": "has_domain_region", "-u": "is_exemplified_by",
}  # fmt: skip
"""WordNet's pointer symbols, and their names in WN-LMF. The last `INVERSES` reverse the first, and are not stored."""
INVERSES = 8
SYMBOLS = list(RELATIONS)
RESPELLINGS: dict[str, Callable[[str], str]] = {
    "": str,
    "^": str.title,
    "!": str.capitalize,
    "-": lambda form: form.replace(" ", "-"),
}
"""How most words are written, given their folded form. Any other is stored as it is."""
MOST_WORDS = 256
FREQUENCY_STEP = 1.25

_CEDICT_ID = re.compile(r"cedict:(.+)-\d+")


class WordSense(NamedTuple):
    row: int
    word: str
    """As this sense spells it."""
    count: int  # type: ignore[assignment]
    """How often SemCor has the word in this sense; 0 for Chinese."""


class Base:
    """Each column is unpacked when it is first needed, and nothing is written. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.config = folder, read_config(folder, KIND)
        self._file = Columns(folder / "senses.zip")
        self._pos = self._file.array("pos")
        self._offsets = self._file.numbers("offset_steps").cumsum() % 2**24
        self.synset_rows = len(self._offsets)
        """The rows below this are WordNet's."""

    def __len__(self) -> int:
        return len(self._pos)

    # Words

    @cached_property
    def forms(self) -> list[str]:
        """Every word and phrase, folded and sorted."""
        return self._file.lines("forms")

    @cached_property
    def _index(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[str]]:
        """Where each form's senses start; and for each of those its row, count and spelling."""
        starts = _starts(self._file.array("polysemy"))
        return starts, self._file.numbers("rows"), self._file.numbers("counts"), self._file.lines("spellings")

    def _place(self, form: str) -> int | None:
        place = bisect_left(self.forms, form)
        return place if self.forms[place : place + 1] == [form] else None

    def place(self, word: str) -> int | None:
        """In `forms`. A Chinese word is first sought as it stands, since OpenCC changes some simplified ones too."""
        place = None if word.isascii() else self._place(word)
        return self._place(folded(word)) if place is None else place

    def __contains__(self, word: str) -> bool:
        return self.place(word) is not None

    def starting(self, prefix: str) -> range:
        """The places in `forms` of those that start so."""
        return range(bisect_left(self.forms, prefix), bisect_left(self.forms, prefix + "\U0010ffff"))

    def senses(self, word: str, pos: str = "") -> list[WordSense]:
        """The senses of this very word, in any case or Chinese script, the commonest first."""
        place = self.place(word)
        return [] if place is None else [s for s in self.senses_at(place) if pos in ("", self.pos(s.row))]

    def senses_at(self, place: int) -> list[WordSense]:
        """Those of `forms[place]`."""
        starts, rows, counts, _ = self._index
        pairs = range(starts.item(place), starts.item(place + 1))
        return [WordSense(rows.item(pair), self._spelt(place, pair), counts.item(pair)) for pair in pairs]

    def _spelt(self, place: int, pair: int) -> str:
        spelling = self._index[3][pair]
        return RESPELLINGS[spelling](self.forms[place]) if spelling in RESPELLINGS else spelling

    @cached_property
    def _exceptions(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for form, base, pos in (line.split("\t") for line in self._file.lines("exceptions")):
            found.setdefault(form, []).append((base, pos))
        return found

    def base_forms(self, form: str) -> list[tuple[str, str]]:
        """Those of WordNet's lists, then the regular ones. The lists overrule the rules: "bed" is not "be"."""
        head, space, rest = form.partition(" ")
        listed = self._exceptions.get(form, [])
        regular = base_forms(form, irregular=False)
        ruled = [(base, "".join(set(classes) - {pos for _, pos in listed})) for base, classes in regular]
        phrases = [(f"{base} {rest}", pos) for base, pos in self._exceptions.get(head, ())] if space else []
        return listed + phrases + [(base, classes) for base, classes in ruled if classes]

    def lookup(self, word: str, pos: str = "") -> list[WordSense]:
        """The word's own senses, then those of each word that it may be an inflection of.

        As in WordNet's own look-up, only the first rule that fits a part of speech counts: "cranes" is not "cran".
        """
        found = {sense.row: sense for sense in self.senses(word, pos)}
        listed, taken = self._exceptions.get(form := folded(word), ()), set[str]()
        for base, classes in self.base_forms(form):
            free = {"", *classes} - (set() if (base, classes) in listed else taken)
            senses = [sense for sense in self.senses(base, pos) if self.pos(sense.row) in free]
            taken.update(self.pos(sense.row) for sense in senses)
            found |= {sense.row: sense for sense in senses if sense.row not in found}
        return list(found.values())

    @cached_property
    def frequencies(self) -> np.ndarray:
        """For each of `forms`, about how often a Chinese word occurs in 60 million; 0 if unknown, and for English."""
        steps = self._file.array("frequencies")
        return np.asarray(np.rint(FREQUENCY_STEP ** (np.arange(256.0) - 1) * (np.arange(256) > 0))[steps])

    def frequency(self, word: str) -> float:
        place = self.place(word)
        return 0 if place is None else float(self.frequencies.item(place))

    @cached_property
    def word_vectors(self) -> Vectors:
        """For the common Chinese words among `forms`, from a multilingual encoder: not in `meanings`' space."""
        return Vectors(self.folder / "words.zip")

    # Senses

    def id(self, row: int) -> str:
        """`02084071-n`, or `cedict:花-2`."""
        if row < self.synset_rows:
            return f"{self._offsets.item(row):08}-{self.pos(row)}"
        return f"cedict:{self.words(row, 'zh')[0]}-{self._numbers.item(row - self.synset_rows)}"

    @cached_property
    def _numbers(self) -> np.ndarray:
        return self._file.array("numbers")

    @cached_property
    def _synset_keys(self) -> np.ndarray:
        return np.asarray(self._pos[: self.synset_rows].astype(np.int64) << 24 | self._offsets)

    def row(self, id: str) -> int | None:
        if named := _CEDICT_ID.fullmatch(id):
            rows = [sense.row for sense in self.senses(named[1])]
        elif SYNSET_ID.fullmatch(id):
            id = synset_id(id)
            rows = [int(self._synset_keys.searchsorted(POS.index(id[-1]) << 24 | int(id[:8])))]
        else:
            return None
        return next((row for row in rows if row < len(self) and self.id(row) == id), None)

    @cached_property
    def _by_ili(self) -> np.ndarray:
        """The Interlingual Index starts with WordNet 3.0's adjectives, then its adverbs, verbs and nouns."""
        return np.concatenate([np.flatnonzero(self.has_pos(pos)[: self.synset_rows]) for pos in "arvn"])

    @cached_property
    def _ilis(self) -> np.ndarray:
        return self._by_ili.argsort() + 1

    def ili(self, row: int) -> str:
        return f"i{self._ilis.item(row)}" if row < self.synset_rows else ""

    def row_of_ili(self, ili: str) -> int | None:
        number = int(ili[1:]) if re.fullmatch(r"i[0-9]{1,6}", ili) else 0
        return int(self._by_ili[number - 1]) if 0 < number <= self.synset_rows else None

    def pos(self, row: int) -> str:
        """n, v, a or r; "" where CC-CEDICT's gloss does not tell."""
        return POS[self._pos.item(row)]

    def has_pos(self, pos: str) -> np.ndarray:
        """For every row."""
        return np.asarray(self._pos == POS.index(pos))

    @cached_property
    def _words(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`_index` turned round: where each row's words start; and for each of those its form and its pair."""
        starts, rows, *_ = self._index
        pairs = (rows * MOST_WORDS + self._file.array("positions")).argsort()
        places = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        return _starts(np.bincount(rows, minlength=len(self))), places[pairs], pairs

    def words(self, row: int, language: str = "en") -> tuple[str, ...]:
        """In English, as WordNet lists them, or in Chinese (`zh`). CC-CEDICT's senses have no English ones."""
        starts, places, pairs = self._words
        span = slice(starts.item(row), starts.item(row + 1))
        words = map(self._spelt, places[span].tolist(), pairs[span].tolist())
        return tuple(word for word in words if word.isascii() == (language == "en"))

    @cached_property
    def counts(self) -> np.ndarray:
        """For every row, how often SemCor has it."""
        return np.bincount(self._index[1], self._index[2], len(self))

    @cached_property
    def has_chinese(self) -> np.ndarray:
        """For every row."""
        starts, rows, *_ = self._index
        chinese = ~np.fromiter(map(str.isascii, self.forms), bool)
        return np.bincount(rows[chinese.repeat(np.diff(starts))], minlength=len(self)) > 0

    def definition(self, row: int) -> str:
        """In English, for Chinese words too."""
        return self._file.text("glosses", row).partition("\t")[0]

    def examples(self, row: int) -> tuple[str, ...]:
        return tuple(self._file.text("glosses", row).split("\t")[1:])

    @cached_property
    def meanings(self) -> Vectors:
        """`meanings(rows)` is their unit vectors: all-MiniLM-L6-v2's of "words: definition", centred on WordNet."""
        return Vectors(self.folder / "meanings.zip")

    # Links

    @cached_property
    def edges(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """All of WordNet's links, by their first row: that row, a place in `SYMBOLS`, and the other row."""
        sources = np.repeat(np.arange(self.synset_rows, dtype=np.int32), self._file.array("link_counts"))
        kinds, targets = self._file.array("link_kinds"), self._file.numbers("link_steps").cumsum() % 2**17
        back = kinds < INVERSES
        sources, targets = np.concatenate([sources, targets[back]]), np.concatenate([targets, sources[back]])
        kinds = np.concatenate([kinds, kinds[back] + (len(SYMBOLS) - INVERSES)])
        order = (sources.astype(np.int64) << 20 | np.arange(len(sources))).argsort()
        return sources[order], kinds[order], targets[order]

    @cached_property
    def _link_starts(self) -> np.ndarray:
        return _starts(np.bincount(self.edges[0], minlength=len(self)))

    def links(self, row: int) -> list[tuple[str, int]]:
        """(pointer symbol, row). `RELATIONS` names the symbols."""
        _, kinds, targets = self.edges
        span = slice(self._link_starts.item(row), self._link_starts.item(row + 1))
        return [
            (SYMBOLS[kind], other) for kind, other in zip(kinds[span].tolist(), targets[span].tolist(), strict=True)
        ]

    def hypernyms(self, row: int) -> list[int]:
        """An instance's classes too."""
        return [other for symbol, other in self.links(row) if symbol in ("@", "@i")]

    def hyponyms(self, row: int) -> list[int]:
        return [other for symbol, other in self.links(row) if symbol in ("~", "~i")]

    @cached_property
    def is_a(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the hyponym and of the hypernym in each such link."""
        sources, kinds, targets = self.edges
        upward = kinds <= SYMBOLS.index("@i")
        return sources[upward], targets[upward]

    def ancestors(self, row: int) -> set[int]:
        return {each for above in self.hypernyms(row) for each in (above, *self.ancestors(above))}

    def nearest_above(self, row: int, among: Container[int]) -> list[int]:
        """On each path upward, the first of `among`."""
        paths = ([above] if above in among else self.nearest_above(above, among) for above in self.hypernyms(row))
        return list(dict.fromkeys(above for path in paths for above in path))

    # Trees

    @cached_property
    def _tree_file(self) -> Columns:
        return Columns(self.folder / "trees.zip")

    @cached_property
    def trees(self) -> list[str]:
        """The distinct trees, as KDML. The first is "", for a sense that the model could not read."""
        return self._tree_file.lines("kdml")

    @cached_property
    def tree_numbers(self) -> np.ndarray:
        """For every row, its place in `trees`."""
        numbers = self._tree_file.numbers("trees")
        if len(numbers) != len(self):
            raise DataError(f"{self.folder}: its trees were made for other senses")
        return numbers

    @cached_property
    def confidences(self) -> np.ndarray:
        return self._tree_file.array("percents") / 100

    @cached_property
    def model(self) -> str:
        """The name of the sememe model that made the trees."""
        return self._tree_file.lines("model")[0]

    def kdml(self, row: int) -> str:
        return self.trees[self.tree_numbers.item(row)]

    def confidence(self, row: int) -> float:
        return float(self.confidences.item(row))

    @property
    def synsets(self) -> Mapping[str, Synset]:
        """WordNet as `read_wordnet` gives it, with no link repeated. Each synset is made when it is asked for."""
        return _Synsets(self)


def _starts(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], sizes.cumsum(dtype=np.int32)])


class _Synsets(Mapping[str, Synset]):
    def __init__(self, base: Base) -> None:
        self.base = base

    def __len__(self) -> int:
        return self.base.synset_rows

    def __iter__(self) -> Iterator[str]:
        return map(self.base.id, range(len(self)))

    def __getitem__(self, id: str) -> Synset:
        base = self.base
        if (row := base.row(id)) is None or row >= len(self):
            raise KeyError(id)
        links = tuple((symbol, base.id(other)) for symbol, other in base.links(row))
        return Synset(base.id(row), base.words(row), base.definition(row), links, base.examples(row))
