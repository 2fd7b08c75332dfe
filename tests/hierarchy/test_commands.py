"""The bundled model, through the commands and the API."""

import csv
import json
import random
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest

from lexarbor.errors import DataError
from lexarbor.hierarchy import Taxonomy, Term, attach, build, retrieval, score
from lexarbor.hierarchy.files import attach_file, build_file, score_file
from lexarbor.hierarchy.terms import gloss

KITCHEN = [
    ("fruit", "food"),
    ("apple", "fruit"),
    ("citrus", "fruit"),
    ("lemon", "citrus"),
    ("cheese", "food"),
    ("cheddar", "cheese"),
    ("soup", "food"),
    ("onion soup", "soup"),
]
ZOO = [("鸟类", "动物"), ("鱼类", "动物"), ("麻雀", "鸟类"), ("乌鸦", "鸟类"), ("鲤鱼", "鱼类"), ("鲨鱼", "鱼类")]


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def names(hierarchy):
    return {(edge.child.name, edge.parent.name) for edge in hierarchy.edges}


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ("sparrow", "bird"),
        ("Niels Bohr", "physicist"),
        ("Lisbon", "city"),
        ("Firefox", "program"),
        ("text editor", "software"),
        ("text editor", "program"),
        ("麻雀", "鸟类"),
        ("杜甫", "诗人"),
        ("蘇州", "城市"),
        ("青石沟村", "村庄"),
    ],
)
def test_kinds_and_names_score_high_one_way_only(x, y):
    up, down, itself = score([(x, y), (y, x), (x, x.upper())])
    assert up > 0.5 > down and itself == 0


def test_definition_picks_the_sense():
    bird, machine = Term("crane", "a large wading bird"), Term("crane", "a machine that lifts heavy loads")
    right, wrong = score([(bird, "bird"), (machine, "bird")])
    assert right > 0.5 > wrong
    edges = {(e.child, e.parent.name) for e in build([bird, machine, "bird", "machine"]).edges}
    assert edges == {(bird, "bird"), (machine, "machine")}


def test_score_does_not_depend_on_other_rows():
    pairs = [("oak", "tree"), (Term("tern", "a seabird with a forked tail"), "gull"), ("鲤鱼", "fish")]
    assert score(pairs) == pytest.approx([score([pair])[0] for pair in pairs], abs=1e-4)


@pytest.mark.parametrize("edges", [KITCHEN, ZOO])
@pytest.mark.parametrize("tree", [False, True])
def test_build_finds_a_plain_taxonomy_in_any_order(edges, tree):
    terms = [name for edge in edges for name in edge]
    built = build(terms, tree=tree)
    assert len(names(built) ^ set(edges)) <= 2
    assert build(terms[::-1], tree=tree) == built


def test_long_list_is_searched_by_cluster(monkeypatch):
    for name, value in (("EXACT", 150), ("CLUSTER", 30), ("HUBS", 20)):
        monkeypatch.setattr(retrieval, name, value)
    kinds = ["soup", "hammer", "truck", "shirt", "violin"]
    terms = [f"{a}{b}o {kind}" for a in "bdfgklmnpr" for b in ("al", "en", "ir", "ot", "us", "av") for kind in kinds]
    graph = nx.DiGraph(names(build(terms + kinds, tree=True)))
    assert nx.is_arborescence(graph.reverse())
    assert sum(graph.has_edge(term, term.split()[1]) for term in terms) > 0.9 * len(terms)


def test_build_command_groups_draws_and_loses_no_term(cli, tmp_path):
    rows = [(name, "k") for edge in KITCHEN for name in edge] + [("<b>&[red]", "solo"), ("собака", "k"), ("", "k")]
    random.Random(0).shuffle(rows)
    source = write(tmp_path / "in.csv", [("Term", "Group"), *rows])
    done = cli("hierarchy", "build", "-i", source, "-o", tmp_path / "out.jsonl", "--tree", "--svg", tmp_path / "t.svg")
    out = read(tmp_path / "out.jsonl")
    assert done.returncode == 1 and "└── " in done.stdout and "<b>&[red]" in done.stderr
    assert sum(bool(row["parent"]) for row in out) == len(KITCHEN)
    assert {"child": "<b>&[red]", "parent": None, "score": None, "group": "solo"} in out
    assert sorted(row["child"] for row in out if "error" in row) == ["", "собака"]
    assert "<b>&[red] (no edge)" in "".join(ElementTree.parse(tmp_path / "t.svg").getroot().itertext())


