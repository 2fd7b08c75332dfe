"""The lists of terms on which the rankers are trained."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.training.concepts import Concept, Concepts
from lexarbor.hierarchy.training.pairs import Pair, PairSampler
from lexarbor.hierarchy.training.rankers import DEFINED, Exercise, domain, exercise
from lexarbor.terms import Term
from recipes.chinese_graphs import CLASSES

COPIED = 0.25
"""The share of synonyms that have their twin's very definition."""

_AFTER_GENUS = re.compile(r" (?:that|which|of|in|for|with|where|whose|by|from|to|\w{3,}(?:ed|ing)) ")


def thinned(keys: Sequence[str], share: float, rng: np.random.Generator) -> list[str]:
    """Some of a subtree, nearly always with its root."""
    return [key for i, key in enumerate(keys) if rng.random() < (share if i else 0.93)] or [keys[0]]


@dataclass
class ListSampler(PairSampler):
    defined: tuple[float, ...] = DEFINED
    strays: tuple[float, ...] = (0, 0, 0.05)
    """Each list has one of these numbers of terms from anywhere, for each of its own."""
    twins: tuple[float, ...] = (0, 0, 0, 0.04, 0.1)
    """In each list, one of these shares of the concepts come again under another name."""
    noises: tuple[float, ...] = (0,)
    paraphrases: Mapping[str, list[str]] = field(default_factory=dict)
    """Another dictionary's definitions, by key."""

    def roots(self, least: int, most: int, depth: int) -> list[str]:
        """The classes of things with that many terms in their subtrees, down to `depth` or further."""
        sizes, deep = Counter[str](), set[str]()
        for key in self.graph.nodes:
            if not key.startswith("wiki:") and not key.endswith("-v"):
                sizes.update(iter(above := self.graph.ancestors(key)))
                deep.update(root for root, steps in above.items() if steps >= depth)
        return [key for key, size in sizes.items() if least <= size + 1 <= most and key in deep]

    def _exercise(self, keys: list[str]) -> Iterator[Exercise]:
        keys = keys + [self.pick(self.new) for _ in range(self.rng.poisson(self.pick(self.strays) * len(keys)))]
        share = self.pick(self.twins)
        twins = {
            key: self._redefined(key) for key in keys if self.rng.random() < share * (1 + (key in self.paraphrases))
        }
        if len(set(keys)) > 1:
            drawn = exercise(self.graph, keys, self.is_new, self.leakage, self.rng, self.defined, twins)
            yield replace(drawn, noise=self.pick(self.noises))

    def _redefined(self, key: str) -> str:
        """Mostly in other words, or not at all; now and then copied."""
        copied = self.rng.random() < COPIED
        return self.graph.nodes[key].gloss if copied else str(self.pick(self.paraphrases.get(key, [""])))

    def subtrees(self, roots: Sequence[str], count: int) -> Iterator[Exercise]:
        """Mostly one subtree; else a few lines of one, or several with stray terms, as in a mixed glossary."""
        for _ in range(count):
            kind, keys = self.rng.random(), self.graph.subtree(self.pick(roots))
            names = min(0.1, 10 / len(keys))
            keys = [key for key in keys if not key.startswith("wiki:") or self.rng.random() < names][:2000]
            if kind < 0.78:
                keys = thinned(keys, self.pick([1, 1, 1, 0.8, 0.6]), self.rng)
            elif kind < 0.88:
                keys = thinned(keys, self.rng.uniform(1, 8) / len(keys), self.rng)
                keys += [self.pick(self.new) for _ in range(self.pick([0, 0, 1, 2]))]
            else:
                parts = [keys, *(self.graph.subtree(self.pick(roots))[:40] for _ in range(self.rng.integers(4)))]
                keys = [key for part in parts for key in thinned(part, self.rng.uniform(0.1, 0.8), self.rng)]
                keys += [self.pick(self.new) for _ in range(self.rng.integers(10))]
            yield from self._exercise(keys)

    def domains(self, count: int) -> Iterator[Exercise]:
        """New terms under a broad class, among classes that the model knows."""
        below = parents_of(
            (above, key) for key in self.new if not key.endswith("-v") for above in self.graph.ancestors(key)
        )
        roots = [root for root, keys in below.items() if 15 <= len(keys) <= 2500]
        for _ in range(count):
            keys = below[root := self.pick(roots)]
            keys = [key for key in keys if not key.startswith("wiki:") or self.rng.random() < 0.3] or keys
            leaves = [keys[i] for i in self.rng.permutation(len(keys))[: self.pick([10, 40, 150, 300])]]
            strays = [self.pick(self.new) for _ in range(self.pick([0, 0, 1, len(leaves) // 10]))]
            yield from self._exercise(domain(self.graph, root, leaves, self.rng) + strays)

    def gapped(self, roots: Sequence[str], count: int) -> Iterator[Exercise]:
        """The terms of a few subjects, less their top classes and many others: most glossaries lack most parents."""
        for _ in range(count):
            keys, size, classes = [], self.pick([15, 40, 100, 200]), self.rng.uniform(0.2, 0.9)
            for _ in range(self.rng.integers(1, 5)):
                below = [key for key in self.graph.subtree(self.pick(roots))[1:] if not key.startswith("wiki:")]
                leaves = min(1, size / (1 + len(below)))
                keys += [
                    k
                    for k in below
                    if self.rng.random() < (classes * leaves**0.5 if self.graph.children[k] else leaves)
                ]
            yield from self._exercise(keys)

    def sections(self, roots: Sequence[str], count: int) -> Iterator[Exercise]:
        """Several subtrees of one ontology, each whole, as long lists are."""
        by_source = parents_of((root.partition(":")[0], root) for root in roots)
        for _ in range(count):
            own, keys, size = self.pick(list(by_source.values())), dict[str, None](), self.pick([150, 400, 1000])
            for i in self.rng.permutation(len(own)):
                keys |= dict.fromkeys(self.graph.subtree(own[i])[: 2 * size] if len(keys) < size else ())
            above = {key: None for root in own if root in keys for key in self.graph.ancestors(root)}
            yield from self._exercise([*keys, *above])

    def _descend(self, key: str, stop: float) -> str:
        """A random walk down from `key`, which prefers large branches and ends at each step with the chance `stop`."""
        while children := self.graph.children[key]:
            rivals = [self.pick(children) for _ in range(self.pick([1, 3, 9]))]
            key = max(rivals, key=lambda child: len(self.graph.children[child]))
            if self.rng.random() < stop:
                break
        return key

    def outlines(self, roots: Sequence[str], count: int) -> Iterator[Exercise]:
        """Lists as people write them: a few classes a level, each with members, and next to nothing left at the top."""
        for _ in range(count if roots else 0):
            classes, width, members = [self.pick(roots)], self.pick([3, 5, 8]), self.pick([4, 7, 12])
            level = classes
            for depth in range(self.pick([1, 2, 2, 3])):
                drawn = (
                    self._descend(key, 0.6) for key in level for _ in range(width // (1 + depth) + 3 * (not depth))
                )
                level = [key for key in dict.fromkeys(drawn) if len(self.graph.children[key]) > 2][:20]
                classes = classes + level
            leaves = [self._descend(key, 0.3) for key in classes[1:] for _ in range(self.rng.integers(2, members))]
            yield from self._exercise([*classes, *leaves, self._descend(classes[0], 0.3)])

    def glossaries(self, roots: Sequence[str], count: int) -> Iterator[Exercise]:
        """Several subjects side by side, each a class with a few lines below it, and some terms that belong to none."""
        for _ in range(count if roots else 0):
            size = self.pick([3, 7, 7])
            keys = [self._descend(self.pick(roots), 0.3) for _ in range(self.rng.integers(size - 2))]
            for _ in range(self.rng.integers(2, size)):
                subject = [self.pick(roots)]
                for _ in range(self.rng.integers(1, 2 * size - 2)):
                    subject.append(self._descend(self.pick([subject[0], self.pick(subject)]), 0.7))
                keys += subject
            yield from self._exercise(keys)

    def medleys(self, count: int) -> Iterator[Exercise]:
        """A handful of terms from anywhere, classes among them. Most have no parent there."""
        classes = [key for key, children in self.graph.children.items() if key and len(children) > 2]
        for _ in range(count):
            sources = [self.pick([self.new, self.new, classes]) for _ in range(self.rng.integers(2, 9))]
            keys = list(map(self.pick, sources))
            related = (self.graph.children[key] for key in keys if self.rng.random() < 0.4)
            yield from self._exercise(keys + [self.pick(children) for children in related if children])

    def compounds(self, count: int) -> Iterator[Exercise]:
        """A few classes, each with many coined members such as "Ostrava hammer", as in a catalogue."""
        nodes = self.graph.nodes
        classes = [key for key in self.roots(10, 3000, depth=1) if " " not in nodes[key].words[0]]
        for _ in range(count):
            coined, size = dict[str, Concept](), self.pick([4, 12, 40])
            modifiers = [nodes[self.pick(self.new)].words[0].split()[0] for _ in range(self.pick([1, 3]) * size)]
            for key in (self.pick(classes) for _ in range(self.rng.integers(2, 7))):
                parents = [other for other in self.graph.ancestors(key) if other in coined]
                if parents or not any(key in self.graph.ancestors(other) for other in coined if other in nodes):
                    coined[key] = Concept(head := nodes[key].words[:1], "", parents, language="en")
                    for word in (self.pick(modifiers) for _ in range(size)):
                        coined[f"{word}+{key}"] = Concept((f"{word} {head[0]}",), "", [key], language="en")
            yield exercise(Concepts(coined), list(coined), lambda key, word: True, self.leakage, self.rng)

    def titles(self, words: Sequence[str], count: int) -> Iterator[Pair]:
        """Any phrase may be the title of a work, so no wording rules that out."""
        topics = CLASSES["topics"].split()
        for _ in range(count):
            title = self.pick(["", "", "的", "之"]).join([self.pick(words), self.pick(words)])
            yield Pair(Term(title), Term(self.pick(CLASSES["works"].split())), 0.75)
            yield Pair(Term(title), Term(self.pick(topics)), 0.0)


def _differentia(node: Concept) -> str:
    """What a definition says after its genus."""
    found = _AFTER_GENUS.search(node.gloss)
    return node.gloss[found.start() :] if found else "."


def with_parents_as_genus(graph: Concepts) -> Concepts:
    """As where the definitions were written from the hierarchy: nearly every one opens with its term's parent."""
    return Concepts(
        {
            key: replace(
                node, gloss=f"A {graph.nodes[node.parents[0]].words[0]}{_differentia(node)}", parents=node.parents[:1]
            )
            if node.parents
            else node
            for key, node in graph.nodes.items()
        }
    )


def with_intersections(graph: Concepts, rng: np.random.Generator) -> Concepts:
    """With made-up classes such as "dry alpine forest", under both "dry forest" and "alpine forest".

    Their keys have a plus sign. A faceted vocabulary has many, and its definitions name only the common ancestor.
    """
    nodes = dict(graph.nodes)
    for parent, children in graph.children.items():
        named = ((graph.nodes[key].words[0].rpartition(" "), key) for key in children if parent)
        for head, keys in parents_of((head, key) for (_, space, head), key in named if space).items():
            for _ in range(len(keys) // 2 * (len(keys) > 2)):
                chosen = [keys[i] for i in rng.permutation(len(keys))[: rng.choice([2, 2, 3, 4])]]
                facets = [graph.nodes[key] for key in chosen]
                name = rng.choice([" ", ", "]).join(facet.words[0].rpartition(" ")[0] for facet in facets)
                gloss = f"A {graph.nodes[parent].words[0]}" + ",".join(_differentia(f).rstrip(".")[:80] for f in facets)
                nodes["+".join(chosen)] = Concept((f"{name} {head}",), gloss, chosen, language="en")
    return Concepts(nodes)


def with_made_up_glosses(graph: Concepts, rng: np.random.Generator) -> Concepts:
    """For a Chinese graph with no definitions. These have the usual shape, to teach where the genus stands."""
    keys, nodes = list(graph.nodes), {}
    for key, node in graph.nodes.items():
        above = [*node.parents * 4, *graph.ancestors(key), *(keys[i] for i in rng.integers(len(keys), size=2))]
        words = graph.nodes[above[rng.integers(len(above))]].words
        genus, filler = words[rng.integers(len(words))], graph.nodes[keys[rng.integers(len(keys))]].words[0]
        # A definition also names broad classes and relatives that are not its genus.
        near = graph.children[above[rng.integers(len(above))]] or keys
        others = [near[rng.integers(len(near))], *graph.ancestors(keys[rng.integers(len(keys))])]
        other = graph.nodes[others[rng.integers(len(others)) * rng.integers(2)]].words[0]
        shapes = [
            "一种{0}",
            "{1}的{0}",
            "{0}的一种,{1}",
            "{0},有{1}",
            "{2}{1}的{0}",
            "用于{1}或{2}的{0}",
            "在{1}{2}的{0}",
        ]
        text = shapes[rng.integers(len(shapes))].format(genus, other, filler)
        nodes[key] = Concept(node.words, text, node.parents, language="zh")
    return Concepts(nodes)
