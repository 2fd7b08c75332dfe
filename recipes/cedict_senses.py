"""CC-CEDICT's glosses, grouped into senses and linked to WordNet's synsets where that is safe."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from lexarbor.base.vectors import unit
from lexarbor.corpora.dictionaries import CedictLine, cedict_lines
from lexarbor.corpora.omw import omw
from lexarbor.corpora.wordnet import senses_by_frequency, wordnet
from lexarbor.records import read_lines
from lexarbor.text import has_han, simplified
from recipes.readers import pretrained_vectors
from recipes.vector_tables import VectorTable, write_vectors

GLOSS_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SAME_SENSE, SAME_SYNSET = 0.47, 0.5
"""The cosines from which a gloss is a synonym of the ones before it, and of one of its word's synsets."""

USUAL_SENSES = 3
"""Two glosses are synonyms too if they share one of their first senses. Rare ones would join "go" and "do"."""

_CHINESE = r"[^\x00-\u024f\u2010-\u2027]"
_REFERENCE = re.compile(rf"(?:[^\s|(\[]*\|)?((?:{_CHINESE})[^\s|,;()\[]*)(?:\[[^\]]*\])?|\[[^\]]*\d\]")
_POINTER = re.compile(r"(?:\([^)]*\) )?(?:(?:\w+ )?variant of|see|same as|abbr\. (?:for|of)|also written|also called) ")
_NO_MEANING = re.compile(
    rf"CL:|(?:\w+ )?pr\. |(?:\([^)]*\) )?(?:used in|cf\.?|abbr\. to|see also|Mandarin \w+:) {_CHINESE}"
)
_ASIDE = re.compile(r" ?\([^()]*\)")
_CHINESE_ASIDE = re.compile(rf" ?\([^()]*(?:{_CHINESE}|\d\])[^()]*\)")
_EXPLANATION = re.compile(rf"\(([ A-Za-z-]+)[,:;] [^()]*{_CHINESE}[^()]*\)")
"""A particle's whole gloss is in brackets, and cites Chinese after its first clause."""
_LABEL = re.compile(r" ?\((?:idiom|Tw|fig\.|lit\.|literary|loanword|coll\.|old|dialect|bound form|archaic|PRC)\)")
_SHORTENED = {"sb": "somebody", "sth": "something"}


@dataclass
class Meaning:
    """Glosses of one word that say the same."""

    glosses: list[str]
    is_name: bool
    vector: np.ndarray
    synsets: list[str] = field(default_factory=list)
    """Those that stand for it. With none, it is a sense of its own."""
    pos: str = ""

    @property
    def definition(self) -> str:
        return "; ".join(self.glosses)


def glosses_of(line: CedictLine) -> Iterator[str]:
    """The English that says what the word means, without pronunciations, classifiers, usage labels or Chinese."""
    for gloss in line.glosses:
        if _NO_MEANING.match(gloss):
            continue
        if explanation := _EXPLANATION.fullmatch(gloss):
            gloss = f"({explanation[1]})"
        if (pointer := _POINTER.match(gloss)) and has_han(gloss):
            gloss = gloss[pointer.end() :]
        gloss = _REFERENCE.sub("", _LABEL.sub("", _CHINESE_ASIDE.sub("", gloss)))
        gloss = re.sub(r"\b(sb|sth)\b", lambda match: _SHORTENED[match[0]], re.sub(r"\b(lit|fig)\. ", "", gloss))
        gloss = re.sub(r" ([,;])", r"\1", " ".join(gloss.split())).strip(" ,;")
        if re.search("[A-Za-z0-9]{2}|^I$", gloss):
            yield gloss


def referents(line: CedictLine) -> Iterator[str]:
    """The words that this one is a variant or a short form of."""
    for gloss in line.glosses:
        if (pointer := _POINTER.match(gloss)) and (named := _REFERENCE.match(gloss, pointer.end())) and named[1]:
            yield named[1]


def write_gloss_vectors(path: Path, data: Path | None) -> None:
    """Of CC-CEDICT's glosses, and by id of the synsets. They are centred on the synsets that have Chinese words."""
    synsets, translated = wordnet(data), {entry.id for entry in omw("zh", data)}
    defined = [f"{', '.join(synset.words[:3])}: {synset.definition}" for synset in synsets.values()]
    glosses = sorted({gloss for line in cedict_lines(data) for gloss in glosses_of(line)})
    vectors = pretrained_vectors(GLOSS_ENCODER, defined + glosses)
    centre = vectors[[row for row, id in enumerate(synsets) if id in translated]].mean(0)
    write_vectors(path, dict(zip([*synsets, *glosses], unit(vectors - centre), strict=True)))


def word_counts() -> dict[str, int]:
    """How often each Chinese word occurs, from the dictionary of the `jieba` segmenter."""
    lines = read_lines(str(distribution("jieba").locate_file("jieba/dict.txt")))
    return {word: int(count) for word, count, _ in map(str.split, lines)}


