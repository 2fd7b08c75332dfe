"""Random grows, edits, exports, imports and undos, against a model of what people have decided.

Each thing that can be an entry has a number, which is in its every word. Stand-ins take the networks' place, and
answer otherwise each time.
"""

import os
import random
import re
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pytest

from lexarbor import hierarchy, sememes
from lexarbor.errors import DataError
from lexarbor.lexicon import Lexicon, export_lexicon, grow, import_file
from lexarbor.lexicon.decisions import part_of
from lexarbor.records import read_rows, write_rows

SEEDS = int(os.environ.get("LEXARBOR_SEEDS", "12"))
REGRESSIONS = [seed for seed in (102, 151) if seed >= SEEDS]
STEPS, THINGS, CONCEPTS = 40, 12, range(100, 105)
SUFFIXES = (".csv", ".jsonl", ".ttl", ".xml", ".obo", ".owl", ".txt")


class Guesser:
    name, overhear = "guesser", None

    def __init__(self, rng):
        self.rng = rng

    def predict(self, entries):
        return [sememes.Prediction(sememes.Tree(f"guess{self.rng.randrange(999)}"), 0.5) for _ in entries]

    def read(self, examples, *_):
        return examples

    def identify(self, terms):
        return list(terms)

    def remembering(self, _):
        return self

    guided = remembering

    def score(self, pairs):
        return np.array([self.rng.random() ** 3 * (x != y) for x, y in pairs])


@dataclass
class Decision:
    thing: int
    field: str
    value: object
    run: int | None


def number(sense):
    return int(re.search(r"\d+", sense.name)[0])


