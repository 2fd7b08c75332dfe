import json
from types import SimpleNamespace

import pytest

from lexarbor import hierarchy, sememes
from lexarbor.lexicon import Lexicon, export_lexicon, grow, import_file
from lexarbor.lexicon.guiding import tree_guide
from lexarbor.lexicon.placing import trusted


@pytest.fixture
def grown(tmp_path, glossary):
    with Lexicon(tmp_path / "grown.db", create=True) as lexicon:
        assert grow(lexicon, glossary).added == 4
        yield lexicon


def add(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def parent_words(lexicon):
    return {sense.name: [lexicon[parent].name for parent in sense.parents] for sense in lexicon}


def test_a_glossary_gets_trees_and_a_hierarchy_once(grown, glossary):
    assert parent_words(grown) == {"animal": [], "dog": ["animal"], "puppy": ["dog"], "bird": ["animal"]}
    puppy, alone = grown.entry("puppy"), sememes.predict("a young dog", "puppy")
    assert (puppy.kdml, puppy.confidence, puppy.extra) == (alone.kdml, alone.confidence, {"Source": "B"})
    changes = grown.changes
    assert (grow(grown, glossary).added, grown.changes) == (0, changes)


def test_decisions_survive_and_serve_as_examples(grown, glossary):
    ids = {sense.name: sense.id for sense in grown}
    decided = [
        grown.update(ids["puppy"], kdml="{whelp|崽}", parents=[ids["bird"]]),
        grown.reject(ids["dog"]),
        grown.accept(ids["animal"]),
    ]
    grown.update(ids["bird"], parents=[])
    add(glossary, '"puppy, pup",a young dog,C\nsparrow,a small brown bird,C\n')
    assert grow(grown, glossary, refresh=True).added == 2
    assert [grown[sense.id] for sense in decided] == decided
    assert (parent_words(grown)["bird"], parent_words(grown)["sparrow"]) == ([], ["bird"])
    assert grown.entry("pup").kdml == "{whelp|崽}"


def test_a_decision_made_while_it_runs_is_kept(grown):
    def meanwhile(stage, done, total):
        if not done:
            grown.update(grown.entry("dog" if stage == "trees" else "puppy").id, kdml="{mine|我的}", parents=[])

    grow(grown, refresh=True, progress=meanwhile)
    assert [(s.kdml, s.parents) for s in map(grown.entry, ("dog", "puppy"))] == [("{mine|我的}", ())] * 2


def test_a_row_without_a_tree_keeps_its_place_until_it_is_mended(grown, glossary):
    add(glossary, "kitten,12345,C\n,no word,C\n")
    outcome = grow(grown, glossary)
    assert outcome.errors == 2 and "line 7: no word" in outcome.messages[0] and "line 6" in outcome.messages[1]
    assert grown.queue(1)[0].error and not grown.entry("kitten").kdml
    glossary.write_text("word,definition\nkitten,a young cat\n", encoding="utf-8")
    assert (grow(grown, glossary).updated, len(grown)) == (1, 5)
    assert grown.entry("kitten").kdml and not grown.entry("kitten").error


def test_a_definition_that_a_reviewer_supplies_gets_a_tree(grown, glossary):
    add(glossary, "sparrow,,C\n")
    grow(grown, glossary)
    grown.update(grown.entry("sparrow").id, definition="a small brown bird")
    assert grow(grown, glossary).errors == 0
    assert grown.entry("sparrow").kdml and parent_words(grown)["sparrow"] == ["bird"]


def test_an_interrupted_run_is_finished_by_the_next(tmp_path, glossary, grown):
    def stop(stage, *_):
        if stage == "parents":
            raise KeyboardInterrupt

    with Lexicon(tmp_path / "stopped.db", create=True) as lexicon:
        with pytest.raises(KeyboardInterrupt):
            grow(lexicon, glossary, progress=stop)
        grow(lexicon, glossary)
        assert list(lexicon) == list(grown)


def test_groups_and_parts_of_speech_are_separate_hierarchies(tmp_path):
    path = tmp_path / "a.csv"
    rows = "1,dog,an animal that barks,n,a\n2,puppy,a young dog,n,b\n3,dog,to follow like a dog,v,a\n"
    path.write_text("id,word,definition,pos,group\n" + rows, encoding="utf-8")
    grow(lexicon := Lexicon(None), path, tree=True)
    assert [sense.parents for sense in lexicon] == [()] * 3


def test_a_candidate_with_a_like_tree_gains():
    terms = [hierarchy.Term(name, id=name) for name in ("guitarist", "guitar", "person")]
    trees = dict(zip(("guitarist", "guitar", "person"), map(sememes.Tree, "aba"), strict=True))
    plain = hierarchy.load()
    guided = plain.guided(tree_guide(trees, lambda one, other: float(one == other)))
    before, after = (scorer.choose(terms) for scorer in (plain, guided))
    person = before.candidates[0] == 2
    assert after.probability[0, person].sum() > before.probability[0, person].sum()


def test_a_weak_edge_is_dropped_only_among_many_roots():
    links = [(0.9, "b", "a"), (0.3, "c", "a")]
    assert (trusted(links, 3), trusted(links, 6)) == (links, links[:1])


def test_a_row_is_repeated_only_within_its_group(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("word,definition,group\n" + "".join(f"dog,a pet,{g}\n" for g in "aba"), encoding="utf-8")
    outcome = grow(lexicon := Lexicon(None), path)
    assert ([sense.group for sense in lexicon], outcome.repeated) == (["a", "b"], 1)


def test_fixed_nodes_survive_a_trip_through_a_sheet(tmp_path):
    (path := tmp_path / "a.csv").write_text("word,definition,sememes\npuppy,a young dog,甲 乙\n", encoding="utf-8")
    grow(lexicon := Lexicon(None), path)
    export_lexicon(lexicon, path)
    assert import_file(lexicon, path).updated == 0
    import_file(copy := Lexicon(None), path)
    grow(copy, refresh=True)
    assert set(copy.entry("puppy").tree.labels) == {"甲", "乙"}


def test_the_children_of_a_rejected_entry_are_placed_again(grown):
    grown.reject(grown.entry("dog").id)
    grow(grown)
    assert parent_words(grown)["puppy"] == ["animal"]


def test_an_imported_taxonomy_is_kept_and_gets_trees_and_new_entries(tmp_path, glossary):
    path = tmp_path / "a.csv"
    rows = "animal,a living creature,\ndog,an animal that barks,animal\nbird,a winged animal,animal\n"
    path.write_text("word,definition,parents\n" + rows + "fish,a swimming animal,dog\n", encoding="utf-8")
    import_file(lexicon := Lexicon(None), path)
    glossary.write_text("word,definition\npuppy,a young dog\n", encoding="utf-8")
    grow(lexicon, glossary)
    assert all(sense.kdml for sense in lexicon)
    assert list(parent_words(lexicon).values()) == [[], ["animal"], ["animal"], ["dog"], ["dog"]]


def test_a_word_is_split_into_its_discovered_senses(tmp_path):
    def sense(tag, *words):
        return SimpleNamespace(tag=tag, count=9, translations=[SimpleNamespace(word=word) for word in words])

    found = {"制服": [sense("制服#1", "uniform", "uniforms"), sense("制服#2", "subdue")]}
    model = SimpleNamespace(senses=lambda word, neighbours: found.get(word, []))
    (tmp_path / "words.txt").write_text("制服\n未知\n", encoding="utf-8")
    outcome = grow(lexicon := Lexicon(None), tmp_path / "words.txt", senses=model)
    uniform, subdue = lexicon.senses("制服")
    assert (uniform.definition, subdue.extra["sense"], outcome.errors) == ("uniform; uniforms", "制服#2", 0)
    assert lexicon.entry("未知").kdml
    assert uniform.kdml and subdue.kdml and uniform.kdml != subdue.kdml
    assert uniform.parents == subdue.parents == ()


def test_the_commands(cli, glossary, tmp_path):
    path = tmp_path / "a.db"
    assert cli("grow", "--input", tmp_path / "none.csv", "--output", path).returncode == 2 and not path.exists()
    assert cli("grow", "-i", glossary, "-o", path, "--hierarchy-model", tmp_path).returncode == 1 and not path.exists()
    assert cli("grow", "--input", glossary, "--output", path).returncode == 0
    assert "is a: dog < animal" in cli("lexicon", "show", path, "puppies").stdout
    edited = cli("lexicon", "edit", path, "puppy", "--kdml", "{\x1b[2J|甲}", "--parent", "bird").stdout
    assert "is a: bird < animal" in edited and "\x1b" not in edited
    found = cli("lexicon", "find", path, "--sememe", "甲", "--output", "-").stdout
    assert json.loads(found)["word"] == "puppy"
    assert "is a: dog" in cli("lexicon", "undo", path, "puppy").stdout
    assert cli("lexicon", "similar", path, "dog", "dog").stdout == "1.0000\n"
    rows = cli("lexicon", "export", path).stdout
    assert "4 entries added" in cli("lexicon", "import", "-i", "-", "-o", tmp_path / "b.db", input=rows).stderr
    refused = cli("lexicon", "show", glossary)
    assert refused.returncode == 1 and "is not a lexicon" in refused.stderr
