"""Showing what an import, a grow or an undo changed."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexarbor.cli.common import STDOUT, note, printable

if TYPE_CHECKING:
    from lexarbor.lexicon import Difference, Outcome

DryRun = Annotated[bool, typer.Option("--dry-run", help="List what would change, and change nothing.")]
Report = Annotated[
    Path | None, typer.Option("--report", metavar="FILE", help="Write every change as rows, a field a row.")
]
Language = Annotated[
    str,
    typer.Option(
        "--language", metavar="TAG", help="Of texts that state none: en, de, zh-Hans, ...", show_default=False
    ),
]

MOST_SHOWN = 30
_BOOKKEEPING = ("parents", "model", "text_by", "tree_by", "parents_by")


def check_report(report: Path | None, *inputs: Path | None) -> None:
    """Before the lexicon is changed."""
    from lexarbor.records.write import check_table

    if report:
        check_table(report, inputs)


def show_outcome(outcome: "Outcome", lexicon: Path, dry_run: bool, report: Path | None) -> None:
    from lexarbor.lexicon.report import write_report

    if report:
        write_report(report, outcome.changes)
    elif dry_run or len(outcome.changes) <= MOST_SHOWN:
        show_changes(outcome.changes)
    else:  # a change to what was there is what one would not expect
        show_changes(sorted(outcome.changes, key=lambda change: change.change == "added")[:MOST_SHOWN])
        note(f"and {len(outcome.changes) - MOST_SHOWN:,} more: lexarbor lexicon log {lexicon} {outcome.run}")
    if dry_run and report != STDOUT:
        note("a dry run: nothing was changed")


def show_changes(changes: Sequence["Difference"]) -> None:
    for change in changes:
        print(printable("\n".join(_lines(change))))


def _lines(change: "Difference") -> Iterator[str]:
    head, fields = f"{change.change:8}{change.entry.name}  [{change.entry.id}]", change.fields
    if change.change == "added":
        under = f"  under {_text(fields['parent_words'][1])}" if "parent_words" in fields else ""
        yield f"{head}{under}  {change.entry.kdml}".rstrip()
        return
    yield head
    if change.change == "updated":
        shown = [
            name for name in fields if name not in _BOOKKEEPING or (name == "parents" and "parent_words" not in fields)
        ]
        for name in shown or fields:
            yield f"        {name}: {_text(fields[name][0])} → {_text(fields[name][1])}"


def _text(value: Any) -> str:
    shown = ", ".join(map(str, value)) if isinstance(value, list) else "-" if value is None else str(value)
    return " ".join(shown.split())
