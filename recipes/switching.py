"""English glosses with their words replaced by another language's, since most languages have no definitions."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional as F

from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.wordnet import senses_by_frequency
from lexarbor.neural.encoder import Encoder
from lexarbor.sememes.training.samples import Sample
from lexarbor.sememes.training.start import embed
from recipes.material import Material
from recipes.trees import Rewording

SCRIPTS = {"GREEK": 1, "CYRILLIC": 2, "LATIN": 3, "ARABIC": 1, "HEBREW": 0.5, "DEVANAGARI": 0.7, "HANGUL": 0.5}
SCRIPTS |= {"ARMENIAN": 0.3, "GEORGIAN": 0.3, "GUJARATI": 0.3}
"""Each with its share of the switched glosses."""
LEAST_USES, NEAREST, LEAST_COSINE, MOST_BEHIND = 3, 3, 0.6, 0.06
LEAST_SWITCHED = 0.5

Translations = Callable[[str], Sequence[str]]
_FUNCTION_WORDS = frozenset("a an the of to in on at by for from with or and that which who is are be as".split())  # noqa: SIM905
_ENDINGS = ("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")


def _tokens(text: str) -> list[str]:
    return re.findall(r"[\w'-]+|[,;]", text.lower())


def write_piece_translations(path: Path, material: Material, encoder: Encoder, tokenizer: Tokenizer) -> None:
    """By script and English word, the word pieces that the pretrained encoder reads as that word.

    They keep it reading Greek, Bulgarian and the other languages of which there is no data at all.
    """
    uses = Counter(token for entry in material.synsets.values() for token in _tokens(entry.definition))
    english, by_script = [word for word, count in uses.items() if count >= LEAST_USES], defaultdict(list)
    for piece in sorted(tokenizer.get_vocab()):
        if piece[0] == "▁" and len(word := piece[1:]) > (2 if word.isascii() else 1) and word.lower() not in uses:
            by_script[unicodedata.name(word[0], "?").split()[0]].append(word)

    def centred(words: list[str]) -> torch.Tensor:
        vectors = embed(encoder, tokenizer, words)
        return F.normalize(vectors - vectors.mean(0))

    targets, found = centred(english), {script: defaultdict[str, list[str]](list) for script in SCRIPTS}
    for script, words in ((script, by_script[script]) for script in SCRIPTS):
        nearest = ((part @ targets.T).topk(NEAREST) for part in centred(words).split(4096))
        rows = (row for cosines, ids in nearest for row in zip(cosines.tolist(), ids.tolist(), strict=True))
        for word, (cosines, ids) in zip(words, rows, strict=True):
            for cosine, id in zip(cosines, ids, strict=True):
                if cosine > max(LEAST_COSINE, cosines[0] - MOST_BEHIND):
                    found[script][english[id]].append(word)
    path.write_text(json.dumps(found, ensure_ascii=False), encoding="utf-8")


def by_wordnet(material: Material, entries: Sequence[CorpusEntry]) -> Translations:
    words, senses = {entry.id: entry.words for entry in entries if entry.words}, senses_by_frequency(material.data)

    def translations(token: str) -> Sequence[str]:
        lemmas = (token.removesuffix(ending) + stem for ending, stem in _ENDINGS if token.endswith(ending))
        options = (words[id][:2] for lemma in lemmas for id in senses.get(lemma, ())[:2] if id in words)
        return () if token in _FUNCTION_WORDS else next(options, ())

    return translations


def switching(translations: Translations, words: Mapping[str, Sequence[str]], language: str) -> Rewording:
    """`words` are the language's own for each synset. A gloss with few translations stays as it is."""

    def switched(sample: Sample, rng: np.random.Generator) -> Sample:
        tokens = [token for token in _tokens(sample.entry.definition) if token not in ("a", "an", "the")]
        options = list(map(translations, tokens))
        content = [bool(own) for t, own in zip(tokens, options, strict=True) if t not in _FUNCTION_WORDS and t[0] > ";"]
        if sum(content) < LEAST_SWITCHED * len(content):
            return sample
        drawn = zip(tokens, options, rng.random(len(tokens)).tolist(), strict=True)
        text = " ".join(own[int(x * len(own))] if own else token for token, own, x in drawn)
        word = ", ".join(words.get(sample.entry.id, ())[:3])
        return replace(sample, entry=replace(sample.entry, definition=text, word=word, language=language))

    return switched
