"""Raw text into tokens, and a token into the one form under which a model knows it."""

import html
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from lexarbor.errors import require
from lexarbor.text import has_han, simplified

_HAN_RUN = re.compile("[\u3400-\u9fff]+")
_GLUED_STOP = re.compile(r"[^\s.,!?](?:[,!?।،](?!\S)|[。，！？]|\.[ \r]*$)", re.MULTILINE)
_FREE_STOP = re.compile(r"(?<!\S)[.,!?;:。，！？।،](?!\S)")
_ENTITY = re.compile(r"&(?:apos|quot|amp|lt|gt|#91|#93|#124);")


def unescaped(text: str) -> str:
    """Without the escapes that Moses's tokenizer writes."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


@lru_cache(maxsize=1 << 17)
def canonical(token: str) -> str:
    """In lower case, of one width, and in simplified characters."""
    token = unescaped(token)
    if token.isascii():
        return token.lower().replace(" ", "_")
    return simplified("_".join(unicodedata.normalize("NFKC", token).lower().replace("’", "'").split())) or "_"


def is_word(token: str) -> bool:
    return any(character.isalpha() for character in token)


@cache
def _token_pattern() -> re.Pattern[str]:
    # `\w` leaves out combining marks, which would cut Hindi or pointed Arabic words to pieces.
    marks = "".join(c for c in map(chr, range(0x300, 0xAC00)) if unicodedata.category(c)[0] == "M")
    letter = rf"[\w{marks}\u200c\u200d]"
    elided = r"[^\W\d]{1,2}['’](?=\w{3})"  # l'homme
    clitic = r"(?:(?<=\w)['’]|&apos;)[^\W\d]+"  # it's
    word = rf"{letter}+(?:(?:[-.·]|(?<=\d)[,:](?=\d)){letter}+)*"
    return re.compile(rf"{elided}|{clitic}|{word}|{_ENTITY.pattern}|\.+|\S")


def _segment(text: str, guess: bool = False) -> list[str]:
    """Chinese words, as written. With `guess` the segmenter may coin words: mostly names, but also 我花."""
    require_segmenter()
    import rjieba

    plain = simplified(text)  # the script that its dictionary is in
    words: list[str] = rjieba.cut(plain, guess)
    if plain == text or len(plain) != len(text):
        return words
    written, start = [], 0
    for word in words:
        written.append(text[start : (start := start + len(word))])
    return written


@cache
def require_segmenter() -> None:
    require("senses", "rjieba")


def is_segmented(text: str) -> bool:
    """Chinese words average under two characters; phrases between spaces or stops are far longer."""
    runs = _HAN_RUN.findall(text)
    return sum(map(len, runs)) <= 2.8 * len(runs)


@dataclass(frozen=True)
class Tokenizer:
    """Splits one side of a corpus: at spaces, and if need be at punctuation and between Chinese words."""

    punctuation: bool = False
    chinese: bool = False

    @classmethod
    def fitting(cls, sample: Sequence[str]) -> "Tokenizer":
        text = "\n".join(sample)
        chinese = not is_segmented(text)
        return cls(chinese or len(_GLUED_STOP.findall(text)) > len(_FREE_STOP.findall(text)) / 2, chinese)

    def __call__(self, line: str) -> list[str]:
        tokens = _token_pattern().findall(line) if self.punctuation else line.split()
        if self.chinese:
            return [word for token in tokens for word in (_segment(token) if has_han(token) else (token,))]
        return tokens


def tokenize(text: str, known: Mapping[str, int]) -> list[str]:
    """Split new text, raw or tokenized, to suit a model. `known` has its words' ranks by frequency."""
    chunks = text.split()
    segmented = sum(map(has_han, chunks)) > 2 and all(len(run) <= 8 for run in _HAN_RUN.findall(text))
    segmented = segmented and is_segmented(text) and not _GLUED_STOP.search(text)
    tokens = []
    for place, chunk in enumerate(chunks, 1):
        if canonical(chunk) in known and not (place == len(chunks) and chunk.endswith(".")):
            tokens.append(chunk)
            continue
        for token in _token_pattern().findall(chunk):
            if segmented or not has_han(token) or canonical(token) in known:
                tokens.append(token)
            else:
                tokens += [part for word in _segment(token, guess=True) for part in _known_parts(word, known)]
    return tokens


def _known_parts(word: str, known: Mapping[str, int]) -> Sequence[str]:
    """An unknown Chinese word as known ones: if it was coined around a very common word, or is a compound of two."""
    if len(word) < 2 or canonical(word) in known or not has_han(word):
        return (word,)
    parts = _segment(word)
    if 0 <= min(known.get(canonical(part), -1) for part in parts) < 60:
        return parts
    for cut in (len(word) // 2 + len(word) % 2, len(word) // 2) if len(word) > 2 else ():
        if canonical(word[:cut]) in known and canonical(word[cut:]) in known:
            return word[:cut], word[cut:]
    return (word,)
