"""The similarity of each pair of words in a file."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from lexarbor.errors import DataError
from lexarbor.lexicon.core import Lexicon
from lexarbor.records import Result, StrPath, Summary, process_rows

if TYPE_CHECKING:
    from lexarbor.senses import SenseModel

WORDS = ("word1", "word2")
ADDED = ("similarity", "origin1", "origin2")


def compared(lexicon: Lexicon, first: str, second: str, senses: "SenseModel | None" = None) -> dict[str, object]:
    """Two words' similarity, and where each was found."""
    values = lexicon.similarity(first, second, senses), lexicon.origin(first), lexicon.origin(second)
    return dict(zip(ADDED, values, strict=True))


def similarity_file(
    lexicon: Lexicon,
    input: StrPath,
    output: StrPath,
    *,
    senses: "SenseModel | None" = None,
    encoding: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Copy rows with `word1` and `word2` to `output`, adding `similarity`, `origin1` and `origin2`."""

    def answer(pair: list[str]) -> Result:
        try:
            return compared(lexicon, pair[0], pair[1], senses)
        except DataError as error:
            return error

    return process_rows(
        input,
        output,
        lambda row: [row.require(name) for name in WORDS],
        lambda: lambda pairs: list(map(answer, pairs)),
        adds=ADDED,
        required=WORDS,
        encoding=encoding,
        also_reads=[lexicon.path],
        progress=progress,
    )
