"""The bundled scorer, and any model adapted from it."""

import math
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import Any, Self

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.decoding import decode_graph, decode_tree
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.hierarchy.expansion import RankingAttacher
from lexarbor.hierarchy.format1 import Format1Embedder
from lexarbor.hierarchy.networks import Arrays, expit, judge
from lexarbor.hierarchy.nodes import Features, Nodes, pair_features
from lexarbor.hierarchy.protocol import Attacher, Choices, Edges, Guide, TermPair
from lexarbor.hierarchy.ranking import NEGLIGIBLE, Candidates, Structure, generality, sparse
from lexarbor.hierarchy.retrieval import index_of
from lexarbor.hierarchy.terms import Term, gloss, spelling
from lexarbor.hierarchy.word_tables import read_arrays
from lexarbor.models import Memory

ROUNDS = ("round1", "round2")
PAIRS_AT_ONCE = 8192
# WordNet leaves many terms directly under a broad class, where people who arrange a long list file them under the
# nearest topic. The pull towards that, by the list's length; in a very long list the nearest terms are siblings.
# The lengths follow the sizes of the benchmarks.
LENGTHS, TOPIC_PULLS = (35, 65, 200, 400), (0, 2, 2, 0.5)


class NeuralScorer:
    """Reads terms and definitions. No term is out of its vocabulary."""

    def __init__(self, folder: Path, config: dict[str, Any], threads: int | None = None) -> None:
        self.folder = folder
        self.guide: Guide | None = None
        self.embedder = (Format1Embedder if config["format"] == 1 else Embedder)(folder, config, threads)
        self.weights: dict[str, Arrays] = {}
        for key, array in read_arrays(folder / "heads.npz").items():
            network, _, name = key.partition(".")
            self.weights.setdefault(network, {})[name] = array

    def identify(self, terms: Sequence[Term], around: Sequence[Term] = ()) -> list[Term | DataError]:
        return self.embedder.identify(terms, around)

    def remembering(self, memory: Memory) -> Self:
        scorer = copy(self)
        scorer.embedder = copy(self.embedder)
        scorer.embedder.memory, scorer.embedder.overheard = memory, {}
        return scorer

    def guided(self, guide: Guide) -> Self:
        scorer = copy(self)
        scorer.guide = guide
        return scorer

    def overhear(self, encoder: Path, texts: Sequence[str], states: np.ndarray) -> None:
        self.embedder.overhear(encoder, texts, states)

    def read(self, terms: Sequence[Term], remember: np.ndarray | None = None) -> Nodes:
        names = [spelling(term.name) for term in terms]
        glosses = [
            gloss(name, term.definition) if term.definition else "" for name, term in zip(names, terms, strict=True)
        ]
        return Nodes.of(names, glosses, *self.embedder.embed(terms, remember), self.weights["roles"])

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        """The probability that the first term is a kind or an instance of the second, at any distance."""
        scores = np.zeros(len(pairs))
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            rows = slice(start, start + PAIRS_AT_ONCE)
            places: dict[Term, int] = {}
            x, y = np.array([[places.setdefault(term, len(places)) for term in pair] for pair in pairs[rows]]).T
            nodes = self.read(list(places))
            scores[rows] = expit(
                judge(self.weights["judge"], judge_features(nodes, x, y), nodes.vectors[x], nodes.vectors[y], np)
            )
        return scores * [not same(*pair) for pair in pairs]

    def choose(self, terms: Sequence[Term]) -> Choices:
        """Each term's direct parent among the others. Every round sees the hierarchy that the last one guessed."""
        candidates, general = candidates_within(self.read(terms))
        guess = candidates.first_guess()
        for name in ROUNDS:
            guess = candidates.rank(self.weights[name], round_context(candidates, guess, general))
        pull = np.interp(len(terms), LENGTHS, TOPIC_PULLS) * (self.embedder.config["format"] == 1)
        guess = guess.tilted(pull * candidates.closeness)
        if not self.guide:
            return guess
        odds = guess.probability.copy()
        for row, slot in np.argwhere(odds > NEGLIGIBLE).tolist():
            odds[row, slot] *= math.exp(self.guide(terms[row], terms[guess.candidates[row, slot]]))
        return Choices(guess.candidates, odds / (odds.sum(1) + guess.none)[:, None])

    def arrange(self, terms: Sequence[Term], tree: bool, certain: Edges) -> Edges:
        return (decode_tree if tree else decode_graph)(self.choose(terms), certain)

    def attacher(self, terms: Sequence[Term], edges: Sequence[tuple[int, int]], learn: bool) -> Attacher:
        links = np.array(edges, int).reshape(-1, 2)
        return RankingAttacher(self.read, self.weights["attach"], self.read(terms), links, learn)


def judge_features(nodes: Nodes, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(N, features) of the pairs (nodes[x], nodes[y])."""
    columns = [pair_features(nodes, nodes, y[:, None], x)[:, 0], nodes.known[x], nodes.known[y]]
    return np.column_stack(columns).astype(np.float32)


def same(x: Term, y: Term) -> bool:
    """Nothing is a kind of itself, but one sense of a word may be a kind of another."""
    senses = x.definition and y.definition and x.definition != y.definition
    return not senses and spelling(x.name) == spelling(y.name)


def candidates_within(nodes: Nodes) -> tuple[Candidates, Features]:
    """Each term's candidate parents among the others, and each term's `generality`."""
    general = generality(nodes)
    return Candidates(nodes, nodes, index_of(nodes, general["share_below"])), general


def round_context(candidates: Candidates, guess: Choices, general: Features) -> np.ndarray:
    """The features of each candidate's place in the hierarchy that the last round guessed."""
    edges = sparse(guess.candidates, guess.probability, candidates.size)
    return candidates.context(guess, Structure.of(candidates.queries, edges, general))
