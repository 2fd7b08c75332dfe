"""One pass over a block of lines: both directions' posteriors, and the links on which they agree."""

from typing import NamedTuple

import numpy as np

from lexarbor.senses.alignment.counts import Table, find, pack, unpack
from lexarbor.senses.alignment.hmm import Jumps, forward_backward, model1
from lexarbor.senses.alignment.spelling import likeness
from lexarbor.senses.compiled import compiled

KINDS = 40
"""This many of the most frequent words have jump weights of their own, both to them and from them."""

LONG = 40
"""Pairs with this many words in all have jump weights apart from the shorter ones."""

MODEL1, HMM, DECODE = range(3)

DISCOUNT = np.float32(0.2)  # faint counts are mostly noise
COGNATE = np.float32(0.5)  # links' worth of a like spelling
PART_PRIOR = np.float32(6)  # links' worth of the belief that a part translates as anything
FLOOR = np.float32(0.1)
THRESHOLD = 0.38
FINE = 0.01
"""The smallest quantum."""

WORD = np.dtype(
    [
        ("rarity", np.float32),  # one over its share of the tokens
        ("linked", np.float32),  # its links in the last pass
        ("null", np.float32),  # the odds that it has no link
        ("prior", np.float32),  # how many links' weight its parts have
        ("grain", np.float32),  # two words' grains multiply to their share of a line's quantum
        ("part_rarity", np.float32, 2),
        ("part_linked", np.float32, 2),
    ]
)


class Language(NamedTuple):
    tokens: np.ndarray
    starts: np.ndarray
    words: np.ndarray  # of WORD, the most frequent first
    parts: np.ndarray
    letters: np.ndarray


class Settings(NamedTuple):
    stage: int
    seed: int
    stride: int  # jumps are counted on one line in this many
    rare: float  # the rarity past which spelling is consulted
    coarse: float  # but not in lines with a larger quantum than this


class Direction(NamedTuple):
    """What one side needs while the other emits it: its counts for this block, and scratch space for a line."""

    taken: np.ndarray
    offered: np.ndarray
    emit: np.ndarray
    null: np.ndarray
    kinds: np.ndarray
    first: np.ndarray  # where each word first stands in the line
    own: np.ndarray  # the line's own links to the word that first stands here


@compiled(allocates=False, inline=True)
def _prepare(language: Language, line: int, long: bool, direction: Direction) -> None:
    start, before = language.starts[line], KINDS
    for j in range(language.starts[line + 1] - start):
        word = language.tokens[start + j]
        direction.kinds[j] = (word if word < KINDS else KINDS + min(before, KINDS)) + long * (2 * KINDS + 1)
        direction.null[j], direction.own[j], before = language.words[word].null, 0, word
        first = j
        for k in range(j):
            first = min(first, k if language.tokens[start + k] == word else j)
        direction.first[j] = first


@compiled(allocates=False)
def _emissions(
    source: Language,
    target: Language,
    line: int,
    pairs: Table,
    part_pairs: Table,
    own: np.ndarray,
    backward: Direction,
    forward: Direction,
    rare: float,
) -> None:
    """p(t | s) / p(t) and p(s | t) / p(s), from the other lines' links alone.

    Leaving a line's own links out stops a rare word from collecting whatever stands near it (Wang et al. 2015).
    """
    zero, one = np.float32(0), np.float32(1)
    for i in range(source.starts[line + 1] - source.starts[line]):
        s = np.uint32(source.tokens[source.starts[line] + i])
        a, s_own = source.words[s], backward.own[backward.first[i]]
        s_linked = max(a.linked - s_own, zero)
        for j in range(target.starts[line + 1] - target.starts[line]):
            t = np.uint32(target.tokens[target.starts[line] + j])
            b, t_own = target.words[t], forward.own[forward.first[j]]
            t_linked = max(b.linked - t_own, zero)
            mine = own[backward.first[i], forward.first[j]]
            count = max(pairs.entries[find(pairs, np.int64(s), np.int64(t))].count - mine, zero)
            count *= count / (count + DISCOUNT)
            to_target = to_source = FLOOR
            if max(a.rarity, b.rarity) > rare:
                count += COGNATE * np.float32(likeness(source.letters, s, target.letters, t))
                to_target = to_source = seen = zero
                for x in range(1 + (source.parts[s, 1] >= 0)):
                    for y in range(1 + (target.parts[t, 1] >= 0)):
                        shared = part_pairs.entries[find(part_pairs, source.parts[s, x], target.parts[t, y])].count
                        shared = max(shared - mine, zero)
                        shared *= shared / (shared + DISCOUNT)
                        s_part, t_part = max(a.part_linked[x] - s_own, zero), max(b.part_linked[y] - t_own, zero)
                        to_target += (shared * b.part_rarity[y] + PART_PRIOR) / (s_part + PART_PRIOR)
                        to_source += (shared * a.part_rarity[x] + PART_PRIOR) / (t_part + PART_PRIOR)
                        seen += one
                to_target = to_target / seen * (one - FLOOR) + FLOOR
                to_source = to_source / seen * (one - FLOOR) + FLOOR
            forward.emit[j, i] = (count * b.rarity + a.prior * to_target) / (s_linked + a.prior)
            backward.emit[i, j] = (count * a.rarity + b.prior * to_source) / (t_linked + b.prior)


