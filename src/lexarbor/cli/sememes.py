"""`lexarbor sememes`."""

import json
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexarbor.cli import common
from lexarbor.cli.common import STDOUT, Column, Data, Encoding, Model, OptionalInput, Output, Scheduler, Seed, Threads
from lexarbor.cli.inputs import Inputs
from lexarbor.errors import UsageError

if TYPE_CHECKING:
    from lexarbor.sememes import Prediction

app = typer.Typer(help="Turn definitions into HowNet sememe trees.")

_KNOWN = typer.Option(metavar="FILE", help="Annotated entries: rows with kdml, HowNet's records or BabelSememe.")
Models = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="DIR", help="Repeat to compare models (default: the bundled one)."),
]
Split = Annotated[str, typer.Option(metavar="NAME", help="valid, test or train.")]
Gold = Annotated[
    Path | None, typer.Option("--input", "-i", metavar="FILE", help="Your gold trees, in place of --split.")
]


@app.command()
def predict(
    definition: Annotated[str | None, typer.Argument(help="One definition, in English or Chinese.")] = None,
    word: Annotated[str, typer.Option(help="The word that it defines; synonyms with commas.")] = "",
    pos: Annotated[str, typer.Option(help="Its part of speech: n, v, a or r.")] = "",
    sememes: Annotated[str, typer.Option(help="Its nodes, separated by spaces: only the structure is predicted.")] = "",
    language: Annotated[str, typer.Option(metavar="TAG", help="Its language, such as en (default: found).")] = "",
    input: OptionalInput = None,
    output: Output = STDOUT,
    known: Annotated[Path | None, _KNOWN] = None,
    top: Annotated[int, typer.Option(min=1, max=20, metavar="K", help="Trees to give, the best and others.")] = 1,
    explain: Annotated[bool, typer.Option("--explain", help="Name the words that support each node.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one definition's result as JSON.")] = False,
    no_base: Annotated[bool, typer.Option("--no-base", help="The network alone, without the bundled lexicon.")] = False,
    model: Model = None,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
    data: Data = None,
    scheduler: Scheduler = None,
) -> None:
    """Draw the tree of one definition, or add kdml and confidence to each row of a file."""
    if (definition is None) == (input is None):
        raise UsageError('give either a "DEFINITION" or --input FILE')
    common.one_blas_thread()
    files = Inputs(encoding, column, input, known)
    from lexarbor.records.row import split_items
    from lexarbor.sememes import api

    if input:
        if word or pos or sememes:
            raise UsageError("with --input, word, pos and sememes are columns of the file, not options")
        with common.progress("predicting") as advance:
            summary = api.predict_file(
                files.file(input),
                output,
                model=model,
                known=files.optional(known),
                language=language,
                top=top,
                explain=explain,
                base=not no_base,
                threads=threads,
                data=data,
                scheduler=scheduler,
                progress=advance,
            )
        return common.finish(summary)
    if output != STDOUT or scheduler:
        raise UsageError("--output and --scheduler go with --input")
    examples = api.read_examples(files.file(known), data=data) if known else []
    answer = api.answerer(model, examples, threads, top, explain, not no_base)
    nodes = tuple(map(str, split_items(sememes)))
    prediction = api.only(answer([api.Entry(definition or "", word, pos, nodes, language=language)]))
    if as_json:
        print(json.dumps(api.columns(prediction, top > 1), ensure_ascii=False))
    else:
        print(common.printable(_shown(prediction)))


def _shown(prediction: "Prediction") -> str:
    from lexarbor.sememes.tree import draw

    if prediction.senses:
        return "\n\n".join(
            f"{number}. {f'({sense.pos}) ' * bool(sense.pos)}{sense.definition}\n{_shown(sense.prediction)}"
            for number, sense in enumerate(prediction.senses, 1)
        )
    drawn = draw(prediction.tree, (f"   ← {', '.join(words)}" if words else "" for words in prediction.support))
    own = f"{drawn}\nkdml: {prediction.kdml}\nconfidence: {prediction.confidence:.2f}"
    return "\n\n".join([own, *map(_shown, prediction.alternatives)])


