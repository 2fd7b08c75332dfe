"""Building, training and saving one network."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn

from lexarbor.models import load_tokenizer
from lexarbor.neural.encoder import Encoder, EncoderShape, load_pretrained, prune
from lexarbor.neural.export import Ranges
from lexarbor.neural.loop import Schedule, fit
from lexarbor.reading import encoders
from lexarbor.reading.encoders import encoders_of
from lexarbor.reading.routing import Routing
from lexarbor.sememes import metrics
from lexarbor.sememes.choice import Chooser
from lexarbor.sememes.engine import Engine, read_settings
from lexarbor.sememes.entries import Entry
from lexarbor.sememes.predictor import readable_jobs
from lexarbor.sememes.training import settings
from lexarbor.sememes.training.batches import Batcher
from lexarbor.sememes.training.graphs import export_network, exported_weights, live_graphs
from lexarbor.sememes.training.network import DecoderShape, Network
from lexarbor.sememes.training.recipe import Corpus, Recipe
from lexarbor.sememes.training.start import start_classes
from lexarbor.sememes.training.tuning import tune
from lexarbor.sememes.tree import Tree
from lexarbor.sememes.vocabulary import Vocabulary
from lexarbor.text import Language, has_han, simplified

log = logging.getLogger(__name__)

PASSES, MOST_MINUTES, FEWEST_STEPS = 15, 30, 60
RECOVERY_MINUTES = 20
PARENT_SHARE = 0.4
WATCHED_ROWS = 600
FEWEST_TO_TUNE_ON = 200
LATIN_PIECES_KEPT = 4000
"""A Chinese encoder learns from English definitions too, but afterwards needs only the commonest Latin pieces."""


def pretrained(recipe: Recipe, language: Language) -> tuple[Encoder, Tokenizer]:
    def wanted(piece: str) -> bool:
        text = piece.removeprefix("##").lstrip("▁")
        if len(text) == 1 and not text.isalpha():
            return True
        return (text.isascii() and not text.startswith("[unused")) or (language == "zh" and has_han(text))

    name = (settings.PAPER_ENCODERS if recipe.size == "paper" else settings.SMALL_ENCODERS)[language]
    return load_pretrained(recipe.encoder or name, wanted, positions=512)


class Parent(NamedTuple):
    """A model to go on from."""

    folder: Path
    config: dict[str, Any]

    def encoder(self, network: str) -> Path:
        return encoders_of(self.folder, self.config) / network


class Trainee:
    def __init__(
        self, corpus: Corpus, recipe: Recipe, parent: Parent | None, start: tuple[Encoder, Tokenizer] | None = None
    ) -> None:
        """`start` takes the place of the recipe's pretrained encoder."""
        self.corpus, self.recipe, language = corpus, recipe, corpus.language
        torch.manual_seed(recipe.seed)
        self.continued = False
        self.inherited: dict[str, torch.Tensor] = {}
        shape, vocabulary = settings.decoder_shape(recipe.method, recipe.size), Vocabulary()
        self.choosers = settings.untuned_choosers(shape)
        if parent:
            networks = Routing.of(parent.config).encoders
            self.continued = language in networks
            source = language if self.continued else networks[0]
            saved, vocabulary = read_settings(parent.folder / source)
            shape = DecoderShape(**saved["decoder"])
            self.inherited = exported_weights(parent.folder / source, parent.encoder(source))
            self.choosers = {name: Chooser(**fields) for name, fields in saved["choosers"].items()}
        if parent and self.continued:
            encoder = Encoder(EncoderShape(**saved["encoder"]))
            self.tokenizer = load_tokenizer(parent.encoder(language) / "tokenizer.json")
        else:  # a decoder's knowledge of trees holds in any language
            encoder, self.tokenizer = start or pretrained(recipe, language)
            self.inherited = {name: value for name, value in self.inherited.items() if name.startswith("decoder.")}
        self.vocabulary = vocabulary.extended(sample.tree for sample in corpus.samples if sample.tree)
        self.network, self.shape = Network(encoder, shape, self.vocabulary), shape
        for entries in ([sample.entry for sample in corpus.samples], [example.entry for example in corpus.valid]):
            readable_jobs(self.engine(), entries)

    def settings(self) -> dict[str, Any]:
        return {
            "encoder": asdict(self.network.reader.encoder.shape),
            "decoder": asdict(self.shape),
            "search": asdict(settings.search_for(self.shape)),
            "masks_memory": True,
            "choosers": {name: asdict(chooser) for name, chooser in self.choosers.items()},
        }

    def engine(self) -> Engine:
        graphs = live_graphs(self.network)
        return Engine(self.corpus.language, self.tokenizer, *graphs, self.vocabulary, self.settings())

    def fit(self, checkpoint: Path) -> list[dict[str, float]]:
        corpus, recipe, network, plain = self.corpus, self.recipe, self.network, not self.shape.classifiers
        if checkpoint.exists():
            log.info("resuming from %s", checkpoint)
        else:
            log.info("%s: starting from %s samples", corpus.language, f"{len(corpus.samples):,}")
            start_classes(network, self.tokenizer, self.vocabulary, corpus, self.inherited, recipe.seed)
        if recipe.steps == 0:
            return []
        size = min(64, max(8, len(corpus.samples) // 16))
        schedule = Schedule(recipe.minutes, recipe.steps, recipe.seed)
        if recipe.minutes is None and recipe.steps is None:
            steps = max(FEWEST_STEPS, int(PASSES * sum(sample.share for sample in corpus.samples) / size))
            schedule = replace(schedule, minutes=MOST_MINUTES, steps=steps)
        batcher = Batcher(corpus.samples, corpus.language, self.tokenizer, self.vocabulary, size, plain)
        validate = self.validate if corpus.valid else None
        # The low layers align the languages, and leaving them is faster.
        english = corpus.language == "en"
        groups = self.groups(0 if english else len(network.reader.encoder.layers) // 3, english and not plain)
        curve = fit(network, groups, batcher.epoch, batcher.collate, schedule, checkpoint, validate)
        if self.continued and not recipe.input:
            self._blend(PARENT_SHARE)
        return curve

    def _blend(self, share: float) -> None:
        """Two stages on the same data overfit in different ways, so a point between them beats both."""
        for name, parameter in self.network.state_dict().items():
            if (before := self.inherited.get(name)) is not None:
                parameter[: len(before)].lerp_(before, share)

    def groups(self, frozen_layers: int, tunes_words: bool) -> list[dict[str, Any]]:
        """The optimiser's groups: the encoder, the classifiers and the decoder."""
        recipe, reader, encoder = self.recipe, self.network.reader, self.network.reader.encoder
        for module in (encoder.norm, *encoder.layers[:frozen_layers]) if frozen_layers else ():
            module.requires_grad_(False)
        body = list(encoder.parameters())
        heads = [reader.centre, *reader.label_classes.parameters(), *reader.path_classes.parameters()]
        decoder = list(nn.ModuleList([reader.memory_norm, reader.memory, self.network.decoder]).parameters())
        parts = [[parameter for parameter in part if parameter.requires_grad] for part in (body, heads, decoder)]
        if tunes_words:
            # A rare word is seen about as seldom as a rare class, so its vector learns at the classes' rate.
            parts[1] += encoder.words.requires_grad_().parameters()
        rates = settings.learning_rates(recipe.size, gently=self.continued and bool(recipe.input))
        if self.continued and recipe.minutes and not recipe.input:  # a short run cannot recover from a high rate
            rates = tuple(rate * min(1, recipe.minutes / RECOVERY_MINUTES) for rate in rates)
        return [{"params": part, "lr": rate} for part, rate in zip(parts, rates, strict=True)]

    def best_trees(self, entries: Sequence[Entry]) -> list[Tree]:
        engine = self.engine()
        proposals = engine.run(readable_jobs(engine, entries), engine.propose, threads=1)
        return [engine.choosers["model"].rank(proposal)[0][0] for proposal in proposals]

    def validate(self) -> dict[str, float]:
        valid = self.corpus.valid[:: -(-len(self.corpus.valid) // WATCHED_ROWS)]
        views = {"valid Strict-F1": [Entry(e.entry.definition or e.entry.word) for e in valid]}
        if self.shape.classifiers:
            views["with words"] = [example.entry for example in valid]
        gold = [example.tree for example in valid]
        scores = {name: map(metrics.strict, self.best_trees(entries), gold) for name, entries in views.items()}
        return {name: 100 * float(np.mean(list(values))) for name, values in scores.items()}

    def save(self, folders: dict[bool, Path], ranges: Ranges | None = None) -> None:
        """Write the int8 model to `folders[True]`, tune on it, and write any float32 one to `folders[False]`."""
        if not folders:
            return
        if self.corpus.language == "zh":
            self._drop_unused_pieces()
        classes = self.network.reader.label_classes if self.shape.classifiers else self.network.decoder.labels
        vectors = classes.weight.detach().numpy()
        for int8, folder in folders.items():
            folder.mkdir()
            export_network(self.network, folder, int8, ranges)
            self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
            np.save(
                folder / "labels.npy", np.rint(vectors / np.abs(vectors).max(1, keepdims=True) * 127).astype(np.int8)
            )
        self._write_settings(folders[True])
        if len((corpus := self.corpus).valid) >= FEWEST_TO_TUNE_ON:
            engine = Engine.load(folders[True], self.corpus.language, encoders.Encoder.load(folders[True]))
            self.choosers = tune(engine, corpus.valid, corpus.train, corpus.wordnet, corpus.nonsense)
        for folder in folders.values():
            self._write_settings(folder)

    def _write_settings(self, folder: Path) -> None:
        text = json.dumps(self.settings() | {"vocabulary": asdict(self.vocabulary)}, ensure_ascii=False)
        (folder / "network.json").write_text(text + "\n", encoding="utf-8")

    def _drop_unused_pieces(self) -> None:
        ids, encoder = self.tokenizer.get_vocab(), self.network.reader.encoder

        def used(piece: str) -> bool:
            if has_han(piece):  # text is simplified before it is read, but a few characters stay inside some words
                return len(piece) == 1 or simplified(piece) == piece
            return len(piece) <= 2 or ids[piece] < LATIN_PIECES_KEPT

        self.tokenizer, kept = prune(self.tokenizer, used)
        encoder.words = nn.Embedding.from_pretrained(encoder.words.get_parameter("weight")[kept])
        encoder.shape = replace(encoder.shape, vocabulary=len(kept))
