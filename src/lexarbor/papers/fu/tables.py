"""The slides' comparison of methods, on Chinese and on English pairs."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lexarbor.corpora import hypernymy
from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.datasets import dataset_dir
from lexarbor.errors import require
from lexarbor.hierarchy.evaluation import Table
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms, as_terms
from lexarbor.hierarchy.metrics import average_precision, decision_scores
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.protocol import PairScorer
from lexarbor.hierarchy.terms import Term, spelling
from lexarbor.hierarchy.thesaurus import Thesaurus, read_categories, read_cilin, read_thesaurus
from lexarbor.papers.fu import plots, projection
from lexarbor.papers.fu.conditions import Transitive
from lexarbor.papers.fu.corpus import Corpus
from lexarbor.papers.fu.inclusion import Inclusion, bal_ap_inc, inv_cl, profiles
from lexarbor.papers.fu.patterns import Hearst, Meetings, Mine, MinedCandidates, Snow
from lexarbor.papers.fu.vectors import read_vectors, skip_gram
from lexarbor.records import StrPath, read_lines

TRAINING_PAIRS = 15_000
"""Of each kind, direct and indirect. The paper had 15,247 in all."""

Methods = dict[str, PairScorer | None]
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    data: StrPath | None = None
    slides: bool = True
    """Whether to run the slides' methods, which read a corpus and take minutes."""
    vectors: StrPath | None = None
    categories: StrPath | None = None
    plots: Path | None = None
    seed: int = 0


class Slides:
    """All that the slides' methods take from a corpus and a thesaurus. No pair of `listed` is trained on."""

    def __init__(self, lines: Iterable[str], thesaurus: Thesaurus, listed: set[Pair], options: Options) -> None:
        terms, rng = {word for pair in listed for word in pair}, np.random.default_rng(options.seed)
        log.info("reading the corpus")
        corpus = Corpus.of(lines, terms)
        self.size, self.thesaurus = int(corpus.counts[1:].sum()), thesaurus
        self.wikipedia = read_categories(options.categories, thesaurus) if options.categories else None
        self.meetings, self.mine, self.profiles = Meetings(corpus, listed), Mine(corpus, terms), profiles(corpus, terms)
        log.info("fitting vectors and projections")
        self.vectors = read_vectors(options.vectors) if options.vectors else skip_gram(corpus, seed=options.seed)
        barred, kinds = {(spelling(x), spelling(y)) for x, y in listed}, []
        for pairs in thesaurus.training_pairs(lambda word: self.vectors.rows([word])[0] >= 0):
            usable = [pair for pair in pairs if pair not in barred]
            kinds.append([usable[i] for i in rng.permutation(len(usable))[:TRAINING_PAIRS]])
        self.direct, self.indirect = kinds
        self.uniform = projection.uniform(self.vectors, self.direct, self.indirect)
        self.piecewise = projection.piecewise(self.vectors, self.direct, self.indirect, options.seed)

    def methods(self, training: Labelled) -> Methods:
        """The slides' rows, in their order. `training` trains the two classifiers and sets every threshold."""
        hearst, embedding = Hearst(self.meetings), projection.best(self.piecewise, training)
        return {
            "thesaurus": self.thesaurus,
            "Wikipedia + thesaurus": self.wikipedia,
            "Hearst patterns": hearst,
            "Snow's classifier": Recentred.tuned(Snow(self.meetings, training), training),
            "balAPinc": Recentred.tuned(Inclusion(self.profiles, bal_ap_inc), training),
            "invCL": Recentred.tuned(Inclusion(self.profiles, inv_cl), training),
            "mined candidates": Recentred.tuned(MinedCandidates(self.mine, hearst, training), training),
            "offsets": projection.best([replace(fitted, maps=None) for fitted in self.piecewise], training),
            "uniform projection": self.uniform.tuned(training)[1],
            "piecewise projection, no transitivity": embedding,
            "piecewise projection": Transitive(embedding),
            "piecewise + thesaurus": Transitive(embedding, self.thesaurus),
            "piecewise + Wikipedia + thesaurus": self.wikipedia and Transitive(embedding, self.wikipedia),
        }

    def notes(self) -> list[str]:
        notes = [f"The corpus has {self.size / 1e6:.0f}M tokens, far fewer than the paper's 780M."]
        return notes + ["The Wikipedia rows are not measured: they need --categories."] * (not self.wikipedia)


def _measures(scores: np.ndarray, labels: np.ndarray) -> list[float]:
    """P, R, F, coverage and AP. A pair that a method does not cover counts as a no, and ranks last."""
    found = [
        *decision_scores(scores >= 0.5, labels),
        float(np.mean(~np.isnan(scores))),
        average_precision(scores, labels),
    ]
    return [100 * value for value in found]


