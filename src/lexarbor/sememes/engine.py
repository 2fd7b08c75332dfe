"""One network, run: entries in, candidate trees out."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from lexarbor.batching import equal_length_batches, thread_map
from lexarbor.errors import DataError
from lexarbor.models import Graph, load_graph
from lexarbor.reading.encoders import Encoder
from lexarbor.sememes.choice import Candidate, Chooser, Proposal
from lexarbor.sememes.decoding import MAX_FIXED_NODES, Hypothesis, Search, beam_search
from lexarbor.sememes.entries import Entry
from lexarbor.sememes.inputs import entry_text
from lexarbor.sememes.sequence import from_tokens
from lexarbor.sememes.tree import CONSTANT, LABEL, is_sememe
from lexarbor.sememes.vocabulary import BACK_ID, SPECIAL, Vocabulary
from lexarbor.text import Language, normalized

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Result = TypeVar("Result")
BATCH_TOKENS = 1536
MEMORY_STEP = 8
"""The decoder's memory is padded to a multiple of this, so that texts of several lengths are decoded together.
Whole vector registers of masked places change no sum, so a row's result does not depend on its padding."""
WIDE_MARGIN = 14.0
DISCOURAGED = -1e4
"""A prior that rules a label out, unless well-formedness leaves no other."""


@dataclass(frozen=True, slots=True)
class Job:
    """An entry that the network can read."""

    entry: Entry
    text: str
    ids: list[int]
    nodes: tuple[str, ...] = ()


class Encoded(NamedTuple):
    """What the network reads in a batch, before any decoding."""

    vectors: np.ndarray
    log_labels: np.ndarray
    log_paths: np.ndarray
    prior: np.ndarray
    memory: np.ndarray


