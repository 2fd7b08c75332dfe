"""`lexarbor hierarchy`."""

from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexarbor.cli.common import (
    STDOUT,
    Data,
    Encoding,
    Input,
    Model,
    Output,
    Scheduler,
    Seed,
    Threads,
    finish,
    note,
    print_table,
    printable,
    progress,
)

if TYPE_CHECKING:
    from lexarbor.hierarchy import Thesaurus

app = typer.Typer(help="Is-a hierarchies: score pairs, build one from terms, attach new terms to one.")

Definitions = Annotated[Path | None, typer.Option(metavar="FILE", help="Rows of term and definition.")]
Certain = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Edges to take as certain: rows of child and parent, Cilin, or a WordNet folder."
    ),
]
Categories = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Wikipedia's rows of title and category, to take as certain.")
]


class Method(StrEnum):
    neural = "neural"
    piecewise = "piecewise"
    uniform = "uniform"


class Benchmark(StrEnum):
    fd = "fd"
    hypernymysuite = "hypernymysuite"
    bansal = "bansal"
    texeval = "texeval"
    expansion = "expansion"


def _certain(thesaurus: Path | None, categories: Path | None, encoding: str | None) -> "Thesaurus | None":
    from lexarbor.hierarchy.thesaurus import read_categories, read_thesaurus

    known = read_thesaurus(thesaurus, encoding) if thesaurus else None
    return read_categories(categories, known, encoding) if categories else known


@app.command()
def score(
    input: Input,
    output: Output = STDOUT,
    thesaurus: Certain = None,
    categories: Categories = None,
    model: Model = None,
    threads: Threads = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Say whether each hyponym is a kind of its hypernym.

    Columns: hyponym, hypernym, and optionally hyponym_definition, hypernym_definition. Adds score and is_a.
    """
    from lexarbor.hierarchy.files import score_file

    with progress("scoring") as advance:
        summary = score_file(
            input,
            output,
            model=model,
            thesaurus=_certain(thesaurus, categories, encoding),
            threads=threads,
            encoding=encoding,
            also_reads=[thesaurus, categories],
            scheduler=scheduler,
            progress=advance,
        )
    finish(summary)


@app.command()
def build(
    input: Input,
    output: Output = STDOUT,
    tree: Annotated[
        bool, typer.Option("--tree", help="One tree a group: every term but the root has one parent.")
    ] = False,
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw the hierarchy here.")] = None,
    lines: Annotated[int, typer.Option(min=0, metavar="N", help="Lines to draw when the output is a file.")] = 200,
    thesaurus: Certain = None,
    categories: Categories = None,
    model: Model = None,
    threads: Threads = None,
    encoding: Encoding = None,
) -> None:
    """Arrange terms in an is-a hierarchy.

    Columns: term, and optionally id, definition, group. Writes a row for each direct edge: child, parent, score.
    """
    from lexarbor.hierarchy.drawing import as_text
    from lexarbor.hierarchy.files import build_file

    with progress("building") as advance:
        groups, summary = build_file(
            input,
            output,
            tree=tree,
            svg=svg,
            model=model,
            thesaurus=_certain(thesaurus, categories, encoding),
            threads=threads,
            encoding=encoding,
            also_reads=[thesaurus, categories],
            progress=advance,
        )
    if output != STDOUT and lines:
        drawing = as_text(groups)
        for line in islice(drawing, lines):
            print(printable(line))
        if next(drawing, None):
            note(f"... the rest is in {output}; --lines or --svg draws more")
    finish(summary)


@app.command()
def attach(
    taxonomy: Annotated[Path, typer.Option(metavar="FILE", help="Rows of child and parent.")],
    input: Input,
    output: Output = STDOUT,
    definitions: Definitions = None,
    top: Annotated[int, typer.Option(min=1, metavar="K", help="Candidates to list for each term.")] = 5,
    model: Model = None,
    threads: Threads = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Find each new term's parent in a taxonomy.

    Columns: term, and optionally definition. Adds parent (empty if nothing fits), score and candidates.
    """
    from lexarbor.hierarchy.files import attach_file

    with progress("attaching") as advance:
        summary = attach_file(
            input,
            output,
            taxonomy,
            definitions=definitions,
            count=top,
            model=model,
            threads=threads,
            encoding=encoding,
            scheduler=scheduler,
            progress=advance,
        )
    finish(summary)
