"""The networks that choose a parent in `build` and `attach`, trained on lists drawn from known graphs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.model import ROUNDS, NeuralScorer, round_features
from lexarbor.hierarchy.networks import MASKED, RELATIONS, SCALE, Arrays, rank
from lexarbor.hierarchy.nodes import LEARNED, Nodes
from lexarbor.hierarchy.ranking import Candidates
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.neural.loop import has_bf16
from lexarbor.terms import Term

HIDDEN, SLOTS = 128, 26
"""The ranker's width, and the candidates in a training row."""
MANY_ROWS = 20_000
"""From so many, training is worth running in bf16, which is twice as fast."""
RELATIONS_WEIGHT = 0.5
"""Of the loss of each candidate's own relations, beside that of the one choice."""
DEFINED = (0, 0, 0, 1, 1, 0.7)
"""In each list, one of these shares of the terms have their definitions."""
SEEN_WEIGHT = 0.6
"""A term that the encoder was trained on is easier than most of a user's will be."""


@dataclass
class Exercise:
    """A list of terms with the answers."""

    terms: list[Term]
    parents: np.ndarray
    """(N, N): whether the column is the row's nearest ancestor in the list."""
    barred: np.ndarray
    """(N, N): pairs that evaluation uses."""
    synonyms: np.ndarray
    """(N, N): whether the two are names of one concept."""
    weight: np.ndarray
    noise: float = 0
    """In logits. Even an ontology's unseen terms are easier than those of a subject that the encoder never met."""

    def nodes(self, scorer: NeuralScorer, rows: np.ndarray, rng: np.random.Generator) -> Nodes:
        nodes = scorer.read([self.terms[i] for i in rows])
        if self.noise:
            child, parent, below, above = nodes.roles
            for lower, upper in ((child, parent), (below, above)):
                upper[:, -1] += rng.normal(0, self.noise, len(rows))
                lower[:, :-2] += rng.normal(0, self.noise / SCALE**0.5, lower[:, :-2].shape)
        return nodes


def exercise(
    graph: Concepts,
    keys: list[str],
    is_new: Callable[[str, str], bool],
    leakage: Leakage,
    rng: np.random.Generator,
    shares_defined: Sequence[float] = DEFINED,
    twins: Mapping[str, str] | None = None,
) -> Exercise:
    """`keys` under one of their names each, with all, none or some of their definitions.

    A key of `twins` is listed again under another name, with the definition that `twins` gives.
    """
    keys, defined = list(dict.fromkeys(keys)), rng.choice(shares_defined)
    nodes, rarer_names = [graph.nodes[key] for key in keys], rng.choice([0, 0, 0.5] if defined < 1 else [0])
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
    weight = np.where(list(map(is_new, keys, names)), 1, SEEN_WEIGHT)
    return Exercise(terms, nearest, barred, concept[:, None] == concept, weight)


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
    synonyms: np.ndarray
    allowed: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, candidates: Candidates, source: Exercise, rows: np.ndarray, pool: np.ndarray) -> "Labelled":
        cells = rows[:, None], pool[candidates.found.candidates]
        allowed = candidates.found.valid & ~source.barred[cells]
        wanted = np.column_stack([source.parents[cells] & allowed, ~source.parents[np.ix_(rows, pool)].any(1)])
        weight = source.weight[rows] * min(1, (200 / len(rows)) ** 0.3)
        return cls(candidates, wanted, source.synonyms[cells] & allowed, allowed, weight)

    def rows(self, features: Sequence[np.ndarray], rng: np.random.Generator) -> list[np.ndarray]:
        """Training rows of `SLOTS` candidates. Rows of little weight are drawn less often instead."""
        kept = rng.random(len(self.weight)) < self.weight

        def slots(array: np.ndarray) -> np.ndarray:
            array = array[kept, :SLOTS]
            return np.pad(array, [(0, 0), (0, SLOTS - array.shape[1]), *[(0, 0)] * (array.ndim - 2)])

        wanted = np.column_stack([slots(self.wanted[:, :-1]), self.wanted[kept, -1]])
        return [slots(np.concatenate(features)), slots(self.allowed), wanted, slots(self.synonyms)]


