"""Adapting a scorer to one taxonomy. The encoders stay as they are, so it takes seconds."""

import copy
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from lexarbor.corpora.heldout import Leakage
from lexarbor.errors import DataError
from lexarbor.hierarchy.format1 import OLD_ENCODERS
from lexarbor.hierarchy.graph import check_acyclic, closure, parents_of
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.training.concepts import Concept, Concepts
from lexarbor.hierarchy.training.judging import fit_judge
from lexarbor.hierarchy.training.pairs import Pair, PairSampler
from lexarbor.hierarchy.training.rankers import domain, exercise, fit_attach, fit_rounds
from lexarbor.hierarchy.training.table import fit_vectors
from lexarbor.hierarchy.word_tables import word_keys
from lexarbor.models import write_config

FEWEST_EXAMPLES = 10
LISTS, LIST_LEAVES, PAIR_DRAWS = 30, 300, (1000, 4000)
NO_LEAKAGE = Leakage()


def _concepts(edges: Sequence[TermPair]) -> Concepts:
    keys = {term: f"{i}" for i, term in enumerate(sorted({term for edge in edges for term in edge}))}
    parents = parents_of(edges)
    nodes = {
        key: Concept(
            (spelling(term.name),), term.definition, [keys[p] for p in parents.get(term, [])], (), term.language
        )
        for term, key in keys.items()
    }
    return Concepts(nodes)


def _adapt_rankers(scorer: NeuralScorer, graph: Concepts, rng: np.random.Generator) -> None:
    roots = [key for key in graph.children[""] for _ in graph.subtree(key)]
    lists = []
    for _ in range(LISTS):
        keys = graph.subtree(root := roots[rng.integers(len(roots))])
        if len(keys) > LIST_LEAVES:
            keys = domain(graph, root, [keys[i] for i in rng.permutation(len(keys))[:LIST_LEAVES]], rng)
        lists.append(exercise(graph, keys, lambda key, word: False, NO_LEAKAGE, rng))
        lists[-1].weight = np.ones(len(lists[-1].terms))
    fit_rounds(scorer, lists, 3, 6e-4, rng)
    fit_attach(scorer, lists * 3, 3, 6e-4, rng)


def _learn_terms(scorer: NeuralScorer, graph: Concepts, seed: int) -> None:
    terms = sorted({node.term(node.words[0]) for node in graph.nodes.values()})
    names, (start, _) = [term.name for term in terms], scorer.embedder.embed(terms)
    epochs = int(np.clip(30_000 // len(names), 3, 25))
    fitted = fit_vectors(dict(zip(names, start, strict=True)), graph, scorer.weights["roles"], epochs, seed)
    own = scorer.embedder.own
    # Leaves stay as they were, or the judge would learn from easier hyponyms than it will meet.
    inner = np.isin(names, [node.words[0] for key, node in graph.nodes.items() if graph.children[key]])
    keys, extra = word_keys(names)[inner], (np.array(list(fitted.values())) - start)[inner]
    keys, extra = (np.concatenate([own["keys"], keys]), np.concatenate([own["extra"], extra])) if own else (keys, extra)
    unique, place = np.unique(keys, return_inverse=True)
    scorer.embedder.own = {"keys": unique, "extra": np.zeros((len(unique), extra.shape[1]), np.float32)}
    np.add.at(scorer.embedder.own["extra"], place, extra)


def adapt(
    scorer: NeuralScorer,
    edges: Sequence[TermPair] = (),
    labelled: Mapping[TermPair, bool] | None = None,
    seed: int = 0,
) -> NeuralScorer:
    """A copy of `scorer` that has learned from a taxonomy's (child, parent) `edges`, from `labelled` pairs, or both."""
    labelled, rng = labelled or {}, np.random.default_rng(seed)
    if len(edges) + len(labelled) < FEWEST_EXAMPLES:
        raise DataError(f"training needs at least {FEWEST_EXAMPLES} edges or pairs")
    if not edges and len(set(labelled.values())) < 2:
        raise DataError("the pairs must include both true and false ones")
    check_acyclic(edges, lambda term: term.name)
    scorer = copy.copy(scorer)
    scorer.weights, scorer.embedder = dict(scorer.weights), copy.copy(scorer.embedder)
    pairs = [Pair(x, y, label) for (x, y), label in labelled.items()]
    if edges:
        graph = _concepts(edges)
        # The rankers learn first, while the terms are as new to the model as the user's next ones will be.
        _adapt_rankers(scorer, graph, rng)
        _learn_terms(scorer, graph, seed)
        drawn = PairSampler(graph, lambda key, word: True, NO_LEAKAGE, rng).pairs(
            np.clip(5 * len(edges), *PAIR_DRAWS), {}
        )
        fit_judge(scorer, [*drawn, *pairs], 3, 1e-3, rng)
    else:
        true = [pair for pair, label in labelled.items() if label]
        # What the true pairs imply, by transitivity and by asymmetry, is taught too.
        implied = sorted(closure(true))[: 20 * len(true)]
        inferred = {(y, x): False for x, y in implied} | dict.fromkeys(implied, True)
        pairs += [Pair(x, y, yes) for (x, y), yes in inferred.items() if (x, y) not in labelled]
        fit_judge(scorer, pairs, int(np.clip(60_000 // len(pairs), 2, 15)), 3e-3, rng)
    return scorer


def save(scorer: NeuralScorer, folder: Path) -> None:
    """A whole model folder: the files that `scorer` was loaded from, with its present networks and terms."""
    for name, path in scorer.embedder.files().items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / name)
    save_networks(scorer, folder)
    names = "format", "languages", "multilingual", OLD_ENCODERS
    kept = {key: value for key, value in scorer.embedder.config.items() if key in names}
    write_config(folder, "hierarchy", {"method": "neural", **kept})


def save_networks(scorer: NeuralScorer, folder: Path) -> None:
    networks = {
        f"{network}.{name}": array for network, arrays in scorer.weights.items() for name, array in arrays.items()
    }
    np.savez_compressed(folder / "heads.npz", **{key: array.astype(np.float16) for key, array in networks.items()})  # type: ignore[arg-type]
    if own := scorer.embedder.own:
        np.savez_compressed(folder / "terms.npz", keys=own["keys"], extra=own["extra"].astype(np.float16))
