"""Model-labelled trees for the synsets that have none, and for long, technical definitions.

The labeller knows more than a model that is in use does: each concept's classes, and the gold trees around it, and
what HowNet says of its Chinese words.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lexarbor.corpora.omw import omw
from lexarbor.corpora.wordnet import wordnet
from lexarbor.errors import DataError
from lexarbor.records import read_rows, write_rows
from lexarbor.sememes import Entry, Example, Prediction, Predictor, Tree, parse_tree
from lexarbor.sememes.api import open_model
from lexarbor.sememes.corpora import babelsememe, synset_entry
from lexarbor.sememes.metrics import f1
from lexarbor.sememes.training.samples import FlatLabels, Sample, hownet_words
from lexarbor.wordnet import Synset
from recipes.material import Material
from recipes.trees import with_classes

log = logging.getLogger(__name__)

TITLES_A_CLASS = 15
"""Most of an encyclopaedia is villages, films and footballers."""
LEAST_CONFIDENCE, HOWNET_CONFIDENCE = 0.3, 0.75
SYNSET_SHARE, TECHNICAL_SHARE = 0.5, 0.7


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


def _likest(votes: Counter[Tree], predicted: Prediction) -> Prediction:
    """On the valid split such a tree scores 76, where the network's own scores 62."""
    tree = max(votes, key=lambda tree: votes[tree] ** 0.5 * (0.15 + f1(set(tree.labels), set(predicted.tree.labels))))
    return Prediction(tree, max(HOWNET_CONFIDENCE, predicted.confidence * (tree == predicted.tree)))


def write_labels(path: Path, model: Path, material: Material) -> None:
    gold = babelsememe("train", material.data)
    links = {id: synset for id, synset in wordnet(material.data).items() if id in material.synsets}
    for entry in material.other_concepts():
        links[entry.id] = Synset(entry.id, entry.words, entry.definition, tuple(("@", id) for id in entry.parents))
    predictor = Predictor(*open_model(model), gold, links)
    entries = [with_classes(material, entry) for entry in unlabelled(material, gold).values()]
    translated = hownet_trees(material, gold)

    def rows() -> Iterator[dict[str, object]]:
        for entry, found in zip(entries, predictor.predict(entries), strict=True):
            if not isinstance(found, DataError):
                found = _likest(translated[entry.id], found) if entry.id in translated else found
                yield {"id": entry.id, "kdml": found.kdml, "confidence": found.confidence}

    log.info("labelled %d of %d concepts", write_rows(path, rows()), len(entries))


def labelled_samples(path: Path, material: Material, gold: list[Example]) -> list[Sample]:
    """A label weighs as much as it is likely to be right."""
    entries, samples = unlabelled(material, gold), []
    for row in read_rows(path):
        if (entry := entries.get(row.text("id"))) and (confidence := row.values["confidence"]) >= LEAST_CONFIDENCE:
            tree, share = (
                parse_tree(row.text("kdml")),
                SYNSET_SHARE if entry.id in material.synsets else TECHNICAL_SHARE,
            )
            samples.append(Sample(entry, tuple(tree.labels), tree, share, confidence))
    return samples
