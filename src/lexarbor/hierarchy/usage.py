"""What the words of a whole list say of a pair in it, with no grammar and so in any language.

A word counts by how rare it is in the list. A cue is a word or phrase that terms share, such as the genus of their
definitions: terms that share one tend to share a parent.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexarbor.hierarchy.word_tables import find
from lexarbor.hierarchy.wording import CUES, MULTIPLIER, Wording

BY_WORDS, BY_CUE = 6, 3
"""How many candidates come from the words of a term's name and definition, and from its first cues."""
NAMES_A_WORD = 40
"""A word leads to at most so many of the names in which it is the rarest."""
SHORTEST_ENDING = 4
"""In letters: a compound such as "Apfelbaum" is taken to end with a name of this length or more."""
NAME_MERIT, MISSING_COST, SLACK = 2, 6, 4
"""A candidate's words count most in the name, and in the definition half as much once so many others precede them."""
NONE, UNKNOWN = 0, 1
"""The places in the vocabulary of padding, and of a word that the list lacks."""
ROWS = 2048

Features = dict[str, np.ndarray]
"""Columns by name, in the order in which a network reads them."""


class Found(NamedTuple):
    """A name's words in a text."""

    rarity: np.ndarray
    missed: np.ndarray
    """The rarity of those that are not there."""
    before: np.ndarray
    """How many other words come before the last of them."""
    places: np.ndarray
    """Where they are, as bits."""


