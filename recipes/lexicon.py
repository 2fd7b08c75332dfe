"""The bundled lexicon: its senses, their vectors and their trees, each in the file that `lexarbor.base` reads."""

import heapq
import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from lexarbor.base import Base
from lexarbor.base.columns import write_columns
from lexarbor.base.senses import FREQUENCY_STEP, INVERSES, KIND, POS, RESPELLINGS, SYMBOLS
from lexarbor.base.vectors import Vectors, dimensions_of_parts, unit
from lexarbor.corpora.dictionaries import cedict_lines
from lexarbor.corpora.wordnet import wordnet
from lexarbor.datasets import dataset_dir
from lexarbor.forms import folded
from lexarbor.models import write_config
from lexarbor.neural.quantising import SAMPLE, product_quantise
from lexarbor.records import atomic_file, read_lines
from lexarbor.wordnet import Synset
from recipes.cedict_senses import ChineseWords, Meaning, glosses_of
from recipes.readers import pretrained_vectors
from recipes.vector_tables import VectorTable

log = logging.getLogger(__name__)

WORD_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FINE, MIDDLE, COARSE = 48, 24, 12
"""Bytes a vector."""
COMMON = 50
"""The count from which a Chinese word is a common one."""


class LexiconMaker:
    def __init__(self, data: Path | None, gloss_vectors: VectorTable) -> None:
        self.folder = dataset_dir("wordnet-3.0", data)
        self.synsets = sorted(wordnet(data).values(), key=lambda synset: (POS.index(synset.pos), synset.id))
        self.rows = {synset.id: row for row, synset in enumerate(self.synsets)}
        self.chinese = ChineseWords(data, gloss_vectors)
        self.chinese_senses = self.chinese.senses()
        self.meanings = [s for senses in self.chinese_senses.values() for s in senses if isinstance(s, Meaning)]

    def _english(self) -> Iterator[tuple[str, int, str, int, int]]:
        """(form, row, spelling, position in the synset, count). Within a part of speech the order is WordNet's."""
        ranked: dict[tuple[str, str], tuple[int, int]] = {}
        for key, offset, number, tagged in map(str.split, read_lines(self.folder / "index.sense")):
            lemma, _, place = key.partition("%")
            ranked[lemma.replace("_", " "), f"{offset}-{'nvara'[int(place[0]) - 1]}"] = int(number), int(tagged)
        found: dict[str, dict[tuple[str, str], list[tuple[int, int, int, str, int]]]] = defaultdict(dict)
        for row, synset in enumerate(self.synsets):
            for position, word in enumerate(synset.words):
                rank, count = ranked[word.lower(), synset.id]
                senses = found[folded(word)].setdefault((synset.pos, word.lower()), [])
                senses.append((rank, position, row, word, count))
        for form, lists in found.items():
            for _, position, row, word, count in heapq.merge(*map(sorted, lists.values()), key=lambda s: -s[-1]):
                yield form, row, word, position, count

    def _chinese(self) -> Iterator[tuple[str, int, str, int, int]]:
        """A sense's commonest word comes first, and variants last."""
        own = {id(meaning): row for row, meaning in enumerate(self.meanings, len(self.synsets))}
        rows = {
            word: [self.rows[sense] if isinstance(sense, str) else own[id(sense)] for sense in senses]
            for word, senses in self.chinese_senses.items()
        }
        words = sorted(rows.items(), key=lambda item: -self.chinese.counts.get(item[0], 0))
        for spelling, meant in self.chinese.other_spellings(rows).items():
            borrowed = dict.fromkeys(row for word in meant for row in rows[word])
            words.append((spelling, [row for row in borrowed if row not in rows.get(spelling, ())]))
        taken = Counter({row: len(synset.words) for row, synset in enumerate(self.synsets)})
        for word, listed in words:
            for row in listed:
                yield word.lower(), row, word, taken[row], 0
                taken[row] += 1

    @cached_property
    def pairs(self) -> list[tuple[str, int, str, int, int]]:
        return sorted([*self._english(), *self._chinese()], key=lambda pair: pair[0])

    def _exceptions(self) -> Iterator[str]:
        for pos, name in zip("nvar", ("noun", "verb", "adj", "adv"), strict=True):
            for form, *bases in map(str.split, read_lines(self.folder / f"{name}.exc")):
                yield from (f"{folded(form)}\t{folded(base)}\t{pos}" for base in bases)

    def _links(self, synset: Synset) -> list[tuple[int, int]]:
        links = ((SYMBOLS.index(symbol), self.rows[other]) for symbol, other in dict.fromkeys(synset.links))
        return [link for link in links if link[0] < len(SYMBOLS) - INVERSES]

    def write_senses(self, path: Path) -> None:
        forms, rows, words, positions, counts = zip(*self.pairs, strict=True)
        polysemy, links = Counter(forms), list(map(self._links, self.synsets))
        kinds, targets = zip(*(link for listed in links for link in listed), strict=True)
        numbers = [
            number
            for senses in self.chinese_senses.values()
            for number, _ in enumerate((sense for sense in senses if isinstance(sense, Meaning)), 1)
        ]
        frequencies = (0 if form.isascii() else self.chinese.counts.get(form, 0) for form in polysemy)
        small = {
            "pos": [POS.index(synset.pos) for synset in self.synsets] + [POS.index(m.pos) for m in self.meanings],
            "numbers": numbers,
            "polysemy": list(polysemy.values()),
            "positions": positions,
            "frequencies": [count and 1 + round(math.log(count, FREQUENCY_STEP)) for count in frequencies],
            "link_counts": list(map(len, links)),
            "link_kinds": kinds,
        }
        glosses = ["\t".join((synset.definition, *synset.examples)) for synset in self.synsets]
        with atomic_file(path) as partial:
            write_columns(
                partial,
                arrays={name: np.array(column, np.uint8) for name, column in small.items()},
                numbers={
                    "offset_steps": _steps([int(synset.id[:8]) for synset in self.synsets], 24),
                    "link_steps": _steps(targets, 17),
                    "rows": rows,
                    "counts": counts,
                },
                lines={
                    "forms": list(polysemy),
                    "spellings": list(map(_respelling, forms, words)),
                    "exceptions": list(self._exceptions()),
                },
                texts={"glosses": glosses + [meaning.definition for meaning in self.meanings]},
            )
        write_config(path.parent, KIND, {"name": "lexarbor-lexicon-1"})
        log.info("%d synsets, %d other senses, %d words", len(self.synsets), len(self.meanings), len(polysemy))

    def write_meanings(self, path: Path) -> None:
        vectors = [*self.chinese.vectors.of(list(self.rows)).numpy(), *(meaning.vector for meaning in self.meanings)]
        write_quantised(path, np.array(vectors, np.float32), _sizes(Base(path.parent)))


