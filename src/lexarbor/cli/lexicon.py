"""`lexarbor lexicon`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lexarbor
from lexarbor.cli.changes import DryRun, Language, Report, check_report, show_changes, show_outcome
from lexarbor.cli.common import (
    STDOUT,
    Column,
    Data,
    Encoding,
    Model,
    OptionalInput,
    finish,
    note,
    print_table,
    printable,
    progress,
)
from lexarbor.cli.inputs import only_input
from lexarbor.errors import UsageError

if TYPE_CHECKING:
    from lexarbor.lexicon import Lexicon, Sense

app = typer.Typer(help="Query, review, import and export a lexicon.")

MOST_RELATED = 5

File = Annotated[
    Path, typer.Argument(metavar="LEXICON", help="A file made by `grow` or `lexicon import`, or `bundled`.")
]
Rows = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write rows instead: .jsonl, .csv, .tsv, .xlsx, - for stdout."),
]
Pos = Annotated[str, typer.Option("--pos", metavar="POS", help="Only this part of speech: n, v, a or r.")]
Name = Annotated[str, typer.Argument(metavar="ENTRY", help="An id, or a word that has one sense.")]
NoBase = Annotated[bool, typer.Option("--no-base", help="Do not fall back on the bundled lexicon.")]
UseTaxonomy = Annotated[bool, typer.Option("--taxonomy", help="Use HowNet's taxonomy (the `hownet` dataset).")]


def _text(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def _open(
    path: Path, model: str | None = None, taxonomy: bool = False, data: Path | None = None, no_base: bool = False
) -> "Lexicon":
    from lexarbor.lexicon import Lexicon
    from lexarbor.sememes.taxonomy import load_taxonomy

    return Lexicon(path, model=model, taxonomy=load_taxonomy(data) if taxonomy else None, base=not no_base)


@app.command("import")
def import_(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[LEXICON] [FILE]", show_default=False)] = None,
    input: Annotated[Path | None, typer.Option("--input", "-i", metavar="FILE", help="The file to import.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="LEXICON", help="The lexicon.")] = None,
    format: Annotated[
        str | None, _text("--format", "NAME", "skos, owl, obo, lmf, omw, hownet or babelsememe, if not evident.")
    ] = None,
    wordnet: Annotated[
        Path | None, _text("--wordnet", "DIR", "For BabelSememe's words (default: the bundled WordNet 3.0).")
    ] = None,
    language: Language = "",
    dry_run: DryRun = False,
    report: Report = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """Add a vocabulary, HowNet's records, BabelSememe or a table to a lexicon, or apply a corrected export."""
    from lexarbor.lexicon import import_file

    rest = iter(paths or ())
    path, source = output or next(rest, None), input or next(rest, None)
    if not (path and source) or next(rest, None):
        raise UsageError("name one lexicon and one file: lexarbor lexicon import LEXICON --input FILE")
    check_report(report, source, path)
    file = only_input(source, encoding, column)
    outcome = import_file(path, file, format, wordnet=wordnet, language=language, dry_run=dry_run)
    show_outcome(outcome, path, dry_run, report)
    note(outcome)
    finish(outcome)


@app.command()
def export(
    path: File,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file, or - for stdout.")] = STDOUT,
    format: Annotated[
        str | None, _text("--format", "NAME", "skos, owl, obo, lmf, hownet, jsonl, csv, tsv or xlsx.")
    ] = None,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Leave out what waits for review.")] = False,
    trees: Annotated[bool, typer.Option("--trees", help="Add trees to a vocabulary's own concepts too.")] = False,
    source: Annotated[str | None, _text("--source", "NAME", 'The vocabulary to give back; "" for a new file.')] = None,
    licence: Annotated[str, _text("--license", "URL", "The licence that a new file states.")] = "",
    base: Annotated[str, _text("--base", "IRI", "The start of each IRI in a new file.")] = "",
) -> None:
    """Write the lexicon, by default in the format that the extension names.

    In the format of a vocabulary that was imported, the file is that vocabulary with your changes.
    """
    from lexarbor.lexicon import export_lexicon
    from lexarbor.lexicon.store import is_bundled
    from lexarbor.models import WEIGHTS

    with _open(path) as lexicon:
        count = export_lexicon(
            lexicon, output, format, reviewed=reviewed, licence=licence, base=base, trees=trees, source=source
        )
    note(f"{count:,} entries")
    if is_bundled(path):
        note(f"pass them on only with the notices in {WEIGHTS / 'lexicon' / 'NOTICE'}")


