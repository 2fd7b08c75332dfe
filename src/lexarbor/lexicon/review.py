"""A person's decisions. Each is checked, kept in the history, and can be undone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lexarbor.errors import DataError
from lexarbor.lexicon.sense import Sense, clean_kdml, clean_words, closes_cycle, decided, split_words, status_of
from lexarbor.lexicon.store import Store
from lexarbor.sememes.entries import part_of_speech


class ConflictError(DataError):
    """The entry has changed since it was read. `current` is how it is now."""

    def __init__(self, current: Sense) -> None:
        super().__init__(f"{current.name} has changed since you opened it; look at it again")
        self.current = current


class Review(Store):
    def update(
        self,
        id: str,
        *,
        revision: int | None = None,
        status: str | None = None,
        kdml: str | None = None,
        words: str | Sequence[str] | None = None,
        pos: str | None = None,
        definition: str | None = None,
        parents: Sequence[str] | None = None,
    ) -> Sense:
        """Accept, reject, edit or move an entry, and return it. Changing its content makes it `edited`.

        Given the `revision` that was read, an entry that someone else has changed since raises `ConflictError`.
        """
        given: list[tuple[str, Any, Any]] = [
            ("status", status, status_of),
            ("kdml", kdml, clean_kdml),
            ("words", words, split_words if isinstance(words, str) else clean_words),
            ("pos", pos, part_of_speech),
            ("definition", definition, str.strip),
            ("parents", [parents] if isinstance(parents, str) else parents, lambda ids: tuple(dict.fromkeys(ids))),
        ]
        changes = {name: clean(value) for name, value, clean in given if value is not None}
        with self.transaction():
            old = self._as_read(id, revision)
            new = decided(old, changes)
            if parents is not None:  # choosing the parents that it has is a decision too
                new = replace(new, placed=True, parent_score=None)
            if new.words != old.words and not new.words:
                raise DataError("an entry needs a word")
            action = "move" if changes.keys() == {"parents"} else _ACTIONS[new.status]
            return self._commit(old, new, action)

    def accept(self, id: str, *, revision: int | None = None) -> Sense:
        return self.update(id, revision=revision, status="accepted")

    def reject(self, id: str, *, revision: int | None = None) -> Sense:
        return self.update(id, revision=revision, status="rejected")

    def undo(self, id: str, *, revision: int | None = None) -> Sense:
        """Take back the latest decision on an entry. Called again, it takes back the one before."""
        with self.transaction():
            old, standing = self._as_read(id, revision), list[Sense]()
            for change in self.history(id):
                if change.action == "undo":
                    standing.pop()
                elif change.before and change.action != "grow":
                    standing.append(change.before)
            if not standing:
                raise DataError(f"{old.name}: nothing to undo")
            return self._commit(old, replace(standing[-1], revision=-1), "undo")

    def _as_read(self, id: str, revision: int | None) -> Sense:
        if (sense := self[id]).revision != revision and revision is not None:
            raise ConflictError(sense)
        return sense

    def _commit(self, old: Sense, new: Sense, action: str) -> Sense:
        for parent in set(new.parents) - set(old.parents):
            if closes_cycle(new.id, parent, lambda id: self[id].parents):
                raise DataError(f"{self[parent].name} cannot be the parent: it is this entry or lies below it")
        self.save([(old, new)], action)
        return self[new.id]


_ACTIONS = {"accepted": "accept", "edited": "edit", "rejected": "reject", "predicted": "reopen"}
