"""The trees that a lexicon has for an entry's words, as votes on the entry's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lexarbor.sememes.choice import Candidate, Proposal, Vote
from lexarbor.sememes.entries import Entry

WordTrees = Callable[[Entry, str], Sequence[Sequence[tuple[str, float]]]]
"""Given an entry and its language: for each known word, its senses' KDML and confidence, the commonest first."""

WEIGHT, BARE_WEIGHT = 6.0, 2.5
"""Of all a word's senses together, where the model's is 1. A higher one would overrule a definition of a new sense."""
AGREEMENT_POWER = 0.5
"""A sense counts by how well it fits the definition. With none, the commonest sense is the best guess."""


@dataclass(frozen=True)
class WordVotes:
    votes: list[Vote]
    confidences: list[float]

    @classmethod
    def of(
        cls, words: Sequence[Sequence[tuple[Candidate, float]]], proposal: Proposal, known: Sequence[Vote]
    ) -> "WordVotes":
        """They count for less where the user's `known` entries have much to say."""
        share = (BARE_WEIGHT if proposal.bare else WEIGHT) / (1 + sum(weight for _, weight in known))
        votes, confidences = [], []
        for senses in words:
            total = len(words) * sum(1 / rank for rank in range(1, len(senses) + 1))
            for rank, (candidate, confidence) in enumerate(senses, 1):
                fit = 1 if proposal.bare else (proposal.path_score(candidate) + 0.003) ** AGREEMENT_POWER
                votes.append((candidate, share * confidence * fit / rank / total))
                confidences.append(confidence)
        return cls(votes, confidences)

    def beside(self, known: Sequence[Vote]) -> list[Vote]:
        return sorted([*known, *self.votes], key=lambda vote: -vote[1])

    def confidence(self, chosen: Candidate, own: float) -> float:
        """The model's `own`, and each sense's as far as its tree is the chosen one, averaged by their weights."""
        pairs = zip(self.votes, self.confidences, strict=True)
        support = sum(weight * confidence * chosen.strict(other) for (other, weight), confidence in pairs)
        return round((own + support) / (1 + sum(weight for _, weight in self.votes)), 3)