def fresh_ranker(used: np.ndarray, relations: bool, rng: np.random.Generator) -> Arrays:
    """It starts by passing on the encoder's logit. A feature that is not `used` in training never has an effect."""
    features = len(used)
    shapes = {"first": (features, HIDDEN), "second": (HIDDEN, HIDDEN), "rivals": (HIDDEN, HIDDEN), "none": (HIDDEN, 32)}
    weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights["first"] *= used[:, None]
    sizes = {"first_bias": HIDDEN, "second_bias": HIDDEN, "out": HIDDEN, "none_bias": 32, "none_out": 32}
    weights |= {name: np.zeros(size) for name, size in sizes.items()}
    weights["direct"] = np.eye(features)[list(LEARNED).index("edge")] * 3
    if relations:  # a parent starts as likely as its choice, and a synonym as rare
        weights["relations"] = np.zeros((HIDDEN, len(RELATIONS)))
        weights |= {"relations_odds": np.array([1, 0]), "relations_bias": np.array([0, -6])}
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


def _loss(
    weights: Mapping[str, Tensor], features: Tensor, valid: Tensor, wanted: Tensor, synonyms: Tensor, bf16: bool
) -> Tensor:
    """A row whose parent was not retrieved teaches no choice, but does teach that its candidates are wrong."""
    with torch.autocast("cpu", enabled=bf16):
        choice, relations = rank(weights, features.to(torch.bfloat16 if bf16 else torch.float32), valid, torch)
    choice = choice.float()
    loss = ((choice.logsumexp(1) - choice.masked_fill(~wanted, MASKED).logsumexp(1)) * wanted.any(1)).sum()
    if relations is not None:
        labels = torch.stack([wanted[:, :-1], synonyms], 2).float()
        loss += RELATIONS_WEIGHT * F.binary_cross_entropy_with_logits(
            relations.float(), labels, valid[..., None], reduction="sum"
        )
    return loss / len(features)


def fit_ranker(
    scorer: NeuralScorer, name: str, rows: list[list[np.ndarray]], epochs: int, rate: float, rng: np.random.Generator
) -> None:
    """A network that `scorer` has is the starting point."""
    data = [np.concatenate(column) for column in zip(*rows, strict=True)]
    start = scorer.weights.get(name) or fresh_ranker(
        np.asarray(data[0].view(np.int16).any((0, 1))), name in ROUNDS, rng
    )
    scorer.weights[name] = descend(
        start, partial(_loss, bf16=len(data[0]) > MANY_ROWS and has_bf16()), data, epochs, rate, rng
    )


def fit_rounds(
    scorer: NeuralScorer, exercises: Sequence[Exercise], epochs: int, rate: float, rng: np.random.Generator
) -> None:
    """Each round learns from the guesses of the one before."""
    tasks, features = [], []
    for source in exercises:
        candidates, general = scorer.candidates_within(source.nodes(scorer, rows := np.arange(len(source.terms)), rng))
        tasks.append((Labelled.of(candidates, source, rows, rows), general))
        features.append(list(round_features(candidates, candidates.first_guess(), general)))
    for name in ROUNDS:
        fit_ranker(
            scorer, name, [task.rows(x, rng) for (task, _), x in zip(tasks, features, strict=True)], epochs, rate, rng
        )
        for i, (task, general) in enumerate(tasks if name != ROUNDS[-1] else ()):
            guess = task.candidates.rank(scorer.weights[name], features[i])
            features[i] = list(round_features(task.candidates, guess, general))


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
        taxonomy = scorer.taxonomy(source.nodes(scorer, pool, rng), edges)
        candidates, features = taxonomy.candidates(source.nodes(scorer, rows, rng))
        yield Labelled.of(candidates, source, rows, pool).rows(features, rng)


def fit_attach(
    scorer: NeuralScorer, exercises: Sequence[Exercise], epochs: int, rate: float, rng: np.random.Generator
) -> None:
    if data := [rows for source in exercises for rows in _attachments(scorer, source, rng)]:
        fit_ranker(scorer, "attach", data, epochs, rate, rng)
