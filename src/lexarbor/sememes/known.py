"""Annotated entries as evidence: those with a like definition, a shared word, or a link in the wordnet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from lexarbor.reading.labels import part_of_speech
from lexarbor.sememes.choice import Candidate, Proposal, Vote
from lexarbor.sememes.entries import Entry, Example
from lexarbor.sememes.vocabulary import Vocabulary
from lexarbor.text import Language, normalized
from lexarbor.wordnet import Synset

NEAREST = 12
MOST_RELATED = 30
ANCESTOR_LEVELS = 6
NEW_LABEL_BONUS = 5.0
"""Times the cosine, added to a vote's log weight when its tree has a label that the model can never vote for."""

_LINKS = {"@": "hypernym", "@i": "class", "~": "hyponym", "&": "similar", "+": "derived", "\\": "pertains"}
_LINKS |= {"!": "antonym", "$": "see also", "^": "see also"}
_SECOND_LINKS = {("@", "~"): "sibling", ("@i", "~i"): "sibling", ("&", "&"): "satellite", ("@", "@"): "grandparent"}
_SECOND_LINKS |= {("~", "~"): "grandchild", ("#m", "%m"): "same whole", ("#p", "%p"): "same whole"}
_SECOND_LINKS |= {(first, second): "same base" for first in "+\\" for second in "+\\"}
_FIRST_LINKS = {first for first, _ in _SECOND_LINKS}
RELATIONS = [*dict.fromkeys([*_LINKS.values(), *_SECOND_LINKS.values()]), "other link"]
FEATURES = ["bias", "cosine", "log distance", "behind nearest", "shared word", "share of words", "other pos"]
FEATURES += ["model's doubt", "crowd", "agreement", "log agreement", "adjective", "verb", "kinship", *RELATIONS]


@dataclass(frozen=True)
class Evidence:
    candidates: list[Candidate]
    features: np.ndarray
    """(candidates, FEATURES)"""
    new: np.ndarray

    def votes(self, weights: Mapping[str, float]) -> list[Vote]:
        """Each distinct tree with its total weight, heaviest first."""
        logs = (self.features * [weights.get(name, 0) for name in FEATURES]).sum(1)
        logs += NEW_LABEL_BONUS * self.new * self.features[:, FEATURES.index("cosine")]
        totals: dict[frozenset[str], Vote] = {}
        for weight, index in sorted(zip(np.exp(logs).tolist(), range(len(logs)), strict=True), reverse=True):
            candidate = self.candidates[index]
            first, total = totals.get(candidate.paths, (candidate, 0))
            totals[candidate.paths] = first, total + weight
        return sorted(totals.values(), key=lambda vote: -vote[1])


