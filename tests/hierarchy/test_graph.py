"""For any scores, what is built is acyclic, reduced, and the same in any order."""

import itertools
import zlib

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError
from lexarbor.hierarchy import Term, Thesaurus, build
from lexarbor.hierarchy.decoding import decode_graph, decode_tree
from lexarbor.hierarchy.graph import ROOT, best_parents, check_acyclic, closure, reduction
from lexarbor.hierarchy.metrics import ancestor_scores, average_precision, best_threshold
from lexarbor.hierarchy.protocol import Choices
from lexarbor.papers.fu.conditions import repair_cycles

seeds = st.integers(0, 2**31)
strengths = st.dictionaries(st.tuples(st.integers(0, 7), st.integers(0, 7)), st.floats(0, 1), max_size=30)


class Arbitrary:
    """Few distinct scores, so that ties are common; and some pairs unknown."""

    def __init__(self, seed):
        self.seed = seed

    def score(self, pairs):
        values = [0, 0.2, 0.5, 0.7, 1, np.nan]
        return np.array([values[zlib.crc32(f"{self.seed}{x.name}>{y.name}".encode()) % 6] for x, y in pairs])


def assert_reduced_dag(edges):
    graph = nx.DiGraph(edges)
    assert nx.is_directed_acyclic_graph(graph)
    assert set(nx.transitive_reduction(graph).edges) == set(edges)


@given(
    st.lists(st.text("abAB", min_size=1, max_size=3), max_size=12), seeds, st.booleans(), st.booleans(), st.randoms()
)
def test_any_scores_give_a_reduced_dag_whatever_the_order(names, seed, tree, certain, random):
    thesaurus = Thesaurus([("a", "b"), ("b", "ab"), ("aa", "b")]) if certain else None
    result = build(names, tree=tree, scorer=Arbitrary(seed), thesaurus=thesaurus)
    edges = [(edge.child.name, edge.parent.name) for edge in result.edges]
    assert_reduced_dag(edges)
    assert {name for edge in edges for name in edge} | {term.name for term in result.unplaced} == set(names)
    assert all(0 <= edge.score <= 1 for edge in result.edges)
    if tree and len(set(names)) > 1:
        assert nx.is_arborescence(nx.DiGraph(edges).reverse()) and not result.unplaced
    if certain and {"a", "b"} <= set(names):
        assert ("a", "b") in closure((x.lower(), y.lower()) for x, y in edges)
    random.shuffle(names)
    assert build(names, tree=tree, scorer=Arbitrary(seed), thesaurus=thesaurus) == result


@given(st.integers(2, 14), seeds, st.booleans())
def test_any_choices_decode_without_a_cycle(size, seed, tree):
    rng = np.random.default_rng(seed)
    width = rng.integers(1, size)
    candidates = np.array([rng.permutation(np.delete(np.arange(size), i))[:width] for i in range(size)])
    choices = Choices(candidates, rng.dirichlet([0.3] * (width + 1), size)[:, :-1])
    edges = (decode_tree if tree else decode_graph)(choices, {})
    graph = nx.DiGraph(list(edges))
    assert nx.is_directed_acyclic_graph(graph)
    assert not tree or (len(graph) == size and nx.is_arborescence(graph.reverse()))


@given(st.integers(1, 5), seeds)
def test_spanning_tree_is_the_cheapest(size, seed):
    cost = np.random.default_rng(seed).integers(0, 9, (size, size + 1))
    others = [[j for j in range(ROOT, size) if j != i] for i in range(size)]

    def total(parents):
        acyclic = nx.is_directed_acyclic_graph(nx.DiGraph(enumerate(parents)))
        return cost[range(size), parents].sum() if acyclic else np.inf

    found = best_parents([[(float(cost[i, j]), j) for j in others[i]] for i in range(size)])
    assert total(found) == min(map(total, map(list, itertools.product(*others))))


@given(strengths)
def test_repair_and_reduction_agree_with_networkx(edges):
    repaired = list(repair_cycles(edges))
    assert_reduced_dag(reduction(repaired))
    assert closure(reduction(repaired)) == set(nx.transitive_closure_dag(nx.DiGraph(repaired)).edges)
    if nx.is_directed_acyclic_graph(nx.DiGraph(list(edges))):
        assert set(repaired) == set(edges)


def test_a_second_parent_does_not_displace_the_best_one():
    candidates = np.array([[1, 2, 3], [0, 2, 3], [1, 0, 3], [0, 1, 2]])
    probability = np.array([[0.6, 0.2, 0.2], [0, 0, 0], [0.9, 0, 0], [0, 0, 0]])
    alone = np.array([[0.8, 0.5, 0.5], [0, 0, 0], [0.9, 0, 0], [0, 0, 0]])
    assert set(decode_graph(Choices(candidates, probability, alone), {})) == {(0, 1), (2, 1), (0, 3)}


def test_short_cycle_loses_its_weaker_edge_and_long_one_has_it_reversed():
    assert repair_cycles({(0, 1): 0.9, (1, 0): 0.6}) == {(0, 1): 0.9}
    assert repair_cycles({(0, 1): 0.9, (1, 2): 0.8, (2, 0): 0.6}) == {(0, 1): 0.9, (1, 2): 0.8, (0, 2): 0.6}


def test_cycle_is_reported_with_its_members_in_order():
    with pytest.raises(DataError, match=r"cycle: (a → b → c → a|b → c → a → b|c → a → b → c)\."):
        check_acyclic([("x", "a"), ("a", "b"), ("b", "c"), ("c", "a")])


def test_long_chain_needs_no_recursion():
    size = 5000
    options = [[(0.0, (i + 1) % size), (9.0 - (i == 7), ROOT)] for i in range(size)]
    assert best_parents(options).index(ROOT) == 7


def test_scorer_without_candidates_refuses_a_long_list():
    with pytest.raises(DataError, match="at most 300 terms"):
        build([Term(f"t{i}") for i in range(301)], scorer=Arbitrary(0))


def test_measures():
    assert ancestor_scores([("a", "c"), ("b", "c")], [("a", "b"), ("b", "c")]) == pytest.approx((1, 2 / 3, 0.8))
    scores, labels = np.array([0.9, 0.8, 0.8, np.nan]), np.array([True, False, True, True])
    assert average_precision(scores, labels) == pytest.approx((1 + 2 / 3 + 3 / 4) / 3)
    assert best_threshold(scores, labels) == pytest.approx((2 / 3, 0.8))
