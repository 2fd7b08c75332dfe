"""A vector for each known word, fitted to its place in the graphs."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.networks import roles, unit
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.hierarchy.training.loss import Member, hierarchy_loss, neighbourhoods, targets

BATCH_WORDS = 220

Vectors = dict[str, np.ndarray]
Senses = Mapping[str, list[str]]


def sense_rank(senses: Senses, word: str, key: str) -> int:
    return senses[word].index(key) if key in senses.get(word, ()) else 0


def _batches(
    graph: Concepts, vectors: Vectors, senses: Senses, rng: np.random.Generator
) -> Iterator[list[list[Member]]]:
    """Groups of neighbours with their ancestors. A word stands for its rarer senses less often."""
    groups = neighbourhoods(graph, rng, names=len(graph.nodes), rare_share=1)
    batch: list[list[Member]] = []
    for i in rng.permutation(len(groups)):
        group = [key for key in groups[i] if any(word in vectors for word in graph.nodes[key].words)]
        above = dict.fromkeys(key for member in group for key in graph.ancestors(member))
        members = []
        for key in dict.fromkeys([*group, *above]):
            words = [word for word in graph.nodes[key].words if word in vectors]
            often = [
                (1 + sense_rank(senses, word, key)) ** -0.7 * (0.7 if place else 1) for place, word in enumerate(words)
            ]
            members += [(key, word, "") for word, p in zip(words[:8], often, strict=False) if rng.random() < p]
        batch.append(members)
        if sum(map(len, batch)) > BATCH_WORDS or (i == len(groups) - 1 and any(batch)):
            yield batch
            batch = []
    if any(batch):
        yield batch


def fit_vectors(
    start: Vectors,
    graphs: Sequence[Concepts],
    weights: Mapping[str, np.ndarray],
    leakage: Leakage,
    senses: Senses,
    epochs: int,
    rate: float = 0.06,
    seed: int = 0,
) -> Vectors:
    """Adagrad on each word's vector, with the roles held fixed."""
    place = {word: i for i, word in enumerate(start)}
    table, rng = torch.tensor(np.array(list(start.values()))), np.random.default_rng(seed)
    fixed = {name: torch.tensor(array) for name, array in weights.items()}
    squares = torch.full((len(table),), 4.0)  # not zero, or the faintest first gradient would take a full step
    for _ in range(epochs):
        batches = [(graph, batch) for graph in graphs for batch in _batches(graph, start, senses, rng)]
        for graph, batch in (batches[i] for i in rng.permutation(len(batches))):
            rows = torch.tensor([place[word] for group in batch for _, word, _ in group])
            vectors, wanted = table[rows].requires_grad_(), targets(graph, leakage, batch)
            wanted["weight"][rows[:, None] == rows] = 0
            (hierarchy_loss(roles(fixed, unit(vectors), torch.cat), **wanted) * len(rows)).backward()
            assert vectors.grad is not None
            squares.index_add_(0, rows, vectors.grad.square().sum(1))
            table.index_add_(0, rows, -rate * vectors.grad / squares[rows, None].sqrt())
    return dict(zip(start, unit(table.numpy()), strict=True))
