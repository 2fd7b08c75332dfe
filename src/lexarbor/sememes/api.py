"""Loading a model, and the jobs that the commands do with one."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from lexarbor import methods
from lexarbor.errors import DataError, UsageError
from lexarbor.models import find_model, model_for_workers, read_config
from lexarbor.reading.glossaries import read_glossary, with_list_language
from lexarbor.reading.labels import part_of_speech
from lexarbor.reading.languages import named_language
from lexarbor.reading.texts import MAX_WORDS
from lexarbor.records import Result, Row, StrPath, Summary, process_rows, read_lines, row_writer
from lexarbor.sememes.corpora import read_examples, synset_entry
from lexarbor.sememes.entries import Entry, Example, Prediction, TreePredictor
from lexarbor.sememes.predictor import Predictor
from lexarbor.text import has_han, script_of
from lexarbor.wordnet import read_wordnet, synset_id

KIND = "sememes"
CHUNK_ROWS = 8192
"""Enough that most lengths fill a batch."""


def load(
    model: str | Path | None = None,
    known: StrPath | Sequence[Example] | None = None,
    threads: int | None = None,
    *,
    base: bool = True,
) -> Predictor:
    """The bundled model, or the one in a folder or Hugging Face repository.

    `known` is annotated entries, or a file of them. They improve predictions with no training. With `base`, the
    bundled model also heeds the trees that the bundled lexicon has for an entry's words.
    """
    examples = read_examples(known) if isinstance(known, str | PathLike) else known or ()
    folder, config = open_model(model)
    if config["method"] == "nstg":
        raise UsageError(f"{model} is an NSTG baseline, which takes no known entries and gives no alternatives")
    return Predictor(folder, config, examples, threads=threads, word_trees=_word_trees if base and not model else None)


def _word_trees(entry: Entry, language: str) -> list[list[tuple[str, float]]]:
    """For English and Chinese only: the French "pain" and the Japanese 手紙 are other words."""
    from lexarbor import base

    words, pos = entry.words[:MAX_WORDS], part_of_speech(entry.pos)
    if language != "en":
        words = [word for word in words if language == "zh" and has_han(word)]
    lexicon, found = base.load(), []
    for word in words:
        rows = [sense.row for sense in lexicon.senses(word) if not pos or lexicon.pos(sense.row) in ("", pos)]
        found.append([(kdml, lexicon.confidence(row)) for row in rows if (kdml := lexicon.kdml(row))])
    return list(filter(None, found))


def load_any(model: str | Path | None = None, threads: int | None = None) -> TreePredictor:
    """Like `load`, for a model of any method, the NSTG baseline too. It is the network alone, as scores need."""
    folder, config = open_model(model)
    if config["method"] == "nstg":
        return methods.open_model(config["method"], folder, config, threads)
    return Predictor(folder, config, threads=threads)


def open_model(model: str | Path | None) -> tuple[Path, dict[str, Any]]:
    folder = find_model(model, KIND)
    return folder, read_config(folder, KIND)


_bundled = cache(load)


def predict(
    definition: str,
    word: str = "",
    pos: str = "",
    *,
    language: str = "",
    top: int = 1,
    explain: bool = False,
    base: bool = True,
) -> Prediction:
    """The sememe tree of one definition, by the bundled model. For many, `load().predict` is faster."""
    return only(_bundled(base=base).predict([Entry(definition, word, pos, language=language)], top, explain))


def only(results: Sequence[Prediction | DataError]) -> Prediction:
    if isinstance(result := results[0], DataError):
        raise result
    return result


def answerer(
    model: str | Path | None, known: Sequence[Example], threads: int | None, top: int, explain: bool, base: bool
) -> Callable[[Sequence[Entry]], list[Prediction | DataError]]:
    if known or top > 1 or explain or not model:
        return partial(load(model, known, threads, base=base).predict, top=top, explain=explain)
    return load_any(model, threads).predict


def predict_file(
    input: StrPath,
    output: StrPath,
    *,
    model: str | Path | None = None,
    known: StrPath | None = None,
    language: str = "",
    top: int = 1,
    explain: bool = False,
    base: bool = True,
    threads: int | None = None,
    encoding: str | None = None,
    data: Path | None = None,
    scheduler: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Copy rows with a `definition` to `output`, adding `kdml` and `confidence` (and `alternatives`, `support`).

    A definition that numbers its senses also gets `senses`. A file of words with no definitions gets the words' trees.
    `language` is that of the rows that name none. `base` is as in `load`.
    """
    named_language(language)
    examples = read_examples(known, encoding, data) if known else []
    rows, listed = with_list_language(read_glossary(input, ["id", "pos", "sememes", "language"], encoding))
    return process_rows(
        input,
        output,
        partial(_entry, language=language, listed=listed),
        partial(_column_maker, model_for_workers(model) if scheduler else model, examples, threads, top, explain, base),
        adds=["kdml", "confidence"] + ["alternatives"] * (top > 1) + ["support"] * explain,
        may_add=["senses"],
        rows=rows,
        also_reads=[known],
        scheduler=scheduler,
        chunk_rows=CHUNK_ROWS,
        progress=progress,
    )


