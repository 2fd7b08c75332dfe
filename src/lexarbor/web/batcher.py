"""Requests that arrive while the model is busy are answered together."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MOST_ITEMS = 2048


class Batcher(Generic[T, R]):
    """Calls `work` on up to `threads` threads. A lone request waits for nothing.

    A batch is the oldest request with those of its `kind`. The model runs only texts of one length together, so the
    others lose nothing by waiting their turn, and may be joined meanwhile.
    """

    def __init__(self, work: Callable[[list[T]], Sequence[R]], threads: int = 1) -> None:
        self._work, self._threads = work, threads
        self._waiting: dict[Hashable, list[tuple[list[T], asyncio.Future[Sequence[R]]]]] = {}
        self._running: list[asyncio.Task[None]] = []

    async def __call__(self, items: list[T], kind: Hashable = None) -> Sequence[R]:
        answer: asyncio.Future[Sequence[R]] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(kind, []).append((items, answer))
        self._running = [task for task in self._running if not task.done()]
        if len(self._running) < self._threads:
            self._running.append(asyncio.create_task(self._drain()))
        return await asyncio.shield(answer)

    async def _drain(self) -> None:
        while self._waiting:
            requests = self._waiting.pop(kind := next(iter(self._waiting)))
            items: list[T] = []
            shares = []
            while requests and len(items) < MOST_ITEMS:
                more, answer = requests.pop(0)
                shares.append((slice(len(items), len(items) + len(more)), answer))
                items += more
            if requests:
                self._waiting[kind] = requests
            try:
                results = await asyncio.to_thread(self._work, items)
            except Exception as error:
                for _, answer in shares:
                    answer.set_exception(error)
            else:
                for share, answer in shares:
                    answer.set_result(results[share])
