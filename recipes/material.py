"""What every stage learns from, after the held-out filter."""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lexarbor.corpora import taxonomies
from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.heldout import HeldOut
from lexarbor.corpora.wordnet import senses_by_frequency, wordnet, wordnet_entries
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy.terms import gloss, spelling
from lexarbor.hierarchy.training.concepts import Concept, Concepts
from lexarbor.records import read_lines
from recipes import english_graph
from recipes.budgets import BUDGETS, Budget
from recipes.chinese_graphs import Chinese, chinese

HIDDEN_SUBTREES = range(12, 300)
HIDDEN_PERCENT = 10
"""Of an ontology's subtrees of those sizes, the share that is kept for the rankers."""

_SENTENCE_END = re.compile(r"(?<=[a-z)]{3}\.) (?=[A-Z])")


def first_sentence(definition: str) -> str:
    return _SENTENCE_END.split(definition, maxsplit=1)[0]


def is_hidden(word: str) -> bool:
    """Whether the encoder is kept from a Chinese word, so that the rankers can learn how it does on new ones."""
    return zlib.crc32(word.encode()) % 100 < 8


@dataclass
class Material:
    data: Path | None = None
    budget: Budget = BUDGETS["cpu"]

    def batch_size(self, on_a_gpu: int) -> int:
        return round(on_a_gpu * self.budget.batch_share)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(self.data)

    @cached_property
    def synsets(self) -> dict[str, CorpusEntry]:
        return {entry.id: entry for entry in self.held_out.kept(wordnet_entries(self.data))}

    @cached_property
    def ontologies(self) -> dict[str, CorpusEntry]:
        return {entry.id: entry for name in taxonomies.ENGLISH_TRAIN for entry in taxonomies.taxonomy(name, self.data)}

    @cached_property
    def articles(self) -> str:
        return "".join(read_lines(dataset_dir("simplewiki", self.data) / "articles.txt.xz", keep_ends=True))

    @cached_property
    def graph(self) -> Concepts:
        """WordNet's nouns and verbs, Simple English Wikipedia's titles under them, and the ontologies."""
        senses = senses_by_frequency(self.data, "nv")
        nodes = english_graph.english(wordnet(self.data), senses, self.articles, self.held_out.edges).nodes
        for key, entry in self.ontologies.items():
            name = spelling(entry.words[0])
            nodes[key] = Concept((name,), gloss(name, first_sentence(entry.definition)), list(entry.parents))
        for node in nodes.values():
            node.language = "en"
        barred = wordnet(self.data).keys() - self.synsets.keys()
        barred |= {key for key, entry in self.ontologies.items() if self.held_out.has_term(entry.words)}
        return Concepts(nodes).without(barred)

    @cached_property
    def unseen(self) -> tuple[list[str], set[str]]:
        """The roots of subtrees, and all concepts, whose edges the encoders are not shown.

        The rankers learn from these how far to trust an encoder on terms that are new to it.
        """
        roots, hidden = english_graph.unseen(self.graph)
        for key in self.graph.nodes:
            if key in self.ontologies and zlib.crc32(key.encode()) % 100 < HIDDEN_PERCENT:
                below = self.graph.subtree(key)
                if len(below) in HIDDEN_SUBTREES:
                    roots.append(key)
                    hidden.update(below)
        return roots, hidden

    @cached_property
    def chinese(self) -> Chinese:
        return chinese(self.data, self.graph, self.held_out)

    def other_concepts(self) -> list[CorpusEntry]:
        """The graph's concepts that are not synsets, and have a parent."""
        return [
            CorpusEntry(node.words, self.definition(key), "n", key, tuple(node.parents))
            for key, node in self.graph.nodes.items()
            if node.parents and key not in self.synsets
        ]

    def definition(self, key: str) -> str:
        """A concept's definition as it was written."""
        if key in self.ontologies:
            return first_sentence(self.ontologies[key].definition)
        return self.synsets[key].definition if key in self.synsets else self.graph.nodes[key].gloss

    def classes(self, key: str, levels: int = 2) -> list[str]:
        """The names of a concept's first parent, of that one's, and so on."""
        parents = self.graph.nodes[key].parents if levels and key in self.graph.nodes else []
        return [self.graph.nodes[parents[0]].words[0], *self.classes(parents[0], levels - 1)] if parents else []
