"""Where the known words' vectors start, and the tables that keep what they add to an encoder's reading."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from lexarbor.hierarchy import Term
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.training.concepts import Concepts, is_taxon
from lexarbor.hierarchy.training.table import Senses, Vectors, sense_rank
from lexarbor.neural.quantising import SAMPLE, product_quantise

PART_WIDTH = 4


def encoded(embedder: Embedder, terms: Sequence[Term], language: str = "en") -> np.ndarray:
    """As the encoder of that language alone reads them, with no table."""
    encoders, texts = zip(*(embedder.text(replace(term, language=language)) for term in terms), strict=True)
    return embedder.encode(texts, encoders[0])


def mean_of_readings(embedder: Embedder, readings: Mapping[str, Sequence[Term]]) -> Vectors:
    """Each word's English texts, encoded and averaged. Earlier ones count for more."""
    texts = {text: i for i, text in enumerate(dict.fromkeys(text for own in readings.values() for text in own))}
    cells = [
        (1 / (1 + rank), i, texts[text]) for i, own in enumerate(readings.values()) for rank, text in enumerate(own)
    ]
    share, rows, columns = zip(*cells, strict=True)
    mixing = csr_array((np.array(share, np.float32), (rows, columns)))
    return dict(zip(readings, unit(mixing @ encoded(embedder, list(texts))), strict=True))


def english_start(embedder: Embedder, concepts: Concepts, senses: Senses) -> Vectors:
    """Halfway between a word as the encoder reads it alone, and as it reads it with its commonest definitions."""
    keys = defaultdict(list)
    for key, node in concepts.nodes.items():
        if not is_taxon(node) and not (key.startswith("wiki:") and " " in node.words[0]):
            for word in node.words:
                keys[word].append(key)
    readings = {}
    for word, own in keys.items():
        nodes = [concepts.nodes[key] for key in sorted(own, key=lambda key: sense_rank(senses, word, key))[:3]]
        readings[word] = [Term(node.words[0], node.gloss) for node in nodes]
    alone = encoded(embedder, list(map(Term, readings)))
    defined = mean_of_readings(embedder, readings)
    return {word: unit(vector + defined[word]) for word, vector in zip(readings, alone, strict=True)}


def chinese_start(embedder: Embedder, graphs: Sequence[Concepts], readings: Mapping[str, Sequence[Term]]) -> Vectors:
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


def write_table(path: Path, keys: np.ndarray, extra: np.ndarray, parts: int) -> None:
    """A vector for each key in `parts` bytes: principal components, product-quantised."""
    from sklearn.decomposition import TruncatedSVD

    sample = extra[np.random.default_rng(0).permutation(len(extra))[:SAMPLE]]
    components = TruncatedSVD(parts * PART_WIDTH, random_state=0).fit(sample).components_
    basis = components.reshape(PART_WIDTH, parts, -1).swapaxes(0, 1)  # every part gets strong and weak components
    codes, books = product_quantise(np.einsum("nw,pkw->npk", extra, basis, optimize=True))
    order = keys.argsort()
    np.savez_compressed(
        path,
        gaps=np.diff(keys[order], prepend=np.uint64(0)),
        codes=codes[order],
        books=books.astype(np.float16),
        basis=basis.reshape(-1, extra.shape[1]).astype(np.float16),
    )
