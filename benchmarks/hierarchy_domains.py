"""Score the hierarchy model on domains and names that no public benchmark here covers.

    python benchmarks/hierarchy_domains.py [--model DIR] [--data DIR]

The taxonomies and pairs are in hierarchy_domains.toml. The names of the last row are People's Daily's.
"""

import argparse
import random
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np

from lexarbor.cli.common import print_table
from lexarbor.hierarchy import PairScorer, Taxonomy, Term, build, load
from lexarbor.hierarchy.evaluation.baselines import RememberedHypernyms, as_terms
from lexarbor.hierarchy.evaluation.graphs import head_word, head_word_edges
from lexarbor.hierarchy.metrics import average_precision, decision_scores, overlap
from lexarbor.hierarchy.terms import spelling
from lexarbor.senses import ner
from lexarbor.senses.ner.data import spans

CHECKS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
FOLDS, NAMES = 5, 300
KINDS = {"PER": "人物", "LOC": "地点", "ORG": "组织机构"}


def outline_edges(text: str) -> list[tuple[Term, Term]]:
    edges, above = [], []
    for line in text.splitlines():
        name, _, leaves = line.strip().partition(" = ")
        above[(len(line) - len(line.lstrip())) // 2 :] = [term := Term(name)]
        edges += [(term, parent) for parent in above[-2:-1]]
        edges += [(Term(leaf), term) for leaf in leaves.split(", ") if leaf]
    return edges


def taxonomy_scores(edges: list[tuple[Term, Term]], scorer: PairScorer) -> list[float]:
    """Edge F1 of the head word and of `build`; accuracy of the head word and of `attach`, each leaf held out once."""
    terms = sorted({term for edge in edges for term in edge})
    built = {(edge.child, edge.parent) for edge in build(terms, scorer=scorer).edges}
    inner = {parent for _, parent in edges}
    leaves, hits = [edge for edge in edges if edge[0] not in inner], []
    for held in (leaves[fold::FOLDS] for fold in range(FOLDS)):
        taxonomy = Taxonomy([edge for edge in edges if edge not in held], scorer=scorer)
        names = {spelling(term.name): term for term in taxonomy.terms}
        for (term, parent), place in zip(held, taxonomy.attach([term for term, _ in held]), strict=True):
            hits.append((head_word(term, names) == parent, place.parent == parent))
    scores = [overlap(found, set(edges)).f1 for found in (set(head_word_edges(terms)), built)]
    return [100 * float(score) for score in (*scores, *np.mean(hits, 0))]


def tagged_pairs(text: str) -> dict[tuple[str, str], bool]:
    labelled = {}
    for line in text.splitlines():
        (name, *true), false = (side.split(", " if line.isascii() else " ") for side in line.split(" = "))
        labelled |= {(name, tag): tag in true for tag in true + false}
    return labelled


def newspaper_pairs(data: str | None) -> dict[tuple[str, str], bool]:
    """Names of people, places and organisations, each with its own kind and with one of the other two."""
    found: dict[str, set[str]] = {kind: set() for kind in KINDS}
    for tokens, labels in ner.peoples_daily("train", data):
        for start, end, kind in spans(labels):
            if len(name := "".join(tokens[start:end])) > 1:
                found[kind].add(name)
    rng, labelled = random.Random(0), {}
    for tag, names in found.items():
        for name in rng.sample(sorted(names), NAMES):
            other = rng.choice([kind for key, kind in KINDS.items() if key != tag])
            labelled |= {(name, KINDS[tag]): True, (name, other): False}
    return labelled


def pair_scores(labelled: dict[tuple[str, str], bool], scorer: PairScorer) -> list[float]:
    """AP of remembering the hypernyms of the other entries, then the model's AP and F."""
    labels, scores = np.array(list(labelled.values())), scorer.score(as_terms(labelled))
    fold = {name: i % FOLDS for i, name in enumerate(Counter(x for x, _ in labelled))}
    memories = [
        RememberedHypernyms({pair: yes for pair, yes in labelled.items() if fold[pair[0]] != i}) for i in range(FOLDS)
    ]
    remembered = np.array([memories[fold[x.name]].score([(x, y)])[0] for x, y in as_terms(labelled)])
    found = [average_precision(remembered, labels), average_precision(scores, labels)]
    return [100 * score for score in (*found, decision_scores(scores >= 0.5, labels).f1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--data")
    options = parser.parse_args()
    scorer = load(options.model)
    taxonomies = {name: outline_edges(text) for name, text in CHECKS["taxonomies"].items()}
    print_table(
        ["domain", "edges", "head word F1", "build F1", "head word acc.", "attach acc."],
        [[name, len(edges), *taxonomy_scores(edges, scorer)] for name, edges in taxonomies.items()],
        digits=1,
    )
    sets = {f"entries, {name}": tagged_pairs(text) for name, text in CHECKS["pairs"].items()}
    sets["names, People's Daily"] = newspaper_pairs(options.data)
    print_table(
        ["pairs", "count", "remembered AP", "model AP", "model F"],
        [[name, len(labelled), *pair_scores(labelled, scorer)] for name, labelled in sets.items()],
        digits=1,
    )


if __name__ == "__main__":
    main()
