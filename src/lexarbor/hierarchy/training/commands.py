"""`hierarchy train`, from files to a model folder. Each function returns the scores that it wrote in the card."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexarbor.errors import UsageError, require
from lexarbor.hierarchy.attaching import Taxonomy
from lexarbor.hierarchy.evaluation import Table
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms
from lexarbor.hierarchy.files import read_definitions, read_labelled, read_taxonomy
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.loading import KIND, open_neural
from lexarbor.hierarchy.metrics import decision_scores
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.protocol import IS_A, PairScorer, TermPair
from lexarbor.model_output import check_model_output, model_output
from lexarbor.models import find_model
from lexarbor.records import StrPath

HELD_OUT, FEWEST_HELD_OUT = 0.2, 10


def write_card(folder: Path, what: str, inputs: Sequence[StrPath | None], table: Table) -> None:
    lines = ["# A lexarbor hierarchy model", "", what, ""]
    names = ", ".join(Path(path).name for path in inputs if path)
    lines += [f"Trained by `lexarbor hierarchy train` on {names}. Their terms of use apply to it."]
    if table.rows:
        lines += ["", table.title, "", " | ".join(table.header), "|".join(["---"] * len(table.header))]
        lines += [" | ".join(f"{c:.1f}" if isinstance(c, float) else str(c or "") for c in row) for row in table.rows]
    (folder / "README.md").write_text("\n".join([*lines, "", *table.notes, ""]), encoding="utf-8")


def f_score(scorer: PairScorer, labelled: dict[TermPair, bool]) -> float:
    return 100 * decision_scores(scorer.score(list(labelled)) >= IS_A, np.array(list(labelled.values()))).f1


def _memory(labelled: dict[TermPair, bool]) -> PairScorer:
    names = {(x.name, y.name): label for (x, y), label in labelled.items()}
    return Recentred.tuned(RememberedHypernyms(names), names)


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
        table.rows.append(["score, F", len(test), *(f_score(one, test) for one in (_memory(training), *scorers))])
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
    labelled, scorer = read_labelled(pairs, encoding) if pairs else {}, open_neural(find_model(model, KIND))
    if not scorer:
        raise UsageError(f"{model} is a projection, and only a neural model can be adapted")
    with model_output(output, KIND, [*inputs, scorer.folder]) as folder:
        save(adapt(scorer, sorted(set(edges)), labelled, seed), folder)
        table = _trial(scorer, sorted(set(edges)), labelled, seed)
        write_card(
            folder, "Adapted from lexarbor's bundled scorer, whose card gives the terms of its weights.", inputs, table
        )
    return table