@app.command()
def show(
    path: File,
    word: Annotated[str | None, typer.Argument(help="A word, inflected or not, or an id.")] = None,
    pos: Pos = "",
    history: Annotated[bool, typer.Option("--history", help="List each entry's changes too.")] = False,
    no_base: NoBase = False,
    model: Model = None,
    output: Rows = None,
) -> None:
    """Show a word's senses: yours, or else the bundled ones, or else a guess. With no word, count the entries."""
    from lexarbor.lexicon import origin_of

    with _open(path, model, no_base=no_base) as lexicon:
        if word is None:
            counts = [*lexicon.counts().items(), ("all", len(lexicon))]
            return _report(lexicon, ("status", "entries"), counts, output)
        senses = lexicon.lookup(word, pos)
        _note_origin(lexicon, word, origin_of(senses[0]))
        if output:
            return _list(lexicon, senses, output)
        print("\n\n".join(_described(lexicon.holder(sense), sense, history) for sense in senses))


def _note_origin(lexicon: "Lexicon", name: str, origin: str) -> None:
    if origin == "guessed":
        note(f"{name!r} is not in the lexicon; its tree is guessed, predicted from the word alone")
    elif origin == "bundled" and lexicon.base:
        note(f"{name!r} is not in {lexicon.path}; its senses are the bundled lexicon's")


def _described(lexicon: "Lexicon", sense: "Sense", history: bool = False) -> str:
    from lexarbor.lexicon.provenance import decided_by
    from lexarbor.lexicon.report import other_texts
    from lexarbor.sememes.tree import draw

    confidence = "" if sense.confidence is None else f", confidence {sense.confidence:.2f}"
    lines = [
        f"{sense.word}{f' ({sense.pos})' * bool(sense.pos)}  [{sense.id or 'no entry'}: {sense.status}{confidence}]"
    ]
    lines += [sense.definition] * bool(sense.definition)
    for name, text in other_texts(sense).items():
        lines.append(f"{name.partition('@')[2]}: {text if isinstance(text, str) else ', '.join(text)}")
    if sense.source:
        by = decided_by(sense).replace(" ", ", ").replace(":", " by ")
        lines.append(f"from {sense.source}{', deprecated' * sense.deprecated}; {by}")
    for parent in sense.parents:
        chain = [*lexicon.ancestors(parent), lexicon[parent]]
        lines.append(
            "is a: "
            + " < ".join(above.name + " (rejected)" * (above.status == "rejected") for above in reversed(chain))
        )
    for name, ids in sense.relations.items():
        related = ", ".join(dict.fromkeys(other.name for other in lexicon.many(ids[:MOST_RELATED]).values()))
        lines.append(f"{name.replace('_', ' ')}: {related}{', …' * (len(ids) > MOST_RELATED)}")
    lines += [*map(draw, sense.trees), sense.kdml or f"no tree{f': {sense.error}' * bool(sense.error)}"]
    for change in lexicon.history(sense.id) if history else ():
        old = change.before
        was = f"was {old.status}, under {' '.join(old.parents) or 'nothing'}: {old.kdml}" if old else "added"
        lines.append(f"{change.time}  {change.action:6}  {was}")
    return printable("\n".join(lines))