@compiled(allocates=False, inline=True)
def _symmetrised(forward: np.ndarray, backward: np.ndarray, i: int, j: int, n: int, m: int) -> float:
    """Between the two posteriors' arithmetic and geometric means, and more where the link extends an agreed one."""
    f, b = forward[j, i], backward[i, j]
    weight, beside = (f + b) / 4 + np.sqrt(f * b) / 2, 0.0
    if 0.1 < weight < THRESHOLD:
        for step in (-1, 1):
            if 0 <= j + step < m:
                beside = max(beside, f * forward[j + step, i] * backward[i, j + step])
            if 0 <= i + step < n:
                beside = max(beside, b * forward[j, i + step] * backward[i + step, j])
    return weight + 0.2 * beside


@compiled(allocates=False)
def align_block(
    source: Language,
    target: Language,
    lines: np.ndarray,
    settings: Settings,
    pairs: Table,
    part_pairs: Table,
    source_jumps: Jumps,
    target_jumps: Jumps,
    links: np.ndarray,
    slots: np.ndarray,
    quanta: np.ndarray,
    backward: Direction,
    forward: Direction,
    own: np.ndarray,
    mass: np.ndarray,
    reach: np.ndarray,
    work: np.ndarray,
) -> None:
    """Replace the links of `lines`.

    A link's weight comes from the product of its two posteriors (alignment by agreement, Liang et al. 2006).
    Weights under the line's quantum are rounded at random to it or to nothing, which keeps the counts fair and memory
    linear in the corpus. Pairs of rarer words get a smaller quantum: one that is rounded to nothing in all its few
    lines would never be found again.
    """
    stage = settings.stage
    for line in lines:
        n, m = source.starts[line + 1] - source.starts[line], target.starts[line + 1] - target.starts[line]
        long = n + m >= LONG
        _prepare(source, line, long, backward)
        _prepare(target, line, long, forward)
        for i in range(n):
            for j in range(m):
                own[i, j] = 0
        slot, end = slots[line], slots[line + 1]
        for old in range(slot, end):
            if links[old] == 0:
                break
            i, j, weight = unpack(links[old])
            own[backward.first[i], forward.first[j]] += weight
            backward.own[backward.first[i]] += weight
            forward.own[forward.first[j]] += weight
            links[old] = 0
        quantum = quanta[line]
        rare = settings.rare if quantum <= settings.coarse else np.inf
        _emissions(source, target, line, pairs, part_pairs, own, backward, forward, rare)

        learn = stage == HMM and (long or line % settings.stride == 0)
        for side, jumps, words, emitters in ((forward, target_jumps, m, n), (backward, source_jumps, n, m)):
            if stage == MODEL1:
                model1(side.emit, side.null, words, emitters)
            else:
                forward_backward(
                    side.emit,
                    side.null,
                    side.kinds,
                    words,
                    emitters,
                    jumps,
                    learn,
                    side.taken,
                    side.offered,
                    mass,
                    reach,
                    work,
                )

        owed = (line * 0.6180339887 + settings.seed * 0.7548776662) % 1  # in quanta
        for i in range(n):
            grain = source.words[source.tokens[source.starts[line] + i]].grain
            for j in range(m):
                product = forward.emit[j, i] * backward.emit[i, j]
                weight = (product + np.sqrt(product)) / 2
                if stage == DECODE:
                    weight = _symmetrised(forward.emit, backward.emit, i, j, n, m)
                    if weight < THRESHOLD:
                        continue
                elif weight < quantum:
                    share = grain * target.words[target.tokens[target.starts[line] + j]].grain
                    least = max(quantum * min(max(share, 0.1), 1.0), FINE)
                    if weight < least:
                        owed += weight / least
                        if owed < 1:
                            continue
                        owed, weight = owed - 1, least
                if slot < end:
                    links[slot] = pack(i, j, weight)
                    slot += 1
