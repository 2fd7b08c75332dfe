"""`lexarbor senses`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from lexarbor.cli.common import (
    STDOUT,
    Column,
    Data,
    Encoding,
    Input,
    Output,
    Scheduler,
    Seed,
    Threads,
    finish,
    print_table,
    printable,
    progress,
)
from lexarbor.cli.inputs import Inputs, only_input
from lexarbor.errors import DataError, UsageError

if TYPE_CHECKING:
    from lexarbor.senses import Bitext, Sense

app = typer.Typer(help="Discover word senses from bilingual text, and use them.")
ner_app = typer.Typer(help="Named entities, with sense vectors as features.")
app.add_typer(ner_app, name="ner", no_args_is_help=True)

Model = Annotated[str, typer.Option("--model", metavar="DIR", help="The folder that `senses train` wrote.")]
Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")]
Source = Annotated[Path | None, typer.Option(metavar="FILE", help="A sentence a line; plain, .gz or .xz.")]
Target = Annotated[Path | None, typer.Option(metavar="FILE", help="Their translations, line for line.")]
Both = Annotated[
    Path | None,
    typer.Option(
        "--input", "-i", metavar="FILE", help="Both sides in one file: TMX, a table, or lines with a tab or |||."
    ),
]
Columns = Annotated[
    str | None, typer.Option(metavar="A,B", help="The source and target in --input: numbers, names or TMX languages.")
]
Tokenized = Annotated[bool, typer.Option("--tokenized", help="Split the text at spaces only.")]
Tagger = Annotated[
    Literal["context", "greedy", "beam"],
    typer.Option(help="Read both sides of a word, or decode with the language model (--vectors rnnlm)."),
]
Labelled = Annotated[Path | None, typer.Option(metavar="FILE", help="A token and its BIO label a line (CoNLL).")]
Dense = Annotated[bool, typer.Option("--dense", help="Use the vectors' coordinates, not their clusters; far slower.")]
Iterations = Annotated[int, typer.Option(min=1, metavar="N", help="Of L-BFGS.")]


def _bitext(
    source: Path | None, target: Path | None, both: Path | None, columns: str | None, encoding: list[str] | None
) -> "Bitext":
    from lexarbor.senses import Bitext

    if not (path := source or both) or (both and (source or target)):
        raise UsageError("give --source and --target, or one file with both sides as --input")
    first, _, second = (columns or "").partition(",")
    files, sides = Inputs(encoding, None, path, target), (first.strip(), second.strip()) if columns else None
    return Bitext(files.file(path), files.optional(target), sides)


@app.command()
def align(
    source: Source = None,
    target: Target = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Links; - for stdout.")] = STDOUT,
    both: Both = None,
    columns: Columns = None,
    gold: Annotated[Path | None, typer.Option(metavar="FILE", help="Score the last lines against these links.")] = None,
    encoding: Encoding = None,
    threads: Threads = None,
) -> None:
    """Link the words of tokenized sentence pairs: a line a pair, of zero-based i-j."""
    from lexarbor.records.files import check_input
    from lexarbor.records.outputs import check_output
    from lexarbor.senses import align_files, alignment_error

    if gold:
        if output == STDOUT:
            raise UsageError("--gold needs an --output file")
        check_input(gold)
        check_output(output, [gold])
    align_files(_bitext(source, target, both, columns, encoding), output, threads, progress)
    if gold:
        print_table(("precision", "recall", "AER"), [alignment_error(output, gold)], digits=1)


@app.command()
def train(
    output: Folder,
    source: Source = None,
    target: Target = None,
    both: Both = None,
    columns: Columns = None,
    links: Annotated[Path | None, typer.Option(metavar="FILE", help="Use another aligner's i-j links.")] = None,
    slides: Annotated[
        bool,
        typer.Option("--slides", help="The published method: --clustering affinity --vectors rnnlm --prototypes 3."),
    ] = False,
    clustering: Annotated[Literal["average", "affinity"] | None, typer.Option(help="Default: average.")] = None,
    vectors: Annotated[Literal["blend", "skipgram", "rnnlm"] | None, typer.Option(help="Default: blend.")] = None,
    prototypes: Annotated[
        int | None, typer.Option(min=0, max=20, metavar="K", help="Also train the multi-prototype baseline.")
    ] = None,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="Least probability of a translation.")] = 0.01,
    min_count: Annotated[int, typer.Option(min=1, metavar="N", help="Rarer words get no vector.")] = 2,
    dimensions: Annotated[int | None, typer.Option(min=2, max=1000, metavar="N", help="Of skipgram or rnnlm.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Of skipgram or rnnlm.")] = None,
    tokenized: Tokenized = False,
    keep_stages: Annotated[
        bool, typer.Option("--keep-stages", help="Keep OUTPUT.stages, to try other options.")
    ] = False,
    encoding: Encoding = None,
    threads: Threads = None,
    seed: Seed = 0,
) -> None:
    """Find the senses of the source language's words. The same command resumes a run that was stopped."""
    from lexarbor import senses
    from lexarbor.papers.guo import SLIDES

    base = SLIDES if slides else senses.Options()
    options = senses.Options(
        clustering=clustering or base.clustering,
        vectors=vectors or base.vectors,
        prototypes=base.prototypes if prototypes is None else prototypes,
        threshold=threshold,
        min_count=min_count,
        dimensions=dimensions,
        epochs=epochs,
        tokenized=tokenized,
        seed=seed,
    )
    bitext = _bitext(source, target, both, columns, encoding)
    senses.train(bitext, output, options, links=links, threads=threads, keep_stages=keep_stages, progress=progress)


