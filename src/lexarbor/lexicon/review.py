"""A person's decisions. Each is checked, kept in the history, and can be undone."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Literal, Self

from lexarbor.errors import DataError
from lexarbor.lexicon.checks import cleaned, cycle_error
from lexarbor.lexicon.decisions import decided, moved
from lexarbor.lexicon.runs import restored, standing, touched, without_parents
from lexarbor.lexicon.sense import Sense, Status, closes_cycle
from lexarbor.lexicon.spelling import typed_tree
from lexarbor.lexicon.store import Run, Store

Part = Literal["tree", "parents"]

BULK = "bulk"
"""The action of accepting entries by their confidence, unseen."""

# What waits for review, and the score by which it is ordered.
_QUEUES = {
    "tree": ("status = 'predicted'", "confidence"),
    "parents": ("+status != 'rejected' AND parents_by = 'model' AND parents != '[]'", "parent_score"),
}
_CONFIDENT = "WHERE status = 'predicted' AND kdml != '' AND confidence >= ?"


class ConflictError(DataError):
    """The entry has changed since it was read. `current` is how it is now."""

    def __init__(self, current: Sense) -> None:
        super().__init__(f"{current.name} has changed since you opened it; look at it again")
        self.current = current


class Review(Store):
    def signed(self, reviewer: str) -> Self:
        """The same open lexicon, for making changes under this name. Query and close the original."""
        other = copy(self)
        other.reviewer = reviewer
        return other

    def doubtful(self, part: Part, limit: int, after: str = "", score: float | None = None) -> list[Sense]:
        """The entries whose tree or parents wait for review, least sure first.

        A page goes on `after` the entry with that id, from the `score` that it had, whatever was decided meanwhile.
        """
        waiting, by = _QUEUES[part]
        place = "coalesce((SELECT n FROM entries WHERE id = ?), 0)"
        later = f"({by} IS NOT NULL OR n > {place})" if score is None else f"({by}, n) > (?, {place})"
        values = [after] if score is None else [score, after]
        return self._select(f"WHERE {waiting} AND {later} ORDER BY {by}, n LIMIT ?", *values, limit)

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
        if kdml is not None:
            changes["kdml"] = typed_tree(changes["kdml"], self.known_labels)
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

    def known_labels(self) -> list[str]:
        """The labels that a typed one may be a spelling of. `Lexicon` has the model's."""
        return []

    def accept(self, id: str, *, revision: int | None = None) -> Sense:
        return self.update(id, revision=revision, status="accepted")

    def reject(self, id: str, *, revision: int | None = None) -> Sense:
        return self.update(id, revision=revision, status="rejected")

    def restore(self, id: str, *, revision: int | None = None) -> Sense:
        """Give a rejected entry the status that it had before, so that an unchecked one waits for review again."""
        with self.transaction():
            if (old := self._as_read(id, revision)).status != "rejected":
                raise DataError(f"{old.name} is not rejected")
            earlier = [change.before.status for change in self.history(id) if change.before]
            status: Status = next((status for status in reversed(earlier) if status != "rejected"), "predicted")
            return self._commit(old, replace(old, status=status), "restore")

    def count_confident(self, confidence: float) -> int:
        return int(self._query(f"SELECT count(*) FROM entries {_CONFIDENT}", confidence)[0][0])

    def accept_confident(self, confidence: float, *, expected: int | None = None) -> Run:
        """Accept every waiting entry with at least this confidence, as one run, which `undo_run` takes back.

        Given the count that was `expected`, any other is an error.
        """
        with self.transaction():
            found = self._select(f"{_CONFIDENT} ORDER BY n", confidence)
            if expected not in (None, len(found)):
                raise DataError(f"the queue has changed: that would now accept {len(found)}, not {expected}")
            run = Run(BULK, f"≥ {confidence:g}", entries=len(found))
            self.save([(old, decided(old, {"status": "accepted"})) for old in found], run)
            return run

    def undo(self, id: str, *, revision: int | None = None, decision: int | None = None) -> Sense:
        """Take back the latest decision on an entry. Called again, it takes back the one before.

        `decision` names the one that is meant, by the revision that it led to. If someone has made a later one that
        still stands, that raises `ConflictError`.
        """
        with self.transaction():
            old = self._as_read(id, revision)
            changes = standing(self.history(id), old)
            if decision is not None and not (changes and changes[-1][1].revision == decision):
                raise ConflictError(old)
            if not changes:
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
