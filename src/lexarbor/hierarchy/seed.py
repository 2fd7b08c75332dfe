"""A taxonomy as the neural scorer sees it when it places new terms, and what it can learn from it on the spot."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logsumexp, softmax

from lexarbor.hierarchy.nodes import Nodes, take
from lexarbor.hierarchy.protocol import Choices
from lexarbor.hierarchy.ranking import Question, Structure, breadth
from lexarbor.hierarchy.retrieval import index_of

FOLDS, FOLD_LEAVES, FEWEST_LEAVES = 6, 150, 20
CAUTION = 8.0
"""The L2 penalty on the habits: a small taxonomy changes little."""


class Seed:
    """`edges` is (E, 2): the positions in `pool` of child and parent."""

    def __init__(self, pool: Nodes, edges: np.ndarray) -> None:
        matrix = csr_array((np.ones(len(edges), np.float32), tuple(edges.T)), (len(pool), len(pool)))
        self.structure = Structure.of(pool, matrix, breadths := breadth(pool))
        self.index = index_of(pool, np.log1p(matrix.sum(0)) + breadths[:, 0] + 2 * (matrix.sum(1) == 0))
        self.parents = np.full(len(pool), -1)
        self.parents[edges[:, 0]] = edges[:, 1]

    def ask(self, queries: Nodes) -> tuple[Question, np.ndarray]:
        question = Question(queries, self.structure.pool, self.index, self.parents)
        return question, question.context(question.first_guess(), self.structure)

    def guess(self, queries: Nodes, weights: Mapping[str, np.ndarray]) -> tuple[Choices, np.ndarray]:
        """The ranker's choices, and the features in which `habits` are linear. The last is its own log-probability."""
        question, context = self.ask(queries)
        choices = question.answer(weights, context)
        own = np.log(choices.probability.clip(min=1e-6))[..., None] / 2
        return choices, np.concatenate([question.pairs, context, own], 2, dtype=np.float32)

    def choose(self, queries: Nodes, weights: Mapping[str, np.ndarray], habits: np.ndarray | None) -> Choices:
        """Habits move probability between candidates, and leave the chance that none fits as it is."""
        choices, features = self.guess(queries, weights)
        return choices if habits is None else choices.tilted(features @ habits)


def _rehearsals(pool: Nodes, edges: np.ndarray, weights: Mapping[str, np.ndarray]) -> Iterator[tuple[np.ndarray, ...]]:
    """For each leaf, taken off and asked about: its candidates' features, and which of them are right."""
    leaves = np.random.default_rng(0).permutation(np.setdiff1d(edges[:, 0], edges[:, 1]))
    folds = min(FOLDS, 1 + 30_000 // len(pool))
    for fold in range(folds if len(leaves) >= FEWEST_LEAVES else 0):
        taken = leaves[fold::FOLDS][: FOLD_LEAVES * FOLDS // folds]
        kept = np.setdiff1d(np.arange(len(pool)), taken)
        seed = Seed(take(pool, kept), np.searchsorted(kept, edges[~np.isin(edges[:, 0], taken)]))
        choices, features = seed.guess(take(pool, taken), weights)
        right = np.isin(taken[:, None] * len(pool) + kept[choices.candidates], edges @ [len(pool), 1])
        for row, slots in enumerate(choices.probability > 0):
            if right[row, slots].any():
                yield features[row, slots], right[row, slots]


def habits(pool: Nodes, edges: np.ndarray, weights: Mapping[str, np.ndarray]) -> np.ndarray | None:
    """How this taxonomy's authors choose parents, where the ranker would not: flat or deep, by name or by topic.

    A softmax regression on the taxonomy's own leaves, which corrects the ranker's log-probabilities.
    """
    if not (rows := list(_rehearsals(pool, edges, weights))):
        return None
    from scipy.optimize import minimize

    sizes = np.array([len(right) for _, right in rows])
    valid = np.arange(sizes.max()) < sizes[:, None]
    features, right = (np.concatenate(column) for column in zip(*rows, strict=True))
    logits, wanted = np.full(valid.shape, -1e4), np.zeros_like(valid)
    wanted[valid] = right

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        logits[valid] = 2 * features[:, -1] + features @ w.astype(np.float32)
        correct = np.where(wanted, logits, -1e4)
        slope = (softmax(logits, 1) - softmax(correct, 1))[valid].astype(np.float32) @ features
        return (logsumexp(logits, 1) - logsumexp(correct, 1)).sum() + CAUTION * w @ w / 2, slope + CAUTION * w

    found = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 40})
    return np.asarray(found.x, np.float32)
