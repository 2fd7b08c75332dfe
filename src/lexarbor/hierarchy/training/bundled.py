"""The whole recipe of the bundled model. A stage whose files are in `work` is not run again."""

import logging
import lzma
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from lexarbor.corpora.heldout import HeldOut, Leakage
from lexarbor.corpora.wordnet import senses_by_frequency
from lexarbor.datasets import dataset_dir
from lexarbor.hierarchy.embedding import GUESSES, Embedder, read_arrays
from lexarbor.hierarchy.model import NeuralScorer
from lexarbor.hierarchy.training import encoder, sources, table, teacher, translator
from lexarbor.hierarchy.training.adapting import save
from lexarbor.hierarchy.training.chinese import Chinese, chinese
from lexarbor.hierarchy.training.exercises import Drawer, with_made_up_glosses
from lexarbor.hierarchy.training.judging import fit_judge
from lexarbor.hierarchy.training.rankers import Exercise, fit_attach, fit_rounds
from lexarbor.neural.encoder import load_pretrained
from lexarbor.neural.export import export
from lexarbor.neural.loop import Schedule, fit
from lexarbor.wordnet import Synset, read_wordnet

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CHINESE_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TRAINED_ON = ("wordnet-3.0", "simplewiki", "chinese-open-wordnet", "cedict", "hownet", "cwn-definitions")
ENGLISH_STEPS, CHINESE_STEPS, TABLE_EPOCHS = 2900, 2000, 2
TABLE_RATE = {"en": 0.06, "zh": 0.14}
TABLE_BYTES = {"en": 20, "zh": 28}
UNGUESSED_PERCENT = 8

log = logging.getLogger(__name__)


