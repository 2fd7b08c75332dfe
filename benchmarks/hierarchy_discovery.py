"""`discover` on SemEval-2018 task 9's training and trial terms, Fu et al.'s pairs, and nouns newer than WordNet 3.0.

    LEXARBOR_DATA=DIR python benchmarks/hierarchy_discovery.py [MODEL] [--terms N]

The rule answers with WordNet's hypernyms of the term's first sense, or else with its head or its genus.
"""

import argparse

import numpy as np

from lexarbor import base
from lexarbor.cli.common import print_table
from lexarbor.corpora import hypernymy, taxonomies
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy import Term, discover, load
from lexarbor.hierarchy.genus import plainest
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.protocol import ANSWERS
from lexarbor.hierarchy.terms import spelling
from lexarbor.records import read_lines

SEMEVAL = {"english": "en", "medical": "en", "music": "en", "spanish": "es", "italian": "it"}


def questions():
    """Each set's terms, with their right answers."""
    sets = {}
    for name, language in SEMEVAL.items():
        files = (dataset_dir("discovery") / f"{name}.{part}.tsv" for part in ("training", "trial"))
        rows = (line.split("\t") for file in files for line in read_lines(file) if line)
        sets[name] = [(Term(term, language=language), gold) for term, _, *gold in rows]
    true = (pair for fold in hypernymy.fd(dataset_dir("fd")) for pair, yes in fold.items() if yes)
    sets["chinese (fd)"] = [(Term(term, language="zh"), gold) for term, gold in parents_of(true).items()]
    new = taxonomies.new_synsets(None)
    sets["new synsets"] = [(Term(entry.words[0], entry.definition, language="en"), gold) for entry, gold in new]
    sets["new synsets, no definitions"] = [(Term(entry.words[0], language="en"), gold) for entry, gold in new]
    return sets


def by_rule(term):
    lexicon, names = base.load(), plainest(term)
    own = [] if term.definition else [term.name]
    for name in (*own, *names) if term.language == "en" else ():
        if rows := [sense.row for sense in lexicon.lookup(name, "n")[:1]]:
            names = [name] * (name != term.name)
            while rows := [above for row in rows for above in lexicon.hypernyms(row)]:
                names += [lexicon.words(row)[0] for row in rows]
            break
    return list(dict.fromkeys(names))[:ANSWERS]


def scores(answers, items):
    """MRR, and how often the first answer is right."""
    ranks = [
        next((1 / rank for rank, name in enumerate(names, 1) if spelling(name) in set(map(spelling, gold))), 0)
        for names, (_, gold) in zip(answers, items, strict=True)
    ]
    return 100 * float(np.mean(ranks)), 100 * float(np.mean(np.equal(ranks, 1)))


def report(scorer, most=None):
    rows = []
    for name, items in questions().items():
        items = items[:: 1 + len(items) // most] if most else items
        terms = [term for term, _ in items]
        found = [getattr(one, "hypernyms", []) for one in discover(terms, scorer=scorer)]
        rows.append([name, len(items), *scores(map(by_rule, terms), items), *scores(found, items)])
    print_table(["set", "terms", "rule, MRR", "rule, first", "discover, MRR", "discover, first"], rows, digits=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?")
    parser.add_argument("--terms", type=int, help="at most so many a set")
    options = parser.parse_args()
    report(load(options.model), options.terms)
