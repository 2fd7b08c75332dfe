"""The bundled scorer, and any model adapted from it."""

from collections.abc import Sequence
from copy import copy
from pathlib import Path

import numpy as np
from scipy.special import expit

from lexarbor.hierarchy.embedding import Embedder, read_arrays
from lexarbor.hierarchy.networks import judge
from lexarbor.hierarchy.nodes import Nodes, pair_features
from lexarbor.hierarchy.protocol import Choices, TermPair
from lexarbor.hierarchy.ranking import Question, Structure, breadth, sparse
from lexarbor.hierarchy.retrieval import index_of
from lexarbor.hierarchy.terms import Term, gloss, spelling
from lexarbor.models import Memory

Weights = dict[str, dict[str, np.ndarray]]
ROUNDS = ("round1", "round2")
PAIRS_AT_ONCE = 8192
# WordNet leaves many terms directly under a broad class, where people who arrange a long list file them under the
# nearest topic. The pull towards that, by the list's length; in a very long list the nearest terms are siblings.
# The lengths follow the sizes of the benchmarks.
LENGTHS, TOPIC_PULLS = (35, 65, 200, 400), (0, 2, 2, 0.5)


class NeuralScorer:
    """Reads terms and definitions in English and Chinese. No term is out of its vocabulary."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self.folder, self.embedder = folder, Embedder(folder, threads)
        self.weights: Weights = {}
        for key, array in read_arrays(folder / "heads.npz").items():
            network, _, name = key.partition(".")
            self.weights.setdefault(network, {})[name] = array

    def remembering(self, memory: Memory) -> "NeuralScorer":
        """This scorer, which now reads only the texts that `memory` lacks."""
        scorer = copy(self)
        scorer.embedder = copy(self.embedder)
        scorer.embedder.memory = memory
        return scorer

    def read(self, terms: Sequence[Term]) -> Nodes:
        names = [spelling(term.name) for term in terms]
        glosses = [
            gloss(name, term.definition) if term.definition else "" for name, term in zip(names, terms, strict=True)
        ]
        return Nodes.of(names, glosses, *self.embedder.embed(names, glosses), self.weights["roles"])

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        """The probability that the first term is a kind or an instance of the second, at any distance."""
        scores = np.zeros(len(pairs))
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            rows = slice(start, start + PAIRS_AT_ONCE)
            places: dict[Term, int] = {}
            x, y = np.array([[places.setdefault(term, len(places)) for term in pair] for pair in pairs[rows]]).T
            nodes = self.read(list(places))
            scores[rows] = expit(
                judge(self.weights["judge"], judged(nodes, x, y), nodes.vectors[x], nodes.vectors[y], np)
            )
        return scores * [not same(*pair) for pair in pairs]

    def choose(self, nodes: Nodes) -> Choices:
        """Each term's direct parent among the others. Every round sees the hierarchy that the last one guessed."""
        question, breadths = within(nodes)
        guess = question.first_guess()
        for name in ROUNDS:
            guess = question.answer(self.weights[name], round_context(question, guess, breadths))
        return guess.tilted(np.interp(len(nodes), LENGTHS, TOPIC_PULLS) * question.closeness)


def judged(nodes: Nodes, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The judge's features of the pairs (nodes[x], nodes[y])."""
    columns = [pair_features(nodes, nodes, y[:, None], x)[:, 0], nodes.known[x], nodes.known[y]]
    return np.column_stack(columns).astype(np.float32)


def same(x: Term, y: Term) -> bool:
    """Nothing is a kind of itself, but one sense of a word may be a kind of another."""
    senses = x.definition and y.definition and x.definition != y.definition
    return not senses and spelling(x.name) == spelling(y.name)


def within(nodes: Nodes) -> tuple[Question, np.ndarray]:
    """The question of each term's parent among the others, and their `breadth`."""
    breadths = breadth(nodes)
    return Question(nodes, nodes, index_of(nodes, breadths[:, 0])), breadths


def round_context(question: Question, guess: Choices, breadths: np.ndarray) -> np.ndarray:
    edges = sparse(guess.candidates, guess.probability, question.size)
    return question.context(guess, Structure.of(question.queries, edges, breadths))
