"""`hierarchy train --method uniform|piecewise`, from files to a model folder."""

import numpy as np

from lexarbor.errors import DataError, UsageError, require
from lexarbor.hierarchy.evaluation import Table
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms, as_terms
from lexarbor.hierarchy.files import read_labelled
from lexarbor.hierarchy.loading import KIND
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.thesaurus import read_thesaurus
from lexarbor.hierarchy.training.commands import FEWEST_HELD_OUT, HELD_OUT, f_score, write_card
from lexarbor.model_output import model_output
from lexarbor.papers.fu import projection
from lexarbor.papers.fu.corpus import Corpus
from lexarbor.papers.fu.encoded import BUNDLED, SOURCE
from lexarbor.papers.fu.pairs import development_pairs, training_pairs
from lexarbor.papers.fu.vectors import Vectors, open_vectors, skip_gram
from lexarbor.records import StrPath, read_lines

MOST_HELD_OUT = 3000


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
    """`taxonomy` is a table, Cilin or a WordNet folder; `vectors` a file or "bundled"; `pairs` tune δ."""
    if not taxonomy or bool(vectors) == bool(corpus):
        raise UsageError("a projection needs --taxonomy, and one of --vectors and --corpus")
    require("train", "sklearn")
    if corpus:
        require("skipgram", "gensim")
    inputs = [taxonomy, None if vectors == BUNDLED else vectors, corpus, pairs]
    with model_output(output, KIND, inputs) as folder:
        known, rng = read_thesaurus(taxonomy, encoding), np.random.default_rng(seed)
        tuning = {(x.name, y.name): label for (x, y), label in read_labelled(pairs, encoding).items()} if pairs else {}
        if not (terms := [*known.senses, *(word for pair in tuning for word in pair)]):
            raise DataError(f"{taxonomy}: has no edges")
        if corpus:
            words: Vectors = skip_gram(Corpus.of(read_lines(corpus, encoding), terms), seed=seed)
        else:
            words = open_vectors(vectors or "", terms, encoding)
        kinds = training_pairs(known, words)
        if len(true := [pair for kind in kinds for pair in kind]) < FEWEST_HELD_OUT:
            raise DataError(f"{taxonomy}: fewer than {FEWEST_HELD_OUT} of its pairs have a vector for both words")
        if not tuning:
            held = rng.permutation(len(true))[: min(MOST_HELD_OUT, int(HELD_OUT * len(true)))]
            tuning = development_pairs([true[i] for i in held], known, rng)
        barred = {(spelling(x), spelling(y)) for x, y in tuning}
        direct, indirect = ([pair for pair in kind if pair not in barred] for kind in kinds)
        if piecewise:
            fitted = projection.piecewise(words, direct, indirect, seed)
        else:
            fitted = projection.uniform(words, direct, indirect)
        (chosen := projection.best(fitted, tuning)).save(folder)

        seen = dict.fromkeys(direct + indirect, True) | {(y, x): False for x, y in direct}
        labelled = dict(zip(as_terms(tuning), tuning.values(), strict=True))
        table = Table("Scores on the development pairs, which also set δ", ["method", "clusters", "δ × 100", "F"], [])
        table.rows = [
            ["remembered hypernyms", None, None, f_score(Recentred.tuned(RememberedHypernyms(seen), tuning), labelled)],
            ["projection", len(chosen.centres), 100 * chosen.delta, f_score(chosen, labelled)],
        ]
        source = f" The vectors are those of {SOURCE}." * (vectors == BUNDLED)
        write_card(folder, f"Linear projections between word vectors (Fu et al. 2014).{source}", inputs, table)
    return table
