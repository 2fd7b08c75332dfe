"""A term's hypernyms among the bundled lexicon's senses: candidates, their features, and names for the best."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from lexarbor.base.senses import SYMBOLS
from lexarbor.hierarchy.genus import endings, genera, heads, opening
from lexarbor.hierarchy.known import Known, Weights, matrix
from lexarbor.hierarchy.networks import MASKED, Arrays, Roles, rank, roles, softmax
from lexarbor.hierarchy.nodes import dots, stacked
from lexarbor.hierarchy.protocol import ANSWERS, Discovery
from lexarbor.hierarchy.ranking import VOTE_SHARPNESS, at, sparse
from lexarbor.hierarchy.sense_vectors import top_of_many
from lexarbor.hierarchy.terms import Term, language_of, meaning, spelling
from lexarbor.hierarchy.usage import Features
from lexarbor.hierarchy.word_tables import find

TERMS_AT_ONCE = 128
BY_SCORE, NEIGHBOURS, SLOTS = 14, 16, 32
"""Candidates by the edge logit, similar senses that vote for their parents, and the candidates that are ranked."""
MERITS = {"own_parent": 8, "head": 6, "genus": 6, "opening": 2, "ending": 4, "neighbour_parent": 3, "neighbour": 0}
"""What each source adds to the edge logit when the candidates are cut down to `SLOTS`."""
PHRASES = {"head": (heads, "n"), "genus": (genera, "n"), "opening": (opening, ""), "ending": (endings, "n")}
"""Where a term's wording may name its class, and as which part of speech."""
PATHS, LEAST_SCORE, LEAST_PATH = 3, 0.002, 0.1
LEVELS, DECAY, DECAY_IF_DEFINED = 5, 0.7, 0.25
"""A class scores its own probability, and a share of its children's scores, up to so many levels.

A bare word may have several senses, so a class that they share is the safer answer.
"""
SHARE_WEIGHT, LEAST_FIT = 0.5, 0.0
"""A class takes the definition of the sense with the best edge logit and log frequency, if that logit beats "none"."""
PLAIN_RANKER = {"edge": 3.0, "own_parent": 2.0, "own_parent_best_fit": 2.0, "head": 1.0, "genus": 1.0, "ending": 0.5}
"""The features' weights, for a model that has no ranker of its own. Having no parent has a logit of 0."""


class Options(NamedTuple):
    candidates: np.ndarray
    valid: np.ndarray
    features: Features
    named: list[dict[int, str]]
    """The words by which each term names a sense."""


