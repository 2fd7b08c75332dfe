"""`hierarchy train --method uniform|piecewise`, from files to a model folder."""

import numpy as np

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.errors import DataError, UsageError, require
from lexarbor.hierarchy.evaluation import Table
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms, as_terms
from lexarbor.hierarchy.files import read_labelled
from lexarbor.hierarchy.loading import KIND
from lexarbor.hierarchy.thesaurus import Thesaurus, read_thesaurus
from lexarbor.hierarchy.training.commands import FEWEST_HELD_OUT, HELD_OUT, f_score, write_card
from lexarbor.model_output import model_output
from lexarbor.papers.fu import projection
from lexarbor.papers.fu.corpus import Corpus
from lexarbor.papers.fu.vectors import read_vectors, skip_gram
from lexarbor.records import StrPath, read_lines


def _development(true: list[Pair], known: Thesaurus, rng: np.random.Generator) -> Labelled:
    """As in the paper: each true pair, its reverse, and three unrelated pairs."""
    words = [word for pair in true for word in pair]
    false = [(y, x) for x, y in true] + [(x, words[i]) for x, _ in true for i in rng.integers(len(words), size=3)]
    return {(x, y): False for x, y in false if x != y and y not in known.hypernyms(x)} | dict.fromkeys(true, True)


def train_projection(
    output: StrPath,
    taxonomy: StrPath | None,
    *,
    vectors: StrPath | None = None,
    corpus: StrPath | None = None,
    pairs: StrPath | None = None,
    piecewise: bool = True,
    encoding: str | None = None,
    seed: int = 0,
) -> Table:
    """Fu et al.'s method. `taxonomy` is a table, Cilin or a WordNet folder; `pairs` are the development data."""
    if not taxonomy or bool(vectors) == bool(corpus):
        raise UsageError("a projection needs --taxonomy, and one of --vectors and --corpus")
    require("train", "sklearn")
    if corpus:
        require("skipgram", "gensim")
    with model_output(output, KIND, inputs := [taxonomy, vectors, corpus, pairs]) as folder:
        known, rng = read_thesaurus(taxonomy, encoding), np.random.default_rng(seed)
        development = (
            {(x.name, y.name): label for (x, y), label in read_labelled(pairs, encoding).items()} if pairs else {}
        )
        if corpus:
            terms = [*known.senses, *(word for pair in development for word in pair)]
            words = skip_gram(Corpus.of(read_lines(corpus, encoding), terms), seed=seed)
        else:
            words = read_vectors(vectors or "", encoding)
        kinds = known.training_pairs(lambda word: words.rows([word])[0] >= 0)
        if sum(map(len, kinds)) < FEWEST_HELD_OUT:
            raise DataError(f"{taxonomy}: fewer than {FEWEST_HELD_OUT} of its pairs have a vector for both words")
        if not development:
            everything = [pair for kind in kinds for pair in kind]
            held = rng.permutation(len(everything))[: min(3000, int(HELD_OUT * len(everything)))]
            development = _development([everything[i] for i in held], known, rng)
        direct, indirect = ([pair for pair in kind if pair not in development] for kind in kinds)
        fitted = (
            projection.piecewise(words, direct, indirect, seed)
            if piecewise
            else [projection.uniform(words, direct, indirect)]
        )
        (chosen := projection.best(fitted, development)).save(folder)
        memory = Recentred.tuned(
            RememberedHypernyms(dict.fromkeys(direct + indirect, True) | {(y, x): False for x, y in direct}),
            development,
        )
        labelled = dict(zip(as_terms(development), development.values(), strict=True))
        table = Table("Scores on the development pairs, which also set δ", ["method", "clusters", "δ × 100", "F"], [])
        table.rows = [["remembered hypernyms", None, None, f_score(memory, labelled)]]
        table.rows += [["projection", len(chosen.centres), 100 * chosen.delta, f_score(chosen, labelled)]]
        write_card(folder, "Linear projections between word vectors (Fu et al. 2014).", inputs, table)
    return table
