"""The hierarchy that `grow` makes, and whether trees and parents help each other.

LEXARBOR_DATA=DIR python benchmarks/lexicon_quality.py [hierarchy] [trees_for_parents] [parents_for_trees]
"""

import random
import sys
from statistics import mean

from lexarbor import hierarchy, sememes
from lexarbor.cli.common import print_table
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy.benchmarks import bansal, with_glosses
from lexarbor.hierarchy.metrics import ancestor_scores
from lexarbor.lexicon import Lexicon, grow
from lexarbor.records import Row
from lexarbor.sememes import corpora, metrics

MIXED = 4


def glossaries(split, size):
    """Glossaries of `size` of Bansal's trees each, shuffled, as (terms by id, gold edges)."""
    trees, rng = with_glosses(bansal(dataset_dir("bansal"), split), corpora.wordnet()), random.Random(0)
    for start in range(0, len(trees) - size + 1, size):
        nodes = [(n, term) for n in range(start, start + size) for term in trees[n].terms]
        ids = {node: str(number) for number, node in enumerate(rng.sample(nodes, len(nodes)))}
        edges = [(ids[n, x], ids[n, y]) for n in range(start, start + size) for x, y in trees[n].edges]
        yield {id: term for (_, term), id in ids.items()}, edges


def grown(terms):
    rows = [Row({"id": id, "word": t.name, "definition": t.definition}, "glossary", 1) for id, t in terms.items()]
    grow(lexicon := Lexicon(None), rows)
    return [(sense.id, parent) for sense in lexicon for parent in sense.parents]


def by_ending(terms):
    """The baseline: a term's parent is the longest other term that ends it."""
    for id, term in terms.items():
        endings = [other for other, t in terms.items() if term.name.endswith(t.name) and t.name != term.name]
        if endings:
            yield id, max(endings, key=lambda other: len(terms[other].name))


def hierarchy_():
    rows = []
    for name, size in (("one tree", 1), (f"{MIXED} trees mixed", MIXED)):
        cases = list(glossaries("test", size))
        scores = (mean(ancestor_scores(way(terms), gold).f1 for terms, gold in cases) for way in (grown, by_ending))
        rows.append((name, len(cases), *(100 * score for score in scores)))
    print_table(("bansal test, ancestor F1", "glossaries", "grow", "longest ending"), rows, digits=1)


def trees_for_parents():
    """An edge is kept by its score alone, or by its score and how alike its two ends' predicted trees are."""
    lexicon, table = Lexicon(None), {}
    rules = {"every edge": lambda score, alike: True}
    rules |= {f"score ≥ {bar}": lambda score, alike, bar=bar: score >= bar for bar in (0.05, 0.1, 0.2)}
    for bar in (0.1, 0.2, 0.3):
        rules[f"score × (0.5 + similarity) ≥ {bar}"] = lambda score, alike, bar=bar: score * (0.5 + alike) >= bar
        rules[f"score ≥ {bar + 0.1:.1f}, or similarity ≥ 0.4"] = lambda s, alike, bar=bar: (
            s >= bar + 0.1 or alike >= 0.4
        )
    for size in (1, MIXED):
        scores = {rule: [] for rule in rules}
        for terms, gold in glossaries("dev", size):
            found = lexicon.predictor.predict([sememes.Entry(t.definition or t.name, t.name) for t in terms.values()])
            trees = {id: prediction.tree for id, prediction in zip(terms, found, strict=True)}
            built = hierarchy.build(hierarchy.Term(t.name, t.definition, id) for id, t in terms.items())
            edges = {
                (e.child.id, e.parent.id): (e.score, lexicon.tree_similarity(trees[e.child.id], trees[e.parent.id]))
                for e in built.edges
            }
            for name, rule in rules.items():
                scores[name].append(ancestor_scores([edge for edge in edges if rule(*edges[edge])], gold).f1)
        for name in rules:
            table.setdefault(name, []).append(100 * mean(scores[name]))
    rows = [(name, *values) for name, values in table.items()]
    print_table(("bansal dev, ancestor F1", "one tree", f"{MIXED} trees mixed"), rows, digits=1)


def parents_for_trees():
    """The best case: each synset's true parent is given, and the model may have been trained on that parent."""
    lexicon, synsets = Lexicon(None), corpora.wordnet()
    valid = [example for example in corpora.babelsememe("valid") if synsets[example.entry.id].hypernyms]
    above = [corpora.synset_entry(synsets[synsets[example.entry.id].hypernyms[0]]) for example in valid]
    parents, own = lexicon.predictor.predict(above), lexicon.predictor.predict([e.entry for e in valid], top=5)
    named = [
        sememes.Entry(f"{e.entry.definition}; a kind of {parent.words[0]}", e.entry.word, e.entry.pos)
        for e, parent in zip(valid, above, strict=True)
    ]

    def reranked(weight):
        for best, parent in zip(own, parents, strict=True):
            options = (best, *best.alternatives)
            yield max(options, key=lambda p: p.confidence + weight * lexicon.tree_similarity(p.tree, parent.tree))

    ways = {"no parent": own, "the parent's word added to the definition": lexicon.predictor.predict(named)}
    ways |= {f"five best reranked by the parent's tree, weight {w}": reranked(w) for w in (0.05, 0.15, 0.4)}
    ways["the parent's tree where it is more confident"] = [
        max(pair, key=lambda p: p.confidence) for pair in zip(own, parents, strict=True)
    ]
    rows = [
        (name, 100 * mean(metrics.strict(p.tree, e.tree) for p, e in zip(found, valid, strict=True)))
        for name, found in ways.items()
    ]
    print_table((f"{len(valid):,} validation synsets with a hypernym", "Strict-F1"), rows, digits=1)


if __name__ == "__main__":
    parts = {"hierarchy": hierarchy_, "trees_for_parents": trees_for_parents, "parents_for_trees": parents_for_trees}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
