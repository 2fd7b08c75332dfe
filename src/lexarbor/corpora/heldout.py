"""The one filter between the datasets and training."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lexarbor import datasets
from lexarbor.corpora import dictionaries, hypernymy, taxonomies
from lexarbor.corpora.babelsememe import held_out_synsets
from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.omw import omw
from lexarbor.corpora.wordnet import wordnet
from lexarbor.datasets import dataset_dir
from lexarbor.terms import spelling
from lexarbor.text import has_han, simplified


@dataclass(frozen=True)
class Leakage:
    """The is-a edges that evaluation uses, by spelling."""

    terms: frozenset[str] = frozenset()
    """No edge of any of their senses is learned."""
    pairs: frozenset[tuple[str, str]] = frozenset()
    """(hyponym, hypernym), learned neither as true nor as false, though their terms are seen."""

    @cached_property
    def partners(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for hyponym, hypernym in self.pairs:
            found.setdefault(hyponym, set()).add(hypernym)
        return found


@dataclass(frozen=True)
class HeldOut:
    """What evaluation uses. A benchmark is read only when the filter first needs it."""

    data: Path | None = None

    def kept(self, entries: Iterable[CorpusEntry], *, by_word: bool = False) -> list[CorpusEntry]:
        """The entries that a model may learn anything from.

        A held-out synset is dropped in every language and dictionary, and so is an entry that repeats its word and
        definition under another id. Sememes are learned `by_word` from entries that are not aligned with synsets:
        then an entry is dropped if any evaluation row has one of its words.
        """
        entries = list(entries)
        twins = {(entry.words, entry.definition) for entry in entries if entry.definition and entry.id in self.synsets}
        return [
            entry
            for entry in entries
            if entry.id not in self.synsets
            and (entry.words, entry.definition) not in twins
            and not (by_word and any(map(self._has_word, entry.words)))
        ]

    def _has_word(self, word: str) -> bool:
        return simplified(word) in self._chinese_words if has_han(word) else spelling(word) in self._english_words

    def has_term(self, words: Iterable[str]) -> bool:
        """Whether a concept's edges, and any label that was inferred from them, must be kept out."""
        return not self.edges.terms.isdisjoint(map(spelling, words))

    @cached_property
    def synsets(self) -> frozenset[str]:
        """BabelSememe's valid, test and reserved synsets."""
        return held_out_synsets(self.data)

    @cached_property
    def _english_words(self) -> frozenset[str]:
        return frozenset(spelling(word) for synset in self.synsets for word in wordnet(self.data)[synset].words)

    @cached_property
    def _chinese_words(self) -> frozenset[str]:
        entries = [entry for entry in omw("zh", self.data) if entry.id in self.synsets]
        entries += [entry for split in ("valid", "test") for entry in dictionaries.cwn_definitions(split, self.data)]
        if datasets.state("scorp", self.data) == "here":  # it is placed by hand, and no one scores what they lack
            entries += dictionaries.scorp(self.data)
        words = {simplified(word) for entry in entries for word in entry.words if has_han(word)}
        return frozenset(words | {word.rstrip("的地") for word in words})

    @cached_property
    def edges(self) -> Leakage:
        return Leakage(self._terms(), self._pairs())

    def _terms(self) -> frozenset[str]:
        """Those of the taxonomies that were drawn from WordNet."""
        seed, new = hypernymy.expansion(dataset_dir("expansion", self.data))
        golds = [hypernymy.texeval(dataset_dir("texeval", self.data), "science_wn"), seed]
        golds += [
            tree for split in ("dev", "test") for tree in hypernymy.bansal(dataset_dir("bansal", self.data), split)
        ]
        terms = [term for gold in golds for term in gold.terms] + [term for edge in new for term in edge]
        return frozenset(spelling(term.name) for term in terms)

    def _pairs(self) -> frozenset[tuple[str, str]]:
        suite = dataset_dir("hypernymysuite", self.data)
        pairs = [pair for name in hypernymy.SUITE for pair, _ in hypernymy.hypernymysuite(suite, name)]
        pairs += [pair for fold in hypernymy.fd(dataset_dir("fd", self.data)) for pair in fold]
        pairs += [(x.name, y.name) for x, y in hypernymy.texeval(dataset_dir("texeval", self.data), "food").edges]
        pairs += [(entry.words[0], word) for entry, words in taxonomies.new_synsets(self.data) for word in words]
        for name in taxonomies.DEVELOPMENT:
            entries = {entry.id: entry for entry in taxonomies.taxonomy(name, self.data)}
            pairs += [(entry.words[0], entries[id].words[0]) for entry in entries.values() for id in entry.parents]
        return frozenset((spelling(x), spelling(y)) for x, y in pairs)
