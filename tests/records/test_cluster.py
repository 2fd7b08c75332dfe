import os
import shutil
import signal
import socket
import time
from functools import partial
from pathlib import Path

import pytest

from lexarbor.errors import DataError, UsageError
from lexarbor.records import process_rows

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, silence_logs=50) as made:
        yield made


def test_the_output_is_the_same_and_in_order_when_a_worker_is_killed(cluster, tmp_path):
    def load(marks):
        def work(texts):
            time.sleep(0.05 * (int(texts[0]) % 3))
            if marks and "21" in texts and not (marks / "killed").exists():
                (marks / "killed").touch()
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            return [DataError("unlucky") if text == "13" else {"double": 2 * int(text)} for text in texts]

        return work

    def run(name, marks=None, **options):
        parse, loader = (lambda row: row.require("n")), partial(load, marks)
        source, target = tmp_path / "in.txt", tmp_path / name
        process_rows(source, target, parse, loader, adds=["double"], required=["n"], chunk_rows=4, **options)
        return target.read_bytes()

    (tmp_path / "in.txt").write_text("\n".join(map(str, range(60))), encoding="utf-8")
    assert run("cluster.csv", tmp_path, scheduler=cluster.scheduler_address) == run("here.csv")
    assert (tmp_path / "killed").exists()


def test_commands_give_the_same_rows_on_a_cluster(cluster, cli, tmp_path):
    source, there = tmp_path / "a.csv", ("--scheduler", cluster.scheduler_address)
    source.write_text("word,definition\npuppy,a young dog\nnothing,?\ndog,an animal that barks\n", encoding="utf-8")
    local, remote = (cli("sememes", "predict", "-i", source, *options) for options in ((), there))
    assert (remote.returncode, remote.stdout) == (1, local.stdout) and local.stdout.count("\n") == 3
    for name, options in (("local.db", ()), ("remote.db", there)):
        cli("grow", "-i", source, "-o", tmp_path / name, *options)
    local, remote = (cli("lexicon", "export", tmp_path / name).stdout for name in ("local.db", "remote.db"))
    assert remote == local and local.count("\n") == 3
    missing = cli("sememes", "predict", "-i", source, "--model", tmp_path / "none", *there)
    assert missing.returncode == 1 and "no such model folder" in missing.stderr


@pytest.mark.parametrize(
    ("model", "command"),
    [
        ("sememes/fixtures/format-1", "sememes predict"),
        ("hierarchy/fixtures/format-1/neural", "hierarchy score"),
        ("senses/fixtures/format-1", "senses tag"),
    ],
)
def test_workers_in_another_working_directory_find_a_relative_model(cluster, cli, tmp_path, model, command):
    shutil.copytree(Path(__file__).parents[1] / model, tmp_path / "ann/mine")  # as a name, a repository's form
    (tmp_path / "a.csv").write_text("definition,hyponym,hypernym,text\na person,dog,animal,a dog\n", encoding="utf-8")
    arguments = [*command.split(), "-i", "a.csv", "--model", "ann/mine"]
    local, remote = (
        cli(*arguments, *options, cwd=tmp_path) for options in ((), ("--scheduler", cluster.scheduler_address))
    )
    assert (remote.returncode, remote.stdout) == (0, local.stdout) and local.stdout.count("\n") == 1, remote.stderr


def test_no_scheduler_is_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr("lexarbor.cluster.CONNECT_SECONDS", 0.2)
    (tmp_path / "in.txt").write_text("a", encoding="utf-8")
    with socket.socket() as closed, pytest.raises(UsageError, match="no Dask scheduler answers"):
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        process_rows(tmp_path / "in.txt", "-", str, list, adds=[], required=["a"], scheduler=address)
