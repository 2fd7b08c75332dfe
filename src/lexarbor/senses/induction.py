"""Senses as clusters of a word's translations, and their projection onto the source text."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lexarbor.senses.arrays import owners, starts_of, unit
from lexarbor.senses.corpus import Text, first_rows
from lexarbor.senses.options import Options
from lexarbor.senses.space import Space
from lexarbor.senses.tokens import is_word

MOST_TRANSLATIONS = 30
SAME_SENSE = 0.26
"""The mean similarity at which two groups of translations are one sense."""
LEAST_SHARE = 0.02
"""Of a word's translated uses, for a sense to be kept."""
LEAST_USES, FREE_SENSES = 4, 5
"""After a word's first few senses, one also needs this many uses."""
BACKWARD_SHARES, BACKWARD_SHARE = {0.4: 0, 0.1: 0.05}, 0.4
"""The share of the threshold that p(source | target) must reach, from each p(target | source), and below them all.

The likelier a translation, the less it matters that it has commoner sources: 医师 is "doctor" all the same.
"""
OTHER_SOURCES_WEIGHT, TRUSTED_LINKS = 0.45, 10
"""What else two translations translate counts for nearly half of their similarity, given this many such links."""
NOISY_COUNT = 30
"""At this many uses, half of a word's vector is taken to be noise."""
STEM, ENDING, SHARED_SOURCES, SHARED_SHARE = 3, 4, 3, 0.12
"""Forms of one word: the shortest stem and the longest ending, or else the number and share of common sources."""


class Inventory(NamedTuple):
    """Word w has the senses `starts[w]:starts[w + 1]`. A word with no translation has one row all the same."""

    starts: np.ndarray
    translations: sparse.csr_array
    """Sense by target word: how often that translation was seen."""
    exemplars: np.ndarray
    """A target-language vector for each sense."""


def of_words(counts: sparse.csr_array, source: Text, target: Text) -> sparse.csr_array:
    """Without the links of punctuation and numbers."""
    pairs = counts.tocoo()
    sources, targets = (np.array([is_word(word) for word in text.words]) for text in (source, target))
    kept = sources[pairs.row] & targets[pairs.col]
    return sparse.csr_array((pairs.data[kept], (pairs.row[kept], pairs.col[kept])), shape=counts.shape)


def kept_translations(linked: sparse.csr_array, target: Text, threshold: float) -> sparse.csr_array:
    """The counts of the translations whose probability is high enough in both directions."""
    pairs = linked.tocoo()
    forward, backward = pairs.data / linked.sum(axis=1)[pairs.row], pairs.data / target.counts[pairs.col]
    shares = np.select([forward >= least for least in BACKWARD_SHARES], list(BACKWARD_SHARES.values()), BACKWARD_SHARE)
    kept = (forward >= threshold) & (backward >= threshold * shares)
    kept &= (pairs.data > 1) | (linked.sum(axis=1)[pairs.row] > 2)  # one link of one or two is no evidence
    return sparse.csr_array((pairs.data[kept], (pairs.row[kept], pairs.col[kept])), shape=linked.shape)


