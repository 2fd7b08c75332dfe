"""Example sentences for each sense."""

from itertools import compress

import numpy as np

from lexarbor.senses.arrays import owners, sample_by_key, starts_of
from lexarbor.senses.bitext import Bitext
from lexarbor.senses.corpus import Text
from lexarbor.senses.markup import without_markup
from lexarbor.senses.tokens import unescaped
from lexarbor.senses.vectors import Tagging

EXAMPLES = 3
LONGEST = 300  # characters
SAMPLED_USES, BEST_LENGTH = 40, 9
"""Examples are picked from a sample of a sense's uses. About nine words show a sense and are quick to read."""


def _chosen_lines(source: Text, target: Text, senses: Tagging, sure: np.ndarray, seed: int) -> np.ndarray:
    """Sense by example: the lines, or -1. The best have a middling length, and a translation of the usual length."""
    tokens = np.flatnonzero(sure)
    tokens = tokens[sample_by_key(senses.rows[tokens], SAMPLED_USES, np.random.default_rng(seed))]
    rows, lines = senses.rows[tokens], owners(source.starts)[tokens]
    ratio = (target.lengths[lines] + 1) / (source.lengths[lines] + 1) * len(source.tokens) / len(target.tokens)
    cost = np.abs(np.log(source.lengths[lines] / BEST_LENGTH)) + np.abs(np.log(ratio))
    # Repeated sentences have the same sum of word numbers, and are shown once.
    sums = starts_of(source.tokens)[source.starts]
    distinct = np.unique(rows.astype(np.int64) << 32 | np.diff(sums)[lines] & 0xFFFFFFFF, return_index=True)[1]
    order = distinct[np.lexsort((cost[distinct], rows[distinct]))]
    rows, lines = rows[order], lines[order]
    place = np.arange(len(rows)) - np.searchsorted(rows, rows)
    chosen, first = np.full((senses.starts[-1], EXAMPLES), -1, dtype=np.int32), place < EXAMPLES
    chosen[rows[first], place[first]] = lines[first]
    return chosen


def _shown(line: str) -> str:
    return unescaped(" ".join(without_markup(line)[0].split()))[:LONGEST]


def examples(
    bitext: Bitext, source: Text, target: Text, senses: Tagging, sure: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    """The pairs as the corpus has them, less markup, end to end in `text`; `of_senses` has their numbers, or -1."""
    chosen = _chosen_lines(source, target, senses, sure, seed)
    lines = np.unique(chosen[chosen >= 0])
    wanted = np.isin(np.arange(len(source.lengths)), lines).tolist()
    sides = (map(_shown, compress(bitext.side(side), wanted)) for side in (0, 1))
    pairs = ["\t".join(pair).encode("utf-8", errors="replace") for pair in zip(*sides, strict=True)]
    return {
        "examples.text": np.frombuffer(b"".join(pairs), dtype=np.uint8),
        "examples.starts": starts_of(np.array([len(pair) for pair in pairs])),
        "examples.of_senses": np.where(chosen >= 0, np.searchsorted(lines, chosen), -1).astype(np.int32),
    }
