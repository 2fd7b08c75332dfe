"""Link counts by word pair, and the compact form in which one pass hands its links to the next."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexarbor.senses.compiled import compiled

POSITION_BITS, WEIGHT_BITS = 10, 12
ONE = (1 << WEIGHT_BITS) - 1
ENTRY = np.dtype([("key", np.int32), ("count", np.float32)])


class Table(NamedTuple):
    """A small hash table for each word, of its pairs with more frequent words.

    A line's look-ups then fall in a few cache lines; one large table would miss the cache at every rare word.
    """

    starts: np.ndarray
    entries: np.ndarray


@compiled(allocates=False)
def pack(i: int, j: int, weight: float) -> int:
    return (i << POSITION_BITS | j) << WEIGHT_BITS | max(1, int(min(weight, 1.0) * ONE + 0.5))


@compiled(allocates=False)
def unpack(link: int) -> tuple[np.int64, np.int64, np.float32]:
    cell = np.int64(link) >> WEIGHT_BITS
    return cell >> POSITION_BITS, cell & ((1 << POSITION_BITS) - 1), np.float32(link & ONE) / np.float32(ONE)


@compiled(allocates=False, inline=True)
def find(table: Table, source: int, target: int) -> np.uint64:
    """The entry where this pair is, or would go. Its count is zero if the pair is absent."""
    row, key = 2 * max(source, target) + (source < target), min(source, target) + 1
    start = table.starts[np.uint64(row)]
    mask = table.starts[np.uint64(row + 1)] - start - 1
    at = (key * 0x9E3779B1 >> 15) & mask
    while table.entries[np.uint64(start + at)].key * (table.entries[np.uint64(start + at)].key - key):
        at = (at + 1) & mask
    return np.uint64(start + at)


@compiled(allocates=False)
def _fill(table: Table, sources: np.ndarray, targets: np.ndarray, counts: np.ndarray) -> None:
    for k in range(len(counts)):
        entry = table.entries[find(table, sources[k], targets[k])]
        entry.key, entry.count = min(sources[k], targets[k]) + 1, counts[k]


def table_of(counts: sparse.csr_array) -> Table:
    pairs = counts.tocoo()
    sources, targets = pairs.row.astype(np.int32, copy=False), pairs.col.astype(np.int32, copy=False)
    filled = np.bincount(2 * np.maximum(sources, targets) + (sources < targets), minlength=2 * max(counts.shape))
    starts = np.concatenate([[0], np.cumsum(1 << np.ceil(np.log2(3 * filled + 1)).astype(np.int64))])
    table = Table(starts, np.zeros(starts[-1], dtype=ENTRY))
    _fill(table, sources, targets, pairs.data.astype(np.float32, copy=False))
    return table


@compiled(allocates=False)
def spread(links: np.ndarray, slots: np.ndarray, lines: np.ndarray, cells: np.ndarray, weights: np.ndarray) -> None:
    """Unpack the links of every line into arrays that are as long as there are links."""
    at = 0
    for line in range(len(slots) - 1):
        for slot in range(slots[line], slots[line + 1]):
            if links[slot] == 0:
                break
            cells[0, at], cells[1, at], weights[at] = unpack(links[slot])
            at += 1
        lines[line + 1] = at
