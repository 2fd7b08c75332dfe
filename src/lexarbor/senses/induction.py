"""Senses as clusters of a word's translations, and their projection onto the source text (Guo et al. 2014)."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lexarbor.senses.arrays import owners, starts_of, unit
from lexarbor.senses.corpus import Text, first_rows
from lexarbor.senses.options import Clustering
from lexarbor.senses.space import Space
from lexarbor.senses.tokens import is_word

MOST_TRANSLATIONS = 30
SAME_SENSE = 0.26
"""The mean similarity at which two groups of translations are one sense."""
LEAST_SHARE = 0.02
"""Of a word's translated uses, for a sense to be kept."""


class Inventory(NamedTuple):
    """Word w has the senses `starts[w]:starts[w + 1]`. A word with no translation has one row all the same."""

    starts: np.ndarray
    translations: sparse.csr_array
    """Sense by target word: how often that translation was seen."""


def kept_translations(linked: sparse.csr_array, source: Text, target: Text, threshold: float) -> sparse.csr_array:
    """The counts of the translations whose probability is high enough in both directions."""
    pairs = linked.tocoo()
    forward, backward = pairs.data / linked.sum(axis=1)[pairs.row], pairs.data / target.counts[pairs.col]
    words = [np.array([is_word(word) for word in text.words]) for text in (source, target)]
    # The likelier a translation, the less it matters that it has commoner sources: 医师 is "doctor" all the same.
    needed = threshold * np.select([forward >= 0.4, forward >= 0.1], [0, 0.05], 0.4)
    kept = (forward >= threshold) & (backward >= needed) & words[0][pairs.row] & words[1][pairs.col]
    kept &= (pairs.data > 1) | (linked.sum(axis=1)[pairs.row] > 2)  # one link of one or two is no evidence
    return sparse.csr_array((pairs.data[kept], (pairs.row[kept], pairs.col[kept])), shape=linked.shape)


