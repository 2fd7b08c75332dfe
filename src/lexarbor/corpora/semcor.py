"""Sentences whose words are tagged with WordNet's senses, in the layout of Raganato et al. (2017)."""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from lexarbor.corpora.wordnet import sense_keys
from lexarbor.datasets import dataset_dir
from lexarbor.records import read_lines

DEVELOPMENT = ("senseval2", "semeval2007")


class Tag(NamedTuple):
    token: int
    lemma: str
    synsets: tuple[str, ...]
    """Any of them is right."""


class TaggedSentence(NamedTuple):
    tokens: list[str]
    tags: list[Tag]


def tagged_sentences(name: str, data: Path | None = None) -> list[TaggedSentence]:
    """`semcor`, or one of `DEVELOPMENT`."""
    folder, packed = dataset_dir("wsd", data), ".xz" * (name == "semcor")
    synsets = {key: synset for key, synset, _ in sense_keys(data)}
    gold = {id: keys for id, *keys in map(str.split, read_lines(folder / f"{name}.gold.key.txt{packed}"))}
    sentences = []
    for sentence in ElementTree.fromstring("".join(read_lines(folder / f"{name}.data.xml{packed}"))).iter("sentence"):
        tags = [
            Tag(place, token.attrib["lemma"].replace("_", " "), right)
            for place, token in enumerate(sentence)
            if (right := tuple(synsets[key] for key in gold.get(token.get("id", ""), ()) if key in synsets))
        ]
        sentences.append(TaggedSentence([token.text or "" for token in sentence], tags))
    return sentences
