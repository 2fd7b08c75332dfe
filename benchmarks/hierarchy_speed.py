"""Time `lexarbor hierarchy build` against its pretrained encoder, in int8, merely encoding the same terms.

    python benchmarks/hierarchy_speed.py [--sizes 10000 20000 100000] [--definitions] [--data DIR]

It also times `hierarchy discover` against `sememes predict`.
The terms are WordNet nouns. Each figure is a whole process on one thread. Needs a Unix system.
"""

import argparse
import os
import random
import sys
import tempfile
from pathlib import Path

import int8_encoder
from measuring import measure

from lexarbor.cli.common import print_table
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy import load
from lexarbor.records import write_rows
from lexarbor.wordnet import read_wordnet

LEXARBOR = [sys.executable, "-m", "lexarbor"]
BUILD = [*LEXARBOR, "hierarchy", "build", "--threads", 1]
DISCOVERED = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 20_000, 100_000])
    parser.add_argument("--definitions", action="store_true")
    parser.add_argument("--data")
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    synsets = read_wordnet(dataset_dir("wordnet-3.0", options.data)).values()
    nouns = list({word: synset.definition for synset in synsets if synset.pos == "n" for word in synset.words}.items())
    random.Random(0).shuffle(nouns)
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for size in options.sizes:
            terms = [{"term": w} | ({"definition": d} if options.definitions else {}) for w, d in nouns[:size]]
            write_rows(source := folder / "terms.jsonl", terms)
            texts = [": ".join(term.values()) for term in terms]
            for what, command in (
                ("hierarchy build", [*BUILD, "-i", source, "-o", folder / "edges.csv"]),
                ("int8 encoder, only encoding", int8_encoder.command("en", texts, folder, load().embedder.max_tokens)),
            ):
                cost = measure(*command)
                rows.append([size, what, cost.cpu_seconds, cost.seconds, cost.peak_mb])
        write_rows(source, [{"term": w, "word": w, "definition": d} for w, d in nouns[:DISCOVERED]])
        for what in ("hierarchy discover", "sememes predict"):
            cost = measure(*LEXARBOR, *what.split(), "--threads", 1, "-i", source, "-o", folder / "out.jsonl")
            rows.append([DISCOVERED, f"{what}, with definitions", cost.cpu_seconds, cost.seconds, cost.peak_mb])
    print_table(["terms", "what", "CPU s", "wall s", "peak MB"], rows, digits=1)


if __name__ == "__main__":
    main()
