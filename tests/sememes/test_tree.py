import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError
from lexarbor.sememes import KDMLError, Tree, metrics, parse_kdml, parse_tree, write_kdml
from lexarbor.sememes.sequence import BACK, depths, distances, from_tokens, to_tokens
from lexarbor.sememes.tree import draw

roles = st.sampled_from(["agent", "modifier", "belong"])
sememes = st.sampled_from(["a|甲", "b|乙", "BigThing|大 物", "c"])
leaves = st.builds(Tree, sememes, st.just(()), st.none() | roles) | st.builds(
    Tree, st.sampled_from(["~", "?", "$", '"New Land|新地"', '"x;{y},=z"']), st.just(()), st.none() | roles
)
nodes = st.recursive(leaves, lambda n: st.builds(Tree, sememes, st.lists(n, max_size=3).map(tuple), st.none() | roles))
trees = st.builds(Tree, sememes, st.lists(nodes, max_size=3).map(tuple))


@given(st.lists(trees, min_size=1, max_size=3))
def test_any_forest_survives_kdml(forest):
    assert list(parse_kdml(write_kdml(forest))) == forest


@pytest.mark.parametrize(
    "kdml",
    [
        '{a|甲:belong="X Y|某""Z|另",modifier={b|乙}{c|丙}}',
        "{a|甲:modifier={b|乙},modifier={c|丙}}",
        "{a|甲:{b|乙:agent={~},patient={?}},{c|丙:content={$}}};{d|丁}",
    ],
)
def test_kdml_is_written_as_it_was_read(kdml):
    assert write_kdml(parse_kdml(f"={kdml}")) == kdml


def test_heads_and_roles_are_plain_attributes():
    tree = parse_tree('{ a|甲 : belong = "X|某" "Y|另" , {b|乙:agent={~}} }')
    assert [(node.role, node.head) for node in tree.nodes()] == [
        (None, "a|甲"),
        ("belong", '"X|某"'),
        ("belong", '"Y|另"'),
        (None, "b|乙"),
        ("agent", "~"),
    ]
    assert (tree.size, tree.depth, tree.leaves) == (5, 3, 3)
    assert draw(tree).splitlines()[-2:] == ["└── b|乙", "    └── agent = ~"]


@pytest.mark.parametrize(
    ("kdml", "position"),
    [("", 1), ("{}", 2), ("{a", 3), ("{a:r{b}}", 5), ('{a:r="b}', 6), ("{a}}", 4), ("{a:}", 4), ("{a：r={b}}", 3)],
)
def test_malformed_kdml_is_reported_with_its_position(kdml, position):
    with pytest.raises(KDMLError, match=f"character {position}:") as error:
        parse_kdml(kdml)
    assert error.value.position == position


@given(st.text('{}:,;="~ab| ', max_size=30))
def test_any_text_parses_or_raises_kdml_error(text):
    try:
        forest = parse_kdml(text)
    except KDMLError as error:
        assert 1 <= error.position <= len(text) + 1
    else:
        assert parse_kdml(write_kdml(forest)) == forest


@pytest.mark.parametrize("kdml", ["{a:" * 2000 + "{a}" + "}" * 2000, "{a};" * 10_000])
def test_kdml_past_the_limits_is_refused(kdml):
    with pytest.raises(KDMLError, match=r"at most|longer than"):
        parse_kdml(kdml)


def test_sequence_and_depths_of_a_small_tree():
    tokens = to_tokens(parse_tree("{a:{b},{c:r={d}}}"))
    assert tokens == ["a", "b", BACK, "c", "d", BACK, BACK, BACK]
    assert depths(tokens) == [0, 2, 4, 3, 4, 6, 5, 3, 1]


@given(trees)
def test_tokens_and_roles_give_the_tree_back(tree):
    tokens, each = to_tokens(tree), tree.nodes()
    assert from_tokens(tokens, [None if token == BACK else next(each).role for token in tokens]) == tree


@pytest.mark.parametrize("tokens", [[], ["a"], ["a", BACK, BACK], ["a", BACK, "b", BACK]])
def test_other_sequences_are_not_trees(tokens):
    with pytest.raises(DataError):
        from_tokens(tokens)


@given(trees)
def test_distances_are_shortest_paths_with_back_on_the_edges(tree):
    tokens, graph, open_nodes, places = to_tokens(tree), nx.Graph(), [0], [0]
    for at, token in enumerate(tokens, 1):
        if token == BACK:
            places.append(("edge", open_nodes.pop()))
        else:
            nx.add_path(graph, [open_nodes[-1], ("edge", at), at])
            open_nodes.append(at)
            places.append(at)
    lengths = dict(nx.all_pairs_shortest_path_length(graph))
    assert distances(np.array(depths(tokens))).tolist() == [[lengths[a][b] for b in places] for a in places]


def test_scores_worked_out_on_paper():
    gold, ours = parse_tree("{a:r={b:s={c}},t={d}}"), parse_tree("{a:x={d:s={b:s={c}}},u={e}}")
    assert metrics.strict(ours, gold) == pytest.approx(4 / 9)  # a, a/d
    assert metrics.edge(ours, gold) == pytest.approx(6 / 9)  # START-a, a-d, b-c
    assert metrics.vertex(ours, gold) == pytest.approx(8 / 9)
    assert metrics.strict_with_roles(ours, gold) == pytest.approx(2 / 9)
    assert metrics.strict(parse_tree("{z:r={b}}"), parse_tree("{a:r={b}}")) == 0
    assert metrics.vertex(parse_tree("{a:r={~},s={~}}"), parse_tree("{a:r={~}}")) == pytest.approx(4 / 5)


def test_bleu_worked_out_on_paper():
    # a b BACK BACK against a c BACK BACK: 3/4, (1+1)/(3+1), (0+1)/(2+1), (0+1)/(1+1)
    assert metrics.bleu(parse_tree("{a:{b}}"), parse_tree("{a:{c}}")) == pytest.approx((1 / 16) ** 0.25)
    # a BACK against a b BACK BACK: 1, 1/2, 1, 1, and a brevity penalty of e^(1 - 4/2)
    assert metrics.bleu(parse_tree("{a}"), parse_tree("{a:{b}}")) == pytest.approx(np.exp(-1) * 0.5**0.25)


def test_soft_gives_part_credit_down_the_tree():
    def similarity(a, b):
        return 1.0 if a == b else 0.5 if {a, b} == {"a", "z"} else 0.0

    assert metrics.soft(parse_tree("{z:{b},{c}}"), parse_tree("{a:{b}}"), similarity) == pytest.approx(2 * 1.0 / 5)


@given(trees, trees)
def test_scores_are_bounded_and_ordered(a, b):
    assert all(measure(a, a) == pytest.approx(1) for measure in metrics.METRICS.values())
    assert metrics.strict_with_roles(a, b) <= metrics.strict(a, b) <= metrics.edge(a, b) <= metrics.vertex(a, b) <= 1
