"""What one server works on: a lexicon, the models, and the glossary that is being grown."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from lexarbor import sememes
from lexarbor.errors import DataError, LexarborError
from lexarbor.lexicon import Lexicon, Outcome, grow
from lexarbor.records import Row, StrPath
from lexarbor.senses import SenseModel

log = logging.getLogger(__name__)


class BusyError(DataError):
    """A glossary is being grown already."""


@dataclass
class Job:
    state: Literal["idle", "running", "done", "failed"] = "idle"
    file: str = ""
    stage: str = ""
    done: int = 0
    total: int = 0
    outcome: Outcome | None = None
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
        self.threads, self.job, self._lock = threads, Job(), threading.Lock()
        self.predictor = sememes.load(model, threads=threads)
        self._lexicon = self._open(self.path if self.path.exists() else None)

    def _open(self, path: Path | None, create: bool = False) -> Lexicon:
        lexicon = Lexicon(path, create=create, model=self.model)
        lexicon.predictor = self.predictor
        return lexicon

    def lexicon(self, create: bool = False) -> Lexicon:
        with self._lock:
            if not self._lexicon.path and (create or self.path.exists()):
                self._lexicon = self._open(self.path, create)
            return self._lexicon

    @cached_property
    def scorer(self) -> Any:
        from lexarbor import hierarchy

        return hierarchy.load(self.hierarchy_model, self.threads)

    def _check_idle(self) -> None:
        if self.job.state == "running":
            raise BusyError(f"{self.job.file} is still being grown; wait for it to finish")

    def undo_run(self, number: int) -> Outcome:
        lexicon = self.lexicon()
        with self._lock:
            self._check_idle()
            return lexicon.undo_run(number)

    def start_growing(self, file: str, rows: Sequence[Row] | None, **options: Any) -> None:
        """`options` are `grow`'s."""
        lexicon = self.lexicon(create=not options.get("dry_run"))
        with self._lock:
            self._check_idle()
            self.job = Job("running", file)
        # A daemon, since stopping at any moment is safe: the next run finishes the work.
        threading.Thread(target=self._grow, args=(self.job, lexicon, rows, options), daemon=True).start()

    def _grow(self, job: Job, lexicon: Lexicon, rows: Sequence[Row] | None, options: dict[str, Any]) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            job.stage, job.done, job.total = stage, done, total

        try:
            job.outcome = grow(
                lexicon,
                rows,
                senses=self.senses,
                hierarchy_model=self.hierarchy_model,
                threads=self.threads,
                progress=progress,
                **options,
            )
            job.state = "done"
        except Exception as error:
            job.error, job.state = str(error), "failed"
            if not isinstance(error, LexarborError):
                raise