class Usage:
    topic_weight = 4.0
    """Of two terms' closeness within the list's topic, beside the edge logit, in retrieval and in the first guess.

    On a subject that the encoder has not met, its logit favours the broad classes that it knows.
    """
    style: tuple[str, ...] = (
        *("certainty", "orphans", "density", "defined"),
        *("y_in_x_name_whole", "y_in_x_definition_whole", "y_in_x_definition_opens", "same_head"),
        *("y_starts_x_definition_longest", "any_starts_x_definition", "y_heads_x_name_longest", "any_heads_x_name"),
    )
    """What a ranker is told of the list as a whole: means over its terms, and over its guessed edges."""

    def __init__(self, pool: Wording) -> None:
        self.pool, self.size = pool, len(pool.key)
        self.vocabulary = np.unique(np.concatenate([pool.name.words, pool.gloss.words, pool.cues], 1))
        self.names, self.glosses, self.cues = map(self._places, (pool.name.words, pool.gloss.words, pool.cues))
        texts = np.bincount(np.concatenate([self.names, self.glosses], 1).ravel(), minlength=len(self.vocabulary) + 2)
        self.rarity = (1 - 0.8 * np.log1p(texts) / np.log(2 * self.size + 2)).astype(np.float32)
        self.rarity[NONE] = 0
        rarest = self.names[np.arange(self.size), self.rarity[self.names].argmax(1)]
        order = rarest.argsort(kind="stable")
        order = order[(np.arange(self.size) - np.searchsorted(rarest[order], rarest[order])) < NAMES_A_WORD]
        self._by_rarest = self._matrix(rarest[order, None], order).T.tocsr()
        self._gloss_vectors = self._weighted(self.glosses)
        self._by_cue = self._matrix(self.cues).T.tocsr()

    def _places(self, hashes: np.ndarray) -> np.ndarray:
        places, found = find(self.vocabulary, hashes)
        return np.where(hashes == 0, NONE, np.where(found, places + 2, UNKNOWN)).astype(np.int32)

    def _matrix(
        self, places: np.ndarray, rows: np.ndarray | None = None, values: np.ndarray | None = None
    ) -> csr_array:
        """Texts × vocabulary."""
        row, slot = np.nonzero(places > UNKNOWN)
        data = np.ones(len(row), np.float32) if values is None else values[row, slot]
        shape = len(places) if rows is None else self.size, len(self.rarity)
        return csr_array((data, (row if rows is None else rows[row], places[row, slot])), shape)

    def _weighted(self, places: np.ndarray) -> csr_array:
        weights = self.rarity[places] ** 2
        return self._matrix(places, values=weights / np.linalg.norm(weights, axis=1, keepdims=True).clip(min=1e-6))

    def _found(self, words: np.ndarray, texts: np.ndarray, rows: np.ndarray) -> Found:
        """Each row of `words` in that of texts[rows]."""
        pair, slot = np.nonzero(words)
        rarity, hits = self.rarity[words[pair, slot]], texts[rows[pair]] == words[pair, slot, None]
        place = hits.argmax(1)
        found = hits[np.arange(len(place)), place]
        sums = (rarity * found, rarity * ~found, found, found * 2.0**place)
        there, missed, count, bits = (np.bincount(pair, values, len(words)) for values in sums)
        return Found(there, missed, np.frexp(bits)[1] - count, bits.astype(np.int64))

    def candidates(self, queries: Wording, itself: np.ndarray, parents: np.ndarray | None) -> list[np.ndarray]:
        """Columns of positions in the pool, or -1. `parents` has a parent of each term of the pool, or -1."""
        found = [np.concatenate(list(self._by_words(queries, itself))), self._by_ending(queries)]
        found += [self._by_letters(queries.definition_starts, itself), self._by_letters(queries.name_parts, itself)]
        if parents is not None:
            placed = np.flatnonzero(parents >= 0)
            edges = csr_array((np.ones(len(placed)), (placed, parents[placed])), (self.size, self.size))
            votes = (self._by_cue @ edges).tocoo()
            favourite, order = np.full(len(self.rarity), -1), np.lexsort((votes.col, votes.data))
            favourite[votes.row[order]] = votes.col[order]
            found.append(favourite[self._places(queries.cues[:, :BY_CUE])])
        return found

    def _by_words(self, queries: Wording, itself: np.ndarray) -> Iterator[np.ndarray]:
        for start in range(0, len(itself), ROWS):
            rows = slice(start, start + ROWS)
            name, gloss = self._places(queries.name.words[rows]), self._places(queries.gloss.words[rows])
            x, y = (self._matrix(np.concatenate([name, gloss], 1)) @ self._by_rarest).nonzero()
            in_name, in_gloss = self._found(self.names[y], name, x), self._found(self.names[y], gloss, x)
            merit = np.maximum(
                NAME_MERIT * (in_name.rarity - MISSING_COST * in_name.missed),
                in_gloss.rarity / (1 + in_gloss.before / SLACK) - MISSING_COST * in_gloss.missed / 2,
            )
            order = np.lexsort((y, -merit, x))
            order = order[(merit[order] > 0) & (y[order] != itself[rows][x[order]])]
            slot = np.arange(len(order)) - np.searchsorted(x[order], x[order])
            best, kept = np.full((len(name), BY_WORDS), -1), order[slot < BY_WORDS]
            best[x[kept], slot[slot < BY_WORDS]] = y[kept]
            yield best

    def _by_letters(self, runs: np.ndarray, itself: np.ndarray) -> np.ndarray:
        """The name that is the longest of each row's `runs` of words."""
        order = self.pool.solid.argsort(kind="stable")
        places, found = find(self.pool.solid[order], runs)
        terms = np.where(found & (runs > 0) & (order[places] != itself[:, None]), order[places], -1)
        return np.take_along_axis(terms, ((terms >= 0) * np.arange(1, runs.shape[1] + 1)).argmax(1)[:, None], 1)

    def _by_ending(self, queries: Wording) -> np.ndarray:
        """The longest name whose letters end the query's."""
        pool = self.pool
        lengths = np.arange(1, pool.ends.shape[1] + 1)
        keys = _ending_hashes(pool)[np.arange(self.size), pool.letters.clip(1, lengths[-1]) - 1]
        order = np.lexsort((pool.letters, keys))
        places, found = find(keys[order], _ending_hashes(queries))
        found &= (lengths >= SHORTEST_ENDING) & (pool.letters[order[places]] < queries.letters[:, None])
        longest = np.take_along_axis(order[places], (found * lengths).argmax(1)[:, None], 1)
        return np.where(found.any(1, keepdims=True), longest, -1)

    def pair_features(self, queries: Wording, rows: slice, candidates: np.ndarray, valid: np.ndarray) -> Features:
        """Each is (rows, K). x is the query and y its candidate."""
        name, gloss = self._places(queries.name.words[rows]), self._places(queries.gloss.words[rows])
        x, y = np.nonzero(valid)[0], candidates[valid]
        x_initials, y_initials = queries.initials[rows][x, None], self.pool.initials[y, None]
        searches = {
            "y_in_x_name": (self.names[y], name, x),
            "y_in_x_definition": (self.names[y], gloss, x),
            "x_in_y_name": (name[x], self.names, y),
            "x_in_y_definition": (name[x], self.glosses, y),
        }
        flat: Features = {}
        for label, search in searches.items():
            there, missed, before, places = self._found(*search)
            whole = (missed == 0) & (there > 0)
            flat |= {
                f"{label}_share": there / (there + missed + 1e-6),
                f"{label}_rarity": there / 2,
                f"{label}_whole": whole,
                f"{label}_whole_rarity": whole * there / 2,
                f"{label}_opens": whole / (1 + before),
                f"{label}_opens_rarity": whole * there / (1 + before),
            }
            if label.startswith("y"):
                flat[f"{label}_most_specific"] = _most_specific(places * whole, valid)
        for label, runs in (("starts_x_definition", queries.definition_starts), ("heads_x_name", queries.name_parts)):
            lengths = np.zeros(valid.shape, int)
            hits = (runs[rows][x] == self.pool.solid[y, None]) & (runs[rows][x] > 0)
            lengths[valid] = (hits * np.arange(1, runs.shape[1] + 1)).max(1)
            longest = (lengths == lengths.max(1, keepdims=True)) & (lengths > 0)
            flat |= {f"y_{label}": lengths[valid] > 0, f"y_{label}_longest": longest[valid]}
            flat[f"any_{label}"] = longest.any(1)[x]
        there, missed, *_ = self._found(self.names[y], np.concatenate([name, gloss], 1), x)
        flat |= {
            "y_in_x_texts_share": there / (there + missed + 1e-6),
            "y_missing_rarity": missed / 2,
            "x_words": np.log((name > 0).sum(1)[x] + 1) - 1,
            "y_words": np.log((self.names[y] > 0).sum(1) + 1) - 1,
            "definitions_cosine": 2 * self._weighted(gloss)[x].multiply(self._gloss_vectors[y]).sum(1),
            "x_has_y_initials": (y_initials[:, 0] > 0) & (queries.name.words[rows][x] == y_initials).any(1),
            "y_has_x_initials": (x_initials[:, 0] > 0) & (self.pool.name.words[y] == x_initials).any(1),
            "same_genus": (queries.cues[rows][x, 1] == self.pool.cues[y, 1]) & (self.pool.cues[y, 1] > 0),
            "x_is_translated": queries.translated[rows][x],
        }
        columns = np.zeros((len(flat), *valid.shape), np.float32)
        columns[:, valid] = list(flat.values())
        features = dict(zip(flat, columns, strict=True))
        for label in ("y_in_x_name_whole_rarity", "y_in_x_definition_opens_rarity", "definitions_cosine"):
            features[f"{label}_is_best"] = (features[label] == features[label].max(1, keepdims=True)) & (
                features[label] > 0
            )
        return features

    def votes(self, edges: csr_array) -> csr_array:
        """Vocabulary × pool: how many terms with each cue have each parent."""
        return csr_array(self._by_cue @ edges)

    def vote_features(
        self, queries: Wording, rows: slice, candidates: np.ndarray, votes: csr_array, own: np.ndarray | None
    ) -> Features:
        """Of the other terms with each of a query's cues, the share under its candidate. `own` is its own vote."""
        cues = self._places(queries.cues[rows])
        row, slot = np.nonzero(cues > UNKNOWN)
        others = np.diff(self._by_cue.indptr)[cues[row, slot]] - (own is not None)
        shares = np.zeros((*cues.shape, candidates.shape[1]), np.float32)  # (rows, cues, K)
        if len(row):
            counts = votes[cues[row, slot].repeat(candidates.shape[1]), candidates[row].ravel()].reshape(len(row), -1)
            shares[row, slot] = (counts - (0 if own is None else own[row])).clip(min=0) / (others[:, None] + 0.5)
        features = {}
        for label, part in CUES.items():
            weights = self.rarity[cues[:, part, None]]
            features[f"{label}_votes"] = 2 * shares[:, part].max(1)
            if weights.shape[1] > 1:
                features[f"{label}_mean_votes"] = 4 * (shares[:, part] * weights).sum(1) / weights.sum(1).clip(min=0.1)
        return features


class NoUsage(Usage):
    """For the rankers of release 0.1.0, which read none of this."""

    topic_weight, style = 0, ()

    def __init__(self, pool: Wording) -> None:
        pass

    def candidates(self, *_: Any) -> list[np.ndarray]:
        return []

    def pair_features(self, *_: Any) -> Features:
        return {}

    def votes(self, *_: Any) -> Any:
        return None

    def vote_features(self, *_: Any) -> Features:
        return {}


def _most_specific(places: np.ndarray, valid: np.ndarray) -> np.ndarray:
    """Whether a candidate is named in words that are not part of another candidate's."""
    bits = np.zeros(valid.shape, np.int64)
    bits[valid] = places
    own, other = places[:, None], bits[np.nonzero(valid)[0]]
    return np.asarray((places > 0) & ~((own & other == own) & (own != other)).any(1))


def _ending_hashes(wording: Wording) -> np.ndarray:
    """(terms, LETTERS): of each name's last letter, its last two, and so on."""
    return (wording.ends * (MULTIPLIER ** np.arange(1, wording.ends.shape[1] + 1, dtype=np.uint32))).cumsum(
        1, np.uint32
    )
