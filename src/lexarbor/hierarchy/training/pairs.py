"""The pairs on which the judge is trained."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexarbor.corpora.heldout import Leakage
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.terms import Term
from lexarbor.text import has_han


@dataclass(frozen=True)
class Pair:
    x: Term
    y: Term
    label: float


@dataclass
class PairSampler:
    """Draws from `graph`. `is_new(key, word)` tells the terms that the encoder was not shown."""

    graph: Concepts
    is_new: Callable[[str, str], bool]
    leakage: Leakage
    rng: np.random.Generator

    def __post_init__(self) -> None:
        nodes = self.graph.nodes
        self.new = [key for key, node in nodes.items() if self.is_new(key, node.words[0])]
        self.senses = parents_of((word, key) for key, node in nodes.items() for word in node.words)

    def pick(self, items: Sequence[Any]) -> Any:
        return items[int(self.rng.integers(len(items)))]

    def _is_a(self, x: str, y: str) -> bool:
        above = self.senses.get(y, ())
        return any(key in self.graph.ancestors(sense) for sense in self.senses.get(x, ()) for key in above)

    def _word(self, key: str) -> tuple[str, str]:
        node = self.graph.nodes[key]
        return node.words[0] if self.rng.random() < 0.6 else self.pick(node.words), node.gloss

    def pairs(self, count: int, links: Mapping[str, list[str]], topics: Sequence[str] = ()) -> Iterator[Pair]:
        """Hypernyms, and what is mistaken for them: the reverse, siblings, parts, topics, words of the definition."""
        graph = self.graph
        short = [
            key for key, node in graph.nodes.items() if node.parents and " " not in node.words[0] and key[0] != "w"
        ]
        new = [key for key in self.new if graph.nodes[key].parents]
        classes = [key for key, children in graph.children.items() if key for _ in range(int(len(children) ** 0.5))]
        for _ in range(count):
            key = self.pick(
                self.pick([new, short, short, [k for k in [self.pick(classes)] if graph.nodes[k].parents] or new])
            )
            node, (x, x_gloss), above = graph.nodes[key], self._word(key), graph.ancestors(key)
            near = [ancestor for ancestor, steps in above.items() if self.rng.random() < 1.5 / steps] or list(above)
            if not near:
                continue
            true = [self._word(self.pick(near)) for _ in range(2)] + [(word, "") for word in node.classes[:1]]
            parent, related = self.pick(node.parents), [link for link in links.get(key, ()) if link in graph.nodes]
            uncles = graph.children[self.pick(near)]
            false = [
                self._word(self.pick(keys))
                for keys in (graph.children[parent], uncles, related, classes, short)
                if keys
            ]
            if has_han(x):
                false += [(self.pick(topics), "") for _ in range(2 * (bool(topics) and not x.endswith("学")))]
            else:
                false += [(self.pick((node.gloss or x).split()).strip(",;"), "") for _ in range(2)]
            drawn = [((x, x_gloss), y, 1.0) for y in true] + [(true[0], (x, x_gloss), 0.0)]
            drawn += [((x, x_gloss), y, 0.0) for y in false if self.rng.random() < 0.6]
            defined = self.pick([(0, 0)] * 7 + [(1, 1), (1, 1), (1, 0)])
            for (a, a_gloss), (b, b_gloss), label in drawn:
                if a != b and b and (a, b) not in self.leakage.pairs and (label or not self._is_a(a, b)):
                    sides = (a, a_gloss * defined[0]), (b, b_gloss * defined[1])
                    hyponym, hypernym = (Term(*side, language=node.language) for side in sides)
                    yield Pair(hyponym, hypernym, label)
