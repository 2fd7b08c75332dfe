"""A vector for each word of a taxonomy, fitted to its place there."""

from collections.abc import Iterator, Mapping

import numpy as np
import torch

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.networks import roles, unit
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.hierarchy.training.loss import Member, hierarchy_loss, neighbourhoods, targets

BATCH_WORDS, RATE = 220, 0.06

Vectors = dict[str, np.ndarray]


def _batches(graph: Concepts, rng: np.random.Generator) -> Iterator[list[list[Member]]]:
    """Groups of neighbours with their ancestors."""
    groups = neighbourhoods(graph, rng, names=len(graph.nodes), rare_share=1)
    batch: list[list[Member]] = []
    for i in rng.permutation(len(groups)):
        above = (key for member in groups[i] for key in graph.ancestors(member))
        batch.append([(key, graph.nodes[key].words[0], "") for key in dict.fromkeys([*groups[i], *above])])
        if sum(map(len, batch)) > BATCH_WORDS:
            yield batch
            batch = []
    if any(batch):
        yield batch


def fit_vectors(start: Vectors, graph: Concepts, weights: Mapping[str, np.ndarray], epochs: int, seed: int) -> Vectors:
    """Adagrad on each word's vector, with the roles held fixed."""
    place = {word: i for i, word in enumerate(start)}
    table, rng = torch.tensor(np.array(list(start.values()))), np.random.default_rng(seed)
    fixed = {name: torch.tensor(array) for name, array in weights.items()}
    squares = torch.full((len(table),), 4.0)  # not zero, or the faintest first gradient would take a full step
    for _ in range(epochs):
        for batch in _batches(graph, rng):
            rows = torch.tensor([place[word] for group in batch for _, word, _ in group])
            vectors, wanted = table[rows].requires_grad_(), targets(graph, Leakage(), batch)
            wanted["weight"][rows[:, None] == rows] = 0
            (hierarchy_loss(roles(fixed, unit(vectors), torch.cat), **wanted) * len(rows)).backward()
            assert vectors.grad is not None
            squares.index_add_(0, rows, vectors.grad.square().sum(1))
            table.index_add_(0, rows, -RATE * vectors.grad / squares[rows, None].sqrt())
    return dict(zip(start, unit(table.numpy()), strict=True))
