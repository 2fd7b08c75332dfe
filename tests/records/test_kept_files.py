"""What no output may replace."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lexarbor import Lexicon
from lexarbor.errors import UsageError
from lexarbor.records import atomic_file, row_writer, write_rows

TESTS = Path(__file__).parents[1]
LEXICON = TESTS / "lexicon/fixtures/format-1.db"
SENSES = TESTS / "senses/fixtures/format-1"


@pytest.mark.parametrize(
    "command",
    [
        "lexicon export a.db --format lmf --output b.db",
        "lexicon export a.db --format skos --output b.db",
        "lexicon export a.db --format hownet --output b.db",
        "lexicon export a.db --output b.xlsx",
        "lexicon export a.db --output b.xml.gz",
        "sememes predict --input in.csv --output b.jsonl",
        "hierarchy build --input in.csv --output b.csv",
        "hierarchy build --input in.csv --output new.csv --svg b.svg",
        "senses export --model senses --output b.db",
        "senses align --source in.csv --target in.csv --output b",
    ],
)
def test_no_command_replaces_a_lexicon(cli, tmp_path, command):
    shutil.copytree(SENSES, tmp_path / "senses")
    shutil.copy(LEXICON, tmp_path / "a.db")
    target = Path(shutil.copy(LEXICON, tmp_path / command.split()[-1]))
    (tmp_path / "in.csv").write_text("term,definition\ndog,an animal\nanimal,a being\n", encoding="utf-8")
    result = cli(*command.split(), cwd=tmp_path)
    assert result.returncode == 2 and "is a lexicon" in result.stderr, result.stderr
    assert target.read_bytes() == LEXICON.read_bytes() and len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize("name", ["hard.csv", "soft.csv", "cut.csv", "词 ?#%20.csv", "a.db-journal", "a.db-wal"])
def test_a_lexicon_is_known_by_its_content_before_the_work(tmp_path, name):
    shutil.copy(LEXICON, lexicon := tmp_path / "a.db")
    if os.name == "posix":
        shutil.copy(LEXICON, tmp_path / "词 ?#%20.csv")
        (tmp_path / "soft.csv").symlink_to(lexicon)
    elif name in ("soft.csv", "词 ?#%20.csv"):
        pytest.skip("Windows allows neither")
    os.link(lexicon, tmp_path / "hard.csv")
    (tmp_path / "cut.csv").write_bytes(LEXICON.read_bytes()[:1000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UsageError, match=r"is a lexicon|the journal of"), row_writer(tmp_path / name, format=".csv"):
        pytest.fail("the work began")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_lexicon_made_during_the_work_is_kept(tmp_path):
    with pytest.raises(UsageError, match="is a lexicon"), atomic_file(path := tmp_path / "a.db") as partial:
        partial.write_text("rows")
        shutil.copy(LEXICON, path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == LEXICON.read_bytes()


def test_no_lexicon_takes_the_name_of_anothers_journal(tmp_path):
    shutil.copy(LEXICON, tmp_path / "a.db")
    with pytest.raises(UsageError, match=r"the journal of a\.db"):
        Lexicon(tmp_path / "a.db-journal", create=True)


def test_the_check_leaves_a_writers_lock_in_place(tmp_path):
    with Lexicon(shutil.copy(LEXICON, tmp_path / "a.db")) as lexicon, lexicon.transaction():
        with pytest.raises(UsageError, match="is a lexicon"):
            write_rows(lexicon.path, [], format=".csv")
        code = "import sqlite3; sqlite3.connect('a.db', 0).execute('BEGIN IMMEDIATE')"
        assert b"is locked" in subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True).stderr


@pytest.mark.parametrize("old", [b"", b"x", b"text " * 100])
def test_an_ordinary_file_is_replaced(tmp_path, old):
    (path := tmp_path / "a.jsonl").write_bytes(old)
    write_rows(path, [{"a": 1}])
    assert path.read_text() == '{"a": 1}\n'


def test_a_models_files_are_kept_and_others_may_lie_among_them(tmp_path):
    model = shutil.copytree(TESTS / "sememes/fixtures/format-1", tmp_path / "model")
    for name in ("config.json", "README.md", "en/tokenizer.json"):
        with pytest.raises(UsageError, match="is part of the model"):
            write_rows(model / name, [], format=".jsonl")
    assert [write_rows(model / "en/trees.jsonl", [{}] * count) for count in (1, 2)] == [1, 2]
