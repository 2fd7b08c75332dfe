"""Kill `grow`, the server and the migration from format 1 at random moments, and check the lexicon after each.

    python benchmarks/lexicon_crashes.py [KILLS]

A client edits one entry throughout. Every edit that was acknowledged must be in that entry's history. Needs the `web`
extra and httpx.
"""

import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import httpx

from lexarbor.cli.common import print_table
from lexarbor.lexicon import Lexicon, Sense
from lexarbor.records import write_rows

LEXARBOR = [sys.executable, "-m", "lexarbor"]
ROWS, OLD_ENTRIES = 60, 3000
FORMAT_1 = Path(__file__).parents[1] / "tests" / "lexicon" / "fixtures" / "format-1-reviewed.db"


def start_grow(path, group):
    nouns = ("dog", "tool", "house", "song", "river")
    rows = ({"word": f"w{n}", "definition": f"a kind of {nouns[n % 5]}", "group": group} for n in range(ROWS))
    write_rows(glossary := path.with_suffix(".csv"), rows)
    command = [*LEXARBOR, "grow", "-i", glossary, "-o", path, "--threads", "1"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


@cache
def whole_run(path):
    start = time.monotonic()
    assert start_grow(path, "whole").wait() == 0
    return time.monotonic() - start


def kill_grow(path, moments, acknowledged):
    """Every other kill waits for the next write to begin, since a moment drawn blindly seldom falls in one."""
    with Lexicon(path) as lexicon:
        acknowledged.append(lexicon.update("edited", definition=f"edit {len(acknowledged)}").definition)
    moment = moments.uniform(0, whole_run(path))
    with start_grow(path, len(acknowledged)) as process:
        time.sleep(moment)
        if len(acknowledged) % 2:
            while process.poll() is None and not journal(path).exists():
                time.sleep(0.001)
            time.sleep(moments.uniform(0, 0.004))
        process.kill()
    return process.returncode != 0


def kill_server(path, moments, acknowledged):
    with subprocess.Popen([*LEXARBOR, "serve", path, "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        address = re.search(r"http://\S+", process.stderr.readline())[0]
        with httpx.Client(base_url=address, params={"id": "edited"}, trust_env=False, timeout=60) as client:
            reply = client.get("api/entry")
            (timer := threading.Timer(moments.uniform(0, 0.2), process.kill)).start()
            with suppress(httpx.TransportError):
                while True:
                    edit = {"revision": reply.json()["entry"]["revision"], "definition": f"edit {len(acknowledged)}."}
                    reply = client.patch("api/entry", json=edit).raise_for_status()
                    acknowledged.append(edit["definition"])
        timer.join()
    return True


def journal(path):
    return path.with_name(f"{path.name}-journal")


def check(path, acknowledged):
    """Whether the file is sound, and how many acknowledged edits it lacks."""
    with Lexicon(path) as lexicon, closing(sqlite3.connect(path)) as db:
        versions = [lexicon["edited"], *(change.before for change in lexicon.history("edited")[1:])]
        sound = db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return sound, len(set(acknowledged) - {version.definition for version in versions})


def trial(path, kill, count):
    with Lexicon(path, create=True) as lexicon:
        lexicon.save([(None, Sense("edited", ("edited",), kdml="{human|人}", status="accepted"))], "import")
    moments, acknowledged, results = random.Random(0), [], []
    while len(results) < count:
        if kill(path, moments, acknowledged):  # a run that finished first is no kill
            results.append((journal(path).exists(), *check(path, acknowledged)))
    in_write, sound, lost = zip(*results, strict=True)
    return kill.__name__.removeprefix("kill_"), count, sum(in_write), sum(sound), len(acknowledged), max(lost)


def migrations(folder, count):
    """A lexicon that 0.1.0 wrote, with copies of an entry. An edit is lost if an entry or its history differs."""

    def contents(lexicon):
        return [(sense, lexicon.history(sense.id)) for sense in lexicon]

    with closing(sqlite3.connect(old := shutil.copy(FORMAT_1, folder / "old.db"))) as db, db:
        others = ", ".join(name for _, name, *_ in db.execute("PRAGMA table_info(entries)").fetchall()[2:])
        copy = f"INSERT INTO entries (id, {others}) SELECT ?, {others} FROM entries WHERE n = 1"
        db.executemany(copy, [(f"copy{number}",) for number in range(OLD_ENTRIES)])
    start = time.monotonic()
    scratch = Lexicon(old, scratch=True)
    whole, expected, moments, results = time.monotonic() - start, contents(scratch), random.Random(0), []
    while len(results) < count:
        path = Path(shutil.copy(old, folder / "migrated.db"))
        with subprocess.Popen([*LEXARBOR, "lexicon", "show", path], stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not journal(path).exists():
                time.sleep(0.001)
            time.sleep(moments.uniform(0, 1.2 * whole))
            process.kill()
        in_write = journal(path).exists()
        with Lexicon(path) as lexicon, closing(sqlite3.connect(path)) as db:
            sound = db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            lost = sum(one != other for one, other in zip(contents(lexicon), expected, strict=True))
        results += [(in_write, sound, lost)] * (process.returncode != 0)
    in_write, sound, lost = zip(*results, strict=True)
    return "migration", count, sum(in_write), sum(sound), None, max(lost)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        count = int(sys.argv[1]) if sys.argv[1:] else 50
        table = [trial(Path(folder) / f"{kill.__name__}.db", kill, count) for kill in (kill_grow, kill_server)]
        table.append(migrations(Path(folder), count))
    print_table(("killed", "times", "during a write", "opens and is sound", "edits acknowledged", "lost"), table)
