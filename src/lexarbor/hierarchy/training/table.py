"""Stage 2: a vector for each known word, started from its definitions and fitted to its place in the graphs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import csr_array

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.embedding import Embedder, read_arrays, word_keys
from lexarbor.hierarchy.roles import roles, unit
from lexarbor.hierarchy.terms import reading
from lexarbor.hierarchy.training.encoder import Member, hierarchy_loss, neighbourhoods, targets
from lexarbor.hierarchy.training.sources import Concepts, is_taxon

BATCH_WORDS = 220
PART_WIDTH = 4

Vectors = dict[str, np.ndarray]
Senses = Mapping[str, list[str]]


def save_vectors(path: Path, vectors: Vectors) -> None:
    np.savez(path, words=np.array("\n".join(vectors)), vectors=np.array(list(vectors.values()), np.float16))


def load_vectors(path: Path) -> Vectors:
    saved = read_arrays(path)
    return dict(zip(str(saved["words"]).split("\n"), saved["vectors"], strict=True))


def mean_of_readings(embedder: Embedder, readings: Mapping[str, Sequence[str]]) -> Vectors:
    """Each word's English texts, encoded and averaged. Earlier ones count for more."""
    texts = {text: i for i, text in enumerate(dict.fromkeys(text for own in readings.values() for text in own))}
    cells = [
        (1 / (1 + rank), i, texts[text]) for i, own in enumerate(readings.values()) for rank, text in enumerate(own)
    ]
    share, rows, columns = zip(*cells, strict=True)
    mixing = csr_array((np.array(share, np.float32), (rows, columns)))
    return dict(zip(readings, unit(mixing @ embedder.encode(list(texts), "en")), strict=True))


def english_start(embedder: Embedder, concepts: Concepts, senses: Senses) -> Vectors:
    """Halfway between a word as the encoder reads it alone, and as it reads it with its commonest definitions."""
    keys = defaultdict(list)
    for key, node in concepts.nodes.items():
        if not is_taxon(node) and not (key.startswith("wiki:") and " " in node.words[0]):
            for word in node.words:
                keys[word].append(key)
    readings = {}
    for word, own in keys.items():
        nodes = [concepts.nodes[key] for key in sorted(own, key=lambda key: _rank(senses, word, key))[:3]]
        readings[word] = [reading(node.words[0], node.gloss) for node in nodes]
    alone = embedder.encode(list(readings), "en")
    defined = mean_of_readings(embedder, readings)
    return {word: unit(vector + defined[word]) for word, vector in zip(readings, alone, strict=True)}


def chinese_start(embedder: Embedder, graphs: Sequence[Concepts], readings: Mapping[str, Sequence[str]]) -> Vectors:
    """A word starts from its translations. One with none starts from its class, and from the members that end alike."""
    vectors = mean_of_readings(embedder, readings)
    for graph in graphs:
        for key, children in graph.children.items():
            words = [word for child in children for word in graph.nodes[child].words]
            if not (known := [word for word in words if word in readings]):
                continue
            centre, alike = np.mean([vectors[word] for word in known], 0), defaultdict(list)
            for word in known:
                alike[word[-1]].append(vectors[word])
            endings = {ending: np.sum(found, 0) for ending, found in alike.items()}
            for word in (*(graph.nodes[key].words if key else ()), *words):
                if word not in vectors:
                    ends = [vectors[word[i:]] * 3 for i in range(1, len(word) - 1) if word[i:] in readings][:1]
                    vectors[word] = unit(
                        centre + endings.get(word[-1], 0) / len(alike.get(word[-1], " ")) ** 0.7 + sum(ends)
                    )
    return vectors


def _rank(senses: Senses, word: str, key: str) -> int:
    return senses[word].index(key) if key in senses.get(word, ()) else 0


def _batches(
    graph: Concepts, vectors: Vectors, senses: Senses, rng: np.random.Generator
) -> Iterator[list[list[Member]]]:
    """Groups of neighbours with their ancestors. A word stands for its rarer senses less often."""
    groups = neighbourhoods(graph, rng, names=len(graph.nodes), rare_share=1)
    batch: list[list[Member]] = []
    for i in rng.permutation(len(groups)):
        group = [key for key in groups[i] if any(word in vectors for word in graph.nodes[key].words)]
        above = dict.fromkeys(key for member in group for key in graph.ancestors(member))
        members = []
        for key in dict.fromkeys([*group, *above]):
            words = [word for word in graph.nodes[key].words if word in vectors]
            often = [(1 + _rank(senses, word, key)) ** -0.7 * (0.7 if place else 1) for place, word in enumerate(words)]
            members += [(key, word, "") for word, p in zip(words[:8], often, strict=False) if rng.random() < p]
        batch.append(members)
        if sum(map(len, batch)) > BATCH_WORDS or (i == len(groups) - 1 and any(batch)):
            yield batch
            batch = []
    if any(batch):
        yield batch


def fit_vectors(
    start: Vectors,
    graphs: Sequence[Concepts],
    weights: Mapping[str, np.ndarray],
    leakage: Leakage,
    senses: Senses,
    epochs: int,
    rate: float = 0.06,
    seed: int = 0,
) -> Vectors:
    """Adagrad on each word's vector, with the roles held fixed."""
    place = {word: i for i, word in enumerate(start)}
    table, rng = torch.tensor(np.array(list(start.values()))), np.random.default_rng(seed)
    fixed = {name: torch.tensor(array) for name, array in weights.items()}
    squares = torch.full((len(table),), 4.0)  # not zero, or the faintest first gradient would take a full step
    for _ in range(epochs):
        batches = [(graph, batch) for graph in graphs for batch in _batches(graph, start, senses, rng)]
        for graph, batch in (batches[i] for i in rng.permutation(len(batches))):
            rows = torch.tensor([place[word] for group in batch for _, word, _ in group])
            vectors, wanted = table[rows].requires_grad_(), targets(graph, leakage, batch)
            wanted["weight"][rows[:, None] == rows] = 0
            (hierarchy_loss(roles(fixed, unit(vectors), torch.cat), **wanted) * len(rows)).backward()
            assert vectors.grad is not None
            squares.index_add_(0, rows, vectors.grad.square().sum(1))
            table.index_add_(0, rows, -rate * vectors.grad / squares[rows, None].sqrt())
    return dict(zip(start, unit(table.numpy()), strict=True))


def write_table(path: Path, words: Sequence[str], extra: np.ndarray, parts: int) -> None:
    """What the table adds to each word's encoding, in `parts` bytes: principal components, product-quantised."""
    from sklearn.cluster import KMeans

    sample = extra[np.random.default_rng(0).permutation(len(extra))[:20_000]]
    components = np.linalg.eigh(sample.T @ sample)[1].T[::-1][: parts * PART_WIDTH]
    basis = components.reshape(PART_WIDTH, parts, -1).swapaxes(0, 1)  # every part gets strong and weak components
    codes, books = [], []
    for axes in basis:
        means = KMeans(min(256, len(sample)), init="random", n_init=1, max_iter=12, random_state=0).fit(sample @ axes.T)
        codes.append(means.predict(extra @ axes.T))
        books.append(means.cluster_centers_)
    keys = word_keys(words)
    order = keys.argsort()
    np.savez_compressed(
        path,
        gaps=np.diff(keys[order], prepend=np.uint64(0)),
        codes=np.array(codes, np.uint8).T[order],
        books=np.array(books, np.float16),
        basis=basis.reshape(-1, extra.shape[1]).astype(np.float16),
    )
