"""What `hierarchy discover` needs: a vector for each of the bundled lexicon's nouns and verbs, and a ranker."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexarbor.base import Base
from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.omw import omw
from lexarbor.hierarchy import Term
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.hierarchy.known import CLASSES, SYNSETS, Known
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.search import TERMS_AT_ONCE
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.training.rankers import fit_ranker
from recipes import word_tables
from recipes.exercises import TRANSLATED, Exercises

SYNSET_BYTES, CLASS_BYTES = 20, 64
EPOCHS, RATE = 6, 4e-3
KNOWN_WORDS, PARAPHRASES, TITLES, TRANSLATIONS = 4000, 4000, 1500, 400
"""How many questions there are of each kind, beside those about the leaves that the encoder was not shown."""


def write_vectors(folder: Path, embedder: Embedder, lexicon: Base) -> None:
    """The lexicon has the senses that were held out of training too. They are only read here."""
    known = Known(lexicon, folder)
    terms = [Term(spelling(lexicon.words(row)[0]), lexicon.definition(row)) for row in range(known.size)]
    vectors, rows = word_tables.encoded(embedder, terms), np.arange(known.size, dtype=np.uint64)
    classes = np.unique(known.edges.indices)
    word_tables.write_table(folder / CLASSES, rows[classes], vectors[classes], CLASS_BYTES)
    word_tables.write_table(folder / SYNSETS, rows, vectors, SYNSET_BYTES)


class Question(NamedTuple):
    term: Term
    key: str
    is_new: bool
    """Whether its sense, and its word's entry in the table, are hidden."""


@dataclass
class Discovering:
    exercises: Exercises
    lexicon: Base
    rng: np.random.Generator

    @cached_property
    def _rows(self) -> dict[str, int]:
        """The senses whose edges may be learned from."""
        graph, lexicon, pairs = self.exercises.general, self.lexicon, self.exercises.material.held_out.edges.pairs
        rows = {key: row for key in graph.nodes if (row := lexicon.row(key)) is not None}

        def is_allowed(key: str) -> bool:
            node, parents = graph.nodes[key], {lexicon.id(row) for row in lexicon.hypernyms(rows[key])}
            names = [word for parent in node.parents for word in graph.nodes[parent].words]
            return parents == set(node.parents) and pairs.isdisjoint((x, y) for x in node.words for y in names)

        return {key: row for key, row in rows.items() if is_allowed(key)}

    def _some(self, items: list[CorpusEntry], count: int) -> list[CorpusEntry]:
        return [items[i] for i in self.rng.permutation(len(items))[:count]]

    def _term(self, entry: CorpusEntry, defined: bool, language: str = "en") -> Term:
        word = entry.words[self.rng.integers(len(entry.words)) * self.rng.integers(2)]
        return Term(word, entry.definition * defined, language=language)

    def questions(self) -> Iterator[Question]:
        material, graph, rng = self.exercises.material, self.exercises.general, self.rng
        entries, unseen = [material.synsets[key] for key in self._rows], material.unseen[1]
        new = {e.id for e in entries if e.id in unseen and not self.lexicon.hyponyms(self._rows[e.id])}
        for entry in (entry for entry in entries if entry.id in new):
            yield from (
                Question(self._term(entry, bool(defined)), entry.id, True) for defined in (1, 0)[: rng.integers(1, 3)]
            )
        uses = np.sqrt(self.lexicon.counts[list(self._rows.values())] + 0.1)
        for i in rng.choice(len(entries), KNOWN_WORDS, p=uses / uses.sum()):
            yield Question(self._term(entries[i], rng.random() < 0.15), entries[i].id, False)
        texts = self.exercises.paraphrases
        for entry in self._some([entry for entry in entries if entry.id in texts], PARAPHRASES):
            yield Question(self._term(replace(entry, definition=texts[entry.id][0]), True), entry.id, False)
        titles = [
            key for key, node in graph.nodes.items() if key in unseen and key.startswith("wiki:") and node.parents
        ]
        for key in titles[:TITLES]:
            entry = CorpusEntry((graph.nodes[key].words[0].title(),), graph.nodes[key].gloss)
            yield Question(self._term(entry, rng.random() < 0.4), key, True)
        for language in (code for code in (*TRANSLATED, "zh") if code in self.exercises.languages):
            found = [entry for entry in omw(language, material.data) if entry.words and entry.id in self._rows]
            for is_new in (True, False):
                for entry in self._some([entry for entry in found if (entry.id in new) == is_new], TRANSLATIONS // 2):
                    yield Question(self._term(entry, rng.random() < 0.7, language), entry.id, is_new)

    def fit(self, scorer: NeuralScorer) -> None:
        """ "None" is right where the parent is no candidate, so that the probabilities hold."""
        assert scorer.search
        questions, nodes, rows = list(self.questions()), self.exercises.general.nodes, []
        terms = [question.term for question in questions]
        vectors = scorer.embedder.embed(terms, np.array([not question.is_new for question in questions]))[0]
        hidden = np.array([self._rows.get(question.key, -1) if question.is_new else -1 for question in questions])
        for start in range(0, len(terms), TERMS_AT_ONCE):
            part = slice(start, start + TERMS_AT_ONCE)
            candidates, valid, features, _ = scorer.search.options(terms[part], vectors[part], hidden[part])
            parents = [list(map(self.lexicon.row, nodes[question.key].parents)) for question in questions[part]]
            right = valid & np.array([np.isin(*pair) for pair in zip(candidates, parents, strict=True)])
            rows.append([features, valid, np.column_stack([right, ~right.any(1)]), np.zeros_like(valid)])
        scorer.weights.pop("discover", None)
        fit_ranker(scorer, "discover", rows, EPOCHS, RATE, self.rng)
