"""HowNet's taxonomy of sememes, and how near two sememes are in it."""

import re
from functools import cache
from pathlib import Path

from lexarbor.datasets import dataset_dir
from lexarbor.errors import DataError
from lexarbor.records import read_lines

_ENTRY = re.compile(r"([-│├└\s]*)\{([^{}:]+)")
ALPHA = 1.6


class Taxonomy:
    def __init__(self, parents: dict[str, str | None]) -> None:
        self.parents = parents

    def ancestors(self, sememe: str) -> list[str]:
        """The sememe and all above it, nearest first."""
        chain = [sememe]
        while parent := self.parents.get(chain[-1]):
            chain.append(parent)
        return chain

    def distance(self, first: str, second: str) -> int | None:
        """Steps between two sememes; None if they are in different trees of the taxonomy."""
        up, down = self.ancestors(first.strip('"')), self.ancestors(second.strip('"'))
        return next((steps + down.index(sememe) for steps, sememe in enumerate(up) if sememe in down), None)

    def similarity(self, first: str, second: str) -> float:
        """α / (α + distance), as Liu and Li (2002) have it: 1 for the same sememe, 0.62 for its parent."""
        distance = self.distance(first, second)
        return 0.0 if distance is None else ALPHA / (ALPHA + distance)


@cache
def load_taxonomy(data: Path | None = None) -> Taxonomy:
    """From the `hownet` dataset, whose files draw each tree by indentation."""
    folder = dataset_dir("hownet", data) / "taxonomy"
    parents: dict[str, str | None] = {}
    for path in sorted(folder.glob("*.txt")):
        above: list[tuple[int, str]] = []
        for entry in filter(None, map(_ENTRY.match, read_lines(path, "gb18030"))):
            above = [(indent, sememe) for indent, sememe in above if indent < len(entry[1])]
            # The lists of names and signs have a heading, not a hypernym: Africa is not near Buddha.
            parents.setdefault(entry[2], above[-1][1] if above and "|" in above[-1][1] else None)
            above.append((len(entry[1]), entry[2]))
    if not parents:
        raise DataError(f"{folder}: no taxonomy files here. Run `lexarbor data get hownet`")
    return Taxonomy(parents)
