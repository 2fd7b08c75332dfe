"""A person's decisions. Each is checked, kept in the history, and can be undone."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Literal, Self

from lexarbor.errors import DataError
from lexarbor.lexicon.checks import cleaned, cycle_error
from lexarbor.lexicon.decisions import decided, moved
from lexarbor.lexicon.runs import restored, standing, touched, without_parents
from lexarbor.lexicon.sense import PROPOSED, SYNONYM, SYNONYM_SCORE, Sense, Status, closes_cycle
from lexarbor.lexicon.spelling import typed_tree
from lexarbor.lexicon.store import Run, Store

Part = Literal["tree", "parents", "classes", "synonyms"]

BULK = "bulk"
"""The action of accepting entries by their confidence, unseen."""
JOIN, APART = "join", "apart"
"""The two verdicts on a likely synonym."""

# What waits for review, and the score by which it is ordered.
_QUEUES = {
    "tree": ("status = 'predicted'", "confidence"),
    "parents": ("+status != 'rejected' AND parents_by = 'model' AND parents != '[]'", "parent_score"),
    "classes": (f"status = 'predicted' AND json_extract(extra, '$.{PROPOSED}') IS NOT NULL", "confidence"),
    "synonyms": (
        f"extra != '{{}}' AND +status != 'rejected' AND EXISTS (SELECT 1 FROM entries AS other WHERE "
        f"other.id = json_extract(entries.extra, '$.{SYNONYM}') AND other.status != 'rejected')",
        f"CAST(json_extract(extra, '$.{SYNONYM_SCORE}') AS REAL)",
    ),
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
        """The trees, parents, proposed classes or likely synonyms that wait for review, least sure first.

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

    def likely_synonym(self, sense: Sense) -> Sense | None:
        """The entry that a model takes for the same concept, while both are kept."""
        other = self.get(str(sense.extra[SYNONYM])) if SYNONYM in sense.extra else None
        return other if other and other.id != sense.id and "rejected" not in (sense.status, other.status) else None

    def keep_apart(self, id: str, *, revision: int | None = None) -> Sense:
        """Say that an entry's likely synonym is another concept. No later `grow` asks again."""
        with self.transaction():
            old, _ = self._synonyms(id, revision)
            return self._commit(old, _unmarked(old), APART)

    def join(self, id: str, *, revision: int | None = None) -> Run:
        """Give an entry's words and children to its likely synonym, and reject it. `undo_run` takes that back."""
        with self.transaction():
            old, other = self._synonyms(id, revision)
            joined = decided(other, {"words": tuple(dict.fromkeys((*other.words, *old.words)))})
            changes = {id: (old, replace(_unmarked(old), status="rejected")), other.id: (other, joined)}
            for child in self._select("WHERE id IN (SELECT child FROM edges WHERE parent = ?)", id):
                # One that is above the synonym, or is the synonym, goes up a level instead.
                instead = old.parents if closes_cycle(child.id, other.id, lambda id: self[id].parents) else [other.id]
                new = changes.get(child.id, (child, child))[1]
                parents = dict.fromkeys(x for parent in new.parents for x in (instead if parent == id else [parent]))
                changes[child.id] = child, replace(new, parents=tuple(parents))
            run = Run(JOIN, f"{other.name} = {old.name}", entries=len(changes))
            self.save(self.redrafted(list(changes.values())), run)
            return run

    def _synonyms(self, id: str, revision: int | None) -> tuple[Sense, Sense]:
        if not (other := self.likely_synonym(sense := self._as_read(id, revision))):
            raise DataError(f"{sense.name} has no likely synonym")
        return sense, other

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


def _unmarked(sense: Sense) -> Sense:
    return replace(sense, extra={name: x for name, x in sense.extra.items() if name not in (SYNONYM, SYNONYM_SCORE)})


_ACTIONS = {"accepted": "accept", "edited": "edit", "rejected": "reject", "predicted": "reopen", "imported": "reopen"}
