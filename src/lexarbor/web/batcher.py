"""Requests that arrive while the model is busy are answered together."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_ITEMS = 2048
PAUSE_A_REQUEST, LONGEST_PAUSE = 0.0005, 0.02
"""In seconds. Clients that were answered together ask again, and one batch of them is quicker than two."""


class Batcher(Generic[T, R]):
    """Calls `work` on a thread, one batch at a time. A lone request waits for nothing."""

    def __init__(self, work: Callable[[list[T]], Sequence[R]]) -> None:
        self._work = work
        self._waiting: deque[tuple[list[T], asyncio.Future[Sequence[R]]]] = deque()
        self._running: asyncio.Task[None] | None = None

    async def __call__(self, items: list[T]) -> Sequence[R]:
        answer: asyncio.Future[Sequence[R]] = asyncio.get_running_loop().create_future()
        self._waiting.append((items, answer))
        if not self._running or self._running.done():
            self._running = asyncio.create_task(self._drain())
        return await asyncio.shield(answer)

    async def _drain(self) -> None:
        while self._waiting:
            items: list[T] = []
            shares = []
            while self._waiting and len(items) < MOST_ITEMS:
                more, answer = self._waiting.popleft()
                shares.append((slice(len(items), len(items) + len(more)), answer))
                items += more
            try:
                results = await asyncio.to_thread(self._work, items)
            except Exception as error:
                for _, answer in shares:
                    answer.set_exception(error)
            else:
                for share, answer in shares:
                    answer.set_result(results[share])
            if (clients := len(shares) + len(self._waiting)) > 1:
                await asyncio.sleep(min(LONGEST_PAUSE, PAUSE_A_REQUEST * clients))
