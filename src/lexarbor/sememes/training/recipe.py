"""What to train, and the data that it names."""

from dataclasses import dataclass, field
from pathlib import Path

from lexarbor.corpora.heldout import HeldOut
from lexarbor.corpora.wordnet import wordnet
from lexarbor.errors import DataError, UsageError
from lexarbor.reading.routing import Routing
from lexarbor.records import StrPath, read_rows
from lexarbor.sememes.corpora import babelsememe, cwn_definitions, read_examples, synset_entry
from lexarbor.sememes.entries import Entry, Example
from lexarbor.sememes.inputs import network_for
from lexarbor.sememes.training import samples
from lexarbor.sememes.training.samples import Sample
from lexarbor.sememes.tree import parse_tree
from lexarbor.text import Language
from lexarbor.wordnet import Synset, synset_id

LEAST_SILVER_CONFIDENCE = 0.45
FROM_SCRATCH = Routing({"en": "en", "zh": "zh"})


@dataclass(frozen=True)
class Recipe:
    """The options of `lexarbor sememes train`."""

    input: StrPath | None = None
    """Annotated entries. Without them, the model learns from the public data."""
    start: str | Path | None = None
    """A model to go on from; "bundled" is the bundled one."""
    valid: StrPath | None = None
    method: str = "lexarbor"
    size: str = "small"
    encoder: str | None = None
    language: str | None = None
    minutes: float | None = None
    steps: int | None = None
    extras: bool = False
    silver: StrPath | None = None
    """Model-labelled trees of WordNet synsets, as `annotate` writes them."""
    seed: int = 0


@dataclass
class Corpus:
    """One network's training data."""

    language: Language
    samples: list[Sample]
    valid: list[Example]
    sources: str
    """The data and its terms, for the model card."""
    train: list[Example] = field(default_factory=list)
    wordnet: dict[str, Synset] | None = None
    nonsense: list[Entry] = field(default_factory=list)


def gather(recipe: Recipe, encoding: str | None, data: Path | None, routing: Routing = FROM_SCRATCH) -> list[Corpus]:
    """Read and check all the data, so that a bad line is found before any long work."""
    offered = (routing if recipe.input else FROM_SCRATCH).by_language
    if recipe.language not in (None, *offered):
        raise UsageError(f"--language is {' or '.join(offered)}, not {recipe.language!r}")
    wanted = recipe.language and routing.by_language[recipe.language]
    if (recipe.extras or recipe.silver) and (recipe.input or recipe.language == "zh"):
        raise UsageError("--extras and --silver add to the public English data; leave out --input and --language zh")
    valid = _by_network(read_examples(recipe.valid, encoding, data), routing) if recipe.valid else {}
    if not recipe.input:
        corpus = _chinese(data) if recipe.language == "zh" else _english(recipe, encoding, data)
        corpus.language = wanted or corpus.language
        corpus.valid = valid.get(corpus.language, corpus.valid)
        return [corpus]
    corpora = [
        Corpus(
            language, samples.from_examples(examples), valid.get(language, []), _own(recipe.input, examples), examples
        )
        for language, examples in _by_network(read_examples(recipe.input, encoding, data), routing).items()
        if wanted in (None, language)
    ]
    if not corpora:
        raise DataError(f"{recipe.input}: no entries to learn from")
    return corpora


def _own(path: StrPath, examples: list[Example]) -> str:
    return f"{len(examples):,} entries of {Path(path).name}, on its owner's terms."


def _by_network(examples: list[Example], routing: Routing) -> dict[str, list[Example]]:
    found: dict[str, list[Example]] = {}
    for example in examples:
        try:
            found.setdefault(network_for(example.entry, routing), []).append(example)
        except DataError as error:
            raise DataError(f"{example.entry.place}: {error}") from None
    return found


_BABELSEMEME = (
    "BabelSememe's train split (Qi et al. 2020; Ye et al. 2022; released for research, no licence stated) "
    "with the glosses of WordNet 3.0 (WordNet licence)."
)
_HOWNET = "HowNet's flat sememes (Dong and Dong; MIT), less the Chinese words of all evaluation rows"


def _english(recipe: Recipe, encoding: str | None, data: Path | None) -> Corpus:
    train = babelsememe("train", data)
    corpus = Corpus("en", samples.from_examples(train), babelsememe("valid", data), _BABELSEMEME, train, wordnet(data))
    if recipe.extras:
        corpus.samples += samples.english_extras(data, share=0.7)
        corpus.sources += f" CC-CEDICT's glosses (CC BY-SA) with {_HOWNET}."
    if recipe.silver:
        silver = _silver(recipe.silver, HeldOut(data).synsets | {e.entry.id for e in train}, encoding, data)
        corpus.samples += samples.from_examples(silver, share=0.5, weight=0.6)
        corpus.sources += f" Model-labelled trees of {len(silver):,} other synsets, none of them held out."
    return corpus


def _silver(path: StrPath, barred: frozenset[str], encoding: str | None, data: Path | None) -> list[Example]:
    examples = []
    for row in read_rows(path, ["id", "kdml", "confidence"], encoding=encoding):
        with row.located():
            if (synset := synset_id(row.require("id"))) not in wordnet(data):
                raise DataError(f"WordNet 3.0 has no synset {synset}")
            try:
                confidence = float(row.text("confidence") or 0)
            except ValueError:
                raise DataError("confidence is not a number") from None
            if synset not in barred and confidence >= LEAST_SILVER_CONFIDENCE:
                examples.append(Example(synset_entry(wordnet(data)[synset]), parse_tree(row.require("kdml"))))
    return examples


def _chinese(data: Path | None) -> Corpus:
    train = babelsememe("train", data)
    trees = samples.FlatLabels([example.tree for example in train]).trees
    valid = [Example(entry, trees[names]) for entry, names in cwn_definitions("valid", data) if names in trees]
    sources = (
        f"{_BABELSEMEME} Those synsets' lemmas in the Chinese Open Wordnet (Wang and Bond; WordNet-style licence). "
        f"The train split of cwn-definitions (Yang et al. 2020; MIT). {_HOWNET}."
    )
    return Corpus("zh", samples.chinese_samples(data), valid, sources)
