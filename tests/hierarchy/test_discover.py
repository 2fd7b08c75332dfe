"""Hypernyms with no list to choose from, and what the bundled lexicon adds to the other commands."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexarbor.errors import DataError
from lexarbor.hierarchy import Taxonomy, Term, attach, build, discover, load, ranking, score
from lexarbor.hierarchy.sense_vectors import top_of_many
from lexarbor.models import WEIGHTS

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
WEBINAR = Term("webinar", "a seminar that is held over the internet")


def test_a_known_word_gets_its_class_and_a_path_to_the_top():
    (found,) = discover(["Poodles"])
    assert found.hypernyms[0] == found.path[0] == "dog" and found.path[-1] == "entity" and "mammal" in found.path
    assert len(found.hypernyms) <= 15 and found.scores == sorted(found.scores, reverse=True)


def test_a_definition_picks_the_sense():
    bird, machine = discover([Term("crane", "a tall bird of marshes"), Term("crane", "a machine that lifts loads")])
    assert "bird" in bird.path and "bird" not in machine.path and "device" in machine.path


def test_a_new_term_goes_under_its_genus_or_its_head():
    defined, bare = discover([WEBINAR, "zorblat soup"])
    assert (defined.hypernyms[0], bare.hypernyms[0]) == ("seminar", "soup")


def test_answers_are_in_chinese_where_the_lexicon_has_the_words():
    (found,) = discover(["麻雀"])
    assert not found.hypernyms[0].isascii() and any("鸟" in name for name in found.path)


def test_a_bad_term_costs_only_its_own_answer():
    empty, unread, found = discover([" ", Term("Gift", language="sw"), WEBINAR])
    assert isinstance(empty, DataError) and isinstance(unread, DataError)
    assert found.scores[:3] == pytest.approx(discover([WEBINAR])[0].scores[:3], abs=0.02)
    assert discover([]) == []


@settings(max_examples=25)
@given(st.text("ab -(狗7'", min_size=1, max_size=8), st.sampled_from(["", "a dog", "?", "entity", "一种鸟"]))
def test_any_term_gets_a_well_formed_answer(name, definition):
    (found,) = discover([Term(name, definition)], language="en")
    if name.strip():
        assert len(set(found.hypernyms)) == len(found.scores) and all(0 < value <= 1 for value in found.scores)
        assert found.path[:1] == found.hypernyms[:1] and name not in found.hypernyms


@given(st.integers(400, 700), st.integers(0, 2**31))
def test_the_search_by_groups_is_exact(width, seed):
    scores = np.random.default_rng(seed).random((3, width))
    assert (top_of_many(scores, 10) == np.argsort(-scores, 1)[:, :10]).all()


def test_without_the_lexicon_only_the_wording_answers():
    seminar, poodle = discover([WEBINAR, "poodle"], scorer=load(base=False))
    assert seminar.hypernyms == seminar.path == ["seminar"] and poodle.hypernyms == poodle.path == []
    for name in ("neural", "projection"):
        assert set(discover(["dax blick"], scorer=load(FORMAT_1 / name, base=False))[0].hypernyms) <= {"blick"}


def test_a_model_with_no_index_reads_the_senses_that_it_needs(tmp_path):
    left_out = shutil.ignore_patterns("synsets.npz", "classes.npz", "zh.*")
    folder = shutil.copytree(WEIGHTS / "hierarchy", tmp_path / "model", ignore=left_out)
    poodle, webinar = discover(["poodle", WEBINAR], scorer=load(folder))
    assert poodle.path[0] == "dog" and poodle.path[-1] == "entity" and webinar.hypernyms[0] == "seminar"


def test_the_lexicon_adds_to_an_edge_that_it_has_and_only_in_that_sense():
    alone, machine = load(base=False), Term("crane", "a machine that lifts heavy loads")
    pairs = [("kudu", "antelope"), ("antelope", "kudu"), (machine, "bird"), ("zorblat", "antelope")]
    gain = np.subtract(score(pairs), score(pairs, scorer=alone))
    assert gain[0] > 0 > gain[1] and abs(gain[2]) < 0.02 and gain[3] == 0
    terms = ["animal", "plant", "organism", "fern", "mollusk", "clam"]
    edges = {(edge.child.name, edge.parent.name) for edge in build(terms).edges}
    assert edges == {("animal", "organism"), ("plant", "organism"), ("fern", "plant"), *MOLLUSKS}
    with_it, without = (attach(["oyster"], edges, scorer=one)[0] for one in (None, alone))
    assert with_it.parent == Term("mollusk") and with_it.score > dict(without.candidates)[Term("mollusk")]


def test_two_senses_of_a_far_class_do_not_outweigh_a_near_one():
    edges = {(edge.child.name, edge.parent.name) for edge in build(["food", "cheese", "cheddar"]).edges}
    assert edges == {("cheese", "food"), ("cheddar", "cheese")}


MOLLUSKS = [("mollusk", "animal"), ("clam", "mollusk")]


def test_a_long_list_gets_the_same_edges_with_less_memory(monkeypatch):
    terms = ["food", "fruit", "apple", "soup", "onion soup", WEBINAR]
    kept = build(terms)
    monkeypatch.setattr(ranking, "KEPT_QUERIES", 2)
    assert build(terms) == kept


def test_the_command_draws_the_paths(cli, tmp_path):
    done = cli("hierarchy", "discover", "<webinar>", "--definition", WEBINAR.definition, "--svg", tmp_path / "a.svg")
    assert done.stdout.startswith("entity") and "└── <webinar>" in done.stdout and "hypernyms: seminar" in done.stdout
    assert "<webinar>" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_the_command_keeps_every_row(cli):
    rows = [{"term": "poodle", "note": "a"}, {"term": "", "note": "b"}]
    done = cli("hierarchy", "discover", "-i", "-", input="\n".join(map(json.dumps, rows)))
    found, lost = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1 and "error" in lost and (found["note"], found["hypernyms"][0]) == ("a", "dog")
    assert len(found["scores"]) == len(found["hypernyms"]) and found["path"][-1] == "entity"


@pytest.mark.parametrize("arguments", [[], ["dog", "-i", "-"], ["dog", "--svg", "a.png"], ["dog", "-o", "a.csv"]])
def test_options_that_do_not_fit_are_refused(cli, arguments, tmp_path):
    assert cli("hierarchy", "discover", *arguments, cwd=tmp_path).returncode == 2 and not list(tmp_path.iterdir())


def test_the_lexicon_weighs_a_terms_candidates_alike_alone_and_among_many():
    classes = ["dog", "cat", "bird", "fish", "tree", "flower", "tool", "vehicle", "building", "instrument"]
    made_up = [(f"{name} {number}", name) for name in classes for number in range(12)]
    edges = [*made_up, *((name, "thing") for name in classes)]
    taxonomy, new = Taxonomy(edges, learn=False), ["poodle", "oak", "violin", "sparrow"] * 5
    (alone,), among = taxonomy.attach(new[:1]), taxonomy.attach(new)[0]
    assert alone.parent.name == "dog" and alone.score == pytest.approx(among.score, abs=1e-4)
    without = Taxonomy(edges, scorer=load(base=False), learn=False).attach(new[:1])[0]
    assert alone.score != pytest.approx(without.score, abs=1e-3)
