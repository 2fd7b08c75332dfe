"""The training schedule of the word aligner."""

import logging
from functools import partial, reduce

import numpy as np
from scipy import sparse

from lexarbor.batching import thread_map
from lexarbor.senses.alignment import counts, hmm, spelling
from lexarbor.senses.alignment.passes import (
    DECODE,
    FINE,
    HMM,
    KINDS,
    MODEL1,
    WORD,
    Direction,
    Language,
    Settings,
    align_block,
)
from lexarbor.senses.corpus import Links, Text, link_counts
from lexarbor.senses.progress import Progress, no_progress
from lexarbor.senses.tokens import is_word

LONGEST = 1000
"""Pairs with a longer side get no links: time grows with the cube of the length."""

log = logging.getLogger(__name__)

BLOCK, MOST_BLOCKS = 1_000_000, 48
"""Word pairs in one thread's job. Each block keeps its own jump counts until the pass ends, so there are few."""
RARE_COUNT, HARD_LENGTH = 100, 200
"""Hard lines are those with many words under this count. A longer line would take the whole share of the work."""
HARD_SHARE, LEAST_HARD_WORK = 40, 1_200_000
"""One in this many word pairs, and at least that many, are in hard lines."""
COARSEST = 2_000_000
"""Link weights are rounded to a quantum, to save memory. At this many links it reaches its largest, a half."""
NULL_ODDS, NULL_PRIOR, LEAST_UNLINKED = 0.15, 10, 0.02
"""That a word has no link: at first, the pseudo-counts behind that, and the least share of its uses."""
PRIOR, PRIOR_GROWTH = 3.0, 0.3
"""The pseudo-counts that smooth a word's translations, and the power of its links with which they grow."""
SYMBOL_SHARE = 0.2
"""Of the uses of a mark or number that both sides write alike, which count as links in advance."""


def _language(text: Text) -> Language:
    parts = spelling.parts_of(text.words)
    words = np.zeros(len(text.words), dtype=WORD)
    words["rarity"] = len(text.tokens) / text.counts
    words["part_rarity"] = len(text.tokens) / _by_part(parts, text.counts)
    words["grain"] = np.sqrt(text.counts / 10_000)
    words["null"], words["prior"] = NULL_ODDS, PRIOR
    return Language(text.tokens, text.starts, words, parts, spelling.letters_of(text.words))


