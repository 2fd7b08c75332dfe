"""The paper's comparison of methods, on Chinese and on English pairs."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from lexarbor.corpora import hypernymy, texts
from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.corpora.wordnet import wordnet_folder
from lexarbor.datasets import dataset_dir
from lexarbor.errors import require
from lexarbor.hierarchy.evaluation import Table
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms, as_terms
from lexarbor.hierarchy.metrics import average_precision, decision_scores
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.protocol import IS_A, PairScorer
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.thesaurus import Thesaurus, read_categories, read_cilin, read_thesaurus
from lexarbor.papers.fu import plots, projection
from lexarbor.papers.fu.conditions import Transitive
from lexarbor.papers.fu.contrast import cross_fit
from lexarbor.papers.fu.corpus import Corpus
from lexarbor.papers.fu.inclusion import Inclusion, bal_ap_inc, inv_cl, profiles
from lexarbor.papers.fu.pairs import joined, training_pairs, with_label
from lexarbor.papers.fu.patterns import Hearst, Meetings, Mine, MinedCandidates, Snow
from lexarbor.papers.fu.vectors import Vectors, open_vectors, skip_gram
from lexarbor.records import StrPath

TRAINING_PAIRS = 15_000
"""Of each kind, direct and indirect. The paper had 15,247 in all."""
DEVELOPMENT_FOLDS = 4
MEASURES = ["P", "R", "F", "coverage", "AP"]

Methods = dict[str, PairScorer | None]
"""None for a row that is not measured."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    data: StrPath | None = None
    slides: bool = True
    """Whether to run the methods that read a corpus, which takes minutes."""
    vectors: StrPath | None = None
    """A file, or "bundled". Without it, projections use skip-gram on the corpus."""
    categories: StrPath | None = None
    plots: Path | None = None
    seed: int = 0


@dataclass(frozen=True)
class Split:
    """What is fitted to `training` has its threshold set on `tuning`. Other methods tune on all of `development`."""

    folds: list[Labelled]
    test: list[tuple[Pair, bool]]

    @property
    def tuning(self) -> Labelled:
        return self.folds[0]

    @property
    def training(self) -> Labelled:
        return joined(self.folds[1:])

    @property
    def development(self) -> Labelled:
        return joined(self.folds)


class CorpusBaselines:
    """The methods that count in a corpus. `listed` are the pairs that they will be asked about."""

    def __init__(self, corpus: Corpus, listed: set[Pair]) -> None:
        terms = {word for pair in listed for word in pair}
        self.meetings, self.mine, self.profiles = Meetings(corpus, listed), Mine(corpus, terms), profiles(corpus, terms)

    def methods(self, split: Split) -> Methods:
        hearst = Hearst(self.meetings)
        return {
            "Hearst patterns": hearst,
            "Snow's classifier": Recentred.tuned(Snow(self.meetings, split.training), split.tuning),
            "balAPinc": Recentred.tuned(Inclusion(self.profiles, bal_ap_inc), split.development),
            "invCL": Recentred.tuned(Inclusion(self.profiles, inv_cl), split.development),
            "mined candidates": Recentred.tuned(MinedCandidates(self.mine, hearst, split.training), split.tuning),
        }