class _Forms:
    """Recognises the forms of one target word, in any language that inflects at the end."""

    def __init__(self, kept: sparse.csr_array, words: list[str]) -> None:
        self.words = words
        used = kept.sign()
        shared, sources = (used.T @ used).tocoo(), used.sum(axis=0)
        often = shared.data >= (SHARED_SHARE * np.sqrt(sources[shared.row] * sources[shared.col])).clip(SHARED_SOURCES)
        self.together = set(zip(shared.row[often].tolist(), shared.col[often].tolist(), strict=True))

    def _alike(self, s: int, t: int) -> bool:
        """Two words differ only in a short ending ("spend", "spent"), or begin alike and translate the same words."""
        a, b = self.words[s], self.words[t]
        if a[0] != b[0] or abs(len(a) - len(b)) > ENDING or not (a + b).isalpha():
            return False
        stem = next((k for k, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
        regular = min(len(a), len(b)) - stem <= min(stem - STEM, ENDING - 1) and max(len(a), len(b)) - stem <= ENDING
        return regular or (s, t) in self.together  # "take", "took"

    def lemmas(self, words: list[int]) -> list[int]:
        """For each word, the place of the first that it is a form of."""
        first: list[int] = []
        for n, word in enumerate(words):
            first.append(next((first[k] for k in range(n) if self._alike(words[k], word)), n))
        return first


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
        self.reliability = np.sqrt(np.maximum(target.counts / (target.counts + NOISY_COUNT), 0.5))
        self.totals = np.maximum(linked.sum(axis=0), 1)
        self.sources = linked.T.tocsr().sqrt() @ space.source

    def similarity(self, word: int, translations: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """By their own vectors, and by the other words that they translate: "spend" and "flower" share only 花."""
        vectors = self.space.target[translations]
        others = unit(self.sources[translations] - np.sqrt(counts)[:, None] * self.space.source[word])
        # One that translates nothing else has only its own vector to go by.
        trust = np.clip((self.totals[translations] - counts) / TRUSTED_LINKS, 0, 1)[:, None]
        others = unit(trust * others + (1 - trust) * vectors)
        similarity = (1 - OTHER_SOURCES_WEIGHT) * vectors @ vectors.T + OTHER_SOURCES_WEIGHT * others @ others.T
        reliability = self.reliability[translations]
        # A rare word's vector is partly noise, which would make it a sense of its own (Spearman's attenuation).
        return np.minimum(similarity / np.outer(reliability, reliability), 1)


def by_frequency(labels: np.ndarray, counts: np.ndarray, fit: np.ndarray) -> np.ndarray:
    """The clusters of a word's translations, numbered from the most frequent. Nearness to the word settles ties."""
    labels = np.unique(labels, return_inverse=True)[1]
    return np.argsort(np.lexsort((-np.bincount(labels, counts * fit), -np.bincount(labels, counts))))[labels]


def _without_rare(senses: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """-1 in the place of a sense that is too rare to keep."""
    uses = np.bincount(senses, counts)[senses]
    rare = (uses < LEAST_SHARE * counts.sum()) | ((uses < LEAST_USES) & (senses >= FREE_SENSES))
    return np.where(rare & (senses > 0), -1, senses)


def inventory_of(kept: sparse.csr_array, sense: np.ndarray, weight: np.ndarray, space: Space) -> Inventory:
    """Each entry of `kept` has a `sense` within its word, or -1, and a `weight` in that sense's exemplar."""
    sizes = np.ones(kept.shape[0], dtype=np.int64)
    np.maximum.at(sizes, words := owners(kept.indptr), sense + 1)
    starts, used = starts_of(sizes), sense >= 0
    places, shape = ((starts[words] + sense)[used], kept.indices[used]), (starts[-1], kept.shape[1])
    counts, weights = (sparse.csr_array((values[used], places), shape=shape) for values in (kept.data, weight))
    return Inventory(starts, counts, unit(weights @ space.target))


def induce(linked: sparse.csr_array, source: Text, target: Text, space: Space, options: Options) -> Inventory:
    """Cluster each word's translations. `linked` counts the links between source and target words."""
    kept = of_words(kept_translations(linked, target, options.threshold), source, target)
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
        labels = average_clusters(similarity[np.ix_(lemmas, lemmas)]) if len(lemmas) > 1 else np.zeros(1)
        fit = space.target[translations] @ space.source[word]
        sense[span] = _without_rare(by_frequency(labels[form_of], counts, fit), counts)
    return inventory_of(kept, sense, np.sqrt(kept.data), space)


def project(source: Text, best: np.ndarray, inventory: Inventory, space: Space) -> tuple[np.ndarray, np.ndarray]:
    """Each token's sense (-1 for a word too rare to have one), and whether a kept translation says so.

    A token takes the sense of its best link; that of the nearest exemplar if that translation was not kept; and the
    most frequent sense if it has no link.
    """
    starts, translations, exemplars = inventory
    words, width = len(starts) - 1, translations.shape[1]
    senses = first_rows(source, starts)
    sure = np.zeros(len(senses), dtype=bool)
    tokens = np.flatnonzero((senses >= 0) & (best >= 0) & (best < width))
    pairs, pair_of = np.unique(source.tokens[tokens].astype(np.int64) * width + best[tokens], return_inverse=True)
    word, translation = np.divmod(pairs, width)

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
