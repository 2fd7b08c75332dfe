"""The hierarchy model on the trained encoders: tables of known words, then the rankers and the judge."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lexarbor import base
from lexarbor.base import Base
from lexarbor.corpora.wordnet import senses_by_frequency
from lexarbor.hierarchy import Term
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.training.adapting import save_networks
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.hierarchy.training.judging import fit_judge
from lexarbor.hierarchy.training.rankers import Exercise, fit_attach, fit_rounds
from lexarbor.hierarchy.training.table import Vectors, fit_vectors
from lexarbor.hierarchy.word_tables import word_keys
from lexarbor.models import read_config
from recipes import discovery, word_tables
from recipes.chinese_terms import is_hidden
from recipes.exercises import Exercises
from recipes.material import Material
from recipes.readings import Readings

TABLE_EPOCHS = 2
TABLE_RATE = {"en": 0.06, "zh": 0.14}
TABLE_BYTES = {"en": 16, "zh": 20}
EPOCHS, RATE = 3, 4e-3
STRAYS = 0.025
"""`attach` must learn that some terms belong nowhere."""


@dataclass
class Hierarchy:
    """`folder` is a hierarchy model in the making, which has the encoders' heads and the roles.

    What the encoders read is kept in the folder `readings`.
    """

    material: Material
    folder: Path
    readings: Path

    @cached_property
    def _memory(self) -> Readings:
        return Readings(self.readings)

    def scorer(self, lexicon: Base | None = None) -> NeuralScorer:
        """With the tables and networks that have been written so far."""
        return NeuralScorer(self.folder, read_config(self.folder), lexicon=lexicon).remembering(self._memory)

    @cached_property
    def exercises(self) -> Exercises:
        return Exercises(self.material, read_config(self.folder)["languages"])

    def write_english_table(self, path: Path) -> None:
        graph, senses = self.exercises.general, senses_by_frequency(self.material.data, "nv")
        self._write_table(path, word_tables.english_start(self.scorer().embedder, graph, senses), [graph], "en")

    def write_chinese_table(self, path: Path) -> None:
        chinese, embedder = self.material.chinese, self.scorer().embedder
        nouns = {word for graph in chinese.graphs for node in graph.nodes.values() for word in node.words}
        readings = {word: texts for word, texts in chinese.readings.items() if word in nouns}
        start = word_tables.chinese_start(embedder, chinese.graphs, readings)
        alone = word_tables.encoded(embedder, list(map(Term, start)), "zh")
        start = {word: unit(start[word] + vector / 2) for word, vector in zip(start, alone, strict=True)}
        self._write_table(path, start, chinese.graphs, "zh")

    def _write_table(self, path: Path, start: Vectors, graphs: Sequence[Concepts], language: str) -> None:
        """What each word's vector, fitted to its place in the `graphs`, adds to the encoder's reading of it."""
        scorer, senses = self.scorer(), senses_by_frequency(self.material.data, "nv")
        roles, leakage = scorer.weights["roles"], self.material.held_out.edges
        vectors = fit_vectors(start, graphs, roles, leakage, senses, TABLE_EPOCHS, TABLE_RATE[language])
        extra = np.array(list(vectors.values())) - word_tables.encoded(
            scorer.embedder, list(map(Term, vectors)), language
        )
        word_tables.write_table(path, word_keys(list(vectors)), extra, TABLE_BYTES[language])

    def write_synset_vectors(self, path: Path) -> None:
        discovery.write_vectors(path.parent, self.scorer().embedder, base.load())

    def fit_discovery(self, scorer: NeuralScorer, rng: np.random.Generator) -> None:
        """Only this ranker learns with the lexicon at hand."""
        discovery.Discovering(self.exercises, base.load(), rng).fit(knowing := self.scorer(base.load()))
        scorer.weights["discover"] = knowing.weights["discover"]

    def lists(self, scorer: NeuralScorer, rng: np.random.Generator, strays: float = 0) -> list[Exercise]:
        found = self.exercises.lists(rng, strays)
        terms = {(term, term.language): term for one in found for term in one.terms}
        scorer.embedder.embed(list(terms.values()))  # in large batches
        return found

    def write_networks(self, path: Path) -> None:
        """The rankers and the judge, into the model and then to `path`."""
        scorer, rng = self.scorer(), np.random.default_rng(0)
        scorer.weights = {"roles": scorer.weights["roles"]}
        fit_rounds(scorer, self.lists(scorer, rng), EPOCHS, RATE, rng)
        fit_attach(scorer, self.lists(scorer, rng, STRAYS), EPOCHS + 1, RATE, rng)
        self.fit_judge(scorer, rng)
        self.fit_discovery(scorer, rng)
        save_networks(scorer, self.folder)
        shutil.copyfile(self.folder / "heads.npz", path)

    def fit_judge(self, scorer: NeuralScorer, rng: np.random.Generator) -> None:
        new = {word for key in self.material.unseen[1] for word in self.material.graph.nodes[key].words}
        pairs = self.exercises.pairs(rng)
        fit_judge(scorer, pairs, lambda word: word in new if word.isascii() else is_hidden(word), EPOCHS, 3e-3, rng)
