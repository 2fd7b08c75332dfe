"""The parents that a file's records name, as ids of entries; and keeping the hierarchy free of cycles."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from lexarbor.errors import DataError
from lexarbor.lexicon.formats.table import words_of
from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.identity import Identity, Ids, Match
from lexarbor.lexicon.queries import Queries
from lexarbor.lexicon.sense import closes_cycle
from lexarbor.lexicon.sources import OWN
from lexarbor.records import Row

Parents = tuple[str, ...]


class Linker:
    """An id is first that of a record in the file, then one that the source had before, then an entry's."""

    def __init__(self, lexicon: Queries, identity: Identity, rows: Iterable[Row]) -> None:
        self.lexicon, self.identity = lexicon, identity
        in_file = {match.record.sense.id: match.id for match in identity.matches if match.record.sense.id}
        self._ids = [Ids(in_file), Ids(identity.known)]
        self._records = {match.id: match.record.sense for match in identity.matches}
        if identity.own_ids or identity.file.content:
            named = {name for row in rows for name in _listed(row) if name not in in_file}
            self._ids.insert(2 - (identity.numbered[:1] == [OWN]), Ids(identity.lexicon.named(named)[OWN]))

    def entry(self, key: str) -> str | None:
        return next((id for ids in self._ids if (id := ids.get(key))), None)

    def of_concept(self, row: Row) -> Parents:
        """A vocabulary may name parents outside itself, which its file keeps."""
        return tuple(dict.fromkeys(filter(None, map(self.entry, row.values["parents"]))))

    def of_row(self, match: Match) -> Parents | None:
        """`parents` has ids. A person may type words there or in `parent_words`: whichever was changed counts."""
        row, base = match.record.row, match.base or match.old
        if "parents" not in row.values and "parent_words" not in row.values:
            return None
        listed = row.items("parents")
        if not isinstance(row.values.get("parents"), list) and not all(map(self.entry, listed)):
            listed = list(words_of(row, "parents"))
        parents = tuple(dict.fromkeys(map(self._resolve, listed)))
        if "parents" not in row.values and base:
            parents = base.parents
        typed = row.text("parent_words")
        if "parent_words" not in row.values or (base and parents != base.parents) or (parents and not (base or typed)):
            return parents
        names = [self._names(parent) for parent in parents]
        if typed == ", ".join(first for first, *_ in names) or not (base or match.record.stamp or not parents):
            return parents
        shown = {name: parent for parent, found in zip(parents, names, strict=True) for name in found}
        words = [typed] if typed in shown or self._spelled(typed) else words_of(row, "parent_words")
        return tuple(dict.fromkeys(shown.get(word) or self._resolve(word) for word in words))

    def _names(self, id: str) -> list[str]:
        """A parent may have had another word when the row was written."""
        names = [self._records[id].name] if id in self._records else []
        if self.identity.knows(id):
            names += [version.name for version in self.identity.versions(id)]
        return names or [id]

    def _resolve(self, name: str) -> str:
        found = [named] if (named := self.entry(name)) else self._spelled(name)
        if len(found) > 1:
            raise DataError(f"the parent {name!r} has several senses; name one by its id: {', '.join(found[:10])}")
        if not found:
            raise DataError(f"the parent {name!r} is no entry's id or word")
        return found[0]

    def _spelled(self, word: str) -> list[str]:
        senses = {sense.id: sense for sense in self.lexicon.spelled(folded(word))}
        senses |= {id: self._records[id] for id in self._by_word.get(folded(word), ())}
        kept = [id for id, sense in senses.items() if sense.status != "rejected"]
        return [id for id in kept if word in senses[id].words] or kept

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        ids = defaultdict(list)
        for id, sense in self._records.items():
            for form in set(map(folded, sense.words)):
                ids[form].append(id)
        return ids


def _listed(row: Row) -> list[str]:
    """Whatever in a row's cells may be a parent's id."""
    try:
        typed = [column for column in ("parents", "parent_words") if isinstance(row.values.get(column), str)]
        return [*row.items("parents"), *(word for column in typed for word in words_of(row, column))]
    except DataError:  # reported when the row's turn comes
        return []


def closing_cycles(moves: Mapping[str, Parents], parents_of: Callable[[str], Parents]) -> dict[str, str]:
    """Of `moves`, taken in their order, those that would close a cycle, each with the parent that does."""
    graph, waiting = dict(moves), [parent for parents in moves.values() for parent in parents]
    while waiting:
        if (id := waiting.pop()) not in graph:
            graph[id] = parents_of(id)
            waiting += graph[id]
    sorter = TopologicalSorter(graph)
    with suppress(CycleError):
        sorter.prepare()
    while ready := sorter.get_ready():  # whatever is on no cycle, and below none
        sorter.done(*ready)
        for id in ready:
            del graph[id]
    doubtful = [id for id in moves if id in graph]
    graph |= dict.fromkeys(doubtful, ())
    refused = {}
    for id in doubtful:
        closing = [parent for parent in moves[id] if closes_cycle(id, parent, lambda above: graph.get(above, ()))]
        graph[id] = tuple(parent for parent in moves[id] if parent not in closing)
        if closing:
            refused[id] = closing[0]
    return refused