def _described(sense: "Sense") -> str:
    lines = [
        f"{sense.tag}  (count {sense.count:,})",
        "  translations  " + ", ".join(f"{word} {times:,}" for word, times in sense.translations[:8]),
        "  neighbours    " + ", ".join(f"{near.tag} {near.translation}" for near in sense.neighbours),
        *(f"  example       {source}  |  {target}" for source, target in sense.examples),
    ]
    return printable("\n".join(lines))


@app.command()
def show(
    word: Annotated[str, typer.Argument(metavar="WORD")],
    model: Model,
    neighbours: Annotated[int, typer.Option(min=0, metavar="N", help="How many for each sense.")] = 6,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw them: .png, .svg or .pdf.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON object a sense.")] = False,
) -> None:
    """A word's senses, with their translations, counts, neighbours and examples."""
    from lexarbor.senses import load

    opened = load(model)
    if word not in opened:
        near = ", ".join(opened.suggestions(word))
        raise DataError(f"{word} is not in the model's vocabulary" + (f". Near spellings: {near}" if near else ""))
    if not (senses := opened.senses(word, neighbours)):
        near = ", ".join(found.tag for found in opened.neighbours(word, neighbours))
        raise DataError(f"{word} has no senses, since no translation of it was found. Its vector is near {near}")
    if plot:
        from lexarbor.senses.plot import plot_senses

        plot_senses(opened, senses, plot)
    if as_json:
        print("\n".join(json.dumps(sense.as_dict(), ensure_ascii=False) for sense in senses))
    else:
        print("\n\n".join(map(_described, senses)))


