"""What a model learns from: trees, and the flat sememe sets of public Chinese resources."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexarbor.corpora import dictionaries
from lexarbor.corpora.heldout import HeldOut
from lexarbor.corpora.omw import omw
from lexarbor.sememes.corpora import babelsememe, synset_entry
from lexarbor.sememes.entries import Entry, Example
from lexarbor.sememes.tree import PLACEHOLDERS, Tree, chinese_name, chinese_names


@dataclass(frozen=True, slots=True)
class Sample:
    entry: Entry
    labels: tuple[str, ...]
    """None for a text that means nothing: the classifiers then learn to favour no class."""
    tree: Tree | None = None
    share: float = 1.0
    """The chance of being drawn in an epoch."""
    weight: float = 1.0


def from_examples(examples: Iterable[Example], share: float = 1.0, weight: float = 1.0) -> list[Sample]:
    return [Sample(e.entry, tuple(e.tree.labels), e.tree, share, weight) for e in examples]


class FlatLabels:
    """Turns a set of bare Chinese sememe names into labels, and into a tree if a known one has just those nodes."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        labels = Counter(label for tree in trees for label in tree.labels if label not in PLACEHOLDERS)
        self.labels = {chinese_name(label): label for label, _ in reversed(labels.most_common())}
        self.trees = {chinese_names(tree): tree for tree, _ in reversed(Counter(trees).most_common())}

    def samples(self, rows: Iterable[tuple[Entry, frozenset[str]]], share: float, weight: float) -> list[Sample]:
        samples = []
        for entry, names in rows:
            tree = self.trees.get(names)
            if labels := tree.labels if tree else [self.labels[name] for name in sorted(names) if name in self.labels]:
                samples.append(Sample(entry, tuple(labels), tree, share, weight))
        return samples


def hownet_words(data: Path | None) -> dict[str, frozenset[str]]:
    """Flat sememes of Chinese words."""
    words = {entry.words[0]: entry.sememes for entry in HeldOut(data).kept(dictionaries.hownet(data), by_word=True)}
    # HowNet lists most single characters as "a Chinese character", which says nothing of what they mean.
    return {word: names for word, names in words.items() if not (len(word) == 1 and "文字" in names)}


_NOT_A_GLOSS = re.compile(r"variant of|^see |^CL:|^surname |abbr\. for|also written|pr\. |^used in|[^\x00-\u024f]")


def cedict_glosses(data: Path | None) -> Iterator[tuple[str, list[str]]]:
    for word, _, glosses in dictionaries.cedict(data):
        if kept := [gloss for gloss in glosses if not _NOT_A_GLOSS.search(gloss)]:
            yield word, kept


def english_extras(data: Path | None, share: float) -> list[Sample]:
    """CC-CEDICT's English glosses with the sememes of the Chinese words that they explain."""
    words = hownet_words(data)
    flat = FlatLabels([example.tree for example in babelsememe("train", data)])
    rows = []
    for word, glosses in cedict_glosses(data):
        if words.get(word) in flat.trees and len(glosses) <= 4:  # otherwise it has several senses
            verb = glosses[0].startswith("to ")
            glosses = [part.removeprefix("to ") for gloss in glosses for part in gloss.split("; ")]
            terms = [gloss for gloss in glosses if len(gloss.split()) <= 2 and "(" not in gloss]
            entry = Entry("; ".join(glosses), pos="v" * verb)
            if terms == glosses:
                entry = Entry("", ", ".join(terms), entry.pos)
            rows.append((entry, words[word]))
    return flat.samples(rows, share, 0.7)


def chinese_samples(data: Path | None) -> list[Sample]:
    """Chinese has no definitions with trees. A multilingual encoder learns from English ones, from Chinese
    definitions with flat sememes, and from Chinese words."""
    train = babelsememe("train", data)
    flat = FlatLabels([example.tree for example in train])
    trees = {example.entry.id: example.tree for example in train}
    held_out = HeldOut(data)
    synsets = [entry for entry in held_out.kept(omw("zh", data)) if entry.id in trees]
    lemmas = [Example(Entry("", word, entry.pos), trees[entry.id]) for entry in synsets for word in entry.words]
    words = [(Entry("", word), names) for word, names in hownet_words(data).items()]
    entries = held_out.kept(dictionaries.cwn_definitions("train", data), by_word=True)
    defined = flat.samples(((synset_entry(entry), entry.sememes) for entry in entries), 1.0, 1.0)
    senses = Counter(sample.entry.word for sample in defined)
    return [
        *from_examples(train, share=0.4),
        *from_examples(lemmas, share=0.25),
        # All the definitions of a word there have one sense's sememes, so the more it has, the more are wrong.
        *(replace(sample, share=senses[sample.entry.word] ** -0.5) for sample in defined),
        *flat.samples(words, 0.6, 0.7),
    ]
