"""The predictor that `lexarbor sememes predict` runs."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.errors import DataError, UsageError
from lexarbor.models import Memory, fingerprint
from lexarbor.reading.encoders import Encoder, Listener, encoder_files, encoders_of
from lexarbor.reading.routing import Routing
from lexarbor.sememes.choice import Candidate, Chooser, Proposal, Vote
from lexarbor.sememes.engine import Engine, Job, caught, read_settings
from lexarbor.sememes.entries import Entry, Example, NumberedSense, Prediction, as_entries
from lexarbor.sememes.inputs import first_sense, language_of, network_for, printed_senses
from lexarbor.sememes.known import Known
from lexarbor.sememes.support import supporting_words
from lexarbor.sememes.tree import is_sememe, parse_tree
from lexarbor.sememes.vocabulary import SPECIAL, Vocabulary
from lexarbor.sememes.word_trees import WordTrees, WordVotes
from lexarbor.text import MULTILINGUAL, Language
from lexarbor.wordnet import Synset

MAX_TOP = 20

log = logging.getLogger(__name__)


class Predictor:
    """A model folder, ready to predict. Each network loads when it is first needed.

    `known` examples vote on the trees of entries like them. With a `wordnet`, so do the examples that are
    an entry's neighbours there, but never its own. `word_trees` gives the trees of a word's known senses, which vote
    too. One predictor may be used from several threads.
    """

    def __init__(
        self,
        folder: Path,
        config: dict[str, Any],
        known: Sequence[Example] = (),
        wordnet: Mapping[str, Synset] | None = None,
        threads: int | None = None,
        word_trees: WordTrees | None = None,
    ) -> None:
        self.folder, self.wordnet, self.threads, self.word_trees = folder, wordnet, threads, word_trees
        self._candidate = lru_cache(50_000)(self._make_candidate)
        self.name: str = config.get("name", folder.name)
        self.languages: list[Language] = config["languages"]
        self._routing, self._encoders = Routing.of(config), encoders_of(folder, config)
        self.examples: dict[str, list[Example]] = {}
        for example in map(first_sense, known):
            network = caught(network_for, example.entry, self._routing)
            self.examples.setdefault(network if isinstance(network, str) else "", []).append(example)
        if unread := self.examples.get(""):
            first = unread[0].entry.place or unread[0].entry.word
            log.warning("left out %d known entries in a language that the model cannot read: %s", len(unread), first)
        self._loaded: dict[str, tuple[Engine, Known | None]] = {}
        self._lock = threading.Lock()
        self.listener: Listener | None = None
        """Another job that wants the encoder's reading of each entry."""

    def parts(self, network: str) -> tuple[Engine, Known | None]:
        with self._lock:
            if network not in self._loaded:
                engine = Engine.load(self.folder / network, network, Encoder.load(self._encoders / network))
                examples = self.examples.get(network, [])
                self._loaded[network] = engine, index_known(engine, examples, self.wordnet, self.threads)
            return self._loaded[network]

    def predict(
        self, entries: Sequence[Entry], top: int = 1, explain: bool = False, *, restricted: bool = False
    ) -> list[Prediction | DataError]:
        """A prediction for each entry, or the reason why it has none.

        `top` counts the tree and its alternatives. `explain` finds the words that support each node.
        With `restricted`, an entry's `sememes` only limit the vocabulary, as in the paper's table 2.
        """
        if not 1 <= top <= MAX_TOP:
            raise UsageError(f"top must be from 1 to {MAX_TOP}")
        printed = [caught(printed_senses, entry) for entry in as_entries(entries)]
        senses = [entry for found in printed if not isinstance(found, DataError) for _, entry in found]
        done = iter(self.each(senses, partial(self._batch, top=top, explain=explain, restricted=restricted)))
        return [found if isinstance(found, DataError) else _joined(found, done) for found in printed]

    def each(
        self, entries: Sequence[Entry], work: Callable[[Engine, Known | None, list[Job]], Sequence[Any]]
    ) -> list[Any]:
        """`work` over batches of entries, by language. An entry that cannot be read keeps its place as an error."""
        entries = as_entries(entries)
        results: list[Any] = [caught(network_for, entry, self._routing) for entry in entries]
        for network, rows in _rows_by_network(results):
            engine, known = self.parts(network)
            jobs = engine.prepare([entries[row] for row in rows])
            readable = [job for job in jobs if isinstance(job, Job)]
            done = iter(engine.run(readable, lambda b, e=engine, k=known: work(e, k, b), self.threads))  # type: ignore[misc]
            for row, job in zip(rows, jobs, strict=True):
                results[row] = next(done) if isinstance(job, Job) else job
        return results

    def read(self, examples: Sequence[Example], memory: Memory, threads: int | None = None) -> list[Example]:
        """Those of `examples` that the model can read, each with its vector. `memory` spares reading it twice."""
        routes = [caught(network_for, example.entry, self._routing) for example in examples]
        found: dict[int, Example] = {}
        for network, rows in _rows_by_network(routes):
            engine = self.parts(network)[0]
            prepared = zip(rows, engine.prepare([examples[row].entry for row in rows]), strict=True)
            jobs = {row: job for row, job in prepared if isinstance(job, Job)}
            texts = [job.text for job in jobs.values()]
            read = partial(_vectors_at, engine, list(jobs.values()), threads)
            files = *encoder_files(self._encoders / network), self.folder / network / "reader.onnx"
            vectors = memory(fingerprint(*files), texts, read)
            found |= {row: replace(examples[row], vector=v) for row, v in zip(jobs, vectors, strict=True)}
        return [found[row] for row in sorted(found)]

    def _batch(
        self, engine: Engine, known: Known | None, batch: list[Job], top: int, explain: bool, restricted: bool
    ) -> list[Prediction]:
        encoded = engine.encode(batch, self.listener and partial(self.listener, self._encoders / engine.language))
        proposals = engine.propose(batch, encoded, restricted=restricted)
        source = "model" if not known else "wordnet" if known.wordnet else "known"
        chooser = engine.choosers["fixed" if proposals[0].fixed else source]
        votes: list[list[Vote]] = [[] for _ in batch]
        if known:
            found = known.evidence([job.entry for job in batch], proposals, hide_own=bool(known.wordnet))
            votes = [evidence.votes(engine.choosers[source].evidence) for evidence in found]
        predictions = [_ranked(chooser, *row, 1)[0] for row in zip(proposals, votes, strict=True)]
        for row, job in enumerate(batch):
            if by_word := self._word_votes(engine, job, proposals[row], votes[row]):
                votes[row] = by_word.beside(votes[row])
                tree = chooser.rank(proposals[row], votes[row])[0][0]
                chosen = Candidate.of(tree, engine.vocabulary)
                predictions[row] = Prediction(tree, by_word.confidence(chosen, predictions[row].confidence))
        for row, job in enumerate(batch if known and not known.wordnet else ()):
            same = known and known.same_sense(job.entry)
            if same and (not job.nodes or tuple(sorted(same.tree.labels)) == job.nodes):
                predictions[row] = Prediction(same.tree, 1.0)
        if top > 1:  # a search of its own, so that asking for alternatives cannot change the first tree
            wide = engine.propose(batch, encoded, wide=top, restricted=restricted)
            for row, first in enumerate(predictions):
                predictions[row] = _with_alternatives(first, _ranked(chooser, wide[row], votes[row], top + 1), top)
        if explain:
            for row, job in enumerate(batch):
                predictions[row] = replace(
                    predictions[row], support=supporting_words(engine, job, predictions[row].tree)
                )
        return predictions

    def _word_votes(self, engine: Engine, job: Job, proposal: Proposal, known: list[Vote]) -> WordVotes | None:
        if job.nodes or not (self.word_trees and job.entry.word):
            return None
        language = language_of(job.entry, self._routing) if engine.language == MULTILINGUAL else engine.language
        if not (words := self.word_trees(job.entry, language)):
            return None
        trees = [[(self._candidate(engine.language, kdml), sure) for kdml, sure in senses] for senses in words]
        return WordVotes.of(trees, proposal, known)

    def _make_candidate(self, network: str, kdml: str) -> Candidate:
        return Candidate.of(parse_tree(kdml), self._loaded[network][0].vocabulary)

    @property
    def labels(self) -> list[str]:
        """Every sememe, constant and placeholder that the model or the known examples have."""
        own = [label for vocabulary in self._vocabularies() for label in vocabulary.labels]
        known = [label for examples in self.examples.values() for e in examples for label in e.tree.labels]
        return [label for label in dict.fromkeys(own + known) if label not in SPECIAL]

    @property
    def roles(self) -> list[str]:
        return sorted({role for vocabulary in self._vocabularies() for role in vocabulary.roles if role})

    def _vocabularies(self) -> list[Vocabulary]:
        return [read_settings(self.folder / network)[1] for network in self._routing.encoders]

    def sememe_vectors(self) -> tuple[list[str], np.ndarray]:
        """The model's sememes and constants, and a unit vector for each. Near meanings have a high cosine."""
        folder = self.folder / self._routing.encoders[0]
        labels, vectors = read_settings(folder)[1].labels, np.load(folder / "labels.npy").astype(np.float32)
        rows = [
            row for row, label in enumerate(labels) if label not in SPECIAL and (is_sememe(label) or label[0] == '"')
        ]
        return [labels[row] for row in rows], vectors[rows] / np.linalg.norm(vectors[rows], axis=1, keepdims=True)


