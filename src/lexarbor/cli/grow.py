"""`lexarbor grow`."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from lexarbor.cli.changes import DryRun, Language, Report, check_report, show_outcome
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
    complete: Annotated[
        bool, typer.Option("--complete", help="Also add the classes that the entries lack, to review.")
    ] = False,
    language: Language = "",
    dry_run: DryRun = False,
    report: Report = None,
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
    gc.set_threshold(200_000)  # looking for cycles among modules and entries took a sixth of a small run
    from lexarbor.lexicon import Lexicon, growing
    from lexarbor.lexicon.languages import clean_tag
    from lexarbor.models import find_model, read_config
    from lexarbor.records import check_output

    glossary = Inputs(encoding, column, input).optional(input)
    check_output(output, [input])
    check_report(report, input, output)
    language = clean_tag(language)
    for folder, kind in ((model, "sememes"), (hierarchy_model, "hierarchy"), (senses, "senses")):
        if folder:  # before the lexicon is made, and the trees are predicted
            read_config(find_model(folder, kind), kind)
    rows = growing.read_glossary(glossary, definitions=not senses) if glossary else None
    with Lexicon(output, create=bool(input), model=model, scratch=dry_run) as lexicon, stages() as progress:
        outcome = growing.grow(
            lexicon,
            rows,
            senses=senses,
            hierarchy_model=hierarchy_model,
            tree=tree,
            refresh=refresh,
            complete=complete,
            language=language,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
        total, waiting = len(lexicon), lexicon.counts()["predicted"]
    show_outcome(outcome, output, dry_run, report)
    note(f"{outcome}. {output} {'would have' if dry_run else 'has'} {total:,} entries, {waiting:,} to review")
    finish(outcome)
