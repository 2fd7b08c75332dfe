"""`build`, `attach` and `missing` on the development data, beside rules that need no model.

    LEXARBOR_DATA=DIR python benchmarks/hierarchy_taxonomies.py [MODEL ...] [--folds 5]

With no MODEL it scores the bundled one. The data are Bansal et al.'s development trees and `taxonomies/dev`.
"""

import argparse
import re
from collections import Counter
from functools import cache, partial

import numpy as np

from lexarbor.cli.common import print_table
from lexarbor.corpora import hypernymy, taxonomies
from lexarbor.corpora.hypernymy import Gold
from lexarbor.corpora.wordnet import wordnet
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy import Taxonomy, Term, build, load, missing
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.metrics import ancestor_scores, overlap
from lexarbor.hierarchy.terms import gloss, spelling

FOLDS, BINS, LONGEST_NAME = 5, 10, 8
OPENING = r"(?:an? |the )?(.*?)(?:[,.;]| (?:that|which|of|in|for|with|to|whose|where|used|by|on|from) |$)"


@cache
def bansal() -> dict[str, list[Gold]]:
    trees = hypernymy.bansal(dataset_dir("bansal"), "dev")
    return {"terms": trees, "definitions": hypernymy.with_glosses(trees, wordnet(None))}


@cache
def real(name: str) -> Gold:
    entries = taxonomies.taxonomy(name)
    terms = {entry.id: Term(entry.words[0], entry.definition, entry.id) for entry in entries}
    return Gold(list(terms.values()), [(terms[e.id], terms[parent]) for e in entries for parent in e.parents])


def by_rule(terms, pool):
    """The term of `pool` that the definition names first, or else the longest one that ends this term."""

    def words(text):
        return tuple(re.findall(r"\w+", text))

    names = {words(spelling(term.name)): term for term in pool}
    for term in terms:
        name, text = words(spelling(term.name)), words(gloss(spelling(term.name), term.definition))
        named = (text[i : i + size] for i in range(len(text)) for size in range(LONGEST_NAME, 0, -1))
        phrases = (*named, *(name[i:] for i in range(1, len(name))))
        yield next((names[phrase] for phrase in phrases if phrase in names and phrase != name), None)


def held_out_leaves(gold, folds):
    """Each fifth of the leaves in turn, with the edges and terms that remain."""
    leaves = sorted({child for child, _ in gold.edges} - {parent for _, parent in gold.edges})
    order = np.random.default_rng(0).permutation(len(leaves))
    for fold in range(folds):
        new = dict.fromkeys(leaves[i] for i in order[fold::FOLDS])
        yield list(new), [edge for edge in gold.edges if edge[0] not in new], [t for t in gold.terms if t not in new]


def attach_accuracy(gold, folds, choose):
    parents = parents_of(gold.edges)
    hits = [
        parent in parents[term]
        for new, edges, old in held_out_leaves(gold, folds)
        for term, parent in zip(new, choose(new, edges, old), strict=True)
    ]
    return 100 * float(np.mean(hits))


def calibration_gap(scores, right):
    """The gap between score and precision in each of ten bins, as a mean over edges."""
    bins = (np.array(scores) * BINS).astype(int).clip(max=BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(scores, right))).sum() / len(scores))


def bansal_scores(scorer):
    def f1(gold, tree):
        edges = build(gold.terms, tree=tree, scorer=scorer).edges
        return 100 * ancestor_scores([(edge.child, edge.parent) for edge in edges], gold.edges).f1

    return [float(np.mean([f1(gold, tree) for gold in golds])) for golds in bansal().values() for tree in (False, True)]


def synonym_scores(scorer):
    """Precision and recall, with every fifth term of the defined trees listed again, bare, by another name."""
    names = {synset.definition: synset.words for synset in wordnet(None).values()}
    found, true = set(), set()
    for number, gold in enumerate(bansal()["definitions"]):
        listed = {spelling(term.name) for term in gold.terms}
        others = ((term, word) for term in gold.terms[::5] for word in names.get(term.definition, ())[::-1])
        twins = {term: Term(word) for term, word in others if spelling(word) not in listed}
        true |= {(number, frozenset(pair)) for pair in twins.items()}
        built = build([*gold.terms, *twins.values()], scorer=scorer)
        found |= {(number, frozenset((x, y))) for x, y, _ in built.synonyms}
    scores = overlap(found, true)
    return 100 * scores.precision, 100 * scores.recall


def leaves_of(gold):
    return sorted(set(gold.terms) - {parent for _, parent in gold.edges})


