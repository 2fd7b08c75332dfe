"""Writing a lexicon for other tools, and saying what the file could not hold."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from lexarbor.errors import UsageError
from lexarbor.lexicon.decisions import NO_TREE
from lexarbor.lexicon.formats import EXTENSIONS, TABLES, VOCABULARIES, hownet, table, vocabulary_format
from lexarbor.lexicon.formats.concepts import concept_of
from lexarbor.lexicon.formats.vocabulary import Header
from lexarbor.lexicon.provenance import provenance_of
from lexarbor.lexicon.report import other_texts
from lexarbor.lexicon.returning import Return, stored_vocabulary
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.sources import Source, Sources
from lexarbor.lexicon.store import Store
from lexarbor.records import StrPath, atomic_text, write_rows
from lexarbor.records.files import format_of, is_standard
from lexarbor.records.outputs import prepare_file, write_bytes

MOST_KINDS = 15
_STATEMENTS = "statements of "

log = logging.getLogger(__name__)


class Exported(int):
    """How many entries were written. `left_out` counts what the file does not hold, by kind."""

    left_out: Counter[str]


def export_lexicon(
    lexicon: Sources,
    path: StrPath,
    format: str | None = None,
    *,
    reviewed: bool = False,
    licence: str = "",
    base: str = "",
    trees: bool = False,
    source: str | None = None,
) -> Exported:
    """Write the lexicon as `skos`, `owl`, `obo`, `lmf`, `hownet`, `jsonl`, `csv`, `tsv` or `xlsx`.

    The format is the extension's if none is given. If the lexicon holds a vocabulary in that format, the file is that
    vocabulary with the changes, and its own concepts get their trees only with `trees`. `source` names one of several
    vocabularies; "" asks for a new file. Only tables keep rejected entries. With `reviewed`, entries that wait for
    review are left out. `licence` is stated in a new file, and `base` starts each of its IRIs.
    """
    vocabularies = lexicon.vocabularies()
    if source and not (vocabularies := [found for found in vocabularies if found.name == source]):
        names = ", ".join(found.name for found in lexicon.vocabularies()) or "none"
        raise UsageError(f"--source {source}: the lexicon's vocabularies are {names}")
    format = (format or _format_of(format_of(path), vocabularies)).lower()
    if format not in EXTENSIONS:
        raise UsageError(f"--format must be one of {', '.join(EXTENSIONS)}")
    if not is_standard(path):
        prepare_file(path, [lexicon.path])
    alike = [found for found in vocabularies if found.format == format and source != ""]
    if source and not alike:
        raise UsageError(f"--source {source} is {vocabularies[0].format}, not {format}")

    every, left_out = {sense.id: sense for sense in lexicon}, Counter[str]()
    unwanted = {"rejected", "predicted"} if reviewed else set() if format in TABLES else {"rejected"}
    senses = [sense for sense in every.values() if sense.status not in unwanted]
    left_out["entries that wait for review"] = reviewed * sum(s.status == "predicted" for s in every.values())
    if len(alike) == 1:
        if base or licence:
            raise UsageError(f'{alike[0].name} keeps its own IRIs and licence; for a new file, add --source ""')
        back = Return(lexicon, alike[0], every, left_out)
        content, count = back.content(_lifted(senses, every, left_out, back.own), trees, reviewed, format_of(path))
        write_bytes(path, content, [lexicon.path])
    else:
        if alike:
            log.warning("to get one vocabulary back whole, add --source %s", " or ".join(found.name for found in alike))
        if reviewed:
            senses = [replace(s, **NO_TREE) if s.tree_by == "model" and not s.reviewed else s for s in senses]
        name = lexicon.path.stem if lexicon.path else "lexicon"
        count = _write_new(lexicon, senses, every, path, format, Header(name, "", base, licence), left_out)
        for found in lexicon.vocabularies():
            if "rejected" in unwanted:
                own = every.keys() & lexicon.names(found.name, made_up=False).values()
                left_out[f"rejected concepts of {found.name}"] = sum(every[id].status == "rejected" for id in own)
            others = stored_vocabulary(lexicon, found).other_statements()
            left_out.update({f"{_STATEMENTS}{found.name}: {kind}": number for kind, number in others.items()})
    exported = Exported(count)
    exported.left_out = +left_out
    if lines := [f"{number:>9,} {kind}" for kind, number in by_weight(exported.left_out)]:
        log.warning("not in this export:\n%s", "\n".join(lines))
    return exported


def _format_of(suffix: str, vocabularies: Sequence[Source]) -> str:
    """`.ttl` and its like mean the format of the vocabulary that the lexicon holds."""
    fitting = [name for name, suffixes in VOCABULARIES.items() if suffix in suffixes]
    held = [found.format for found in vocabularies if found.suffix == suffix and fitting]
    held += [found.format for found in vocabularies if found.format in fitting and suffix != ".xml"]
    return next(iter(held + fitting + [name for name, end in EXTENSIONS.items() if end == suffix]), "")


def _write_new(
    lexicon: Store,
    senses: list[Sense],
    every: Mapping[str, Sense],
    path: StrPath,
    format: str,
    header: Header,
    left_out: Counter[str],
) -> int:
    if format not in VOCABULARIES:
        left_out["deprecations"] = sum(sense.deprecated for sense in senses)
        left_out["ili links"] = sum(bool(sense.ili) for sense in senses)
    if format in TABLES:
        return write_table(lexicon, senses, path, EXTENSIONS[format], every)
    held = hownet.FIELDS if format == "hownet" else ()
    left_out.update(f"cells of the column {name}" for sense in senses for name in sense.extra if name not in held)
    if format == "hownet":
        left_out["entries with no tree"] = sum(not sense.kdml for sense in senses)
        senses = [sense for sense in senses if sense.kdml]
        left_out["links to parents"] = sum(len(sense.parents) for sense in senses)
        left_out["texts in other languages"] = sum(len(other_texts(sense)) for sense in senses)
        with atomic_text(path, [lexicon.path]) as file:
            hownet.write(file, senses)
        return len(senses)
    concepts = [concept_of(s, provenance_of(every[s.id], s)) for s in _lifted(senses, every, left_out)]
    syntaxes = VOCABULARIES[format] + VOCABULARIES["owl"] * (format == "skos")
    suffix = format_of(path) if format_of(path) in syntaxes else EXTENSIONS[format]
    write_bytes(path, vocabulary_format(format).write(concepts, header, suffix), [lexicon.path])
    return len(concepts)


def _lifted(
    senses: list[Sense], every: Mapping[str, Sense], left_out: Counter[str], present: Iterable[str] = ()
) -> list[Sense]:
    """An entry whose parent is not written goes under the nearest ancestors that are."""
    written = {sense.id for sense in senses}.union(present)

    @cache
    def above(id: str) -> tuple[str, ...]:
        found, seen, waiting = [], {id}, [id]
        for each in waiting:
            if each in written:
                found.append(each)
            else:
                waiting += [parent for parent in every[each].parents if parent not in seen]
                seen.update(every[each].parents)
        return tuple(found)

    lifted = []
    for sense in senses:
        if not written.issuperset(sense.parents):
            sense = replace(sense, parents=tuple(dict.fromkeys(id for parent in sense.parents for id in above(parent))))
            where = "under a higher ancestor" if sense.parents else "at the top"
            left_out[f"links to a parent that is not written, whose child is now {where}"] += 1
        lifted.append(sense)
    return lifted


def by_weight(left_out: Counter[str]) -> list[tuple[str, int]]:
    """The lexicon's own kinds, then its sources' statements, the commonest first; the rest are summed."""
    kinds = sorted(left_out.items(), key=lambda item: (item[0].startswith(_STATEMENTS), -item[1]))
    rest = kinds[MOST_KINDS:]
    return kinds[:MOST_KINDS] + [(f"of {len(rest):,} other kinds", sum(number for _, number in rest))] * bool(rest)


def usual_suffix(lexicon: Sources, format: str, source: str | None = None) -> str:
    """That of the vocabulary which an export in this format would give back, or else the format's own."""
    alike = [found for found in lexicon.vocabularies() if found.format == format and source in (None, found.name)]
    return (
        alike[0].suffix if len(alike) == 1 and alike[0].suffix in VOCABULARIES[format] else EXTENSIONS.get(format, "")
    )


def write_table(
    lexicon: Store,
    senses: Sequence[Sense],
    path: StrPath,
    extension: str | None = None,
    stored: Mapping[str, Sense] | None = None,
) -> int:
    """Entries as rows that can be corrected and imported again. `stored` has them whole, if parts are left out."""
    names = {sense.id: sense.name for sense in senses}
    others = lexicon.many({parent for sense in senses for parent in sense.parents if parent not in names})
    names |= {id: sense.name for id, sense in others.items()}
    rows = table.to_rows(senses, names, stored or {})
    return write_rows(path, rows, table.COLUMNS, inputs=[lexicon.path], format=extension)
