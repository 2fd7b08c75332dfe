"""Vectors for the senses of a tagged corpus, by the default method or by skip-gram."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexarbor.senses.arrays import owners, principal_axes, sample_by_key, unit
from lexarbor.senses.corpus import Text, pair_counts, piece_matrix
from lexarbor.senses.space import Space
from lexarbor.text import has_han

CONTEXT_WEIGHT, WORD_WEIGHT = 0.7, 0.3
"""In a sense's topic, where its translations have one: the words of its lines, and its own word."""
SYNONYM_WEIGHT = 1.2
"""Of being a synonym, where sharing a topic has one."""
SAMPLED_LINES = 200
"""Enough for the mean of a sense's lines."""
COUNT_POWER, STOP_WORD_SHARE = 0.4, 1 / 20
"""A translation's count is flattened, and one that makes up this share of the text says next to nothing."""
SALIENCE_SHARE = 2e-4
"""A word with this share of the text counts for half in a context."""
MOST_RELATIVES, RELATIVE_SHARPNESS = 400, 10
"""Of the senses that share a morpheme, the most frequent are compared, and the nearest count far the most."""
RARE_COUNT = 10
"""A shared stem is weaker evidence than a shared character: at this many uses it counts for half."""
PRIOR_USES = 2
"""A sense with this many uses is half its word's vector, lest it be near other words by chance."""
BLEND_DIMENSIONS, COMMON_ROWS = 400, 60_000
SKIPGRAM_DIMENSIONS = 100


class Tagging(NamedTuple):
    """The source text divided into senses, into prototypes, or (with one row a word) not at all."""

    starts: np.ndarray
    """Word w has the rows `starts[w]:starts[w + 1]`."""
    rows: np.ndarray
    """Each token's row, or -1 for a word too rare to have one."""

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.rows + 1, minlength=self.starts[-1] + 1)[1:]


def salience(counts: np.ndarray) -> np.ndarray:
    """How much each word says about its context: Arora et al.'s (2017) smooth inverse frequency."""
    common = max(SALIENCE_SHARE, 1 / len(counts))
    return (common / (common + counts / counts.sum())).astype(np.float32)


def translated(tagging: Tagging, best: np.ndarray, target: Text, vectors: np.ndarray) -> np.ndarray:
    """The mean of a row's translations, in which the rarer ones count for more than their share."""
    words = len(vectors)
    linked = pair_counts(tagging.rows, best, (tagging.starts[-1], words)).power(COUNT_POWER)
    rarity = np.log(len(target.tokens) / target.counts[:words] * STOP_WORD_SHARE).clip(0.1).astype(np.float32) ** 2
    return unit(linked @ (vectors * rarity[:, None]))


def _surrounding(tagging: Tagging, source: Text, target: Text, space: Space, rng: np.random.Generator) -> np.ndarray:
    """The mean of the words of a row's lines, in both languages, less the mean of all lines."""
    tokens = sample_by_key(tagging.rows + 1, SAMPLED_LINES, rng)
    shape = (tagging.starts[-1], len(source.lengths))
    lines = pair_counts(tagging.rows[tokens], owners(source.starts)[tokens], shape)
    total = np.zeros((shape[0], space.source.shape[1]), dtype=np.float32)
    for text, vectors in ((source, space.source), (target, space.target)):
        counts = text.counts[: len(vectors)]
        weights = salience(counts)
        mean = np.average(vectors, axis=0, weights=weights * counts).astype(np.float32)
        centred = (vectors - mean) * weights[:, None]
        total += lines @ text.by_line(len(vectors)) @ centred
        if text is source:  # the word itself is the same in all its senses
            total -= lines.sum(axis=1)[:, None] * centred[owners(tagging.starts)]
    return unit(total)


