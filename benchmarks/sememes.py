"""Accuracy, speed and memory of the bundled sememe model, with baselines from the same run.

    LEXARBOR_DATA=DIR python benchmarks/sememes.py [accuracy] [speed] [memory] [--float-model DIR]

Needs sentence-transformers, a Unix system and an idle machine. `memory` predicts 1.3 million rows.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, median

from lexarbor import sememes
from lexarbor.cli.common import print_table
from lexarbor.sememes import corpora, metrics
from lexarbor.sememes.tree import chinese_names

PREDICT = [sys.executable, "-m", "lexarbor", "sememes", "predict"]
PEER = """
import json, sys, time, torch
from sentence_transformers import SentenceTransformer
torch.set_num_threads(1)
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu", local_files_only=True)
texts = [json.loads(line)["definition"] for line in open(sys.argv[1], encoding="utf-8")]
start = time.perf_counter()
model.encode(texts)
print(time.perf_counter() - start)
"""
# A child's peak memory counts what its parent held when it forked, so a bare interpreter starts each command.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(*command):
    """Seconds, peak megabytes, and what the command printed."""
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, command)], capture_output=True, check=True)
    *printed, seconds, peak = done.stdout.split()
    return float(seconds), int(peak) / (1e6 if sys.platform == "darwin" else 1e3), printed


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
    guess = 100 * mean(metrics.f1(chinese_names(common), names) for _, names in corpora.cwn_definitions("test"))
    for result in sememes.evaluate(tasks=["chinese", "chinese-words"], split="test"):
        yield f"set F1, {result.task}", result.scores["Set F1"].mean, "commonest tree", guess


def speed(folder, glosses):
    from huggingface_hub import snapshot_download

    snapshot_download("sentence-transformers/all-MiniLM-L6-v2", allow_patterns=["*.json", "model.safetensors"])
    chinese = [entry.definition.replace(" ", "") for entry, _ in corpora.cwn_definitions("train")]
    for name, texts, count in (("English", glosses, 12_000), ("Chinese", list(dict.fromkeys(chinese)), 2000)):
        source = write(folder / "in.jsonl", random.Random(0).sample(texts, count))
        command = (*PREDICT, "--input", source, "--output", folder / "out.jsonl", "--threads")
        one, two = (count / run(*command, threads)[0] for threads in (1, 2))
        peer = count / float(run(sys.executable, "-c", PEER, source)[2][-1])
        yield f"definitions a second, {name}, one thread", one, "sentence-transformers, encoding alone", peer
        yield f"definitions a second, {name}, two threads", two, "one thread", one
    source = write(folder / "in.jsonl", [text := "a person who teaches at a school"])
    ours, peer = (
        median(run(*c)[0] for _ in range(3)) for c in ((*PREDICT, text), (sys.executable, "-c", PEER, source))
    )
    yield "one definition from the shell, seconds", ours, "sentence-transformers", peer


def memory(folder, glosses):
    peaks = []
    for times in (1, 10):
        source = write(folder / "in.jsonl", glosses * times)
        peaks.append(run(*PREDICT, "--input", source, "--output", folder / "out.jsonl")[1])
    yield f"peak MB, {len(glosses):,} glosses", peaks[0], None, None
    yield "peak MB, ten times as many", peaks[1], "once", peaks[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "speed", "memory"])
    parser.add_argument("--float-model", help="the --float-output of the run that trained the bundled English model")
    options = parser.parse_args()
    os.environ.pop("OMP_NUM_THREADS", None)
    glosses = [synset.definition for synset in corpora.wordnet().values()]
    with tempfile.TemporaryDirectory() as name:
        parts = {
            "accuracy": accuracy(options.float_model),
            "speed": speed(Path(name), glosses),
            "memory": memory(Path(name), glosses),
        }
        rows = [(*row, row[3] and row[1] / row[3]) for part in options.parts for row in parts[part]]
    print_table(["measure", "lexarbor", "baseline", "its figure", "ratio"], rows)


if __name__ == "__main__":
    main()