def _run(
    splits: Iterable[tuple[Labelled, Sequence[tuple[Pair, bool]]]],
    methods: Callable[[Labelled], Methods],
    slides: Slides | None,
    name: str,
    folder: Path | None,
) -> dict[str, np.ndarray | None]:
    """Each method's measures, a row for each (training, test) split."""
    scored: dict[str, list[np.ndarray]] = {}
    labels = []
    for training, test in splits:
        pairs = [(Term(x), Term(y)) for (x, y), _ in test]
        labels.append(np.array([label for _, label in test]))
        everything = (slides.methods(training) if slides else {}) | {
            "remembered hypernyms": Recentred.tuned(RememberedHypernyms(training), training)
        }
        for method, scorer in (everything | methods(training)).items():
            scored.setdefault(method, []).extend([scorer.score(pairs)] if scorer else [])
    if folder:
        pooled = {method: np.concatenate(parts) for method, parts in scored.items() if parts}
        plots.plot_curves(pooled, np.concatenate(labels), f"{name}: all test pairs", folder / f"{name}-curves.svg")
        if slides:
            plots.plot_offsets(slides.vectors, slides.direct, folder / f"{name}-offsets.svg")
    return {
        method: np.array(list(map(_measures, parts, labels))) if parts else None for method, parts in scored.items()
    }


def _check(options: Options) -> None:
    require("train", *("sklearn",) * options.slides, *("matplotlib",) * bool(options.plots))
    if options.slides and not options.vectors:
        require("skipgram", "gensim")


def _chinese_text(data: StrPath | None) -> Iterator[str]:
    for line in read_lines(dataset_dir("peoples-daily", data) / "199801.txt.xz", "gb18030"):
        yield " ".join(token.split("/")[0].lstrip("[") for token in line.split()[1:]) + " ."
    yield from (f"{line} ." for line in read_lines(dataset_dir("tvsub", data) / "train.zh.xz"))


def fd(scorer: PairScorer, options: Options) -> Table:
    """Each fold is the test once, and the other four are the training and development data."""
    _check(options)
    folds, slides = hypernymy.fd(dataset_dir("fd", options.data)), None
    if options.slides:
        cilin = read_cilin(dataset_dir("cilin", options.data) / "new_cilin.txt", "gb18030")
        slides = Slides(_chinese_text(options.data), cilin, {pair for fold in folds for pair in fold}, options)

    def methods(training: Labelled) -> Methods:
        found: Methods = {}
        if slides:
            own = projection.piecewise(
                slides.vectors, [pair for pair, yes in training.items() if yes], [], options.seed
            )
            found["piecewise, fitted to the folds"] = Transitive(projection.best(own, training))
        found |= {"model": scorer, "model, threshold tuned": Recentred.tuned(scorer, training)}
        if options.slides and isinstance(scorer, NeuralScorer):
            require("train", "torch")
            from lexarbor.hierarchy.training.adapting import adapt

            found["model, trained on the folds"] = adapt(
                scorer, labelled=dict(zip(as_terms(training), training.values(), strict=True)), seed=options.seed
            )
        return found

    splits = [
        ({p: yes for other in folds if other is not fold for p, yes in other.items()}, list(fold.items()))
        for fold in folds
    ]
    results = _run(splits, methods, slides, "fd", options.plots)
    table = Table(
        f"fd: mean of five folds, {sum(map(len, folds)):,} pairs", ["method", "P", "R", "F", "coverage", "AP"], []
    )
    table.rows = [[name, *([None] * 5 if rows is None else rows.mean(0).tolist())] for name, rows in results.items()]
    table.notes = [*(slides.notes() if slides else []), "The folds share their terms, though not their pairs."]
    table.notes.append("This is no clean test of the bundled model: its graphs hold 322 of the 728 true pairs.")
    return table


def hypernymysuite(scorer: PairScorer, options: Options) -> Table:
    """Each set's `val` fold is its training and development data, and its `test` fold is scored."""
    _check(options)
    folder, slides = dataset_dir("hypernymysuite", options.data), None
    splits = [
        (dict(hypernymy.hypernymysuite(folder, name, "val")), hypernymy.hypernymysuite(folder, name, "test"))
        for name in hypernymy.SUITE
    ]
    if options.slides:
        lines = read_lines(dataset_dir("simplewiki", options.data) / "articles.txt.xz")
        listed = {pair for training, test in splits for pair in (*training, *dict(test))}
        wordnet = read_thesaurus(dataset_dir("wordnet-3.0", options.data))
        slides = Slides((line for line in lines if not line.startswith(("<doc", "</doc"))), wordnet, listed, options)

    def methods(training: Labelled) -> Methods:
        return {"model": scorer, "model, threshold tuned": Recentred.tuned(scorer, training)}

    header = ["method", "P", "R", "F", "coverage", "AP", *(name.upper() for name in hypernymy.SUITE)]
    table = Table("hypernymysuite test: means over the five sets, then each set's AP", header, [])
    for name, rows in _run(splits, methods, slides, "hypernymysuite", options.plots).items():
        table.rows.append([name, *([None] * 10 if rows is None else [*rows.mean(0).tolist(), *rows[:, -1].tolist()])])
    table.notes = ["The bundled model was not trained on these pairs, but it saw most of their terms."]
    if slides:
        table.notes += [*slides.notes(), "The thesaurus is WordNet, from which most of the labels were taken."]
    return table
