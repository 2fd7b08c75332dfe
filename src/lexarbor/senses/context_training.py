"""Training of the default tagger, and the multi-prototype baseline, which shares its features."""

from collections.abc import Iterator

import numpy as np

from lexarbor.senses.arrays import owners, sample_by_key, starts_of, unit
from lexarbor.senses.compiled import compiled
from lexarbor.senses.context import ContextTagger, Reader, collocation_keys, weight_rows
from lexarbor.senses.corpus import Text, first_rows, pair_counts
from lexarbor.senses.vectors import Tagging, salience

TOPIC_DIMENSIONS = 200
CHUNK = 50_000
EXAMPLES = 1000
"""The most tokens of one sense in an epoch."""


def topic_space(words: np.ndarray, senses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both sets of vectors, along the principal axes of the more frequent words."""
    common = words[:30_000]
    mean = common.mean(axis=0)
    axes = np.linalg.eigh((common - mean).T @ (common - mean))[1][:, ::-1][:, :TOPIC_DIMENSIONS].copy()
    return unit((words - mean) @ axes), unit((senses - mean) @ axes)


def reader_of(source: Text, topic: np.ndarray, syntax: np.ndarray) -> Reader:
    topic = topic * np.sqrt(salience(source.counts[: len(topic)]))[:, None]
    return Reader(np.pad(topic, ((0, 1), (0, 0))), np.pad(syntax, ((0, 1), (0, 0))))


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

    def __init__(self, source: Text, senses: Tagging, sure: np.ndarray, reader: Reader, seed: int) -> None:
        self.source, self.reader, self.rng = source, reader, np.random.default_rng(seed)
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
            yield source.tokens[tokens], self.rows[chunk], *self.reader.read(source.tokens, source.starts, tokens)


def _counted(examples: _Examples, collocations: np.ndarray) -> np.ndarray:
    """How each sense's mean context differs from its word's. Naive Bayes for the words beside it is added in place."""
    first, word = examples.first, owners(examples.first)
    sums = np.zeros((len(word), examples.reader.topic.shape[1]), dtype=np.float32)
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
        together = pair_counts(rows, words, (len(word), len(examples.reader.topic)))
        totals = (of_word @ together)[word].tocoo()
        if not totals.nnz:  # no sense ever has a known word on this side
            continue
        odds = np.log((together[totals.row, totals.col] / share[totals.row] + 6) / (totals.data + 6))
        strong = np.abs(odds) > 0.2  # the rest would only crowd the table
        keys = collocation_keys(totals.col[strong, None])[:, side] + totals.row[strong]
        np.add.at(collocations, keys % len(collocations), 1.4 * odds[strong])
    return (sums - share[:, None] * (of_word @ sums)[word]) / (counts[:, None] + 3)


def train_tagger(
    source: Text, senses: Tagging, sure: np.ndarray, reader: Reader, meanings: np.ndarray, seed: int
) -> ContextTagger:
    """`meanings` has each sense's translations as a vector in the topic space.

    Most senses have few examples. Their weights stay near where they start: for a context that is like the sense's
    translations, and like the contexts in which it was seen.
    """
    examples = _Examples(source, senses, sure, reader, seed)
    first, sizes, topics = examples.first, examples.sizes, reader.topic.shape[1]
    weights = np.zeros((first[-1], topics + 2 * reader.syntax.shape[1] + 1), dtype=np.float32)
    learned, counted = np.zeros((2, 1 << int(np.clip(np.log2(len(examples.rows) + 1) + 3, 12, 23))), dtype=np.float32)
    if not len(examples.rows):
        return ContextTagger(reader, weights, learned)
    weights[:, :topics] = 50 * meanings[examples.ambiguous] + 45 * _counted(examples, counted)
    counts = np.bincount(examples.rows, minlength=len(weights)) + 1
    # With the sample's own prior held fixed, the weights learn the evidence alone.
    offsets = np.log(np.minimum(counts, EXAMPLES)).astype(np.float32)
    for rate in (0.5, 0.25):
        for words, rows, features, near in examples.chunks():
            chunk = features, collocation_keys(near), first[words], sizes[words], rows - first[words]
            _descend(weights, learned, offsets, *chunk, rate, np.empty(sizes.max()))
    weights[:, -1] += np.log(counts) / 2  # half the prior, since new text is seldom like the corpus
    return ContextTagger(reader, weights, learned + counted)


def prototypes(source: Text, reader: Reader, each: int, seed: int) -> Tagging:
    """Every frequent word's contexts in a fixed number of groups, by spherical k-means (Huang et al. 2012)."""
    rng = np.random.default_rng(seed)
    words, dimensions = reader.topic.shape[0] - 1, reader.topic.shape[1]
    split = int((source.counts[:words] >= 20 * each).sum())
    starts = starts_of(np.where(np.arange(words) < split, each, 1))
    rows = first_rows(source, starts)
    tokens = np.flatnonzero(source.tokens < split)
    if not split:
        return Tagging(starts, rows)

    def contexts(tokens: np.ndarray) -> np.ndarray:
        return reader.read(source.tokens, source.starts, tokens)[0][:, :dimensions]

    def nearest(tokens: np.ndarray, features: np.ndarray) -> np.ndarray:
        return np.einsum("nkd,nd->nk", centres[source.tokens[tokens]], features).argmax(axis=1)

    sample = tokens[sample_by_key(source.tokens[tokens], 30 * each, rng)]
    chunks = [(chunk, contexts(chunk)) for chunk in np.array_split(sample, len(sample) // CHUNK + 1)]
    centres = rng.standard_normal((split, each, dimensions), dtype=np.float32)
    for _ in range(6):
        sums = 1e-3 * centres.reshape(-1, dimensions)
        for chunk, features in chunks:
            members = rows[chunk] + nearest(chunk, features)
            sums += pair_counts(members, np.arange(len(chunk)), (split * each, len(chunk))) @ features
        centres = unit(sums).reshape(centres.shape)
    for chunk in np.array_split(tokens, len(tokens) // CHUNK + 1):
        rows[chunk] += nearest(chunk, contexts(chunk))
    return Tagging(starts, rows)