@app.command()
def similarity(
    model: Model,
    input: Input,
    output: Output = STDOUT,
    column: Column = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Add max_sim and avg_sim to rows with word1 and word2."""
    from lexarbor.senses import similarity_file

    finish(similarity_file(model, only_input(input, encoding, column), output, scheduler=scheduler))


@app.command()
def tag(
    model: Model,
    input: Input,
    output: Output = STDOUT,
    tagger: Tagger = "context",
    beam: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The beam's width.")] = 16,
    tokenized: Tokenized = False,
    column: Column = None,
    encoding: Encoding = None,
    scheduler: Scheduler = None,
) -> None:
    """Add tokens and senses to rows with text, which may be raw."""
    from lexarbor.senses import tag_file

    with progress("tagging") as advance:
        summary = tag_file(
            model,
            only_input(input, encoding, column),
            output,
            tagger=tagger,
            beam=beam,
            tokenized=tokenized,
            scheduler=scheduler,
            progress=advance,
        )
    finish(summary)


@app.command()
def export(
    model: Model,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Plain, .gz or .xz; - for stdout.")],
    table: Annotated[Literal["senses", "single", "prototypes"], typer.Option(help="Which vectors.")] = "senses",
) -> None:
    """Write the vectors in word2vec's text format, keyed by tag."""
    from lexarbor.senses import load

    load(model).export(output, table)


@app.command()
def evaluate(
    model: Model,
    pairs: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Rated word pairs; may be repeated.")] = None,
    wic: Annotated[Path | None, typer.Option(metavar="FILE", help="An MCL-WiC .data file.")] = None,
    data: Data = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Print similarity, neighbour and word-in-context tables. With no files, on the public Chinese sets."""
    from lexarbor.papers.guo.tables import report
    from lexarbor.senses import load

    rated = list(map(Inputs(encoding, column, *pairs or ()).file, pairs or ()))
    for number, table in enumerate(report(load(model), rated, wic, data)):
        print_table(table.header, table.rows, "\n" * bool(number) + table.title, digits=1)


@ner_app.command("train")
def ner_train(
    model: Model,
    output: Folder,
    input: Labelled = None,
    features: Annotated[Literal["none", "single", "senses"], typer.Option(help="Which vectors.")] = "senses",
    tagger: Tagger = "context",
    dense: Dense = False,
    iterations: Iterations = 60,
    data: Data = None,
    encoding: Encoding = None,
) -> None:
    """Train a CRF on --input, or else on People's Daily."""
    from lexarbor.model_output import check_model_output
    from lexarbor.senses import load, ner

    check_model_output(output, ner.crf.KIND, [input])
    senses, settings = load(model), ner.Settings(features, tagger, dense, iterations)
    labelled = Inputs(encoding, None, input).optional(input)
    sentences = ner.read_labelled(labelled) if labelled else ner.peoples_daily("train", data)
    ner.train(senses, sentences, output, settings, inputs=[input], progress=progress)


@ner_app.command("tag")
def ner_tag(
    model: Annotated[Path, typer.Option(metavar="DIR", help="The folder that `senses ner train` wrote.")],
    input: Input,
    output: Output = STDOUT,
    senses: Annotated[str | None, typer.Option(metavar="DIR", help="Its sense model, if that has moved.")] = None,
    tokenized: Tokenized = False,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Add tokens, labels and entities to rows with text."""
    from lexarbor.senses import load, ner

    recogniser = ner.Recogniser(model, load(senses) if senses else None)
    with progress("tagging") as advance:
        rows = only_input(input, encoding, column)
        summary = ner.tag_file(recogniser, rows, output, tokenized=tokenized, progress=advance)
    finish(summary)


@ner_app.command("evaluate")
def ner_evaluate(
    model: Model,
    train: Labelled = None,
    test: Labelled = None,
    split: Annotated[Literal["valid", "test"], typer.Option(help="Of People's Daily.")] = "test",
    dense: Dense = False,
    iterations: Iterations = 60,
    data: Data = None,
    encoding: Encoding = None,
) -> None:
    """Train CRFs with no vectors, single vectors and senses, and compare them. With no files, on People's Daily."""
    from lexarbor.papers.guo.ner import compare
    from lexarbor.senses import load, ner

    if bool(train) != bool(test):
        raise UsageError("--train and --test go together")
    files, senses = Inputs(encoding, None, train, test), load(model)
    training = ner.read_labelled(files.file(train)) if train else ner.peoples_daily("train", data)
    held_out = ner.read_labelled(files.file(test)) if test else ner.peoples_daily(split, data)
    results = compare(senses, training, held_out, ner.Settings(dense=dense, iterations=iterations), progress)
    rows = [(r.system, r.precision, r.recall, r.f, r.gain, "{:+.2f} to {:+.2f}".format(*r.interval)) for r in results]
    print_table(("system", "P", "R", "F", "gain", "95% interval"), rows, "Named entities")
    accuracies = [(result.system, result.polysemous, result.monosemous) for result in results]
    print_table(("system", "polysemous", "monosemous"), accuracies, "\nAccuracy per token")
