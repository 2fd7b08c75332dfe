"""Which lists and pairs the hierarchy's networks learn from."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lexarbor.corpora.dictionaries import wiktionary
from lexarbor.corpora.omw import omw
from lexarbor.corpora.wordnet import wordnet
from lexarbor.hierarchy.graph import parents_of
from lexarbor.hierarchy.terms import spelling
from lexarbor.hierarchy.training.concepts import Concept, Concepts
from lexarbor.hierarchy.training.pairs import Pair
from lexarbor.hierarchy.training.rankers import Exercise
from recipes.chinese_graphs import CLASSES
from recipes.lists import ListSampler, with_intersections, with_made_up_glosses, with_parents_as_genus
from recipes.material import HIDDEN_SUBTREES, Material, is_hidden

TRANSLATED = ("de", "es", "fr", "id", "it", "ja", "ro", "ru")
"""Wordnets whose lists teach the rankers how far to trust the encoder outside English."""
MOSTLY_DEFINED = (0, 0.4, 1, 1, 1, 1)
NOISES = (0, 0.7, 1.4)


@dataclass
class Exercises:
    """`languages` are those that the model reads."""

    material: Material
    languages: Collection[str]
    knows_ontologies: bool = True
    """Whether the encoder was trained on them, as that of release 0.1.0 was not."""

    def _as_written(self, keys: Collection[str]) -> Concepts:
        """With whole definitions, as a user has them."""
        nodes, whole = self.material.graph.nodes, self.material.ontologies
        return Concepts(
            {
                key: replace(nodes[key], gloss=whole[key].definition if key in whole else self.material.definition(key))
                for key in keys
            }
        )

    @cached_property
    def general(self) -> Concepts:
        """WordNet with Wikipedia."""
        return self._as_written([key for key in self.material.graph.nodes if key not in self.material.ontologies])

    @cached_property
    def ontologies(self) -> Concepts:
        return self._as_written([key for key in self.material.graph.nodes if key in self.material.ontologies])

    @cached_property
    def translated(self) -> list[Concepts]:
        """WordNet's nouns in other languages."""
        graphs, english = [], self.general.nodes
        for language in (code for code in TRANSLATED if code in self.languages):
            nodes = {key: Concept((), "", node.parents) for key, node in english.items() if key.endswith("-n")}
            for entry in omw(language, self.material.data):
                if entry.id in nodes:
                    words = tuple(filter(None, map(spelling, entry.words)))
                    nodes[entry.id] = Concept(words, entry.definition, nodes[entry.id].parents, language=language)
            graphs.append(Concepts(nodes).without({key for key, node in nodes.items() if not node.words}))
        return graphs

    @cached_property
    def chinese(self) -> list[Concepts]:
        rng, graphs = np.random.default_rng(0), self.material.chinese.graphs if "zh" in self.languages else []
        return [g if any(node.gloss for node in g.nodes.values()) else with_made_up_glosses(g, rng) for g in graphs]

    @cached_property
    def paraphrases(self) -> dict[str, list[str]]:
        entries = self.material.held_out.kept(wiktionary(self.material.data))
        return parents_of((entry.id, entry.definition) for entry in entries)

    def _sampler(self, graph: Concepts, rng: np.random.Generator) -> ListSampler:
        hidden = self.material.unseen[1].union(() if self.knows_ontologies else self.material.ontologies)

        def is_new(key: str, word: str) -> bool:
            return key in hidden or "+" in key or (graph.nodes[key].language == "zh" and is_hidden(word))

        return ListSampler(graph, is_new, self.material.held_out.edges, rng)

    def _unseen_roots(self, graph: Concepts) -> list[str]:
        return [root for root in self.material.unseen[0] if graph.children.get(root)]

    @cached_property
    def lists(self) -> list[Exercise]:
        """For the rankers of `build` and `attach`."""
        rng = np.random.default_rng(0)
        found = [*self._of_wordnet(rng), *self._of_ontologies(rng)]
        for graph in self.translated:
            sampler = self._sampler(graph, rng)
            found += [*sampler.subtrees(roots := self._unseen_roots(graph), 30), *sampler.gapped(roots, 6)]
            found += sampler.outlines(sampler.roots(60, 10**5, depth=2), 6)
        for graph, count in zip(self.chinese, (140, 30, 50), strict=False):
            sampler = self._sampler(graph, rng)
            found += sampler.outlines(sampler.roots(60, 10**5, depth=2), count)
            found += sampler.glossaries(sampler.roots(30, 12_000, depth=2), count // 2)
            found += sampler.subtrees(sampler.roots(4, 200, depth=1), count // 2)
            found += sampler.medleys(2 * count)
        return found

    def _of_wordnet(self, rng: np.random.Generator) -> Iterator[Exercise]:
        english = replace(self._sampler(self.general, rng), paraphrases=self.paraphrases)
        unseen = self._unseen_roots(self.general)
        yield from english.subtrees(unseen, 1300)
        yield from english.domains(20)
        yield from english.compounds(40)
        yield from english.medleys(400)
        yield from replace(english, defined=MOSTLY_DEFINED, noises=NOISES).gapped(unseen, 180)
        # Users' everyday words are ones that the encoder has seen.
        yield from english.subtrees(english.roots(4, 200, depth=1), 80)
        yield from replace(english, noises=NOISES).outlines(english.roots(80, 10**5, depth=3), 450)
        yield from english.glossaries(english.roots(30, 12_000, depth=2), 160)
        yield from replace(english, noises=NOISES).subtrees(english.roots(200, 1000, 3), 12)

    def _of_ontologies(self, rng: np.random.Generator) -> Iterator[Exercise]:
        graph = self.ontologies
        unseen = self._unseen_roots(graph)
        if not self.knows_ontologies:
            unseen = self._sampler(graph, rng).roots(HIDDEN_SUBTREES.start, HIDDEN_SUBTREES.stop, depth=1)
        noises = NOISES if self.knows_ontologies else (0, *NOISES[:2])
        tidy = replace(self._sampler(graph, rng), defined=(0, 0, 0, 1))
        yield from tidy.outlines(tidy.roots(60, 10**5, depth=3), 300)
        variants = (graph, 1.0), (with_intersections(graph, rng), 0.3), (with_parents_as_genus(graph), 0.15)
        for variant, share in variants:
            real = replace(self._sampler(variant, rng), defined=MOSTLY_DEFINED, noises=noises)
            yield from real.subtrees(unseen, int(200 * share))
            yield from real.gapped(unseen, int(100 * share))
            yield from real.sections(unseen, int(60 * share))
            yield from replace(real, noises=noises[1:]).subtrees(real.roots(300, 2000, 2), int(40 * share))

    @cached_property
    def pairs(self) -> list[Pair]:
        """For the judge."""
        rng = np.random.default_rng(0)
        synsets, topics = wordnet(self.material.data).items(), CLASSES["topics"].split()
        links = {key: [to for kind, to in synset.links if kind[0] not in "@~"] for key, synset in synsets}
        draws = [(self.general, 8000), (self.ontologies, 1500), *((graph, 250) for graph in self.translated)]
        draws += zip(self.chinese, (3500, 2000, 700), strict=False)
        pairs = [pair for graph, count in draws for pair in self._sampler(graph, rng).pairs(count, links, topics)]
        for graph in self.chinese[:1]:
            pairs += self._sampler(graph, rng).titles(list(self.material.chinese.readings), 500)
        return pairs
