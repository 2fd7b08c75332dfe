"""Reporting, trying and undoing a whole import or grow; and what adding to a lexicon costs and moves."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from lexarbor.errors import DataError
from lexarbor.hierarchy.embedding import Embedder
from lexarbor.lexicon import Lexicon, Sense, export_lexicon, grow, import_file
from lexarbor.records import read_rows
from lexarbor.sememes.engine import Engine

EXAMPLE = Path(__file__).parents[2] / "examples" / "glossary.csv"


def state(lexicon):
    return [replace(sense, revision=0) for sense in lexicon]


def rows(tmp_path, text):
    (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
    return tmp_path / "rows.csv"


def test_an_import_is_reported_tried_and_undone(lexicon, tmp_path):
    path = rows(tmp_path, "id,word,kdml,parents\nrun,run,{walk|走},school\nnew,jog,,run\n")
    before, file = state(lexicon), lexicon.path.read_bytes()
    tried = import_file(lexicon.path, path, dry_run=True)
    assert lexicon.path.read_bytes() == file and tried.run is None
    done = import_file(lexicon, path)
    assert [change.fields for change in tried.changes] == [change.fields for change in lexicon.differences(done.run)]
    run, jog = done.changes
    assert (run.change, jog.change, jog.fields["parent_words"]) == ("updated", "added", (None, ["run"]))
    assert (run.fields["kdml"], run.fields["status"]) == (("{run|跑}", "{walk|走}"), ("predicted", "edited"))
    assert "word" not in run.fields

    after, undone = state(lexicon), lexicon.undo_run()
    assert (undone.removed, undone.updated, state(lexicon), lexicon.senses("jog")) == (1, 1, before, [])
    assert [change.change for change in lexicon.differences(done.run)] == ["updated", "added"]
    with pytest.raises(DataError, match="nothing to undo"):
        lexicon.undo("run")
    import_file(lexicon, path)
    assert state(lexicon) == after


def test_a_grow_is_tried_and_undone_latest_first(lexicon, glossary):
    before, file = state(lexicon), lexicon.path.read_bytes()
    tried = grow(lexicon, glossary, dry_run=True)
    assert lexicon.path.read_bytes() == file
    done = grow(lexicon, glossary)
    assert tried.changes == done.changes and done.added == 4
    with pytest.raises(DataError, match="only the latest"):
        lexicon.undo_run(1)
    lexicon.undo_run(done.run)
    assert state(lexicon) == before
    lexicon.undo_run()
    assert (len(lexicon), lexicon.sources()) == (0, [])
    assert [(run.action, run.undone) for run in lexicon.runs()] == [("import", True), ("grow", True)] + [
        ("revert", False)
    ] * 2
    with pytest.raises(DataError, match="no import or grow"):
        lexicon.undo_run()


def test_undoing_a_run_keeps_later_decisions(glossary, caplog):
    grow(lexicon := Lexicon(None), glossary)
    lexicon.update(lexicon.entry("puppy").id, kdml="{whelp|崽}")
    lexicon.undo(lexicon.accept(lexicon.entry("bird").id).id)
    assert lexicon.undo_run().removed == 2 and "dog, puppy" in caplog.text
    dog, puppy = lexicon
    assert (puppy.kdml, puppy.parents, dog.parents) == ("{whelp|崽}", (dog.id,), ())
    assert grow(lexicon, glossary).added == 2 and lexicon.entry("dog").parents == (lexicon.entry("animal").id,)


def test_undoing_a_run_keeps_the_text_whose_tree_was_accepted(tmp_path):
    lexicon = Lexicon(None)
    for definition in ("the land beside a river", "a firm that lends money"):
        grow(lexicon, rows(tmp_path, f"id,word,definition\n1,bank,{definition}\n"))
    accepted = lexicon.accept("1")
    lexicon.undo_run()
    assert (lexicon["1"].definition, lexicon["1"].kdml) == (accepted.definition, accepted.kdml)


@pytest.mark.parametrize("cells", ["id,note\nrun,x", "id,kdml\nrun,{walk|走}"])
def test_undoing_a_run_brings_back_no_decision_that_was_taken_back(lexicon, tmp_path, cells):
    before = state(lexicon)
    lexicon.accept("run")
    import_file(lexicon, rows(tmp_path, cells))
    lexicon.undo("run")
    lexicon.undo("run")
    lexicon.undo_run()
    assert state(lexicon) == before


def test_a_grow_that_is_undone_meanwhile_stops(lexicon, glossary):
    def undo(stage, *_):
        if stage == "parents" and len(lexicon.runs()) == 2:
            lexicon.update(lexicon.entry("puppy").id, definition="a young pupil")
            lexicon.undo_run()
            left.extend(lexicon)

    left = []
    with pytest.raises(DataError, match="undone while it ran"):
        grow(lexicon, glossary, progress=undo)
    assert list(lexicon) == left


def test_undoing_a_run_makes_no_cycle(lexicon, tmp_path):
    import_file(lexicon, rows(tmp_path, "id,parents\npupil,school\n"))
    lexicon.update("person", parents=["pupil"])
    lexicon.undo_run()
    assert (lexicon["person"].parents, lexicon["pupil"].parents) == (("pupil",), ())


def test_an_old_entry_moves_only_under_a_new_one(tmp_path):
    header, *lines = EXAMPLE.read_text(encoding="utf-8").splitlines(keepends=True)
    grow(lexicon := Lexicon(None), rows(tmp_path, header + "".join(x for x in lines if not x.startswith("dog,"))))
    outcome = grow(lexicon, EXAMPLE)
    dog = lexicon.entry("dog")
    assert outcome.added == 1 and lexicon.entry("puppy").parents == (dog.id,)
    assert {change.after.parents for change in outcome.changes if change.before} == {(dog.id,)}


def test_adding_entries_reads_only_their_texts(tmp_path, monkeypatch):
    grow(lexicon := Lexicon(tmp_path / "a.db", create=True), EXAMPLE)
    for sense in lexicon.queue(20):
        lexicon.accept(sense.id)
    grow(lexicon, rows(tmp_path, "word,definition\nlamb,a young sheep\n"))
    read, encode, texts, trees = Embedder._read, Engine.encode, [], []
    monkeypatch.setattr(Embedder, "_read", lambda self, given, *rest: texts.extend(given) or read(self, given, *rest))
    monkeypatch.setattr(Engine, "encode", lambda self, batch, *rest: trees.extend(batch) or encode(self, batch, *rest))
    more = rows(tmp_path, "word,definition\nfoal,a young horse\ncalf,a young cow\n")
    remembered = grow(lexicon, more, dry_run=True)
    assert (len(texts), len(trees)) == (2, 2)
    size = lexicon.path.stat().st_size
    lexicon.compact()
    assert lexicon.path.stat().st_size < size
    assert grow(lexicon, more).changes == remembered.changes and len(texts) > 40


def test_the_format_has_room_for_reviewers_relations_and_frequencies(tmp_path):
    sense = Sense("a", ("a",), text_by="model", relations={"part of": ("b",)}, frequency=0.5, revision=1)
    with Lexicon(tmp_path / "a.db", create=True, reviewer="R") as lexicon:
        lexicon.save([(None, sense)], "grow")
        lexicon.accept("a")
        assert (lexicon.history("a")[1].reviewer, lexicon.history("a")[1].before) == ("R", sense)


def test_the_commands(cli, lexicon, tmp_path):
    export_lexicon(lexicon, sheet := tmp_path / "a.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b"a human being", b"a man or woman"))
    line = "definition: a human being → a man or woman"
    tried = cli("lexicon", "import", lexicon.path, "-i", sheet, "--dry-run")
    assert line in tried.stdout and "nothing was changed" in tried.stderr and lexicon["person"].revision == 1
    assert cli("lexicon", "import", lexicon.path, "-i", sheet, "--report", "a.pdf").returncode == 2
    done = cli("lexicon", "import", lexicon.path, "-i", sheet, "--report", "-")
    assert json.loads(done.stdout.splitlines()[0]) == {
        "id": "person", "word": "person", "change": "updated", "field": "definition", "before": "a human being",
        "after": "a man or woman",
    }  # fmt: skip
    assert line in cli("lexicon", "log", lexicon.path, 2).stdout
    assert cli("lexicon", "undo", lexicon.path).returncode == 2
    assert "1 changed back" in cli("lexicon", "undo", lexicon.path, "--run", "last").stderr
    assert "undone" in cli("lexicon", "log", lexicon.path).stdout and lexicon["person"].definition == "a human being"
    tried = cli("grow", "-i", EXAMPLE, "-o", tmp_path / "new" / "b.db", "--dry-run")
    assert tried.stdout.count("added") == 40 and not (tmp_path / "new").exists()


def test_undoing_a_decision_writes_its_report(cli, lexicon, tmp_path):
    lexicon.reject("pupil")
    assert cli("lexicon", "undo", lexicon.path, "pupil", "--report", tmp_path / "undone.csv").returncode == 0
    rows = [(row.text("field"), row.text("before"), row.text("after")) for row in read_rows(tmp_path / "undone.csv")]
    assert rows == [("status", "rejected", "predicted")]
