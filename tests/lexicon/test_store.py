import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon import ConflictError, Lexicon, NotFoundError, Sense, StorageError


def test_decisions_are_kept_in_order_and_undone_in_reverse(lexicon):
    first = lexicon["pupil"]
    moved = lexicon.update("pupil", parents=["007"])
    assert (moved.status, moved.placed, moved.parents) == ("predicted", True, ("007",))
    edited = lexicon.update("pupil", kdml="= {human|人 : {study|学习}}", words="learner, pupil")
    assert (edited.status, edited.kdml, edited.confidence) == ("edited", "{human|人:{study|学习}}", None)
    assert lexicon.senses("learner") == [edited]
    lexicon.reject("pupil")
    assert lexicon.senses("learner") == []
    for expected in (edited, moved, first):
        assert replace(lexicon.undo("pupil"), revision=expected.revision) == expected
    assert [change.action for change in lexicon.history("pupil")] == ["import", "move", "edit", "reject"] + ["undo"] * 3
    assert lexicon.senses("learner") == [] and lexicon["pupil"] in lexicon.children("person")
    with pytest.raises(DataError, match="nothing to undo"):
        lexicon.undo("pupil")


def test_a_stale_edit_is_refused(lexicon):
    seen = lexicon["pupil"].revision
    with Lexicon(lexicon.path) as colleague:
        colleague.update("pupil", revision=seen, definition="theirs")
    with pytest.raises(ConflictError) as conflict:
        lexicon.update("pupil", revision=seen, definition="mine")
    assert conflict.value.current.definition == lexicon["pupil"].definition == "theirs"


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"kdml": "{a|甲"}, "character 5"),
        ({"parents": ["a <b> & c"]}, "lies below it"),
        ({"parents": ["nobody"]}, "no entry"),
        ({"status": "fine"}, "unknown status"),
        ({"words": " , "}, "needs a word"),
        ({"definition": "\ud800"}, "half of a Unicode"),
    ],
)
def test_a_bad_edit_changes_nothing(lexicon, changes, message):
    before = list(lexicon)
    with pytest.raises(DataError, match=message):
        lexicon.update("person", **changes)
    assert list(lexicon) == before


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.none() | st.lists(st.sampled_from("abcd"), max_size=2))))
def test_no_moves_and_undos_make_a_cycle(steps):
    with Lexicon(None) as lexicon:
        lexicon.save([(None, Sense(id, (id,))) for id in "abcd"], "import")
        for id, parents in steps:
            with suppress(DataError):
                lexicon.undo(id) if parents is None else lexicon.update(id, parents=parents)
        edges = {(sense.id, parent) for sense in lexicon for parent in sense.parents}
        assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
        assert edges == {(child.id, id) for id in "abcd" for child in lexicon.children(id)}


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


@pytest.mark.parametrize("create", [False, True])
def test_other_files_are_refused_untouched(lexicon, tmp_path, create):
    run_sql(tmp_path / "other.db", "CREATE TABLE entries (id)")
    (tmp_path / "text.db").write_text("word,definition\n" * 20, encoding="utf-8")
    (tmp_path / "byte.db").write_text("x", encoding="utf-8")
    run_sql(shutil.copy(lexicon.path, tmp_path / "newer.db"), "PRAGMA user_version = 3")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name in ("other", "text", "byte", "newer"):
        with pytest.raises(DataError, match="upgrade lexarbor" if name == "newer" else "is not a lexicon"):
            Lexicon(tmp_path / f"{name}.db", create=create)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_processes_that_create_one_lexicon_all_keep_their_entries(tmp_path):
    code = """
import sys
from lexarbor.lexicon import Lexicon, Sense
print(flush=True)
for line in sys.stdin:
    with Lexicon(line.strip(), create=True) as lexicon:
        lexicon.save([(None, Sense(sys.argv[1], ("word",)))], "import")
    print(flush=True)
"""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0, "cwd": tmp_path}
    with ExitStack() as stack:
        processes = [stack.enter_context(subprocess.Popen([sys.executable, "-c", code, id], **options)) for id in "abc"]
        assert all(process.stdout.readline() for process in processes)
        for trial in range(25):
            for process in processes:
                process.stdin.write(b"new/%d.db\n" % trial)
            assert all(process.stdout.readline() for process in processes)
            with Lexicon(tmp_path / f"new/{trial}.db") as lexicon:
                assert sorted(sense.id for sense in lexicon) == ["a", "b", "c"]


def test_a_commit_reaches_the_disk_on_macos(lexicon):
    assert lexicon._query("PRAGMA fullfsync") == [(1,)]


def test_missing_files_and_entries(lexicon, tmp_path):
    with pytest.raises(UsageError, match="no such file"):
        Lexicon(tmp_path / "none.db")
    with pytest.raises(UsageError, match="a lexicon is a database"):
        Lexicon(tmp_path / "out.csv", create=True)
    with pytest.raises(NotFoundError, match=r"^no entry has the id 'x'$"):
        lexicon["x"]


def test_a_full_database_loses_nothing_and_recovers(lexicon):
    accepted = lexicon.accept("pupil")
    lexicon._query("PRAGMA max_page_count = 1")  # SQLite's own full-disk error, from the present size on
    with pytest.raises(StorageError, match="disk is full"):
        lexicon.update("pupil", definition="long " * 100_000)
    assert lexicon["pupil"] == accepted
    lexicon._query("PRAGMA max_page_count = 100000")
    assert lexicon.reject("pupil").revision == accepted.revision + 1


def test_a_lexicon_of_format_1_opens(tmp_path):
    with Lexicon(shutil.copy(Path(__file__).parent / "fixtures" / "format-1.db", tmp_path)) as old:
        assert old.counts() == {"predicted": 1, "accepted": 1, "edited": 1, "rejected": 1}
        (teacher,) = old.senses("教师")
        assert (teacher.kdml, teacher.parents) == ("{human|人:{teach|教:agent={~}}}", ("person",))
        assert teacher.extra == {"source": "made up"}
        assert old.undo(teacher.id).kdml == "{human|人}"
