"""`lexarbor hierarchy`."""

from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexarbor.cli.changes import Language
from lexarbor.cli.common import (
    STDOUT,
    Column,
    Data,
    Encoding,
    Input,
    Model,
    OptionalInput,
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
from lexarbor.cli.inputs import Inputs
from lexarbor.errors import DataError, UsageError

if TYPE_CHECKING:
    from lexarbor.hierarchy import Thesaurus
    from lexarbor.hierarchy.evaluation import Table

app = typer.Typer(help="Is-a hierarchies: score pairs, discover hypernyms, build, complete and extend a taxonomy.")

Definitions = Annotated[Path | None, typer.Option(metavar="FILE", help="Rows of term and definition.")]
Vectors = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Word vectors in word2vec's format (.bin: binary), or `bundled`: an encoder's."),
]
Certain = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Edges to take as certain: rows of child and parent, Cilin, or a WordNet folder."
    ),
]
Categories = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Wikipedia's rows of title and category, to take as certain.")
]
NoBase = Annotated[bool, typer.Option("--no-base", help="The networks alone, without the bundled lexicon.")]


class Method(StrEnum):
    neural = "neural"
    piecewise = "piecewise"
    uniform = "uniform"


class Benchmark(StrEnum):
    bansal = "bansal"
    texeval = "texeval"
    expansion = "expansion"
    fd = "fd"
    hypernymysuite = "hypernymysuite"


def _certain(thesaurus: Path | None, categories: Path | None, files: Inputs) -> "Thesaurus | None":
    from lexarbor.hierarchy.thesaurus import read_categories, read_thesaurus

    known = read_thesaurus(files.file(thesaurus)) if thesaurus else None
    return read_categories(files.file(categories), known) if categories else known


