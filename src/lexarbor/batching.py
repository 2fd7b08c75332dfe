"""Batches without padding, and threads to run them on."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def equal_length_batches(lengths: Iterable[int], tokens: int = 512) -> list[list[int]]:
    """Row numbers, in batches of one length and about `tokens` tokens.

    Padding would waste work, and would let a row's neighbours change its result by rounding.
    """
    by_length = defaultdict(list)
    for row, length in enumerate(lengths):
        by_length[length].append(row)
    batches = []
    for length, rows in sorted(by_length.items(), reverse=True):
        size = max(1, tokens // max(1, length))
        batches += [rows[start : start + size] for start in range(0, len(rows), size)]
    return batches


def default_threads() -> int:
    """The cores that this process may use, up to 8: past that, Python's share of the work leaves the rest idle."""
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def thread_map(work: Callable[[Item], Result], items: Sequence[Item], threads: int | None = None) -> list[Result]:
    """`work` over `items`, in order. ONNX Runtime and numpy release the GIL, so whole batches run side by side."""
    threads = min(threads or default_threads(), len(items))
    if threads <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))
