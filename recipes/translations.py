"""What the multilingual network learns trees from: the synsets that have one, in every language that names them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lexarbor.corpora import dictionaries, taxonomies
from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.omw import LANGUAGES, omw
from lexarbor.corpora.wordnet import senses_by_frequency
from lexarbor.sememes import Entry, Example
from lexarbor.sememes.corpora import synset_entry
from lexarbor.sememes.training.samples import FlatLabels, Sample, hownet_words
from recipes.material import Material

LEFT_OUT = "sl"
"""Its definitions are not trained on, to show how well a language does with its words alone."""
DEFINITIONS_AN_EPOCH = {"ja": 34_000, "ro": 28_000, "it": 7000, "id": 7000, "he": 4000}
ENGLISH_AN_EPOCH, WORDS_AN_EPOCH, SWITCHED_AN_EPOCH = 14_000, 2200, 1100
"""The last two are for each language."""
WORDS_WEIGHT, SWITCHED_WEIGHT = 0.6, 0.7
"""A word alone may have other senses, and a gloss that is translated word by word is often wrong."""
MODEL_LABELLED_ODDS = 0.3
LEAST_SWITCHED = 0.6

_FUNCTION_WORDS = frozenset("a an the of to in on at by for from with or and that which who is are be as".split())  # noqa: SIM905
_ENDINGS = ("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")
_CHINESE_STYLES = "{0}", "{0}；{1}", "{0}；{1}", "指{0}", "{0}，{1}", "即{0}", "{0}的别称", "旧时指{0}", "比喻{0}"


def drawn(samples: Sequence[Sample], an_epoch: int, weight: float = 1.0) -> list[Sample]:
    """So many of them are drawn in an epoch, those with a gold tree more often."""
    odds = [1 if sample.weight == 1 else MODEL_LABELLED_ODDS for sample in samples]
    scale = an_epoch / max(1, sum(odds))
    return [replace(s, share=min(1, x * scale), weight=s.weight * weight) for s, x in zip(samples, odds, strict=True)]


def samples(material: Material, by_synset: Mapping[str, Sample]) -> list[Sample]:
    found, rng = drawn(list(by_synset.values()), ENGLISH_AN_EPOCH), np.random.default_rng(0)
    english = [sample for sample in by_synset.values() if sample.weight == 1]
    for language in LANGUAGES:
        entries = material.held_out.kept(omw(language, material.data))
        own = [
            replace(by_synset[entry.id], entry=replace(synset_entry(entry), language=language))
            for entry in entries
            if entry.id in by_synset
        ]
        if language in DEFINITIONS_AN_EPOCH:
            found += drawn([sample for sample in own if sample.entry.definition], DEFINITIONS_AN_EPOCH[language])
        named = [replace(sample, entry=replace(sample.entry, definition="")) for sample in own if sample.entry.words]
        found += drawn(named, WORDS_AN_EPOCH, WORDS_WEIGHT)
        chosen = [english[i] for i in rng.permutation(len(english))[: 8 * SWITCHED_AN_EPOCH]]
        found += drawn(list(_switched(material, chosen, entries, language, rng)), SWITCHED_AN_EPOCH, SWITCHED_WEIGHT)
    return found


def _switched(
    material: Material,
    english: Sequence[Sample],
    entries: Sequence[CorpusEntry],
    language: str,
    rng: np.random.Generator,
) -> Iterator[Sample]:
    """English glosses with their words replaced by another language's, since most languages have no definitions."""
    words, senses = {entry.id: entry.words for entry in entries if entry.words}, senses_by_frequency(material.data)

    def translated(token: str) -> str:
        lemmas = (token.removesuffix(ending) + stem for ending, stem in _ENDINGS if token.endswith(ending))
        options = next((words[id] for lemma in lemmas for id in senses.get(lemma, ())[:2] if id in words), ())
        return options[rng.integers(min(2, len(options)))] if options else ""

    for sample in english:
        tokens = re.findall(r"[\w'-]+|[,;]", sample.entry.definition.lower())
        content = {token: translated(token) for token in tokens if token not in _FUNCTION_WORDS and token not in ",;"}
        if sum(map(bool, content.values())) > LEAST_SWITCHED * len(content):
            text = " ".join(content.get(token) or token for token in tokens if token not in ("a", "an", "the"))
            word = ", ".join(words.get(sample.entry.id, ())[:3])
            yield replace(sample, entry=replace(sample.entry, definition=text, word=word, language=language))


def chinese_definitions(material: Material, gold: Sequence[Example]) -> list[Sample]:
    """HN7's definitions with their words' sememes, and definitions by synonyms, as printed dictionaries have many."""
    words, flat = hownet_words(material.data), FlatLabels([example.tree for example in gold])
    entries = material.held_out.kept(taxonomies.taxonomy(taxonomies.CHINESE_TRAIN, material.data), by_word=True)
    defined = []
    for entry in entries:
        if counts := Counter(words[word] for word in entry.words if word in words):
            text = re.sub("^.{1,3}词，", "", entry.definition)
            defined.append((Entry(text, ", ".join(entry.words[:2]), language="zh"), counts.most_common(1)[0][0]))
    alike, rng = defaultdict(list), np.random.default_rng(0)
    glossed = {entry.word for entry in dictionaries.cedict(material.data)}
    for word, names in words.items():
        if word in glossed and names in flat.trees:
            alike[names].append(word)
    by_synonyms = []
    for names, synonyms in alike.items():
        for word in synonyms[:12] if len(synonyms) > 2 else ():
            style = _CHINESE_STYLES[rng.integers(len(_CHINESE_STYLES))]
            by_synonyms.append((Entry(style.format(*rng.choice(synonyms, 2, False)), word, language="zh"), names))
    return flat.samples(defined, 1.0, 1.0) * 2 + flat.samples(by_synonyms, 0.4, 0.7)
