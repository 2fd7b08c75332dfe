"""Time `lexarbor hierarchy build` against sentence-transformers merely encoding the same terms.

    python benchmarks/hierarchy_speed.py [--sizes 10000 20000 100000] [--definitions] [--data DIR]

The terms are WordNet nouns. Each figure is a whole process, from its start to its exit. Needs a Unix system and
`pip install sentence-transformers`.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lexarbor.cli.common import print_table
from lexarbor.datasets import dataset_dir
from lexarbor.records import write_rows
from lexarbor.wordnet import read_wordnet

PEER = """
import json, sys
from sentence_transformers import SentenceTransformer
rows = [json.loads(line) for line in open(sys.argv[1], encoding="utf-8")]
SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode([": ".join(row.values()) for row in rows])
"""


def measure(*arguments: str | Path) -> list[float]:
    """CPU seconds, wall seconds and peak megabytes."""
    started = time.monotonic()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return [usage.ru_utime + usage.ru_stime, time.monotonic() - started, peak]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 20_000, 100_000])
    parser.add_argument("--peer", type=int, nargs="*", default=[20_000], help="sizes at which the peer runs too")
    parser.add_argument("--definitions", action="store_true")
    parser.add_argument("--data")
    options = parser.parse_args()
    synsets = read_wordnet(dataset_dir("wordnet-3.0", options.data)).values()
    nouns = list({word: synset.definition for synset in synsets if synset.pos == "n" for word in synset.words}.items())
    del synsets
    random.Random(0).shuffle(nouns)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        terms, edges = Path(folder) / "terms.jsonl", Path(folder) / "edges.csv"
        for size in options.sizes:
            write_rows(
                terms, ({"term": w} | ({"definition": d} if options.definitions else {}) for w, d in nouns[:size])
            )
            rows.append(
                [size, "hierarchy build", *measure("-m", "lexarbor", "hierarchy", "build", "-i", terms, "-o", edges)]
            )
            if size in options.peer:
                rows.append([size, "sentence-transformers, encoding", *measure("-c", PEER, terms)])
    print_table(["terms", "what", "CPU s", "wall s", "peak MB"], rows, digits=1)


if __name__ == "__main__":
    main()
