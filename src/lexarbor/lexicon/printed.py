"""A glossary's rows as they are printed: numbered senses, placeholders such as TBD, and "See X"."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.incoming import Record
from lexarbor.lexicon.report import some
from lexarbor.lexicon.sense import Sense
from lexarbor.reading.printed import PrintedSense, senses_of

PRINTED = "printed_definition"
"""The column that keeps a cell of which the entry's definition is only a part."""
SEE_FROM = "see_from"
"""The column that lists the words which rows of "See X" have added to X's entry."""

log = logging.getLogger(__name__)


def _senses(entry: Sense) -> list[PrintedSense]:
    return senses_of(entry.definition, entry.name, entry.pos)


def taken_apart(record: Record, lexicon: Lexicon) -> Iterator[Record]:
    """A record for each numbered sense. The first has the row's id and fixed sememes."""
    whole = record.sense
    senses = _senses(whole)
    if len(senses) == 1 and senses[0].pos != whole.pos:
        yield _with(record, whole, pos=senses[0].pos)
    elif len(senses) == 1 or not whole.definition:
        yield record
    elif senses and any(entry.definition == whole.definition for entry in lexicon.spelled(folded(whole.name))):
        yield record  # it is one entry already, on which people may have decided
    else:
        for number, sense in enumerate(senses or [PrintedSense("", whole.pos)], 1):
            extra = {name: cell for name, cell in whole.extra.items() if number == 1 or name != "sememes"}
            id = f"{whole.id}#{number}" if whole.id and number > 1 else whole.id
            part = replace(whole, id=id, extra=extra | {PRINTED: whole.definition})
            yield _with(record, part, pos=sense.pos, definition=sense.definition)


def _with(record: Record, sense: Sense, **values: str) -> Record:
    return Record(record.row, sense.with_values(values), record.values | values)


def referent_of(entry: Sense) -> str:
    """X, folded, if the entry's definition is only "See X"."""
    senses = _senses(entry)
    return folded(senses[0].see) if len(senses) == 1 else ""


def see_from(entry: Sense) -> list[str]:
    return list(filter(None, str(entry.extra.get(SEE_FROM, "")).split("; ")))


def joined(entries: Mapping[str, Sense], lexicon: Lexicon) -> dict[str, Sense]:
    """A glossary's `entries`, with each new "See X" as a synonym in X's entry, which may be one of the lexicon's.

    It stays an entry of its own if X has no entry or several, or one whose words are not a glossary's to change.
    """
    pointers = {id: word for id, entry in entries.items() if not entry.revision and (word := referent_of(entry))}
    if not pointers:
        return dict(entries)
    stored = lexicon.many(lexicon.ever_spelled(pointers.values()))
    every = stored | dict(entries)
    spelled = defaultdict(list)
    for id in filter(lambda id: id not in pointers, every):
        # An entry that a person renamed is still the one that its former words mean.
        former = [change.before for change in lexicon.history(id) if change.before] if id in stored else []
        for form in {folded(word) for state in (every[id], *former) for word in state.words}:
            spelled[form].append(id)

    def join(pointer: Sense, word: str) -> bool:
        targets = [every[id] for id in spelled[word] if pointer.may_be(every[id])]
        if any({*target.words, *see_from(target)}.issuperset(pointer.words) for target in targets):
            return True  # also if a person has since taken the synonym out
        targets = [target for target in targets if target.status != "rejected"]
        if len(targets) != 1 or (target := targets[0]).status != "predicted" or target.text_by == "person":
            return False
        new = [word for word in pointer.words if word not in target.words]
        extra = {**target.extra, SEE_FROM: "; ".join(see_from(target) + new)}
        every[target.id] = replace(target, words=(*target.words, *new), extra=extra)
        for form in set(map(folded, new)) - set(map(folded, target.words)):
            spelled[form].append(target.id)
        return True

    # X may itself only point to another entry.
    while gone := [id for id, word in pointers.items() if join(every[id], word)]:
        for id in gone:
            del pointers[id], every[id]
    if pointers:
        message = "kept as entries, since what they point to is missing, has several senses or is decided: %s"
        log.warning(message, some([f"{every[id].name} (see {word})" for id, word in pointers.items()]))
    return {id: entry for id, entry in every.items() if id in entries or entry != stored[id]}