def write_word_vectors(path: Path, data: Path | None) -> None:
    """A multilingual encoder tells better than `meanings` do how two Chinese words are related."""
    base, glosses = Base(path.parent), defaultdict[str, list[str]](list)
    for line in cedict_lines(data):
        glosses[line.word] += glosses_of(line)
    common = base.frequencies >= COMMON
    texts = [f"{word}: {'; '.join(glosses[word][:4])}"[:100].rstrip(": ") for word in compress(base.forms, common)]
    vectors = pretrained_vectors(WORD_ENCODER, texts)
    write_quantised(path, unit(vectors - vectors.mean(0)), (MIDDLE * common).astype(np.uint8))


def write_quantised(path: Path, vectors: np.ndarray, sizes: np.ndarray) -> None:
    """`vectors` are those of the rows whose size is not 0."""
    rows, basis = np.flatnonzero(sizes), np.linalg.svd(vectors[:: len(vectors) // SAMPLE + 1], full_matrices=False)[2]
    arrays = {"basis": _in_bytes(basis / abs(basis).max(1, keepdims=True)), "sizes": sizes}
    for size in np.unique(sizes[rows]).tolist():
        components = vectors[sizes[rows] == size] @ basis.T
        codes, books = product_quantise(components[:, dimensions_of_parts(len(basis), size)])
        arrays |= {f"codes/{size}": np.ascontiguousarray(codes.T), f"books/{size}": _in_bytes(books)}
    with atomic_file(path) as partial:
        write_columns(partial, arrays=arrays)
    cosines = (Vectors(path)(rows) * vectors).sum(1)
    for size, count in Counter(sizes[rows].tolist()).items():
        log.info("%d vectors of %d bytes, at a mean cosine of %.3f", count, size, cosines[sizes[rows] == size].mean())


def _in_bytes(values: np.ndarray) -> np.ndarray:
    """The scale is not kept, since what is read is brought to unit length."""
    return np.asarray(np.rint(values * 127 / abs(values).max()), np.int8)


def _sizes(base: Base) -> np.ndarray:
    """The finest vectors go to the senses that must be told apart most often, the coarsest to names and phrases."""
    sizes = np.full(len(base), COARSE, np.uint8)
    for place, form in enumerate(base.forms):
        senses = base.senses_at(place)
        rows = [sense.row for sense in senses]
        plain = [s.row for s in senses if " " not in form and not s.word[0].isupper() and s.row < base.synset_rows]
        sizes[plain] = np.maximum(sizes[plain], MIDDLE)
        if any(sense.count for sense in senses):
            classes = Counter(map(base.pos, rows))
            sizes[[row for row in rows if classes[base.pos(row)] > 1]] = FINE
        elif rows[1:] and base.frequencies[place] >= COMMON:
            sizes[rows] = np.maximum(sizes[rows], MIDDLE)
    return sizes


def _steps(numbers: Sequence[int], bits: int) -> np.ndarray:
    """Most are small, so they compress."""
    return np.diff(numbers, prepend=0) % 2**bits


def _respelling(form: str, word: str) -> str:
    return next((mark for mark, respell in RESPELLINGS.items() if respell(form) == word), word)
