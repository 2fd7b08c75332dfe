"""The log of imports and grows: what each changed, and taking one back as a whole."""

import json
import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from lexarbor.errors import DataError
from lexarbor.lexicon.decisions import PARTS, part, reads_differently, reworded
from lexarbor.lexicon.report import Difference, Outcome, some
from lexarbor.lexicon.schema import as_json, as_sense
from lexarbor.lexicon.sense import Sense, closes_cycle
from lexarbor.lexicon.store import LISTED, Change, NotFoundError, Run, Store

REVERT = "revert"
"""The action of undoing a run, which is a run too."""

log = logging.getLogger(__name__)


class Runs(Store):
    def runs(self) -> list[Run]:
        """Every import and grow that changed something, and every undoing of one, oldest first."""
        rows = self._query(
            "SELECT action, file, n, time, reviewer, undone_by, "
            "(SELECT count(DISTINCT entry) FROM history WHERE run = runs.n) FROM runs ORDER BY n"
        )
        return [Run(*row[:5], undone=bool(row[5]), entries=row[6]) for row in rows]  # type: ignore[misc]

    def differences(self, run: int) -> list[Difference]:
        """What a run changed."""
        if not self._query("SELECT 1 FROM runs WHERE n = ?", run):
            raise NotFoundError(f"the log has no run {run}")
        # The state after a change is the one that the entry's next change replaced, or else the present one.
        rows = self._query(
            "SELECT own.entry, (SELECT before FROM history WHERE n = first), "
            "(SELECT coalesce(before, 'null') FROM history WHERE entry = own.entry AND n > last ORDER BY n LIMIT 1) "
            "FROM (SELECT entry, min(n) AS first, max(n) AS last FROM history WHERE run = ? GROUP BY entry) AS own "
            "ORDER BY first",
            run,
        )
        now = self.many(id for id, _, after in rows if not after)
        return self.described([(_state(old), _state(new) if new else now.get(id)) for id, old, new in rows])

    def described(self, changes: Sequence[tuple[Sense | None, Sense | None]]) -> list[Difference]:
        senses = [sense for pair in changes for sense in pair if sense]
        names = {sense.id: sense.name for sense in senses}
        others = self.many({parent for sense in senses for parent in sense.parents if parent not in names})
        names |= {id: sense.name for id, sense in others.items()}
        return [Difference(old, new, names) for old, new in changes if old or new]

    def undo_run(self, run: int | None = None) -> Outcome:
        """Take back the latest import or grow. Called again, it takes back the one before.

        What people have decided since stays, with the entries that it is about. `run` must be the latest one's number.
        """
        with self.transaction() as db:
            open_runs = self._query("SELECT n, file FROM runs WHERE undone_by IS NULL AND action != ?", REVERT)
            if not open_runs:
                raise DataError("there is no import or grow to undo")
            latest, file = max(open_runs)
            if run not in (None, latest):
                raise DataError(f"only the latest import or grow can be undone, and that is run {latest}")
            pairs, revert = self._reverted(latest), Run(REVERT, file)
            self.save(pairs, revert)
            db.execute("UPDATE runs SET undone_by = ? WHERE n = ?", (self.number(revert), latest))
            db.execute("DELETE FROM exports WHERE file IN (SELECT n FROM files WHERE run = ?)", (latest,))
            for table in ("files", "sources", "names"):
                db.execute(f"DELETE FROM {table} WHERE run = ?", (latest,))
            removed = as_json([old.id for old, new in pairs if not new])
            db.execute(f"DELETE FROM names WHERE entry {LISTED} OR source NOT IN (SELECT name FROM sources)", [removed])
            return Outcome(changes=self.differences(self.number(revert)), run=revert.number)

    def _reverted(self, run: int) -> list[tuple[Sense, Sense | None]]:
        differences = self.differences(run)
        now = self.many(difference.entry.id for difference in differences)
        histories = self.histories(now)
        decided = {id: _decided_since(run, histories[id], sense) for id, sense in now.items()}
        added = {difference.entry.id for difference in differences if not difference.before}
        children = self._query(f"SELECT child FROM edges WHERE parent {LISTED}", as_json(list(added)))
        now |= self.many({id for (id,) in children} - now.keys())
        new = dict(now)
        for difference in differences:
            if (before := difference.before) and (after := difference.after):
                parts = touched(before, after) - decided[before.id]
                if "tree" in decided[before.id] and after.tree_by == "model" and reads_differently(before, after):
                    parts.discard("text")  # their verdict is on the draft for this text
                new[before.id] = restored(before, now[before.id], parts)
        self._keep_acyclic(now, new)
        removed = added - {id for id in added if decided[id]}
        waiting = [sense for id, sense in new.items() if id not in removed]
        while waiting:  # a parent stays for as long as a person's decision rests on it
            if (sense := waiting.pop()).reviewed or sense.parents_by == "person":
                waiting += [new[parent] for parent in sense.parents if parent in removed]
                removed.difference_update(sense.parents)
        if kept := [now[id].name for id in now if id in added and id not in removed]:
            log.warning("entries that stay, since people's later decisions rest on them: %s", some(kept))
        parents = {parent for sense in new.values() for parent in sense.parents}
        gone = removed | (parents - self.revisions(parents).keys())
        return [(now[id], None if id in removed else without_parents(sense, gone)) for id, sense in new.items()]

    def _keep_acyclic(self, now: dict[str, Sense], new: dict[str, Sense]) -> None:
        """An entry does not go back under one that a person has since moved below it."""

        def parents_of(id: str) -> tuple[str, ...]:
            return sense.parents if (sense := new.get(id) or self.get(id)) else ()

        moves = {id: sense.parents for id, sense in new.items() if sense.parents != now[id].parents}
        new |= {id: replace(new[id], parents=()) for id in moves}
        for id, parents in moves.items():
            barred = [parent for parent in parents if closes_cycle(id, parent, parents_of)]
            new[id] = without_parents(replace(new[id], parents=parents), barred)


