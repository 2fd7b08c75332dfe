"""What `hierarchy discover` needs: a vector for each of the bundled lexicon's nouns and verbs, and a ranker."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexarbor.base import Base
from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.omw import omw
from lexarbor.hierarchy import Term
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.nodes import stacked
from lexarbor.hierarchy.search import TERMS_AT_ONCE
from lexarbor.hierarchy.sense_vectors import CLASSES, SYNSETS, as_term, noun_and_verb_rows
from lexarbor.hierarchy.training.rankers import fit_ranker
from recipes.exercises import TRANSLATED, Exercises
from recipes.word_tables import write_table

SYNSET_BYTES, CLASS_BYTES = 20, 64
EPOCHS, RATE = 6, 4e-3
KNOWN_WORDS, PARAPHRASES, TITLES, TRANSLATIONS = 3000, 1500, 1200, 240
"""How many questions there are of each kind, beside those about the leaves that the encoder was not shown."""


def write_vectors(scorer: NeuralScorer, lexicon: Base, taught: Mapping[str, np.ndarray]) -> None:
    """A sense has the vector that the encoder was `taught`, by id. One that was held out of training is only read."""
    rows = np.arange(noun_and_verb_rows(lexicon), dtype=np.uint64)
    ids = list(map(lexicon.id, rows.tolist()))
    others = {id: as_term(lexicon, row) for row, id in enumerate(ids) if id not in taught}
    read = dict(zip(others, scorer.vectors(list(others.values())), strict=True))
    vectors = np.array([taught.get(id, read.get(id)) for id in ids], np.float32)
    classes = np.unique(lexicon.is_a[1])
    write_table(scorer.folder / CLASSES, rows[classes], vectors[classes], CLASS_BYTES)
    write_table(scorer.folder / SYNSETS, rows, vectors, SYNSET_BYTES)


class Question(NamedTuple):
    term: Term
    parents: list[int]
    hidden: int
    """The sense that the lexicon is taken to lack, or -1."""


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

    def _question(self, entry: CorpusEntry, defined: bool, is_new: bool, language: str = "en") -> Question:
        word = entry.words[self.rng.integers(len(entry.words)) * self.rng.integers(2) * (not (defined and is_new))]
        parents = [
            row for key in self.exercises.general.nodes[entry.id].parents if (row := self.lexicon.row(key)) is not None
        ]
        term = Term(word, entry.definition * defined, language=language)
        return Question(term, parents, self._rows.get(entry.id, -1) if is_new else -1)

    def questions(self) -> Iterator[Question]:
        material, graph, rng = self.exercises.material, self.exercises.general, self.rng
        entries, unseen = [material.synsets[key] for key in self._rows], material.unseen[1]
        new = {e.id for e in entries if e.id in unseen and not self.lexicon.hyponyms(self._rows[e.id])}
        for entry in (entry for entry in entries if entry.id in new):
            yield from (self._question(entry, defined, True) for defined in (True, False)[: rng.integers(1, 3)])
        uses = np.sqrt(self.lexicon.counts[list(self._rows.values())] + 0.1)
        for i in rng.choice(len(entries), KNOWN_WORDS, p=uses / uses.sum()):
            yield self._question(entries[i], rng.random() < 0.15, False)
        texts = self.exercises.paraphrases
        for entry in self._some([entry for entry in entries if entry.id in texts], PARAPHRASES):
            yield self._question(replace(entry, definition=texts[entry.id][0]), True, False)
        titles = [
            key for key, node in graph.nodes.items() if key in unseen and key.startswith("wiki:") and node.parents
        ]
        for key in titles[:TITLES]:
            entry = CorpusEntry((graph.nodes[key].words[0].title(),), graph.nodes[key].gloss, id=key)
            yield self._question(entry, rng.random() < 0.4, True)
        for language in (code for code in (*TRANSLATED, "zh") if code in self.exercises.languages):
            found = [entry for entry in omw(language, material.data) if entry.words and entry.id in self._rows]
            for is_new in (True, False):
                for entry in self._some([entry for entry in found if (entry.id in new) == is_new], TRANSLATIONS // 2):
                    yield self._question(entry, rng.random() < 0.7, is_new, language)


def fit(scorer: NeuralScorer, questions: list[Question], rng: np.random.Generator) -> None:
    """No parent is the right answer where the true one is no candidate, so that the probabilities hold."""
    assert scorer.search
    terms, parents, hidden = zip(*questions, strict=True)
    vectors, rows = scorer.vectors(terms), []
    for start in range(0, len(terms), TERMS_AT_ONCE):
        part = slice(start, start + TERMS_AT_ONCE)
        candidates, valid, features, _ = scorer.search.options(terms[part], vectors[part], np.array(hidden[part]))
        right = valid & np.array(list(map(np.isin, candidates, parents[part])))
        rows.append([stacked(features), valid, np.column_stack([right, ~right.any(1)]), np.zeros_like(valid)])
    scorer.weights.pop("discover", None)
    fit_ranker(scorer, "discover", rows, EPOCHS, RATE, rng)
