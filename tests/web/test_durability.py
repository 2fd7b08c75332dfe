"""A few kills and a full disk. `benchmarks/lexicon_crashes.py` kills at fifty moments."""

import random
import sqlite3
import threading
from contextlib import closing, suppress

import pytest

from lexarbor.lexicon import Lexicon

httpx = pytest.importorskip("httpx")


def edit(client, revision, text):
    return client.patch("api/entry", params={"id": "person"}, json={"revision": revision, "definition": text})


def intact(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_killed_server_has_lost_no_acknowledged_edit(server, path):
    moments, acknowledged, revision = random.Random(0), [], 1
    for _ in range(3):
        process, address = server(path)
        with httpx.Client(base_url=address, trust_env=False, timeout=60) as client, suppress(httpx.TransportError):
            for count in range(10_000):
                reply = edit(client, revision, text := f"edit {len(acknowledged)}").raise_for_status()
                revision = reply.json()["entry"]["revision"]
                acknowledged.append(text)
                if not count:
                    threading.Timer(moments.uniform(0, 0.2), process.kill).start()
        process.wait()
        with Lexicon(path) as lexicon:
            versions = [lexicon["person"], *(change.before for change in lexicon.history("person")[1:])]
            assert {version.definition for version in versions} >= set(acknowledged) and intact(path)
            revision = lexicon["person"].revision


@pytest.fixture
def no_room(path):
    """Start a process whose files cannot grow much past the lexicon's present size."""
    resource, room = pytest.importorskip("resource"), path.stat().st_size + 30_000
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))}


def test_the_server_on_a_full_disk_says_so_and_keeps_what_it_acknowledged(server, path, no_room):
    _, address = server(path, **no_room)
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        for revision in range(1, 100):
            if (reply := edit(client, revision, f"{revision} " * 2000)).status_code != 200:
                break
        assert reply.status_code == 507 and revision > 1
        assert client.get("api/entry", params={"id": "person"}).json()["entry"]["revision"] == revision
    assert Lexicon(path)["person"].definition.startswith(f"{revision - 1} ") and intact(path)


def test_grow_on_a_full_disk_says_so_and_can_be_run_again(cli, path, tmp_path, no_room):
    rows = "".join(f"word{number},a young dog,{'x' * 5000}\n" for number in range(20))
    (tmp_path / "a.csv").write_text("word,definition,note\n" + rows, encoding="utf-8")
    failed = cli("grow", "-i", tmp_path / "a.csv", "-o", path, **no_room)
    assert failed.returncode == 1 and "disk" in failed.stderr
    assert len(Lexicon(path)) == 4 and intact(path)
    cli("grow", "-i", tmp_path / "a.csv", "-o", path).check_returncode()
    assert len(Lexicon(path)) == 24
