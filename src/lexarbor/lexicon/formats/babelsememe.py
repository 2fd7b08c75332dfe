"""BabelSememe's rows, joined to WordNet 3.0."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lexarbor.records import Row, StrPath
from lexarbor.wordnet import find_synset, read_wordnet, synset_id


def to_rows(rows: Iterable[Row], wordnet: StrPath | None) -> Iterator[Row]:
    """A row a synset, with all its trees. With no `wordnet`, an id that the bundled one lacks gets no words."""
    from lexarbor import base

    synsets = read_wordnet(Path(wordnet)) if wordnet else base.load().synsets
    merged: dict[str, Row] = {}
    for row in rows:
        with row.located():
            id = synset_id(row.text("id"))
            if wordnet:
                find_synset(synsets, id)
        trees = merged.setdefault(id, replace(row, values={**row.values, "id": id, "pos": id[-1], "kdml": []}))
        trees.values["kdml"].append(row.text("kdml").strip("=; "))

    def annotated_above(id: str, seen: frozenset[str]) -> Iterator[str]:
        for parent in synsets[id].hypernyms if id in synsets else ():
            if parent not in seen:
                yield from [parent] if parent in merged else annotated_above(parent, seen | {parent})

    for id, row in merged.items():
        row.values["kdml"] = ";".join(dict.fromkeys(row.values["kdml"]))
        if synset := synsets.get(id):
            parents = list(annotated_above(id, frozenset([id])))
            row.values |= {"word": list(synset.words), "definition": synset.definition, "parents": parents}
        yield row
