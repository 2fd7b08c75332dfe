"""Methods that read the text in which two terms meet: Hearst's patterns, Snow's classifier, mined candidates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lexarbor.corpora.hypernymy import Labelled, Pair
from lexarbor.hierarchy.evaluation.baselines import RememberedHypernyms, as_terms
from lexarbor.hierarchy.protocol import TermPair
from lexarbor.hierarchy.terms import spelling
from lexarbor.papers.fu.corpus import Corpus

REACH, SNOW_REACH, MEETINGS = 10, 4, 300
CANDIDATES = 30

_LIST = r"(?:(?:the |an? )?\S+ (?:\S+ )?(?:, and|, or|,|、|and|or|和) )*(?:the |an? )?"
_ADJECTIVES = r"(?:(?!(?:of|in|for|to|with|from|on|by|that|,) )\S+ ){0,2}"
HEARST = [
    # The slides' five, where X is the hyponym and Y the hypernym.
    r"X 是 (?:一 ?[个种] )?Y",
    r"X (?:[、和] \S+ )*(?:、 )?等 Y",
    r"Y (?:, )?叫(?: ?做)? X",
    rf"Y (?:, )?(?:像 ?如|像|如|例如|比如) {_LIST}X",
    rf"Y (?:, )?特别 ?是 {_LIST}X",
    rf"X (?:is|are|was|were) (?:an? )?(?:kind|type|sort|species|form)s? of {_ADJECTIVES}Y",
    rf"X (?:is|was) an? {_ADJECTIVES}Y",
    rf"X (?:, \S+ )*(?:, )?(?:and|or) (?:any |many |some )?other {_ADJECTIVES}Y",
    rf"Y (?:, )?(?:such as|including|especially|particularly|like|for example(?: ,)?) {_LIST}X",
    rf"such Y as {_LIST}X",
    r"Y (?:, )?called (?:the |an? )?X",
]
_HEARST = re.compile(r"(?:such )?(?:" + "|".join(HEARST) + ")")


class Meetings:
    """The word paths that join the two terms of each of `pairs` within a sentence, such as "Y such as X"."""

    def __init__(self, corpus: Corpus, pairs: Iterable[Pair]) -> None:
        self.corpus, self.paths = corpus, defaultdict[Pair, Counter[str]](Counter)
        words, ids, size = corpus.words, corpus.ids, len(corpus.words)
        numbered = np.array([[corpus.index.get(spelling(word), -1) for word in pair] for pair in pairs]).reshape(-1, 2)
        numbered = numbered[(numbered >= 0).all(1)]
        is_term = np.isin(np.arange(size), numbered)[ids]
        starts, met = np.flatnonzero(is_term), Counter[Pair]()
        for gap in range(1, REACH + 1):
            left = starts[starts < len(ids) - gap]
            left = left[is_term[left + gap] & (corpus.sentence[left] == corpus.sentence[left + gap])]
            keys = ids[left].astype(np.int64) * size + ids[left + gap]
            for order, shape in ((1, "X {}Y"), (-1, "Y {}X")):
                for start in left[np.isin(keys, numbered[:, ::order] @ [size, 1])].tolist():
                    first, *between, last = (words[i] for i in ids[start : start + gap + 1].tolist())
                    met[pair := (first, last) if order == 1 else (last, first)] += 1
                    if met[pair] <= MEETINGS * gap:
                        path = shape.format("".join(f"{word} " for word in between))
                        self.paths[pair]["such " * (words[ids[start - 1]] == "such") + path] += 1

    def of(self, pair: TermPair) -> Counter[str]:
        return self.paths.get((spelling(pair[0].name), spelling(pair[1].name)), Counter())

    def covers(self, pairs: Sequence[TermPair]) -> np.ndarray:
        return np.array([all(spelling(term.name) in self.corpus.index for term in pair) for pair in pairs], bool)


@dataclass(frozen=True)
class Hearst:
    """Hearst (1992): one match is a yes, and more are surer."""

    meetings: Meetings

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        found = [sum(n for path, n in self.meetings.of(pair).items() if _HEARST.fullmatch(path)) for pair in pairs]
        return np.where(self.meetings.covers(pairs), 1 - 1 / (1 + np.array(found)), np.nan)


def _classifier(features: Any, labels: np.ndarray) -> Any:
    from sklearn.dummy import DummyClassifier
    from sklearn.linear_model import LogisticRegression

    if len(set(labels)) < 2:
        return DummyClassifier().fit([[0], [0]], [False, True])
    return LogisticRegression(max_iter=300).fit(features, labels)


class Snow:
    """Snow et al. (2005): logistic regression on the paths between two terms. Word paths stand in for parses."""

    def __init__(self, meetings: Meetings, training: Labelled) -> None:
        from sklearn.feature_extraction import FeatureHasher

        self.meetings, self.hasher = meetings, FeatureHasher(1 << 15, alternate_sign=False)
        features = self._features(as_terms(training))
        met = np.diff(features.indptr) > 0
        self.model = _classifier(features[met], np.array(list(training.values()))[met])

    def _features(self, pairs: Sequence[TermPair]) -> Any:
        paths = (self.meetings.of(pair).items() for pair in pairs)
        return self.hasher.transform(
            {p: np.log1p(n) for p, n in own if p.count(" ") <= SNOW_REACH + 1} for own in paths
        )

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        features = self._features(pairs)
        return np.where(np.diff(features.indptr) > 0, self.model.predict_proba(features)[:, 1], np.nan)


class Mine:
    """Each term's candidate hypernyms: the other terms that share the most sentences with it, allowing for chance."""

    def __init__(self, corpus: Corpus, terms: Iterable[str]) -> None:
        names = sorted({name for term in terms if (name := spelling(term)) in corpus.index})
        column = np.full(len(corpus.words), -1)
        column[[corpus.index[name] for name in names]] = range(len(names))
        places = np.flatnonzero(column[corpus.ids] >= 0)
        shape = (corpus.sentence[-1] + 1, len(names))
        present = csr_array(
            (np.ones(len(places), np.float32), (corpus.sentence[places], column[corpus.ids[places]])), shape
        )
        shared = csr_array(present.sign().T @ present.sign())
        alone = shared.diagonal()
        self.found: dict[Pair, list[float]] = {}
        for i, name in enumerate(names):
            row = slice(shared.indptr[i], shared.indptr[i + 1])
            others, together = (part[row][shared.indices[row] != i] for part in (shared.indices, shared.data))
            pmi = np.log(together * shape[0] / alone[i] / alone[others])
            for rank, k in enumerate(np.argsort(-together * pmi, kind="stable")[:CANDIDATES]):
                generality = np.log(alone[others[k]] / alone[i])
                self.found[name, names[others[k]]] = [np.log(together[k]), pmi[k], 1 / (1 + rank), generality]


