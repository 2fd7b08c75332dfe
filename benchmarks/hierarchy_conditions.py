"""How much of the bundled hierarchy model's scores rests on what it knows of the benchmarks.

LEXARBOR_DATA=DIR python benchmarks/hierarchy_conditions.py
"""

import tomllib
from pathlib import Path
from unittest.mock import patch

import numpy as np
from hierarchy_domains import CHECKS, outline_edges

from lexarbor.cli.common import print_table
from lexarbor.corpora import hypernymy
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy import build, format1, load
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms, as_terms
from lexarbor.hierarchy.format1 import GUESSES
from lexarbor.hierarchy.metrics import ancestor_scores, decision_scores, overlap
from lexarbor.hierarchy.terms import spelling

CLASSES = Path(__file__).parents[1] / "recipes" / "chinese_classes.toml"


def fd(scorer):
    folds = hypernymy.fd(dataset_dir("fd"))
    labelled, remembered = {pair: yes for fold in folds for pair, yes in fold.items()}, []
    for fold in folds:
        others = {pair: yes for pair, yes in labelled.items() if pair not in fold}
        remembered.extend(Recentred.tuned(RememberedHypernyms(others), others).score(as_terms(fold)))
    labels, scores = np.array(list(labelled.values())), np.array([scorer.score(as_terms(labelled)), remembered])
    pairs = [(spelling(x), spelling(y)) for x, y in labelled]
    outline = tomllib.loads(CLASSES.read_text(encoding="utf-8"))
    classes = {name for line in outline["hownet"].splitlines() for name in line.partition("=")[0].split()}
    classes |= {name for names in outline["names"].values() for name in names.split()}
    listed = np.array([y in classes for _, y in pairs])
    subsets = {
        "the hypernym is a listed class": listed,
        "the hypernym is not a listed class": ~listed,
    }
    rows = []
    for name, chosen in subsets.items():
        f1s = (100 * decision_scores(own[chosen] >= 0.5, labels[chosen]).f1 for own in scores)
        rows.append((name, int(chosen.sum()), int(labels[chosen].sum()), *f1s))
    print_table(("fd, folds pooled", "pairs", "true", "model F", "remembered F"), rows, digits=1)


def terms_only(scorer):
    trees = hypernymy.bansal(dataset_dir("bansal"), "test")
    texeval = [hypernymy.texeval(dataset_dir("texeval"), domain) for domain in ("food", "science_wn")]
    lists = [outline_edges(text) for text in CHECKS["taxonomies"].values()]

    def built(terms, tree=False):
        return {(edge.child, edge.parent) for edge in build(terms, tree=tree, scorer=scorer).edges}

    def scores():
        bansal = np.mean([ancestor_scores(built(gold.terms, tree=True), gold.edges).f1 for gold in trees])
        domains = [overlap(built(gold.terms), set(gold.edges)).f1 for gold in texeval]
        own = np.mean([overlap(built(sorted({t for edge in edges for t in edge})), set(edges)).f1 for edges in lists])
        return [100 * float(score) for score in (bansal, *domains, own)]

    rows = [("as bundled", *scores())]
    with patch.object(scorer.embedder._table(GUESSES), "books", 0 * scorer.embedder._table(GUESSES).books):
        rows.append((f"without {GUESSES}.npz", *scores()))
    for name, pull in (("no pull", 0), ("the full pull at every length", max(format1.TOPIC_PULLS))):
        with patch.object(format1, "TOPIC_PULLS", [pull] * len(format1.LENGTHS)):
            rows.append((name, *scores()))
    print_table(("terms only, F1", "bansal", "food", "science_wn", "other domains"), rows, digits=1)


if __name__ == "__main__":
    bundled = load(base=False)
    fd(bundled)
    terms_only(bundled)
