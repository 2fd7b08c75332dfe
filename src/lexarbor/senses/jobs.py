"""The jobs that go from files to files. What is slow to import is imported when a job needs it."""

from collections.abc import Callable
from functools import partial

from lexarbor.errors import require
from lexarbor.records import Result, Row, StrPath, Summary, process_rows
from lexarbor.senses.bitext import Bitext
from lexarbor.senses.model import SenseModel, Similarity, load
from lexarbor.senses.options import Options, Tagger
from lexarbor.senses.progress import Progress, no_progress


def train(
    bitext: Bitext,
    output: StrPath,
    options: Options | None = None,
    *,
    links: StrPath | None = None,
    threads: int | None = None,
    keep_stages: bool = False,
    progress: Progress = no_progress,
) -> SenseModel:
    """Find the senses of the source words, and write a model folder. `links` is another aligner's output.

    Finished stages wait in `OUTPUT.stages` until the end, so that the same call resumes a run that was stopped.
    """
    options = options or Options()
    require("senses", "numba", *["sklearn"] * (options.clustering != "average"))
    if options.vectors == "skipgram":
        require("skipgram", "gensim")
    from lexarbor.senses.training import run_training

    run_training(bitext, output, options, links, threads, keep_stages, progress)
    return load(output)


def _comparer(model: StrPath) -> Callable[[list[tuple[str, str]]], list[Result]]:
    compare, unknown = load(model).similarity, dict.fromkeys(Similarity._fields)
    return lambda pairs: [found._asdict() if (found := compare(*pair)) else unknown for pair in pairs]


def _tagger(model: StrPath, tagger: Tagger, beam: int) -> Callable[[list[str | list[str]]], list[Result]]:
    tag = load(model).tag
    return lambda texts: [tagged._asdict() for tagged in tag(texts, tagger, beam)]


def similarity_file(
    model: StrPath, input: StrPath, output: StrPath, *, encoding: str | None = None, scheduler: str | None = None
) -> Summary:
    """Add `max_sim` and `avg_sim` to rows with `word1` and `word2`."""
    opened = load(model)
    return process_rows(
        input,
        output,
        lambda row: (row.require("word1"), row.require("word2")),
        partial(_comparer, opened.folder.resolve()),
        adds=Similarity._fields,
        required=("word1", "word2"),
        encoding=encoding,
        also_reads=opened.files,
        scheduler=scheduler,
    )


def text_of(row: Row, tokenized: bool) -> str | list[str]:
    """A row's `text`: a list of tokens where the file or the user gives it so."""
    text = row.require("text")
    return row.items("text") if isinstance(row.values["text"], list) else text.split() if tokenized else text


def tag_file(
    model: StrPath,
    input: StrPath,
    output: StrPath,
    *,
    tagger: Tagger = "context",
    beam: int = 16,
    tokenized: bool = False,
    encoding: str | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Add `tokens` and `senses` to rows with `text`."""
    opened = load(model)
    return process_rows(
        input,
        output,
        partial(text_of, tokenized=tokenized),
        partial(_tagger, opened.folder.resolve(), tagger, beam),
        adds=("tokens", "senses"),
        required=("text",),
        encoding=encoding,
        also_reads=opened.files,
        scheduler=scheduler,
        progress=progress,
    )
