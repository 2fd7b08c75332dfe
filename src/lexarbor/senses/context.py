"""The default tagger: a softmax over a word's senses that reads both sides of it. It needs no compiled code."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexarbor.senses.arrays import owners, starts_of, unit

WINDOW = 12
_OFFSETS = np.array([side * distance for distance in range(1, WINDOW + 1) for side in (-1, 1)])
NEAR = 4
"""The closest words also count as themselves, through a table of hashed (sense, place, word) weights."""
_NEARNESS = (np.abs(_OFFSETS) ** -0.8).astype(np.float32)
"""A word's weight in the topic of a window falls with its distance."""
SYNTAX_WEIGHT = np.float32(0.35)
"""Of the two words beside a token, where the topic has one."""


class ContextFeatures(NamedTuple):
    """Turns a token's surroundings into features. Each table's last row stands for an unknown word, or for none."""

    topic: np.ndarray
    syntax: np.ndarray

    def read(self, words: np.ndarray, starts: np.ndarray, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the tokens at these positions: their features, and the words nearest to them."""
        lines = np.searchsorted(starts, tokens, side="right") - 1
        places = tokens[:, None] + _OFFSETS
        inside = (places >= starts[lines, None]) & (places < starts[lines + 1, None])
        around = np.where(inside, words.take(places, mode="clip"), -1)
        known = (around >= 0) & (around < len(self.topic) - 1)
        others = known & (around != words[tokens, None])  # the word again says nothing of its sense here
        window = (np.broadcast_to(_NEARNESS, around.shape)[others], around[others], starts_of(others.sum(axis=1)))
        topic = unit(sparse.csr_array(window, shape=(len(tokens), len(self.topic))) @ self.topic)
        near = np.where(known[:, :NEAR], around[:, :NEAR], -1)
        beside = self.syntax[near[:, :2]].reshape(len(tokens), -1) * SYNTAX_WEIGHT
        near[~inside[:, :NEAR]] = -2  # the line's edge
        return np.hstack([topic, beside, np.ones((len(tokens), 1), dtype=np.float32)]), near


def collocation_keys(near: np.ndarray) -> np.ndarray:
    """A sense's weight for a near word is at `(key + sense) % size`."""
    return ((near.astype(np.int64) + 2) * NEAR + np.arange(NEAR)) * 2654435761 >> 3


class ContextTagger(NamedTuple):
    context: ContextFeatures
    weights: np.ndarray
    """A row for each sense of a word that has several."""
    collocations: np.ndarray

    def tag(self, words: np.ndarray, starts: np.ndarray, sense_starts: np.ndarray) -> np.ndarray:
        """Each token's sense, or -1 where `words` has -1."""
        sizes = np.diff(sense_starts)
        senses = np.where(words >= 0, sense_starts[words], -1)
        first = weight_rows(sizes)
        doubtful = np.flatnonzero((words >= 0) & (sizes[words] > 1))
        for tokens in np.array_split(doubtful, len(doubtful) // 4096 + 1) if len(doubtful) else ():
            features, near = self.context.read(words, starts, tokens)
            spans = starts_of(sizes[words[tokens]])
            token = owners(spans)
            choice = np.arange(spans[-1]) - spans[token]
            rows = first[words[tokens]][token] + choice
            scores = np.full((len(tokens), choice.max() + 1), -np.inf, dtype=np.float32)
            hashed = (collocation_keys(near)[token] + rows[:, None]) % len(self.collocations)
            scores[token, choice] = (self.weights[rows] * features[token]).sum(axis=1)
            scores[token, choice] += self.collocations[hashed].sum(axis=1)
            senses[tokens] += scores.argmax(axis=1)
        return senses


def weight_rows(sizes: np.ndarray) -> np.ndarray:
    """Where each word's rows of weights begin, given how many senses each word has."""
    return starts_of(np.where(sizes > 1, sizes, 0))
