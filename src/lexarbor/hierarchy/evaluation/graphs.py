"""`build` and `attach` against known taxonomies, each beside the rules that need no model."""

from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np

from lexarbor.corpora import hypernymy
from lexarbor.corpora.wordnet import wordnet_folder
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy.attaching import Taxonomy
from lexarbor.hierarchy.building import build
from lexarbor.hierarchy.evaluation import Table
from lexarbor.hierarchy.graph import closure
from lexarbor.hierarchy.metrics import ancestor_scores, overlap
from lexarbor.hierarchy.protocol import PairScorer, TermPair
from lexarbor.hierarchy.terms import Term, spelling
from lexarbor.records import StrPath
from lexarbor.wordnet import read_wordnet

Builder = Callable[[list[Term]], list[TermPair]]
MEMORY = "remembered hypernyms"


def head_word(term: Term, names: Mapping[str, Term]) -> Term | None:
    """The longest other term that ends this one."""
    name = spelling(term.name)
    return next((names[name[i:]] for i in range(1, len(name)) if name[i:] in names), None)


def head_word_edges(terms: list[Term]) -> list[TermPair]:
    names = {spelling(term.name): term for term in terms}
    return [(term, parent) for term in terms if (parent := head_word(term, names))]


def whole_word_edges(terms: list[Term]) -> list[TermPair]:
    """Only those in which the parent is whole words: "nuclear physics", but not "astrophysics"."""
    return [(x, y) for x, y in head_word_edges(terms) if spelling(x.name).endswith(f" {spelling(y.name)}")]


def remembered(counts: Counter[str]) -> Builder:
    """Everything goes under the term that was most often a hypernym in training."""

    def edges(terms: list[Term]) -> list[TermPair]:
        top = max(sorted(terms), key=lambda term: counts[spelling(term.name)])
        return [(term, top) for term in terms if term != top]

    return edges


def _builder(scorer: PairScorer, tree: bool) -> Builder:
    return lambda terms: [(edge.child, edge.parent) for edge in build(terms, tree=tree, scorer=scorer).edges]


def bansal(scorer: PairScorer, data: StrPath | None = None, split: str = "test") -> Table:
    folder = dataset_dir("bansal", data)
    plain = hypernymy.bansal(folder, split)
    defined = hypernymy.with_glosses(plain, read_wordnet(wordnet_folder(data)))
    counts = Counter(spelling(y.name) for tree in hypernymy.bansal(folder, "train") for _, y in closure(tree.edges))
    runs = [(MEMORY, remembered(counts), plain), ("head word", head_word_edges, plain)]
    for inputs, trees in (("terms only", plain), ("with definitions", defined)):
        runs += [(f"build{' --tree' * tree}, {inputs}", _builder(scorer, tree), trees) for tree in (True, False)]
    table = Table(f"bansal {split}: ancestors, averaged over {len(plain)} trees", ["method", "P", "R", "F1"], [])
    for name, method, trees in runs:
        scores = [ancestor_scores(method(tree.terms), tree.edges) for tree in trees]
        table.rows.append([name, *(100 * np.mean(scores, 0)).tolist()])
    return table


def texeval(scorer: PairScorer, data: StrPath | None = None) -> Table:
    wordnet = read_wordnet(wordnet_folder(data))
    counts = Counter(spelling(wordnet[key].words[0]) for synset in wordnet.values() for key in synset.hypernyms)
    methods = {MEMORY: remembered(counts), "head word, whole words": whole_word_edges, "head word": head_word_edges}
    methods |= {"build": _builder(scorer, False), "build --tree": _builder(scorer, True)}
    table = Table("texeval: edges", ["domain", "method", "P", "R", "F1"], [])
    for domain in ("food", "science_wn"):
        gold = hypernymy.texeval(dataset_dir("texeval", data), domain)
        for name, method in methods.items():
            table.rows.append([domain, name, *(100 * x for x in overlap(set(method(gold.terms)), set(gold.edges)))])
    return table


def expansion(scorer: PairScorer, data: StrPath | None = None) -> Table:
    folder = dataset_dir("expansion", data)
    seed, new = hypernymy.expansion(folder, definitions=False)
    table = Table(f"expansion: the parents of {len(new)} new terms", ["method", "accuracy", "in the top 5"], [])
    commonest = Counter(parent for _, parent in seed.edges).most_common(1)[0][0]
    names = {spelling(term.name): term for term in seed.terms}
    for name, guess in ((MEMORY, lambda _: commonest), ("head word", lambda term: head_word(term, names))):
        table.rows.append([name, 100 * float(np.mean([guess(term) == parent for term, parent in new])), None])
    for inputs, defined in (("terms only", False), ("with definitions", True)):
        seed, new = hypernymy.expansion(folder, defined)
        places = zip(Taxonomy(seed.edges, scorer=scorer).attach([term for term, _ in new]), new, strict=True)
        hits = [(place.parent == parent, parent in dict(place.candidates)) for place, (_, parent) in places]
        table.rows.append([f"attach, {inputs}", *(100 * np.mean(hits, 0)).tolist()])
    return table
