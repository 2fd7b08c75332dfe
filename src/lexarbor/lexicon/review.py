"""A person's decisions. Each is checked, kept in the history, and can be undone."""

from collections.abc import Sequence
from dataclasses import replace

from lexarbor.errors import DataError
from lexarbor.lexicon.checks import cleaned, cycle_error
from lexarbor.lexicon.decisions import decided, moved
from lexarbor.lexicon.runs import restored, standing, touched, without_parents
from lexarbor.lexicon.sense import Sense, closes_cycle
from lexarbor.lexicon.store import Store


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
        language: str | None = None,
    ) -> Sense:
        """Accept, reject, edit or move an entry, and return it.

        A tree of one's own makes it `edited`. New words or a new definition leave an unreviewed entry in the queue,
        with a fresh draft.
        Given the `revision` that was read, an entry that someone else has changed since raises `ConflictError`.
        """
        texts = {"words": words, "pos": pos, "definition": definition, "language": language}
        changes = cleaned({**texts, "status": status, "kdml": kdml, "parents": parents})
        with self.transaction():
            old = self._as_read(id, revision)
            new = self.redrafted([(old, decided(old, changes))])[0][1]
            if parents is not None:  # choosing the parents that it has is a decision too
                new = moved(new, new.parents)
            if changes.keys() == {"parents"}:
                return self._commit(old, new, "move")
            return self._commit(old, new, _ACTIONS[new.status] if new.status != old.status else "edit")

    def redrafted(self, changes: list[tuple[Sense | None, Sense]]) -> list[tuple[Sense | None, Sense]]:
        """`changes`, with a fresh tree for each entry that was reworded. That takes a model, which `Lexicon` has."""
        return changes

    def accept(self, id: str, *, revision: int | None = None) -> Sense:
        return self.update(id, revision=revision, status="accepted")

    def reject(self, id: str, *, revision: int | None = None) -> Sense:
        return self.update(id, revision=revision, status="rejected")

    def undo(self, id: str, *, revision: int | None = None) -> Sense:
        """Take back the latest decision on an entry. Called again, it takes back the one before."""
        with self.transaction():
            old = self._as_read(id, revision)
            if not (changes := standing(self.history(id), old)):
                raise DataError(f"{old.name}: nothing to undo")
            change, after = changes[-1]
            assert change.before
            new = restored(change.before, old, touched(change.before, after))
            new = without_parents(new, set(new.parents) - self.revisions(new.parents).keys())
            return self._commit(old, replace(new, revision=-1), "undo")

    def _as_read(self, id: str, revision: int | None) -> Sense:
        if (sense := self[id]).revision != revision and revision is not None:
            raise ConflictError(sense)
        return sense

    def _commit(self, old: Sense, new: Sense, action: str) -> Sense:
        for parent in set(new.parents) - set(old.parents):
            if closes_cycle(new.id, parent, lambda id: self[id].parents):
                raise cycle_error(new, self[parent])
        self.save([(old, new)], action)
        return self[new.id]


_ACTIONS = {"accepted": "accept", "edited": "edit", "rejected": "reject", "predicted": "reopen", "imported": "reopen"}
