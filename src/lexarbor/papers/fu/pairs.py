"""Pairs to fit projections to, and pairs to tune them on."""

import re
from collections.abc import Sequence

import numpy as np

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.hierarchy.graph import ancestors
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.thesaurus import Thesaurus
from lexarbor.papers.fu.vectors import Vectors

UNRELATED = 3
"""Unrelated pairs for each true one, as in the paper's development set."""

_CILIN_NON_NOUN = re.compile(r"[E-L]([a-z]|$)")


def training_pairs(thesaurus: Thesaurus, vectors: Vectors) -> tuple[list[Pair], list[Pair]]:
    """Direct pairs and indirect ones: each word with the first word of each sense above it, where both have vectors.

    Left out are synonyms, pairs that also occur reversed, and Cilin's classes E to L. Those hold adjectives, verbs and
    function words, which it groups by likeness and not by kind.
    """
    words = {sense: [w for w in map(spelling, names) if w in vectors] for sense, names in thesaurus.words.items()}
    senses = {word: set(own) for word, own in thesaurus.senses.items()}
    direct, indirect = set[Pair](), set[Pair]()
    for sense, parents in thesaurus.parents.items():
        if words.get(sense) and not _CILIN_NON_NOUN.match(sense):
            for above in ancestors(thesaurus.parents, [sense]):
                pairs = ((x, y) for x in words[sense] for y in words.get(above, [])[:1])
                (direct if above in parents else indirect).update(p for p in pairs if not senses[p[0]] & senses[p[1]])
    reverses = {(y, x) for x, y in direct | indirect}
    return sorted(direct - reverses), sorted(indirect - direct - reverses)


def development_pairs(true: Sequence[Pair], thesaurus: Thesaurus, rng: np.random.Generator) -> Labelled:
    """Each `true` pair, its reverse, and some unrelated pairs."""
    words = [word for pair in true for word in pair]
    false = [(y, x) for x, y in true]
    false += [(x, words[i]) for x, _ in true for i in rng.integers(len(words), size=UNRELATED)]
    return {(x, y): False for x, y in false if x != y and y not in thesaurus.hypernyms(x)} | dict.fromkeys(true, True)


def with_label(pairs: Labelled, label: bool) -> list[Pair]:
    return [pair for pair, own in pairs.items() if own == label]


def joined(folds: Sequence[Labelled]) -> Labelled:
    return {pair: label for fold in folds for pair, label in fold.items()}
