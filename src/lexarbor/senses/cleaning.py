"""A corpus without what teaches nothing: markup, and pairs that were never translated."""

import logging
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from lexarbor.senses.corpus import Links, Text
from lexarbor.senses.markup import spaced_words, without_markup

log = logging.getLogger(__name__)

_STOPS = ".!?:…。！？："


class Side(NamedTuple):
    text: Text
    """The word "" holds the place of markup, where positions count."""
    checksums: np.ndarray
    """Of each line's text, but for case, spacing and its last stop; zero for a line with none."""
    tags: int


def read_side(lines: Iterable[str], split: Callable[[str], list[str]] | None = None) -> Side:
    """With no `split`, the tokens are what lies between spaces, so that links can refer to the file as it is."""
    checksums, tags = array("I"), 0

    def tokenized() -> Iterator[list[str]]:
        nonlocal tags
        for line in lines:
            if split:
                line, found = without_markup(line)
                tokens = split(line)
            else:
                tokens, found = spaced_words(line)
            tags += found
            letters = "".join(tokens).replace(" ", "").lower()
            checksums.append(zlib.crc32((letters.rstrip(_STOPS) or letters).encode("utf-8", "replace")))
            yield tokens

    text = Text.encode(tokenized())
    return Side(text, np.array(checksums), tags)


class CleanCorpus:
    """`source` and `target` have a line for every pair, which is empty if the pair is untranslated.

    `codes` is the number of tags that the file's reader has already taken out.
    """

    def __init__(self, source: Side, target: Side, codes: int = 0) -> None:
        self.written = source.text, target.text
        self.copies = (source.checksums == target.checksums) & (source.checksums != 0)
        self.untranslated = self.copies | ((source.checksums == 0) != (target.checksums == 0))
        self.kept = [_is_text(text) & np.repeat(~self.untranslated, text.lengths) for text in self.written]
        self.source, self.target = map(Text.only, self.written, self.kept)
        if len(lines := np.flatnonzero(self.untranslated)):
            log.warning(
                f"untranslated pairs, with one side empty or a copy of the other, are not learned from: {len(lines):,} "
                f"of {len(self.copies):,}, the first being pair {lines[0] + 1:,}"
            )
        if tags := source.tags + target.tags + codes:
            log.warning(f"inline tags and placeholders are not read as words: {tags:,}")

    def cleaned(self, links: Links) -> Links:
        """From positions in the text as written. Links to what was left out are dropped."""
        tokens = list(map(links.tokens, self.written, (links.source, links.target)))
        usable = self.kept[0][tokens[0]] & self.kept[1][tokens[1]]
        lines = links.lines[usable]
        source, target = (
            np.cumsum(kept)[found[usable]] - 1 - text.starts[lines]
            for kept, found, text in zip(self.kept, tokens, (self.source, self.target), strict=True)
        )
        return Links.of(lines, source, target, links.weight[usable], len(self.copies))

    def as_written(self, links: Links) -> Links:
        """To positions in the text as written. The words of a copy are linked to their originals."""
        if all(kept.all() for kept in self.kept):
            return links
        words = list(map(_is_text, self.written))
        copies = self.copies & np.equal(*map(Text.sum_by_line, self.written, words))
        copied = [
            np.flatnonzero(flags & np.repeat(copies, text.lengths))
            for flags, text in zip(words, self.written, strict=True)
        ]
        linked = map(links.tokens, (self.source, self.target), (links.source, links.target))
        tokens = [
            np.append(np.flatnonzero(kept)[found], more)
            for kept, found, more in zip(self.kept, linked, copied, strict=True)
        ]
        lines = np.searchsorted(self.written[0].starts, tokens[0], side="right") - 1
        source, target = (found - text.starts[lines] for found, text in zip(tokens, self.written, strict=True))
        return Links.of(lines, source, target, np.append(links.weight, np.ones(len(copied[0]), "f4")), len(copies))


def _is_text(text: Text) -> np.ndarray:
    return np.array(list(map(bool, text.words)), dtype=bool)[text.tokens]
