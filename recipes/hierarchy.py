"""The hierarchy model on the trained encoders: tables of known words, then the rankers and the judge."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lexarbor.corpora.wordnet import senses_by_frequency, wordnet
from lexarbor.hierarchy import Term
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.training.adapting import save_networks
from lexarbor.hierarchy.training.concepts import Concepts
from lexarbor.hierarchy.training.judging import fit_judge
from lexarbor.hierarchy.training.rankers import Exercise, fit_attach, fit_rounds
from lexarbor.hierarchy.training.table import Vectors, fit_vectors
from lexarbor.models import read_config
from recipes import word_tables
from recipes.chinese_graphs import CLASSES
from recipes.lists import ListSampler, with_made_up_glosses
from recipes.material import Material, is_hidden
from recipes.vector_tables import VectorTable, write_vectors

TABLE_EPOCHS = 2
TABLE_RATE = {"en": 0.06, "zh": 0.14}
TABLE_BYTES = {"en": 20, "zh": 28}
STRAYS = 0.025
"""`attach` must learn that some terms belong nowhere."""


class Remembered(dict[tuple[str, str], np.ndarray]):
    """A `models.Memory`: the lists use each text many times."""

    def __call__(self, model: str, texts: Sequence[str], read: Callable[[list[int]], np.ndarray]) -> np.ndarray:
        if fresh := {text: row for row, text in enumerate(texts) if (model, text) not in self}:
            vectors = read(list(fresh.values())).astype(np.float16)
            self.update(zip(((model, text) for text in fresh), vectors, strict=True))
        return np.array([self[model, text] for text in texts], np.float32)


@dataclass
class Hierarchy:
    """`folder` is a hierarchy model in the making, which has the encoders' heads and the roles."""

    material: Material
    folder: Path

    @cached_property
    def scorer(self) -> NeuralScorer:
        return NeuralScorer(self.folder, read_config(self.folder)).remembering(Remembered())

    @cached_property
    def general(self) -> Concepts:
        return self.material.graph.without(set(self.material.ontologies))

    def _fitted(self, start: Vectors, graphs: Sequence[Concepts], language: str) -> Vectors:
        roles, leakage = self.scorer.weights["roles"], self.material.held_out.edges
        senses = senses_by_frequency(self.material.data, "nv")
        return fit_vectors(start, graphs, roles, leakage, senses, TABLE_EPOCHS, TABLE_RATE[language])

    def write_english_table(self, path: Path) -> None:
        senses = senses_by_frequency(self.material.data, "nv")
        start = word_tables.english_start(self.scorer.embedder, self.general, senses)
        self._write_table(path, self._fitted(start, [self.general], "en"), "en", "en")

    def write_term_vectors(self, path: Path) -> None:
        """What the multilingual encoder is taught to give: for a synset in any language, and for a Chinese word."""
        chinese, graph = self.material.chinese, self.material.graph
        start = word_tables.chinese_start(self.scorer.embedder, chinese.graphs, chinese.readings)
        keys = [key for key in graph.nodes if key in self.material.synsets]
        defined = [Term(graph.nodes[key].words[0], self.material.definition(key), language="en") for key in keys]
        synsets = dict(zip(keys, self.scorer.embedder.embed(defined)[0], strict=True))
        write_vectors(path, synsets | self._fitted(start, chinese.graphs, "zh"))

    def write_chinese_table(self, path: Path, terms: VectorTable) -> None:
        words = {word for graph in self.material.chinese.graphs for node in graph.nodes.values() for word in node.words}
        listed = [word for word in terms.rows if word in words or len(word) == 2]  # verbs are seldom terms
        self._write_table(path, dict(zip(listed, terms.of(listed).numpy(), strict=True)), "mul", "zh")

    def _write_table(self, path: Path, vectors: Vectors, encoder: str, language: str) -> None:
        read = word_tables.encoded(self.scorer.embedder, list(map(Term, vectors)), encoder)
        word_tables.write_table(path, list(vectors), np.array(list(vectors.values())) - read, TABLE_BYTES[language])

    def _samplers(self, rng: np.random.Generator, strays: float = 0) -> list[ListSampler]:
        """Of WordNet with Wikipedia, of the ontologies, and of each Chinese graph if the model reads Chinese."""
        material, leakage, hidden = self.material, self.material.held_out.edges, self.material.unseen[1]
        ontologies = Concepts({key: node for key, node in material.graph.nodes.items() if key in material.ontologies})
        samplers = [ListSampler(g, lambda key, _: key in hidden, leakage, rng) for g in (self.general, ontologies)]
        for graph in material.chinese.graphs if "zh" in self.scorer.embedder.config["languages"] else ():
            defined = graph if any(node.gloss for node in graph.nodes.values()) else with_made_up_glosses(graph, rng)
            samplers.append(ListSampler(defined, lambda _, word: is_hidden(word), leakage, rng))
        return [replace(sampler, strays=strays) for sampler in samplers]

    def exercises(self, rng: np.random.Generator, strays: float = 0) -> list[Exercise]:
        english, real, *chinese = self._samplers(rng, strays)
        unseen = [[root for root in self.material.unseen[0] if root in one.graph.nodes] for one in (english, real)]
        found = [*english.subtrees(unseen[0], 1500), *english.domains(60)]
        # The unseen subtrees are few. Others serve too, with their words' table entries hidden.
        found += replace(english, forgets=(1,)).subtrees(english.roots(9, 60, depth=3), 2000)
        for least, most, count in ((60, 300, 110), (300, 2000, 50)):
            found += replace(english, forgets=(0.6, 1, 1)).subtrees(english.roots(least, most, 3), count)
        found += replace(english, forgets=(0.3, 0.7, 1)).outlines(english.roots(80, 10**5, depth=3), 600)
        # An ontology's words have no table entries of their own, and most lists of them come with definitions.
        real = replace(real, forgets=(0,), defined=(0, 1, 1, 1, 0.7))
        found += [*real.subtrees(unseen[1], 600), *real.domains(60), *real.subtrees(real.roots(60, 2000, 2), 150)]
        for sampler in (english, *chinese[:1]):
            found += sampler.glossaries(sampler.roots(30, 12_000, depth=2), 450)
            found += sampler.subtrees(sampler.roots(4, 200, depth=1), 300)
        for sampler, count in zip(chinese, (300, 60, 100), strict=False):
            found += sampler.outlines(sampler.roots(60, 10**5, depth=2), count)
        self.scorer.embedder.embed(list({term for one in found for term in one.terms}))  # in large batches
        return found

    def write_networks(self, path: Path) -> None:
        """The rankers and the judge, into the model and then to `path`."""
        for fit_network, strays in ((fit_rounds, 0.0), (fit_attach, STRAYS)):
            rng = np.random.default_rng(0)
            fit_network(self.scorer, self.exercises(rng, strays), 4, 4e-3, rng)
        self._fit_judge(np.random.default_rng(0))
        save_networks(self.scorer, self.folder)
        shutil.copyfile(self.folder / "heads.npz", path)

    def _fit_judge(self, rng: np.random.Generator) -> None:
        synsets, topics = wordnet(self.material.data).items(), CLASSES["topics"].split()
        links = {key: [to for kind, to in synset.links if kind[0] not in "@~"] for key, synset in synsets}
        samplers = self._samplers(rng)
        draws = zip(samplers, (45_000, 8000, 20_000, 12_000, 4000), strict=False)
        pairs = [pair for sampler, count in draws for pair in sampler.pairs(count, links, topics)]
        for sampler in samplers[2:3]:
            pairs += sampler.titles(list(self.material.chinese.readings), 2500)
        new = {word for key in self.material.unseen[1] for word in self.material.graph.nodes[key].words}
        fit_judge(self.scorer, pairs, lambda word: word in new if word.isascii() else is_hidden(word), 3, 3e-3, rng)
