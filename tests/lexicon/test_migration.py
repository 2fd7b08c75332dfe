"""The `format-1` files in fixtures were written by lexarbor 0.1.0."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from lexarbor.lexicon import Lexicon, StorageError, export_lexicon, grow, import_file

FIXTURES = Path(__file__).parent / "fixtures"
FIELDS = "id words pos definition kdml confidence model status parents parent_score placed error extra revision"
OPEN = "import sys; from lexarbor.lexicon import Lexicon; print(flush=True); lexicon = Lexicon(sys.argv[1]); "


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(FIXTURES / "format-1-reviewed.db", tmp_path))


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def as_format_1(sense):
    values = {name: getattr(sense, name) for name in FIELDS.split()}
    return [list(v) if isinstance(v, tuple) else v for name, v in values.items() if name != "extra"]


def decoded(row):
    return [
        json.loads(v) if name in ("words", "parents") else v
        for name, v in zip(FIELDS.split(), row, strict=True)
        if name != "extra"
    ]


def test_every_entry_and_its_history_is_kept(old, tmp_path):
    entries = query(old, f"SELECT {', '.join(FIELDS.split())} FROM entries ORDER BY n")
    history = query(old, "SELECT entry, time, action, before FROM history ORDER BY entry, n")
    with Lexicon(old) as lexicon:
        assert list(map(as_format_1, lexicon)) == list(map(decoded, entries))
        changes = [(s.id, c) for s in sorted(lexicon, key=lambda s: s.id) for c in lexicon.history(s.id)]
        assert [(id, c.time, c.action, c.before and as_format_1(c.before)) for id, c in changes] == [
            (*change, before and decoded(json.loads(before))) for *change, before in history
        ]
        cafe = lexicon.entry("cafe")  # its `language` cell was "English"
        assert (lexicon.entry("animal").extra, cafe.extra, cafe.language) == ({"note": "A"}, {}, "en")
        dog = lexicon.undo(lexicon.entry("hound").id)
        assert (dog.words, dog.kdml, lexicon.undo(dog.id).tree_by) == (("dog",), "{livestock|牲畜}", "model")
    Lexicon(tmp_path / "new.db", create=True).close()
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert query(old, schema) == query(tmp_path / "new.db", schema) and query(old, "PRAGMA user_version") == [(2,)]


def test_the_history_tells_who_decided(old):
    lexicon = Lexicon(old)
    found = {s.name: (s.text_by, s.tree_by, s.parents_by) for s in lexicon}
    assert found["animal"] == ("source", "person", "model") and found["hound"] == ("person", "person", "model")
    assert found["puppy"] == ("source", "model", "person") and found["teacher"] == ("source", "source", "source")
    assert found["café"] == found["bird"] == ("source", "model", "model")
    assert lexicon["002"].labels == {"en": ("teacher",), "zh": ("教师",)}


def test_the_files_of_its_time_still_find_their_entries(old, tmp_path):
    lexicon = Lexicon(old)
    sheet = (FIXTURES / "format-1-export.csv").read_bytes().replace(b"a human being", b"a man or woman")
    (tmp_path / "a.csv").write_bytes(sheet)
    outcome = import_file(lexicon, tmp_path / "a.csv")
    assert (outcome.errors, [change.entry.id for change in outcome.changes]) == (0, ["001"])
    assert grow(lexicon, FIXTURES / "format-1-glossary.csv").added == 0

    # Format 1 did not keep a vocabulary's file. Importing it again makes it the source of the entries that it made.
    assert import_file(lexicon, source := FIXTURES / "cases" / "vocabularies" / "lmf-base.xml").added == 0
    assert (lexicon["b-2-n"].status, lexicon["b-2-n"].words) == ("imported", ("car", "auto"))
    export_lexicon(lexicon, tmp_path / "a.xml")
    assert source.read_text(encoding="utf-8").splitlines()[-3] in (tmp_path / "a.xml").read_text(encoding="utf-8")


def with_entries(path, column, values):
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany(f"UPDATE entries SET {column} = ? WHERE n = ?", [(v, n) for n, v in enumerate(values, 1)])
    return Lexicon(path)


@pytest.mark.parametrize("column, value", [("definition", "a living\x0bthing"), ("extra", '{"word@de": "Tier"}')])
def test_an_export_that_comes_back_untouched_changes_nothing(old, tmp_path, column, value):
    export_lexicon(lexicon := with_entries(old, column, [value]), tmp_path / "a.csv")
    assert not import_file(lexicon, tmp_path / "a.csv").changes


def test_the_other_entries_tell_a_short_definitions_language(old):
    spanish = ["animal doméstico que ladra y vive con el hombre"] * 10 + ["perro joven"]
    assert with_entries(old, "definition", spanish).entry("tiny").definitions == {"es": "perro joven"}


def test_a_file_that_cannot_be_written_answers_queries(old, monkeypatch):
    connect, before = sqlite3.connect, old.read_bytes()
    old.chmod(0o444)
    if os.access(old, os.W_OK):  # as root, whom no permission stops
        read_only = {old.resolve(): f"{old.resolve().as_uri()}?mode=ro"}
        monkeypatch.setattr(
            sqlite3, "connect", lambda name, *a, **k: connect(read_only.get(name, name), *a, **k, uri=True)
        )
    with Lexicon(old) as lexicon:
        assert lexicon.senses("teachers")[0].id == "002" and len(lexicon.history(lexicon.entry("hound").id)) > 2
        with pytest.raises(StorageError, match="readonly"):
            lexicon.accept("002")
    assert old.read_bytes() == before


def test_a_dry_run_does_not_migrate(old):
    before = old.read_bytes()
    assert import_file(old, FIXTURES / "cases" / "identity" / "hownet-rmk.txt", dry_run=True).added == 2
    assert old.read_bytes() == before


@pytest.fixture
def large(old):
    """With copies of an entry, so that migrating takes a moment."""
    with closing(sqlite3.connect(old)) as db, db:
        others = ", ".join(FIELDS.split()[1:])
        db.executemany(
            f"INSERT INTO entries (id, {others}) SELECT ?, {others} FROM entries WHERE n = 1",
            [(f"x{n}",) for n in range(3000)],
        )
    return old


def test_a_migration_that_is_killed_loses_nothing(large, tmp_path):
    expected, moments, interrupted = list(Lexicon(large, scratch=True)), random.Random(0), 0
    for trial in range(4):
        path = shutil.copy(large, tmp_path / f"{trial}.db")
        with subprocess.Popen([sys.executable, "-c", OPEN, path], stdout=subprocess.PIPE) as process:
            while process.poll() is None and not Path(f"{path}-journal").exists():
                time.sleep(0.001)
            time.sleep(moments.uniform(0, 0.05 * trial))
            process.kill()
        interrupted += Path(f"{path}-journal").exists()
        assert list(Lexicon(path)) == expected and query(path, "PRAGMA integrity_check") == [("ok",)]
    assert interrupted


def test_a_migration_on_a_full_disk_leaves_format_1(large):
    resource, before = pytest.importorskip("resource"), large.read_bytes()
    done = subprocess.run(
        [sys.executable, "-c", OPEN + "print(len(lexicon)); lexicon.accept('002')", large],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before), len(before))),
    )
    assert done.stdout.split() == ["3011"] and "StorageError" in done.stderr and "disk" in done.stderr
    assert query(large, "PRAGMA user_version") == [(1,)] and len(Lexicon(large)) == 3011


def test_processes_that_open_it_together_migrate_it_once(large):
    commands = [[sys.executable, "-c", OPEN + f"lexicon.reject('x{n}')", large] for n in range(3)]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in processes] == [0] * 3 and Lexicon(large).counts()["rejected"] == 4
