"""What one server works on: a lexicon, the models, and the glossary that is being grown."""

import secrets
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from lexarbor import sememes
from lexarbor.errors import DataError, LexarborError
from lexarbor.lexicon import Lexicon, NotFoundError, grow
from lexarbor.lexicon.checks import clean_text
from lexarbor.lexicon.store import is_bundled
from lexarbor.records import Row, StrPath
from lexarbor.senses import SenseModel
from lexarbor.web.schemas import OutcomeOut
from lexarbor.web.uploads import faults

KEPT_JOBS = 20


class BusyError(DataError):
    """A glossary is being grown already."""


@dataclass
class Job:
    state: Literal["idle", "running", "done", "failed"] = "idle"
    file: str = ""
    id: str = ""
    started: str = ""
    entries: int = 0
    """How many it has to add or draft."""
    stage: str = ""
    done: int = 0
    total: int = 0
    outcome: OutcomeOut | None = None
    error: str = ""


class Workspace:
    """A lexicon that does not exist yet is empty, and its file is made when the first entry arrives."""

    def __init__(
        self,
        path: StrPath,
        *,
        model: str | Path | None = None,
        hierarchy_model: str | Path | None = None,
        senses: str | Path | None = None,
        threads: int | None = None,
    ) -> None:
        self.path, self.model, self.hierarchy_model = Path(path), model, hierarchy_model
        self.senses = SenseModel(senses) if senses else None
        self.threads, self._jobs = threads, deque([Job()], KEPT_JOBS)
        self._lock, self._starting = threading.Lock(), threading.Lock()
        self.predictor = sememes.load(model, threads=threads)
        self._lexicon = self._open(self.path if self.path.exists() or is_bundled(self.path) else None)

    def _open(self, path: Path | None, create: bool = False) -> Lexicon:
        lexicon = Lexicon(path, create=create, model=self.model)
        lexicon.predictor = self.predictor
        return lexicon

    def lexicon(self, create: bool = False) -> Lexicon:
        with self._lock:
            if not self._lexicon.path and (create or self.path.exists()):
                self._lexicon = self._open(self.path, create)
            return self._lexicon

    def signed(self, reviewer: str, create: bool = False) -> Lexicon:
        return self.lexicon(create).signed(clean_text(reviewer))

    @cached_property
    def scorer(self) -> Any:
        from lexarbor import hierarchy

        return hierarchy.load(self.hierarchy_model, self.threads)

    @contextmanager
    def idle(self) -> Iterator[None]:
        """No glossary is being grown, and none starts while the block runs."""
        with self._starting:
            if (job := self.job()).state == "running":
                raise BusyError(f"{job.file} is still being grown; wait for it to finish")
            yield

    def job(self, id: str = "") -> Job:
        """One of the last few, or the latest."""
        if found := [job for job in list(self._jobs) if id in ("", job.id)]:
            return found[-1]
        raise NotFoundError(f"this server has no job {id!r}; it may have been restarted")

    def start_growing(self, file: str, rows: Sequence[Row] | None, reviewer: str = "", **options: Any) -> Job:
        """`options` are `grow`'s."""
        lexicon = self.signed(reviewer, create=not options.get("dry_run"))
        with self.idle():
            started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            self._jobs.append(job := Job("running", file, secrets.token_hex(8), started, entries=len(rows or ())))
        # A daemon, since stopping at any moment is safe: the next run finishes the work.
        threading.Thread(target=self._grow, args=(job, lexicon, rows, options), daemon=True).start()
        return job

    def _grow(self, job: Job, lexicon: Lexicon, rows: Sequence[Row] | None, options: dict[str, Any]) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            job.stage, job.done, job.total = stage, done, total
            if stage == "trees":
                job.entries = total

        try:
            outcome = grow(
                lexicon,
                rows,
                senses=self.senses,
                hierarchy_model=self.hierarchy_model,
                threads=self.threads,
                progress=progress,
                **options,
            )
            job.outcome, job.state = OutcomeOut.of(outcome, faults(outcome, rows or ())), "done"
        except Exception as error:
            job.error, job.state = str(error), "failed"
            if not isinstance(error, LexarborError):
                raise
