"""Model-labelled trees for the synsets that have none, and for long, technical definitions.

The labeller knows more than a model that is in use does: each concept's classes, and the gold trees around it, and
what HowNet says of its Chinese words.
"""

import logging
import multiprocessing
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import torch

from lexarbor.corpora.omw import omw
from lexarbor.corpora.wordnet import wordnet
from lexarbor.records import read_rows, write_rows
from lexarbor.sememes import Entry, Example, Prediction, Tree, parse_tree
from lexarbor.sememes.corpora import synset_entry
from lexarbor.sememes.engine import Engine, Job
from lexarbor.sememes.known import Known
from lexarbor.sememes.metrics import f1
from lexarbor.sememes.predictor import index_known
from lexarbor.sememes.training.samples import FlatLabels, Sample, hownet_words
from lexarbor.wordnet import Synset
from recipes.material import Material

log = logging.getLogger(__name__)

TITLES_A_CLASS = 25
"""Most of an encyclopaedia is villages, films and footballers."""
LEAST_WEIGHT, MOST_WEIGHT, HOWNET_CONFIDENCE = 0.4, 0.99, 0.75
SYNSET_SHARE, TECHNICAL_SHARE = 0.8, 1.0
MOST_PROCESSES, CHUNK = 12, 2000


def with_classes(entry: Entry, classes: Sequence[str]) -> Entry:
    """The entry as the labeller reads it: `a young dog < dog < canine`."""
    return replace(entry, definition=" < ".join([entry.definition.rstrip("."), *classes]))


def in_wordnet(entry: Entry, synsets: Mapping[str, Synset]) -> Entry:
    """With the classes that all of WordNet gives it. Nothing that is labelled so is trained on."""
    above = [synsets[entry.id]]
    while len(above) < 3 and above[-1].hypernyms:
        above.append(synsets[above[-1].hypernyms[0]])
    return with_classes(entry, [synset.words[0] for synset in above[1:]])


def unlabelled(material: Material, gold: list[Example]) -> dict[str, Entry]:
    """By id. A label is inferred from edges, so a concept whose edges are held out gets none."""
    held_out, labelled = material.held_out, {example.entry.id for example in gold}
    titles = Counter[str]()
    others = []
    for entry in material.other_concepts():
        if entry.id not in material.ontologies:
            titles[entry.parents[0]] += 1
        if entry.definition and (entry.id in material.ontologies or titles[entry.parents[0]] <= TITLES_A_CLASS):
            others.append(entry)
    entries = [*material.synsets.values(), *held_out.kept(others, by_word=True)]
    return {e.id: synset_entry(e) for e in entries if e.id not in labelled and not held_out.has_term(e.words)}


def hownet_trees(material: Material, gold: list[Example]) -> dict[str, Counter[Tree]]:
    """By synset, the gold trees that have just the sememes which HowNet gives one of its Chinese words."""
    words, trees = hownet_words(material.data), FlatLabels([example.tree for example in gold]).trees
    found = {}
    for entry in material.held_out.kept(omw("zh", material.data)):
        names = (words.get(word) or words.get(word.rstrip("的地")) for word in entry.words)
        if votes := Counter(trees[each] for each in names if each in trees):
            found[entry.id] = votes
    return found


def likest(votes: Counter[Tree], predicted: Prediction) -> Prediction:
    """On the valid split such a tree scores 76, where the network's own scores 62."""
    tree = max(votes, key=lambda tree: votes[tree] ** 0.5 * (0.15 + f1(set(tree.labels), set(predicted.tree.labels))))
    return Prediction(tree, max(HOWNET_CONFIDENCE, predicted.confidence * (tree == predicted.tree)))


class Labeller:
    """`annotate` with a teacher's network, on every core. No synset's own gold tree has a vote."""

    def __init__(self, material: Material, gold: list[Example], engine: Callable[[], Engine]) -> None:
        self.material, self.gold, self._engine = material, gold, engine
        self._translated, self._all = hownet_trees(material, gold), wordnet(material.data)
        self._shown = {id: synset for id, synset in self._all.items() if id in material.synsets}
        for entry in material.other_concepts():
            self._shown[entry.id] = Synset(
                entry.id, entry.words, entry.definition, tuple(("@", id) for id in entry.parents)
            )

    @cached_property
    def _parts(self) -> tuple[Engine, Known]:
        known = index_known(engine := self._engine(), self.gold, None, threads=1)
        assert known
        return engine, known

    def rows(self, entries: Sequence[Entry], to_train_on: bool) -> list[dict[str, object]]:
        engine, known = self._parts
        known, chooser = known.within(self._shown if to_train_on else self._all), engine.choosers["wordnet"]

        def label(batch: list[Job]) -> list[dict[str, object]]:
            proposals, rows = engine.propose(batch), list[dict[str, object]]()
            evidence = known.evidence([job.entry for job in batch], proposals, hide_own=True)
            for job, proposal, near in zip(batch, proposals, evidence, strict=True):
                tree, features = chooser.rank(proposal, near.votes(chooser.evidence))[0]
                found, id = Prediction(tree, chooser.confidence(features)), job.entry.id
                found = likest(self._translated[id], found) if to_train_on and id in self._translated else found
                rows.append({"id": id, "kdml": found.kdml, "confidence": found.confidence})
            return rows

        return engine.run([job for job in engine.prepare(entries) if isinstance(job, Job)], label, threads=1)

    def write(self, path: Path) -> None:
        """Every synset's tree, and the other concepts'. `labelled_samples` takes those that may be trained on."""
        material, wanted = self.material, unlabelled(self.material, self.gold)
        parts = {
            True: [with_classes(entry, material.classes(id)) for id, entry in wanted.items()],
            False: [in_wordnet(synset_entry(one), self._all) for id, one in self._all.items() if id not in wanted],
        }
        tasks = [(own[i : i + CHUNK], kind) for kind, own in parts.items() for i in range(0, len(own), CHUNK)]
        processes = min(MOST_PROCESSES, os.cpu_count() or 1)
        with multiprocessing.get_context("fork").Pool(processes, _hire, [self]) as pool:
            rows = [row for found in pool.starmap(_label, tasks, chunksize=1) for row in found]
        log.info("labelled %d concepts", write_rows(path, rows))


_hired: list[Labeller] = []


def _hire(labeller: Labeller) -> None:
    torch.set_num_threads(1)
    _hired.append(labeller)


def _label(entries: Sequence[Entry], to_train_on: bool) -> list[dict[str, object]]:
    return _hired[0].rows(entries, to_train_on)


def labelled_samples(path: Path, material: Material, gold: list[Example]) -> list[Sample]:
    """A label weighs about as much as it is likely to be right."""
    entries, samples, parsed = unlabelled(material, gold), [], cache(parse_tree)
    for row in read_rows(path):
        if entry := entries.get(row.text("id")):
            tree, weight = parsed(row.text("kdml")), min(max(row.values["confidence"], LEAST_WEIGHT), MOST_WEIGHT)
            share = SYNSET_SHARE if entry.id in material.synsets else TECHNICAL_SHARE
            samples.append(Sample(entry, tuple(tree.labels), tree, share, weight))
    return samples
