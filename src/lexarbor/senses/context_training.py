"""Training of the default tagger."""

from collections.abc import Iterator

import numpy as np

from lexarbor.senses.arrays import owners, principal_axes, sample_by_key, unit
from lexarbor.senses.compiled import compiled
from lexarbor.senses.context import ContextFeatures, ContextTagger, collocation_keys, weight_rows
from lexarbor.senses.corpus import Text, pair_counts
from lexarbor.senses.vectors import Tagging, salience

TOPIC_DIMENSIONS, COMMON_WORDS = 200, 30_000
CHUNK = 50_000
EXAMPLES = 1000
"""The most tokens of one sense in an epoch."""
RATES = (0.5, 0.25)
"""An epoch each."""
TRANSLATION_WEIGHT, MEAN_CONTEXT_WEIGHT, BAYES_WEIGHT = 50, 45, 1.4
"""What the weights start from: a sense's translations, its mean context, and the odds of the words beside it."""
CONTEXT_PRIOR, BAYES_PRIOR = 3, 6
"""Pseudo-counts, which keep a sense with few examples near its word."""
LEAST_ODDS = 0.2
"""Smaller log-odds would only crowd the table of collocations."""


def topic_space(words: np.ndarray, senses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both sets of vectors, along the principal axes of the more frequent words."""
    mean = words[:COMMON_WORDS].mean(axis=0)
    axes = principal_axes(words[:COMMON_WORDS] - mean, TOPIC_DIMENSIONS)
    return unit((words - mean) @ axes), unit((senses - mean) @ axes)


def context_features(source: Text, topic: np.ndarray, syntax: np.ndarray) -> ContextFeatures:
    topic = topic * np.sqrt(salience(source.counts[: len(topic)]))[:, None]
    return ContextFeatures(np.pad(topic, ((0, 1), (0, 0))), np.pad(syntax, ((0, 1), (0, 0))))


@compiled(allocates=False)
def _descend(
    weights: np.ndarray,
    collocations: np.ndarray,
    offsets: np.ndarray,
    features: np.ndarray,
    keys: np.ndarray,
    firsts: np.ndarray,
    sizes: np.ndarray,
    answers: np.ndarray,
    rate: float,
    scores: np.ndarray,
) -> None:
    """Stochastic gradient descent on the cross-entropy, over some examples. `offsets` is added to the scores."""
    for n in range(len(answers)):
        x, total = features[n], 0.0
        for k in range(sizes[n]):
            row = firsts[n] + k
            score, w = offsets[row], weights[row]
            for d in range(len(x)):
                score += w[d] * x[d]
            for key in keys[n]:
                score += collocations[(key + row) & (len(collocations) - 1)]
            scores[k] = np.exp(min(max(score, -600.0), 600.0))
            total += scores[k]
        for k in range(sizes[n]):
            row = firsts[n] + k
            step, w = np.float32(rate * ((k == answers[n]) - scores[k] / total)), weights[row]
            for d in range(len(x) - 1):
                w[d] += step * x[d]
            w[-1] += step / 10
            for key in keys[n]:
                collocations[(key + row) & (len(collocations) - 1)] += step / 2


class _Examples:
    """The tokens of ambiguous words that a kept translation labels. A sense is known here by its row of weights."""

    def __init__(self, source: Text, senses: Tagging, sure: np.ndarray, context: ContextFeatures, seed: int) -> None:
        self.source, self.context, self.rng = source, context, np.random.default_rng(seed)
        self.sizes = np.diff(senses.starts)
        self.first = weight_rows(self.sizes)
        self.ambiguous = self.sizes[owners(senses.starts)] > 1
        self.tokens = np.flatnonzero(sure & self.ambiguous[senses.rows])
        self.rows = (np.cumsum(self.ambiguous, dtype=np.int32) - 1)[senses.rows[self.tokens]]

    def chunks(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
        """A new sample in random order: words, senses, features and nearest words."""
        sample = self.rng.permutation(sample_by_key(self.rows, EXAMPLES, self.rng))
        for start in range(0, len(sample), CHUNK):
            chunk = sample[start : start + CHUNK]
            tokens, source = self.tokens[chunk], self.source
            yield source.tokens[tokens], self.rows[chunk], *self.context.read(source.tokens, source.starts, tokens)


def _mean_contexts(examples: _Examples, collocations: np.ndarray) -> np.ndarray:
    """How each sense's mean context differs from its word's. Naive Bayes for the words beside it is added in place."""
    first, word = examples.first, owners(examples.first)
    sums = np.zeros((len(word), examples.context.topic.shape[1]), dtype=np.float32)
    seen = []
    for _, rows, features, near in examples.chunks():
        present, place = np.unique(rows, return_inverse=True)
        members = pair_counts(place, np.arange(len(rows)), (len(present), len(rows)))
        sums[present] += members @ features[:, : sums.shape[1]]
        seen.append(np.column_stack([rows, near[:, :2]]))
    rows, *beside = np.concatenate(seen).T
    counts = np.bincount(rows, minlength=len(word)).astype(np.float32)
    of_word = pair_counts(word, np.arange(len(word)), (len(first) - 1, len(word)))
    share = (counts + 0.1) / (of_word @ (counts + 0.1))[word]
    for side, words in enumerate(beside):
        together = pair_counts(rows, words, (len(word), len(examples.context.topic)))
        totals = (of_word @ together)[word].tocoo()
        if not totals.nnz:  # no sense ever has a known word on this side
            continue
        odds = np.log(
            (together[totals.row, totals.col] / share[totals.row] + BAYES_PRIOR) / (totals.data + BAYES_PRIOR)
        )
        strong = np.abs(odds) > LEAST_ODDS
        keys = collocation_keys(totals.col[strong, None])[:, side] + totals.row[strong]
        np.add.at(collocations, keys % len(collocations), BAYES_WEIGHT * odds[strong])
    return (sums - share[:, None] * (of_word @ sums)[word]) / (counts[:, None] + CONTEXT_PRIOR)


def train_tagger(
    source: Text, senses: Tagging, sure: np.ndarray, context: ContextFeatures, meanings: np.ndarray, seed: int
) -> ContextTagger:
    """`meanings` has each sense's translations as a vector in the topic space.

    Most senses have few examples. Their weights stay near where they start: for a context that is like the sense's
    translations, and like the contexts in which it was seen.
    """
    examples = _Examples(source, senses, sure, context, seed)
    first, sizes, topics = examples.first, examples.sizes, context.topic.shape[1]
    weights = np.zeros((first[-1], topics + 2 * context.syntax.shape[1] + 1), dtype=np.float32)
    learned, counted = np.zeros((2, 1 << int(np.clip(np.log2(len(examples.rows) + 1) + 3, 12, 23))), dtype=np.float32)
    if not len(examples.rows):
        return ContextTagger(context, weights, learned)
    weights[:, :topics] = TRANSLATION_WEIGHT * meanings[examples.ambiguous]
    weights[:, :topics] += MEAN_CONTEXT_WEIGHT * _mean_contexts(examples, counted)
    counts = np.bincount(examples.rows, minlength=len(weights)) + 1
    # With the sample's own prior held fixed, the weights learn the evidence alone.
    offsets = np.log(np.minimum(counts, EXAMPLES)).astype(np.float32)
    for rate in RATES:
        for words, rows, features, near in examples.chunks():
            chunk = features, collocation_keys(near), first[words], sizes[words], rows - first[words]
            _descend(weights, learned, offsets, *chunk, rate, np.empty(sizes.max()))
    weights[:, -1] += np.log(counts) / 2  # half the prior, since new text is seldom like the corpus
    return ContextTagger(context, weights, learned + counted)
