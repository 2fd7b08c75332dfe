"""The job of reading Chinese terms: it is taught the teacher's vectors, and those of made-up names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from lexarbor.corpora import dictionaries
from lexarbor.hierarchy.networks import unit
from lexarbor.hierarchy.training.table import Vectors
from lexarbor.reading.texts import encoder_text
from lexarbor.terms import Term, spelling
from lexarbor.text import MULTILINGUAL, has_han
from recipes.chinese_graphs import CLASSES, Chinese
from recipes.material import Material
from recipes.network import in_parts
from recipes.parents import MOST_TOKENS, token_rows
from recipes.vector_tables import VectorTable

BATCH_TERMS = 1536

Example = tuple[Term, np.ndarray]


def word_vectors(read: Callable[[Sequence[Term]], np.ndarray], chinese: Chinese) -> Vectors:
    """A word's vector is the mean of its English readings, of which earlier ones count for more.

    One with none gets that of its class, and of the members that end alike.
    """
    readings = chinese.readings
    texts = list(dict.fromkeys(text for own in readings.values() for text in own))
    read_as = dict(zip(texts, read(texts), strict=True))
    vectors = {word: unit(sum(read_as[t] / rank for rank, t in enumerate(own, 1))) for word, own in readings.items()}
    for graph in chinese.graphs:
        for key, children in graph.children.items():
            words = [word for child in children for word in graph.nodes[child].words]
            if not (known := [word for word in words if word in readings]):
                continue
            centre, alike = np.mean([vectors[word] for word in known], 0), defaultdict(list)
            for word in known:
                alike[word[-1]].append(vectors[word])
            endings = {ending: np.sum(found, 0) / len(found) ** 0.7 for ending, found in alike.items()}
            for word in (*(graph.nodes[key].words if key else ()), *words):
                if word not in vectors:
                    ends = [vectors[word[i:]] * 3 for i in range(1, len(word) - 1) if word[i:] in readings][:1]
                    vectors[word] = unit(centre + endings.get(word[-1], 0) + sum(ends))
    return vectors


class ChineseTermJob:
    def __init__(self, material: Material, tokenizer: Tokenizer, terms: VectorTable) -> None:
        self.chinese, self.tokenizer, self.size = material.chinese, tokenizer, material.batch_size(BATCH_TERMS)
        words = [word for word in terms.rows if has_han(word) and ":" not in word]
        self.vectors = dict(zip(words, terms.of(words).float().numpy(), strict=True))
        entries = dictionaries.cwn_definitions("train", material.data)
        senses = Counter(entry.words[0] for entry in entries)
        self.definitions = [(spelling(e.words[0]), e.definition) for e in entries if senses[e.words[0]] == 1]
        self.definitions += [(node.words[0], node.gloss) for node in self.chinese.graphs[-1].nodes.values()]

    def epoch(self, rng: np.random.Generator) -> list[list[Example]]:
        found = list(examples(self.chinese, self.vectors, self.definitions, rng))
        parts = np.array_split(rng.permutation(len(found)), 1 + len(found) // self.size)
        return [[found[i] for i in part] for part in parts]

    def collate(self, batch: list[Example]) -> dict[str, Any]:
        texts = [encoder_text(term.definition, [term.name], "", MULTILINGUAL) for term, _ in batch]
        wanted = torch.tensor(np.array([vector for _, vector in batch], np.float16))
        return {"rows": in_parts(token_rows(self.tokenizer, texts, MOST_TOKENS)), "terms": wanted}


def examples(
    chinese: Chinese, vectors: Vectors, definitions: list[tuple[str, str]], rng: np.random.Generator
) -> Iterator[Example]:
    """One pass: the words, and made-up phrases and names of the kinds that encyclopaedias are full of."""

    def pick(items: list[Any]) -> Any:
        return items[rng.integers(len(items))]

    nouns = {word for graph in chinese.graphs for node in graph.nodes.values() for word in node.words}
    shown = list(vectors)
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
    people = [name for name in chinese.people if len(name) in (2, 3) and name in vectors]
    somebody = np.mean([vectors[name] for name in people], 0)
    for _ in range(3 * len(people)):
        given = "".join(
            pick(pick(people)[1:] if rng.random() < 0.7 else pick(shown)) for _ in range(pick([1, 2, 2, 2]))
        )
        yield Term(pick(people)[0] + given), unit(somebody)
    for word, text in definitions:
        if word in vectors and word in nouns:
            yield Term(word if rng.random() < 0.6 else pick(shown)[::-1], text), vectors[word]