@app.command()
def annotate(
    known: Annotated[Path, _KNOWN],
    wordnet: Annotated[
        Path, typer.Option(metavar="DIR", help="A folder with data.noun and the rest; `bundled` is WordNet 3.0.")
    ] = Path("bundled"),
    output: Output = STDOUT,
    only: Annotated[Path | None, typer.Option(metavar="FILE", help="Just these synsets, an id a line.")] = None,
    model: Model = None,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Give a tree to each synset of a wordnet that lacks one, using its neighbours' trees."""
    common.one_blas_thread()
    from lexarbor.sememes import annotate

    files = Inputs(encoding, column, known, only)
    with common.progress("annotating") as advance:
        summary = annotate(
            wordnet,
            files.file(known),
            output,
            only=files.optional(only),
            model=model,
            threads=threads,
            progress=advance,
        )
    common.finish(summary)


@app.command()
def train(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")],
    input: Annotated[
        Path | None,
        typer.Option("--input", "-i", "--known", metavar="FILE", help="Annotated entries (default: the public data)."),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="DIR", help="A model to go on from; 'bundled' is the bundled one.")
    ] = None,
    valid: Annotated[Path | None, typer.Option(metavar="FILE", help="Annotated entries to validate on.")] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="lexarbor, or nstg, tstg, tastg, tastg-d, tastg-b, tastg-r.")
    ] = "lexarbor",
    size: Annotated[str, typer.Option(metavar="NAME", help="small, or paper: BERT-base, 8 layers, 8 heads.")] = "small",
    encoder: Annotated[str | None, typer.Option(metavar="NAME", help="A BERT-type folder or repository.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="en or zh (default: that of the data).")] = None,
    minutes: Annotated[float | None, typer.Option(min=0, help="Time budget (default: 15 passes, at most 30).")] = None,
    steps: Annotated[int | None, typer.Option(min=0, help="Step budget; 0 only calibrates --from again.")] = None,
    extras: Annotated[bool, typer.Option("--extras", help="Also learn CC-CEDICT glosses' flat sememes.")] = False,
    silver: Annotated[Path | None, typer.Option(metavar="FILE", help="Also learn from annotate's output.")] = None,
    float_output: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write a float32 copy.")] = None,
    seed: Seed = 0,
    column: Column = None,
    encoding: Encoding = None,
    data: Data = None,
) -> None:
    """Train a model, or fine-tune one with --from. Run the same command again to resume."""
    from lexarbor.sememes import Recipe, train

    files = Inputs(encoding, column, input, valid, silver)
    gold, held_out, guessed = map(files.optional, (input, valid, silver))
    recipe = Recipe(gold, start, held_out, method, size, encoder, language, minutes, steps, extras, guessed, seed)
    train(output, recipe, float_output=float_output, data=data)


@app.command()
def evaluate(
    models: Models = None,
    tasks: Annotated[
        list[str] | None,
        typer.Option(
            "--task",
            metavar="NAME",
            help="Repeatable: definition and restricted (the paper's tables, the default), words, fixed, known, "
            "annotate, wiktionary, chinese, chinese-words, scorp, omw-ja (or he, id, it, ro, sl).",
        ),
    ] = None,
    split: Split = "valid",
    input: Gold = None,
    soft: Annotated[bool, typer.Option("--soft", help="Add Strict with part credit for near sememes.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
    data: Data = None,
) -> None:
    """Score models against gold trees, with 95% bootstrap intervals."""
    from lexarbor.sememes.evaluation import TASKS, evaluate

    tasks = tasks or ["definition", "restricted"]
    gold = Inputs(encoding, column, input).optional(input)
    results = evaluate(models or [None], tasks, split=split, input=gold, soft=soft, data=data, threads=threads)
    if as_json:
        return print("\n".join(json.dumps(asdict(result), ensure_ascii=False) for result in results))
    for task, group in groupby(results, lambda result: result.task):
        found = list(group)
        cells = [[f"{s.mean:.1f} [{s.low:.1f}, {s.high:.1f}]" for s in r.scores.values()] for r in found]
        rows = [
            [r.model, *c, r.calibration_gap, f"{r.confident_quarter:.1f}"] for r, c in zip(found, cells, strict=True)
        ]
        header = ["model", *found[0].scores, "confidence gap", "surest quarter"]
        common.print_table(header, rows, f"{TASKS[task]}; {input or split}, {found[0].rows:,} rows", digits=3)
        print()


@app.command()
def analyze(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML report to write.")],
    models: Models = None,
    split: Split = "valid",
    input: Gold = None,
    threads: Threads = None,
    column: Column = None,
    encoding: Encoding = None,
    data: Data = None,
) -> None:
    """Write a report with the paper's figures 3 to 5 and its case study."""
    from lexarbor.papers.ye.report import analyze

    gold = Inputs(encoding, column, input).optional(input)
    analyze(output, models or [None], split=split, input=gold, data=data, threads=threads)
