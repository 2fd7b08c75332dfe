"""What the commands share: options, progress and printing."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from lexarbor.records import Summary

_INPUT = typer.Option("--input", "-i", metavar="FILE", help="Rows: .csv, .tsv, .xlsx, .ods, .jsonl, .txt, - for stdin.")
Input = Annotated[Path, _INPUT]
OptionalInput = Annotated[Path | None, _INPUT]
Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help="Results: .jsonl, .csv, .tsv, .xlsx, or - for stdout.")
]
Encoding = Annotated[
    list[str] | None,
    typer.Option(
        "--encoding",
        metavar="[FILE=]NAME",
        help="Encoding of the text inputs, or of one, if not UTF-8: gb18030, ... May be repeated.",
    ),
]
Column = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="NAME=HEADER", help="Read this column from under that header. May be repeated."),
]
Data = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="Folder of datasets (default: LEXARBOR_DATA, or the download cache)."),
]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="DIR", help="Model folder or Hugging Face repository (default: the bundled one)."),
]
Threads = Annotated[int | None, typer.Option("--threads", min=1, metavar="N", help="CPU threads (default: all).")]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]
Seed = Annotated[int, typer.Option("--seed", help="Seed of everything random.")]

STDOUT = Path("-")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def one_blas_thread() -> None:
    """Batches already run on `--threads` threads, so numpy must not start more. Call before importing it."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def printable(text: object) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", str(text))


@cache
def console(stderr: bool = False) -> "Console":
    """A rich console that reads no markup, since it prints users' text."""
    from rich.console import Console

    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=10_000 if piped else None)


def note(message: object) -> None:
    """A line on standard error. Library code logs to a `lexarbor.*` logger, which ends here."""
    print(printable(message), file=sys.stderr)


@contextmanager
def stages() -> Iterator[Callable[[str, int, int | None], None]]:
    """A function to call with a stage's name and how many of how many are done. It draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = cache(lambda stage: bar.add_task(stage, total=None))
        yield lambda stage, done, total: bar.update(task(stage), completed=done, total=total)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A function to call with how many more things are done."""
    done = 0
    with stages() as report:

        def advance(count: int) -> None:
            nonlocal done
            report(description, done := done + count, total)

        advance(0)
        yield advance


def finish(summary: "Summary") -> None:
    """Exit with status 1 if any row failed."""
    if summary.errors:
        note(f"{summary.errors:,} of {summary.rows:,} rows could not be processed")
        raise typer.Exit(1)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], title: str = "", digits: int = 2) -> None:
    """An aligned table on standard output; floats have `digits` decimals, and None is a dash."""
    from rich.cells import cell_len  # rich's own Table takes a millisecond a row

    def text(cell: Any) -> str:
        shown = "-" if cell is None else f"{cell:.{digits}f}" if isinstance(cell, float) else printable(cell)
        return shown.replace("\n", " ").replace("\t", " ")

    columns = []
    for column in zip(header, *rows, strict=True):
        texts = list(map(text, column))
        width, numeric = max(map(cell_len, texts)), any(isinstance(cell, int | float) for cell in column)
        pads = (" " * (width - cell_len(cell)) for cell in texts)
        columns.append([pad + cell if numeric else cell + pad for cell, pad in zip(texts, pads, strict=True)])
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    print("\n".join([printable(title)] * bool(title) + lines))
