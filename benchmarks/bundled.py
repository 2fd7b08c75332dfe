"""The bundled lexicon's scores and timings, with baselines from the same run.

    LEXARBOR_DATA=DIR python benchmarks/bundled.py [trees] [predict] [similar] [speed] [--senses DIR]

`similar` needs the `train` extra for its baseline, and `speed` a Unix system.
"""

import argparse
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from measuring import measure
from scipy.stats import spearmanr

from lexarbor import base, sememes, senses
from lexarbor.cli.common import print_table
from lexarbor.corpora import dictionaries
from lexarbor.corpora.judgements import RATED_PAIRS, read_pairs
from lexarbor.datasets import dataset_dir
from lexarbor.lexicon import Lexicon
from lexarbor.sememes import Entry, corpora, metrics
from lexarbor.sememes.tree import chinese_names

LEXICON = [sys.executable, "-m", "lexarbor", "lexicon"]


def score(tree, gold):
    return metrics.f1(chinese_names(tree), gold) if isinstance(gold, frozenset) else metrics.strict(tree, gold)


def summary(found, golds):
    """The mean score, and its mean distance from confidence over ten bins. No tree scores 0."""
    pairs = [
        (p.confidence, score(p.tree, g)) if hasattr(p, "tree") else (0, 0) for p, g in zip(found, golds, strict=True)
    ]
    bins = np.array_split(np.array(sorted(pairs, key=lambda pair: pair[0])), 10)
    return 100 * np.mean([value for _, value in pairs]), float(np.mean([abs(np.diff(b.mean(0))) for b in bins]))


def trees():
    lexicon, rows = Lexicon("bundled"), []
    for split in ("valid", "train"):
        gold = corpora.babelsememe(split)
        found = [lexicon[example.entry.id] for example in gold]
        same = 100 * np.mean([sense.tree == example.tree for sense, example in zip(found, gold, strict=True)])
        rows.append((f"{split} synsets, Strict-F1", len(gold), *summary(found, [e.tree for e in gold]), same))
    words = [(lexicon.senses(entry.words[0]), entry.sememes) for entry in dictionaries.scorp(split="valid")]
    single = [(found[0], gold) for found, gold in words if len(found) == 1 and found[0].id.startswith("cedict")]
    rows.append(("CC-CEDICT senses, set F1", len(single), *summary(*zip(*single, strict=True)), None))
    print_table(("trees of", "rows", "score", "confidence gap", "% the same tree"), rows)


def predict():
    printed, redefined = dictionaries.scorp(split="valid"), corpora.redefined("valid", dictionaries.wiktionary())
    data, helped, alone = base.load(), sememes.load(threads=1), sememes.load(threads=1, base=False)

    def other_senses(entry, _network):
        found = [s.row for s in data.senses(entry.word, entry.pos) if data.id(s.row) != entry.id]
        return [[(data.kdml(row), data.confidence(row)) for row in found]] if found else []

    misled = sememes.load(threads=1)
    misled.word_trees = other_senses
    english, chinese = [e.tree for e in redefined], [e.sememes for e in printed]
    rows = []
    for name, predictor, entries, golds in (
        ("Wiktionary", helped, [e.entry for e in redefined], english),
        ("  with the right sense taken out", misled, [e.entry for e in redefined], english),
        ("  its words alone", helped, [Entry.of_word(e.entry.word) for e in redefined], english),
        ("scorp", helped, [Entry(e.definition, e.words[0]) for e in printed], chinese),
        ("  its words alone", helped, [Entry.of_word(e.words[0]) for e in printed], chinese),
    ):
        cells = []
        for each in (predictor, alone):
            each.predict(entries[:1])
            start, found = time.process_time(), each.predict(entries)
            cells += [*summary(found, golds), round(len(entries) / (time.process_time() - start))]
        rows.append((name, len(entries), *cells))
    print_table(("input", "rows", "score", "gap", "a second", "--no-base", "gap", "a second"), rows)


def encoder_similarity(words):
    """MaxSim of the pretrained multilingual encoder over "word: gloss"."""
    from lexarbor.neural.encoder import load_pretrained
    from lexarbor.sememes.training.start import embed

    texts = defaultdict(list)
    for word, _, glosses in dictionaries.cedict():
        texts[word] += [f"{word}: {gloss}" for gloss in glosses if not gloss.startswith("CL:")]
    encoder = load_pretrained("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    vectors = {word: embed(*encoder, texts[word] or [word]).numpy() for word in words}
    vectors = {word: found / np.linalg.norm(found, axis=1, keepdims=True) for word, found in vectors.items()}
    return lambda one, other: (vectors[one] @ vectors[other].T).max()


def similar(model):
    pairs, lexicon = read_pairs(dataset_dir("similarity") / RATED_PAIRS["wordsim-240"]), Lexicon("bundled")
    ways = {
        "similar bundled": lexicon.similarity,
        "the nearest two trees": partial(Lexicon._similarity, lexicon),
        "the multilingual encoder": encoder_similarity({word for pair in pairs for word in pair[:2]}),
    }
    if model:
        ways["similar bundled --senses"] = partial(lexicon.similarity, senses=senses.load(model))
    rated = [pair.score for pair in pairs]
    rows = [(name, 100 * spearmanr([way(*pair[:2]) for pair in pairs], rated)[0]) for name, way in ways.items()]
    print_table(("wordsim-240", "ρ×100"), rows, digits=1)


def speed():
    lexicon, rows = Lexicon("bundled"), []
    words = [form for form in base.load().forms[::1500] if form[0].isalpha()]
    for name, command, call in (
        ("look up", ("show", "bundled", "crane"), lexicon.lookup),
        ("look up Chinese", ("show", "bundled", "蘋果"), None),
        ("similarity", ("similar", "bundled", "苹果", "梨"), partial(lexicon.similarity, "apple")),
        ("nearest words", ("similar", "bundled", "doctor"), lexicon.nearest),
        ("find a sememe", ("find", "bundled", "--sememe", "teach"), None),
        ("find text", ("find", "bundled", "wading bird"), None),
    ):
        runs, times = [measure(*LEXICON, *command) for _ in range(3)], []
        for word in words if call else ():
            start = time.process_time()
            call(word)
            times.append(1000 * (time.process_time() - start))
        rows.append(
            (name, median(r.cpu_seconds for r in runs), round(runs[0].peak_mb), median(times) if times else None)
        )
    with tempfile.TemporaryDirectory() as folder:
        for name, command in (
            ("export to JSON Lines", ("export", "bundled", "--output", Path(folder) / "all.jsonl")),
            ("import the Italian wordnet", ("import", Path(folder) / "it.db", dataset_dir("omw") / "it.tab.xz")),
        ):
            cost = measure(*LEXICON, *command)
            rows.append((name, cost.cpu_seconds, round(cost.peak_mb), None))
    print_table(("query", "shell, s", "peak MB", "Python, ms"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["trees", "predict", "similar", "speed"])
    parser.add_argument("--senses", help="a senses model, to score `similar --senses` too")
    options = parser.parse_args()
    parts = {"trees": trees, "predict": predict, "similar": partial(similar, options.senses), "speed": speed}
    for part in options.parts:
        parts[part]()
