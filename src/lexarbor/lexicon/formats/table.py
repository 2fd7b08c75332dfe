"""Entries as rows, and rows as records: a glossary's, or those of a table with a lexicon's columns."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.checks import clean_words, cleaned
from lexarbor.lexicon.incoming import GLOSSARY, TABLE, Incoming, Record, file_name
from lexarbor.lexicon.languages import SIDE_BY_SIDE, apparent_language, clean_tag, listed_language, usual_language
from lexarbor.lexicon.provenance import attributed, clean_stamp, decided_by, stamp_of
from lexarbor.lexicon.report import other_texts
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.sources import Source
from lexarbor.reading.references import is_placeholder
from lexarbor.records import Row, StrPath
from lexarbor.records.files import display_name
from lexarbor.records.names import column_key

COLUMNS = (
    "id", "word", "pos", "definition", "kdml", "confidence", "status", "parents", "parent_words", "parent_score",
    "model", "revision", "language", "decided_by", "stamp",
)  # fmt: skip
GLOSSARY_COLUMNS = ("id", "word", "synonyms", "pos", "definition", "language")
READ = (*COLUMNS, "synonyms", "error", "group", "sememes")

_OWN = {column_key(name): name for name in (*COLUMNS, "error")}
_EDITABLE = ("pos", "definition", "kdml")
_NOTES = ("confidence", "parent_score", "model", "error")

log = logging.getLogger(__name__)


def to_rows(senses: Iterable[Sense], names: Mapping[str, str], stored: Mapping[str, Sense]) -> Iterator[dict[str, Any]]:
    """`names` gives the first word of each parent, by id. A stamp is that of the `stored` entry, where there is one."""
    for sense in senses:
        row = {name: getattr(sense, name, None) for name in COLUMNS}
        row["parents"] = list(sense.parents)
        row["parent_words"] = ", ".join(names[parent] for parent in sense.parents)
        row |= {"decided_by": decided_by(sense), "stamp": stamp_of(stored.get(sense.id, sense), sense)}
        texts = {"word": sense.words} | other_texts(sense)
        row |= {name: _listed(text) if isinstance(text, tuple) else text for name, text in texts.items()}
        yield row | {**sense.extra} | ({"error": sense.error} if sense.error else {})


def _listed(words: tuple[str, ...]) -> str:
    joined = ", ".join(words)
    readable = clean_words(joined) == words and not joined.startswith('["')
    return joined if readable else json.dumps(words, ensure_ascii=False)


def words_of(row: Row, column: str, whole: bool = False) -> tuple[str, ...]:
    text = row.text(column)
    if isinstance(row.values.get(column), list) or text.startswith('["'):
        return clean_words(row.items(column))
    return clean_words([text] if whole else text)


def named(rows: Iterable[Row], path: StrPath, name: str) -> list[Row]:
    """The rows, whose errors give their file this `name`, if there is one, and not its path."""
    rows = list(rows)
    for row in rows if name else ():
        row.file = row.file.replace(display_name(path), name)
    return rows


def is_export(rows: Sequence[Row]) -> bool:
    """Whether these rows are a lexicon's. A glossary may have a `status` or a `revision` of its own."""
    keys = {column_key(name) for row in rows[:100] for name in row.values}
    return any(
        {"id", *marks} <= keys for marks in (["parentwords"], ["revision", "stamp"], ["revision", "status", "kdml"])
    )


def read_table(rows: Sequence[Row], file: str, language: str = "", format: str = TABLE) -> Incoming:
    if rows and not any({"word", "id"} & row.values.keys() or row.problem for row in rows):
        raise DataError(f"{rows[0].file}: an entry needs a word or id column (found: {', '.join(rows[0].values)})")
    return _read(rows, Source(file_name(file), format), lambda row: _entry(row, language))


def read_glossary(rows: Sequence[Row], file: str, language: str = "") -> Incoming:
    if is_export(rows):
        spelt = ({_OWN.get(column_key(name), name): cell for name, cell in row.values.items()} for row in rows)
        return read_table([replace(row, values=v) for row, v in zip(rows, spelt, strict=True)], file, language)
    return _read(rows, Source(file_name(file), GLOSSARY), lambda row: _glossary_entry(row, language))


def _read(rows: Sequence[Row], source: Source, record_of: Callable[[Row], Record]) -> Incoming:
    file = Incoming(source, rows=len(rows))
    for row in rows:
        try:
            file.records.append(record_of(row))
        except DataError as error:
            file.faults.append(row.error(error))
    _tag_by_file([r for r in file.records if "language" not in r.values and "input_language" not in r.sense.extra])
    if split := [record.row for record in file.records if not record.exported and _was_split(record)]:
        message = "%s: %r is read as several words, as is every `word` with a comma (%d). A `term` column is not split"
        log.info(message, split[0].place, split[0].text("word"), len(split))
    if vague := [
        r.row
        for r in file.records
        if "input_language" in r.sense.extra and r.row.values.get("language") and not r.sense.language
    ]:
        message = "%s: %r is no language tag such as en or de, so such rows' texts are left untagged (%d)"
        log.warning(message, vague[0].place, vague[0].values["language"], len(vague))
    return file