def _rows_by_network(routes: Sequence[str | DataError]) -> list[tuple[str, list[int]]]:
    networks = sorted({route for route in routes if isinstance(route, str)})
    return [(network, [row for row, route in enumerate(routes) if route == network]) for network in networks]


def index_known(
    engine: Engine, examples: Sequence[Example], wordnet: Mapping[str, Synset] | None, threads: int | None
) -> Known | None:
    if not examples:
        return None
    if all(example.vector is not None for example in examples):
        vectors = np.stack([example.vector for example in examples])
    else:
        jobs = readable_jobs(engine, [replace(example.entry, sememes=()) for example in examples])
        vectors = _vectors_at(engine, jobs, threads, range(len(jobs)))
    return Known(examples, vectors, engine.vocabulary, engine.language, wordnet)


def _vectors_at(engine: Engine, jobs: Sequence[Job], threads: int | None, rows: Iterable[int]) -> np.ndarray:
    return np.stack(engine.run([jobs[row] for row in rows], lambda batch: list(engine.encode(batch).vectors), threads))


def readable_jobs(engine: Engine, entries: Sequence[Entry]) -> list[Job]:
    """Jobs for annotated entries, where one that cannot be read stops the work before it starts."""
    jobs = engine.prepare(entries)
    for entry, job in zip(entries, jobs, strict=True):
        if isinstance(job, DataError):
            raise DataError(f"{entry.place or entry.id or entry.word or entry.definition[:40]}: {job}")
    return [job for job in jobs if isinstance(job, Job)]


def _joined(senses: list[tuple[str, Entry]], done: Iterator[Prediction | DataError]) -> Prediction | DataError:
    """One result for an entry, from the next of `done` for each of its senses."""
    results = [next(done) for _ in senses]
    if len(senses) == 1:
        return results[0]
    numbered = []
    for number, ((meaning, entry), result) in enumerate(zip(senses, results, strict=True), 1):
        if isinstance(result, DataError):
            return DataError(f"sense {number}: {result}")
        numbered.append(NumberedSense(meaning, entry.pos, result))
    return replace(numbered[0].prediction, senses=tuple(numbered))


def _ranked(chooser: Chooser, proposal: Proposal, votes: list[Vote], count: int) -> list[Prediction]:
    return [Prediction(tree, chooser.confidence(features)) for tree, features in chooser.rank(proposal, votes)[:count]]


def _with_alternatives(first: Prediction, others: list[Prediction], top: int) -> Prediction:
    others = [other for other in others if sorted(other.tree.paths()) != sorted(first.tree.paths())]
    others = sorted(others, key=lambda other: -other.confidence)[: top - 1]
    return replace(first, alternatives=tuple(Prediction(o.tree, min(o.confidence, first.confidence)) for o in others))
