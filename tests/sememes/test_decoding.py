"""The decoder loop on random scores, where only the constraints keep trees well-formed."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.sememes import parse_tree
from lexarbor.sememes.decoding import MAX_NODES, Search, beam_search
from lexarbor.sememes.sequence import from_tokens
from lexarbor.sememes.tree import is_sememe
from lexarbor.sememes.vocabulary import SPECIAL, Vocabulary

VOCABULARY = Vocabulary().extended([parse_tree('{a:r={b},s="K",{c:r={~},s={?}},{d}}')])
LABELS = VOCABULARY.labels[len(SPECIAL) :]


def decode(seed, search, back=0.0, nodes=None):
    rng = np.random.default_rng(seed)

    def step(bias, memory, **_):
        logits = bias + 3 * rng.standard_normal(bias.shape, np.float32)
        logits[..., 0] += back
        roles = rng.standard_normal((len(bias), 1, len(VOCABULARY.roles)))
        return [logits - np.logaddexp.reduce(logits, -1, keepdims=True), roles, memory]

    prior = np.zeros((3, len(VOCABULARY.labels)), np.float32)
    fixed = nodes and np.array([[VOCABULARY.label_id(label) for label in nodes]] * 3)
    beams = beam_search(step, VOCABULARY, np.zeros((3, 1, 1, 1)), prior, search, fixed)
    assert all(1 <= len(beam) <= search.beam for beam in beams)
    return [
        from_tokens([VOCABULARY.labels[t] for t in h.tokens], [VOCABULARY.roles[r] or None for r in h.roles])
        for beam in beams
        for h in beam
    ]


@given(st.integers(0, 10**6), st.integers(1, 6), st.sampled_from([-20, 0, 20]), st.booleans())
def test_every_output_is_well_formed(seed, beam, back, no_repeat):
    for tree in decode(seed, Search(beam, 5.0, no_repeat), back):
        assert parse_tree(tree.kdml) == tree
        assert is_sememe(tree.head)
        assert tree.size <= MAX_NODES
        assert set(tree.labels) <= set(LABELS)
        assert all(is_sememe(node.head) or (node.role and not node.children) for node in tree.nodes())
        sememes = list(filter(is_sememe, tree.labels))
        assert not no_repeat or len(sememes) == len(set(sememes))


@given(st.integers(0, 10**6), st.lists(st.sampled_from(LABELS), max_size=25), st.sampled_from([-20, 0, 20]))
def test_fixed_nodes_are_all_placed(seed, nodes, back):
    nodes = ["a", *nodes]
    for tree in decode(seed, Search(), back, nodes):
        assert sorted(tree.labels) == sorted(nodes)
        assert parse_tree(tree.kdml) == tree