def _entry(row: Row, language: str, listed: str) -> Entry:
    definition, nodes = row.require("definition" if "definition" in row.values else "word"), tuple(row.items("sememes"))
    language = row.text("language") or language or (listed if listed and script_of(definition) == "en" else "")
    return Entry(definition, row.text("word"), row.text("pos"), nodes, language=language)


def _column_maker(
    model: str | Path | None, known: Sequence[Example], threads: int | None, top: int, explain: bool, base: bool
) -> Callable[[list[Entry]], list[Result]]:
    answer = answerer(model, known, threads, top, explain, base)
    return lambda entries: [r if isinstance(r, DataError) else columns(r, top > 1) for r in answer(entries)]


def columns(prediction: Prediction, alternatives: bool = False) -> dict[str, Any]:
    """A prediction as plain values."""
    found: dict[str, Any] = {"kdml": prediction.kdml, "confidence": prediction.confidence}
    if alternatives:
        found["alternatives"] = [columns(other) for other in prediction.alternatives]
    if prediction.support:
        nodes = zip(prediction.tree.labels, prediction.support, strict=True)
        found["support"] = [{"node": label, "words": list(words)} for label, words in nodes]
    if prediction.senses:
        found["senses"] = [
            {"definition": sense.definition, "pos": sense.pos, **columns(sense.prediction, alternatives)}
            for sense in prediction.senses
        ]
    return found


def annotate(
    wordnet: StrPath,
    known: StrPath,
    output: StrPath,
    *,
    only: StrPath | None = None,
    model: str | Path | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Write `id`, `kdml` and `confidence` for each synset of a wordnet that `known` has no tree for.

    `only` names a file of ids: just those are predicted, and their own known trees are ignored.
    """
    synsets, summary = read_wordnet(Path(wordnet)), Summary()
    examples = read_examples(known, encoding, synsets=synsets)
    if only:
        wanted = list(_listed_ids(only, encoding))
        hidden = {synset for synset, _ in wanted}
        examples = [example for example in examples if example.entry.id not in hidden]
    else:
        annotated = {example.entry.id for example in examples}
        wanted = [(synset, synset) for synset in synsets if synset not in annotated]
    predictor = Predictor(*open_model(model), examples, synsets, threads)
    with row_writer(output, ["id", "kdml", "confidence"], inputs=[known, only]) as write:
        for start in range(0, len(wanted), CHUNK_ROWS):
            chunk = wanted[start : start + CHUNK_ROWS]
            results = iter(predictor.predict([synset_entry(synsets[s]) for s, _ in chunk if s in synsets]))
            for synset, place in chunk:
                result = next(results) if synset in synsets else DataError(f"the wordnet has no synset {synset}")
                if isinstance(result, DataError):
                    error = summary.fail(DataError(f"{place}: {result}"))
                    write({"id": synset, "kdml": None, "confidence": None, "error": error})
                else:
                    write({"id": synset, **columns(result)})
            summary.rows += len(chunk)
            if progress:
                progress(len(chunk))
    return summary


def _listed_ids(path: StrPath, encoding: str | None) -> Iterable[tuple[str, str]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        row = Row({}, str(path), number)
        if (text := line.strip(' \t,;"')) and text.lower() != "id":
            with row.located():
                yield synset_id(text), row.place
