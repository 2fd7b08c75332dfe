"""Chinese definitions to learn from. Few real ones have sememes, so most are made of HowNet's words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lexarbor.corpora import dictionaries, taxonomies
from lexarbor.sememes import Entry, Example
from lexarbor.sememes.training.samples import FlatLabels, Sample, chinese_samples, hownet_words
from lexarbor.sememes.tree import PLACEHOLDERS, chinese_name
from recipes.material import Material
from recipes.trees import Source

COMPOSED_SHARE, COMPOSED_WEIGHT = 0.7, 0.7
BY_SYNONYM, LEFT_UNSAID = 0.3, 0.15
_FRAMES = "{}", "{}", "{}", "{}", "指{}", "即{}", "{}的别称", "旧时指{}", "比喻{}", "形容{}", "泛指{}", "一种{}", "{}等"
_JOINTS = "", "", "", "的", "的", "，", "而", "或", "、", "等", "某种", "使", "对"


class Composer:
    """A definition whose words have, between them, the sememes of the word that it defines."""

    def __init__(self, words: dict[str, frozenset[str]], common: Iterable[str]) -> None:
        self.by_names: dict[frozenset[str], list[str]] = defaultdict(list)
        for word in common:
            if word in words and len(word) < 5:
                self.by_names[words[word]].append(word)

    def __call__(self, sample: Sample, rng: np.random.Generator) -> Sample:
        def pick(items: Sequence[str]) -> str:
            return items[int(rng.integers(len(items)))]

        def said(names: Sequence[str]) -> str:
            own = self.by_names.get(frozenset(names), ())
            return "" if (word := pick(own) if own else "") == sample.entry.word else word

        names = list(dict.fromkeys(chinese_name(label) for label in sample.labels if label not in PLACEHOLDERS))
        if (len(names) == 1 or rng.random() < BY_SYNONYM) and (synonym := said(names)):
            return self._defined(sample, pick(_FRAMES).format(pick(["", "", f"{said(names)}；"]) + synonym))
        order, parts = [*rng.permutation(names[1:]).tolist(), names[0]], list[str]()  # the head comes last
        while order:
            size, word = next(((n, w) for n in (3, 2, 1) if n < len(names) and (w := said(order[-n:]))), (1, order[-1]))
            parts += [word] * (not parts or rng.random() > LEFT_UNSAID)
            del order[-size:]
        return self._defined(sample, pick(_FRAMES).format("".join(p + pick(_JOINTS) for p in parts[:0:-1]) + parts[0]))

    @staticmethod
    def _defined(sample: Sample, text: str) -> Sample:
        return replace(sample, entry=replace(sample.entry, definition=text.lstrip("；")))


def chinese_sources(material: Material, gold: Sequence[Example]) -> list[Source]:
    words, flat = hownet_words(material.data), FlatLabels([example.tree for example in gold])
    defined = []
    for entry in material.held_out.kept(taxonomies.taxonomy(taxonomies.CHINESE_TRAIN, material.data), by_word=True):
        if counts := Counter(words[word] for word in entry.words if word in words):
            text = re.sub("^.{1,3}词，", "", entry.definition)
            defined.append((Entry(text, ", ".join(entry.words[:2])), counts.most_common(1)[0][0]))
    samples = [sample for sample in chinese_samples(material.data) if not sample.entry.id]
    samples += flat.samples(defined, 1.0, 1.0)
    glossed = dict.fromkeys(entry.word for entry in dictionaries.cedict(material.data))
    # The definition only stands in for one of the usual length, by which batches are made.
    to_define = ((Entry("一" * 3 * len(names), word), names) for word, names in words.items() if names in flat.trees)
    composed = flat.samples(to_define, COMPOSED_SHARE, COMPOSED_WEIGHT)
    return [Source(_in_chinese(samples)), Source(_in_chinese(composed), Composer(words, glossed))]


def _in_chinese(samples: Iterable[Sample]) -> list[Sample]:
    return [replace(sample, entry=replace(sample.entry, language="zh")) for sample in samples]