class Known:
    def __init__(
        self,
        examples: Sequence[Example],
        vectors: np.ndarray,
        vocabulary: Vocabulary,
        language: Language,
        wordnet: Mapping[str, Synset] | None = None,
    ) -> None:
        self.examples, self.language, self.wordnet = examples, language, wordnet or {}
        self.vectors = _whole_numbers(vectors)
        shared = {tree: Candidate.of(tree, vocabulary) for tree in {example.tree for example in examples}}
        self.candidates = [shared[example.tree] for example in examples]
        self.new = np.array([any(x not in vocabulary.label_ids for x in e.tree.labels) for e in examples])
        self.pos = [part_of_speech(example.entry.pos) for example in examples]
        self.words = [self._words(example.entry) for example in examples]
        self.by_word: dict[str, list[int]] = defaultdict(list)
        self.by_definition: dict[str, list[int]] = defaultdict(list)
        self.by_id: dict[str, int] = {}
        self._ancestors = lru_cache(50_000)(self._find_ancestors)
        for index, example in enumerate(examples):
            self.by_id.setdefault(example.entry.id, index)
            self.by_definition[self._key(example.entry.definition)].append(index)
            for word in self.words[index]:
                self.by_word[word].append(index)

    def within(self, wordnet: Mapping[str, Synset]) -> "Known":
        """These examples, from now on as synsets of `wordnet`."""
        self.wordnet = wordnet
        self._ancestors.cache_clear()
        return self

    def _key(self, text: str) -> str:
        return normalized(text, self.language).rstrip(" .。").casefold()

    def _words(self, entry: Entry) -> set[str]:
        return set(map(self._key, entry.words))

    def same_sense(self, entry: Entry) -> Candidate | None:
        """The tree of a known entry with this very definition, unless its words or part of speech differ."""
        words, pos = self._words(entry), part_of_speech(entry.pos)
        for index in self.by_definition.get(self._key(entry.definition), ()):
            same_word = not (words and self.words[index]) or words & self.words[index]
            if same_word and not self._other_pos(pos, index):
                return self.candidates[index]
        return None

    def _other_pos(self, pos: str, index: int) -> bool:
        return bool(pos) and self.pos[index] not in ("", pos)

    def evidence(
        self, entries: Sequence[Entry], proposals: Sequence[Proposal], hide_own: bool = False
    ) -> list[Evidence]:
        """`hide_own` leaves out the example with an entry's own id, so that known entries can be tested on."""
        cosines = _whole_numbers(np.stack([proposal.vector for proposal in proposals])) @ self.vectors.T / _SCALE**2
        return [self._evidence(*row, hide_own) for row in zip(entries, proposals, cosines, strict=True)]

    def _evidence(self, entry: Entry, proposal: Proposal, cosines: np.ndarray, hide_own: bool) -> Evidence:
        own = self.by_id.get(entry.id, -1) if hide_own else -1
        words, pos = self._words(entry), part_of_speech(entry.pos)
        related: dict[int, set[str]] = {index: set() for word in words for index in self.by_word.get(word, ())}
        for synset, relation in self._neighbours(entry.id):
            if synset in self.by_id:
                related.setdefault(self.by_id[synset], set()).add(relation)
        count = min(NEAREST, len(cosines))
        nearest = np.argpartition(cosines, -count)[-count:].tolist()
        closest = sorted(related, key=lambda index: (-cosines.item(index), index))[:MOST_RELATED]
        chosen = sorted({*nearest, *closest} - {own})
        top = max(map(cosines.item, chosen), default=0)
        features, above = np.zeros((len(chosen), len(FEATURES))), self._ancestors(entry.id)
        for row, index in zip(features, chosen, strict=True):
            cosine, shared = cosines.item(index), len(words & self.words[index])
            row[:7] = 1, cosine, 0, top - cosine, shared > 0, shared / max(1, len(words)), self._other_pos(pos, index)
            row[9] = proposal.path_score(self.candidates[index])
            row[13] = self._kinship(above, self.examples[index].entry.id) if above else 0
            for relation in related.get(index, ()):
                row[FEATURES.index(relation)] = 1
        features[:, 2], features[:, 10] = np.log(1.02 - features[:, 1].clip(max=1)), np.log(features[:, 9] + 0.01)
        features[:, 7], features[:, 8] = min(-proposal.beam[0][1], 5), (features[:, 3] < 0.05).sum() / NEAREST
        features[:, 11:13] = pos == "a", pos == "v"
        return Evidence([self.candidates[index] for index in chosen], features, self.new[chosen])

    def _find_ancestors(self, synset: str) -> dict[str, int]:
        """The synset and those a few steps above it, each with its distance."""
        found: dict[str, int] = {}
        level = [synset]
        for steps in range(ANCESTOR_LEVELS):
            level = [each for each in level if each in self.wordnet and each not in found]
            found |= dict.fromkeys(level, steps)
            level = [hypernym for each in level for hypernym in self.wordnet[each].hypernyms]
        return found

    def _kinship(self, above: dict[str, int], other: str) -> float:
        """One over the length of the shortest is-a path to `other`."""
        theirs = self._ancestors(other)
        return 1 / max(
            1, min((above[x] + theirs[x] for x in above.keys() & theirs.keys()), default=2 * ANCESTOR_LEVELS)
        )

    def _neighbours(self, synset: str) -> Iterator[tuple[str, str]]:
        for symbol, target in self.wordnet[synset].links if synset in self.wordnet else ():
            yield target, _LINKS.get(symbol, "other link")
            if symbol in _FIRST_LINKS and target in self.wordnet:
                for second, further in self.wordnet[target].links:
                    if further != synset and (symbol, second) in _SECOND_LINKS:
                        yield further, _SECOND_LINKS[symbol, second]


_SCALE = 2048


def _whole_numbers(unit_vectors: np.ndarray) -> np.ndarray:
    """Products of these are exact in float32, so a cosine does not depend on how a batch is summed."""
    return np.rint(unit_vectors * np.float32(_SCALE))
