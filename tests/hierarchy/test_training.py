"""The rule on leakage, and adapting a model."""

import os

import numpy as np
import pytest

pytest.importorskip("torch")

from lexarbor.corpora import hypernymy, taxonomies
from lexarbor.corpora.heldout import HeldOut
from lexarbor.hierarchy import Term, attach, load, score
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.training import encoder, table, teacher
from lexarbor.hierarchy.training.bundled import Recipe
from lexarbor.hierarchy.training.exercises import Drawer
from lexarbor.wordnet import Synset

WORDS = {"1": "thing", "2": "tool", "3": "saw,cutter", "4": "hacksaw", "5": "saw,proverb", "6": "drill", "7": "auger"}
PARENTS = {"2": "1", "3": "2", "4": "3", "5": "1", "6": "2", "7": "6"}
ARTICLES = "".join(
    f'<doc id="1" title="{title}">\n{title}\n\n{title} (1900) is {text}.\n</doc>\n'
    for title, text in [("Zorb", "a small drill made in Ulm"), ("Optics", "a tool"), ("Quill", "a kind of saw")]
)


@pytest.fixture
def folders(tmp_path):
    files = {
        "bansal/wn-bo-trees-4-11-50-dev114.ptb": "(Saw (buzz_$_saw x) y)\n",
        "bansal/wn-bo-trees-4-11-50-test114.ptb": "(a b)\n",
        "texeval/science_wn.terms": "0\toptics\n",
        "texeval/science_wn.taxo": "",
        "texeval/food.terms": "",
        "texeval/food.taxo": "",
        "expansion/dic.json": "{}",
        "expansion/science_train.taxo": "c\td\n",
        "expansion/science_eval.terms": "e\n",
        "expansion/science_eval.gt": "c\n",
        "discovery/new-synsets.jsonl": "",
    }
    files |= {f"taxonomies/dev/{name}.tsv": "id\tterm\tdefinition\tparents\n" for name in taxonomies.DEVELOPMENT}
    files |= {f"fd/partition{i}.txt": "甲\t乙\t1\n" for i in range(5)}
    files |= {
        f"hypernymysuite/{name}.tsv": "header\nauger\ttool\tTrue\ttest\ndrill\tauger\tFalse\tval\n"
        for name in hypernymy.SUITE
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return {path.name: path for path in tmp_path.iterdir()}


@pytest.fixture
def recipe(folders, tmp_path):
    links = {key: (("@", f"{parent}-n"),) for key, parent in PARENTS.items()}
    wordnet = {
        f"{key}-n": Synset(f"{key}-n", tuple(words.split(",")), "text", links.get(key, ()))
        for key, words in WORDS.items()
    }
    senses = {word: [key] for key, synset in wordnet.items() for word in synset.words}
    recipe = Recipe(tmp_path, tmp_path, tmp_path)
    vars(recipe).update(folders=folders, wordnet=wordnet, senses=senses, articles=ARTICLES)
    return recipe


def test_no_stage_sees_an_evaluation_term_or_pair(recipe):
    graph, leakage, rng = recipe.english, recipe.leakage, np.random.default_rng(0)
    # Both senses of "saw" are gone, with their other names.
    seen = {word for node in graph.nodes.values() for word in (*node.words, *node.classes)}
    assert seen == {"thing", "tool", "hacksaw", "drill", "auger", "zorb", "quill"}
    assert graph.nodes["wiki:Zorb"].parents == ["6-n"]

    (batch,) = encoder.batches(graph, rng)
    words, weight = [word for _, word, _ in batch[0]], encoder.targets(graph, leakage, batch)["weight"]
    trained = {(words[i], words[j]) for i, j in weight.nonzero().tolist()}
    drawer = Drawer(graph, lambda key, word: True, leakage, rng)
    judged = {(pair.x, pair.y) for pair in drawer.pairs(300, {})}
    lists = [e for draw in (drawer.subtrees, drawer.outlines, drawer.glossaries) for e in draw(["1-n"], 20)]
    ranked = {(e.names[i], e.names[j]) for e in lists for i, j in np.argwhere(~e.barred)}
    for pairs in (trained, judged, ranked):
        assert ("auger", "drill") in pairs and not pairs & {("auger", "tool"), ("drill", "auger")}


def test_guess_for_an_evaluation_term_comes_from_its_name_alone(recipe, monkeypatch):
    read, rng = [], np.random.default_rng(0)
    monkeypatch.setattr(teacher, "read", lambda words: read.extend(words) or rng.normal(size=(len(words), 4)))
    # Were "saw" taught, its vector would spoil every guess.
    vectors = {word: rng.normal(size=3) for word in recipe.senses} | {"saw": np.full(3, np.nan)}
    table.save_vectors(recipe.work / "en-vectors.npz", vectors)
    assert np.isfinite(recipe.guesses()["saw"]).all()
    assert "saw" in read and not any("text" in word for word in read)


def test_benchmark_readers(folders):
    (tree,) = hypernymy.bansal(folders["bansal"], "dev")
    assert [(x.name, y.name) for x, y in tree.edges] == [("buzz saw", "Saw"), ("x", "buzz saw"), ("y", "Saw")]
    assert [len(fold) for fold in hypernymy.fd(folders["fd"])] == [1, 0, 0, 0, 0]


@pytest.mark.skipif(not os.environ.get("LEXARBOR_DATA"), reason="needs the benchmarks")
def test_table_that_was_fitted_to_pairs_has_no_evaluation_term():
    leakage = HeldOut().edges
    recall = load().embedder.recall
    assert len(leakage.terms) > 4000 and not recall(sorted(leakage.terms), "en")[0].any()
    assert recall([spelling("Sparrow")], "en")[0].all()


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
