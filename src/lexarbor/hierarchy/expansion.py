"""Taxonomy expansion with the neural scorer: a new term's candidate parents are ranked in view of the taxonomy."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from lexarbor.hierarchy.networks import MASKED, Arrays, softmax
from lexarbor.hierarchy.nodes import Nodes, take
from lexarbor.hierarchy.protocol import Choices
from lexarbor.hierarchy.ranking import Candidates, Structure, generality
from lexarbor.hierarchy.retrieval import index_of
from lexarbor.hierarchy.terms import Term
from lexarbor.hierarchy.usage import Usage

NOTHING_FITS = 0.8
"""How sure the model must be that no term of the taxonomy is a parent, to say so."""
ROOT_GENERALITY = 2
"""Added to a root's generality, so that it is among every term's candidates."""

FOLDS, FOLD_LEAVES, FEWEST_LEAVES = 6, 150, 20
"""The correction is fitted to leaves that are held out in folds. Fewer than `FEWEST_LEAVES` would teach noise."""
INDEXED_TERMS = 30_000
"""Each fold indexes the taxonomy anew, so a large one gets fewer folds: about this many terms in all."""
L2_PENALTY, ITERATIONS = 8.0, 40
"""The penalty is strong, so that a small taxonomy changes little."""


class IndexedTaxonomy:
    """A taxonomy, ready for retrieval. `edges` is (E, 2): the positions in `pool` of child and parent."""

    def __init__(self, pool: Nodes, edges: np.ndarray, usage_type: type[Usage]) -> None:
        matrix = csr_array((np.ones(len(edges), np.float32), tuple(edges.T)), (len(pool), len(pool)))
        self.pool, self.edges, self.usage = pool, edges, usage_type(pool.wording)
        self.structure = Structure.of(pool, matrix, general := generality(pool), self.usage)
        children, is_root = matrix.sum(0), matrix.sum(1) == 0
        self.index = index_of(pool, np.log1p(children) + general["share_below"] + ROOT_GENERALITY * is_root)
        self.parents = np.full(len(pool), -1)
        self.parents[edges[:, 0]] = edges[:, 1]

    def candidates(self, queries: Nodes) -> tuple[Candidates, list[np.ndarray]]:
        """Each query's candidate parents, and their features."""
        candidates = Candidates(queries, self.pool, self.index, self.usage, self.parents)
        return candidates, list(candidates.features(candidates.first_guess(), self.structure))

    def rank(self, queries: Nodes, weights: Arrays) -> tuple[Choices, np.ndarray]:
        """The ranker's choices, and the features in which the correction is linear."""
        candidates, features = self.candidates(queries)
        choices = candidates.rank(weights, features)
        columns = [np.concatenate(features), _log_probability(choices)[..., None] / 2]
        return choices, np.concatenate(columns, 2, dtype=np.float32)


class RankingAttacher:
    """The neural scorer's `Attacher`. `read` encodes terms, and `weights` are those of its ranker.

    `evidence` gives log odds to add to the ranker's.
    """

    def __init__(
        self,
        read: Callable[[Sequence[Term]], Nodes],
        weights: Arrays,
        taxonomy: IndexedTaxonomy,
        learn: bool,
        evidence: Callable[[Sequence[Term], Nodes, Choices], np.ndarray] | None = None,
    ) -> None:
        self.read, self.weights, self.taxonomy, self.evidence = read, weights, taxonomy, evidence
        self.correction = fit_correction(taxonomy, weights) if learn else None

    def choose(self, terms: Sequence[Term]) -> Choices:
        choices, features = self.taxonomy.rank(nodes := self.read(terms), self.weights)
        if self.correction is not None:
            choices = choices.tilted(features @ self.correction)
        return choices.weighed(self.evidence(terms, nodes, choices)) if self.evidence else choices

    def child_scores(self, terms: Sequence[Term]) -> np.ndarray:
        return np.asarray(self.read(terms).roles.parent @ self.taxonomy.pool.roles.child.T)

    def fits(self, probability: np.ndarray) -> bool:
        return bool(probability.sum() > 1 - NOTHING_FITS)


def _log_probability(choices: Choices) -> np.ndarray:
    return np.asarray(np.log(choices.probability.clip(min=1e-6)))


def _held_out_leaves(taxonomy: IndexedTaxonomy, weights: Arrays) -> Iterator[tuple[np.ndarray, ...]]:
    """For each leaf, ranked as if it were new: its candidates' features and log-probabilities, and which are right."""
    pool, edges = taxonomy.pool, taxonomy.edges
    leaves = np.random.default_rng(0).permutation(np.setdiff1d(edges[:, 0], edges[:, 1]))
    folds = min(FOLDS, 1 + INDEXED_TERMS // len(pool))
    for fold in range(folds if len(leaves) >= FEWEST_LEAVES else 0):
        taken = leaves[fold::FOLDS][: FOLD_LEAVES * FOLDS // folds]
        kept = np.setdiff1d(np.arange(len(pool)), taken)
        others = np.searchsorted(kept, edges[~np.isin(edges[:, 0], taken)])
        rest = IndexedTaxonomy(take(pool, kept), others, type(taxonomy.usage))
        choices, features = rest.rank(take(pool, taken), weights)
        right = np.isin(taken[:, None] * len(pool) + kept[choices.candidates], edges @ [len(pool), 1])
        ranked = _log_probability(choices)
        for row, slots in enumerate(choices.probability > 0):
            if right[row, slots].any():
                yield features[row, slots], ranked[row, slots], right[row, slots]


def fit_correction(taxonomy: IndexedTaxonomy, weights: Arrays) -> np.ndarray | None:
    """Feature weights that fit the ranker to how this taxonomy chooses parents: flat or deep, by name or by topic.

    It is a softmax regression on the taxonomy's own leaves, added to the ranker's log-probabilities.
    """
    if not (rows := list(_held_out_leaves(taxonomy, weights))):
        return None
    from scipy.optimize import minimize
    from scipy.special import logsumexp

    sizes = np.array([len(right) for *_, right in rows])
    valid = np.arange(sizes.max()) < sizes[:, None]
    features, ranked, right = (np.concatenate(column) for column in zip(*rows, strict=True))
    logits, wanted = np.full(valid.shape, MASKED), np.zeros_like(valid)
    wanted[valid] = right

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        logits[valid] = ranked + features @ w.astype(np.float32)
        correct = np.where(wanted, logits, MASKED)
        slope = (softmax(logits, 1) - softmax(correct, 1))[valid].astype(np.float32) @ features
        return (logsumexp(logits, 1) - logsumexp(correct, 1)).sum() + L2_PENALTY * w @ w / 2, slope + L2_PENALTY * w

    found = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS})
    return np.asarray(found.x, np.float32)
