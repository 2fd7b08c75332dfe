"""NSTG, the paper's baseline with no training: similar definitions vote on parent-child pairs (section 3.1)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.batching import equal_length_batches, thread_map
from lexarbor.errors import DataError
from lexarbor.models import load_graph, load_tokenizer
from lexarbor.reading.routing import Routing
from lexarbor.sememes.engine import caught
from lexarbor.sememes.entries import Entry, Prediction
from lexarbor.sememes.inputs import entry_text, network_for, printed_senses
from lexarbor.sememes.tree import Tree, is_sememe, parse_tree

BEAM = 50
MERGED = 10
DECAY = 0.9
NEIGHBOURS = 100
"""Past this rank, the decay leaves a vote under 0.00003."""
START, END = "<START>", "<END>"

Path_ = tuple[str, ...]


def pairs(tree: Tree) -> set[tuple[str, str]]:
    """A tree's parent-child pairs, with START above the root and END below each leaf."""
    below = {(node.head, label) for node in tree.nodes() for label in [c.head for c in node.children] or [END]}
    return {(START, tree.head), *below}


def pair_probabilities(neighbours: Sequence[tuple[float, Tree]]) -> dict[str, dict[str, float]]:
    """Equation 4 and its sigmoid, by parent and child, from (similarity, tree) in descending order."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for rank, (similarity, tree) in enumerate(neighbours, 1):
        for parent, child in sorted(pairs(tree)):
            votes[parent][child] += similarity * DECAY**rank
    return {parent: {c: 1 / (1 + np.exp(-v)) for c, v in children.items()} for parent, children in votes.items()}


def best_paths(probabilities: dict[str, dict[str, float]], allowed: set[str] | None) -> list[tuple[float, Path_]]:
    """Root-to-leaf paths by beam search on equation 3, best first.

    A sigmoid of votes is never under 1/2, so a plain product would rank paths by length alone: they are ranked
    by their geometric mean instead.
    """
    beam: list[tuple[float, Path_]] = [(1.0, (START,))]
    finished: list[tuple[float, Path_]] = []
    while beam:
        grown = []
        for score, path in beam:
            for child, probability in probabilities.get(path[-1], {}).items():
                if child == END:
                    finished.append(((score * probability) ** (1 / len(path)), path[1:]))
                elif child not in path and (allowed is None or child in allowed):
                    grown.append((score * probability, (*path, child)))
        beam = sorted(grown, reverse=True)[:BEAM]
    return sorted(finished, reverse=True)


def merge(paths: Sequence[Path_]) -> Tree:
    """One tree from paths (equation 1). A tree has one root, so only paths that start as the first does count."""
    rests = [path[1:] for path in paths if path[0] == paths[0][0] and len(path) > 1]
    heads = dict.fromkeys(rest[0] for rest in rests)
    return Tree(paths[0][0], tuple(merge([rest for rest in rests if rest[0] == head]) for head in heads))


class NeighbourPredictor:
    """An NSTG model folder: a sentence encoder, and the vectors and trees of its training set."""

    def __init__(self, folder: Path, config: dict[str, Any], threads: int | None = None) -> None:
        self.language, self.threads = config["languages"][0], threads
        self.encoder, self.tokenizer = load_graph(folder / "encoder.onnx"), load_tokenizer(folder / "tokenizer.json")
        self.longest: int = config["positions"]
        self.trees = [parse_tree(kdml) for kdml in config["trees"]]
        self.vectors = np.load(folder / "vectors.npy").astype(np.float32)

    def predict(self, entries: Sequence[Entry], *, restricted: bool = False) -> list[Prediction | DataError]:
        results: list[Any] = [caught(self._ids, entry, restricted) for entry in entries]
        rows = [row for row, ids in enumerate(results) if isinstance(ids, list)]
        batches = [[rows[i] for i in batch] for batch in equal_length_batches(len(results[row]) for row in rows)]

        def work(batch: list[int]) -> None:
            vectors = self.encoder(ids=np.array([results[row] for row in batch], np.int64))[0].mean(1)
            for row, vector in zip(batch, vectors, strict=True):
                results[row] = self._predict(self.vectors @ vector / np.linalg.norm(vector), entries[row].sememes)

        thread_map(work, batches, self.threads)
        return results

    def _ids(self, entry: Entry, restricted: bool) -> list[int]:
        entry = printed_senses(entry)[0][1]
        network_for(entry, Routing({self.language: self.language}))
        if entry.sememes and not restricted:
            raise DataError("an NSTG model cannot take fixed nodes")
        ids = self.tokenizer.encode(entry_text(replace(entry, word="", pos=""), self.language)).ids
        if len(ids) > self.longest:
            raise DataError(f"the definition is too long: {len(ids):,} tokens, and the model reads {self.longest}")
        return list(ids)

    def _predict(self, similarities: np.ndarray, allowed: Sequence[str]) -> Prediction:
        count = min(NEIGHBOURS, len(similarities))
        nearest = sorted(np.argpartition(similarities, -count)[-count:], key=lambda i: -similarities[i])
        neighbours = [(float(similarities[i]), self.trees[i]) for i in nearest]
        if paths := best_paths(pair_probabilities(neighbours), set(allowed) or None)[:MERGED]:
            return Prediction(merge([path for _, path in paths]), round(max(0, 2 * float(paths[0][0]) - 1), 3))
        return Prediction(Tree(min(filter(is_sememe, allowed or [neighbours[0][1].head]))), 0.0)