class Projections:
    """The paper's method, fitted to a thesaurus less the `listed` pairs, and fitted to a split's own pairs."""

    def __init__(self, vectors: Vectors, thesaurus: Thesaurus, listed: set[Pair], options: Options) -> None:
        self.vectors, self.thesaurus, self.seed = vectors, thesaurus, options.seed
        self.wikipedia = read_categories(options.categories, thesaurus) if options.categories else None
        barred, rng, kinds = {(spelling(x), spelling(y)) for x, y in listed}, np.random.default_rng(self.seed), []
        for pairs in training_pairs(thesaurus, vectors):
            usable = [pair for pair in pairs if pair not in barred]
            kinds.append([usable[i] for i in rng.permutation(len(usable))[:TRAINING_PAIRS]])
        self.direct, indirect = kinds
        self.uniform = projection.uniform(vectors, self.direct, indirect)
        self.piecewise = projection.piecewise(vectors, self.direct, indirect, self.seed)

    def methods(self, split: Split) -> Methods:
        return self._from_thesaurus(split.development) | self._from_folds(split)

    def _from_thesaurus(self, tuning: Labelled) -> Methods:
        piecewise = projection.best(self.piecewise, tuning)
        return {
            "thesaurus": self.thesaurus,
            "Wikipedia + thesaurus": self.wikipedia,
            "offsets": projection.best((replace(fitted, maps=None) for fitted in self.piecewise), tuning),
            "uniform projection": projection.best(self.uniform, tuning),
            "piecewise projection, no transitivity": piecewise,
            "piecewise projection": Transitive(piecewise),
            "piecewise + thesaurus": Transitive(piecewise, self.thesaurus),
            "piecewise + Wikipedia + thesaurus": self.wikipedia and Transitive(piecewise, self.wikipedia),
        }

    def _from_folds(self, split: Split) -> Methods:
        true, tuning = with_label(split.training, True), split.tuning
        counts = [count for count, _ in projection.CLUSTER_CHOICES]
        fitted = {count: projection.fit(self.vectors, [true], [count], self.seed) for count in counts}
        piecewise = projection.best((one for some in fitted.values() for one in some), tuning)
        return {
            "folds: uniform": projection.best(projection.uniform(self.vectors, true), tuning),
            **{f"folds: {count} clusters": projection.best(some, tuning) for count, some in fitted.items()},
            "folds: piecewise, no transitivity": piecewise,
            "folds: piecewise": Transitive(piecewise),
            "folds: false pairs too, cross-fitted": cross_fit(self.vectors, split.folds, self.seed),
        }


def _measures(scores: np.ndarray, labels: np.ndarray) -> list[float]:
    """The `MEASURES`. A pair that a method does not cover counts as a no, and ranks last."""
    coverage = float(np.mean(~np.isnan(scores)))
    return [100 * x for x in (*decision_scores(scores >= IS_A, labels), coverage, average_precision(scores, labels))]


def _compare(
    name: str,
    splits: Sequence[Split],
    lines: Iterable[str],
    thesaurus: Callable[[], Thesaurus],
    models: Callable[[Split], Methods],
    options: Options,
) -> tuple[dict[str, np.ndarray | None], list[str]]:
    """Each method's `MEASURES`, a row a split; and notes on them."""
    require("train", *("sklearn",) * bool(options.slides or options.vectors), *("matplotlib",) * bool(options.plots))
    if options.slides and not options.vectors:
        require("skipgram", "gensim")
    listed = {pair for split in splits for pair in (*split.development, *dict(split.test))}
    terms, sources, notes = {word for pair in listed for word in pair}, list[Callable[[Split], Methods]](), []
    vectors = open_vectors(options.vectors, terms) if options.vectors else None
    if options.slides:
        log.info("reading the corpus")
        corpus = Corpus.of(lines, terms)
        sources.append(CorpusBaselines(corpus, listed).methods)
        vectors = vectors or skip_gram(corpus, seed=options.seed)
        notes.append(f"The corpus has {corpus.counts[1:].sum() / 1e6:.0f}M tokens, far fewer than the paper's 780M.")
    if vectors:
        log.info("fitting projections")
        sources.append((projections := Projections(vectors, thesaurus(), listed, options)).methods)
        notes.append("Projections are fitted to the thesaurus, or where marked to the benchmark's own folds.")
        notes += ["The Wikipedia rows are not measured: they need --categories."] * (not options.categories)
        if options.plots:
            plots.plot_offsets(vectors, projections.direct, options.plots / f"{name}-offsets.svg")

    scored: dict[str, list[np.ndarray]] = {}
    labels = [np.array([label for _, label in split.test]) for split in splits]
    for split in splits:
        pairs = as_terms(pair for pair, _ in split.test)
        for source in (*sources, _remembered, models):
            for method, scorer in source(split).items():
                scored.setdefault(method, []).extend([scorer.score(pairs)] if scorer else [])
    if options.plots:
        pooled = {method: np.concatenate(parts) for method, parts in scored.items() if parts}
        picture = options.plots / f"{name}-curves.svg"
        plots.plot_curves(pooled, np.concatenate(labels), f"{name}: all test pairs", picture)
    measures = {method: list(map(_measures, parts, labels)) for method, parts in scored.items()}
    return {method: np.array(rows) if rows else None for method, rows in measures.items()}, notes


