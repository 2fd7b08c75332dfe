"""What `score`, `build` and `attach` ask of a method."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol, Self, runtime_checkable

import numpy as np

from lexarbor.errors import DataError
from lexarbor.hierarchy.networks import MASKED, softmax
from lexarbor.hierarchy.terms import Term
from lexarbor.models import Memory

IS_A = 0.5
"""The score from which a pair is taken as is-a."""
ANSWERS = 15
"""The most hypernyms that `discover` gives."""
SYNONYM_PRIOR = 0.02
"""That a candidate is a synonym, for a method that does not judge it."""
CERTAIN = 2.0
"""The strength of an edge that must stay: above any probability, so that no cycle is broken there."""

TermPair = tuple[Term, Term]
"""(hyponym, hypernym), or (child, parent)"""
Edges = dict[tuple[int, int], float]
"""The strength of each (child, parent), which are positions in a list of terms."""
Guide = Callable[[Term, Term], float]
"""What other evidence adds to the log odds of a (child, parent)."""


class PairScorer(Protocol):
    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        """For each pair a number from 0 to 1, where 0.5 or more means is-a; NaN if the method knows nothing of it."""
        ...


@runtime_checkable
class Scorer(PairScorer, Protocol):
    """What `load` returns. `pairwise.py` makes one from any `PairScorer`."""

    def identify(self, terms: Sequence[Term], around: Sequence[Term] = ()) -> list[Term | DataError]:
        """Each term with its language named, or a `DataError` if the method cannot read that language.

        The terms are judged as one list. Where they leave doubt, the identified terms `around` them decide.
        """

    def remembering(self, memory: Memory) -> Self:
        """This scorer, encoding only the texts whose vectors `memory` lacks."""

    def guided(self, guide: Guide) -> Self:
        """This scorer, weighing what `guide` says when it arranges terms."""

    def overhear(self, encoder: Path, texts: Sequence[str], states: np.ndarray) -> None:
        """Take what the `encoder` in that folder has read for another job, so as not to read it again."""

    def arrange(self, terms: Sequence[Term], tree: bool, certain: Edges) -> "Arrangement":
        """An acyclic graph over `terms`, or one tree, that keeps the `certain` edges."""

    def attacher(self, terms: Sequence[Term], edges: Sequence[tuple[int, int]], learn: bool) -> "Attacher":
        """What places new terms in this taxonomy. With `learn`, it may first fit itself to the `edges`."""

    def discover(self, terms: Sequence[Term]) -> list["Discovery"]:
        """Each term's hypernyms, where no list offers any."""

    def define(self, classes: Mapping[Term, Sequence[Term]]) -> list[Term]:
        """Each class with a definition that suits its members, if one is known."""


@dataclass(frozen=True)
class Discovery:
    hypernyms: list[str]
    """The likeliest direct one first."""
    scores: list[float]
    """From 0 to 1: the probability of being the direct hypernym, with a share of the scores of the classes below."""
    paths: list[list[str]]
    """From the first hypernym to the top, and from any other likely one that is not on that path."""

    @property
    def path(self) -> list[str]:
        return self.paths[0] if self.paths else []

    def joined(self, names: Sequence[str], scores: Sequence[float]) -> "Discovery":
        """With those of `names` that score as is-a. One that is the best of all starts the first path."""
        listed = dict(zip(self.hypernyms, self.scores, strict=True))
        found = {name: score for name, score in zip(names, scores, strict=True) if score >= IS_A} | listed
        best = sorted(found, key=lambda name: -found[name])[:ANSWERS]
        paths = [[best[0], *self.path], *self.paths[1:]] if best and best[0] not in listed else self.paths
        return Discovery(best, [found[name] for name in best], paths)


class Arrangement(NamedTuple):
    edges: Edges
    synonyms: Edges
    """Pairs that are likely two names of one thing, each once. No guessed edge joins them."""


class Attacher(Protocol):
    def choose(self, terms: Sequence[Term]) -> "Choices":
        """Each new term's candidate parents in the taxonomy."""

    def child_scores(self, terms: Sequence[Term]) -> np.ndarray:
        """(terms, taxonomy): higher where the taxonomy's term is likelier to be the new one's child."""

    def fits(self, probability: np.ndarray) -> bool:
        """Whether a term whose candidates have these probabilities belongs in the taxonomy at all."""


@dataclass(frozen=True)
class Choices:
    """Each term's candidate parents, with probabilities that sum to one with that of having none."""

    candidates: np.ndarray
    """(terms, K) positions"""
    probability: np.ndarray
    """(terms, K); 0 in a slot that holds no candidate"""
    is_parent: np.ndarray | None = None
    """(terms, K): the probability of each on its own, if the method allows for a term with many parents"""
    is_synonym: np.ndarray | None = None

    @property
    def scores(self) -> np.ndarray:
        return self.probability if self.is_parent is None else self.is_parent

    @property
    def none(self) -> np.ndarray:
        return np.clip(1 - self.probability.sum(1), 1e-7, 1)

    def weighed(self, log_odds: np.ndarray) -> "Choices":
        """With other evidence for each candidate, against its rivals and against having no parent."""
        odds = self.probability * (factors := np.exp(log_odds))
        return self._changed(odds / (odds.sum(1) + self.none)[:, None], factors)

    def tilted(self, logits: np.ndarray) -> "Choices":
        """With `logits` added to the candidates' log-probabilities. The chance of having no parent stays."""
        raised = np.where(self.probability > 0, np.log(self.probability.clip(min=1e-30)) + logits, MASKED)
        probability = softmax(raised, 1) * self.probability.sum(1, keepdims=True)
        return self._changed(probability, probability / self.probability.clip(min=1e-30))

    def _changed(self, probability: np.ndarray, factors: np.ndarray) -> "Choices":
        """`factors` are those of each candidate's own odds."""
        return replace(self, probability=probability, is_parent=_odds_times(self.is_parent, factors))

    def alike(self, log_odds: np.ndarray) -> "Choices":
        """With other evidence that each candidate is a synonym."""
        before = SYNONYM_PRIOR * (log_odds > 0) if self.is_synonym is None else self.is_synonym
        return replace(self, is_synonym=_odds_times(before, np.exp(log_odds)))


def _odds_times(chance: np.ndarray | None, factors: np.ndarray) -> np.ndarray | None:
    return None if chance is None else chance * factors / (chance * factors + (1 - chance)).clip(min=1e-30)
