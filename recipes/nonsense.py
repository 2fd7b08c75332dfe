"""Text that defines nothing, from which a network learns to have no opinion."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

import numpy as np

from lexarbor.corpora.omw import omw
from lexarbor.sememes import Entry, Example
from lexarbor.sememes.training.samples import Sample
from recipes.material import Material

MADE_UP, TO_CALIBRATE_ON = 40_000, 150
AN_EPOCH, FOREIGN_AN_EPOCH = 1500, 600
WEIGHT = 0.4
FOREIGN = ("id", "it", "ro")

_KEYS = "qwertyuiop", "asdfghjkl", "zxcvbnm", ascii_lowercase, "qazwsxedcrfv"
_FILLER = """blah bla foo bar baz test testing dummy sample text here stuff whatever something etc yada abc xyz hello ok
todo later fill this in example temp placeholder definition lorem ipsum dolor sit amet consectetur adipiscing elit sed
do eiusmod tempor incididunt ut labore dolore magna aliqua enim ad minim veniam quis nostrud""".split()  # noqa: SIM905


def _entries(headwords: Sequence[Example], count: int, seed: int) -> Iterator[Entry]:
    rng = np.random.default_rng(seed)

    def pick(items: Sequence[str]) -> str:
        return items[int(rng.integers(len(items)))]

    def keys() -> str:
        row = pick(_KEYS)[:: 1 if rng.random() < 0.8 else -1]
        return row[(start := rng.integers(len(row) - 2)) : start + rng.integers(3, 7)]

    def letters() -> str:
        alphabet = pick([ascii_lowercase, "asdfjklgh", ascii_lowercase + "0123456789", pick(ascii_lowercase)])
        return "".join(pick(alphabet) for _ in range(rng.integers(4, 10)))

    def syllables() -> str:
        onsets, codas = "b bl fl fr g gl gr kw sn spl w z zh v th".split(), "b rp rg x nk z mp ble ff rk".split()  # noqa: SIM905
        return pick(onsets) + pick("aeiou") + pick(codas)

    kinds = [keys, letters, letters, syllables, lambda: pick(_FILLER), lambda: pick(_FILLER)]
    for _ in range(count):
        kind = rng.integers(len(kinds))
        words = [kinds[kind]() for _ in range(rng.integers(1 if kind < 3 else 2, 8))]
        if rng.random() < 0.15:
            words = [words[0]] * len(words)
        real = headwords[int(rng.integers(len(headwords)))].entry.words[0]
        yield Entry(" ".join(words), pick([real, letters(), syllables()]))


def samples(gold: Sequence[Example], times: int = 2) -> list[Sample]:
    """Some stand under a real word, which must not make up for them."""
    return [Sample(entry, (), None, times * AN_EPOCH / MADE_UP, WEIGHT) for entry in _entries(gold, MADE_UP, seed=0)]


def to_calibrate_on(valid: Sequence[Example]) -> list[Entry]:
    entries = list(_entries(valid, TO_CALIBRATE_ON, seed=1))
    return entries[::2] + [Entry(entry.definition) for entry in entries[1::2]]


def foreign(material: Material) -> list[Sample]:
    """Other languages are nonsense to the English network, should one be taken for English."""
    entries = [entry for language in FOREIGN for entry in material.held_out.kept(omw(language, material.data))]
    defined = [Entry(e.definition, ", ".join(e.words[:1])) for e in entries if len(e.definition.split()) > 3]
    return [Sample(entry, (), None, FOREIGN_AN_EPOCH / len(defined), WEIGHT) for entry in defined]
