"""What the wording of two terms says about them: shared heads, and one named in the other's definition.

Texts become arrays of hashes once, so that a feature of a million pairs is a few array operations.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, dropwhile, islice
from typing import NamedTuple

import numpy as np

from lexarbor.hierarchy.phrases import HEAD_FIRST, breaks, fillers, head_last, stem_hash, unit_hash, units

LONGEST = 4
"""A longer name is matched by its last four units. A unit is a word or a Chinese character."""
NAME_UNITS, GLOSS_UNITS, NAME_LETTERS = 10, 36, 40
"""How much of a text is kept. A definition names its genus early."""
NAME_WORDS, RUN = 12, 6
"""How many of a name's words `Texts.words` has, and the most words that are read as one run of letters."""
LETTERS = 12
"""The longest prefix or suffix that two names are seen to share."""
FIRST_CJK = 0x3000
CUES = {
    "opening": slice(0, 1),
    "genus_phrase": slice(1, 2),
    "head": slice(2, 3),
    "genus": slice(3, 4),
    "name_words": slice(4, 10),
    "definition_words": slice(10, 16),
}
"""The columns of `Wording.cues`: a definition's first two words, the last two of its first phrase, and so on."""
MULTIPLIER = np.uint32(2654435761)


class Match(NamedTuple):
    """Where each text first has an n-gram."""

    found: np.ndarray
    early: np.ndarray
    """1 in the first phrase, 1/2 in the second, and so on"""
    head: np.ndarray
    """whether it ends its phrase"""
    first_head: np.ndarray
    """whether it ends the first phrase, as a genus does"""


@dataclass(frozen=True)
class Texts:
    grams: np.ndarray
    """(texts, LONGEST, units): the hash of the 1 to 4 units that end at each place; 0 past the end"""
    phrase: np.ndarray
    """(texts, units): how many phrases with content come before this unit's"""
    final: np.ndarray
    """(texts, units): whether the unit ends its phrase, and so is its head"""
    length: np.ndarray
    bag: np.ndarray
    """(texts, 8): a set of the content words, as 512 bits"""
    words: np.ndarray
    """(texts, units): the hash of each word that is no function word, once, in the order in which it was written"""

    @classmethod
    def of(cls, texts: Sequence[str], languages: Sequence[str], width: int, is_name: bool) -> "Texts":
        words = np.zeros((len(texts), max(width, NAME_WORDS * is_name)), np.uint32)
        length, flat, ends, fills = np.zeros(len(texts), int), list[int](), list[bool](), list[bool]()
        for row, (text, language) in enumerate(zip(texts, languages, strict=True)):
            if not (written := units(text[: width * 16])):
                continue
            turned, ending, filling = head_last(written, language, is_name)[:width], breaks(language), fillers(language)
            length[row] = len(turned)
            flat += [unit_hash(unit, language) for unit in turned]
            ends += map(ending.__contains__, turned)
            fills += map(filling.__contains__, turned)
            # Short fillers are articles. The long ones, such as "state", may be names.
            content = (unit for unit in written if unit not in ending and (len(unit) > 3 or unit not in filling))
            distinct = list(dict.fromkeys(unit_hash(unit, language) for unit in content))[: words.shape[1]]
            words[row, : len(distinct)] = distinct
        real = np.arange(width) < length[:, None]
        hashes, broken, empty = np.zeros(real.shape, np.uint32), ~real, np.zeros_like(real)
        hashes[real], broken[real], empty[real] = flat, ends, fills
        grams = np.zeros((len(texts), LONGEST, width), np.uint32)
        grams[:, 0] = hashes
        for size in range(1, LONGEST):
            grams[:, size, size:] = (grams[:, size - 1, size - 1 : -1] * MULTIPLIER + hashes[:, size:]) * real[:, size:]
        final = ~broken & np.pad(broken[:, 1:], ((0, 0), (0, 1)), constant_values=True)
        closes = final & ~empty  # "a kind of" is no phrase
        phrase = (closes.cumsum(1) - closes).astype(np.int8)
        return cls(grams, phrase, final, length, _bits(hashes, ~broken & ~empty), words)

    def genus(self, size: int) -> np.ndarray:
        """The hash of the last `size` units of each text's first phrase."""
        ends = self.final & (self.phrase == 0)
        return np.asarray(self.grams[np.arange(len(ends)), size - 1, (ends * np.arange(ends.shape[1])).argmax(1)])

    def locate(self, rows: np.ndarray, key: np.ndarray, size: np.ndarray | int) -> Match:
        hits = (self.grams[rows, size - 1] == key[:, None]) & (key != 0)[:, None]
        place, found = hits.argmax(1), hits.any(1)
        phrase, final = self.phrase[rows, place], found & self.final[rows, place]
        return Match(found, found / (1 + phrase), final, final & (phrase == 0))


