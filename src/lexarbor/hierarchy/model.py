"""The neural scorer. A list is read (`embedding`), each term gets candidate parents (`retrieval`), the candidates are
ranked twice (`ranking`, `networks`), and the choices are made one graph (`decoding`).
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from lexarbor.base import Base
from lexarbor.errors import DataError
from lexarbor.hierarchy.decoding import LEAST_EDGE, decode_graph, decode_tree, sharing_parents, without_synonyms
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.hierarchy.expansion import IndexedTaxonomy, RankingAttacher
from lexarbor.hierarchy.genus import plainest
from lexarbor.hierarchy.known import Known, KnownParents, is_a_log_odds, parent_log_odds, synonym_log_odds
from lexarbor.hierarchy.networks import Arrays, expit, judge
from lexarbor.hierarchy.nodes import Nodes, pair_features, stacked
from lexarbor.hierarchy.pairwise import from_wording, with_phrases
from lexarbor.hierarchy.protocol import Arrangement, Attacher, Choices, Discovery, Edges, Guide, TermPair
from lexarbor.hierarchy.ranking import NEGLIGIBLE, Candidates, Structure, generality, sparse
from lexarbor.hierarchy.retrieval import index_of
from lexarbor.hierarchy.search import Search
from lexarbor.hierarchy.sense_vectors import SYNSETS, IndexedSenses, ReadSenses
from lexarbor.hierarchy.terms import Term, gloss, language_of, meaning, spelling
from lexarbor.hierarchy.usage import Features, NoUsage, Usage
from lexarbor.hierarchy.word_tables import read_arrays
from lexarbor.hierarchy.wording import Wording
from lexarbor.models import Memory

ROUNDS = ("round1", "round2")
BARE_TERM_PULL = 2.0
"""Towards the candidates nearest in meaning, for a term with no definition and no head in the list.

In lists that people write, few terms belong directly under the top one. The rankers' lists have many that do.
"""
PAIRS_AT_ONCE = 8192
MEMBERS = 6
"""How many of a class's members tell which sense of its name it is."""


