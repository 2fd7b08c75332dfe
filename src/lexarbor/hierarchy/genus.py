"""The classes that a term's own wording names: the head of its name, and the genus of its definition."""

import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile

from lexarbor.hierarchy.phrases import HEAD_FIRST, PUNCTUATION, breaks, fillers, stem_hash, units
from lexarbor.hierarchy.terms import Term, gloss, language_of, meaning, spelling

LONGEST = 6
"""Words, or Han characters, in the name of a class."""
LONGEST_ENDING = 24
UNSPACED = ("zh", "ja")
GENUS_LAST = ("zh", "ja", "ko", "tr")
"""A definition's first clause ends with its genus in these languages."""

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:[-'’/][^\W\u3400-\u9fff]+)*|[,;:.。、(]")
_GOES_ON = re.compile(
    r".{3,}(?:[^e]ed|ing|[ai]ble)|.{4,}ly|and|or|and/or|such|where\w+|about|over|under|within|through|via"
)
"""English words that may start what a definition says after its genus."""
_ARTICLES = ("a", "an", "the", "its", "their")
_SHORT_WORD = 3
"""A name ends with no word this short in a language whose heads come first: it would be "de" or "que"."""


def key_of(name: str, language: str) -> int:
    """The same for a name's singular and plural, with or without hyphens."""
    return stem_hash("".join(units(name)), language)


def heads(term: Term) -> list[str]:
    """Parts of the name that keep its head, the longest first: "hash function", "function"."""
    name, language = spelling(term.name), language_of(term)
    words = _WORD.findall(name)
    if language in HEAD_FIRST:
        found = _starts(words[:-1], language)
    else:
        phrase = list(takewhile(lambda word: word not in breaks(language) - {","}, words))
        found = _ends(phrase[len(phrase) == len(words) :], language)
    return list(found)


def genera(term: Term) -> list[str]:
    """Phrases that may be the definition's genus, the longest first."""
    language = language_of(term)
    words = _WORD.findall(gloss(spelling(term.name), meaning(term)[0])[:400]) if term.definition else []
    if language in GENUS_LAST:
        clause = list(takewhile(lambda word: word not in PUNCTUATION - {"、"}, words))
        clause = clause[:-3] if clause[-3:] == list("的一种") else clause
        return list(
            _ends(list(takewhile(lambda word: word not in fillers(language), reversed(clause)))[::-1], language)
        )
    if language in HEAD_FIRST:
        return list(_starts(list(dropwhile(fillers(language).__contains__, words)), language))
    phrase = _first_phrase(words, language)
    article = next((i for i, word in enumerate(phrase) if language == "en" and word in _ARTICLES), 0)
    phrase = phrase[: article - 1] if article > 1 else phrase  # "an option giving the right"
    goes_on = [language == "en" and i > 0 and bool(_GOES_ON.fullmatch(word)) for i, word in enumerate(phrase)]
    stops = [
        i
        for i, stop in enumerate([*goes_on, True])
        if i and stop and (not goes_on[i - 1] or phrase[i - 1].endswith("ing"))
    ]
    found = (name for stop in stops if stop <= 2 * LONGEST for name in _ends(phrase[:stop], language))
    return list(dict.fromkeys(found))


def endings(term: Term) -> list[str]:
    """The ends of the last word of a name, the longest first, of which one may head it: "headcanon", "canon"."""
    last = spelling(term.name).rpartition(" ")[2][-LONGEST_ENDING:]
    return [last[start:] for start in range(2, len(last) - _SHORT_WORD) if last.isascii()]


def plainest(term: Term) -> list[str]:
    """The shortest genus and head, and for a language whose heads come first the next shortest."""
    count = 2 if language_of(term) in (*HEAD_FIRST, *UNSPACED) else 1
    found = [name for names in (genera(term), heads(term)) for name in sorted(names, key=len)[:count]]
    return [name for name in dict.fromkeys(found) if name != spelling(term.name)]


def opening(term: Term) -> list[str]:
    """The words at the start of an English definition, and their pairs, for a genus that `genera` misses."""
    words = _WORD.findall(gloss(spelling(term.name), meaning(term)[0])[:200])[: 2 * LONGEST] if term.definition else []
    content = [word if word not in breaks("en") and word not in _ARTICLES and word.isascii() else "" for word in words]
    return [text for pair in pairwise([*content, ""]) for text in (" ".join(pair) * all(pair), pair[0]) if text]


def _first_phrase(words: list[str], language: str) -> list[str]:
    """After "in physics," and "any of several kinds of"."""
    ending, filling = breaks(language), fillers(language)
    if words[:1] == ["in"] and "," in words[:6]:
        words = words[words.index(",") + 1 :]
    while words:
        phrase = list(takewhile(lambda word: word not in ending, words))
        words = words[len(phrase) + 1 :] if words[len(phrase) : len(phrase) + 1] == ["of"] else []
        if phrase and not (words and phrase[-1].removesuffix("s") in filling | {"specie"}):
            return [*dropwhile(filling.__contains__, phrase[:-1]), phrase[-1]]
    return []


def _joined(words: list[str], language: str) -> str:
    return ("" if language in UNSPACED else " ").join(words)


def _ends(words: list[str], language: str) -> Iterator[str]:
    words = list(takewhile(lambda word: word not in PUNCTUATION, reversed(words)))[:LONGEST][::-1]
    for start, word in enumerate(words):
        if word not in _ARTICLES and {"and", "or", "and/or"}.isdisjoint(words[start:]) and any(map(str.isalpha, word)):
            yield _joined(words[start:], language)


def _starts(words: list[str], language: str) -> Iterator[str]:
    words = list(takewhile(lambda word: word not in (*PUNCTUATION, "que", "che", "qui", "care", "yang"), words))
    for size in range(min(len(words), LONGEST - 2), 0, -1):
        if len(words[size - 1]) > _SHORT_WORD or size == 1:
            yield _joined(words[:size], language)
