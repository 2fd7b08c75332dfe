"""The hierarchy that `grow` makes, and whether trees and parents help each other.

LEXARBOR_DATA=DIR python benchmarks/lexicon_quality.py [hierarchy] [trees_for_parents] [parents_for_trees]
"""

import random
import sys
from collections import defaultdict
from dataclasses import replace
from functools import cache
from statistics import mean

from lexarbor import hierarchy, sememes
from lexarbor.cli.common import print_table
from lexarbor.corpora.hypernymy import bansal, with_glosses
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy.graph import closure
from lexarbor.hierarchy.metrics import ancestor_scores
from lexarbor.lexicon import Lexicon, grow
from lexarbor.lexicon.guiding import tree_guide
from lexarbor.lexicon.placing import trusted
from lexarbor.records import Row
from lexarbor.sememes import corpora, metrics

KINDS = {"one tree": (1, 1), "4 trees mixed": (4, 1), "6 trees, a third of their terms": (6, 1 / 3)}


@cache
def gold_trees(split):
    return with_glosses(bansal(dataset_dir("bansal"), split), corpora.wordnet())


def glossaries(split, size, share):
    """Glossaries of a `share` of the terms of `size` of Bansal's trees, shuffled, as (terms by id, gold ancestors)."""
    trees, rng = gold_trees(split), random.Random(0)
    for start in range(0, len(trees) - size + 1, size):
        nodes = [(n, term) for n in range(start, start + size) for term in trees[n].terms]
        ids = {node: str(number) for number, node in enumerate(rng.sample(nodes, round(share * len(nodes))))}
        pairs = [((n, x), (n, y)) for n in range(start, start + size) for x, y in closure(trees[n].edges)]
        yield {id: term for (_, term), id in ids.items()}, [(ids[x], ids[y]) for x, y in pairs if x in ids and y in ids]


def grown(terms):
    rows = [Row({"id": id, "word": t.name, "definition": t.definition}, "glossary", 1) for id, t in terms.items()]
    grow(lexicon := Lexicon(None, base=False), rows)
    return [(sense.id, parent) for sense in lexicon for parent in sense.parents]


def by_ending(terms):
    """The baseline: a term's parent is the longest other term that ends it."""
    for id, term in terms.items():
        endings = [other for other, t in terms.items() if term.name.endswith(t.name) and t.name != term.name]
        if endings:
            yield id, max(endings, key=lambda other: len(terms[other].name))


def hierarchy_():
    rows = []
    for name, kind in KINDS.items():
        cases = list(glossaries("test", *kind))
        scores = (mean(ancestor_scores(way(terms), gold).f1 for terms, gold in cases) for way in (grown, by_ending))
        rows.append((name, len(cases), *(100 * score for score in scores)))
    print_table(("bansal test, ancestor F1", "glossaries", "grow", "longest ending"), rows, digits=1)


def edge_rules(terms, trees, scorer, alike):
    """Each rule's (score, child, parent) links."""
    every, guided = (
        [(edge.score, edge.child.id, edge.parent.id) for edge in hierarchy.build(terms, scorer=way).edges]
        for way in (scorer, scorer.guided(tree_guide(trees, alike)))
    )
    return {
        "hierarchy build": every,
        "score ≥ 0.4": [link for link in every if link[0] >= 0.4],
        "score × (0.5 + similarity) ≥ 0.25": [
            (score, x, y) for score, x, y in every if score * (0.5 + alike(trees[x], trees[y])) >= 0.25
        ],
        "score ≥ 0.4 if there are many roots": trusted(every, len(terms)),
        "the same, with candidates weighed by similarity (grow)": trusted(guided, len(terms)),
    }


def trees_for_parents():
    lexicon, scorer, scores = (
        Lexicon(None, base=False),
        hierarchy.load(base=False),
        defaultdict(lambda: defaultdict(list)),
    )
    every = [term for tree in gold_trees("dev") for term in tree.terms]
    found = lexicon.predictor.predict([sememes.Entry(term.definition or term.name, term.name) for term in every])
    trees = {term: prediction.tree for term, prediction in zip(every, found, strict=True)}
    for name, kind in KINDS.items():
        for by_id, gold in glossaries("dev", *kind):
            terms = [replace(term, id=id) for id, term in by_id.items()]
            own = {id: trees[term] for id, term in by_id.items()}
            for rule, links in edge_rules(terms, own, scorer, lexicon.tree_similarity).items():
                scores[rule][name].append(ancestor_scores([(x, y) for _, x, y in links], gold).f1)
    rows = [(rule, *(100 * mean(values) for values in by_kind.values())) for rule, by_kind in scores.items()]
    print_table(("bansal dev, ancestor F1", *KINDS), rows, digits=1)


def parents_for_trees():
    """The best case: each synset's true parent is given, and the model may have been trained on that parent."""
    lexicon, synsets = Lexicon(None, base=False), corpora.wordnet()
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
