"""A corpus as arrays of word numbers, and the links between two of them."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexarbor.senses.arrays import owners, starts_of
from lexarbor.senses.tokens import canonical
from lexarbor.text import has_han


@dataclass
class Text:
    """Lines of tokens. Line n is `tokens[starts[n]:starts[n + 1]]`; a token is a position in `words`."""

    words: list[str]
    """Canonical forms."""
    spellings: list[str]
    """How each is shown: as its canonical form if the corpus ever writes it so, or else as it first does."""
    tokens: np.ndarray
    starts: np.ndarray

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.tokens, minlength=len(self.words))

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def sum_by_line(self, flags: np.ndarray) -> np.ndarray:
        """How many of each line's tokens are flagged."""
        running = np.zeros(len(flags) + 1, dtype=np.int32)
        np.cumsum(flags, out=running[1:])
        return np.diff(running[self.starts]).astype(np.int64)

    def by_line(self, words: int) -> sparse.csr_array:
        """Line by word, for the first `words` words. A word that is twice in a line has two entries."""
        kept = self.tokens < words
        starts = starts_of(self.sum_by_line(kept)).astype(np.int32)
        entries = (np.ones(starts[-1], dtype=np.float32), self.tokens[kept], starts)
        return sparse.csr_array(entries, shape=(len(self.lengths), words))

    def only(self, kept: np.ndarray) -> "Text":
        """The same lines with the flagged tokens alone, and their words numbered anew."""
        if kept.all():
            return self
        tokens = self.tokens[kept]
        counts = np.bincount(tokens, minlength=len(self.words))
        order = np.argsort(-counts, kind="stable")
        present = order[: np.count_nonzero(counts)].tolist()
        words, spellings = ([names[word] for word in present] for names in (self.words, self.spellings))
        return Text(words, spellings, np.argsort(order).astype(np.int32)[tokens], starts_of(self.sum_by_line(kept)))

    @classmethod
    def encode(cls, lines: Iterable[Sequence[str]]) -> "Text":
        """Number the canonical forms of a stream of tokenized lines, the most frequent first."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        tokens, starts = array("i"), array("q", [0])
        for line in lines:
            tokens.extend(map(numbers.__getitem__, line))
            starts.append(len(tokens))
        forms: dict[str, int] = defaultdict(count().__next__)
        merged = np.array([forms[canonical(token)] for token in numbers], dtype=np.int32)
        written, names = np.frombuffer(tokens, dtype=np.int32), list(numbers)
        order = np.argsort(-np.bincount(merged, np.bincount(written)), kind="stable") if names else merged
        words, first = np.array(list(forms), dtype=object)[order].tolist(), np.unique(merged, return_index=True)[1]
        spellings = [
            w if w in numbers or "&" in names[k] else names[k] for w, k in zip(words, first[order], strict=True)
        ]
        return cls(words, spellings, np.argsort(order).astype(np.int32)[merged][written], np.array(starts))


class Links(NamedTuple):
    """Line n has the links `starts[n]:starts[n + 1]`: positions in the line, from zero, and a probability."""

    starts: np.ndarray
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, lines: np.ndarray, source: np.ndarray, target: np.ndarray, weight: np.ndarray, pairs: int) -> "Links":
        """From links in any order, each with its line."""
        order = np.argsort(lines, kind="stable")
        return cls(starts_of(np.bincount(lines, minlength=pairs)), source[order], target[order], weight[order])

    @property
    def lines(self) -> np.ndarray:
        return owners(self.starts)

    def tokens(self, text: Text, positions: np.ndarray) -> np.ndarray:
        """The places in `text.tokens` of one side's positions."""
        return np.repeat(text.starts[:-1], np.diff(self.starts)) + positions


def link_counts(source: Text, target: Text, links: Links) -> sparse.csr_array:
    """The summed weight of the links between each source word (a row) and each target word."""
    rows = source.tokens[links.tokens(source, links.source)]
    columns = target.tokens[links.tokens(target, links.target)]
    return sparse.csr_array((links.weight, (rows, columns)), shape=(len(source.words), len(target.words)))


def best_links(source: Text, target: Text, links: Links) -> np.ndarray:
    """For each source token, the target word of its most probable link, or -1.

    A link to a very common word counts for less: 花 is often linked to both "a" and "flower".
    """
    tokens = links.tokens(source, links.source)
    words = target.tokens[links.tokens(target, links.target)]
    weights = links.weight * np.log(3 * len(target.tokens) / target.counts).astype(np.float32)[words]
    heaviest = np.zeros(len(source.tokens), dtype=np.float32)
    np.maximum.at(heaviest, tokens, weights)
    best, chosen = np.full(len(source.tokens), -1, dtype=np.int32), weights == heaviest[tokens]
    best[tokens[chosen]] = words[chosen]
    return best


def pair_counts(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each row goes with each column, leaving out what lies outside `shape`."""
    kept = (rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])
    return sparse.csr_array((np.ones(kept.sum(), dtype=np.float32), (rows[kept], columns[kept])), shape=shape)


def piece_matrix(words: Sequence[str]) -> sparse.csr_array:
    """Word by piece: each of its Han characters, or else its stem."""
    numbers: dict[str, int] = {}
    pairs = [
        (w, numbers.setdefault(piece, len(numbers)))
        for w, word in enumerate(words)
        for piece in (dict.fromkeys(word) if has_han(word) else (word[:5],))
    ]
    rows, columns = np.array(pairs).T
    return pair_counts(rows, columns, (len(words), len(numbers)))


def first_rows(text: Text, starts: np.ndarray) -> np.ndarray:
    """For each token, its word's first row in a table where word w begins at `starts[w]`; -1 if it has none."""
    return np.append(starts[:-1], -1).astype(np.int32)[np.minimum(text.tokens, len(starts) - 1)]
