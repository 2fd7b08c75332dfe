"""The job of reading Chinese terms that no table has: it is taught the tables' vectors, and those of made-up names."""

import zlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from lexarbor.corpora import dictionaries
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.training.table import Vectors
from lexarbor.reading.texts import encoder_text
from lexarbor.terms import Term, spelling
from lexarbor.text import MULTILINGUAL
from recipes.chinese_graphs import CLASSES, Chinese
from recipes.material import Material
from recipes.parents import MOST_TOKENS, token_rows
from recipes.vector_tables import VectorTable

BATCH_TERMS = 192

Example = tuple[Term, np.ndarray]


def is_hidden(word: str) -> bool:
    """Whether the encoder is kept from a word, so that the rankers can learn how it does on new ones."""
    return zlib.crc32(word.encode()) % 100 < 8


class ChineseTermJob:
    def __init__(self, material: Material, tokenizer: Tokenizer, terms: VectorTable) -> None:
        self.chinese, self.tokenizer = material.chinese, tokenizer
        words = [word for word in terms.rows if not word.isascii()]
        self.vectors = dict(zip(words, terms.of(words).numpy(), strict=True))
        entries = dictionaries.cwn_definitions("train", material.data)
        senses = Counter(entry.words[0] for entry in entries)
        self.definitions = [(spelling(e.words[0]), e.definition) for e in entries if senses[e.words[0]] == 1]
        self.definitions += [(node.words[0], node.gloss) for node in self.chinese.graphs[-1].nodes.values()]

    def epoch(self, rng: np.random.Generator) -> list[list[Example]]:
        found = list(examples(self.chinese, self.vectors, self.definitions, rng))
        parts = np.array_split(rng.permutation(len(found)), 1 + len(found) // BATCH_TERMS)
        return [[found[i] for i in part] for part in parts]

    def collate(self, batch: list[Example]) -> dict[str, Any]:
        texts = [encoder_text(term.definition, [term.name], "", MULTILINGUAL) for term, _ in batch]
        wanted = torch.tensor(np.array([vector for _, vector in batch]))
        return {"rows": token_rows(self.tokenizer, texts, MOST_TOKENS), "terms": wanted}


def examples(
    chinese: Chinese, vectors: Vectors, definitions: list[tuple[str, str]], rng: np.random.Generator
) -> Iterator[Example]:
    """One pass: the words, and made-up phrases and names of the kinds that encyclopaedias are full of."""

    def pick(items: list[Any]) -> Any:
        return items[rng.integers(len(items))]

    nouns = {word for graph in chinese.graphs for node in graph.nodes.values() for word in node.words}
    shown = [word for word in vectors if not is_hidden(word)]
    yield from ((Term(word), vectors[word]) for word in shown if word in nouns or rng.random() < 0.25)
    modifiers = CLASSES["modifiers"].split()
    for graph in chinese.graphs:
        for key, node in graph.nodes.items():
            members = [word for child in graph.children[key] if (word := graph.nodes[child].words[0]) in vectors]
            words = [word for word in node.words[:3] if word in vectors]
            for _ in range(int(len(members) ** 0.5) * (len(members) > 3 and bool(words))):
                word, member = pick(words), pick(members)
                centre = unit(np.mean([vectors[pick(members)] for _ in range(8)], 0))
                yield Term(word), vectors[word]
                yield Term(pick(modifiers) + word), unit(vectors[word] + 0.35 * centre)
                if rng.random() < 0.5:
                    yield Term(pick(shown), pick(["一种", f"{pick(shown)}的"]) + word), centre
                elif member.endswith(word):
                    yield Term(pick(shown) + word), centre
    people = [name for name in chinese.people if len(name) in (2, 3) and name in vectors and not is_hidden(name)]
    somebody = np.mean([vectors[name] for name in people], 0)
    for _ in range(3 * len(people)):
        given = "".join(
            pick(pick(people)[1:] if rng.random() < 0.7 else pick(shown)) for _ in range(pick([1, 2, 2, 2]))
        )
        yield Term(pick(people)[0] + given), unit(somebody)
    for word, text in definitions:
        if word in vectors and word in nouns and not is_hidden(word):
            yield Term(word if rng.random() < 0.6 else pick(shown)[::-1], text), vectors[word]
