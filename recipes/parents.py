"""The job of telling a term's parent among its neighbours."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from lexarbor.corpora import hypernymy, taxonomies
from lexarbor.corpora.hypernymy import Gold
from lexarbor.corpora.wordnet import wordnet
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy import Term
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.hierarchy.training.loss import Member, neighbourhoods, targets
from lexarbor.sememes import Entry
from lexarbor.sememes.inputs import entry_text
from lexarbor.text import MULTILINGUAL
from recipes.material import Material, first_sentence, is_hidden
from recipes.network import AllJobs, in_parts

DEFINED = 0.45
"""The share of WordNet's neighbourhoods that are read with their definitions."""
DEFINED_IN_ONTOLOGIES = 0.8
WITH_POS, WITH_SYNONYMS = 0.3, 0.15
"""How often a term is read as `grow` may have it."""
MOST_TOKENS, BATCH_GROUPS = 40, 16
WATCHED_TREES, WATCHED_TERMS = 60, 250

Batch = tuple[int, list[list[str]], int]
"""A graph's number, some of its neighbourhoods, and a seed."""


def token_rows(tokenizer: Tokenizer, texts: list[str], limit: int) -> list[list[int]]:
    rows = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    return [row if len(row) <= limit else [*row[: limit - 1], row[-1]] for row in rows]


def members(concepts: Concepts, group: list[str], rng: np.random.Generator, defined: float) -> list[Member]:
    """A neighbourhood with most of its ancestors. The share `defined` of them come with definitions."""
    above = {key: steps for member in group for key, steps in concepts.ancestors(member).items()}
    near = {parent for member in group for parent in concepts.nodes[member].parents}.union(group)
    keys = dict.fromkeys(group + [key for key in above if rng.random() < (0.95 if key in near else 0.6)])
    share, found = 0.92 if rng.random() < defined else 0.0, []
    for key in keys:
        node = concepts.nodes[key]
        word = node.words[0 if rng.random() < 0.7 else rng.integers(len(node.words))]
        found.append((key, word, node.gloss if key in near and rng.random() < share else ""))
    return found


class ParentJob:
    def __init__(self, material: Material, tokenizer: Tokenizer, encoder: str = "en") -> None:
        """The ontologies are few and most like users' lists, so a pass has them three times."""
        self.material, self.tokenizer, self.encoder = material, tokenizer, encoder
        shown = material.graph.without(material.unseen[1]).nodes
        general = Concepts({key: node for key, node in shown.items() if key not in material.ontologies})
        ontologies = Concepts({key: node for key, node in shown.items() if key in material.ontologies})
        self.graphs = [(general, DEFINED), *[(ontologies, DEFINED_IN_ONTOLOGIES)] * 3]
        for graph in material.chinese.graphs if encoder == MULTILINGUAL else ():
            hidden = {key for key, node in graph.nodes.items() if any(map(is_hidden, node.words[:1]))}
            self.graphs.append((graph.without(hidden), DEFINED))

    def epoch(self, rng: np.random.Generator) -> list[Batch]:
        found = []
        for number, (graph, _) in enumerate(self.graphs):
            groups = neighbourhoods(graph, rng)
            parts = np.array_split(
                rng.permutation(len(groups)), 1 + len(groups) // self.material.batch_size(BATCH_GROUPS)
            )
            found += [(number, [groups[i] for i in part], int(rng.integers(2**31))) for part in parts if len(part)]
        return [found[i] for i in rng.permutation(len(found))]

    def drawn(self, batch: Batch) -> list[list[Member]]:
        (graph, defined), rng = self.graphs[batch[0]], np.random.default_rng(batch[2])
        return [members(graph, group, rng, defined) for group in batch[1]]

    def collate(self, batch: Batch) -> dict[str, Any]:
        graph, groups, rng, entries = self.graphs[batch[0]][0], self.drawn(batch), np.random.default_rng(batch[2]), []
        for group in groups:
            with_pos, with_synonyms = (rng.random(2) < (WITH_POS, WITH_SYNONYMS)).tolist()
            for key, word, gloss in group:
                words = dict.fromkeys([word, *graph.nodes[key].words[: 3 * with_synonyms]])
                pos = "v" if key.endswith("-v") else "n"
                gloss = self.material.definition(key) if gloss and graph.nodes[key].language == "en" else gloss
                entries.append(Entry(gloss, ", ".join(words), pos * with_pos))
        wanted = targets(graph, self.material.held_out.edges, groups)
        small = {"distance": wanted["distance"].byte(), "weight": wanted["weight"].half()}
        return {"rows": in_parts(self._rows(entries)), **small}

    def _rows(self, entries: Sequence[Entry]) -> list[list[int]]:
        return token_rows(self.tokenizer, [entry_text(entry, self.encoder) for entry in entries], MOST_TOKENS)

    @cached_property
    def _watched(self) -> dict[str, list[Gold]]:
        data = self.material.data
        trees = hypernymy.bansal(dataset_dir("bansal", data), "dev")[:WATCHED_TREES]
        real = []
        for name in taxonomies.DEVELOPMENT:
            entries = taxonomies.taxonomy(name, data)
            terms = {e.id: Term(e.words[0], first_sentence(e.definition), e.id) for e in entries}
            children = entries[:: 1 + len(entries) // WATCHED_TERMS]
            edges = [(terms[entry.id], terms[parent]) for entry in children for parent in entry.parents]
            real.append(Gold(sorted({term for edge in edges for term in edge}), edges))
        return {"terms": trees, "defined": hypernymy.with_glosses(trees, wordnet(data)), "ontologies": real}

    @torch.no_grad()
    def validate(self, network: AllJobs) -> dict[str, float]:
        """How often the best-scoring other term of a development list is a parent, with no ranker."""
        scores = {}
        for name, golds in self._watched.items():
            hits = []
            for gold in golds:
                rows = self._rows([Entry(term.definition, term.name) for term in gold.terms])
                read = network.roles_of(network.term_vectors(rows))
                best = (read.child @ read.parent.T).fill_diagonal_(-1e4).argmax(1).tolist()
                chosen = {(term, gold.terms[i]) for term, i in zip(gold.terms, best, strict=True)}
                hits.append(len(chosen.intersection(gold.edges)) / len({child for child, _ in gold.edges}))
            scores[f"parents ({name})"] = 100 * float(np.mean(hits))
        return scores