@app.command()
def score(
    input: Input,
    output: Output = STDOUT,
    language: Language = "",
    thesaurus: Certain = None,
    categories: Categories = None,
    model: Model = None,
    no_base: NoBase = False,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Say whether each hyponym is a kind of its hypernym.

    Columns: hyponym, hypernym, and optionally hyponym_definition, hypernym_definition, language. Adds score and is_a.
    """
    from lexarbor.hierarchy.files import score_file

    files = Inputs(encoding, column, input, thesaurus, categories)
    with progress("scoring") as advance:
        summary = score_file(
            files.file(input),
            output,
            language=language,
            model=model,
            base=not no_base,
            thesaurus=_certain(thesaurus, categories, files),
            threads=threads,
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
    language: Language = "",
    thesaurus: Certain = None,
    categories: Categories = None,
    model: Model = None,
    no_base: NoBase = False,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Arrange terms in an is-a hierarchy.

    Columns: term, and optionally id, definition, group, language. Writes a row a direct edge: child, parent, score.
    """
    from lexarbor.hierarchy.drawing import as_text, lines_of
    from lexarbor.hierarchy.files import build_file

    files = Inputs(encoding, column, input, thesaurus, categories)
    with progress("building") as advance:
        groups, summary = build_file(
            files.file(input),
            output,
            tree=tree,
            language=language,
            svg=svg,
            model=model,
            base=not no_base,
            thesaurus=_certain(thesaurus, categories, files),
            threads=threads,
            also_reads=[thesaurus, categories],
            progress=advance,
        )
    if output != STDOUT and lines:
        drawing = as_text(lines_of(groups))
        for line in islice(drawing, lines):
            print(printable(line))
        if next(drawing, None):
            note(f"... the rest is in {output}; --lines or --svg draws more")
    finish(summary)


@app.command()
def attach(
    taxonomy: Annotated[
        Path, typer.Option(metavar="FILE", help="Rows of child and parent; SKOS, OWL, OBO or WN-LMF; or a lexicon.")
    ],
    input: Input,
    output: Output = STDOUT,
    definitions: Definitions = None,
    top: Annotated[int, typer.Option(min=1, metavar="K", help="Candidates to list for each term.")] = 5,
    language: Annotated[
        str,
        typer.Option(
            metavar="TAG", help="Of terms that state none; of a vocabulary, the one to read.", show_default=False
        ),
    ] = "",
    model: Model = None,
    no_base: NoBase = False,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Find each new term's parent in a taxonomy.

    Columns: term, and optionally definition, group, language. Adds parent (empty if none fits), score and candidates.
    """
    from lexarbor.hierarchy.files import attach_file
    from lexarbor.lexicon.taxonomies import read_taxonomy

    files = Inputs(encoding, column, input, taxonomy, definitions)
    with progress("attaching") as advance:
        summary = attach_file(
            files.file(input),
            output,
            files.file(taxonomy),
            definitions=files.optional(definitions),
            count=top,
            language=language,
            model=model,
            base=not no_base,
            threads=threads,
            scheduler=scheduler,
            groups=read_taxonomy(files.file(taxonomy), language),
            progress=advance,
        )
    finish(summary)


@app.command()
def missing(
    input: Input,
    output: Output = STDOUT,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="The most classes to list for a group.")] = None,
    language: Language = "",
    model: Model = None,
    no_base: NoBase = False,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Propose the classes that a list of terms lacks.

    Columns: as for build. Writes a row a class, the best first: term, score, children, definition.
    """
    from lexarbor.hierarchy.files import missing_file

    source = Inputs(encoding, column, input).file(input)
    finish(missing_file(source, output, count=top, language=language, model=model, base=not no_base, threads=threads))


@app.command()
def discover(
    term: Annotated[str | None, typer.Argument(help="One term, known or new.", show_default=False)] = None,
    definition: Annotated[str, typer.Option(metavar="TEXT", help="The term's definition.", show_default=False)] = "",
    input: OptionalInput = None,
    output: Output = STDOUT,
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw the term's paths here.")] = None,
    language: Language = "",
    model: Model = None,
    no_base: NoBase = False,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Draw a term's hypernyms up to the top, or find those of each row of a file.

    Columns: term, and optionally definition, language. Adds hypernyms (the likeliest direct one first), scores, path.
    """
    if (term is None) == (input is None):
        raise UsageError("give either a TERM or --input FILE")
    if input and (definition or svg):
        raise UsageError("--definition and --svg go with one TERM")
    if not input and (output != STDOUT or scheduler):
        raise UsageError("--output and --scheduler go with --input")
    from lexarbor import hierarchy
    from lexarbor.hierarchy.drawing import as_svg, as_text, check_svg_name, paths_to
    from lexarbor.hierarchy.files import discover_file
    from lexarbor.records import atomic_text

    files = Inputs(encoding, column, input)
    if input:
        with progress("discovering") as advance:
            summary = discover_file(
                files.file(input),
                output,
                language=language,
                model=model,
                base=not no_base,
                threads=threads,
                scheduler=scheduler,
                progress=advance,
            )
        return finish(summary)
    check_svg_name(svg)
    asked, scorer = hierarchy.Term(term or "", definition), hierarchy.load(model, threads, not no_base)
    (found,) = hierarchy.discover([asked], language=language, scorer=scorer)
    if isinstance(found, DataError):
        raise found
    lines = list(paths_to(asked.name, found))
    if svg:
        with atomic_text(svg) as picture:
            picture.write(as_svg(lines))
    listed = ", ".join(f"{name} {value:.2f}" for name, value in zip(found.hypernyms, found.scores, strict=True))
    print(printable("\n".join([*as_text(lines), f"hypernyms: {listed or 'none found'}"])))


def _show(table: "Table", digits: int = 1) -> None:
    if table.rows:
        print_table(table.header, table.rows, table.title, digits)
    print("\n".join([*table.notes, ""]))


@app.command()
def train(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")],
    taxonomy: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rows of child and parent; for a projection also Cilin or a WordNet folder."),
    ] = None,
    definitions: Definitions = None,
    pairs: Annotated[Path | None, typer.Option(metavar="FILE", help="Rows of hyponym, hypernym and is_a.")] = None,
    method: Annotated[Method, typer.Option(help="Adapt a neural model, or fit a projection.")] = Method.neural,
    vectors: Vectors = None,
    corpus: Annotated[Path | None, typer.Option(metavar="FILE", help="Text to train skip-gram vectors on.")] = None,
    model: Model = None,
    data: Data = None,
    column: Column = None,
    encoding: Encoding = None,
    seed: Seed = 0,
) -> None:
    """Adapt the scorer to your taxonomy or labelled pairs, or fit Fu et al.'s projections."""
    from lexarbor.hierarchy.training import commands
    from lexarbor.papers.fu.training import train_projection

    given = {
        "taxonomy": taxonomy,
        "definitions": definitions,
        "pairs": pairs,
        "vectors": vectors,
        "corpus": corpus,
        "model": model,
    }
    read = "taxonomy definitions pairs model" if method == Method.neural else "taxonomy pairs vectors corpus"
    if unused := [f"--{name}" for name, value in given.items() if value and name not in read.split()]:
        raise UsageError(f"--method {method} has no use for {', '.join(unused)}")
    vector_file = Path(vectors) if vectors and vectors != "bundled" else None
    files = Inputs(encoding, column, taxonomy, definitions, pairs, vector_file, corpus)
    if method == Method.neural:
        _show(
            commands.train_neural(
                output,
                files.optional(taxonomy),
                definitions=files.optional(definitions),
                pairs=files.optional(pairs),
                model=model,
                seed=seed,
            )
        )
    else:
        piecewise = method == Method.piecewise
        _show(
            train_projection(
                output,
                files.optional(taxonomy),
                vectors=files.optional(vector_file) or vectors,
                corpus=files.optional(corpus),
                pairs=files.optional(pairs),
                piecewise=piecewise,
                seed=seed,
            )
        )


@app.command()
def evaluate(
    benchmarks: Annotated[list[Benchmark] | None, typer.Argument(help="By default, all.", show_default=False)] = None,
    slides: Annotated[
        bool, typer.Option(help="Also compare the methods that read a corpus, which takes minutes.")
    ] = True,
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Draw offset clusters and PR curves here.")] = None,
    vectors: Vectors = None,
    categories: Categories = None,
    model: Model = None,
    no_base: Annotated[bool, typer.Option("--no-base", help="The default here: the lexicon is not used.")] = True,
    data: Data = None,
    seed: Seed = 0,
) -> None:
    """Score the networks and their baselines on public benchmarks, most of whose answers the bundled lexicon has."""
    from lexarbor.hierarchy import load
    from lexarbor.hierarchy.evaluation import graphs
    from lexarbor.papers.fu import tables

    scorer, options = load(model, base=False), tables.Options(data, slides, vectors, categories, plots, seed)
    for name in benchmarks or Benchmark:
        _show(getattr(tables, name)(scorer, options) if hasattr(tables, name) else getattr(graphs, name)(scorer, data))