@app.command()
def find(
    path: File,
    text: Annotated[str, typer.Argument(help="Part of a word or definition.", show_default=False)] = "",
    sememe: Annotated[str, _text("--sememe", "NAME", "With this sememe: teach, 教 or teach|教.")] = "",
    role: Annotated[str, _text("--role", "ROLE", "With this role; with --sememe, in which that sememe stands.")] = "",
    head: Annotated[str, _text("--head", "NAME", "With this sememe at the root.")] = "",
    subtree: Annotated[str, _text("--subtree", "KDML", "With this subtree; {*} is any label.")] = "",
    under: Annotated[str, _text("--under", "ENTRY", "Below this id or word in the hierarchy.")] = "",
    status: Annotated[str, _text("--status", "NAME", "predicted, accepted, edited, rejected or imported.")] = "",
    doubtful: Annotated[bool, typer.Option("--doubtful", help="Least confident first.")] = False,
    limit: Annotated[int | None, typer.Option("--limit", min=1, metavar="N", help="At most this many.")] = None,
    no_base: NoBase = False,
    output: Rows = None,
) -> None:
    """List the senses that meet every condition. A word that matches nothing is sought in the bundled lexicon."""
    with _open(path, no_base=no_base) as lexicon:
        wanted: dict[str, Any] = {"text": text, "sememe": sememe, "role": role, "head": head, "subtree": subtree}
        wanted |= {"order": "confidence" if doubtful else "added", "limit": limit}
        found = lexicon.find(**wanted, under=under, status=status)
        if text.strip() and not (found or under or status) and lexicon.base and not lexicon.find(text=text, limit=1):
            found = lexicon.fallback.find(**wanted)
            _note_origin(lexicon, text, "bundled" * bool(found))
        _list(lexicon, found, output)
    if not found:
        note("no entry matches")


@app.command()
def similar(
    path: File,
    word: Annotated[str | None, typer.Argument(help="A word, an id, or KDML.")] = None,
    other: Annotated[str | None, typer.Argument(help="A second one, to compare the two.")] = None,
    top: Annotated[int, typer.Option("--top", min=1, metavar="K", help="How many neighbours.")] = 10,
    pos: Pos = "",
    input: OptionalInput = None,
    senses: Annotated[str | None, _text("--senses", "DIR", "A senses model, whose corpus then counts too.")] = None,
    no_base: NoBase = False,
    taxonomy: UseTaxonomy = False,
    data: Data = None,
    model: Model = None,
    output: Rows = None,
    column: Column = None,
    encoding: Encoding = None,
) -> None:
    """List a word's nearest words, or say how alike two words are, from 0 to 1; or each row's word1 and word2."""
    from lexarbor.lexicon import pairs

    if (word is None) == (input is None):
        raise UsageError("give either one or two words, or --input FILE with the columns word1 and word2")
    if senses and word is not None and other is None:
        raise UsageError("--senses goes with two words, or with --input")
    corpus = lexarbor.senses.load(senses) if senses else None
    with _open(path, model, taxonomy, data, no_base) as lexicon:
        if input:
            with progress("comparing") as advance:
                file = only_input(input, encoding, column)
                summary = pairs.similarity_file(lexicon, file, output or STDOUT, senses=corpus, progress=advance)
            return finish(summary)
        assert word is not None
        for name in filter(None, (word, other)):
            _note_origin(lexicon, name, lexicon.origin(name, pos))
        if other is None:
            near = lexicon.nearest(word, top, pos)
            rows = [(n.similarity, n.sense.id, n.sense.word, n.sense.kdml) for n in near]
            _report(lexicon, ("similarity", "id", "word", "kdml"), rows, output)
        elif output:
            added = pairs.compared(lexicon, word, other, corpus)
            _report(lexicon, (*pairs.WORDS, *added), [(word, other, *added.values())], output)
        else:
            print(f"{lexicon.similarity(word, other, corpus):.4f}")


@app.command()
def related(
    path: File,
    sememe: Annotated[str, typer.Argument(help="teach, 教 or teach|教.")],
    taxonomy: UseTaxonomy = False,
    data: Data = None,
    output: Rows = None,
) -> None:
    """List a sememe's relations: its roles in the lexicon's trees, and with --taxonomy HowNet's own."""
    from lexarbor.lexicon import hownet_relations

    rows: list[Sequence[Any]] = [(*triple, None) for triple in (hownet_relations(sememe, data) if taxonomy else ())]
    with _open(path) as lexicon:
        rows += [(*triple, count) for triple, count in lexicon.links(sememe).most_common()]
        _report(lexicon, ("from", "relation", "to", "entries"), rows, output)


