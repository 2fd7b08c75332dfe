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
from recipes.material import Material, first_sentence
from recipes.network import AllJobs

DEFINED = 0.45
"""The share of WordNet's neighbourhoods that are read with their definitions."""
DEFINED_IN_ONTOLOGIES = 0.8
WITH_POS, WITH_SYNONYMS = 0.3, 0.15
"""How often a term is read as `grow` may have it."""
MOST_TOKENS, BATCH_TOKENS = 40, 1300
WATCHED_TREES, WATCHED_TERMS = 60, 250

Batch = tuple[Concepts, list[list[Member]], int]
"""A graph, some of its neighbourhoods, and a seed."""


def token_rows(tokenizer: Tokenizer, texts: list[str], limit: int) -> list[list[int]]:
    rows = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    return [row if len(row) <= limit else [*row[: limit - 1], row[-1]] for row in rows]


def batches(concepts: Concepts, rng: np.random.Generator, defined: float) -> list[list[list[Member]]]:
    """One pass. Each group comes with most of its ancestors, and the share `defined` of groups with definitions."""
    groups = neighbourhoods(concepts, rng)
    result: list[list[list[Member]]] = [[]]
    size = 0.0
    for i in rng.permutation(len(groups)):
        above = {key: steps for member in groups[i] for key, steps in concepts.ancestors(member).items()}
        near = {parent for member in groups[i] for parent in concepts.nodes[member].parents}.union(groups[i])
        keys = dict.fromkeys(groups[i] + [key for key in above if rng.random() < (0.95 if key in near else 0.6)])
        share = 0.92 if rng.random() < defined else 0.0
        members = []
        for key in keys:
            node = concepts.nodes[key]
            word = node.words[0 if rng.random() < 0.7 else rng.integers(len(node.words))]
            members.append((key, word, node.gloss if key in near and rng.random() < share else ""))
        if size > BATCH_TOKENS:
            result.append([])
            size = 0
        result[-1].append(members)
        size += sum(4.7 + min(20, len(gloss) / 4.5) for _, _, gloss in members)
    return result


class ParentJob:
    def __init__(self, material: Material, tokenizer: Tokenizer) -> None:
        self.material, self.tokenizer = material, tokenizer
        shown = material.graph.without(material.unseen[1]).nodes
        self.general = Concepts({key: node for key, node in shown.items() if key not in material.ontologies})
        self.ontologies = Concepts({key: node for key, node in shown.items() if key in material.ontologies})

    def epoch(self, rng: np.random.Generator) -> list[Batch]:
        """The ontologies are few and most like users' lists, so a pass has them twice."""
        passes = [(self.general, DEFINED), *[(self.ontologies, DEFINED_IN_ONTOLOGIES)] * 2]
        found = [(graph, batch) for graph, defined in passes for batch in batches(graph, rng, defined) if batch]
        return [(found[i][0], found[i][1], int(rng.integers(2**31))) for i in rng.permutation(len(found))]

    def collate(self, batch: Batch) -> dict[str, Any]:
        graph, groups, seed = batch
        rng, entries = np.random.default_rng(seed), []
        for group in groups:
            with_pos, with_synonyms = (rng.random(2) < (WITH_POS, WITH_SYNONYMS)).tolist()
            for key, word, gloss in group:
                words = dict.fromkeys([word, *graph.nodes[key].words[: 3 * with_synonyms]])
                pos = "v" if key.endswith("-v") else "n"
                entries.append(Entry(gloss and self.material.definition(key), ", ".join(words), pos * with_pos))
        return {"rows": self._rows(entries), **targets(graph, self.material.held_out.edges, groups)}

    def _rows(self, entries: Sequence[Entry]) -> list[list[int]]:
        return token_rows(self.tokenizer, [entry_text(entry, "en") for entry in entries], MOST_TOKENS)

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
                read = network.read_terms(self._rows([Entry(term.definition, term.name) for term in gold.terms]))
                best = (read.child @ read.parent.T).fill_diagonal_(-1e4).argmax(1).tolist()
                chosen = {(term, gold.terms[i]) for term, i in zip(gold.terms, best, strict=True)}
                hits.append(len(chosen.intersection(gold.edges)) / len({child for child, _ in gold.edges}))
            scores[f"parents ({name})"] = 100 * float(np.mean(hits))
        return scores