def false_parents(scorer, gold):
    """The share of the leaves that get a parent when they are listed alone, and so have none."""
    leaves = leaves_of(gold)
    return 100 * len({edge.child for edge in build(leaves, scorer=scorer).edges}) / len(leaves)


def build_scores(scorer, gold):
    """F1 of direct edges, and the calibration gap in points."""
    found = {(edge.child, edge.parent): edge.score for edge in build(gold.terms, scorer=scorer).edges}
    true = set(gold.edges)
    gap = calibration_gap(list(found.values()), [pair in true for pair in found])
    return 100 * overlap(set(found), true).f1, 100 * gap


def attach_score(scorer, gold, folds):
    def choose(new, edges, old):
        return [place.parent for place in Taxonomy(edges, old, scorer).attach(new)]

    return attach_accuracy(gold, folds, choose)


def without_classes(gold, seed):
    """The terms less a third of the classes with three children or more, and those classes' names."""
    classes = sorted(term for term, count in Counter(parent for _, parent in gold.edges).items() if count >= 3)
    taken = {classes[i] for i in np.random.default_rng(seed).permutation(len(classes))[: len(classes) // 3]}
    return [term for term in gold.terms if term not in taken], {spelling(term.name) for term in taken}


def by_counting(terms):
    """The commonest phrases that end terms or open definitions."""
    counts, listed = Counter(), {spelling(term.name) for term in terms}
    for term in terms:
        words = spelling(term.name).split()
        opening = re.match(OPENING, gloss(spelling(term.name), term.definition))[1]
        counts.update({opening, *(" ".join(words[i:]) for i in range(1, len(words)))} - listed - {""})
    return [name for name, _ in counts.most_common()]


def proposed(scorer, terms):
    return [found.term.name for found in missing(terms, scorer=scorer)]


def missing_recall(gold, draws, propose):
    """The share of the classes taken out that are among twice as many proposals."""
    lists = [without_classes(gold, seed) for seed in range(draws)]
    return 100 * float(
        np.mean([len(names & set(propose(terms)[: 2 * len(names)])) / len(names) for terms, names in lists])
    )


def report(models, folds=FOLDS):
    scorers, alone = ({name: load(model, base=base) for name, model in models.items()} for base in (True, False))
    golds = [real(name) for name in taxonomies.DEVELOPMENT]
    header = ["Bansal dev, ancestor F1, --no-base", "terms", "terms, --tree", "definitions", "definitions, --tree"]
    print_table(header, [[name, *bansal_scores(scorer)] for name, scorer in alone.items()], digits=1)
    header = ["Bansal dev, synonyms, --no-base", "precision", "recall"]
    print_table(header, [[name, *synonym_scores(scorer)] for name, scorer in alone.items()], digits=1)
    ruled = [zip(gold.terms, by_rule(gold.terms, gold.terms), strict=True) for gold in golds]
    f1s = [100 * overlap({e for e in edges if e[1]}, set(g.edges)).f1 for edges, g in zip(ruled, golds, strict=True)]
    rows = {
        "build F1, rule": f1s,
        "attach accuracy, rule": [attach_accuracy(g, folds, lambda new, _, old: by_rule(new, old)) for g in golds],
        "false parents, rule": [100 * np.mean([bool(x) for x in by_rule(*[leaves_of(g)] * 2)]) for g in golds],
        "missing recall, rule": [missing_recall(gold, folds, by_counting) for gold in golds],
    }
    for name, scorer in scorers.items():
        rows[f"build F1, {name}"], rows[f"build gap, {name}"] = zip(
            *(build_scores(scorer, g) for g in golds), strict=True
        )
        rows[f"false parents, {name}"] = [false_parents(scorer, gold) for gold in golds]
        rows[f"attach accuracy, {name}"] = [attach_score(scorer, gold, folds) for gold in golds]
        rows[f"missing recall, {name}"] = [missing_recall(g, folds, partial(proposed, scorer)) for g in golds]
    table = [[name, *values, float(np.mean(values))] for name, values in sorted(rows.items())]
    print_table(["taxonomies/dev", *taxonomies.DEVELOPMENT, "mean"], table, digits=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["bundled"], metavar="MODEL")
    parser.add_argument(
        "--folds",
        type=int,
        choices=range(1, FOLDS + 1),
        default=FOLDS,
        help="fifths to attach, and draws of missing classes",
    )
    options = parser.parse_args()
    report({name: None if name == "bundled" else name for name in options.models}, options.folds)
