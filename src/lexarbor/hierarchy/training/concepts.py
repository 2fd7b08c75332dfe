"""A graph of concepts to learn from."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lexarbor.hierarchy.graph import parents_of
from lexarbor.terms import Term


@dataclass(slots=True)
class Concept:
    words: tuple[str, ...]
    gloss: str
    parents: list[str]
    classes: tuple[str, ...] = ()
    """The very words that an encyclopaedia calls it by."""
    language: str = ""

    def term(self, word: str, defined: bool = False) -> Term:
        return Term(word, self.gloss if defined else "", language=self.language)


def is_taxon(concept: Concept) -> bool:
    return any(word.startswith(("genus ", "family ", "order ")) for word in concept.words)


@dataclass
class Concepts:
    """A graph of concepts by id."""

    nodes: dict[str, Concept]
    _above: dict[str, dict[str, int]] = field(default_factory=dict)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """By parent; the roots are under the empty id."""
        children: dict[str, list[str]] = {key: [] for key in ("", *self.nodes)}
        for key, node in self.nodes.items():
            for parent in node.parents or [""]:
                children[parent].append(key)
        return children

    def ancestors(self, key: str) -> dict[str, int]:
        """Each ancestor with its least distance."""
        if key not in self._above:
            found = self._above[key] = {}  # set first: WordNet 3.0's verbs have a cycle
            for parent in self.nodes[key].parents:
                for ancestor, distance in [(parent, 0), *self.ancestors(parent).items()]:
                    if ancestor != key:
                        found[ancestor] = min(found.get(ancestor, 99), distance + 1)
        return self._above[key]

    def distances(self, keys: list[str]) -> np.ndarray:
        """(N, N): the steps up from row to column, 0 if none lead there."""
        places, steps = parents_of((key, i) for i, key in enumerate(keys)), np.zeros((len(keys), len(keys)), int)
        for i, key in enumerate(keys):
            for ancestor, distance in self.ancestors(key).items():
                for j in places.get(ancestor, ()):
                    steps[i, j] = distance
        return steps

    def subtree(self, key: str) -> list[str]:
        found = {key: None}
        for node in (queue := [key]):
            fresh = [child for child in self.children[node] if child not in found]
            found |= dict.fromkeys(fresh)
            queue += fresh
        return list(found)

    def without(self, removed: set[str]) -> "Concepts":
        """The graph less some nodes, whose children pass to their parents."""

        def kept(parents: list[str], seen: tuple[str, ...]) -> Iterator[str]:
            for parent in parents:
                if parent not in seen:
                    yield from kept(self.nodes[parent].parents, (*seen, parent)) if parent in removed else [parent]

        return Concepts(
            {
                key: replace(node, parents=list(dict.fromkeys(kept(node.parents, (key,)))))
                for key, node in self.nodes.items()
                if key not in removed
            }
        )
