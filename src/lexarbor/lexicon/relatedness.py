"""How related the bundled lexicon's words are. Many senses share a tree, so their vectors count too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexarbor.base import Base
from lexarbor.base.vectors import unit
from lexarbor.lexicon.similarity import TreeSimilarity
from lexarbor.sememes.tree import Tree
from lexarbor.text import has_han

WEIGHTS = {"trees": 1.0, "nearest senses": 0.5, "all senses": 0.5, "words": 2.0}
LEAST_COSINE = -0.1
"""What becomes 0. Unrelated words lie on both sides of a cosine of 0, and would otherwise tie."""
LONGEST_WORD = 8
PIECE_SENSES = 2
BATCH = 32


@dataclass(frozen=True)
class Profile:
    """What is known of a word or a sense."""

    trees: Sequence[Tree]
    meanings: np.ndarray
    """A row a sense; none for a mere tree."""
    word: np.ndarray | None = None


def word_profile(base: Base, word: str, rows: Sequence[int], trees: Sequence[Tree]) -> Profile:
    """With no `rows` of its own, a word is known by the words that it is made of."""
    pieces = [word] if rows else list(_pieces(base, word))
    rows = rows or [sense.row for piece in pieces for sense in base.lookup(piece)[:PIECE_SENSES]]
    places = [place for piece in pieces if has_han(piece) and (place := base.place(piece)) is not None]
    vector = unit(base.word_vectors(places).sum(0)) if places else None
    return Profile(trees, base.meanings(rows), vector if vector is not None and vector.any() else None)


def _pieces(base: Base, text: str) -> Iterator[str]:
    """Chinese is cut into its longest known words, from the left."""
    for rest in text.replace("-", " ").replace("_", " ").split():
        while has_han(rest):
            size = next((size for size in range(LONGEST_WORD, 1, -1) if rest[:size] in base), 1)
            yield from filter(has_han, [rest[:size]])
            rest = rest[size:]
        yield from filter(None, [rest])


def relatedness(one: Profile, others: Sequence[Profile], similarity: TreeSimilarity) -> list[float]:
    """From 0 to 1 for each of `others`: the weighted mean of those cosines that both sides have vectors for."""
    scores, own, centre = [], len(one.trees), unit(one.meanings.sum(0))
    for start in range(0, len(others), BATCH):
        batch = [one, *others[start : start + BATCH]]
        alike, first = similarity.matrix([tree for profile in batch for tree in profile.trees]), own
        for other in batch[1:]:
            span = slice(first, first := first + len(other.trees))
            cosines = {"trees": alike[:own, span].sum() / np.sqrt(alike[:own, :own].sum() * alike[span, span].sum())}
            if len(one.meanings) and len(other.meanings):
                cosines["nearest senses"] = _lifted((one.meanings @ other.meanings.T).max())
                cosines["all senses"] = _lifted(centre @ unit(other.meanings.sum(0)))
            if one.word is not None and other.word is not None:
                cosines["words"] = _lifted(one.word @ other.word)
            mean = sum(WEIGHTS[name] * value for name, value in cosines.items()) / sum(
                map(WEIGHTS.__getitem__, cosines)
            )
            scores.append(round(min(max(float(mean), 0), 1), 4))
    return scores


def _lifted(cosine: float) -> float:
    return (cosine - LEAST_COSINE) / (1 - LEAST_COSINE)
