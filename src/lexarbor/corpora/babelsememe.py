"""BabelSememe (Qi et al. 2020; Ye et al. 2022): HowNet's trees for WordNet 3.0 synsets."""

import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lexarbor.datasets import dataset_dir
from lexarbor.records import Row, StrPath, read_lines
from lexarbor.records.files import display_name
from lexarbor.wordnet import synset_id

TRAIN_ROWS = 35_000
HELD_OUT = ("valid", "test", "reserved")


def read_babelsememe(path: StrPath, encoding: str | None = None) -> Iterator[Row]:
    """Rows with `id`, `babelnet` and `kdml`, as written. A synset may have several."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            fields = line.strip().split("\t")
            row = Row(dict(zip(("id", "babelnet", "kdml"), fields, strict=False)), display_name(path), number)
            if len(fields) < 3:
                raise row.error("expected a synset id, a BabelNet id and KDML, separated by tabs")
            yield row


@cache
def splits(data: Path | None = None) -> dict[str, dict[str, Row]]:
    """Each synset's first row. Synsets in the first 35,000 rows are train; a checksum deals out the others."""
    found: dict[str, dict[str, Row]] = {name: {} for name in ("train", *HELD_OUT)}
    for number, row in enumerate(read_babelsememe(dataset_dir("babelsememe", data) / "synsetStructed.txt")):
        with row.located():
            synset = synset_id(row.text("id"))
        train = number < TRAIN_ROWS or synset in found["train"]
        found["train" if train else HELD_OUT[zlib.crc32(row.text("id").encode()) % 3]].setdefault(synset, row)
    return found


def held_out_synsets(data: Path | None = None) -> frozenset[str]:
    """Some copies leave the reserved rows out, and list their synsets apart."""
    listed = dataset_dir("babelsememe", data) / "reserved-ids.txt"
    reserved = map(synset_id, listed.read_text(encoding="utf-8").split()) if listed.exists() else ()
    return frozenset(reserved).union(*(splits(data)[split] for split in HELD_OUT))
