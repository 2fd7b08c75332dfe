"""Text as one array of word numbers, in which each term of interest is a single word."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexarbor.errors import DataError, require
from lexarbor.hierarchy.terms import spelling
from lexarbor.text import has_han

END = 0
"""The number that ends a sentence."""
LONGEST_TERM = 4

_TOKEN = re.compile(r"\w+(?:[-']\w+)*|[,.!?，、。！？]")
_STOPS = frozenset(".!?。！？")


def tokens(line: str) -> list[str]:
    """Words and commas. Chinese that has no spaces is segmented."""
    found = _TOKEN.findall(line.lower())
    if not line.isascii() and " " not in line.strip() and len(line) > 8 and has_han(line):
        require("train", "rjieba")
        import rjieba

        found = [word for run in found for word in rjieba.cut(run)]
    return found


@dataclass(frozen=True)
class Corpus:
    ids: np.ndarray
    words: list[str]

    @classmethod
    def of(cls, lines: Iterable[str], terms: Iterable[str] = ()) -> "Corpus":
        """Runs of words that spell one of `terms` are joined, and its English plural counts as the term."""
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        numbers["\n"] = END
        ids = array("i")
        for line in lines:
            ids.extend(map(numbers.__getitem__, tokens(line)))
            ids.append(END)
        wanted = set(map(spelling, terms))
        forms = ["\n" if word in _STOPS or word == "\n" else _singular(spelling(word), wanted) for word in numbers]
        final = {word: i for i, word in enumerate(dict.fromkeys(forms))}
        if len(final) < 2:
            raise DataError("the corpus has no words")
        text = np.array([final[form] for form in forms], np.int32)[np.frombuffer(ids, np.intc)]
        return cls(_join(text, final, wanted), list(final))

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.ids, minlength=len(self.words))

    @cached_property
    def sentence(self) -> np.ndarray:
        """The number of the sentence at each place."""
        return np.cumsum(self.ids == END, dtype=np.int32)

    def __iter__(self) -> Iterator[list[str]]:
        words, ends = np.array(self.words, object), np.flatnonzero(self.ids == END).tolist()
        for start, end in zip([-1, *ends], ends, strict=False):
            if end > start + 2:
                yield words[self.ids[start + 1 : end]].tolist()


def _singular(word: str, terms: set[str]) -> str:
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form in terms and (form == word or len(form) > 2)), word)


def _join(text: np.ndarray, index: dict[str, int], terms: set[str]) -> np.ndarray:
    """Replace the longest run that spells a term, from left to right. Joined terms are added to `index`."""
    words, keep, done = list(index), np.ones(len(text), bool), 0
    beginnings = {term[:i].strip() for term in terms for i in range(1, len(term)) if term[i] == " " or has_han(term[i])}
    for start in np.flatnonzero(np.array([word in beginnings for word in words])[text]).tolist():
        run = [words[i] for i in text[start : start + LONGEST_TERM].tolist()] if start >= done else []
        for size in range(len(run), 1, -1):
            if (term := _singular(("" if has_han(run[0]) else " ").join(run[:size]), terms)) in terms:
                text[start], done = index.setdefault(term, len(index)), start + size
                keep[start + 1 : done] = False
                break
    return text[keep]
