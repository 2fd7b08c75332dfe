"""`lexarbor grow`."""

from pathlib import Path
from typing import Annotated

import typer

from lexarbor.cli.common import Column, Encoding, Model, OptionalInput, Scheduler, Threads, finish, note, stages
from lexarbor.cli.inputs import Inputs

Senses = Annotated[
    Path | None, typer.Option("--senses", metavar="DIR", help="A senses model, to split words that have no definition.")
]
HierarchyModel = Annotated[
    str | None, typer.Option("--hierarchy-model", metavar="DIR", help="Hierarchy model (default: the bundled one).")
]


def grow(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="LEXICON", help="The lexicon to make or add to.")],
    input: OptionalInput = None,
    senses: Senses = None,
    tree: Annotated[bool, typer.Option("--tree", help="Give each hierarchy one root.")] = False,
    refresh: Annotated[bool, typer.Option("--refresh", help="Predict all unreviewed entries again.")] = False,
    model: Model = None,
    hierarchy_model: HierarchyModel = None,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Grow a lexicon from a glossary: a sememe tree and a parent for each word and definition.

    Run it again to add what is new. Reviewed entries are never changed, and they improve the predictions.
    """
    from lexarbor.lexicon import Lexicon, growing
    from lexarbor.models import find_model, read_config
    from lexarbor.records import check_output

    glossary = Inputs(encoding, column, input).optional(input)
    check_output(output, [input])
    for folder, kind in ((model, "sememes"), (hierarchy_model, "hierarchy"), (senses, "senses")):
        if folder:  # before the lexicon is made, and the trees are predicted
            read_config(find_model(folder, kind), kind)
    rows = growing.read_glossary(glossary, definitions=not senses) if glossary else None
    with Lexicon(output, create=bool(input), model=model) as lexicon, stages() as progress:
        outcome = growing.grow(
            lexicon,
            rows,
            senses=senses,
            hierarchy_model=hierarchy_model,
            tree=tree,
            refresh=refresh,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
        note(f"{outcome}. {output} has {len(lexicon):,} entries, {lexicon.counts()['predicted']:,} to review")
    finish(outcome)