def _bits(hashes: np.ndarray, used: np.ndarray) -> np.ndarray:
    bits = np.zeros((len(hashes), 512), bool)
    bits[np.nonzero(used)[0], (hashes[used] * MULTIPLIER) >> 23] = True
    return np.packbits(bits, axis=1).view(np.uint64)


def _letters(texts: Sequence[str], width: int) -> np.ndarray:
    return np.array(texts, f"U{width}").view(np.uint32).reshape(-1, width)


@dataclass(frozen=True)
class Wording:
    name: Texts
    gloss: Texts
    key: np.ndarray
    """The hash by which the name is looked for in other texts."""
    size: np.ndarray
    head: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    letters: np.ndarray
    trigrams: np.ndarray
    initials: np.ndarray
    """The hash of the name's acronym, or 0."""
    solid: np.ndarray
    """The hash of the name's letters, so that "feed-forward net" is "feedforward net"."""
    definition_starts: np.ndarray
    """(terms, RUN): likewise of the definition's first word after any article, of its first two, and so on."""
    name_parts: np.ndarray
    """(terms, RUN): likewise of the name's head, of its head with the word beside it, and so on."""
    cues: np.ndarray
    """(terms, CUES): hashes, or 0."""
    translated: np.ndarray
    """Whether the term is in a language that the encoder learned by way of English."""

    @classmethod
    def of(cls, names: Sequence[str], glosses: Sequence[str], languages: Sequence[str]) -> "Wording":
        name, rows = Texts.of(names, languages, NAME_UNITS, is_name=True), np.arange(len(names))
        gloss = Texts.of(glosses, languages, GLOSS_UNITS if any(glosses) else LONGEST, is_name=False)
        pairs = list(zip(names, languages, strict=True))
        turned = [" ".join(text.split()[::-1]) if language in HEAD_FIRST else text for text, language in pairs]
        size, spelt = name.length.clip(1, LONGEST), _letters(turned, NAME_LETTERS)
        trigrams = (spelt[:, :-2] * MULTIPLIER + spelt[:, 1:-1]) * MULTIPLIER + spelt[:, 2:]
        head = name.grams[rows, 0, name.final.argmax(1)]
        return cls(
            name,
            gloss,
            name.grams[rows, size - 1, name.length - 1],
            size,
            head,
            spelt[:, :LETTERS].copy(),
            _letters([text[::-1] for text in turned], LETTERS),
            (spelt > 0).sum(1),
            _bits(trigrams, spelt[:, 1:-1] > 0),
            np.array([_initials(*pair) for pair in pairs], np.uint32),
            np.array([stem_hash("".join(units(text)), language) for text, language in pairs], np.uint32),
            np.array(list(map(_definition_starts, glosses, languages)), np.uint32),
            np.array([_name_parts(*pair) for pair in pairs], np.uint32),
            _cues(name, gloss, head),
            ~np.isin(languages, ["en", "zh"]),
        )


def _initials(name: str, language: str) -> int:
    words = [word for word in name.replace("-", " ").split() if word not in breaks(language)]
    return unit_hash("".join(word[0] for word in words), language) if len(words) > 1 else 0


def _runs(runs: Iterable[str], language: str) -> list[int]:
    return [*(stem_hash(run, language) for run in islice(runs, RUN)), *[0] * RUN][:RUN]


def _definition_starts(gloss: str, language: str) -> list[int]:
    words = list(dropwhile(fillers(language).__contains__, units(gloss[: RUN * 20])))
    return _runs(accumulate(words), language)