class _Remembering(Embedder):
    """The exercises use each text many times."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.seen: dict[str, np.ndarray] = {}

    def encode(self, texts: Sequence[str], language: str) -> np.ndarray:
        if fresh := [text for text in dict.fromkeys(texts) if text not in self.seen]:
            self.seen.update(zip(fresh, super().encode(fresh, language).astype(np.float16), strict=True))
        return np.array([self.seen[text] for text in texts], np.float32)


@dataclass
class Recipe:
    model: Path
    work: Path
    data: Path | None = None
    seed: int = 0
    scale: float = 1.0
    """The share of the usual steps and examples."""

    @cached_property
    def folders(self) -> dict[str, Path]:
        return {name: dataset_dir(name, self.data) for name in TRAINED_ON}

    @cached_property
    def wordnet(self) -> dict[str, Synset]:
        return read_wordnet(self.folders["wordnet-3.0"])

    @cached_property
    def senses(self) -> dict[str, list[str]]:
        return senses_by_frequency(self.data, "nv")

    @cached_property
    def leakage(self) -> Leakage:
        return HeldOut(self.data).edges

    @cached_property
    def articles(self) -> str:
        with lzma.open(self.folders["simplewiki"] / "articles.txt.xz", "rt", encoding="utf-8") as file:
            return file.read()

    @cached_property
    def english(self) -> sources.Concepts:
        return sources.english(self.wordnet, self.senses, self.articles, self.leakage)

    @cached_property
    def unseen(self) -> tuple[list[str], set[str]]:
        return sources.unseen(self.english)

    @cached_property
    def chinese(self) -> Chinese:
        return chinese(self.folders, self.wordnet, self.senses, self.english)

    @cached_property
    def links(self) -> dict[str, list[str]]:
        """Every link but is-a: parts, members, domains, opposites."""
        return {key: [to for kind, to in synset.links if kind[0] not in "@~"] for key, synset in self.wordnet.items()}

    @cached_property
    def embedder(self) -> _Remembering:
        return _Remembering(self.model)

    def _count(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    def _export(self, reader: encoder.Reader, tokenizer: Tokenizer, language: str) -> None:
        tokenizer.save(str(self.model / f"{language}.json"), pretty=False)
        export(reader, {"ids": torch.ones(2, 5, dtype=torch.long)}, ["vectors"], self.model / f"{language}.onnx")

    def english_encoder(self) -> None:
        torch.manual_seed(self.seed)
        pretrained, tokenizer = load_pretrained(
            ENGLISH_ENCODER, lambda p: p.isascii() and not p.startswith("[unused"), positions=64
        )
        student, shown = encoder.Student(pretrained), self.english.without(self.unseen[1])
        schedule = Schedule(steps=self._count(ENGLISH_STEPS), seed=self.seed)
        collate = partial(encoder.collate, shown, self.leakage, tokenizer)
        fit(student, student.groups(), partial(encoder.batches, shown), collate, schedule, self.work / "en.safetensors")
        self._export(student.reader, tokenizer, "en")
        np.savez(self.work / "roles.npz", **{name: value.detach().numpy() for name, value in student.roles.items()})

    def vectors(self, language: str) -> table.Vectors:
        if not (path := self.work / f"{language}-vectors.npz").exists():
            if language == "en":
                graphs, start = [self.english], table.english_start(self.embedder, self.english, self.senses)
            else:
                graphs, start = (
                    self.chinese.graphs,
                    table.chinese_start(self.embedder, self.chinese.graphs, self.chinese.readings),
                )
            roles = read_arrays(self.work / "roles.npz")
            fitted = table.fit_vectors(
                start,
                graphs,
                roles,
                self.leakage,
                self.senses,
                self._count(TABLE_EPOCHS),
                TABLE_RATE[language],
                self.seed,
            )
            table.save_vectors(path, fitted)
        return table.load_vectors(path)

    def chinese_encoder(self) -> None:
        torch.manual_seed(self.seed)
        vectors, definitions = (
            self.vectors("zh"),
            translator.read_definitions(self.folders["cwn-definitions"] / "train.txt"),
        )
        pretrained, tokenizer = load_pretrained(CHINESE_ENCODER, translator.keeps, translator.LAYERS, positions=64)
        student = translator.Translator(pretrained, len(next(iter(vectors.values()))))

        def epoch(rng: np.random.Generator) -> list[list[tuple[list[int], np.ndarray]]]:
            texts, wanted = zip(*translator.examples(self.chinese, vectors, definitions, rng), strict=True)
            rows = list(zip(encoder.token_rows(tokenizer, list(texts)), wanted, strict=True))
            return [
                [rows[i] for i in part] for part in np.array_split(rng.permutation(len(rows)), 1 + len(rows) // 192)
            ]

        schedule = Schedule(steps=self._count(CHINESE_STEPS), seed=self.seed)
        fit(student, student.groups(), epoch, translator.collate, schedule, self.work / "zh.safetensors")
        self._export(student.reader, tokenizer, "zh")

    def word_table(self, language: str) -> None:
        vectors = self.vectors(language)
        if language == "zh":  # verbs and the like taught the encoder, but are rarely terms
            nouns = {word for graph in self.chinese.graphs for node in graph.nodes.values() for word in node.words}
            vectors = {word: vector for word, vector in vectors.items() if word in nouns or len(word) == 2}
        extra = np.array(list(vectors.values())) - self.embedder.encode(list(vectors), language)
        table.write_table(self.model / f"{language}.npz", list(vectors), extra, TABLE_BYTES[language])

    def guesses(self) -> table.Vectors:
        if not (path := self.work / "guesses.npz").exists():
            graph, vectors = self.english, self.vectors("en")
            nouns = {key: node.words for key, node in graph.nodes.items() if key.endswith("-n")}
            hidden = {word for key in self.unseen[1] for word in nouns.get(key, ())}
            names = {word for key, own in nouns.items() for word in (own if graph.children[key] else own[:1])}
            taught = sorted((names & vectors.keys()) - hidden)
            listed = {word for key, node in graph.nodes.items() if key[0] != "w" for word in node.words}
            missing = [word for word, keys in self.senses.items() if word not in listed and keys[0].endswith("-n")]
            missing += [word for word in teacher.common_words(self.articles) if word not in vectors]
            words = list(dict.fromkeys([*taught, *sorted(hidden), *missing]))
            wanted = np.array([vectors[word] for word in taught], np.float32)
            guessed = teacher.guess(teacher.read(words), np.arange(len(taught)), wanted)
            table.save_vectors(path, dict(zip(words, guessed, strict=True)))
        return table.load_vectors(path)

    def guess_table(self, kept: Callable[[str], bool]) -> None:
        vectors = {word: vector for word, vector in self.guesses().items() if kept(word)}
        extra = np.array(list(vectors.values()))
        table.write_table(self.model / f"{GUESSES}.npz", list(vectors), extra, TABLE_BYTES["en"])

    def drawers(self, rng: np.random.Generator) -> list[Drawer]:
        hidden = self.unseen[1]
        graphs = [with_made_up_glosses(graph, rng) for graph in self.chinese.graphs]
        english = Drawer(self.english, lambda key, word: key in hidden, self.leakage, rng)
        return [
            english,
            *(Drawer(graph, lambda key, word: translator.is_hidden(word), self.leakage, rng) for graph in graphs),
        ]

    def exercises(self, rng: np.random.Generator, strays: float = 0) -> list[Exercise]:
        english, wordnet, hownet = (replace(drawer, strays=strays) for drawer in self.drawers(rng))
        found = [*english.subtrees(self.unseen[0], self._count(1500)), *english.domains(self._count(60))]
        # The unseen subtrees are few. Others serve too, with their words' table entries hidden.
        forgetful = replace(english, forgets=(1,))
        found += forgetful.subtrees(english.roots(9, 60, depth=3), self._count(2000))
        for least, most, count in ((60, 300, 110), (300, 2000, 70)):
            found += replace(english, forgets=(0.6, 1, 1)).subtrees(english.roots(least, most, 3), self._count(count))
        found += replace(english, forgets=(0.3, 0.7, 1)).outlines(english.roots(80, 10**5, depth=3), self._count(600))
        for drawer in (english, wordnet):
            found += drawer.glossaries(drawer.roots(30, 12_000, depth=2), self._count(450))
            found += drawer.subtrees(drawer.roots(4, 200, depth=1), self._count(300))
        found += wordnet.outlines(wordnet.roots(60, 10**5, depth=2), self._count(300))
        found += hownet.outlines(hownet.roots(60, 10**5, depth=2), self._count(60))
        found += wordnet.domains(self._count(20))
        names, glosses = zip(*{pair for one in found for pair in zip(one.names, one.glosses, strict=True)}, strict=True)
        self.embedder.embed(names, glosses)  # in large batches, to fill its cache
        return found

    def scorer(self) -> NeuralScorer:
        if not (path := self.model / "heads.npz").exists():
            np.savez(path, **{f"roles.{name}": array for name, array in read_arrays(self.work / "roles.npz").items()})  # type: ignore[arg-type]
        scorer = NeuralScorer(self.model)
        scorer.embedder = self.embedder
        return scorer

    def rankers(self, scorer: NeuralScorer) -> None:
        for fit_network, strays in ((fit_rounds, 0), (fit_attach, 0.025)):
            rng = np.random.default_rng(self.seed)
            fit_network(scorer, self.exercises(rng, strays), 4, 4e-3, rng)

    def judge(self, scorer: NeuralScorer) -> None:
        english, wordnet, hownet = self.drawers(rng := np.random.default_rng(self.seed))
        pairs = [*english.pairs(self._count(45_000), self.links), *wordnet.pairs(self._count(20_000), self.links)]
        pairs += [
            *hownet.pairs(self._count(12_000), {}),
            *hownet.titles(list(self.chinese.readings), self._count(2500)),
        ]
        new = {word for key in self.unseen[1] for word in self.english.nodes[key].words}
        fit_judge(
            scorer, pairs, lambda word: word in new if word.isascii() else translator.is_hidden(word), 3, 3e-3, rng
        )

    def run(self) -> None:
        self.model.mkdir(parents=True, exist_ok=True)
        self.work.mkdir(parents=True, exist_ok=True)
        stages: dict[Path, Callable[[], None]] = {
            self.work / "roles.npz": self.english_encoder,
            self.model / "en.npz": partial(self.word_table, "en"),
            self.model / "zh.onnx": self.chinese_encoder,
            self.model / "zh.npz": partial(self.word_table, "zh"),
        }
        for path, stage in stages.items():
            if not path.exists():
                log.info("making %s", path)
                stage()
        # The networks practise on known words as if they were new: most with a guess, and some with none.
        self.guess_table(lambda word: zlib.crc32(word.encode()) % 100 >= UNGUESSED_PERCENT)
        scorer = self.scorer()
        scorer.weights = {"roles": scorer.weights["roles"]}
        self.rankers(scorer)
        self.judge(scorer)
        save(scorer, self.model)
        known = self.vectors("en")
        self.guess_table(lambda word: word not in known)