@app.command()
def edit(
    path: File,
    entry: Name,
    status: Annotated[
        str | None, _text("--status", "NAME", "accepted, rejected, or predicted to review again.")
    ] = None,
    kdml: Annotated[str | None, _text("--kdml", "KDML", "The new tree.")] = None,
    word: Annotated[str | None, _text("--word", "WORDS", "The new words, with commas between.")] = None,
    pos: Annotated[str | None, _text("--pos", "POS", "The new part of speech.")] = None,
    definition: Annotated[str | None, _text("--definition", "TEXT", "The new definition.")] = None,
    language: Annotated[str | None, _text("--language", "TAG", "The language that its texts are in.")] = None,
    parent: Annotated[
        list[str] | None, _text("--parent", "ENTRY", 'A new parent; repeat for more, "" for none.')
    ] = None,
) -> None:
    """Accept, reject, correct or move an entry."""
    with _open(path) as lexicon:
        parents = [lexicon.entry(name).id for name in parent if name] if parent else None
        sense = lexicon.update(
            lexicon.entry(entry).id,
            status=status,
            kdml=kdml,
            words=word,
            pos=pos,
            definition=definition,
            parents=parents,
            language=language,
        )
        print(_described(lexicon, sense))


@app.command()
def undo(
    path: File,
    entry: Annotated[str | None, typer.Argument(help="An id, or a word that has one sense.")] = None,
    run: Annotated[str | None, _text("--run", "N", 'Undo the latest import or grow: its number, or "last".')] = None,
    dry_run: DryRun = False,
    report: Report = None,
) -> None:
    """Take back the latest decision on an entry, or a whole import or grow."""
    from lexarbor.lexicon import Lexicon
    from lexarbor.lexicon.report import write_report

    if (entry is None) == (run is None) or not (run in (None, "last") or str(run).isdecimal()):
        raise UsageError("name an entry, or add --run last to undo the latest import or grow")
    check_report(report, path)
    with Lexicon(path, scratch=dry_run) as lexicon:
        if entry is not None:
            before = lexicon.entry(entry)
            after = lexicon.undo(before.id)
            if report:
                return write_report(report, lexicon.described([(before, after)]))
            return print(_described(lexicon, after))
        outcome = lexicon.undo_run(None if run == "last" else int(str(run)))
    show_outcome(outcome, path, dry_run, report)
    note(f"{outcome.removed:,} entries removed, {outcome.updated:,} changed back")


@app.command()
def log(
    path: File,
    run: Annotated[int | None, typer.Argument(min=1, max=2**62, help="A run's number, to list its changes.")] = None,
    output: Rows = None,
) -> None:
    """List the imports and grows, or what one of them changed."""
    from lexarbor.lexicon.report import write_report

    with _open(path) as lexicon:
        if run is None:
            runs = [(r.number, r.time, r.action, r.file, r.entries, "undone" * r.undone) for r in lexicon.runs()]
            _report(lexicon, ("run", "time", "action", "file", "entries", "state"), runs, output)
        elif output:
            write_report(output, lexicon.differences(run))
        else:
            show_changes(lexicon.differences(run))


@app.command()
def compact(path: File) -> None:
    """Make the file smaller by dropping what the models have read. The next grow reads it again."""
    with _open(path) as lexicon:
        lexicon.compact()


def _list(lexicon: "Lexicon", senses: list["Sense"], output: Path | None) -> None:
    from lexarbor.lexicon import origin_of
    from lexarbor.lexicon.exporting import write_table
    from lexarbor.records import check_output

    if output:
        check_output(output, [lexicon.path])
        marked = [s if origin_of(s) == "own" else replace(s, extra={"origin": origin_of(s)}) for s in senses]
        write_table(lexicon.holder(senses[0]) if senses else lexicon, marked, output)
    else:
        rows = [(sense.id, sense.word, sense.status, sense.confidence, sense.kdml) for sense in senses]
        print_table(("id", "word", "status", "confidence", "kdml"), rows)


def _report(lexicon: "Lexicon", header: Sequence[str], rows: Sequence[Sequence[Any]], output: Path | None) -> None:
    from lexarbor.records import write_rows

    if output:
        write_rows(output, (dict(zip(header, row, strict=True)) for row in rows), header, inputs=[lexicon.path])
    else:
        print_table(header, rows)
