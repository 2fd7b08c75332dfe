"""`hierarchy train`, from files to a model folder. Each function returns the scores that it wrote in the card."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.errors import DataError, UsageError, require
from lexarbor.hierarchy.attaching import Taxonomy
from lexarbor.hierarchy.classical import projection
from lexarbor.hierarchy.classical.combined import Memory, Recentred, as_terms
from lexarbor.hierarchy.classical.corpus import Corpus
from lexarbor.hierarchy.classical.vectors import read_vectors, skip_gram
from lexarbor.hierarchy.evaluation import Table
from lexarbor.hierarchy.files import read_definitions, read_labelled, read_taxonomy
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.loading import KIND, load
from lexarbor.hierarchy.metrics import decision_scores
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.protocol import PairScorer, TermPair
from lexarbor.hierarchy.thesaurus import Thesaurus, read_thesaurus
from lexarbor.model_output import check_model_output, model_output, work_folder
from lexarbor.records import StrPath, read_lines

HELD_OUT, FEWEST_HELD_OUT = 0.2, 10


def _write_card(folder: Path, what: str, inputs: Sequence[StrPath | None], table: Table) -> None:
    lines = ["# A lexarbor hierarchy model", "", what, ""]
    names = ", ".join(Path(path).name for path in inputs if path)
    lines += [f"Trained by `lexarbor hierarchy train` on {names}. Their terms of use apply to it."]
    if table.rows:
        lines += ["", table.title, "", " | ".join(table.header), "|".join(["---"] * len(table.header))]
        lines += [" | ".join(f"{c:.1f}" if isinstance(c, float) else str(c or "") for c in row) for row in table.rows]
    (folder / "README.md").write_text("\n".join([*lines, "", *table.notes, ""]), encoding="utf-8")


def _f(scorer: PairScorer, labelled: dict[TermPair, bool]) -> float:
    return 100 * decision_scores(scorer.score(list(labelled)) >= 0.5, np.array(list(labelled.values()))).f1


def _memory(labelled: dict[TermPair, bool]) -> PairScorer:
    names = {(x.name, y.name): label for (x, y), label in labelled.items()}
    return Recentred.tuned(Memory(names), names)


def _trial(scorer: NeuralScorer, edges: list[TermPair], labelled: dict[TermPair, bool], seed: int) -> Table:
    """What training gains, measured on a fifth of the leaves and pairs, which a trial run is not shown."""
    from lexarbor.hierarchy.training.adapting import adapt

    rng, parents, inner = np.random.default_rng(seed), parents_of(edges), {parent for _, parent in edges}
    leaves = {term: None for term in sorted(parents.keys() - inner) if rng.random() < HELD_OUT}
    test = {pair: label for pair, label in labelled.items() if rng.random() < HELD_OUT}
    table = Table("Scores on held-out data", ["measure", "count", "remembered hypernyms", "before", "after"], [])
    if max(len(leaves), len(test)) < FEWEST_HELD_OUT:
        table.notes.append("There is too little data to measure what training gains.")
        return table
    kept = [edge for edge in edges if edge[0] not in leaves]
    training = {pair: label for pair, label in labelled.items() if pair not in test and pair[0] not in leaves}
    scorers = [scorer, adapt(scorer, kept, training, seed)]
    if len(leaves) >= FEWEST_HELD_OUT:
        children = parents_of((parent, child) for child, parent in kept)
        guesses = [[max(children, key=lambda parent: len(children[parent]))] * len(leaves)]
        guesses += [[place.parent for place in Taxonomy(kept, inner, one).attach(list(leaves))] for one in scorers]  # type: ignore[misc]
        hits = [[parent in parents[leaf] for leaf, parent in zip(leaves, row, strict=True)] for row in guesses]
        table.rows.append(["attach, accuracy", len(leaves), *(100 * np.mean(hits, 1)).tolist()])
    if len(test) >= FEWEST_HELD_OUT:
        table.rows.append(["score, F", len(test), *(_f(one, test) for one in (_memory(training), *scorers))])
    return table


def train_neural(
    output: StrPath,
    taxonomy: StrPath | None = None,
    *,
    definitions: StrPath | None = None,
    pairs: StrPath | None = None,
    model: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> Table:
    """Adapt `model`, by default the bundled one, to a taxonomy, to labelled pairs, or to both."""
    if not (taxonomy or pairs):
        raise UsageError("name what to learn from: --taxonomy, --pairs, or both")
    check_model_output(output, KIND, inputs := [taxonomy, definitions, pairs])
    require("train", "torch")
    from lexarbor.hierarchy.training.adapting import adapt, save

    edges = read_taxonomy(taxonomy, read_definitions(definitions, encoding), encoding)[0] if taxonomy else []
    labelled, scorer = read_labelled(pairs, encoding) if pairs else {}, load(model)
    if not isinstance(scorer, NeuralScorer):
        raise UsageError(f"{model} is a projection, and only a neural model can be adapted")
    with model_output(output, KIND, [*inputs, scorer.folder]) as folder:
        save(adapt(scorer, sorted(set(edges)), labelled, seed), folder)
        table = _trial(scorer, sorted(set(edges)), labelled, seed)
        _write_card(
            folder, "Adapted from lexarbor's bundled scorer, whose card gives the terms of its weights.", inputs, table
        )
    return table


def train_bundled(output: StrPath, data: Path | None = None, seed: int = 0) -> None:
    """Remake the bundled model. Checkpoints are kept beside `output`, and a second run goes on from them."""
    check_model_output(output, KIND)
    require("train", "torch", "transformers", "accelerate", "onnx", "sklearn")
    work = work_folder(output, "checkpoints", kind="hierarchy checkpoints")
    from lexarbor.hierarchy.training.bundled import TRAINED_ON, Recipe

    with model_output(output, KIND) as folder:
        Recipe(work / "model", work, data, seed).run()
        shutil.copytree(work / "model", folder, dirs_exist_ok=True)
        scores = Table("", [], [], ["`lexarbor hierarchy evaluate --model` gives its scores."])
        _write_card(folder, "Made by the recipe of lexarbor's bundled scorer.", TRAINED_ON, scores)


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
            Memory(dict.fromkeys(direct + indirect, True) | {(y, x): False for x, y in direct}), development
        )
        labelled = dict(zip(as_terms(development), development.values(), strict=True))
        table = Table("Scores on the development pairs, which also set δ", ["method", "clusters", "δ × 100", "F"], [])
        table.rows = [["remembered hypernyms", None, None, _f(memory, labelled)]]
        table.rows += [["projection", len(chosen.centres), 100 * chosen.delta, _f(chosen, labelled)]]
        _write_card(folder, "Linear projections between word vectors (Fu et al. 2014).", inputs, table)
    return table