class NeuralScorer:
    """Reads terms and definitions. No term is out of its vocabulary. A `lexicon` adds what it knows."""

    embedder_type: type[Embedder] = Embedder

    def __init__(
        self, folder: Path, config: dict[str, Any], threads: int | None = None, lexicon: Base | None = None
    ) -> None:
        self.folder = folder
        self.guide: Guide | None = None
        self.embedder = self.embedder_type(folder, config, threads)
        self.weights: dict[str, Arrays] = {}
        for key, array in read_arrays(folder / "heads.npz").items():
            network, _, name = key.partition(".")
            self.weights.setdefault(network, {})[name] = array
        self.old_rankers = ROUNDS[0] in self.weights and "relations" not in self.weights[ROUNDS[0]]
        """Whether they are those of release 0.1.0, which read fewer features."""
        self.known: Known | None = None
        self.search: Search | None = None
        if lexicon is not None:
            senses = (
                IndexedSenses(lexicon, folder) if (folder / SYNSETS).exists() else ReadSenses(lexicon, self.vectors)
            )
            self.known = Known(lexicon, senses)
            self.search = Search(self.known, self.weights["roles"])

    @property
    def usage_type(self) -> type[Usage]:
        return NoUsage if self.old_rankers else Usage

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

    def vectors(self, terms: Sequence[Term]) -> np.ndarray:
        return self.embedder.embed(terms)[0]

    def read(self, terms: Sequence[Term]) -> Nodes:
        return Nodes.of(self.wording(terms), *self.embedder.embed(terms), self.weights["roles"])

    def wording(self, terms: Sequence[Term]) -> Wording:
        names = [spelling(term.name) for term in terms]
        glosses = [
            gloss(name, meaning(term)[0]) if term.definition else "" for name, term in zip(names, terms, strict=True)
        ]
        return Wording.of(names, glosses, list(map(language_of, terms)))

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        """The probability that the first term is a kind or an instance of the second, at any distance."""
        scores = np.zeros(len(pairs))
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            rows = slice(start, start + PAIRS_AT_ONCE)
            places: dict[tuple[Term, str], int] = {}
            x, y = np.array([[places.setdefault((t, t.language), len(places)) for t in pair] for pair in pairs[rows]]).T
            nodes = self.read(terms := [term for term, _ in places])
            logits = judge(self.weights["judge"], judge_features(nodes, x, y), nodes.vectors[x], nodes.vectors[y], np)
            if self.known:
                logits += is_a_log_odds(self.known.of(terms, nodes.vectors), x, y)
            scores[rows] = expit(logits)
        return scores * [not same(*pair) for pair in pairs]

    def candidates_within(self, nodes: Nodes) -> tuple[Candidates, Features]:
        """Each term's candidate parents among the others, and each term's `generality`."""
        general = generality(nodes)
        return Candidates(
            nodes, nodes, index_of(nodes, general["share_below"]), self.usage_type(nodes.wording)
        ), general

    def ranked(self, candidates: Candidates, general: Features) -> Choices:
        """Every round sees the hierarchy that the last one guessed."""
        guess = candidates.first_guess()
        for name in ROUNDS:
            guess = candidates.rank(self.weights[name], round_features(candidates, guess, general))
        return guess.tilted(self.pull(candidates) * candidates.closeness)

    def pull(self, candidates: Candidates) -> np.ndarray:
        if self.old_rankers:
            return np.zeros(1)
        is_defined = candidates.queries.wording.gloss.length[:, None] > 0
        has_head = candidates.pair_feature("any_heads_x_name").any(1, keepdims=True)
        return np.where(is_defined | has_head, 0, BARE_TERM_PULL).astype(np.float32)

    def choose(self, terms: Sequence[Term]) -> Choices:
        """Each term's direct parent among the others."""
        guess = self.ranked(*self.candidates_within(nodes := self.read(terms)))
        if self.known:
            senses = self.known.of(terms, nodes.vectors)
            valid, share = guess.probability > 0, float(senses.listed.mean())
            guess = guess.weighed(parent_log_odds(senses, senses, guess.candidates, valid, share))
            named_apart = nodes.wording.solid[guess.candidates] != nodes.wording.solid[:, None]
            guess = guess.alike(synonym_log_odds(senses, guess.candidates, named_apart))
        if not self.guide:
            return guess
        log_odds = np.zeros_like(guess.probability)
        for row, slot in np.argwhere(guess.probability > NEGLIGIBLE).tolist():
            log_odds[row, slot] = self.guide(terms[row], terms[guess.candidates[row, slot]])
        return guess.weighed(log_odds)

    def least_edge(self, terms: int) -> float:
        return LEAST_EDGE

    def arrange(self, terms: Sequence[Term], tree: bool, certain: Edges) -> Arrangement:
        choices, synonyms = without_synonyms(self.choose(terms), certain)
        if tree:
            edges = decode_tree(choices, certain)
            return Arrangement(
                edges, {pair: x for pair, x in synonyms.items() if not edges.keys() & {pair, pair[::-1]}}
            )
        return Arrangement(
            sharing_parents(decode_graph(choices, certain, self.least_edge(len(terms))), synonyms), synonyms
        )

    def taxonomy(self, nodes: Nodes, edges: np.ndarray) -> IndexedTaxonomy:
        return IndexedTaxonomy(nodes, edges, self.usage_type)

    def attacher(self, terms: Sequence[Term], edges: Sequence[tuple[int, int]], learn: bool) -> Attacher:
        taxonomy = self.taxonomy(self.read(terms), np.array(edges, int).reshape(-1, 2))
        if not (known := self.known):
            return RankingAttacher(self.read, self.weights["attach"], taxonomy, learn)
        old = KnownParents(known, terms, taxonomy.pool.vectors)

        def evidence(new: Sequence[Term], nodes: Nodes, choices: Choices) -> np.ndarray:
            return old.log_odds(known.of(new, nodes.vectors), choices.candidates, choices.probability > 0)

        return RankingAttacher(self.read, self.weights["attach"], taxonomy, learn, evidence)

    def discover(self, terms: Sequence[Term]) -> list[Discovery]:
        """The lexicon's classes, and the phrases of a term's own wording that the lexicon lacks."""
        if not (search := self.search):
            return from_wording(self, terms)
        ranker = self.weights.get("discover") if search.known.vectors.is_indexed else None
        found = list(search.discover(terms, self.vectors(terms), ranker))
        lacking = [[name for name in plainest(term) if not search.known.has(name, language_of(term))] for term in terms]
        return with_phrases(self, terms, found, lacking)

    def define(self, classes: Mapping[Term, Sequence[Term]]) -> list[Term]:
        if not (search := self.search):
            return list(classes)
        known = {term: own[:MEMBERS] for term, own in classes.items() if search.known.has(term.name, language_of(term))}
        if not known:
            return list(classes)
        vectors = self.vectors([member for own in known.values() for member in own])
        parts = np.split(vectors, np.cumsum([len(own) for own in known.values()])[:-1])
        texts = dict(zip(known, map(search.definition, known, parts), strict=True))
        return [replace(term, definition=texts.get(term, "")) for term in classes]


def judge_features(nodes: Nodes, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(N, features) of the pairs (nodes[x], nodes[y])."""
    known = {"x_known": nodes.known[x, None], "y_known": nodes.known[y, None]}
    return stacked(pair_features(nodes, nodes, y[:, None], x) | known)[:, 0].astype(np.float32)


def same(x: Term, y: Term) -> bool:
    """Nothing is a kind of itself, but one sense of a word may be a kind of another."""
    senses = x.definition and y.definition and x.definition != y.definition
    return not senses and spelling(x.name) == spelling(y.name)


def round_features(candidates: Candidates, guess: Choices, general: Features) -> Iterator[np.ndarray]:
    """With each candidate's place in the hierarchy that the last round guessed."""
    edges = sparse(guess.candidates, guess.probability, len(candidates.pool))
    return candidates.features(guess, Structure.of(candidates.pool, edges, general, candidates.usage))
