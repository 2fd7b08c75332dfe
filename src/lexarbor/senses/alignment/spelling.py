"""What a word's spelling says about its translations, when the word is too rare to say it itself."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from lexarbor.senses.compiled import compiled
from lexarbor.text import has_han

STEM = 4
LETTERS = 15
_ACCENT = re.compile("[\u0300-\u036f]")


def _plain(word: str) -> str:
    """Without accents: ă is a, and Hangul syllables are their letters."""
    return word if word.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", word))


def parts_of(words: Sequence[str]) -> np.ndarray:
    """Two part numbers a word (-1 for none): its first and last characters in Han script, or else its stem."""
    numbers: dict[str, int] = {}
    parts = np.full((len(words), 2), -1, dtype=np.int32)
    for row, word in enumerate(words):
        pieces = dict.fromkeys((word[0], word[-1])) if has_han(word) else (_plain(word)[:STEM],)
        for column, piece in enumerate(pieces):
            parts[row, column] = numbers.setdefault(piece, len(numbers))
    return parts


def letters_of(words: Sequence[str]) -> np.ndarray:
    """A row a word: its first letters' code points, padded with zeros, and last a bit mask of them."""
    # 14日 and 14th, or 1,500 and 1500万, are told by their digits alone.
    spelled = [re.sub(r"\D", "", word).rstrip("0") or word if word[0].isdigit() else _plain(word) for word in words]
    codes = np.array(spelled, dtype=f"U{LETTERS}").view(np.uint32).reshape(-1, LETTERS)
    bits = np.where(codes > 0, np.uint32(1) << codes % 31, 0)
    # A Han character is not a letter to be matched loosely; the top bit keeps such words apart from the rest.
    return np.column_stack([codes, np.bitwise_or.reduce(np.where(codes > 0x2E80, 1 << 31, bits), axis=1)]).astype(
        np.uint32
    )


@compiled(allocates=False, inline=True)
def likeness(source: np.ndarray, s: int, target: np.ndarray, t: int) -> float:
    """How surely two words are cognates, names or numbers in common, from their longest common subsequence."""
    if source[s, LETTERS] & target[t, LETTERS] == 0:
        return 0.0
    n = m = 0
    while m < LETTERS and target[t, m]:
        m += 1
    unmatched = full = (1 << m) - 1  # the bit-parallel algorithm of Crochemore et al. (2001)
    while n < LETTERS and source[s, n]:
        equal = 0
        for k in range(LETTERS):
            equal |= int(target[t, k] == source[s, n]) << k
        unmatched = ((unmatched + (unmatched & equal)) | (unmatched & ~equal)) & full
        n += 1
    common = m
    while unmatched:
        unmatched &= unmatched - 1
        common -= 1
    if common == n == m:
        return 1.0 if n > 3 or not 97 <= source[s, 0] <= 122 else 0.1  # short words coincide by chance
    ratio = (2 * common - 1) / (n + m) + 0.08 * (source[s, 0] == target[t, 0])
    return min(1.0, max(0.0, ratio - 0.4) / 0.4) ** 3 if common > 2 else 0.0
