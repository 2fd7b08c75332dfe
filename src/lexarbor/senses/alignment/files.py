"""Aligning a corpus on disk, and scoring links against gold ones."""

import logging
import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from lexarbor.errors import DataError, require
from lexarbor.records import StrPath, atomic_text
from lexarbor.senses.bitext import Bitext, check_lengths, format_links, read_sentences
from lexarbor.senses.cleaning import CleanCorpus, read_side
from lexarbor.senses.progress import Progress, no_progress
from lexarbor.senses.tokens import is_segmented

log = logging.getLogger(__name__)

Link = tuple[int, int, int]


class AlignmentScore(NamedTuple):
    """Percentages, as Och and Ney (2003) define them."""

    precision: float
    recall: float
    aer: float


def align_files(bitext: Bitext, output: StrPath, threads: int | None = None, progress: Progress = no_progress) -> None:
    """Write a line of zero-based `source-target` links for each pair. Words are what lies between spaces."""
    require("senses", "numba")
    with atomic_text(output, bitext.files) as file:
        if bitext.target and all(path.is_file() for path in bitext.files):  # a pipe can be read only once
            bitext.count()
        first, second = (read_side(bitext.side(side)) for side in (0, 1))
        check_lengths(bitext.files[0], len(first.checksums), bitext.files[-1], len(second.checksums))
        corpus = CleanCorpus(first, second, bitext.codes)
        source, target = corpus.source, corpus.target
        if not all(is_segmented(" ".join(text.words[t] for t in text.tokens[:5000])) for text in (source, target)):
            log.warning("this Chinese text looks unsegmented; `senses align` links what lies between spaces")
        from lexarbor.senses.alignment.aligner import align

        file.writelines(format_links(corpus.as_written(align(source, target, threads, progress))))


def _links(lines: Iterable[str], marks: str, first: int) -> set[Link]:
    pattern = re.compile(rf"(\d+)[{marks}](\d+)")
    return {(n, int(i) - first, int(j) - first) for n, line in enumerate(lines) for i, j in pattern.findall(line)}


def alignment_error(links: StrPath, gold: StrPath) -> AlignmentScore:
    """Score the last lines of `links`, as many as `gold` has.

    Gold links are `i-j` (sure) or `ipj` (possible). They count from one, unless one of them has a zero.
    """
    expected, lines = list(read_sentences(gold)), sum(1 for _ in read_sentences(links))
    if expected and not expected[-1].strip() and lines != len(expected):
        raise DataError(f"{gold} ends with a blank line, so it is unclear which lines of {links} it is for")
    first = int(all(i and j for _, i, j in _links(expected, "-p?", 0)))
    sure, possible = _links(expected, "-", first), _links(expected, "-p?", first)
    if not sure or lines < len(expected):
        raise DataError(f"{gold} has {len(sure)} sure links on {len(expected)} lines, and {links} has {lines} lines")
    found = _links(islice(read_sentences(links), lines - len(expected), None), "-", 0)
    right, allowed = len(found & sure), len(found & possible)
    error = 1 - (right + allowed) / (len(found) + len(sure))
    return AlignmentScore(100 * allowed / max(len(found), 1), 100 * right / len(sure), 100 * error)