class MinedCandidates:
    """Fu et al. (2013): a classifier ranks mined candidates and the term's head. A corpus stands in for the web."""

    def __init__(self, mine: Mine, hearst: Hearst, training: Labelled) -> None:
        self.mine, self.hearst, self.memory = mine, hearst, RememberedHypernyms(training)
        labels = np.array(list(training.values()))
        mined, features = self._features(as_terms(training), labels)
        self.model = _classifier(features[mined], labels[mined])

    def _features(self, pairs: Sequence[TermPair], own: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        names = [(spelling(x.name), spelling(y.name)) for x, y in pairs]
        head = np.array([x.endswith(y) and x != y for x, y in names])
        true, seen = (np.array([counts[y.name] for _, y in pairs]) for counts in (self.memory.true, self.memory.seen))
        if own is not None:  # a training pair must not see its own label
            true, seen = true - own, seen - 1
        counted = [self.mine.found.get(pair, [0.0] * 4) for pair in names]
        columns: list[Any] = [
            counted,
            head,
            (true + self.memory.prior) / (seen + 1),
            np.nan_to_num(self.hearst.score(pairs)),
        ]
        return head | [pair in self.mine.found for pair in names], np.column_stack(columns)

    def score(self, pairs: Sequence[TermPair]) -> np.ndarray:
        mined, features = self._features(pairs)
        return np.where(mined, self.model.predict_proba(features)[:, 1], np.nan)
