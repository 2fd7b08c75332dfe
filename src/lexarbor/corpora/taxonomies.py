"""Published ontologies and thesauri, as tables of `id`, `term`, `definition` and `parents`."""

from pathlib import Path

from lexarbor.corpora.entries import CorpusEntry
from lexarbor.datasets import dataset_dir
from lexarbor.records import read_rows

ENGLISH_TRAIN = ("common-core", "edam", "environment", "plants", "qualities", "schema-org", "sequences")
CHINESE_TRAIN = "hownet-zh"
DEVELOPMENT = ("ai", "astronomy", "finance")


def taxonomy(name: str, data: Path | None = None) -> list[CorpusEntry]:
    path = dataset_dir("taxonomies", data) / ("dev" if name in DEVELOPMENT else "train") / f"{name}.tsv"
    return [
        CorpusEntry(
            tuple(row.text("term").split(", ")) if name == CHINESE_TRAIN else (row.text("term"),),
            row.text("definition"),
            id=f"{name}:{row.text('id')}",
            parents=tuple(f"{name}:{parent}" for parent in row.items("parents")),
        )
        for row in read_rows(path, ["id", "term", "definition", "parents"])
    ]


def new_synsets(data: Path | None = None) -> list[tuple[CorpusEntry, list[str]]]:
    """Nouns that the Open English WordNet added after Princeton's, each with its hypernym's words."""
    rows = read_rows(dataset_dir("discovery", data) / "new-synsets.jsonl", ["term", "definition", "hypernyms"])
    return [(CorpusEntry((row.text("term"),), row.text("definition"), "n"), row.items("hypernyms")) for row in rows]
