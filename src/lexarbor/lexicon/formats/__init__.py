"""The formats that a lexicon is imported from and exported to."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon.formats import hownet, lmf, skos, table
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.store import Store
from lexarbor.records import Row, StrPath, atomic_text, read_lines, read_rows, write_rows
from lexarbor.records.files import display_name, format_of
from lexarbor.sememes import formats as annotations
from lexarbor.wordnet import find_synset, read_wordnet, synset_id

EXTENSIONS = {
    "hownet": ".txt",
    "lmf": ".xml",
    "skos": ".ttl",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "tsv": ".tsv",
    "xlsx": ".xlsx",
}
TABLES = ("jsonl", "csv", "tsv", "xlsx")
_GRAPHS = dict.fromkeys((*skos.SYNTAXES, ".skos"), "skos") | {".xml": "lmf", ".lmf": "lmf"}
_BY_EXTENSION = _GRAPHS | {".jsonld": "skos"} | {end: name for name, end in EXTENSIONS.items()}

log = logging.getLogger(__name__)


def export_lexicon(
    lexicon: Store,
    path: StrPath,
    format: str | None = None,
    *,
    reviewed: bool = False,
    licence: str = "",
    base: str = "",
) -> int:
    """Write the lexicon as `hownet`, `lmf`, `skos`, `jsonl`, `csv`, `tsv` or `xlsx`, and return how many entries.

    The format is the extension's if none is given. Only tables keep rejected entries. With `reviewed`, only accepted
    and edited entries are written. `licence` is stated in WN-LMF, and `base` starts each IRI in SKOS.
    """
    format = (format or _BY_EXTENSION.get(format_of(path), "")).lower()
    if format not in EXTENSIONS:
        raise UsageError(f"--format must be one of {', '.join(EXTENSIONS)}")
    left_out = {"rejected", "predicted"} if reviewed else set() if format in TABLES else {"rejected"}
    senses = [sense for sense in lexicon if sense.status not in left_out]
    if format in TABLES:
        return write_table(lexicon, senses, path, EXTENSIONS[format])

    ids, name = {sense.id for sense in senses}, lexicon.path.stem if lexicon.path else "lexicon"
    senses = [
        sense
        if ids.issuperset(sense.parents)
        else replace(sense, parents=tuple(filter(ids.__contains__, sense.parents)))
        for sense in senses
    ]
    with atomic_text(path, [lexicon.path]) as file:
        if format == "lmf":
            lmf.write(file, senses, name, licence)
        elif format == "skos":
            skos.write(file, senses, name, base, format_of(path))
        else:
            senses = [sense for sense in senses if sense.kdml]
            if len(senses) < len(ids):
                log.warning("entries left out because they have no tree: %d", len(ids) - len(senses))
            hownet.write(file, senses)
    return len(senses)


def write_table(lexicon: Store, senses: Sequence[Sense], path: StrPath, extension: str | None = None) -> int:
    """Entries as rows that can be corrected and imported again."""
    names = {sense.id: sense.name for sense in senses}
    names |= {parent: lexicon[parent].name for sense in senses for parent in sense.parents if parent not in names}
    return write_rows(path, table.to_rows(senses, names), table.COLUMNS, inputs=[lexicon.path], format=extension)


def read_entries(
    path: StrPath, format: str | None = None, encoding: str | None = None, wordnet: StrPath | None = None
) -> list[Row]:
    """A file in any format as rows with the columns of `table`. BabelSememe takes its words from `wordnet`."""
    rows = list(_rows(path, format, encoding, wordnet))
    if rows and not any({"word", "id"} & row.values.keys() or row.problem for row in rows):
        raise DataError(f"{rows[0].file}: an entry needs a word or id column (found: {', '.join(rows[0].values)})")
    return rows


def _rows(path: StrPath, format: str | None, encoding: str | None, wordnet: StrPath | None) -> Iterable[Row]:
    kind, file = format_of(path), display_name(path)
    if not format:
        format = _GRAPHS.get(kind) or annotations.format_of(path, encoding)
    match format.lower():
        case "lmf":
            return lmf.read(read_lines(path, encoding, keep_ends=True), file)
        case "skos":
            return skos.read(read_lines(path, encoding, keep_ends=True), file, kind)
        case "hownet":
            return hownet.to_rows(annotations.read_hownet(path, encoding))
        case "babelsememe":
            return _synsets(annotations.read_babelsememe(path, encoding), wordnet)
        case known if known in (*TABLES, "records"):
            return read_rows(path, (), table.READ, encoding=encoding)
    raise UsageError(f"--format must be one of babelsememe, {', '.join(EXTENSIONS)}")


def _synsets(rows: Iterable[Row], wordnet: StrPath | None) -> Iterator[Row]:
    """A row a synset, with all its trees."""
    if wordnet is None:
        log.warning("BabelSememe has no words or definitions; --wordnet DIR takes them from WordNet 3.0")
    synsets = read_wordnet(Path(wordnet)) if wordnet else {}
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
