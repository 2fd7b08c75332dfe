"""Scoring models against gold trees: the paper's tables, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from lexarbor.corpora import dictionaries
from lexarbor.corpora.omw import DEFINED, omw
from lexarbor.errors import DataError, UsageError
from lexarbor.records import StrPath
from lexarbor.sememes import metrics
from lexarbor.sememes.api import load_any, open_model
from lexarbor.sememes.corpora import babelsememe, cwn_definitions, read_examples, redefined, synset_entry, wordnet
from lexarbor.sememes.entries import Entry, Example, Prediction, TreePredictor
from lexarbor.sememes.predictor import Predictor
from lexarbor.sememes.taxonomy import load_taxonomy
from lexarbor.sememes.tree import Tree, chinese_names

TASKS = {
    "definition": "definition only (the paper's table 1)",
    "restricted": "definition only, vocabulary limited to the gold labels, two nodes or more (the paper's table 2)",
    "words": "definition, words and part of speech",
    "fixed": "definition and fixed nodes, two nodes or more",
    "known": "definition, words and part of speech, with the train split as --known",
    "annotate": "annotate: the wordnet and the train split's trees",
    "chinese": "Chinese definitions (cwn-definitions, less those seen in its train split), F1 of the sememe set",
    "chinese-words": "the same Chinese definitions with their words",
    "scorp": "a printed Chinese dictionary's definitions (scorp), F1 of the sememe set",
    "wiktionary": "Wiktionary's definitions of the synsets, with the word and part of speech",
    **{f"omw-{code}": f"the definitions of the {code} wordnet, with no language named" for code in DEFINED},
}
ON_ANY_FILE = ("definition", "restricted", "words", "fixed")
RESAMPLES = 1000
_NO_ANSWER = Prediction(Tree("none"), 0.0)


@dataclass(frozen=True)
class Score:
    """A mean and its 95% bootstrap interval, from 0 to 100."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Sequence[float] | np.ndarray) -> "Score":
        scaled, rng = 100 * np.asarray(values), np.random.default_rng(0)
        means = [rng.choice(scaled, len(scaled)).mean() for _ in range(RESAMPLES)]
        return cls(float(scaled.mean()), *np.percentile(means, [2.5, 97.5]).tolist())


@dataclass(frozen=True)
class Evaluation:
    model: str
    task: str
    rows: int
    scores: dict[str, Score]
    calibration_gap: float
    """The mean gap between confidence and score over ten equal-count bins, from 0 to 1."""
    confident_quarter: float
    """The score of the most confident quarter, from 0 to 100."""


def evaluate(
    models: Sequence[str | Path | None] = (None,),
    tasks: Sequence[str] = ("definition",),
    *,
    split: str = "valid",
    input: StrPath | None = None,
    soft: bool = False,
    data: Path | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> list[Evaluation]:
    """Score each model on each of `TASKS`, on a split of the public data or on the annotated file `input`.

    `soft` adds Strict with part credit through HowNet's taxonomy.
    """
    for task in tasks:
        if task not in TASKS:
            raise UsageError(f"no task is named {task!r}; there are {', '.join(TASKS)}")
        if input and task not in ON_ANY_FILE:
            raise UsageError(f"the task {task} runs on the public data, not on --input")
    measures = dict(metrics.METRICS)
    if soft:
        measures["Soft"] = partial(metrics.soft, similarity=load_taxonomy(data).similarity)
    results = []
    for task in tasks:
        for model in models:
            name = Path(model).name if model else "bundled"
            if task in ("known", "annotate"):
                synsets = wordnet(data) if task == "annotate" else None
                predictor: TreePredictor = Predictor(*open_model(model), babelsememe("train", data), synsets, threads)
            else:
                predictor = load_any(model, threads)
            if task.startswith("chinese") or task == "scorp":
                results.append(_chinese(name, task, predictor, _sememe_sets(task, split, data)))
            elif task == "wiktionary" or task.startswith("omw-"):
                entries = dictionaries.wiktionary(data) if task == "wiktionary" else omw(task[-2:], data)
                results.append(_trees(name, task, predictor, redefined(split, entries, data), measures))
            else:
                examples = gold_examples(split, input, encoding, data)
                results.append(_trees(name, task, predictor, examples, measures))
    return results


def gold_examples(split: str, input: StrPath | None, encoding: str | None, data: Path | None) -> list[Example]:
    return read_examples(input, encoding, data) if input else babelsememe(split, data)


def predictions(predictor: TreePredictor, entries: Sequence[Entry], restricted: bool = False) -> list[Prediction]:
    """A score over only the rows that went well would flatter, so a row that fails stops the evaluation."""
    if not entries:
        raise DataError("there are no rows to score")
    results = predictor.predict(entries, restricted=restricted)
    for entry, result in zip(entries, results, strict=True):
        if isinstance(result, DataError):
            raise DataError(f"{entry.place or entry.id or entry.definition}: {result}")
    return [result for result in results if isinstance(result, Prediction)]


def _answers(predictor: TreePredictor, entries: Sequence[Entry], task: str) -> list[Prediction]:
    """Other dictionaries have rows that define nothing, or that the model refuses. Those score 0."""
    if task in ON_ANY_FILE or not entries:
        return predictions(predictor, entries, task == "restricted")
    return [found if isinstance(found, Prediction) else _NO_ANSWER for found in predictor.predict(entries)]


def task_entry(example: Example, task: str) -> Entry:
    if task in ("words", "known", "annotate", "wiktionary"):
        return example.entry
    nodes = tuple(example.tree.labels) if task in ("restricted", "fixed") else ()
    return replace(example.entry, word="", pos="", sememes=nodes)


def _sememe_sets(task: str, split: str, data: Path | None) -> list[tuple[Entry, frozenset[str]]]:
    if task == "scorp":
        return [(synset_entry(entry), entry.sememes) for entry in dictionaries.scorp(data, split)]
    return cwn_definitions(split, data)


def _trees(
    name: str,
    task: str,
    predictor: TreePredictor,
    examples: Sequence[Example],
    measures: dict[str, Callable[[Tree, Tree], float]],
) -> Evaluation:
    examples = [example for example in examples if example.tree.children or task not in ("restricted", "fixed")]
    found = _answers(predictor, [task_entry(example, task) for example in examples], task)
    pairs = [(prediction.tree, example.tree) for prediction, example in zip(found, examples, strict=True)]
    values = {label: [measure(*pair) for pair in pairs] for label, measure in measures.items()}
    return _summary(name, task, found, values, "Strict")


def _chinese(
    name: str, task: str, predictor: TreePredictor, rows: Sequence[tuple[Entry, frozenset[str]]]
) -> Evaluation:
    found = _answers(
        predictor, [entry if task == "chinese-words" else Entry(entry.definition) for entry, _ in rows], task
    )
    values = [metrics.f1(chinese_names(p.tree), names) for p, (_, names) in zip(found, rows, strict=True)]
    return _summary(name, task, found, {"Set F1": values}, "Set F1")


def _summary(
    name: str, task: str, found: Sequence[Prediction], values: dict[str, list[float]], main: str
) -> Evaluation:
    confidence, score = np.array([prediction.confidence for prediction in found]), np.array(values[main])
    order = np.argsort(-confidence, kind="stable")
    gaps = [abs(confidence[rows].mean() - score[rows].mean()) for rows in np.array_split(order, min(10, len(order)))]
    quarter = 100 * score[order[: max(1, len(order) // 4)]].mean()
    scores = {label: Score.of(column) for label, column in values.items()}
    return Evaluation(name, task, len(found), scores, float(np.mean(gaps)), float(quarter))
