"""The formats that a lexicon is imported from and exported to, and telling them apart."""

import importlib
import re
from typing import cast

from lexarbor.errors import UsageError
from lexarbor.lexicon.formats import babelsememe, concepts, hownet, omw, table
from lexarbor.lexicon.formats.vocabulary import Format, Vocabulary
from lexarbor.lexicon.incoming import Incoming, Record, file_name
from lexarbor.lexicon.languages import clean_tag
from lexarbor.lexicon.sources import Source
from lexarbor.records import Row, StrPath, read_rows
from lexarbor.records.files import display_name, encoding_of, format_of, read_bytes
from lexarbor.sememes import formats as annotations

EXTENSIONS = {
    "hownet": ".txt",
    "lmf": ".xml",
    "skos": ".ttl",
    "owl": ".owl",
    "obo": ".obo",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "tsv": ".tsv",
    "xlsx": ".xlsx",
}
TABLES = ("jsonl", "csv", "tsv", "xlsx")
_RDF = (".ttl", ".nt", ".rdf", ".rdfs", ".jsonld", ".json")
VOCABULARIES = {
    "lmf": (".xml", ".lmf"),
    "skos": (*_RDF, ".skos", ".xml"),
    "owl": (".owl", *_RDF, ".xml", ".owx", ".ofn", ".omn"),
    "obo": (".obo",),
}
"""The extensions of each. Where several share one, the first is that of a new file."""
_W3C = re.compile(rb"rdf-syntax-ns#|2002/07/owl#")
_SYNTAXES = (
    "A vocabulary is read from Turtle (.ttl), N-Triples (.nt), RDF/XML (.rdf, .owl), JSON-LD (.jsonld), "
    "OWL/XML (.owx), OBO (.obo) or WN-LMF (.xml)"
)


def vocabulary_format(name: str) -> Format:
    return cast(Format, importlib.import_module(f"{__name__}.{name}"))


def is_vocabulary(path: StrPath) -> bool:
    return any(format_of(path) in suffixes for suffixes in VOCABULARIES.values())


def read_file(
    path: StrPath,
    format: str | None = None,
    encoding: str | None = None,
    *,
    language: str = "",
    wordnet: StrPath | None = None,
    name: str = "",
) -> Incoming:
    """A file in any format. BabelSememe takes its words from `wordnet`. `name` is what the user calls the file."""
    format, file, language = (format or "").lower(), name or display_name(path), clean_tag(language)
    if format in VOCABULARIES or (not format and is_vocabulary(path)):
        return _read_vocabulary(read_bytes(path), file, format, format_of(path), encoding_of(path, encoding), language)
    if format == omw.OMW or (not format and omw.is_omw(path, encoding)):
        return omw.read(path, file, encoding, language)
    match format or annotations.format_of(path, encoding):
        case "hownet":
            format, rows = "hownet", list(hownet.to_rows(annotations.read_hownet(path, encoding)))
        case "babelsememe":
            format, rows = (
                "babelsememe",
                list(babelsememe.to_rows(annotations.read_babelsememe(path, encoding), wordnet)),
            )
        case known if known in (*TABLES, "records"):
            format, rows = table.TABLE, _table_rows(path, encoding)
        case _:
            raise UsageError(f"--format must be one of babelsememe, omw, {', '.join(EXTENSIONS)}")
    return table.read_table(table.named(rows, path, name), file, language, format)


def _table_rows(path: StrPath, encoding: str | None) -> list[Row]:
    try:
        return list(read_rows(path, (), table.READ, encoding=encoding))
    except UsageError as error:
        if format_of(path) in (*EXTENSIONS.values(), ".ods"):
            raise
        raise UsageError(f"{error}. {_SYNTAXES}") from None


def _read_vocabulary(
    content: bytes, file: str, format: str, suffix: str, encoding: str | None, language: str
) -> Incoming:
    from lexarbor.lexicon.formats import lmf

    format = format or _format_of(content, file, suffix, encoding)
    vocabulary = vocabulary_format(format).read(content, file, suffix, encoding)
    language = concepts.language_of(vocabulary, language)
    source = Source(file_name(file), format, None, vocabulary.name, language, suffix, encoding)
    records = records_of(vocabulary, source, file)
    found = Incoming(source, records, rows=len(records))
    if _is_export(vocabulary, source):
        found.published = content if format in ("skos", "owl") and "urn:lexarbor:" not in vocabulary.name else None
    elif _is_export(vocabulary, source, licence="https://example.org/licence"):
        found.published = content
    else:
        found.content = content
    if isinstance(vocabulary, lmf.Wordnet) and vocabulary.extends:
        for record in records:
            record.extends = record.sense.id in vocabulary.external
        named = {parent for concept in vocabulary.concepts for parent in concept.parents}
        found.needs = vocabulary.external | (named - {concept.id for concept in vocabulary.concepts})
    return found


def records_of(vocabulary: Vocabulary, source: Source, file: str) -> list[Record]:
    records = [concepts.record_of(each, file, source.language, vocabulary.language) for each in vocabulary.concepts]
    if source.format == "lmf" and not getattr(vocabulary, "extends", ()):
        omw.link(records)
    return records


def _format_of(content: bytes, file: str, suffix: str, encoding: str | None) -> str:
    from lexarbor.lexicon.formats import lmf

    if suffix == ".obo":
        return "obo"
    if suffix == ".lmf" or (suffix == ".xml" and (lmf.is_lmf(content) or not _W3C.search(content.replace(b"\0", b"")))):
        return "lmf"
    from lexarbor.lexicon.formats import rdf

    return rdf.format_of(content, file, suffix, encoding)


def _is_export(vocabulary: Vocabulary, source: Source, licence: str = "") -> bool:
    """A file that holds only what lexarbor writes of entries need not be kept, since it can be written again."""
    if not all("status" in concept.provenance for concept in vocabulary.concepts):
        return False
    from lexarbor.lexicon.formats.vocabulary import Header

    module = vocabulary_format(source.format)
    header = Header("plain", source.language, licence=licence)
    plain = module.read(module.write(vocabulary.concepts, header, source.suffix), source.name, source.suffix)
    return not (vocabulary.other_statements() - plain.other_statements())