@dataclass
class Engine:
    language: Language
    """`en`, `zh`, or `mul` for a network that reads many."""
    tokenizer: "Tokenizer"
    encoder: Callable[[np.ndarray], np.ndarray]
    read: Graph
    step: Graph
    vocabulary: Vocabulary
    settings: dict[str, Any]
    """The rest of the network's `network.json`."""

    def __post_init__(self) -> None:
        self.search = Search(**self.settings["search"])
        self.choosers = {name: Chooser(**fields) for name, fields in self.settings["choosers"].items()}
        self._unknown = self.tokenizer.token_to_id("[UNK]") or self.tokenizer.token_to_id("<unk>")
        self._masks = bool(self.settings.get("masks_memory"))  # no decoder of format 1 does
        self._candidate = lru_cache(20_000)(self._build_candidate)

    @classmethod
    def load(cls, folder: Path, language: Language, encoder: Encoder) -> "Engine":
        settings, vocabulary = read_settings(folder)
        graphs = load_graph(folder / "reader.onnx"), load_graph(folder / "decoder.onnx")
        return cls(language, encoder.tokenizer, encoder, *graphs, vocabulary, settings)

    def prepare(self, entries: Sequence[Entry]) -> list[Job | DataError]:
        texts = [caught(entry_text, entry, self.language) for entry in entries]
        encoded = iter(self.tokenizer.encode_batch_fast([text for text in texts if isinstance(text, str)]))
        return [
            text if isinstance(text, DataError) else caught(self._job, entry, text, next(encoded).ids)
            for entry, text in zip(entries, texts, strict=True)
        ]

    def _job(self, entry: Entry, text: str, ids: list[int]) -> Job:
        if len(ids) > (limit := self.settings["encoder"]["positions"]):
            raise DataError(f"the definition is too long: {len(ids):,} tokens, and the model reads {limit}. Shorten it")
        if entry.definition and self._unknown in ids and 2 * ids.count(self._unknown) >= len(ids) - 2 - entry.is_bare:
            raise DataError("most of the definition is in characters that the model cannot read")
        return Job(entry, text, ids, self._nodes(entry.sememes) if entry.sememes else ())

    def _nodes(self, sememes: Sequence[str]) -> tuple[str, ...]:
        if len(sememes) > MAX_FIXED_NODES:
            raise DataError(f"sememes lists {len(sememes):,} nodes, and the limit is {MAX_FIXED_NODES}")
        nodes = []
        for label in sememes:
            label = label.strip().removeprefix("{").removesuffix("}")
            if label in SPECIAL or not (LABEL.fullmatch(label) or CONSTANT.fullmatch(label)):
                raise DataError(f"{label!r} in sememes is not a sememe, a placeholder or a quoted constant")
            meant = self.vocabulary.meant_by(label)
            if len(meant) > 1:
                raise DataError(f"{label!r} in sememes could be {' or '.join(meant)}: write it in full")
            nodes.append(meant[0] if meant else label)
        if not any(map(is_sememe, nodes)):
            raise DataError("sememes has only placeholders and constants, and a tree's root must be a sememe")
        return tuple(sorted(nodes))  # a list's order says nothing about the tree

    def run(
        self, jobs: Sequence[Job], work: Callable[[list[Job]], Sequence[Result]], threads: int | None = None
    ) -> list[Result]:
        """`work` over batches of jobs that are near in length and have the same number of fixed nodes."""
        kinds = [(len(job.nodes), 0 if self._masks else len(job.ids)) for job in jobs]
        batches: list[list[int]] = []
        for row in sorted(range(len(jobs)), key=lambda row: (kinds[row], -len(jobs[row].ids))):
            first = batches[-1][0] if batches else row
            if not batches or kinds[first] != kinds[row] or len(batches[-1]) * len(jobs[first].ids) >= BATCH_TOKENS:
                batches.append([])
            batches[-1].append(row)
        results: list[Any] = [None] * len(jobs)
        done = thread_map(lambda batch: work([jobs[row] for row in batch]), batches, threads)
        for batch, found in zip(batches, done, strict=True):
            for row, result in zip(batch, found, strict=True):
                results[row] = result
        return results

    def encode(self, batch: list[Job], listener: Callable[[list[str], np.ndarray], object] | None = None) -> Encoded:
        """Read one batch from `run`. The encoder takes rows of one length at a time, so it sees no padding."""
        whole: list[np.ndarray] = []
        padded = max(len(job.ids) for job in batch)
        padded += -padded % MEMORY_STEP * self._masks
        for rows in equal_length_batches(len(job.ids) for job in batch):
            ids = np.array([batch[row].ids for row in rows], np.int64)
            *parts, memory = self.read(ids=ids, states=(states := self.encoder(ids)))
            if listener:
                listener([batch[row].text for row in rows], states)
            memory = memory.reshape(len(rows), -1, *memory.shape[1:])  # (B, slots, heads, T, head width)
            if not whole:
                shapes = [part.shape[1:] for part in parts]
                shapes.append((*memory.shape[1:3], padded, memory.shape[4]))
                whole = [np.zeros((len(batch), *shape), np.float32) for shape in shapes]
            for array, part in zip(whole, parts, strict=False):
                array[rows] = part
            whole[-1][rows, :, :, : ids.shape[1]] = memory
        whole[-1] = whole[-1].reshape(-1, *whole[-1].shape[2:])
        return Encoded(*whole)

    def propose(
        self, batch: list[Job], encoded: Encoded | None = None, wide: int = 0, restricted: bool = False
    ) -> list[Proposal]:
        """Decode one batch from `run`. `wide` asks for at least so many trees, however unlikely.

        With `restricted`, a job's nodes only limit the vocabulary.
        """
        vectors, _, log_paths, prior, memory = encoded or self.encode(batch)
        nodes = None
        if batch[0].nodes:
            nodes = np.array([[self.vocabulary.label_id(label) for label in job.nodes] for job in batch])
        if restricted and nodes is not None:
            allowed = np.zeros(prior.shape, bool)
            allowed[:, BACK_ID] = allowed[np.arange(len(batch))[:, None], nodes] = True
            prior, nodes = np.where(allowed, prior, np.float32(DISCOURAGED)), None
        search = replace(self.search, beam=self.search.beam + 2 * wide, margin=WIDE_MARGIN) if wide else self.search
        text_mask = np.arange(memory.shape[2]) < np.array([len(job.ids) for job in batch])[:, None]
        found = beam_search(self.step, self.vocabulary, memory, prior, search, nodes, text_mask)
        paths, fixed = np.exp(log_paths), nodes is not None
        # A tree has one root, so the roots' shares add up to one over its size.
        sizes = (1 / paths.take(self.vocabulary.root_paths, 1).sum(1).clip(min=0.05)).tolist()
        proposals = []
        for job, beam, vector, shares, size in zip(batch, found, vectors, paths, sizes, strict=True):
            trees = [(self._as_candidate(hypothesis, job), hypothesis.log_probability) for hypothesis in beam]
            named = () if job.nodes else self._named(job.entry)
            proposals.append(Proposal(trees, vector, shares, size, fixed, named, job.entry.is_bare))
        return proposals

    def _named(self, entry: Entry) -> list[Candidate]:
        words = (normalized(word, self.language).lower() for word in entry.words)
        labels = sorted({label for word in words for label in self.vocabulary.by_word.get(word, ())})
        return [self._candidate((label, BACK_ID), (0, 0), ()) for label in labels]

    def _as_candidate(self, hypothesis: Hypothesis, job: Job) -> Candidate:
        new = tuple(label for label in job.nodes if label not in self.vocabulary.label_ids) if job.nodes else ()
        return self._candidate(hypothesis.tokens, hypothesis.roles, new)

    def _build_candidate(self, tokens: tuple[int, ...], roles: tuple[int, ...], new: tuple[str, ...]) -> Candidate:
        labels = [self.vocabulary.labels[token] for token in tokens]
        for label in new:
            if (stand_in := SPECIAL[self.vocabulary.label_id(label)]) in labels:
                labels[labels.index(stand_in)] = label
        tree = from_tokens(labels, (self.vocabulary.roles[role] or None for role in roles))
        return Candidate.of(tree, self.vocabulary)


def read_settings(folder: Path) -> tuple[dict[str, Any], Vocabulary]:
    try:
        settings = json.loads((folder / "network.json").read_text(encoding="utf-8"))
        return settings, Vocabulary(**settings.pop("vocabulary"))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DataError(f"{folder / 'network.json'} is missing or damaged") from error


def caught(function: Callable[..., Result], *arguments: Any) -> Result | DataError:
    """One row's fault must not stop the others."""
    try:
        return function(*arguments)
    except DataError as error:
        return error
