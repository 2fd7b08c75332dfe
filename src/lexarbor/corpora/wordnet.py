"""WordNet 3.0."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lexarbor.corpora.entries import CorpusEntry
from lexarbor.datasets import dataset_dir, folder_of
from lexarbor.models import BUNDLED
from lexarbor.records import StrPath, read_lines
from lexarbor.wordnet import Synset, read_wordnet

_POS_OF_KEY = dict(zip("12345", "nvara", strict=True))


def wordnet_folder(data: StrPath | None = None) -> Path:
    """Princeton's files where they have been placed, and else the bundled lexicon, which has the same."""
    folder = folder_of("wordnet-3.0", data)
    return folder if any(folder.glob("data.*")) else Path(BUNDLED)


@cache
def wordnet(data: StrPath | None = None) -> dict[str, Synset]:
    return read_wordnet(wordnet_folder(data))


def wordnet_entries(data: Path | None = None) -> list[CorpusEntry]:
    return [CorpusEntry(s.words, s.definition, s.pos, s.id, tuple(s.hypernyms)) for s in wordnet(data).values()]


def sense_keys(data: Path | None = None) -> Iterator[tuple[str, str, int]]:
    """Each sense's key, such as `dog%1:05:00::`, its synset, and its rank among its word's senses, from 1."""
    for line in read_lines(dataset_dir("wordnet-3.0", data) / "index.sense"):
        key, offset, rank, _ = line.split()
        yield key, f"{offset}-{_POS_OF_KEY[key.partition('%')[2][0]]}", int(rank)


def senses_by_frequency(data: Path | None = None, parts_of_speech: str = "nvar") -> dict[str, list[str]]:
    """Each lower-case word's synsets: by part of speech in the order given, then the most frequent first."""
    ranked = sorted(
        (parts_of_speech.index(synset[-1]), rank, key.partition("%")[0].replace("_", " "), synset)
        for key, synset, rank in sense_keys(data)
        if synset[-1] in parts_of_speech
    )
    senses: dict[str, list[str]] = {}
    for *_, word, synset in ranked:
        senses.setdefault(word, []).append(synset)
    return senses