def smoothed_by_morphemes(vectors: np.ndarray, tagging: Tagging, source: Text) -> np.ndarray:
    """Each row drawn toward the nearest senses of the words that share a Han character, or a stem, with its own.

    So 花 as "flower" leans on 鲜花, and as "spend" on 花费.
    """
    words, counts, owner = source.words[: len(tagging.starts) - 1], tagging.counts, owners(tagging.starts)
    pieces, trust = piece_matrix(words)[owner].T.tocsr(), np.log1p(counts, dtype=np.float32)
    relatives = np.zeros_like(vectors)
    for rows in np.split(pieces.indices, pieces.indptr[1:-1]):
        if owner[rows[0]] != owner[rows[-1]]:
            common = rows[:MOST_RELATIVES]
            weights = np.exp(RELATIVE_SHARPNESS * (vectors[rows] @ vectors[common].T)) * trust[common]
            relatives[rows] += unit((weights * (owner[rows, None] != owner[common])) @ vectors[common])
    weight = np.where(np.array([has_han(word) for word in words])[owner], 1, RARE_COUNT / (RARE_COUNT + counts))
    relatives = unit(relatives)
    # A sense that fits its relatives less well than the word's others do may have none.
    fit = np.einsum("ij,ij->i", relatives, vectors).clip(0.01)
    relatives *= (weight * (fit / np.maximum.reduceat(fit, tagging.starts[:-1])[owner]) ** 2).astype(np.float32)[
        :, None
    ]
    relatives += vectors
    return unit(relatives)


def topical(tagging: Tagging, best: np.ndarray, source: Text, target: Text, space: Space, seed: int) -> np.ndarray:
    """A sum of three things in the bilingual space: a sense's translations, its lines and its word."""
    owner = owners(tagging.starts)
    share = (tagging.counts / source.counts[owner]).astype(np.float32)[:, None]
    vectors = translated(tagging, best, target, space.target)
    vectors += CONTEXT_WEIGHT * _surrounding(tagging, source, target, space, np.random.default_rng(seed))
    return unit(vectors + WORD_WEIGHT * share * space.source[owner])


def blended(
    topics: np.ndarray, tagging: Tagging, best: np.ndarray, source: Text, target: Text, synonyms: np.ndarray
) -> np.ndarray:
    """`topical` vectors joined with the rows' translations among the `synonyms` vectors, then smoothed."""
    both = np.hstack([topics, SYNONYM_WEIGHT * translated(tagging, best, target, synonyms)])
    return smoothed_by_morphemes(unit(both), tagging, source)


def compressed(vectors: np.ndarray) -> np.ndarray:
    """On the axes of the most frequent rows. They are not centred, which would change their cosines."""
    return unit(vectors @ principal_axes(vectors[:COMMON_ROWS], BLEND_DIMENSIONS))


def smoothed_by_word(senses: np.ndarray, tagging: Tagging, single: np.ndarray) -> np.ndarray:
    """Each sense drawn toward its word's `single` vector, the more so the rarer it is."""
    weight = (PRIOR_USES / tagging.counts.clip(1)).astype(np.float32)[:, None]
    return unit(senses + weight * single[owners(tagging.starts)])


class _Sentences:
    def __init__(self, tagging: Tagging, starts: np.ndarray) -> None:
        self.rows, self.starts = tagging.rows, starts
        self.keys = np.array([*map(str, range(tagging.starts[-1])), "unknown"], dtype=object)

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in zip(self.starts[:-1], self.starts[1:], strict=True):
            yield self.keys[self.rows[start:end]].tolist()


def skipgram(tagging: Tagging, starts: np.ndarray, dimensions: int, epochs: int, threads: int, seed: int) -> np.ndarray:
    """Skip-gram with negative sampling (Mikolov et al. 2013) over the tagged text."""
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=dimensions, sg=1, min_count=0, workers=threads, seed=seed)
    model.build_vocab_from_freq({str(row): int(count) for row, count in enumerate(tagging.counts.clip(1))})
    model.train(_Sentences(tagging, starts), total_examples=len(starts) - 1, epochs=epochs)
    return model.wv[list(map(str, range(tagging.starts[-1])))]