def _remembered(split: Split) -> Methods:
    return {"remembered hypernyms": Recentred.tuned(RememberedHypernyms(split.development), split.development)}


def _model(scorer: PairScorer, split: Split) -> Methods:
    return {"model": scorer, "model, threshold tuned": Recentred.tuned(scorer, split.development)}


def _chinese_text(data: StrPath | None) -> Iterator[str]:
    yield from (" ".join(word.text for word in words) + " ." for _, words in texts.peoples_daily(data))
    yield from (f"{line} ." for line in texts.subtitles("zh", data))


def fd(scorer: PairScorer, options: Options) -> Table:
    """Each fold is the test once. The next is the tuning fold, and the other three are for training."""
    folds = hypernymy.fd(dataset_dir("fd", options.data))
    splits = [Split(folds[i + 1 :] + folds[:i], list(fold.items())) for i, fold in enumerate(folds)]

    def cilin() -> Thesaurus:
        return read_cilin(dataset_dir("cilin", options.data) / "new_cilin.txt", "gb18030")

    def models(split: Split) -> Methods:
        found = _model(scorer, split)
        if options.slides and isinstance(scorer, NeuralScorer):
            require("train", "torch")
            from lexarbor.hierarchy.training.adapting import adapt

            labelled = dict(zip(as_terms(split.development), split.development.values(), strict=True))
            found["model, trained on the folds"] = adapt(scorer, labelled=labelled, seed=options.seed)
        return found

    results, notes = _compare("fd", splits, _chinese_text(options.data), cilin, models, options)
    table = Table(f"fd: mean of five folds, {sum(map(len, folds)):,} pairs", ["method", *MEASURES], [], notes)
    table.rows = [[name, *([None] * 5 if rows is None else rows.mean(0).tolist())] for name, rows in results.items()]
    notes.append("The folds share their terms, though not their pairs.")
    notes.append("This is no clean test of the bundled model: its graphs hold 322 of the 728 true pairs.")
    return table


def hypernymysuite(scorer: PairScorer, options: Options) -> Table:
    """Each set's `val` fold is its development data, and its `test` fold is scored."""
    folder, splits = dataset_dir("hypernymysuite", options.data), []
    for name in hypernymy.SUITE:
        development = list(dict(hypernymy.hypernymysuite(folder, name, "val")).items())
        folds = [dict(development[i::DEVELOPMENT_FOLDS]) for i in range(DEVELOPMENT_FOLDS)]
        splits.append(Split(folds, hypernymy.hypernymysuite(folder, name, "test")))

    def wordnet() -> Thesaurus:
        return read_thesaurus(wordnet_folder(options.data))

    lines = (line for line in texts.simplewiki(options.data) if not line.startswith(("<doc", "</doc")))
    results, notes = _compare("hypernymysuite", splits, lines, wordnet, partial(_model, scorer), options)
    header = ["method", *MEASURES, *(name.upper() for name in hypernymy.SUITE)]
    table = Table("hypernymysuite test: means over the five sets, then each set's AP", header, [], notes)
    for name, rows in results.items():
        table.rows.append([name, *([None] * 10 if rows is None else [*rows.mean(0).tolist(), *rows[:, -1].tolist()])])
    notes += ["The thesaurus is WordNet, from which most of the labels were taken."] * ("thesaurus" in results)
    notes.append("The bundled model was not trained on these pairs, but it saw most of their terms.")
    return table
