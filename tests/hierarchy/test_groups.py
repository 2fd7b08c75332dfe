"""Groups in the files that `attach`, `train` and `--thesaurus` read, and `build`'s own output as one of them."""

import json

import pytest

from lexarbor.hierarchy import Term, read_thesaurus
from lexarbor.hierarchy.files import attach_file, build_file, read_definitions, read_taxonomy
from lexarbor.hierarchy.graph import closure
from lexarbor.hierarchy.tables import read_groups

EDGES = "child,parent,group\npython,snake,zoo\nsnake,animal,zoo\npython,language,it\njava,language,it\n"
CHAINED = "child,parent,group\nboa,python,zoo\npython,snake,zoo\npython,language,it\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def attached(new, taxonomy):
    attach_file(new, output := new.with_name("out.jsonl"), taxonomy, count=9)
    return list(map(json.loads, output.read_text("utf-8").splitlines()))


def test_a_term_stays_in_its_group(saved):
    new = saved("new.csv", "term,group\ncobra,it\nperl,zoo\ncobra,zoo\ncobra,\ncobra,farm\n")
    it, zoo, home, anywhere, unknown = attached(new, saved("edges.csv", EDGES))
    assert set(it["candidates"]) == {"python", "java", "language"}
    assert set(zoo["candidates"]) == {"python", "snake", "animal"} and home["parent"] == "snake"
    assert sorted(anywhere["candidates"]) == ["animal", "java", "language", "python", "snake"]
    assert "line 6" in unknown["error"] and "no group 'farm' (it has zoo, it)" in unknown["error"]


def test_a_taxonomy_without_groups_takes_every_term(saved):
    (row,) = attached(saved("new.csv", "term,group\ncobra,it\n"), saved("e.csv", "child,parent\nsnake,animal\n"))
    assert (row["group"], row["parent"]) == ("it", "snake")


def test_groups_may_contradict_each_other(saved):
    edges = saved("edges.csv", "child,parent,group\ndog,pet,a\npet,dog,b\n")
    grouped, bare = attached(saved("new.csv", "term,group\npuppy,a\npuppy,\n"), edges)
    assert grouped["parent"] == "dog" and "cannot be taken as one" in bare["error"]
    assert len(read_taxonomy(edges, read_definitions(None)).edges) == 2
    assert read_thesaurus(edges).within("b").hypernyms("dog") == set()


def test_definitions_belong_to_their_group(saved):
    texts = "term,definition,group\npython,a snake,zoo\npython,a language,it\nsnake,a reptile,\njava,an island,map\n"
    groups = read_groups(saved("edges.csv", EDGES), read_definitions(saved("texts.csv", texts)))
    assert groups["zoo"].terms == {Term("python", "a snake"), Term("snake", "a reptile"), Term("animal")}
    assert groups["it"].terms == {Term("python", "a language"), Term("java"), Term("language")}


def test_no_path_leads_from_one_group_into_another(saved):
    edges = read_taxonomy(path := saved("edges.csv", CHAINED), read_definitions(None)).edges
    assert {above.name for term, above in closure(edges) if term.name == "boa"} == {"python", "snake"}
    thesaurus = read_thesaurus(path)
    assert thesaurus.hypernyms("boa") == {"python", "snake"} and thesaurus.hypernyms("python") == {"snake", "language"}
    terms = saved("terms.csv", "term,group\npython,it\nsnake,it\npython,zoo\nsnake,zoo\n")
    built, _ = build_file(terms, terms.with_name("out.csv"), thesaurus=thesaurus)
    certain = [(group, e.child.name, e.parent.name) for group in built for e in built[group].edges if e.score == 1]
    assert certain == [("zoo", "python", "snake")]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
def test_attach_reads_what_build_wrote_with_errors(saved, caplog, kind):
    terms = saved("terms.csv", "term,definition\nfood,\nfruit,\n,orphan definition\napple,\n")
    assert build_file(terms, edges := terms.with_name(f"edges.{kind}"))[1].errors == 1
    assert attached(saved("new.txt", "Term\npear\n"), edges)[0]["parent"] == "fruit"
    assert "an error and no parent: 1" in caplog.text
    assert read_thesaurus(edges).hypernyms("apple") == {"fruit", "food"}


def test_pairs_that_score_refused_are_no_edges(saved):
    pairs = saved("pairs.csv", "hyponym,hypernym,is_a\nwheel,car,false\nwheel,part,true\n")
    assert read_thesaurus(pairs).hypernyms("wheel") == {"part"}
