"""What the wording of two terms says about them: shared heads, and one named in the other's definition.

Texts become arrays of hashes once, so that a feature of a million pairs is a few array operations.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

LONGEST = 4
"""A longer name is matched by its last four units. A unit is an English word or a Chinese character."""
NAME_UNITS, GLOSS_UNITS, NAME_LETTERS = 10, 36, 40
"""How much of a text is kept. A definition names its genus early."""
LETTERS = 12
"""The longest prefix or suffix that two names are seen to share."""
FIRST_CJK = 0x3000

_UNIT = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+|[,;:.。、(]")
_PLURAL = re.compile(r"(?<=\w\w)(?:(?<=[sxz])es|(?<=[cs]h)es|(?<![sui])s)$")
_ENDS_A_PHRASE = """, ; : . 。 、 ( of in on at to for from by with without that which who whose where when as is are
having used made consisting containing characterized resulting caused especially usually between into"""
_NAMES_NO_CLASS = """a an the any one some various several numerous kind type form sort variety branch field area
species genus member piece act state quality part subfield 的 一 种"""
_BREAKS, _EMPTY = frozenset(_ENDS_A_PHRASE.split()), frozenset(_NAMES_NO_CLASS.split())
_MULTIPLIER = np.uint32(2654435761)


@lru_cache(1 << 17)
def _unit_hash(unit: str) -> int:
    stem = unit[:-3] + "y" if unit.endswith("ies") and len(unit) > 4 else _PLURAL.sub("", unit)
    return zlib.crc32(stem.removesuffix("e").encode("utf-8", "replace")) | 1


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

    @classmethod
    def of(cls, texts: Sequence[str], width: int) -> "Texts":
        split = [_UNIT.findall(text[: width * 16])[:width] for text in texts]
        length = np.array([len(units) for units in split])
        real = np.arange(width) < length[:, None]
        flat = [unit for units in split for unit in units]
        hashes, breaks, empty = np.zeros(real.shape, np.uint32), ~real, np.zeros_like(real)
        hashes[real] = list(map(_unit_hash, flat))
        breaks[real], empty[real] = [unit in _BREAKS for unit in flat], [unit in _EMPTY for unit in flat]
        grams = np.zeros((len(texts), LONGEST, width), np.uint32)
        grams[:, 0] = hashes
        for size in range(1, LONGEST):
            grams[:, size, size:] = (grams[:, size - 1, size - 1 : -1] * _MULTIPLIER + hashes[:, size:]) * real[
                :, size:
            ]
        final = ~breaks & np.pad(breaks[:, 1:], ((0, 0), (0, 1)), constant_values=True)
        closes = final & ~empty  # "a kind of" is no phrase
        phrase = (closes.cumsum(1) - closes).astype(np.int8)
        return cls(grams, phrase, final, length, _bits(hashes, ~breaks & ~empty))

    def locate(self, rows: np.ndarray, key: np.ndarray, size: np.ndarray | int) -> Match:
        hits = (self.grams[rows, size - 1] == key[:, None]) & (key != 0)[:, None]
        place, found = hits.argmax(1), hits.any(1)
        phrase, final = self.phrase[rows, place], found & self.final[rows, place]
        return Match(found, found / (1 + phrase), final, final & (phrase == 0))


def _bits(hashes: np.ndarray, used: np.ndarray) -> np.ndarray:
    bits = np.zeros((len(hashes), 512), bool)
    bits[np.nonzero(used)[0], (hashes[used] * _MULTIPLIER) >> 23] = True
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

    @classmethod
    def of(cls, names: Sequence[str], glosses: Sequence[str]) -> "Wording":
        name, rows = Texts.of(names, NAME_UNITS), np.arange(len(names))
        size, spelt = name.length.clip(1, LONGEST), _letters(names, NAME_LETTERS)
        trigrams = (spelt[:, :-2] * _MULTIPLIER + spelt[:, 1:-1]) * _MULTIPLIER + spelt[:, 2:]
        return cls(
            name,
            Texts.of(glosses, GLOSS_UNITS if any(glosses) else LONGEST),
            name.grams[rows, size - 1, name.length - 1],
            size,
            name.grams[rows, 0, name.final.argmax(1)],
            spelt[:, :LETTERS].copy(),
            _letters([text[::-1] for text in names], LETTERS),
            (spelt > 0).sum(1),
            _bits(trigrams, spelt[:, 1:-1] > 0),
        )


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
