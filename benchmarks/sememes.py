"""Accuracy, speed and memory of the bundled sememe model, with baselines from the same run.

    LEXARBOR_DATA=DIR python benchmarks/sememes.py [accuracy] [speed] [memory] [--float-model DIR] [--sizes EN ZH]

Needs a Unix system. `speed` needs an idle machine and the `train` extra, and adds two threads where it has two cores.
`memory` predicts 1.3 million rows.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, median

import int8_encoder
from measuring import measure

from lexarbor import sememes
from lexarbor.batching import default_threads
from lexarbor.cli.common import print_table
from lexarbor.corpora import dictionaries
from lexarbor.corpora.omw import DEFINED, omw
from lexarbor.sememes import corpora, metrics
from lexarbor.sememes.tree import chinese_names

PREDICT = [sys.executable, "-m", "lexarbor", "sememes", "predict"]


def write(path, definitions):
    path.write_text("".join(json.dumps({"definition": text}) + "\n" for text in definitions), encoding="utf-8")
    return path


def accuracy(float_model):
    train, test = corpora.babelsememe("train"), corpora.babelsememe("test")
    common = Counter(example.tree for example in train).most_common(1)[0][0]
    guess = 100 * mean(metrics.strict(common, example.tree) for example in test)
    for task in ("definition", "words", "known", "annotate", "fixed"):
        (result,) = sememes.evaluate(tasks=[task], split="test")
        strict = result.scores["Strict"].mean
        yield f"Strict-F1, {task}", strict, *((None, None) if task == "fixed" else ("commonest tree", guess))
        yield "  with roles", result.scores["Strict with roles"].mean, None, None
        yield "  confidence gap × 100", 100 * result.calibration_gap, None, None
        yield "  most confident quarter", result.confident_quarter, None, None
        if float_model and task == "definition":
            full = sememes.evaluate([float_model], split="test")[0].scores["Strict"].mean
            yield "  int8 against float32", strict, "float32", full
    for task in ("wiktionary", *(f"omw-{code}" for code in DEFINED)):
        entries = dictionaries.wiktionary() if task == "wiktionary" else omw(task[-2:])
        guess = 100 * mean(metrics.strict(common, example.tree) for example in corpora.redefined("test", entries))
        (result,) = sememes.evaluate(tasks=[task], split="test")
        yield f"Strict-F1, {task}, {result.rows:,} rows", result.scores["Strict"].mean, "commonest tree", guess
        yield "  confidence gap × 100", 100 * result.calibration_gap, None, None
    cwn, scorp = corpora.cwn_definitions("test"), [(e, e.sememes) for e in dictionaries.scorp(split="test")]
    for task, rows in (("scorp", scorp), ("chinese", cwn), ("chinese-words", cwn)):
        guess = 100 * mean(metrics.f1(chinese_names(common), names) for _, names in rows)
        (result,) = sememes.evaluate(tasks=[task], split="test")
        yield f"set F1, {task}, {result.rows:,} rows", result.scores["Set F1"].mean, "commonest tree", guess
        yield "  confidence gap × 100", 100 * result.calibration_gap, None, None


def speed(folder, glosses, sizes):
    chinese = list(dict.fromkeys(entry.definition.replace(" ", "") for entry, _ in corpora.cwn_definitions("train")))
    for language, pool, count in zip(("en", "zh"), (glosses, chinese), sizes, strict=True):
        source = write(folder / "in.jsonl", texts := random.Random(0).sample(pool, count))
        command = (*PREDICT, "--input", source, "--output", folder / "out.jsonl", "--threads")
        one = count / measure(*command, 1).seconds
        baseline = count / float(measure(*int8_encoder.command(language, texts, folder)).printed)
        yield f"definitions a second, {language}, one thread", one, "int8 encoder, without start-up", baseline
        if default_threads() > 1:
            two = count / measure(*command, 2).seconds
            yield f"definitions a second, {language}, two threads", two, "one thread", one
    text = "a person who teaches at a school"
    commands = (*PREDICT, text), int8_encoder.command("en", [text], folder)
    ours, baseline = (median(measure(*command).seconds for _ in range(3)) for command in commands)
    yield "one definition from the shell, seconds", ours, "int8 encoder", baseline


def memory(folder, glosses):
    peaks = []
    for times in (1, 10):
        source = write(folder / "in.jsonl", glosses * times)
        peaks.append(measure(*PREDICT, "--input", source, "--output", folder / "out.jsonl").peak_mb)
    yield f"peak MB, {len(glosses):,} glosses", peaks[0], None, None
    yield "peak MB, ten times as many", peaks[1], "once", peaks[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "speed", "memory"])
    parser.add_argument("--float-model", help="the --float-output of the run that trained the bundled English model")
    parser.add_argument("--sizes", type=int, nargs=2, default=[12_000, 3000], help="English and Chinese rows to time")
    options = parser.parse_args()
    os.environ.pop("OMP_NUM_THREADS", None)
    glosses = [synset.definition for synset in corpora.wordnet().values()]
    with tempfile.TemporaryDirectory() as name:
        parts = {
            "accuracy": accuracy(options.float_model),
            "speed": speed(Path(name), glosses, options.sizes),
            "memory": memory(Path(name), glosses),
        }
        rows = [(*row, row[3] and row[1] / row[3]) for part in options.parts for row in parts[part]]
    print_table(["measure", "lexarbor", "baseline", "its figure", "ratio"], rows)


if __name__ == "__main__":
    main()
