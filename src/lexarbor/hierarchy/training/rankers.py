"""The networks that choose a parent in `build` and `attach`, trained on lists drawn from known graphs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.expansion import IndexedTaxonomy
from lexarbor.hierarchy.model import ROUNDS, NeuralScorer, candidates_within, round_context
from lexarbor.hierarchy.networks import MASKED, Arrays, rank
from lexarbor.hierarchy.nodes import LEARNED, Features, Nodes
from lexarbor.hierarchy.protocol import Choices
from lexarbor.hierarchy.ranking import Candidates
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.terms import Term

HIDDEN, SLOTS = 64, 20
"""The ranker's width, and the candidates in a training row."""
DEFINED = (0, 0, 0, 1, 1, 0.7)
"""In each list, one of these shares of the terms have their definitions."""
SEEN_WEIGHT, FORGOTTEN_WEIGHT = 0.15, 0.7
"""A term that the encoder was trained on is easier than a user's will be, less so with its table entry hidden."""


@dataclass
class Exercise:
    """A list of terms with the answers."""

    terms: list[Term]
    new: np.ndarray
    """Which terms the table is to know nothing of."""
    parents: np.ndarray
    """(N, N): whether the column is the row's nearest ancestor in the list."""
    barred: np.ndarray
    """(N, N): pairs that evaluation uses."""
    synonyms: np.ndarray
    """(N, N): whether the two are names of one concept."""
    weight: np.ndarray

    def nodes(self, scorer: NeuralScorer, rows: np.ndarray) -> Nodes:
        return scorer.read([self.terms[i] for i in rows], ~self.new[rows])


def exercise(
    graph: Concepts,
    keys: list[str],
    is_new: Callable[[str, str], bool],
    leakage: Leakage,
    rng: np.random.Generator,
    forget: float = 0,
    shares_defined: Sequence[float] = DEFINED,
    twins: Mapping[str, str] | None = None,
) -> Exercise:
    """`keys` under one of their names each, with all, none or some of their definitions.

    The share `forget` of the terms that are not new lose their table entries all the same. A key of `twins` is listed
    again under another name, with the definition that `twins` gives.
    """
    keys, rarer_names, defined = list(dict.fromkeys(keys)), rng.choice([0, 0.5]), rng.choice(shares_defined)
    nodes = [graph.nodes[key] for key in keys]
    names = [node.words[rng.integers(len(node.words)) * (rng.random() < rarer_names)] for node in nodes]
    terms = [node.term(name, rng.random() < defined) for name, node in zip(names, nodes, strict=True)]
    for key, definition in (twins or {}).items():
        if others := [word for word in graph.nodes[key].words if word not in names]:
            keys.append(key)
            names.append(others[rng.integers(len(others))])
            terms.append(
                Term(names[-1], definition if rng.random() < defined else "", language=graph.nodes[key].language)
            )
    steps = graph.distances(keys)
    nearest = (steps > 0) & (steps == np.where(steps > 0, steps, 999).min(1, keepdims=True))
    barred = np.zeros_like(nearest)
    for i, name in enumerate(names):
        if partners := leakage.partners.get(name):
            barred[i] = [other in partners for other in names]
    concept = np.unique(keys, return_inverse=True)[1]
    new = np.array([is_new(*pair) for pair in zip(keys, names, strict=True)])
    hidden = new | (rng.random(len(keys)) < forget)
    weight = np.select([new, hidden], [1, FORGOTTEN_WEIGHT], SEEN_WEIGHT)
    return Exercise(terms, hidden, nearest, barred, concept[:, None] == concept, weight)


def domain(graph: Concepts, root: str, leaves: Sequence[str], rng: np.random.Generator) -> list[str]:
    """`leaves` with some of the classes between them and `root`: from a flat list to a deep one."""
    between = dict.fromkeys(key for leaf in leaves for key in graph.ancestors(leaf) if root in graph.ancestors(key))
    share = rng.uniform(0.3, 1.2)
    return [root, *(key for key in between if rng.random() < share + len(graph.children[key]) / 60), *leaves]


