"""Running batches on the workers of a Dask scheduler."""

import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from lexarbor.errors import DataError, UsageError, require

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 15
KEPT_JOBS = 2

_loaded: dict[str, Callable[[Any], Any]] = {}
_loading = threading.Lock()


def map_on_cluster(
    scheduler: str, load: Callable[[], Callable[[list[T]], Sequence[R]]], batches: Iterable[list[T]]
) -> Iterator[Sequence[R]]:
    """The answers to each batch, in order. Only a few batches for each worker thread are under way at a time."""
    require("cluster", "distributed")
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker

    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"--scheduler {scheduler}: no Dask scheduler answers there ({error})") from None
    job = uuid.uuid4().hex
    running: deque[Any] = deque()
    with client:
        try:
            for items in batches:
                # Items travel inside the task, not scattered, so the scheduler can run a dead worker's task again.
                running.append(client.submit(_Task(job, load, items), key=f"lexarbor-{uuid.uuid4().hex}"))
                while len(running) > 2 * max(1, sum(client.nthreads().values())):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except (KilledWorker, CancelledError) as error:
            raise DataError(f"--scheduler {scheduler}: the cluster could not finish the job ({error})") from None


class _Task:
    """One batch. As an object it is opaque to Dask, which would read lists and strings as parts of its graph."""

    def __init__(self, job: str, load: Callable[[], Callable[[Any], Any]], items: list[Any]) -> None:
        self.job, self.load, self.items = job, load, items

    def __call__(self) -> Any:
        with _loading:
            if self.job not in _loaded:
                for old in list(_loaded)[: 1 - KEPT_JOBS]:
                    del _loaded[old]
                _loaded[self.job] = self.load()
            work = _loaded[self.job]
        return work(self.items) if self.items else []
