"""Examples for training and evaluation: the public datasets, split, and users' own files."""

import logging
import zlib
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from lexarbor.datasets import dataset_dir
from lexarbor.errors import DataError, UsageError
from lexarbor.records import StrPath
from lexarbor.sememes.entries import Entry, Example, part_of_speech
from lexarbor.sememes.formats import annotated_rows, is_prediction, read_babelsememe
from lexarbor.sememes.inputs import entry_language
from lexarbor.sememes.tree import Tree, parse_tree
from lexarbor.wordnet import SYNSET_ID, Synset, find_synset, read_wordnet, synset_id

TRAIN_ROWS = 35_000
HELD_OUT = ("valid", "test", "reserved")

log = logging.getLogger(__name__)


@cache
def wordnet(data: Path | None = None) -> dict[str, Synset]:
    return read_wordnet(dataset_dir("wordnet-3.0", data))


def synset_entry(synset: Synset) -> Entry:
    return Entry(synset.definition, ", ".join(synset.words), synset.pos, id=synset.id)


@cache
def _splits(data: Path | None) -> dict[str, dict[str, Tree]]:
    """Each synset's first tree. Synsets in the first 35,000 rows are train; a checksum deals out the others."""
    splits: dict[str, dict[str, Tree]] = {name: {} for name in ("train", *HELD_OUT)}
    for number, row in enumerate(read_babelsememe(dataset_dir("babelsememe", data) / "synsetStructed.txt")):
        with row.located():
            synset = synset_id(row.text("id"))
            train = number < TRAIN_ROWS or synset in splits["train"]
            split = "train" if train else HELD_OUT[zlib.crc32(row.text("id").encode()) % 3]
            splits[split].setdefault(synset, parse_tree(row.text("kdml")))
    return splits


def babelsememe(split: str, data: Path | None = None) -> list[Example]:
    """One split of BabelSememe, joined to WordNet 3.0."""
    if split not in ("train", "valid", "test"):
        raise UsageError(f"no split is named {split!r}: use train, valid or test")
    synsets, trees = wordnet(data), _splits(data)[split]
    return [Example(synset_entry(find_synset(synsets, synset)), tree) for synset, tree in trees.items()]


def held_out_ids(data: Path | None = None) -> set[str]:
    """Synsets that no model may learn from, with any label. Some copies list the reserved ones apart."""
    listed = dataset_dir("babelsememe", data) / "reserved-ids.txt"
    reserved = listed.read_text(encoding="utf-8").split() if listed.exists() else []
    return {synset for split in HELD_OUT for synset in _splits(data)[split]} | set(map(synset_id, reserved))


def cwn_definitions(split: str, data: Path | None = None, clean: bool = True) -> list[tuple[Entry, frozenset[str]]]:
    """Chinese definitions with bare sememe names. `clean` drops evaluation rows whose definition is in train."""
    text = (dataset_dir("cwn-definitions", data) / f"{split}.txt").read_text(encoding="utf-8")
    fields = [[field.strip() for field in line.split("|||")] for line in text.splitlines() if line.strip()]
    rows = [(Entry(definition, word), frozenset(names.split())) for word, names, definition in fields]
    seen = {entry.definition for entry, _ in cwn_definitions("train", data)} if clean and split != "train" else ()
    return [row for row in rows if row[0].definition not in seen]


def read_examples(
    path: StrPath, encoding: str | None = None, data: Path | None = None, synsets: Mapping[str, Synset] | None = None
) -> list[Example]:
    """A user's annotated file, checked in full. A row with only a synset id takes its text from WordNet 3.0.

    Given `synsets`, every row whose id is one of them takes its text from there.
    """
    examples, unreadable, skipped = [], [], 0
    for row in annotated_rows(path, encoding):
        with row.located():
            if is_prediction(row) or (row.text("status") and not row.text("kdml")):  # as in a lexicon's export
                skipped += 1
                continue
            tree = parse_tree(row.require("kdml"))
            entry = Entry(row.text("definition"), row.text("word"), part_of_speech(row.text("pos")), id=row.text("id"))
            textless = not (entry.definition or entry.words)
            if textless and not entry.id:
                raise DataError("a tree needs a definition, a word or a synset id")
            if textless or (synsets and SYNSET_ID.fullmatch(entry.id)):
                entry = synset_entry(find_synset(synsets or wordnet(data), synset_id(entry.id)))
            try:
                entry_language(entry, word_suffices=True)
            except DataError:
                if entry.definition:
                    raise
                unreadable.append(row.place)  # HowNet has words like % and 110
                continue
        examples.append(Example(replace(entry, place=row.place), tree))
    if skipped:
        message = "%s: left out %d rows with no reviewed tree. One with a confidence counts once its status is accepted"
        log.warning(message, path, skipped)
    if unreadable:
        message = "left out %d entries with no definition and no English or Chinese word, the first at %s"
        log.warning(message, len(unreadable), unreadable[0])
    if not examples:
        log.warning("%s has no annotated entries", path)
    return examples