@dataclass
class Labelled:
    """Candidate parents, and which of them are right."""

    candidates: Candidates
    wanted: np.ndarray
    """(N, K + 1); the last column is "none"."""
    allowed: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, candidates: Candidates, source: Exercise, rows: np.ndarray, pool: np.ndarray) -> "Labelled":
        cells = rows[:, None], pool[candidates.found.candidates]
        allowed = candidates.found.valid & ~source.barred[cells]
        wanted = np.column_stack([source.parents[cells] & allowed, ~source.parents[np.ix_(rows, pool)].any(1)])
        weight = source.weight[rows] * wanted.any(1) * min(1, (200 / len(rows)) ** 0.3)
        return cls(candidates, wanted, allowed, weight)

    def rows(self, context: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
        """Training rows of `SLOTS` candidates. Rows of little weight are drawn less often instead."""
        kept = rng.random(len(self.weight)) < self.weight
        features = np.concatenate([self.candidates.pairs[kept], context[kept]], 2)[:, :SLOTS]
        wanted, allowed, spare = self.wanted[kept], self.allowed[kept, :SLOTS], (0, SLOTS - features.shape[1])
        wanted = np.column_stack([np.pad(wanted[:, :-1][:, :SLOTS], ((0, 0), spare)), wanted[:, -1]])
        parts = [np.pad(features, ((0, 0), spare, (0, 0))), np.pad(allowed, ((0, 0), spare)), wanted]
        return [part[wanted.any(1)] for part in parts]


def fresh_ranker(features: int, rng: np.random.Generator) -> Arrays:
    """It starts by passing on the encoder's logit."""
    shapes = {"first": (features, HIDDEN), "second": (HIDDEN, HIDDEN), "rivals": (HIDDEN, HIDDEN), "none": (HIDDEN, 32)}
    weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    sizes = {"first_bias": HIDDEN, "second_bias": HIDDEN, "out": HIDDEN, "none_bias": 32, "none_out": 32}
    weights |= {name: np.zeros(size) for name, size in sizes.items()} | {
        "direct": np.eye(features)[list(LEARNED).index("edge")] * 3
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def descend(
    start: Mapping[str, np.ndarray],
    loss: Callable[..., Tensor],
    data: Sequence[np.ndarray],
    epochs: int,
    rate: float,
    rng: np.random.Generator,
    batch: int = 128,
) -> Arrays:
    """Minimise `loss(weights, *rows of data)`. These networks train in seconds, and need no checkpoints."""
    weights = {name: torch.tensor(array, requires_grad=True) for name, array in start.items()}
    optimizer = torch.optim.AdamW(weights.values(), rate, weight_decay=0.1, fused=True)
    tensors = [torch.from_numpy(array) for array in data]
    steps = [rows for _ in range(epochs) for rows in torch.tensor(rng.permutation(len(data[0]))).split(batch)]
    for step, rows in enumerate(steps):
        optimizer.param_groups[0]["lr"] = rate * (1 - step / len(steps))
        loss(weights, *(tensor[rows] for tensor in tensors)).backward()
        optimizer.step()
        optimizer.zero_grad()
    return {name: tensor.detach().numpy() for name, tensor in weights.items()}


def _choice_loss(weights: Mapping[str, Tensor], features: Tensor, valid: Tensor, wanted: Tensor) -> Tensor:
    logits = rank(weights, features.float(), valid, torch)
    return (logits.logsumexp(1) - logits.masked_fill(~wanted, MASKED).logsumexp(1)).mean()


def _fit(
    start: Arrays | None, rows: list[list[np.ndarray]], epochs: int, rate: float, rng: np.random.Generator
) -> Arrays:
    data = [np.concatenate(column) for column in zip(*rows, strict=True)]
    return descend(start or fresh_ranker(data[0].shape[2], rng), _choice_loss, data, epochs, rate, rng)


def fit_rounds(
    scorer: NeuralScorer, exercises: Sequence[Exercise], epochs: int, rate: float, rng: np.random.Generator
) -> None:
    """Each round learns from the guesses of the one before. A network that `scorer` has is the starting point."""
    tasks: list[tuple[Labelled, Features]] = []
    for source in exercises:
        nodes = source.nodes(scorer, rows := np.arange(len(source.terms)))
        candidates, general = candidates_within(nodes)
        tasks.append((Labelled.of(candidates, source, rows, rows), general))
    guesses: list[Choices] = [task.candidates.first_guess() for task, _ in tasks]
    weights = None
    for name in ROUNDS:
        contexts = [
            round_context(task.candidates, guess, general)
            for (task, general), guess in zip(tasks, guesses, strict=True)
        ]
        data = [task.rows(context, rng) for (task, _), context in zip(tasks, contexts, strict=True)]
        weights = scorer.weights[name] = _fit(scorer.weights.get(name), data, epochs, rate, rng)
        guesses = [task.candidates.rank(weights, context) for (task, _), context in zip(tasks, contexts, strict=True)]


def _attachments(scorer: NeuralScorer, source: Exercise, rng: np.random.Generator) -> Iterator[list[np.ndarray]]:
    """Take some leaves off, every stray, and now and then a class with all below it, and ask where they go."""
    leaf = ~source.parents.any(0)
    taken = rng.random(len(source.terms)) < np.where(leaf, rng.uniform(0.15, 0.4), 0.04 * source.parents.any(1))
    taken |= leaf & ~source.parents.any(1)
    gone = taken.copy()
    while (below := source.parents[:, gone].any(1) & ~gone).any():
        gone |= below
    rows, pool = np.flatnonzero(taken), np.flatnonzero(~gone)
    if len(rows) and len(pool):
        edges = np.argwhere((source.parents & ~source.barred)[np.ix_(pool, pool)])
        taxonomy = IndexedTaxonomy(source.nodes(scorer, pool), edges)
        candidates, context = taxonomy.candidates(source.nodes(scorer, rows))
        yield Labelled.of(candidates, source, rows, pool).rows(context, rng)


def fit_attach(
    scorer: NeuralScorer, exercises: Sequence[Exercise], epochs: int, rate: float, rng: np.random.Generator
) -> None:
    if data := [rows for source in exercises for rows in _attachments(scorer, source, rng)]:
        scorer.weights["attach"] = _fit(scorer.weights.get("attach"), data, epochs, rate, rng)
