"""The public is-a benchmarks, as terms, edges and labelled pairs."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from lexarbor.terms import Term
from lexarbor.wordnet import Synset

SUITE = ("bless", "eval", "leds", "shwartz", "wbless")
_BANSAL = {"train": "train533", "dev": "dev114", "test": "test114"}

Pair = tuple[str, str]
Labelled = dict[Pair, bool]


@dataclass(frozen=True)
class Gold:
    terms: list[Term]
    edges: list[tuple[Term, Term]]
    """(child, parent)"""


def _table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def bansal(folder: Path, split: str) -> list[Gold]:
    """Bansal et al.'s WordNet subtrees. A name may recur in a tree, so each node has an id."""
    trees = []
    for (line,) in _table(folder / f"wn-bo-trees-4-11-50-{_BANSAL[split]}.ptb"):
        tree, path, opened = Gold([], []), list[Term](), False
        for token in re.findall(r"[()]|[^\s()]+", line):
            if token == ")":
                path.pop()
            elif token != "(":
                term = Term(token.replace("_$_", " "), id=str(len(tree.terms)))
                tree.terms.append(term)
                tree.edges.extend((term, parent) for parent in path[-1:])
                path += [term] * opened
            opened = token == "("
        trees.append(tree)
    return trees


def with_glosses(trees: list[Gold], wordnet: dict[str, Synset]) -> list[Gold]:
    """The trees with each node's WordNet definition, from the senses that explain most of the tree's edges."""
    senses: dict[str, list[Synset]] = {}
    for synset in wordnet.values():
        if synset.pos == "n":
            senses.setdefault(synset.words[0], []).append(synset)

    def fit(tree: Gold, term: Term, sense: Synset) -> dict[Term, Synset]:
        found = {term: sense}
        for child in (child for child, parent in tree.edges if parent == term):
            options = [fit(tree, child, s) for s in senses.get(child.name, []) if sense.id in s.hypernyms]
            found |= max([{}, *options], key=lambda option: len(option))
        return found

    result = []
    for tree in trees:
        root = tree.terms[0]
        found = max((fit(tree, root, sense) for sense in senses.get(root.name, [])), key=len, default={})
        new = {t: Term(t.name, found[t].definition if t in found else "", t.id) for t in tree.terms}
        result.append(Gold(list(new.values()), [(new[child], new[parent]) for child, parent in tree.edges]))
    return result


def texeval(folder: Path, domain: str) -> Gold:
    terms = [Term(row[1]) for row in _table(folder / f"{domain}.terms")]
    return Gold(terms, [(Term(row[1]), Term(row[2])) for row in _table(folder / f"{domain}.taxo")])


def expansion(folder: Path, definitions: bool = True) -> tuple[Gold, list[tuple[Term, Term]]]:
    """The seed taxonomy, and each new term with its parent."""
    texts = json.loads((folder / "dic.json").read_text(encoding="utf-8")) if definitions else {}

    def term(name: str) -> Term:
        return Term(name, texts.get(name, [""])[0])

    edges = [(term(child), term(parent)) for parent, child in _table(folder / "science_train.taxo")]
    new = zip(_table(folder / "science_eval.terms"), _table(folder / "science_eval.gt"), strict=True)
    return Gold(sorted({t for edge in edges for t in edge}), edges), [(term(t), term(p)) for (t,), (p,) in new]


def fd(folder: Path) -> list[Labelled]:
    """Fu et al.'s pairs in five folds. A pair that the files repeat stays only in the first fold that has it."""
    folds: list[Labelled] = []
    for number in range(5):
        rows = _table(folder / f"partition{number}.txt")
        folds.append({(x, y): label == "1" for x, y, label in rows if not any((x, y) in fold for fold in folds)})
    return folds


def hypernymysuite(folder: Path, name: str, fold: str | None = None) -> list[tuple[Pair, bool]]:
    """One set's `val` or `test` fold, or both. Its repeated rows stay, as in its own evaluation."""
    _, *rows = _table(folder / f"{name}.tsv")
    return [((row[0], row[1]), row[2] == "True") for row in rows if fold in (None, row[-1])]
