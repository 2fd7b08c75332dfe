"""Does structure help? Trees against flat sememe sets, on word similarity and on word sense disambiguation.

    LEXARBOR_DATA=DIR python benchmarks/lexicon_structure.py

Chinese words get BabelSememe's trees through the Chinese Open Wordnet ("gold"), or the bundled model's trees for their
CC-CEDICT glosses ("predicted"). Nothing is trained or tuned here.
"""

import json
from collections import Counter, defaultdict

import numpy as np
from scipy.stats import spearmanr

from lexarbor import sememes
from lexarbor.cli.common import print_table
from lexarbor.corpora.judgements import RATED_PAIRS, read_pairs
from lexarbor.datasets import dataset_dir
from lexarbor.errors import DataError
from lexarbor.lexicon.similarity import TreeIndex, TreeSimilarity
from lexarbor.records import read_lines
from lexarbor.sememes import Tree
from lexarbor.sememes.corpora import babelsememe
from lexarbor.sememes.taxonomy import load_taxonomy
from lexarbor.sememes.training.samples import cedict_glosses
from lexarbor.sememes.tree import PLACEHOLDERS

RESAMPLES = 1000


def flat(tree):
    first, *others = sorted(set(tree.labels) - PLACEHOLDERS)
    return Tree(first, tuple(map(Tree, others)))


def measures(predictor):
    """For each way to compare two labels: the measure for trees, and the same with every label counting alike."""
    makers = {
        "embeddings": lambda: TreeSimilarity.from_vectors(*predictor.sememe_vectors()),
        "taxonomy": lambda: TreeSimilarity.from_taxonomy(load_taxonomy()),
        "exact match": lambda: TreeSimilarity([], np.zeros((0, 0))),
    }
    for name, make in makers.items():
        for_sets = make()
        for_sets.decay = for_sets.other_slot = 1
        yield name, ((make(), lambda tree: tree), (for_sets, flat))


def compared(score, trees, sets, groups):
    """Both scores, and a 95% interval for their difference from resampling `groups` of rows."""
    rng, every = np.random.default_rng(0), np.arange(len(trees))
    draws = (np.concatenate([groups[g] for g in rng.integers(len(groups), size=len(groups))]) for _ in range(RESAMPLES))
    low, high = np.percentile([score(trees, rows) - score(sets, rows) for rows in draws], [2.5, 97.5])
    return score(trees, every), score(sets, every), f"{low:+.1f} to {high:+.1f}"


def similarity(name, pairs, lexicon, ways):
    pairs = [(a, b, rating) for a, b, rating in pairs if a in lexicon and b in lexicon]
    ratings = np.array([rating for *_, rating in pairs])
    for labels, both in ways:
        found = (
            np.array([max(alike(view(x), view(y)) for x in lexicon[a] for y in lexicon[b]) for a, b, _ in pairs])
            for alike, view in both
        )
        rows = np.arange(len(pairs))[:, None]
        yield name, len(pairs), labels, *compared(lambda s, at: 100 * spearmanr(s[at], ratings[at])[0], *found, rows)


def disambiguation(gold, ways):
    """Choose the sense most like the sentence's other words, beyond how like it is to words in general.

    The data names a sense by its flat sememes. Its tree is the commonest in BabelSememe with just those.
    """
    shapes = defaultdict(Counter)
    for tree in (tree for trees in gold.values() for tree in trees):
        shapes[frozenset(label.strip('"').rpartition("|")[2] for label in flat(tree).labels)][tree] += 1
    tree_of = {names: counts.most_common(1)[0][0] for names, counts in shapes.items()}
    rows = [json.loads(line) for line in read_lines(dataset_dir("hownet-wsd") / "dataset.jsonl")]
    senses = defaultdict(dict)
    for row in rows:
        row["tree"], row["key"] = tree_of.get(frozenset(row["sense"])), (row["target_word"], row["target_word_pos"])
        if row["tree"]:
            senses[row["key"]][row["tree"]] = None
    total, rows = len(rows), [row for row in rows if row["tree"] and len(senses[row["key"]]) > 1]
    words = {word: n for n, word in enumerate(sorted({w for row in rows for w in row["context"] if w in gold}))}
    starts = np.cumsum([0] + [len(gold[word]) for word in words])[:-1]
    by_target = defaultdict(list)
    for number, row in enumerate(rows):
        by_target[row["target_word"]].append(number)

    def correct(alike, view):
        index = TreeIndex(alike)
        index.add(view(tree) for word in words for tree in gold[word])
        fit = {t: np.maximum.reduceat(index.scores(view(t)), starts) for trees in senses.values() for t in trees}
        for row in rows:
            context, options = [words[word] for word in row["context"] if word in words], list(senses[row["key"]])
            scores = np.array([(fit[tree][context] - fit[tree].mean()).sum() for tree in options])
            best = np.isclose(scores, scores.max())
            yield best[options.index(row["tree"])] / best.sum()

    chance = 100 * np.mean([1 / len(senses[row["key"]]) for row in rows])
    print(f"hownet-wsd: {len(rows):,} of {total:,} sentences, {len(by_target)} words; chance is {chance:.1f}")
    for labels, both in ways:
        found = (np.array(list(correct(*way))) for way in both)
        scores = compared(lambda s, at: 100 * s[at].mean(), *found, list(by_target.values()))
        yield "hownet-wsd, gold", len(rows), labels, *scores


def main():
    predictor, folder = sememes.load(), dataset_dir("similarity")
    ways = list(measures(predictor))
    sets = {name: read_pairs(folder / RATED_PAIRS[name]) for name in ("wordsim-240", "polysemous")}
    trees = {example.entry.id: example.tree for split in ("train", "valid", "test") for example in babelsememe(split)}
    gold, predicted = defaultdict(list), defaultdict(list)
    for line in read_lines(dataset_dir("chinese-open-wordnet") / "wn-data-cmn.tab"):
        if (fields := line.split("\t"))[0] in trees:
            gold[fields[2].partition("+")[0]].append(trees[fields[0]])
    wanted = {word for pairs in sets.values() for pair in pairs for word in pair[:2]}
    glosses = [(word, gloss) for word, texts in cedict_glosses(None) if word in wanted for gloss in texts]
    for (word, _), result in zip(glosses, predictor.predict([sememes.Entry(g) for _, g in glosses]), strict=True):
        if not isinstance(result, DataError):
            predicted[word].append(result.tree)

    table = [
        row
        for name, pairs in sets.items()
        for kind, lexicon in (("gold", gold), ("predicted", predicted))
        for row in similarity(f"{name}, {kind}", pairs, lexicon, ways)
    ]
    table += disambiguation(gold, ways)
    print_table(("data", "rows", "labels by", "trees", "flat sets", "95% of the difference"), table, digits=1)


if __name__ == "__main__":
    main()