class Use:
    def __init__(self, rng, folder):
        self.rng, self.folder, self.lexicon = rng, folder, Lexicon(None)
        self.decisions, self.approved, self.exports, self.serial = [], set(), [], 0

    def path(self, suffix):
        self.serial += 1
        return self.folder / f"{self.serial}{suffix}"

    def entries(self):
        return {number(sense): sense for sense in self.lexicon}

    def grow(self):
        """The same things under other numbers or none, and typed in other ways."""
        rng, rows = self.rng, []
        width, pos, typed = rng.choice([0, 0, 1, 3]), rng.choice(["", "n"]), rng.choice([str, str.capitalize])
        for place, thing in enumerate(rng.sample(range(THINGS), rng.randint(1, 5)), 1):
            row = {
                "word": typed(f"thing{thing}"),
                "definition": typed(f"a thing of kind {thing}") + rng.choice(["", "."]),
            }
            rows.append(row | {"pos": pos} | ({"id": str(place).zfill(width)} if width else {}))
        write_rows(path := self.path(".csv"), rows)
        for change in grow(self.lexicon, path, refresh=rng.random() < 0.3).changes:
            if (old := change.before) and old.parents != change.after.parents:
                assert old.status == "predicted" and not old.placed, "a model moved what it had not placed"

    def publish(self):
        """The next version of a vocabulary."""
        text = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<urn:v> a skos:ConceptScheme .\n"
        for thing in CONCEPTS:
            above = f"; skos:broader <urn:v:{self.rng.randrange(100, thing)}>" if thing > 100 else ""
            text += (
                f'<urn:v:{thing}> a skos:Concept; skos:prefLabel "concept{thing}"@en, "Begriff{thing}"@de {above}; '
                f'skos:definition "concept {thing}, version {self.rng.randrange(3)}"@en .\n'
            )
        (path := self.folder / "vocabulary.ttl").write_text(text, encoding="utf-8")
        assert import_file(self.lexicon, path).errors == 0

    def change(self, sense):
        self.serial += 1
        others = [other.id for other in self.lexicon if other.id != sense.id]
        return self.rng.choice([
            ("status", "accepted" if sense.kdml else "rejected"), ("status", "rejected"),
            ("kdml", f"{{mine{self.serial}}}"),
            ("definition", f"as a person put it, take {self.serial}"),
            ("words", (f"renamed{number(sense)}x{self.serial}",)),
            ("parents", tuple(self.rng.sample(others, min(len(others), self.rng.randrange(2))))),
        ])  # fmt: skip

    def record(self, thing, field, value, run=None):
        self.decisions.append(Decision(thing, field, value, run))
        if field in ("status", "kdml"):
            self.approved.add((thing, self.entries()[thing].kdml))

    def edit(self):
        if entries := list(self.lexicon):
            field, value = self.change(sense := self.rng.choice(entries))
            try:
                if self.lexicon.update(sense.id, **{field: value}).revision > sense.revision:
                    self.record(number(sense), field, value)
                    if self.rng.random() < 0.3:
                        self.lexicon.undo(sense.id)
                        self.decisions.pop()
            except DataError as error:
                assert "lies below it" in str(error)

    def export(self):
        path = self.path(self.rng.choice(SUFFIXES))
        export_lexicon(self.lexicon, path, reviewed=self.rng.random() < 0.2, trees=self.rng.random() < 0.3)
        if path.stat().st_size and (len(self.lexicon.find()) or path.suffix == ".csv"):
            self.exports.append(path)
            if self.rng.random() < 0.5:
                outcome = import_file(self.lexicon, path)
                assert (outcome.changes, outcome.errors) == ([], 0), path

    def import_old(self):
        if self.exports:
            import_file(self.lexicon, self.rng.choice(self.exports))

    def correct_sheet(self):
        if entries := list(self.lexicon):
            export_lexicon(self.lexicon, path := self.path(".csv"))
            field, value = self.change(sense := self.rng.choice(entries))
            cell = {"word" if field == "words" else field: list(value) if isinstance(value, tuple) else value}
            write_rows(path, [row.values | (cell if row.values["id"] == sense.id else {}) for row in read_rows(path)])
            if self.rng.random() < 0.3:
                self.edit()
            before = self.lexicon[sense.id].value(field)
            outcome = self.rng.choice([grow, import_file])(self.lexicon, path)
            assert outcome.added == 0
            if not outcome.errors and sense.value(field) != value != before:
                self.record(number(sense), field, value, outcome.run)

    def undo_run(self):
        if runs := [run.number for run in self.lexicon.runs() if not run.undone and run.action != "revert"]:
            self.lexicon.undo_run()
            for undone in [decision for decision in self.decisions if decision.run == runs[-1]]:
                place = self.decisions.index(undone)
                alike = [
                    d for d in self.decisions if (d.thing, part_of(d.field)) == (undone.thing, part_of(undone.field))
                ]
                # A later decision on the same part rests on the undone one, and keeps it.
                dropped = alike[: alike.index(undone) + 1] if alike[-1] is not undone else [self.decisions[place]]
                self.decisions = [d for d in self.decisions if not any(d is other for other in dropped)]

    def check(self):
        entries = self.entries()
        assert len(entries) == len(self.lexicon), "an entry is doubled"
        graph = nx.DiGraph((sense.id, parent) for sense in entries.values() for parent in sense.parents)
        assert nx.is_directed_acyclic_graph(graph) and all(id in self.lexicon for id in graph)
        for thing, sense in entries.items():
            if sense.status in ("accepted", "edited") or sense.tree_by in ("person", "source"):
                assert (thing, sense.kdml) in self.approved, "a prediction is marked reviewed"
        latest = {(decision.thing, decision.field): decision for decision in self.decisions}
        for (thing, field), decision in latest.items():
            assert thing in entries, f"{decision} is lost with its entry"
            found = entries[thing].value(field)
            assert found == decision.value or (decision.value, found) == ("accepted", "edited"), f"{decision} is lost"


@pytest.mark.parametrize("seed", [*range(SEEDS), *REGRESSIONS])
def test_no_decision_is_lost_no_prediction_reviewed_and_no_entry_doubled(seed, tmp_path, monkeypatch):
    use = Use(rng := random.Random(seed), tmp_path)
    for part in (sememes, hierarchy):
        monkeypatch.setattr(part, "load", lambda *_, **__: Guesser(rng))
    monkeypatch.setattr(Lexicon, "tree_similarity", lambda *_: 0.0)
    steps = [use.grow] * 3 + [use.edit] * 4 + [use.export, use.import_old, use.correct_sheet, use.undo_run] * 2
    for _ in range(STEPS):
        step = rng.choice([*steps, use.publish])
        print(step.__name__)
        step()
        use.check()
