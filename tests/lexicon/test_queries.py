import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.lexicon import Lexicon, NotFoundError, Sense, hownet_relations
from lexarbor.lexicon.similarity import TreeIndex, TreeSimilarity, best_first
from lexarbor.sememes import Tree, parse_tree
from lexarbor.sememes.taxonomy import Taxonomy


def ids(senses):
    return [sense.id for sense in senses]


@pytest.mark.parametrize(
    "typed, word",
    [
        ("Teachers", "teacher"), ("running", "run"), ("ran", "run"), ("human_beings", "human being"),
        ("教师", "教師"), ("教師們", "教師"), ("ｓｃｈｏｏｌ", "school"), ("people", "person"), ("cities", "city"),
        ("hoped", "hope"), ("hopped", "hop"), ("mothers-in-law", "mother-in-law"), ("glasses", "glasses"),
    ],
)  # fmt: skip
def test_inflected_words_are_found(lexicon, typed, word):
    more = ("city", "hop", "hope", "mother-in-law", "glass", "glasses")
    lexicon.save([(None, Sense(word + "1", (word,))) for word in more], "import")
    (found,) = lexicon.senses(typed)
    assert word in found.words


def test_a_derived_word_is_not_an_inflection(lexicon):
    more = [Sense("1", ("bake",), definition="To cook in an oven"), Sense("2", ("big",), "a"), Sense("3", ("tall",))]
    lexicon.save([(None, sense) for sense in more], "import")
    found = [ids(lexicon.senses(word)) for word in ("runner", "schooled", "baker", "baked", "bigger", "taller")]
    assert found == [[], [], [], ["1"], ["2"], ["3"]]


def test_an_entry_to_change_is_named_exactly_and_may_be_rejected(lexicon):
    assert lexicon.entry("Mouse").status == "rejected"
    with pytest.raises(NotFoundError):
        lexicon.entry("schools")


def test_an_unknown_word_gets_a_prediction_and_no_entry(lexicon):
    lexicon.base = False  # the bundled lexicon has the word
    (guess,) = lexicon.lookup("farmer")
    assert (guess.id, guess.status, guess.tree.head) == ("", "predicted", "human|人")
    assert lexicon.senses("farmer") == []
    with pytest.raises(NotFoundError):
        lexicon.lookup("???")


@pytest.mark.parametrize(
    "conditions, expected",
    [
        ({"sememe": "teach"}, ["007", "pupil", "school"]),
        ({"sememe": "教", "head": "HUMAN"}, ["007", "pupil"]),
        ({"sememe": "human|人"}, ["person", "007", "pupil"]),
        ({"sememe": "紐約"}, ["a <b> & c"]),
        ({"sememe": "新"}, ["a <b> & c"]),
        ({"sememe": "tea"}, []),
        ({"role": "target"}, ["pupil"]),
        ({"sememe": "education", "role": "domain"}, ["007"]),
        ({"sememe": "teach", "role": "domain"}, []),
        ({"subtree": "{teach:agent={~}}"}, ["007"]),
        ({"subtree": "{*:{teach:{~}}}"}, ["007", "pupil", "school"]),
        ({"under": "person"}, ["007", "pupil", "a <b> & c"]),
        ({"text": "teach"}, ["007", "school"]),
        ({"text": "%"}, []),
        ({"status": "rejected"}, ["wrong"]),
    ],
)
def test_find(lexicon, conditions, expected):
    assert ids(lexicon.find(**conditions)) == expected


def test_queue_hierarchy_and_links(lexicon):
    assert ids(lexicon.queue()) == ["pupil", "school", "run", "007"]
    assert ids(lexicon.children()) == ["person", "run", "school"]
    assert ids(lexicon.ancestors("a <b> & c")) == ["person", "007"]
    assert lexicon.links("teach") == {("human|人", "", "teach|教"): 2, ("InstitutePlace|场所", "", "teach|教"): 1}
    lexicon.reject("person")
    assert ids(lexicon.children()) == ["007", "pupil", "run", "school"]


def test_hownet_relations(tmp_path):
    (tmp_path / "hownet").mkdir()
    triples = "hot|热 antonym cold|冷\ncold|冷 antonym hot|热\n"
    (tmp_path / "hownet" / "sememe_triples_taxonomy.txt").write_text(triples, encoding="utf-8")
    assert hownet_relations("熱", tmp_path) == [("hot|热", "antonym", "cold|冷")]


def test_similarity_worked_by_hand():
    similarity = TreeSimilarity(["a", "b"], np.array([[1, 0.5], [0.5, 1]]), decay=0.5, other_slot=0.4)
    # k(t, u) = 1 + 0.5·0.5·0.4, k(t, t) = 1, k(u, u) = 1 + 0.25 + 2·0.1
    assert similarity(parse_tree("{a}"), parse_tree("{a:r={b}}")) == pytest.approx(1.1 / 1.45**0.5)
    assert similarity(parse_tree("{new}"), parse_tree("{other}")) == 0


def test_the_taxonomy_matrix_is_the_taxonomys_measure():
    taxonomy = Taxonomy({"a": None, "b": "a", "c": "b", "d": "a", "e": None})
    similarity = TreeSimilarity.from_taxonomy(taxonomy)
    for one in "abcde":
        for other in "abcde":
            assert similarity(Tree(one), Tree(other)) == pytest.approx(taxonomy.similarity(one, other))


ROLES = st.sampled_from([None, "agent", "target"])
TREES = st.recursive(
    st.builds(Tree, st.sampled_from("abcx~"), st.just(()), ROLES),
    lambda below: st.builds(Tree, st.sampled_from("abcx"), st.lists(below, max_size=3).map(tuple), ROLES),
    max_leaves=6,
)


@given(st.lists(TREES, min_size=2, max_size=6))
def test_the_index_agrees_with_a_scan(trees):
    similarity = TreeSimilarity.from_vectors("abc", np.array([[1.0, 0.1, 0], [1, 0.2, 0], [-3, 0, 1]]))
    index = TreeIndex(similarity)
    index.add(trees[:1])
    index.add(trees[1:])
    assert index.scores(trees[0]) == pytest.approx([similarity(trees[0], tree) for tree in trees], abs=1e-6)
    assert index.scores(trees[0])[0] == pytest.approx(1)


def test_best_first_is_a_stable_sort():
    scores = np.random.default_rng(0).integers(0, 40, 1000) / 40
    assert list(best_first(scores)) == np.argsort(-scores, kind="stable").tolist()


def test_nearest_follows_edits_from_any_process(lexicon):
    near = lexicon.nearest("teachers", 10)
    assert near[0].sense.id == "pupil" and {"007", "wrong"}.isdisjoint(n.sense.id for n in near) and len(near) == 5
    assert near[0].similarity == pytest.approx(lexicon.similarity("teacher", "pupil"), abs=1e-5)
    assert lexicon.similarity("teacher", "pupil") > lexicon.similarity("teacher", "run")
    assert [n.sense.id for n in lexicon.nearest("{human|人}", pos="v")] == ["run"]
    with Lexicon(lexicon.path) as colleague:
        colleague.update("run", kdml="{human|人:domain={education|教育},{teach|教:agent={~}},modifier={good|好}}")
    assert lexicon.nearest("teacher", 1)[0].sense.id == "run"
    assert Lexicon(None).nearest("teacher") == []
