"""How much of the bundled hierarchy model's score on Fu et al.'s pairs rests on the classes that it was taught.

LEXARBOR_DATA=DIR python benchmarks/hierarchy_conditions.py
"""

import tomllib
from pathlib import Path

import numpy as np

from lexarbor.cli.common import print_table
from lexarbor.corpora import hypernymy
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy import load
from lexarbor.hierarchy.evaluation.baselines import Recentred, RememberedHypernyms, as_terms
from lexarbor.hierarchy.metrics import decision_scores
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


if __name__ == "__main__":
    fd(load(base=False))
