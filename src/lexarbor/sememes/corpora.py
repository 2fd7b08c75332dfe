"""Examples for training and evaluation: the public datasets, split, and users' own files."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from lexarbor.corpora import dictionaries
from lexarbor.corpora.babelsememe import splits
from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.wordnet import wordnet
from lexarbor.errors import DataError, UsageError
from lexarbor.reading.labels import part_of_speech
from lexarbor.records import StrPath
from lexarbor.sememes.entries import Entry, Example
from lexarbor.sememes.formats import annotated_rows, is_prediction
from lexarbor.sememes.inputs import checked, first_sense
from lexarbor.sememes.tree import Tree, parse_tree
from lexarbor.wordnet import SYNSET_ID, Synset, find_synset, synset_id

log = logging.getLogger(__name__)


def synset_entry(synset: Synset | CorpusEntry) -> Entry:
    return Entry(synset.definition, ", ".join(synset.words), synset.pos, id=synset.id)


@cache
def _trees(split: str, data: Path | None) -> dict[str, Tree]:
    trees = {}
    for synset, row in splits(data)[split].items():
        with row.located():
            trees[synset] = parse_tree(row.text("kdml"))
    return trees


def babelsememe(split: str, data: Path | None = None) -> list[Example]:
    """One split of BabelSememe, joined to WordNet 3.0."""
    if split not in ("train", "valid", "test"):
        raise UsageError(f"no split is named {split!r}: use train, valid or test")
    synsets, trees = wordnet(data), _trees(split, data)
    return [Example(synset_entry(find_synset(synsets, synset)), tree) for synset, tree in trees.items()]


def redefined(split: str, entries: Iterable[CorpusEntry], data: Path | None = None) -> list[Example]:
    """Another dictionary's definitions of a split's synsets."""
    trees = {example.entry.id: example.tree for example in babelsememe(split, data)}
    defined = (entry for entry in entries if entry.id in trees and any(map(str.isalpha, entry.definition)))
    return [Example(synset_entry(entry), trees[entry.id]) for entry in defined]


def cwn_definitions(split: str, data: Path | None = None) -> list[tuple[Entry, frozenset[str]]]:
    """Chinese definitions with bare sememe names, less evaluation rows whose definition is in the train split."""
    seen = {entry.definition for entry in dictionaries.cwn_definitions("train", data)} if split != "train" else ()
    entries = dictionaries.cwn_definitions(split, data)
    return [(synset_entry(entry), entry.sememes) for entry in entries if entry.definition not in seen]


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
            if not any(map(str.isalpha, checked(entry).definition or entry.word)):
                if entry.definition:
                    raise DataError("the definition has no words")
                unreadable.append(row.place)  # HowNet has words like % and 110
                continue
        examples.append(first_sense(Example(replace(entry, place=row.place), tree)))
    if skipped:
        message = "%s: left out %d rows with no reviewed tree. One with a confidence counts once its status is accepted"
        log.warning(message, path, skipped)
    if unreadable:
        message = "left out %d entries with no definition and no letter in their word, the first at %s"
        log.warning(message, len(unreadable), unreadable[0])
    if not examples:
        log.warning("%s has no annotated entries", path)
    return examples