def _by_rows(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return csr_array((values.ravel().astype(np.float32), columns.flatten(), starts), (len(columns), width))


def _logits(features: Features, valid: np.ndarray, ranker: Arrays | None) -> np.ndarray:
    """Of each candidate, and last of none."""
    if ranker:
        return np.asarray(rank(ranker, stacked(features).astype(np.float32), valid, np).choice)
    logits = sum(weight * features[name] for name, weight in PLAIN_RANKER.items())
    return np.pad(np.where(valid, logits, MASKED), ((0, 0), (0, 1)))


class Search:
    """`role_weights` are the model's."""

    def __init__(self, known: Known, role_weights: Arrays) -> None:
        self.known, self.role_weights = known, role_weights
        self._name = lru_cache(1 << 15)(self._name_of)

    def roles(self, vectors: np.ndarray) -> Roles:
        return roles(self.role_weights, vectors, np.concatenate)

    @cached_property
    def _as_parents(self) -> np.ndarray:
        return np.concatenate([self.roles(block).parent for block in self.known.vectors.class_vectors()])

    @cached_property
    def _first_parents(self) -> np.ndarray:
        """A root is its own."""
        edges, rows = self.known.edges, np.arange(self.known.size)
        return np.where(np.diff(edges.indptr) > 0, edges.indices[edges.indptr[:-1].clip(max=edges.nnz - 1)], rows)

    @cached_property
    def _priors(self) -> Features:
        """Of each sense as a parent."""
        known, parents = self.known, self._first_parents
        _, kinds, targets = known.lexicon.edges
        depth, has_parent = np.zeros(known.size), parents != np.arange(known.size)
        for _ in range(2 * LEVELS):
            depth = (depth[parents] + 1) * has_parent
        return {
            "children": known.edges.sum(0),
            "instances": np.bincount(targets[kinds == SYMBOLS.index("@i")], minlength=known.size),
            "uses": known.lexicon.counts[: known.size],
            "depth": depth,
            "is_verb": known.lexicon.has_pos("v")[: known.size],
        }

    def _named(self, terms: Sequence[Term], words: list[dict[int, str]]) -> dict[str, csr_array]:
        """The senses of the phrases in each term's wording: by their shares, and by how early their phrases come."""
        found: dict[str, csr_array] = {}
        for source, (phrases_of, pos) in PHRASES.items():
            shares, places = [Weights() for _ in terms], [Weights() for _ in terms]
            for term, own_shares, own_places, own_words in zip(terms, shares, places, words, strict=True):
                looked_up = ((phrase, self.known.senses(phrase, language_of(term), pos)) for phrase in phrases_of(term))
                for place, (phrase, senses) in enumerate(pair for pair in looked_up if pair[1]):
                    for row in senses.keys() - own_shares.keys():
                        own_shares[row], own_places[row] = senses[row] ** 0.5, 1 / (1 + place)
                        own_words.setdefault(row, phrase)
            found |= {source: matrix(shares, self.known.size), f"{source}_place": matrix(places, self.known.size)}
        return found

    def options(self, terms: Sequence[Term], vectors: np.ndarray, hidden: np.ndarray | None = None) -> Options:
        """Each term's candidate parents. Training has a leaf of the lexicon `hidden` from each, or -1."""
        known, size, edges, read = self.known, self.known.size, self.known.edges, self.roles(vectors)
        hidden = np.full(len(terms), -1) if hidden is None else hidden
        neighbours, similarity = known.vectors.nearest(vectors, NEIGHBOURS + 1)
        shown = np.argsort(neighbours == hidden[:, None], 1, kind="stable")[:, :NEIGHBOURS]
        neighbours, similarity = (np.take_along_axis(x, shown, 1) for x in (neighbours, similarity))

        senses = (known.senses(term.name, language_of(term), meaning(term)[1]) for term in terms)
        own = [{row: x for row, x in each.items() if row != gone} for each, gone in zip(senses, hidden, strict=True)]
        cosines = map(known.vectors.cosines, vectors, map(list, own))
        fits = [dict(zip(each, row.clip(min=0), strict=True)) for each, row in zip(own, cosines, strict=True)]
        own_shares, own_fits = matrix(own, size), matrix(fits, size)
        best_fit, sharp = own_fits.max(1).toarray().reshape(-1, 1), (own_fits * VOTE_SHARPNESS).expm1()
        votes = _by_rows(neighbours, softmax(similarity * VOTE_SHARPNESS, 1) * (similarity > 0), size)
        words: list[dict[int, str]] = [{} for _ in terms]
        cues = self._named(terms, words) | {
            "own": own_shares,
            "own_parent": own_shares @ edges,
            "own_parent_fit": own_fits.power(3) @ edges,
            "own_parent_best_fit": csr_array(sharp / sharp.sum(1).clip(min=1e-6)[:, None]) @ edges,
            "neighbour": votes,
            "neighbour_parent": votes @ edges,
            "neighbour_parent_fit": _by_rows(neighbours, similarity.clip(min=0) ** 6, size) @ edges,
            "neighbour_grandparent": votes @ edges @ edges,
        }
        candidates, valid = self._shortlist(read.child @ self._as_parents.T, cues)
        valid &= candidates != hidden[:, None]

        distinct, places = np.unique(candidates, return_inverse=True)
        theirs, parents = self.roles(their_vectors := known.vectors(distinct)), self._first_parents[candidates]
        edge = dots(read.child, theirs.parent, places)
        guess = softmax(np.where(valid, edge, MASKED), 1)
        guessed, priors = sparse(candidates, guess, size), {name: x[candidates] for name, x in self._priors.items()}
        lost = at(matrix(({row: 1.0} if row >= 0 else {} for row in hidden), size) @ edges, candidates)
        features = {
            "edge": edge / 4,
            "is_a": dots(read.below, theirs.above, places) / 4,
            "reverse_is_a": dots(read.above, theirs.below, places) / 4,
            "cosine": 2 * dots(vectors, their_vectors, places),
            "hyponyms_cosine": 2 * known.vectors.likeness(vectors, candidates, np.where(lost, hidden[:, None], -1)),
            "guess": guess,
            "log_guess": np.log(guess + 1e-4) / 4,
            "children_guess": at(guessed @ edges, candidates),
            "parent_guess": at(guessed, parents),
            "log_children": np.log1p(priors["children"] - lost) / 2,
            "instance_share": (priors["instances"] - lost).clip(min=0) / (priors["children"] - lost + 1),
            "log_uses": np.log1p(priors["uses"]) / 2,
            "depth": priors["depth"] / LEVELS - 1,
            "is_verb": priors["is_verb"],
            **{name: 2 * at(cue, candidates).clip(max=1) for name, cue in cues.items()},
            **{f"below_{name}": at(cues[f"{name}_place"], parents) for name in ("head", "genus")},
            **{
                f"above_{name}": at(cues[f"{name}_place"] @ edges, candidates).clip(max=1) for name in ("head", "genus")
            },
            "nearest_cosine": 2 * similarity[:, :1],
            "best_own_fit": 2 * best_fit,
            "is_defined": np.array([[bool(meaning(term)[0])] for term in terms]),
            "is_english": np.array([[language_of(term) == "en"] for term in terms]),
            "is_capitalised": np.array([[term.name[:1].isupper()] for term in terms]),
        }
        return Options(candidates, valid, features, words)

    def _shortlist(self, logits: np.ndarray, cues: dict[str, csr_array]) -> tuple[np.ndarray, np.ndarray]:
        """From the edge `logits` of all classes. A leaf is taken to score as the last of the best classes does."""
        classes, best = self.known.vectors.classes, top_of_many(logits, BY_SCORE)
        merits = _by_rows(classes[best], np.ones(best.shape), self.known.size)
        for name, merit in MERITS.items():
            merits = merits + cues[name].power(0.25) * (merit + 1e-3)
        found = merits.tocoo()
        places, is_class = find(classes, found.col)
        worth = found.data + logits[found.row, np.where(is_class, places, best[found.row, -1])]
        order = np.lexsort((found.col, -worth, found.row))
        slot = np.arange(len(order)) - np.searchsorted(found.row[order], found.row[order])
        candidates, kept = np.full((len(logits), SLOTS), -1), order[slot < SLOTS]
        candidates[found.row[kept], slot[slot < SLOTS]] = found.col[kept]
        return candidates.clip(min=0), candidates >= 0

    def discover(self, terms: Sequence[Term], vectors: np.ndarray, ranker: Arrays | None) -> Iterator[Discovery]:
        for start in range(0, len(terms), TERMS_AT_ONCE):
            part = terms[start : start + TERMS_AT_ONCE]
            candidates, valid, features, words = self.options(part, vectors[start : start + TERMS_AT_ONCE])
            chance = softmax(_logits(features, valid, ranker), 1)[:, :-1]
            scores = level = _by_rows(candidates, chance * valid, self.known.size)
            decay = diags_array([DECAY_IF_DEFINED if meaning(term)[0] else DECAY for term in part])
            for _ in range(LEVELS):
                scores = scores + (level := decay @ level @ self.known.edges)
            for term, named, (first, last) in zip(part, words, pairwise(scores.indptr.tolist()), strict=True):
                found = zip(scores.indices[first:last].tolist(), scores.data[first:last].tolist(), strict=True)
                yield self._answer(term, {row: score for row, score in found if score > LEAST_SCORE}, named)

    def definition(self, term: Term, members: np.ndarray) -> str:
        """That of the sense of a class's name which the `members`' vectors are kinds of, if there is one."""
        if not (shares := self.known.senses(term.name, language_of(term), "n")) or language_of(term) != "en":
            return ""
        own, theirs = self.roles(self.known.vectors(np.array(list(shares)))), self.roles(members)
        fit = (theirs.child @ own.parent.T).mean(0)
        best = (fit + SHARE_WEIGHT * np.log(list(shares.values()))).argmax()
        return self.known.lexicon.definition(list(shares)[best]) if fit[best] > LEAST_FIT else ""

    def _name_of(self, row: int, language: str, written: str) -> str:
        """The word that was `written`, unless it is one character; else one in the `language`, or in English."""
        lexicon = self.known.lexicon
        if len(written) > 1:
            return next((sense.word for sense in lexicon.lookup(written) if sense.row == row), written)
        chinese = lexicon.words(row, "zh") if language == "zh" else ()
        return max(chinese, key=lambda word: (len(word) > 1, lexicon.frequency(word)), default=lexicon.words(row)[0])

    def _answer(self, term: Term, scores: Weights, named: dict[int, str]) -> Discovery:
        """Senses of one name count together, and the term's own name is no answer. Nor is English, for Chinese."""
        language, own = language_of(term), spelling(term.name)

        def name(row: int) -> str:
            return self._name(row, language, named.get(row, ""))

        def is_answer(row: int) -> bool:
            return name(row).lower() != own and (language != "zh" or not name(row).isascii())

        rows = list(filter(is_answer, sorted(scores, key=lambda row: -scores[row])[: 2 * ANSWERS]))
        totals: dict[str, float] = {}
        for row in rows:
            totals[name(row)] = min(1, totals.get(name(row), 0) + scores[row])
        best = sorted(totals, key=lambda answer: -totals[answer])[:ANSWERS]
        starts = [row for row in rows if name(row) == best[0]][:1] + [row for row in rows if scores[row] >= LEAST_PATH]
        paths = [list(dict.fromkeys(map(name, filter(is_answer, path)))) for path in self._paths(starts, scores)]
        return Discovery(best, [totals[answer] for answer in best], paths)

    def _paths(self, starts: Iterable[int], scores: Weights) -> list[list[int]]:
        """From each of `starts` that no earlier path holds, by the likelier parents."""
        paths: list[list[int]] = []
        for row in starts:
            if len(paths) < PATHS and not any(row in path for path in paths):
                paths.append(path := [row])
                while above := [parent for parent in self.known.parents(path[-1]) if parent not in path]:
                    path.append(max(above, key=lambda parent: scores.get(parent, 0)))
        return paths
