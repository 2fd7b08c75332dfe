"""Distributional inclusion: a hyponym's contexts are among its hypernym's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.terms import spelling
from lexarbor.papers.fu.corpus import END, Corpus

WINDOW, FEATURES = 2, 1000

Profile = tuple[np.ndarray, np.ndarray]
"""A word's contexts and their weights, the heaviest first."""


def profiles(corpus: Corpus, terms: Iterable[str]) -> dict[str, Profile]:
    """Positive PMI with the words nearby, with the usual smoothing of the contexts' counts."""
    numbers = sorted({corpus.index[name] for term in terms if (name := spelling(term)) in corpus.index})
    ids, size = corpus.ids, len(corpus.words)
    places, counts = np.flatnonzero(np.isin(np.arange(size), numbers)[ids]), csr_array((size, size), dtype=np.float32)
    for step in (*range(-WINDOW, 0), *range(1, WINDOW + 1)):
        near = (places + step).clip(0, len(ids) - 1)
        same = (corpus.sentence[near] == corpus.sentence[places]) & (ids[near] != END) & (near == places + step)
        counts += csr_array((np.ones(same.sum(), np.float32), (ids[places[same]], ids[near[same]])), (size, size))
    chance, found = corpus.counts**0.75 / (corpus.counts**0.75).sum(), {}
    for number in numbers:
        contexts, seen = (
            part[counts.indptr[number] : counts.indptr[number + 1]] for part in (counts.indices, counts.data)
        )
        pmi = np.log(seen / seen.sum() / chance[contexts])
        if len(kept := np.argsort(-pmi, kind="stable")[: min(FEATURES, (pmi > 0).sum())]):
            found[corpus.words[number]] = contexts[kept], pmi[kept]
    return found


def _shared(u: Profile, v: Profile) -> tuple[np.ndarray, np.ndarray]:
    """The ranks, from 0, in u and in v of the contexts that both have, in u's order."""
    _, in_u, in_v = np.intersect1d(u[0], v[0], assume_unique=True, return_indices=True)
    return np.sort(in_u), in_v[in_u.argsort()]


def bal_ap_inc(u: Profile, v: Profile) -> float:
    """Kotlerman et al. (2010): the geometric mean of Lin's similarity and an average precision of u's contexts in v."""
    in_u, in_v = _shared(u, v)
    precision, relevance = np.arange(1, len(in_u) + 1) / (in_u + 1), 1 - (in_v + 1) / (len(v[0]) + 1)
    lin = (u[1][in_u].sum() + v[1][in_v].sum()) / (u[1].sum() + v[1].sum())
    return float(np.sqrt(lin * (precision @ relevance) / len(u[0])))


def inv_cl(u: Profile, v: Profile) -> float:
    """Lenci and Benotto (2012): how far v includes u, and u does not include v."""
    in_u, in_v = _shared(u, v)
    common = np.minimum(u[1][in_u], v[1][in_v]).sum()
    return float(np.sqrt(common / u[1].sum() * max(0, 1 - common / v[1].sum())))


@dataclass(frozen=True)
class Inclusion:
    profiles: dict[str, Profile]
    measure: Callable[[Profile, Profile], float]

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        found = ((self.profiles.get(spelling(x.name)), self.profiles.get(spelling(y.name))) for x, y in pairs)
        return np.array([self.measure(u, v) if u and v else np.nan for u, v in found])
