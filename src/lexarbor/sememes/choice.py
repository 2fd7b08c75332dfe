"""Choosing a tree by its expected Strict-F1, and saying how far to trust it.

The decoder's beam, the path classifier, the word itself and any known trees each vote. The most probable tree is
often not the best draft: one that shares much with all the likely trees scores higher.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lexarbor.sememes.tree import Tree
from lexarbor.sememes.vocabulary import Vocabulary

MOST_KNOWN_CANDIDATES = 8


class Candidate(NamedTuple):
    """A tree with what comparing it needs, worked out once."""

    tree: Tree
    paths: frozenset[str]
    """Repeated paths are numbered, so that a set stands for the multiset."""
    path_ids: list[int]

    @classmethod
    def of(cls, tree: Tree, vocabulary: Vocabulary) -> "Candidate":
        counts = Counter(tree.paths())
        keys = frozenset("\t".join(path) + "\n" * n for path, count in counts.items() for n in range(count))
        return cls(tree, keys, [vocabulary.path_ids[path] for path in counts if path in vocabulary.path_ids])

    def strict(self, other: "Candidate") -> float:
        return 2 * len(self.paths & other.paths) / (len(self.paths) + len(other.paths))


Vote = tuple[Candidate, float]


@dataclass(frozen=True, slots=True)
class Proposal:
    """What the network thinks of one entry."""

    beam: list[Vote]
    """Trees and their log probabilities, best first."""
    vector: np.ndarray
    paths: np.ndarray
    """For each root path, the expected share of the tree that it makes up."""
    size: float
    """The expected size of the tree."""
    fixed: bool
    named: Sequence[Candidate] = ()
    """The sememes that have one of the entry's words as their name."""
    bare: bool = False
    """Whether the word is all that was read."""

    def path_score(self, candidate: Candidate) -> float:
        """Expected Strict-F1 by the path classifier."""
        share = sum(map(self.paths.item, candidate.path_ids))
        return 2 * share * self.size / (len(candidate.paths) + self.size)


@dataclass(frozen=True)
class Chooser:
    sharpness: float = 1.0
    """The power to which the beam's probabilities are raised."""
    path_weight: float = 0.0
    size_bonus: float = 0.0
    """Added to a tree's log probability for each node, since a narrow beam loses the large trees first."""
    name_weight: float = 0.0
    """How much it counts that the word is a sememe's own name, as "throw" is. The network must find it possible."""
    calibration: Sequence[float] = ()
    """Logistic weights over `rank`'s features. Without them, confidence is the expected F1 itself."""
    evidence: dict[str, float] = field(default_factory=dict)
    """Log-linear weights of a known tree's vote, by feature."""

    def rank(self, proposal: Proposal, known: Sequence[Vote] = ()) -> list[tuple[Tree, list[float]]]:
        """Trees, best first, each with the features of its confidence. The first of those is its expected F1."""
        best = proposal.beam[0][1]
        if self.name_weight and proposal.named:
            known = [*((c, self.name_weight * (proposal.path_score(c) + 1e-4) ** 0.25) for c in proposal.named), *known]
        weights = [math.exp(self.sharpness * (p - best) + self.size_bonus * len(c.paths)) for c, p in proposal.beam]
        total, outside = sum(weights), sum(weight for _, weight in known)
        beam = [(candidate, weight / total) for (candidate, _), weight in zip(proposal.beam, weights, strict=True)]
        candidates = {candidate.paths: candidate for candidate, _ in reversed(beam)}
        for candidate, _ in known[:MOST_KNOWN_CANDIDATES]:
            if not proposal.fixed or sorted(candidate.tree.labels) == sorted(beam[0][0].tree.labels):
                candidates[candidate.paths] = candidate  # a person's roles beat the model's
        ranked = []
        for candidate in candidates.values():
            by_beam, by_paths = _expected(candidate, beam), proposal.path_score(candidate)
            by_model = by_beam + self.path_weight * (by_paths - by_beam)
            expected = (by_model + _expected(candidate, known)) / (1 + outside)
            odds = math.log((expected + 0.02) / (1.02 - min(expected, 1)))
            size, trust = 1 / len(candidate.paths), outside / (1 + outside)
            features = [expected, odds, by_beam, by_paths, math.exp(best), size, trust, 1]
            ranked.append((candidate.tree, [*features, math.log(by_paths + 1e-3) * (1 - trust), proposal.bare]))
        return sorted(ranked, key=lambda item: -item[1][0])

    def confidence(self, features: list[float]) -> float:
        if not self.calibration:
            return round(min(features[0], 1), 3)
        weighted = zip(self.calibration, features, strict=False)  # format 1 has no weights for the last two
        return round(1 / (1 + math.exp(-sum(w * x for w, x in weighted))), 3)


def _expected(candidate: Candidate, votes: Sequence[Vote]) -> float:
    return sum([weight * candidate.strict(other) for other, weight in votes])