class ChineseWords:
    """Each Chinese word's senses, the likeliest first: synsets by id, and CC-CEDICT's other meanings."""

    def __init__(self, data: Path | None, vectors: VectorTable) -> None:
        self.synsets, self.english = wordnet(data), senses_by_frequency(data)
        self.vectors = vectors
        self.lines: dict[str, list[CedictLine]] = defaultdict(list)
        for line in cedict_lines(data):
            if has_han(line.word):
                self.lines[line.word].append(line)
        self.counts = word_counts()
        self.open_wordnet: dict[str, list[str]] = defaultdict(list)
        for entry in omw("zh", data):
            for word in dict.fromkeys(self._stem(word, entry.pos) for word in entry.words if has_han(word)):
                self.open_wordnet[word].append(entry.id)
        self._readings: Counter[tuple[str, str]] = Counter()
        for word, lines in self.lines.items():
            for line in lines if len(word) > 1 else ():
                for reading in zip(word, line.pinyin.lower().split(), strict=False):
                    self._readings[reading] += self.counts.get(word, 1)

    def _stem(self, word: str, pos: str) -> str:
        """The Chinese Open Wordnet writes its adjectives and adverbs with their particle."""
        word = simplified(word) if word not in self.lines else word
        return word[:-1] if pos in "ar" and word[1:] and word[-1] in "的地" and word not in self.lines else word

    def senses(self) -> dict[str, list[str | Meaning]]:
        found = {word: self._senses_of(word) for word in sorted({*self.lines, *self.open_wordnet})}
        return {word: senses for word, senses in found.items() if senses}

    def other_spellings(self, defined: Mapping[str, object]) -> dict[str, list[str]]:
        """Variants, and the traditional forms that OpenCC does not simplify so, each with the words it stands for."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for word, lines in self.lines.items():
            for line in lines:
                meant = [word] if word in defined else [other for other in referents(line) if other in defined]
                for spelling in (word, line.traditional):
                    if meant and (spelling if spelling in defined else simplified(spelling)) not in meant:
                        found[spelling] |= dict.fromkeys(meant)
        return {spelling: list(words) for spelling, words in found.items()}

    def _senses_of(self, word: str) -> list[str | Meaning]:
        def rarity(line: CedictLine) -> tuple[bool, bool, int]:
            """A character's commonest reading is the one that its compounds use most."""
            return line.pinyin[0].isupper(), any(referents(line)), -self._readings[word, line.pinyin.lower()]

        ordinary: list[str | Meaning] = []
        names: list[str | Meaning] = []
        seen: set[str] = set()
        own = self.open_wordnet.get(word, [])
        for line in sorted(self.lines.get(word, ()), key=rarity):
            new = [gloss for gloss in dict.fromkeys(glosses_of(line)) if gloss not in seen]
            seen.update(new)
            for meaning in self._grouped(new, line.pinyin[0].isupper()):
                meaning.synsets = self._same_synsets(meaning, own) or self._only_synset(meaning)
                meaning.pos = self._pos(meaning)
                (names if meaning.is_name else ordinary).extend(meaning.synsets or [meaning])
        return list({id(s) if isinstance(s, Meaning) else s: s for s in (*ordinary, *own, *names)}.values())

    def _grouped(self, glosses: list[str], is_name: bool) -> list[Meaning]:
        groups: list[Meaning] = []
        for gloss, vector in zip(glosses, self.vectors.of(glosses).float().numpy() if glosses else (), strict=True):
            new = Meaning([gloss], is_name, vector)
            if group := next((group for group in groups if self._are_synonyms(group, new)), None):
                group.glosses.append(gloss)
                group.vector = group.vector + vector
            else:
                groups.append(new)
        for group in groups:
            group.vector = group.vector / np.linalg.norm(group.vector)
        return groups

    def _are_synonyms(self, group: Meaning, new: Meaning) -> bool:
        if _is_verb(group.definition) != _is_verb(new.definition):
            return False
        ours, theirs = ({id for ids in self._translations(each) for id in ids[:USUAL_SENSES]} for each in (group, new))
        return bool(ours & theirs or group.vector @ new.vector >= SAME_SENSE * np.linalg.norm(group.vector))

    def _translations(self, meaning: Meaning) -> Iterator[list[str]]:
        """The synsets of each gloss that is an English word: a verb's after "to", and a name's with its capital."""
        for part in _ASIDE.sub("", meaning.definition).split("; "):
            word = part.removeprefix("to ")
            ids = (id for id in self.english.get(word.lower(), ()) if (id[-1] == "v") == _is_verb(part))
            if found := [id for id in ids if word in self.synsets[id].words]:
                yield found

    def _same_synsets(self, meaning: Meaning, own: list[str]) -> list[str]:
        """Those of the word's synsets in the Chinese Open Wordnet that have one of the glosses, or mean the same."""
        if shared := [id for ids in self._translations(meaning) for id in ids if id in own]:
            return shared
        own = [id for id in own if (id[-1] == "v") == _is_verb(meaning.glosses[0])]
        cosines = self.vectors.of(own).float().numpy() @ meaning.vector if own else ()
        return [id for id, cosine in zip(own, cosines, strict=True) if cosine >= SAME_SYNSET]

    def _only_synset(self, meaning: Meaning) -> list[str]:
        """The one synset that has two of the glosses, or that is the only sense of the only gloss."""
        translations = list(self._translations(meaning))
        if len(translations) > 1:
            found = [id for id, count in Counter(id for ids in translations for id in ids).items() if count > 1]
        else:
            found = translations[0] if translations and not re.search("[(;]", meaning.definition) else []
        return found if len(found) == 1 else []

    def _pos(self, meaning: Meaning) -> str:
        """Where the glosses leave no doubt."""
        if meaning.is_name or meaning.definition.startswith(("a ", "an ", "the ")):
            return "n"
        if _is_verb(meaning.definition):
            return "a" if meaning.definition.startswith("to be ") else "v"
        classes = [{id[-1] for id in ids} for ids in self._translations(meaning)]
        shared = set.intersection(*classes) if classes else set()
        return shared.pop() if len(shared) == 1 else ""


def _is_verb(gloss: str) -> bool:
    return _ASIDE.sub("", gloss).lstrip().startswith("to ")
