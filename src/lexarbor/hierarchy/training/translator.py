"""Stage 3: a Chinese encoder that learns to give the table's vectors, and so reads what the table lacks."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lexarbor.hierarchy.roles import unit
from lexarbor.hierarchy.terms import gloss, reading, spelling
from lexarbor.hierarchy.training.chinese import CLASSES, Chinese
from lexarbor.hierarchy.training.encoder import Reader
from lexarbor.hierarchy.training.table import Vectors
from lexarbor.neural.encoder import Encoder
from lexarbor.records import read_lines
from lexarbor.text import simplified

LAYERS = 4
_PIECE = re.compile("▁?(?:[\u4e00-\u9fff]+|[a-z]{1,2}|\\d|[!-/:-@·、。《》“”])?")

Example = tuple[str, np.ndarray]


def keeps(piece: str) -> bool:
    """Simplified Chinese, and enough pieces to spell the Latin letters in a name such as X射线."""
    return bool(_PIECE.fullmatch(piece)) and simplified(piece) == piece


def is_hidden(word: str) -> bool:
    """Whether the encoder is kept from a word, so that the rankers can learn how it does on new ones."""
    return zlib.crc32(word.encode()) % 100 < 8


class Translator(nn.Module):
    def __init__(self, encoder: Encoder, width: int) -> None:
        super().__init__()
        self.reader = Reader(encoder, nn.Linear(encoder.shape.width, width))

    def forward(self, rows: list[list[int]], wanted: Tensor) -> Tensor:
        return 10 * (1 - (self.reader.read(rows) * wanted).sum(1)).mean()

    def groups(self) -> list[dict[str, Any]]:
        layers, out = self.reader.encoder.layers, self.reader.out
        return [{"params": layers.parameters(), "lr": 5e-4}, {"params": out.parameters(), "lr": 2e-3}]


def read_definitions(path: Path) -> list[tuple[str, str]]:
    """The Chinese Wordnet's definitions of words that have just one."""
    found: dict[str, list[str]] = {}
    for line in read_lines(path):
        word, _, text = line.split("|||")
        found.setdefault(name := spelling(word), []).append(gloss(name, text))
    return [(word, texts[0]) for word, texts in found.items() if len(texts) == 1]


def examples(
    chinese: Chinese, vectors: Vectors, definitions: list[tuple[str, str]], rng: np.random.Generator
) -> Iterator[Example]:
    """One pass: the words, and made-up phrases and names of the kinds that encyclopaedias are full of."""

    def pick(items: list[Any]) -> Any:
        return items[rng.integers(len(items))]

    nouns = {word for graph in chinese.graphs for node in graph.nodes.values() for word in node.words}
    shown = [word for word in vectors if not is_hidden(word)]
    yield from ((word, vectors[word]) for word in shown if word in nouns or rng.random() < 0.25)
    modifiers = CLASSES["modifiers"].split()
    for graph in chinese.graphs:
        for key, node in graph.nodes.items():
            members = [word for child in graph.children[key] if (word := graph.nodes[child].words[0]) in vectors]
            words = [word for word in node.words[:3] if word in vectors]
            for _ in range(int(len(members) ** 0.5) * (len(members) > 3 and bool(words))):
                word, member = pick(words), pick(members)
                centre = unit(np.mean([vectors[pick(members)] for _ in range(8)], 0))
                yield word, vectors[word]
                yield pick(modifiers) + word, unit(vectors[word] + 0.35 * centre)
                if rng.random() < 0.5:
                    yield reading(pick(shown), pick(["一种", f"{pick(shown)}的"]) + word), centre
                elif member.endswith(word):
                    yield pick(shown) + word, centre
    people = [name for name in chinese.people if len(name) in (2, 3) and name in vectors and not is_hidden(name)]
    somebody = np.mean([vectors[name] for name in people], 0)
    for _ in range(3 * len(people)):
        given = "".join(
            pick(pick(people)[1:] if rng.random() < 0.7 else pick(shown)) for _ in range(pick([1, 2, 2, 2]))
        )
        yield pick(people)[0] + given, unit(somebody)
    for word, text in definitions:
        if word in vectors and word in nouns and not is_hidden(word):
            yield reading(word if rng.random() < 0.6 else pick(shown)[::-1], text), vectors[word]


def collate(batch: list[tuple[list[int], np.ndarray]]) -> dict[str, Any]:
    return {"rows": [row for row, _ in batch], "wanted": torch.tensor(np.array([vector for _, vector in batch]))}