def _tag_by_file(records: Sequence[Record]) -> None:
    """A row's own text often says too little: in a Spanish glossary, "perro joven" is not English."""
    definitions = [record.sense.definition for record in records if not is_placeholder(record.sense.definition)]
    usual = usual_language(definitions) if definitions else listed_language([r.sense.name for r in records])
    for record in records:
        sense = record.sense
        defined = not is_placeholder(sense.definition)
        if defined and (not usual or usual in SIDE_BY_SIDE):
            continue
        language = apparent_language(sense.definition * defined, sense.words, usual)
        if language == "en" and not (usual or definitions or sense.kdml):
            language = ""  # one of a list of words that is not English
        if language != sense.language:
            record.sense = sense.with_values({"language": language, "definition": sense.definition})


def _was_split(record: Record) -> bool:
    cell = record.row.values.get("word")
    return isinstance(cell, str) and not cell.startswith('["') and _lists(record.row) and len(clean_words(cell)) > 1


def _lists(row: Row) -> bool:
    """Only a column that is named `word` lists synonyms: `term`, `headword` and their like hold one."""
    header = (row.headers or {}).get("word", "word")
    return column_key(header) in ("word", "words")


def _synonyms(row: Row) -> Sequence[str]:
    """Between semicolons if there are any, so that a synonym may hold a comma."""
    if "revision" in row.values and "stamp" not in row.values and "parent_words" in row.values:
        return ()  # an export of format 1, which only carried the column along
    text = row.text("synonyms").replace("；", ";")
    listed = isinstance(row.values.get("synonyms"), list) or text.startswith('["')
    return text.split(";") if ";" in text and not listed else words_of(row, "synonyms")


def _texts(row: Row, language: str, read: Iterable[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The row's words and language, with its texts in other languages; and its own columns, which are kept."""
    values: dict[str, Any] = {}
    extra = {name: cell for name, cell in row.values.items() if name not in read and cell not in ("", None)}
    if "word" in row.values:
        values["words"] = clean_words([*words_of(row, "word", whole=not _lists(row)), *_synonyms(row)])
    elif row.text("synonyms"):
        raise DataError("synonyms need a word column beside them")
    try:
        language = clean_tag(row.text("language")) or language
    except DataError:  # such as "German", which is the row's own business
        extra["input_language"] = row.values["language"]
    if language:
        values["language"] = language
    for name in row.values:
        kind, _, tag = name.partition("@")
        # `definition@` is an untagged definition beside the shown one. It is empty where it is the shown one.
        if kind in ("word", "definition") and (tag or (name == "definition@" and row.text(name))):
            try:
                tag = clean_tag(tag)
            except DataError:  # such as `word@home`, which is the row's own
                continue
            values[f"{kind}@{tag}"] = words_of(row, name) if kind == "word" else row.text(name)
            extra.pop(name, None)
    return values, extra


def _sense(row: Row, values: Mapping[str, Any], fields: Mapping[str, Any], stated: str = "", stamp: str = "") -> Sense:
    if "\0" in row.text("id"):  # SQLite would take it for the id's end
        raise DataError("the id holds a NUL character")
    plain = {name: value for name, value in values.items() if "@" not in name}
    sense = attributed(row.text("id"), {**plain, **fields}, stated, stamp)
    tagged = {name: value for name, value in values.items() if "@" in name and value}
    return sense.with_values(tagged | {"words": sense.words}) if tagged else sense


def _without_blanks(values: dict[str, Any], sense: Sense) -> dict[str, Any]:
    """A column for a language is empty in the rows that show that language as their words or definition."""
    shown = {f"word@{tag}" for tag in sense.labels} | {f"definition@{tag}" for tag in sense.definitions}
    return {name: value for name, value in values.items() if value or name not in shown}


def _entry(row: Row, language: str) -> Record:
    values, extra = _texts(row, language, (*COLUMNS, "synonyms", "error"))
    values |= {name: row.text(name) for name in _EDITABLE if name in row.values}
    values = cleaned(values | {"status": row.text("status") or None})
    fields = cleaned({name: row.text(name) for name in _NOTES}) | {"extra": extra, "revision": _revision(row)}
    stamp = clean_stamp(row.text("stamp"))
    for name in ("stamp", "decided_by") if not stamp else ():
        if row.text(name) and not row.text(name).startswith(("text:", "tree:", "parents:")):
            extra[f"input_{name}"] = row.values[name]
    sense = _sense(row, values, fields, row.text("decided_by"), stamp)
    if not (sense.id or sense.words or sense.definition or sense.kdml):
        raise DataError("no word, definition or tree")
    entry = sense.id if stamp or sense.revision else ""
    return Record(row, sense, _without_blanks(values, sense), entry, stamp)


def _glossary_entry(row: Row, language: str) -> Record:
    values, own = _texts(row, language, GLOSSARY_COLUMNS)
    # A glossary's own `status` or `kdml` column is not the lexicon's.
    extra = {f"input_{name}" if column_key(name) in _OWN else name: cell for name, cell in own.items()}
    if "sememes" in extra:
        extra["sememes"] = row.items("sememes")
    values = cleaned(values | {"pos": row.text("pos"), "definition": row.text("definition")})
    if not values.get("words"):
        raise DataError("no word")
    return Record(row, _sense(row, values, {"extra": extra}), values)


def _revision(row: Row) -> int:
    revision = row.text("revision").removesuffix(".0") or "0"  # pandas writes a column with a gap as floats
    if not (revision.isdecimal() and len(revision) < 10):
        raise DataError(f"revision should be a whole number, not {revision!r}")
    return int(revision)
