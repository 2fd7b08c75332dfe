import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lexarbor import Lexicon
from lexarbor.errors import DataError, UsageError
from lexarbor.model_output import model_output, work_folder
from lexarbor.models import WEIGHTS, files_in, model_files, read_config, write_config

TESTS = Path(__file__).parents[1]
RELEASED = [
    TESTS / "sememes/fixtures/format-1",
    TESTS / "senses/fixtures/format-1",
    TESTS / "hierarchy/fixtures/format-1/neural",
    TESTS / "hierarchy/fixtures/format-1/projection",
]


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files_in(folder)}


def train(target, files, kind="k"):
    with model_output(target, kind) as folder:
        put(folder, files)
        write_config(folder, kind, {})


@pytest.mark.parametrize("model", [*RELEASED, WEIGHTS / "sememes", WEIGHTS / "hierarchy"])
def test_every_file_of_a_released_model_is_known_as_its_own(model):
    assert model_files(model) == files_in(model) != []


@pytest.mark.parametrize("released", [None, *RELEASED])
def test_training_again_keeps_the_users_files_and_none_of_the_old_model(tmp_path, released):
    target, kind = tmp_path / "model", read_config(released)["kind"] if released else "k"
    if released:
        shutil.copytree(released, target)
    else:
        train(target, {"en/old.onnx": "1", "zh/old.onnx": "1", "README.md": "1"})
    put(target, mine := {"en/notes.txt": "mine", "a/b/c.txt": "mine", "my.npy": "mine", ".git/HEAD": "mine"})
    with Lexicon(target / "en/terms.db", create=True) as lexicon:
        train(target, new := {"en/reader.onnx": "2", "README.md": "2"}, kind)
        assert len(lexicon) == 0
    assert files_in(target) == sorted([*mine, *new, "config.json", "en/terms.db"])
    assert all((target / name).read_text() == text for name, text in (mine | new).items())
    assert not (target / "zh").exists() and list(tmp_path.iterdir()) == [target]


def test_a_users_file_with_a_name_that_the_new_model_needs_is_kept(tmp_path, caplog):
    train(tmp_path, {"a.npy": "1", "b.npy": "1"})
    put(tmp_path, {"terms.npz": "mine", "zh": "also mine"})
    (tmp_path / "b.npy").unlink()
    Lexicon(tmp_path / "b.npy", create=True).close()
    train(tmp_path, {"terms.npz": "2", "zh/reader.onnx": "2", "b.npy": "2"})
    found = contents(tmp_path)
    assert (found["terms.kept-1.npz"], found["zh.kept-1"], found["terms.npz"]) == (b"mine", b"also mine", b"2")
    Lexicon(tmp_path / "b.kept-1.npy").close()
    assert "terms.kept-1.npz" in caplog.text


def test_a_list_of_files_reaches_nothing_outside_its_folder(tmp_path):
    put(tmp_path, {"mine.txt": "mine", "model/README.md": "1"})
    write_config(tmp_path / "model", "k", {"files": ["../mine.txt", str(tmp_path / "mine.txt"), "README.md"]})
    train(tmp_path / "model", {})
    assert files_in(tmp_path) == ["mine.txt", "model/config.json"]


@pytest.mark.parametrize("failing", range(5))
def test_a_file_that_cannot_be_moved_leaves_the_old_model(tmp_path, monkeypatch, failing):
    train(tmp_path, {"a": "1", "en/b": "1"})
    put(tmp_path, {"c": "mine"})
    before, rename, calls = contents(tmp_path), Path.rename, iter(range(99))

    def locked(source, destination):
        if next(calls) == failing:
            raise PermissionError
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", locked)
    with pytest.raises(PermissionError):
        train(tmp_path, {"a": "2", "c": "2"})
    assert contents(tmp_path) == before


def test_a_kill_leaves_no_mixture_that_loads_and_the_next_run_mends_it(tmp_path):
    train(tmp_path, {"a": "1", "b": "1"})
    code = """
import os, pathlib, sys
from lexarbor.model_output import model_output, write_config
with model_output(sys.argv[1], "k") as folder:
    (folder / "a").write_text("2")
    write_config(folder, "k", {})
    pathlib.Path.rename = lambda *_: os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path]).returncode == 9
    with pytest.raises(DataError, match="was stopped"):
        read_config(tmp_path, "k")
    train(tmp_path, {"c": "3"})
    assert (
        sorted(path.name for path in tmp_path.glob("[!.]*")) == read_config(tmp_path)["files"] == ["c", "config.json"]
    )


def test_an_interrupted_training_and_a_folder_taken_meanwhile_change_nothing(tmp_path):
    train(tmp_path / "model", {"a": "1"})
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt), model_output(tmp_path / "model", "k"):
        raise KeyboardInterrupt
    with pytest.raises(DataError, match="not a lexarbor model"), model_output(tmp_path / "new", "k") as folder:
        write_config(folder, "k", {})
        put(tmp_path, {"new/config.json": "{}"})
    assert contents(tmp_path) == before | {"new/config.json": b"{}"}


def test_a_work_folder_is_never_someone_elses(tmp_path):
    put(tmp_path, {"m.stages": "mine", "m.checkpoints/model/config.json": "{}"})
    with pytest.raises(UsageError, match="is a file"):
        work_folder(tmp_path / "m", "stages")
    with pytest.raises(UsageError, match="holds other files"):
        work_folder(tmp_path / "m", "checkpoints", kind="work")
    put(work := work_folder(tmp_path / "n", "checkpoints", kind="work"), {"roles.npz": "1"})
    assert work_folder(tmp_path / "n", "checkpoints", kind="work") == work


COMMANDS = [
    "sememes train --from bundled --input absent.csv --steps 0 --output taken",
    "sememes train --input absent.csv --output new --float-output taken",
    "hierarchy train --taxonomy absent.csv --output taken",
    "hierarchy train --method uniform --taxonomy absent.csv --vectors absent.txt --output taken",
    "senses train --source undecodable.txt --target undecodable.txt --output taken",
]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("config", "cause"), [({"model_type": "bert"}, "not a lexarbor model"), ({"kind": "x", "format": 1}, "holds a x")]
)
def test_another_programs_folder_is_refused_before_any_work(cli, tmp_path, command, config, cause):
    put(tmp_path / "taken", {"config.json": json.dumps(config), "README.md": "theirs", "en/notes.txt": "theirs"})
    (tmp_path / "undecodable.txt").write_bytes(b"\xff")
    before = contents(tmp_path)
    result = cli(*command.split(), cwd=tmp_path, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.returncode == 1 and cause in result.stderr
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported and "torch" not in imported
    assert contents(tmp_path) == before and len(list(tmp_path.iterdir())) == 2


def test_a_recogniser_does_not_replace_a_sense_model(tmp_path):
    pytest.importorskip("pycrfsuite")
    from lexarbor.senses import SenseModel, ner

    before = contents(taken := shutil.copytree(RELEASED[1], tmp_path / "taken"))
    with pytest.raises(DataError, match="holds a senses model"):
        ner.train(SenseModel(RELEASED[1]), [], taken)
    assert contents(taken) == before
