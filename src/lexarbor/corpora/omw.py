"""Other languages' words and definitions for WordNet 3.0 synsets, in the Open Multilingual Wordnet's format."""

from collections import defaultdict
from pathlib import Path

from lexarbor.corpora.entries import CorpusEntry
from lexarbor.datasets import dataset_dir
from lexarbor.records import StrPath, read_lines
from lexarbor.wordnet import SYNSET_ID, synset_id

LANGUAGES = tuple("ar de es fr he id it ja ko nl pl pt ro ru sl th tr vi zh".split())  # noqa: SIM905
DEFINED = ("he", "id", "it", "ja", "ro", "sl")
"""Those whose wordnets have definitions of their own."""


def read_omw(path: StrPath, encoding: str | None = None) -> list[CorpusEntry]:
    """An entry a synset, with its first definition."""
    words: dict[str, dict[str, None]] = defaultdict(dict)
    definitions: dict[str, str] = {}
    for line in read_lines(path, encoding):
        synset, kind, third, fourth, *_ = [*line.split("\t"), "", "", ""]
        text = fourth if kind.endswith("def") and third.strip().isdigit() else third  # definitions are numbered
        if not (SYNSET_ID.fullmatch(synset) and text.strip()):
            continue
        # 寒冷+的 marks a particle, and the Hebrew wordnet's ! a word that fills a lexical gap.
        if kind.endswith("lemma"):
            words[synset_id(synset)][text.replace("+", "").replace("_", " ").strip("! ")] = None
        elif kind.endswith("def"):
            definitions.setdefault(synset_id(synset), text.strip())
    return [
        CorpusEntry(tuple(words.get(synset, ())), definitions.get(synset, ""), synset[-1], synset)
        for synset in dict.fromkeys([*words, *definitions])
    ]


def omw(language: str, data: Path | None = None) -> list[CorpusEntry]:
    if language == "zh":
        return read_omw(dataset_dir("chinese-open-wordnet", data) / "wn-data-cmn.tab")
    return read_omw(dataset_dir("omw", data) / f"{language}.tab.xz")
