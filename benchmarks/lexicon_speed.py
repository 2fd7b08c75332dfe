"""Speed of the lexicon, with baselines from the same run.

    LEXARBOR_DATA=DIR python benchmarks/lexicon_speed.py FOLDER [grow] [nearest] [rest] [interfaces] [files]

FOLDER keeps the lexicons that are made from WordNet, and `annotated.jsonl`, which takes minutes. Times are CPU
seconds on one thread, so that other work on the machine matters less. Needs Unix, psutil and the `web` extra.
"""

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median

import httpx
import psutil
from measuring import measure

from lexarbor.cli.common import print_table
from lexarbor.datasets import dataset_dir
from lexarbor.lexicon import Lexicon, export_lexicon, import_file
from lexarbor.lexicon.formats import EXTENSIONS
from lexarbor.records import read_rows, write_rows
from lexarbor.sememes import annotate
from lexarbor.sememes.corpora import babelsememe, wordnet

LEXARBOR = [sys.executable, "-m", "lexarbor"]
ONE_THREAD = ["--threads", "1"]
CLIENTS, SCANS = 16, 2


def run(*args):
    """CPU seconds and peak megabytes of a command."""
    cost = measure(*LEXARBOR, *args)
    return cost.cpu_seconds, cost.peak_mb


def timed(work):
    start = time.process_time()
    work()
    return time.process_time() - start


@cache
def synsets():
    return random.Random(0).sample(list(wordnet().values()), len(wordnet()))


def glossary(folder, size):
    """`term` and `group` give `hierarchy build` the same job that `grow` does."""
    rows = (
        {"id": s.id, "word": ", ".join(s.words), "pos": s.pos, "definition": s.definition} for s in synsets()[:size]
    )
    write_rows(folder / f"{size}.csv", rows)
    terms = ({"id": s.id, "term": s.words[0], "group": s.pos, "definition": s.definition} for s in synsets()[:size])
    write_rows(folder / f"{size}-terms.csv", terms)
    return folder / f"{size}.csv"


@cache
def trees(folder):
    """Each synset's tree: BabelSememe's for its train split, and `annotate`'s for the rest."""
    train = [{"id": example.entry.id, "kdml": example.tree.kdml} for example in babelsememe("train")]
    if not (annotated := folder / "annotated.jsonl").exists():
        write_rows(known := folder / "train.jsonl", train)
        annotate(dataset_dir("wordnet-3.0"), known, annotated)
    return {row["id"]: row for row in [*train, *(row.values for row in read_rows(annotated))]}


def imported(folder, size):
    """A lexicon of `size` synsets with their hypernyms, which is much quicker to import than to grow."""
    if not (path := folder / f"{size}.db").exists():
        chosen = {synset.id: synset for synset in synsets()[:size]}
        rows = (
            trees(folder)[id]
            | {"word": s.words, "pos": s.pos, "definition": s.definition}
            | {"parents": [parent for parent in s.hypernyms if parent in chosen]}
            for id, s in chosen.items()
        )
        write_rows(source := folder / f"{size}.jsonl", rows)
        import_file(path, source)
    return path


def grow(folder, size=20_000):
    source, out = glossary(folder, size), folder / "out.csv"
    (path := folder / "timed.db").unlink(missing_ok=True)
    rows = [
        ("sememes predict", *run("sememes", "predict", "-i", source, "-o", out, *ONE_THREAD)),
        ("hierarchy build", *run("hierarchy", "build", "-i", folder / f"{size}-terms.csv", "-o", out, *ONE_THREAD)),
        ("grow", *run("grow", "-i", source, "-o", path, *ONE_THREAD)),
        ("grow again", *run("grow", "-i", source, "-o", path, *ONE_THREAD)),
    ]
    print_table((f"{size:,} entries", "seconds", "MB"), rows, digits=1)
    print(f"grow takes {rows[2][1] / (rows[0][1] + rows[1][1]):.2f} times the other two")


def nearest(folder, size=100_000):
    lexicon = Lexicon(imported(folder, size))
    senses = list(lexicon)
    queries, scanned = random.Random(0).sample(senses, 500), [sense.tree for sense in senses]
    first = timed(lambda: lexicon.nearest(queries[0].id))
    indexed = timed(lambda: [lexicon.nearest(query.id) for query in queries]) / len(queries)
    start = time.process_time()
    for query in queries[:SCANS]:
        scores = sorted((lexicon.tree_similarity(query.tree, tree) for tree in scanned), reverse=True)
        found = [near.similarity for near in lexicon.nearest(query.id)]
        assert all(abs(a - b) < 1e-4 for a, b in zip(scores[1:], found, strict=False))
    scan = (time.process_time() - start) / SCANS
    rows = [("scan", 1000 * scan), ("index", 1000 * indexed), ("first query, which builds it", 1000 * first)]
    print_table((f"{size:,} senses, {len(set(scanned)):,} distinct trees", "ms a query"), rows)
    print(f"the index is {scan / indexed:,.0f} times as fast")


