"""The aligner against eflomal, and `senses train` against eflomal followed by gensim's skip-gram.

    python benchmarks/senses.py [small] [align] [train] [slides] [--threads N] [--model DIR] [--data DIR]

Each figure is a whole process, from its start to its exit, on plain text files. `--model` keeps the trained model.
`slides` prints the tables of the published method, trained on a part of the data.
Needs a Unix system, the `tvsub` and `alignment` datasets, and `pip install eflomal`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path

from lexarbor.cli.common import print_table
from lexarbor.datasets import dataset_dir
from lexarbor.senses import Bitext, alignment_error, ner

SENSES = [sys.executable, "-m", "lexarbor", "senses"]
EFLOMAL = shutil.which("eflomal-align", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
GENSIM = "import sys, gensim; gensim.models.Word2Vec(corpus_file=sys.argv[1], sg=1, workers=int(sys.argv[2]))"
COSTS = ("CPU s", "wall s", "peak MB")


def cost(threads: int, *command: object) -> tuple[float, float, float]:
    began = time.monotonic()
    limits = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(threads))
    child = subprocess.Popen(list(map(str, command)), env=os.environ | limits)
    _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    megabyte = 1e6 if sys.platform == "darwin" else 1e3
    return used.ru_utime + used.ru_stime, time.monotonic() - began, used.ru_maxrss / megabyte


def write_corpus(folder: Path, *parts: tuple[Bitext, int | None]) -> list[Path]:
    files = [folder / "source.txt", folder / "target.txt"]
    for side, path in enumerate(files):
        with path.open("w", encoding="utf-8") as file:
            for bitext, lines in parts:
                file.writelines(" ".join(line.split()) + "\n" for line in islice(bitext.side(side), lines))
    return files


def grow_diag_final_and(forward: set, backward: set) -> set:
    """The usual symmetrisation (Koehn et al. 2003), which eflomal leaves to another tool."""
    links, either, grown = forward & backward, sorted(forward | backward), True
    while grown:
        grown = False
        for i, j in either:
            free = all(i != a for a, _ in links) or all(j != b for _, b in links)
            if free and any(near in links for near in product((i - 1, i, i + 1), (j - 1, j, j + 1))):
                links, grown = links | {(i, j)}, True
    for i, j in either:
        if all(i != a and j != b for a, b in links):
            links.add((i, j))
    return links


def eflomal(folder: Path, files: list[Path], threads: int) -> tuple[float, float, float]:
    outputs = "-f", folder / "forward", "-r", folder / "backward", "--overwrite"
    return cost(threads, EFLOMAL, "-s", files[0], "-t", files[1], *outputs)


def compare_aligners(folder: Path, files: list[Path], gold: Path, threads: int, title: str) -> None:
    links = folder / "links"
    ours = cost(
        threads, *SENSES, "align", "--source", files[0], "--target", files[1], "-o", links, "--threads", threads
    )
    rows = [("lexarbor", *alignment_error(links, gold), *ours)]
    theirs, scored = eflomal(folder, files, threads), len(gold.read_text(encoding="utf-8").splitlines())
    directions = [
        [{tuple(map(int, link.split("-"))) for link in line.split()} for line in text.splitlines()[-scored:]]
        for text in ((folder / name).read_text(encoding="utf-8") for name in ("forward", "backward"))
    ]
    for name, join in (("intersection", set.intersection), ("grow-diag-final-and", grow_diag_final_and)):
        joined = (" ".join(f"{i}-{j}" for i, j in line) + "\n" for line in map(join, *directions))
        links.write_text("".join(joined), encoding="utf-8")
        rows.append((f"eflomal, {name}", *alignment_error(links, gold), *theirs))
    print_table(("aligner", "precision", "recall", "AER", *COSTS), rows, title, digits=1)


def slides(folder: Path, files: list[Path], data: str | None) -> None:
    """The recognisers learn from the first 5,000 training sentences, and are scored on all the test days."""
    model = folder / "slides"
    for split, size in (("train", 5000), ("test", None)):
        sentences = ner.peoples_daily(split, data)[:size]
        lines = ("".join(f"{token} {label}\n" for token, label in zip(*s, strict=True)) + "\n" for s in sentences)
        (folder / split).write_text("".join(lines), encoding="utf-8")
    for command in (
        ("train", "--slides", "--epochs", 3, "--source", files[0], "--target", files[1], "--output", model),
        ("evaluate", "--model", model, *(("--data", data) if data else ())),
        ("ner", "evaluate", "--model", model, "--train", folder / "train", "--test", folder / "test"),
    ):
        subprocess.run([*SENSES, *map(str, command)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["small", "align", "train", "slides"])
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--model")
    parser.add_argument("--data")
    options = parser.parse_args()
    gold, subtitles, threads = (
        dataset_dir("alignment", options.data),
        dataset_dir("tvsub", options.data),
        options.threads,
    )
    tvsub, enfr = Bitext(subtitles / "train.zh.xz", subtitles / "train.en.xz"), gold / "enfr.src-tgt"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost(threads, *SENSES, "align", "-i", enfr, "-o", folder / "links")  # numba compiles once after installation
        if "small" in options.parts:
            for pair in ("enfr", "zhen"):
                files = write_corpus(folder, (Bitext(gold / f"{pair}.src-tgt"), None))
                compare_aligners(folder, files, gold / f"{pair}.gold", threads, f"{pair} alone")
        if "align" in options.parts:
            files = write_corpus(folder, (tvsub, 510_000), (Bitext(gold / "zhen.src-tgt"), None))
            compare_aligners(folder, files, gold / "zhen.gold", threads, "zhen after 510,000 pairs of tvsub")
        if "train" in options.parts:
            files = write_corpus(folder, (tvsub, None))
            arguments = "--source", files[0], "--target", files[1], "--output", options.model or folder / "model"
            rows = [
                ("senses train", *cost(threads, *SENSES, "train", *arguments, "--threads", threads)),
                ("eflomal", *eflomal(folder, files, threads)),
                ("gensim skip-gram", *cost(threads, sys.executable, "-c", GENSIM, files[0], threads)),
            ]
            print_table(("job", *COSTS), rows, "all of tvsub", digits=1)
        if "slides" in options.parts:
            slides(folder, write_corpus(folder, (tvsub, 510_000)), options.data)


if __name__ == "__main__":
    main()
