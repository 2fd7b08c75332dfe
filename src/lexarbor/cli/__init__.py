"""The `lexarbor` command."""

import io
import logging
import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

from lexarbor import __version__
from lexarbor.cli import data, grow, hierarchy, lexicon, sememes, senses, serve
from lexarbor.cli.common import note
from lexarbor.errors import LexarborError

app = typer.Typer(
    help="Grow lexical knowledge bases: sememe trees, is-a hierarchies and word senses.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(sememes.app, name="sememes", no_args_is_help=True)
app.add_typer(hierarchy.app, name="hierarchy", no_args_is_help=True)
app.add_typer(senses.app, name="senses", no_args_is_help=True)
app.command()(grow.grow)
app.add_typer(lexicon.app, name="lexicon", no_args_is_help=True)
app.command()(serve.serve)
app.add_typer(data.app, name="data", no_args_is_help=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"lexarbor {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(("error: " if record.levelno >= logging.ERROR else "") + record.getMessage())


def _terminate(number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + number)  # unwinds like Ctrl-C, so partial outputs are removed


def _fail(message: object, status: int) -> NoReturn:
    note(f"error: {message}")
    sys.exit(status)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would have the local code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    signal.signal(signal.SIGTERM, _terminate)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, _terminate)
    log = logging.getLogger("lexarbor")
    log.handlers, log.propagate = [_Notes()], False
    log.setLevel(logging.INFO)
    try:
        try:
            app(prog_name="lexarbor", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except LexarborError as error:
        _fail(error, error.exit_status)
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error, 1)
    except MemoryError:
        _fail("out of memory", 1)