def _name_parts(name: str, language: str) -> list[int]:
    words = units(name)
    if language in HEAD_FIRST:
        return _runs(accumulate(words[:-1]), language)
    return _runs(accumulate(words[:0:-1], lambda run, word: word + run), language)


def _cues(name: Texts, gloss: Texts, head: np.ndarray) -> np.ndarray:
    kinds = {
        "opening": gloss.words[:, :1] * MULTIPLIER + gloss.words[:, 1:2],
        "genus_phrase": gloss.genus(2)[:, None],
        "head": head[:, None],
        "genus": gloss.genus(1)[:, None],
        "name_words": name.words,
        "definition_words": gloss.words,
    }
    cues = np.zeros((len(head), max(columns.stop for columns in CUES.values())), np.uint32)
    for number, (kind, columns) in enumerate(CUES.items()):
        hashes = kinds[kind][:, : columns.stop - columns.start]
        cues[:, columns][:, : hashes.shape[1]] = hashes * np.uint32(
            2 * number + 1
        )  # one word as two cues is two hashes
    return cues


def _overlap(label: str, x: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    """The share of each bit set that the other has."""
    both, in_x, in_y = (np.bitwise_count(bits).sum(1, dtype=np.float32) for bits in (x & y, x, y))
    return {f"x_{label}_shared": both / in_x.clip(min=1), f"y_{label}_shared": both / in_y.clip(min=1)}


def _common(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    same = (a == b) & (a > 0)
    return np.where(same.all(1), LETTERS, same.argmin(1))


def wording_features(below: Wording, x: np.ndarray, above: Wording, y: np.ndarray) -> dict[str, np.ndarray]:
    """Features of the pairs (below[x], above[y]), where x is the hyponym."""
    prefix, suffix = _common(below.starts[x], above.starts[y]), _common(below.ends[x], above.ends[y])
    x_letters, y_letters = below.letters[x], above.letters[y]
    x_name, y_name = (below.key[x], below.size[x]), (above.key[y], above.size[y])

    def match(label: str, found: Match, *parts: str) -> dict[str, np.ndarray]:
        return {f"{label}_{part}": getattr(found, part) for part in parts or Match._fields}

    return {
        **match("y_in_x", below.name.locate(x, *y_name)),
        **match("x_in_y", above.name.locate(y, *x_name), "found", "first_head"),
        **match("y_in_x_gloss", below.gloss.locate(x, *y_name)),
        **match("x_in_y_gloss", above.gloss.locate(y, *x_name), "found", "first_head"),
        **match("y_head_in_x_gloss", below.gloss.locate(x, above.head[y], 1), "early", "first_head"),
        **match("x_head_in_y_gloss", above.gloss.locate(y, below.head[x], 1), "early", "first_head"),
        "same_head": below.head[x] == above.head[y],
        "same_name": below.key[x] == above.key[y],
        "x_ends_with_y": (suffix >= y_letters.clip(max=LETTERS)) & (x_letters > y_letters),
        "x_starts_with_y": (prefix >= y_letters.clip(max=LETTERS)) & (x_letters > y_letters),
        "y_ends_with_x": (suffix >= x_letters.clip(max=LETTERS)) & (x_letters < y_letters),
        "shared_suffix": suffix / y_letters.clip(1, LETTERS),
        "shared_prefix": prefix / y_letters.clip(1, LETTERS),
        **_overlap("words", below.name.bag[x], above.name.bag[y]),
        **_overlap("trigrams", below.trigrams[x], above.trigrams[y]),
        **_overlap("gloss_words", below.gloss.bag[x], above.gloss.bag[y]),
        "y_words_in_x_gloss": _overlap("words", below.gloss.bag[x], above.name.bag[y])["y_words_shared"],
        "x_units": below.size[x] / LONGEST,
        "y_units": above.size[y] / LONGEST,
        "x_letters": np.log1p(x_letters) - 2,
        "y_letters": np.log1p(y_letters) - 2,
        "x_defined": below.gloss.length[x] > 0,
        "y_defined": above.gloss.length[y] > 0,
        "x_is_chinese": below.ends[x, 0] > FIRST_CJK,
    }