class _Forms:
    """Tells the forms of one target word, in any language that inflects at the end."""

    def __init__(self, kept: sparse.csr_array, words: list[str]) -> None:
        self.words = words
        used = kept.sign()
        shared, sources = (used.T @ used).tocoo(), used.sum(axis=0)
        often = (shared.data >= 3) & (shared.data >= 0.12 * np.sqrt(sources[shared.row] * sources[shared.col]))
        self.together = set(zip(shared.row[often].tolist(), shared.col[often].tolist(), strict=True))

    def _alike(self, s: int, t: int) -> bool:
        """Two words differ only in a short ending ("spend", "spent"), or begin alike and translate the same words."""
        a, b = self.words[s], self.words[t]
        if a[0] != b[0] or abs(len(a) - len(b)) > 4 or not (a + b).isalpha():
            return False
        stem = next((k for k, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
        regular = min(len(a), len(b)) - stem <= min(stem - 3, 3) and max(len(a), len(b)) - stem <= 4
        return regular or (s, t) in self.together  # "take", "took"

    def lemmas(self, words: list[int]) -> list[int]:
        """For each word, the place of the first that it is a form of."""
        first: list[int] = []
        for n, word in enumerate(words):
            first.append(next((first[k] for k in range(n) if self._alike(words[k], word)), n))
        return first


def affinity_clusters(similarity: np.ndarray, seed: int) -> np.ndarray:
    """Affinity propagation, with the median similarity as every item's preference."""
    from sklearn.cluster import affinity_propagation

    if len(similarity) == 2:  # their one similarity would be its own median
        return np.array([0, similarity[0, 1] < SAME_SENSE])
    preference = np.median(squareform(similarity, checks=False)) + 0.02  # of three items, one ties with the median
    with warnings.catch_warnings(action="ignore"):  # if it does not converge, all are given one label
        return affinity_propagation(similarity, preference=preference, damping=0.7, random_state=seed)[1]


def average_clusters(similarity: np.ndarray) -> np.ndarray:
    """Merge groups while their mean similarity is high enough. Unlike a median, that can leave a word one sense."""
    tree = hierarchy.linkage(np.maximum(1 - squareform(similarity, checks=False), 0), "average")
    labels = np.arange(len(similarity))
    for step, (left, right, distance, _) in enumerate(tree):
        if distance < 1 - SAME_SENSE:
            labels[(labels == left) | (labels == right)] = len(similarity) + step
    return labels


class _Translations:
    """Compares the translations of one word."""

    def __init__(self, linked: sparse.csr_array, target: Text, space: Space) -> None:
        self.space = space
        self.reliability = np.sqrt(np.maximum(target.counts / (target.counts + 30), 0.5))
        self.totals = np.maximum(linked.sum(axis=0), 1)
        self.sources = linked.T.tocsr().sqrt() @ space.source

    def similarity(self, word: int, translations: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """By their own vectors, and by the other words that they translate: "spend" and "flower" share only 花."""
        vectors = self.space.target[translations]
        others = unit(self.sources[translations] - np.sqrt(counts)[:, None] * self.space.source[word])
        # One that translates nothing else has only its own vector to go by.
        trust = np.clip((self.totals[translations] - counts) / 10, 0, 1)[:, None]
        others = unit(trust * others + (1 - trust) * vectors)
        similarity, reliability = 0.55 * vectors @ vectors.T + 0.45 * others @ others.T, self.reliability[translations]
        # A rare word's vector is partly noise, which would make it a sense of its own (Spearman's attenuation).
        return np.minimum(similarity / np.outer(reliability, reliability), 1)


def _ranked(labels: np.ndarray, counts: np.ndarray, fit: np.ndarray) -> np.ndarray:
    """Each translation's sense, the most frequent first; -1 for a sense too slight to keep.

    `fit` is how near a translation lies to the word, and settles ties.
    """
    labels = np.unique(labels, return_inverse=True)[1]
    sizes = np.bincount(labels, counts)
    order = np.lexsort((-np.bincount(labels, counts * fit), -sizes))
    rank = np.argsort(order)
    slight = (sizes < LEAST_SHARE * sizes.sum()) | ((sizes < 4) & (rank >= 5))
    return np.where(slight & (rank > 0), -1, rank)[labels]


def induce(
    linked: sparse.csr_array,
    source: Text,
    target: Text,
    space: Space,
    clustering: Clustering,
    threshold: float,
    seed: int,
) -> Inventory:
    """Cluster each word's translations. `linked` counts the links between source and target words."""
    kept = kept_translations(linked, source, target, threshold)
    compare, forms = _Translations(linked, target, space), _Forms(kept, target.words)
    sense = np.zeros(kept.nnz, dtype=np.int64)  # within its word, or -1 if the translation is dropped
    for word in np.flatnonzero(np.diff(kept.indptr) > 1).tolist():
        span = np.arange(kept.indptr[word], kept.indptr[word + 1])
        sense[span] = -1
        span = span[np.argsort(-kept.data[span], kind="stable")[:MOST_TRANSLATIONS]]
        translations, counts = kept.indices[span], kept.data[span]
        similarity = compare.similarity(word, translations, counts)
        # The forms of one word are clustered as one item, which is the most frequent of them.
        lemmas, form_of = np.unique(forms.lemmas(translations.tolist()), return_inverse=True)
        labels = np.zeros(1)
        if len(lemmas) > 1:
            similarity = similarity[np.ix_(lemmas, lemmas)]
            labels = affinity_clusters(similarity, seed) if clustering == "affinity" else average_clusters(similarity)
        sense[span] = _ranked(labels[form_of], counts, space.target[translations] @ space.source[word])
    sizes = np.ones(kept.shape[0], dtype=np.int64)
    np.maximum.at(sizes, words := owners(kept.indptr), sense + 1)
    starts, used = starts_of(sizes), sense >= 0
    entries = (kept.data[used], ((starts[words] + sense)[used], kept.indices[used]))
    return Inventory(starts, sparse.csr_array(entries, shape=(starts[-1], kept.shape[1])))


def project(source: Text, best: np.ndarray, inventory: Inventory, space: Space) -> tuple[np.ndarray, np.ndarray]:
    """Each token's sense (-1 for a word too rare to have one), and whether a kept translation says so.

    A token takes the sense of its best link; the nearest sense if that translation was not kept; and the most
    frequent sense if it has no link.
    """
    starts, translations = inventory
    words, width = len(starts) - 1, translations.shape[1]
    senses = first_rows(source, starts)
    sure = np.zeros(len(senses), dtype=bool)
    tokens = np.flatnonzero((senses >= 0) & (best >= 0) & (best < width))
    pairs, pair_of = np.unique(source.tokens[tokens].astype(np.int64) * width + best[tokens], return_inverse=True)
    word, translation = np.divmod(pairs, width)

    exemplars = unit(translations.sqrt() @ space.target)
    choice = starts[word]
    spans = np.searchsorted(word, np.arange(words + 1))
    for w in np.flatnonzero(np.diff(starts) > 1):
        span = slice(spans[w], spans[w + 1])
        choice[span] += (space.target[translation[span]] @ exemplars[starts[w] : starts[w + 1]].T).argmax(axis=1)
    entries = translations.tocoo()
    listed = np.searchsorted(pairs, owners(starts)[entries.row].astype(np.int64) * width + entries.col)
    choice[listed] = entries.row
    known = np.zeros(len(pairs), dtype=bool)
    known[listed] = True
    senses[tokens], sure[tokens] = choice[pair_of], known[pair_of]
    return senses, sure
