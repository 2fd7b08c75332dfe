"""The rule on leakage, and adapting a model."""

import os

import numpy as np
import pytest

pytest.importorskip("torch")


from lexarbor.corpora import hypernymy
from lexarbor.corpora.heldout import HeldOut
from lexarbor.hierarchy import Term, attach, load, score
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.word_tables import WordTable, word_keys
from lexarbor.models import WEIGHTS


def test_benchmark_readers(tmp_path):
    (tmp_path / "wn-bo-trees-4-11-50-dev114.ptb").write_text("(Saw (buzz_$_saw x) y)\n", encoding="utf-8")
    for fold in range(5):
        (tmp_path / f"partition{fold}.txt").write_text("甲\t乙\t1\n", encoding="utf-8")
    (tree,) = hypernymy.bansal(tmp_path, "dev")
    assert [(x.name, y.name) for x, y in tree.edges] == [("buzz saw", "Saw"), ("x", "buzz saw"), ("y", "Saw")]
    assert [len(fold) for fold in hypernymy.fd(tmp_path)] == [1, 0, 0, 0, 0]


@pytest.mark.skipif(not os.environ.get("LEXARBOR_DATA"), reason="needs the benchmarks")
def test_table_that_was_fitted_to_pairs_has_no_evaluation_term():
    leakage = HeldOut().edges
    table = WordTable.read(WEIGHTS / "hierarchy/en.npz")
    assert len(leakage.terms) > 4000 and not np.isin(word_keys(sorted(leakage.terms)), table.keys).any()
    assert word_keys([spelling("Sparrow")])[0] in table.keys


def test_training_teaches_a_taxonomy_that_no_one_could_guess(cli, tmp_path):
    kinds = {
        "blick": "owl hawk wren swan crow gull dove lark",
        "dax": "oak elm ash fir yew pine birch larch",
        "wug": "saw axe awl file drill rasp plane chisel",
    }
    edges = [(child, parent) for parent, children in kinds.items() for child in children.split()]
    edges += [(kind, "stock") for kind in kinds]
    (tmp_path / "t.csv").write_text("\n".join(["child,parent", *map(",".join, edges)]), encoding="utf-8")
    done = cli("hierarchy", "train", "--taxonomy", tmp_path / "t.csv", "--output", tmp_path / "model")
    assert done.returncode == 0 and (tmp_path / "model" / "README.md").exists()
    adapted, true = load(tmp_path / "model"), [("heron", "blick"), ("maple", "dax"), ("hammer", "wug")]
    assert max(score(true)) < 0.5 < min(score(true, scorer=adapted))
    assert max(score([("heron", "dax"), ("maple", "wug")], scorer=adapted)) < 0.5
    assert attach(["heron"], edges, scorer=adapted)[0].parent == Term("blick")


def test_options_that_do_not_fit_are_refused(cli, tmp_path):
    done = cli("hierarchy", "train", "--output", tmp_path / "m", "--vectors", "v.txt")
    assert done.returncode == 2 and "--vectors" in done.stderr