def test_ids_and_senses_survive_from_build_to_attach(tmp_path):
    rows = [
        ("1", "crane", "a large wading bird"),
        ("2", "crane", "a machine that lifts loads"),
        ("3", "bird", ""),
        ("4", "machine", ""),
    ]
    build_file(write(tmp_path / "in.csv", [("id", "term", "definition"), *rows]), tmp_path / "edges.csv")
    new = write(tmp_path / "new.csv", [("term", "definition"), ("tower crane", "a tall crane on a building site")])
    attach_file(new, tmp_path / "out.jsonl", tmp_path / "edges.csv", definitions=tmp_path / "in.csv")
    assert read(tmp_path / "out.jsonl")[0]["parent_id"] == "2"


def test_repeats_one_term_and_nothing(tmp_path):
    assert names(build(["Poodle", "poodle", "dog", "dog"])) == {("Poodle", "dog"), ("poodle", "dog")}
    assert build(["dog"], tree=True).unplaced == [Term("dog")]
    assert build([]).edges == []
    (tmp_path / "empty.txt").touch()
    with pytest.raises(DataError, match="has no terms"):
        build_file(tmp_path / "empty.txt", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("name", ["007", "C++", "α-helix", "...", "🙂", "X射线", "a" * 400, "\u200d"])
def test_odd_names_are_terms(name):
    built = build([Term(name, "?" * 5000), "thing", "protein"], tree=True)
    assert len(built.edges) == 2 and 0 <= score([(name, "thing")])[0] <= 1


def test_synonyms_are_reported_and_neither_is_the_others_parent():
    built = build(["furniture", "sofa", "couch", "table", "coffee table", "chair"])
    assert [{x.name, y.name} for x, y, _ in built.synonyms] == [{"sofa", "couch"}]
    assert {("sofa", "furniture"), ("couch", "furniture")} <= names(built)


def test_terms_whose_parent_is_absent_take_no_neighbour():
    terms = [
        Term("hash function", "a function that maps data to a number of fixed size"),
        Term("linked list", "a data structure in which each item points to the next"),
        Term("compiler", "a program that translates source code into machine code"),
        Term("histogram", "a chart that shows how many values fall in each interval"),
        Term("median", "the value that separates the upper half of a sample from the lower"),
    ]
    assert build(terms).edges == []


def test_attach_ranks_parents_and_says_when_nothing_fits():
    tangerine, stray = attach(["tangerine", "income tax"], KITCHEN)
    assert tangerine.parent == Term("citrus") == tangerine.candidates[0][0]
    assert attach(["grapefruit"], KITCHEN)[0].parent == Term("citrus")
    assert stray.parent is None and stray.candidates
    assert attach(["喜鹊"], ZOO)[0].parent == Term("鸟类")
    assert attach(["tangerine"], KITCHEN[::-1])[0].score == pytest.approx(tangerine.score, abs=1e-3)


def test_attach_makes_no_cycle_of_a_term_that_is_there():
    (place,) = Taxonomy(KITCHEN).attach(["Fruit"], count=20)
    assert place.parent == Term("food")
    assert not {"fruit", "apple", "citrus", "lemon"} & {term.name for term, _ in place.candidates}


def test_attach_command_reports_a_cycle(cli, tmp_path):
    taxonomy = write(tmp_path / "t.csv", [("child", "parent"), *KITCHEN, ("food", "lemon")])
    done = cli("hierarchy", "attach", "--taxonomy", taxonomy, "-i", "-", input='{"term": "lime"}')
    assert done.returncode == 1 and "t.csv: the taxonomy has a cycle" in done.stderr
    assert all(name in done.stderr for name in ("food", "lemon", "citrus", "fruit")) and "cheese" not in done.stderr


def test_score_file_keeps_every_row(tmp_path):
    source = write(
        tmp_path / "in.csv",
        [("hyponym", "hypernym", "note"), ("oak", "tree", "a"), ("oak", "", "b"), ("дуб", "tree", "c")],
    )
    assert score_file(source, tmp_path / "out.jsonl").errors == 2
    assert [(row["note"], row["is_a"]) for row in read(tmp_path / "out.jsonl")] == [
        ("a", True),
        ("b", None),
        ("c", None),
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("optics", "Optics (from Greek) is the study of light.", "the study of light"),
        ("optics", "optics ", ""),
        ("鲸", "鲸是一种海兽。", "一种海兽"),
        ("ice", "a slice is cut", "a slice is cut"),
    ],
)
def test_encyclopaedia_openings_are_dropped(name, text, expected):
    assert gloss(name, text) == expected


def test_base_install_is_enough():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'sklearn', 'gensim', 'transformers', 'rjieba']));"
        "from lexarbor.hierarchy import *; import lexarbor.hierarchy.files, lexarbor.papers.fu.tables;"
        "build(['dog', '狗', 'animal']); score([('a', 'b')]); attach(['a'], [('b', 'c')])"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