@contextmanager
def server(path):
    """Its address, and a function that tells the CPU seconds it has used."""
    with subprocess.Popen([*LEXARBOR, "serve", path, "--port", "0", *ONE_THREAD], stderr=subprocess.PIPE) as process:
        try:
            address = re.search(r"http://\S+", process.stderr.readline().decode())[0]
            yield address, lambda: sum(psutil.Process(process.pid).cpu_times()[:2])
        finally:
            process.terminate()


async def post_all(address, route, bodies):
    """Bare keep-alive clients: httpx would take more of the machine than the server does."""

    async def client(share):
        reader, writer = await asyncio.open_connection("127.0.0.1", httpx.URL(address).port)
        for body in map(str.encode, map(json.dumps, share)):
            head = f"POST {route} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
            writer.write(f"{head}content-length: {len(body)}\r\n\r\n".encode() + body)
            reply = await reader.readuntil(b"\r\n\r\n")
            assert reply.startswith(b"HTTP/1.1 200"), reply
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", reply)[1]))
        writer.close()

    await asyncio.gather(*(client(bodies[start::CLIENTS]) for start in range(CLIENTS)))


def rest(folder, size=4000):
    entries = [{"definition": s.definition, "word": ", ".join(s.words), "pos": s.pos} for s in synsets()[:size]]
    seconds, _ = run("sememes", "predict", "-i", glossary(folder, size), "-o", folder / "out.jsonl", *ONE_THREAD)
    rows = [("the batch command", size / seconds, 1.0)]
    batches = [{"entries": entries[start : start + 25]} for start in range(0, size, 25)]
    with server(folder / "none.db") as (address, used):
        asyncio.run(post_all(address, "/api/predict", entries[:32]))
        for name, route, bodies in (("1", "/api/predict", entries), ("25", "/api/predict/batch", batches)):
            start = used()
            asyncio.run(post_all(address, route, bodies))
            rate = size / (used() - start)
            rows.append((f"{CLIENTS} clients, {name} a request", rate, rate / rows[0][1]))
    print_table((f"{size:,} definitions", "a second", "ratio"), rows)


def interfaces(folder):
    for size in (1000, 100_000):
        rows = queries(imported(folder, size), synsets()[0].words[0])
        print_table((f"{size:,} entries, ms", "Python", "shell", "HTTP"), rows, digits=1)


def queries(path, word):
    lexicon = Lexicon(path)

    def find(**conditions):
        options = ["--doubtful" if name == "order" else f"--{name}={value}" for name, value in conditions.items()]
        command = ["find", "--limit=100", *(option.removeprefix("--text=") for option in options)]
        return lambda: lexicon.find(**conditions, limit=100), command, "entries", conditions

    pair = {"word1": word, "word2": word}
    jobs = {
        "look up": (lambda: lexicon.lookup(word), ["show", word], "lookup", {"word": word}),
        "find a sememe": find(sememe="teach"),
        "find text": find(text="school"),
        "review queue": find(status="predicted", order="confidence"),
        "roots": (lambda: lexicon.children(limit=100), None, "children", {}),
        "nearest": (lambda: lexicon.nearest(word), ["similar", word], "nearest", {"word": word}),
        "similarity": (lambda: lexicon.similarity(word, word), ["similar", word, word], "similarity", pair),
    }
    with server(path) as (address, used), httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
        for name, (call, command, route, query) in jobs.items():
            python = median(timed(call) for _ in range(5))
            shell = command and 1000 * run("lexicon", command[0], path, *command[1:])[0]
            client.get(f"api/{route}", params=query).raise_for_status()
            start = used()
            for _ in range(20):
                client.get(f"api/{route}", params=query)
            yield name, 1000 * python, shell, 1000 * (used() - start) / 20


def files(folder, size=10_000):
    lexicon = Lexicon(imported(folder, size))

    def times(format):
        out = folder / f"out{EXTENSIONS[format]}"
        return format, timed(lambda: export_lexicon(lexicon, out)), timed(lambda: import_file(Lexicon(None), out))

    print_table((f"{size:,} entries, s", "export", "import"), map(times, EXTENSIONS))


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    parts = {part.__name__: part for part in (grow, nearest, rest, interfaces, files)}
    (home := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for chosen in sys.argv[2:] or parts:
        parts[chosen](home)