def standing(history: Iterable[Change], now: Sense) -> list[tuple[Change, Sense]]:
    """The changes to an entry that have not been undone, each with the state that it led to. A grow's are left out."""
    changes = list(history)
    found: list[tuple[Change, Sense]] = []
    last_run = 0
    for change, after in zip(changes, [*(later.before for later in changes[1:]), now], strict=False):
        last_run = change.run or last_run
        if change.action == "undo":
            # It took back the latest change that stood then. One whose run was undone earlier did not.
            while found and 0 < found.pop()[0].undone <= last_run:
                pass
        elif change.before and after and change.action not in ("grow", REVERT):
            found.append((change, after))
    return [(change, after) for change, after in found if not change.undone]


def touched(before: Sense, after: Sense) -> set[str]:
    return {name for name in PARTS if part(before, name) != part(after, name)}


def _decided_since(run: int, history: list[Change], now: Sense) -> set[str]:
    """The parts of an entry that people have changed since a run began, if only by taking an earlier change back."""
    start = next(place for place, change in enumerate(history) if change.run == run)
    then = {id(pair[0]): pair for pair in standing(history[:start], history[start].before or now)}
    since = {id(pair[0]): pair for pair in standing(history, now) if pair[0].run != run}
    changes = ((then | since)[key] for key in then.keys() ^ since.keys())
    return {name for change, after in changes if change.before for name in touched(change.before, after)}


def restored(before: Sense, now: Sense, parts: Iterable[str]) -> Sense:
    """`now` with these parts as they were `before`. A model's tree goes if it is not that of the resulting text."""
    parts = set(parts)
    new = replace(now, **{field: value for name in parts for field, value in part(before, name).items()})
    drafted_for = before if "tree" in parts else now
    if reads_differently(drafted_for, new):
        return reworded(replace(drafted_for, kdml=new.kdml), new, new.text_by)
    return new


def without_parents(sense: Sense, gone: Collection[str]) -> Sense:
    """If that leaves it none, the next grow places it."""
    if not any(parent in gone for parent in sense.parents):
        return sense
    if parents := tuple(parent for parent in sense.parents if parent not in gone):
        return replace(sense, parents=parents)
    return replace(sense, parents=(), parent_score=None, parents_by="")


def _state(text: str | None) -> Sense | None:
    row = text and json.loads(text)
    return as_sense(row) if row else None