def _by_part(parts: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each word's two parts, the sum of `values` over the words with that part."""
    return np.bincount(parts.ravel() + 1, np.repeat(values, 2))[parts + 1]


def _part_matrix(parts: np.ndarray) -> sparse.csr_array:
    words, columns = np.nonzero(parts >= 0)
    return sparse.csr_array((np.ones(len(words), dtype=np.float32), (words, parts[words, columns])))


def _unpacked(links: np.ndarray, slots: np.ndarray) -> Links:
    size = np.count_nonzero(links)
    starts, cells, weights = np.zeros_like(slots), np.empty((2, size), dtype=np.int16), np.empty(size, dtype=np.float32)
    counts.spread(links, slots, starts, cells, weights)
    return Links(starts, cells[0], cells[1], weights)


def _direction(language: Language, jumps: hmm.Jumps, width: int) -> Direction:
    return Direction(
        taken=np.zeros_like(jumps.weight),
        offered=np.zeros(jumps.weight.shape),
        emit=np.zeros((width, width), dtype=np.float32),
        null=np.zeros(width, dtype=np.float32),
        kinds=np.zeros(width, dtype=np.int64),
        first=np.zeros(width, dtype=np.int64),
        own=np.zeros(width, dtype=np.float32),
    )


def _shared_symbols(source: Text, target: Text) -> sparse.csr_array:
    """Links given in advance between punctuation marks and numbers that both sides write alike."""
    symbols = {word: t for t, word in enumerate(target.words) if not is_word(word)}
    pairs = [(s, symbols[word]) for s, word in enumerate(source.words) if word in symbols]
    rows, columns = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
    weights = (SYMBOL_SHARE * np.minimum(source.counts[rows], target.counts[columns])).astype(np.float32)
    return sparse.csr_array((weights, (rows, columns)), shape=(len(source.words), len(target.words)))


class _Aligner:
    """The two directions' models. They share one table of link counts, which is all that a pass leaves behind."""

    def __init__(self, source: Text, target: Text) -> None:
        self.texts = source, target
        shorter, longer = np.minimum(source.lengths, target.lengths), np.maximum(source.lengths, target.lengths)
        usable = (shorter > 0) & (longer <= LONGEST)
        self.lines = np.flatnonzero(usable)
        self.size = int(shorter[usable].sum())
        self.hard = self._hardest(usable)
        self.quanta = np.full(len(usable), np.clip(self.size / COARSEST / 2, FINE, 0.5), dtype=np.float32)
        self.quanta[self.hard] = FINE
        room = np.minimum(shorter * longer, np.maximum(1.5 * shorter / self.quanta + 1, shorter + longer))
        self.slots = np.concatenate([[0], np.cumsum(room.astype(np.int64) * usable)])
        self.links = np.zeros(self.slots[-1], dtype=np.uint32)
        self.longest = int(longer[usable].max())
        self.languages = _language(source), _language(target)
        self.jumps = [hmm.initial_jumps(4 * KINDS + 2, self.longest)] * 2
        self.given = _shared_symbols(source, target)
        self.parts = [_part_matrix(language.parts) for language in self.languages]
        self._count(self.given)

    def _hardest(self, usable: np.ndarray) -> np.ndarray:
        """The lines with the most pairs of rare words, up to a share of the work. They get finer and more passes."""
        source, target = self.texts
        rare = [text.sum_by_line((text.counts < RARE_COUNT)[text.tokens]) + 1 for text in self.texts]
        short = source.lengths * target.lengths < HARD_LENGTH**2
        order = np.argsort(-(rare[0] * rare[1] * short + 1) * usable, kind="stable")[: usable.sum()]
        work = np.cumsum((source.lengths * target.lengths)[order])
        return np.sort(order[work <= max(LEAST_HARD_WORK, work[-1] // HARD_SHARE)])

    def schedule(self) -> list[tuple[int, np.ndarray]]:
        """Each pass's stage and lines. More text needs fewer passes over all of it."""
        whole = int(np.clip(round(4000 / self.size**0.5), 2, 8))
        middle = [(HMM, self.lines)] * (whole - 1) + [(HMM, self.hard)] * min(3, 8 - whole)
        return [(MODEL1, self.lines), (MODEL1, self.lines), *middle, (HMM, self.lines), (DECODE, self.lines)]

    def blocks(self, lines: np.ndarray) -> list[np.ndarray]:
        source, target = (text.lengths for text in self.texts)
        blocks = np.array_split(lines, min((source[lines] * target[lines]).sum() // BLOCK + 1, len(lines), MOST_BLOCKS))
        # Lines of one shape run together, which the processor predicts better.
        return [block[np.lexsort((source[block], target[block]))] for block in blocks]

    def expect(self, settings: Settings, lines: np.ndarray) -> list[tuple[np.ndarray, ...]]:
        width = self.longest + 2 * hmm.LANES
        directions = [_direction(language, self.jumps[0], width) for language in self.languages]
        scratch = np.zeros((4, width, width), dtype=np.float32)
        align_block(
            *self.languages,
            lines,
            settings,
            *self.tables,
            *self.jumps,
            self.links,
            self.slots,
            self.quanta,
            *directions,
            *scratch,
        )
        return [(direction.taken, direction.offered) for direction in directions]

    def _count(self, linked: sparse.csr_array) -> None:
        self.tables = [counts.table_of(linked), counts.table_of(self.parts[0].T.tocsr() @ (linked @ self.parts[1]))]
        for side, language in enumerate(self.languages):
            words = language.words
            words["linked"] = linked.sum(axis=1 - side)
            words["part_linked"] = _by_part(language.parts, words["linked"])
            words["prior"] = PRIOR * (1 + words["linked"]) ** PRIOR_GROWTH

    def maximise(self, stage: int, results: list[list[tuple[np.ndarray, ...]]]) -> None:
        self._count(link_counts(*self.texts, _unpacked(self.links, self.slots)) + self.given)
        for side, (text, language) in enumerate(zip(self.texts, self.languages, strict=True)):
            if stage == HMM:
                taken, offered = (reduce(np.add, (result[side][k] for result in results)) for k in (0, 1))
                self.jumps[side] = hmm.estimate_jumps(self.jumps[side], taken, offered)
                unlinked = np.maximum(text.counts - language.words["linked"], LEAST_UNLINKED * text.counts)
                language.words["null"] = (unlinked + NULL_PRIOR * NULL_ODDS) / (text.counts + NULL_PRIOR)


def align(source: Text, target: Text, threads: int | None = None, progress: Progress = no_progress) -> Links:
    """Link the words of each pair of lines. The result does not depend on `threads`."""
    longer = np.maximum(source.lengths, target.lengths)
    if len(skipped := np.flatnonzero(longer > LONGEST)):
        log.warning(f"{len(skipped):,} lines of over {LONGEST:,} words get no links, first line {skipped[0] + 1:,}")
    if not ((source.lengths > 0) & (target.lengths > 0) & (longer <= LONGEST)).any():
        return _unpacked(np.zeros(0, dtype=np.uint32), np.zeros_like(source.starts))
    model = _Aligner(source, target)
    schedule = model.schedule()
    rare = len(source.tokens) / (200 if model.size < 500_000 else 50)
    with progress("aligning", len(schedule)) as advance:
        for number, (stage, lines) in enumerate(schedule):
            stride = model.size // 400_000 + 1 if lines is model.lines else 1
            settings = Settings(stage, number, stride, rare, coarse=0.25 if number < 3 else 1.0)
            results = thread_map(partial(model.expect, settings), model.blocks(lines), threads)
            if stage != DECODE:
                model.maximise(stage, results)
            advance(1)
    return _unpacked(model.links, model.slots)
