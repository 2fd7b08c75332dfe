"""HowNet's own relations between sememes."""

from pathlib import Path

from lexarbor.datasets import dataset_dir
from lexarbor.lexicon.patterns import names
from lexarbor.records import read_lines
from lexarbor.text import simplified


def hownet_relations(sememe: str, data: Path | None = None) -> list[tuple[str, str, str]]:
    """(sememe, relation, other) for its hypernym, hyponyms, antonyms and converses, from the `hownet` dataset."""
    sememe = simplified(sememe.strip("{} "))
    lines = map(str.split, read_lines(dataset_dir("hownet", data) / "sememe_triples_taxonomy.txt"))
    return list(
        dict.fromkeys((line[0], line[1], line[2]) for line in lines if len(line) == 3 and names(sememe, line[0]))
    )
