"""Training of the default tagger, and the multi-prototype baseline, which shares its features."""

import numpy as np

from lexarbor.senses.arrays import owners, sample_by_key, starts_of, unit
from lexarbor.senses.compiled import compiled
from lexarbor.senses.context import ContextTagger, Reader, collocation_keys, weight_rows
from lexarbor.senses.corpus import Text, first_rows, pair_counts
from lexarbor.senses.vectors import Tagging, salience

TOPIC_DIMENSIONS = 128
CHUNK = 50_000
EXAMPLES = 1500
"""The most tokens of one sense in an epoch."""


def topic_space(words: np.ndarray, senses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both sets of vectors, along the principal axes of the more frequent words."""
    common = words[:30_000]
    mean = common.mean(axis=0)
    axes = np.linalg.eigh((common - mean).T @ (common - mean))[1][:, ::-1][:, :TOPIC_DIMENSIONS].copy()
    return unit((words - mean) @ axes), unit((senses - mean) @ axes)


def reader_of(source: Text, topic: np.ndarray, syntax: np.ndarray) -> Reader:
    topic = topic * salience(source.counts[: len(topic)])[:, None]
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
            scores[k] = np.exp(min(max(score, -30.0), 30.0))
            total += scores[k]
        for k in range(sizes[n]):
            row = firsts[n] + k
            step, w = np.float32(rate * ((k == answers[n]) - scores[k] / total)), weights[row]
            for d in range(len(x) - 1):
                w[d] += step * x[d]
            w[-1] += step / 10
            for key in keys[n]:
                collocations[(key + row) & (len(collocations) - 1)] += step / 2


def train_tagger(
    source: Text, senses: Tagging, sure: np.ndarray, reader: Reader, meanings: np.ndarray, seed: int
) -> ContextTagger:
    """Learn from the tokens that a kept translation labels. `meanings` has the senses' vectors in the topic space."""
    rng = np.random.default_rng(seed)
    sizes = np.diff(senses.starts)
    first, ambiguous = weight_rows(sizes), sizes[owners(senses.starts)] > 1
    labelled = np.flatnonzero(sure & ambiguous[senses.rows])
    counts = np.bincount(senses.rows[labelled], minlength=len(ambiguous))[ambiguous] + 1
    weights = np.zeros((first[-1], reader.topic.shape[1] + 2 * reader.syntax.shape[1] + 1), dtype=np.float32)
    # A sense with few examples stays near this start: it is chosen where the context is like its meaning.
    weights[:, : meanings.shape[1]] = 15 * meanings[ambiguous]
    collocations = np.zeros(1 << int(np.clip(np.log2(len(labelled) + 1), 12, 22)), dtype=np.float32)
    # With the sample's own prior held fixed, the weights learn the evidence alone.
    offsets = np.log(np.minimum(counts, EXAMPLES)).astype(np.float32)
    for epoch in range(2):
        sample = rng.permutation(labelled[sample_by_key(senses.rows[labelled], EXAMPLES, rng)])
        for start in range(0, len(sample), CHUNK):
            tokens = sample[start : start + CHUNK]
            features, near = reader.read(source.tokens, source.starts, tokens)
            words = source.tokens[tokens]
            answers = senses.rows[tokens] - senses.starts[words]
            examples = features, collocation_keys(near), first[words], sizes[words], answers
            _descend(weights, collocations, offsets, *examples, 0.2 / (1 + epoch), np.empty(sizes.max()))
    weights[:, -1] += np.log(counts) / 2  # half the prior, since new text is seldom like the corpus
    return ContextTagger(reader, weights, collocations)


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
