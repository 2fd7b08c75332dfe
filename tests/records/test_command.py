import os
import signal
import subprocess
import sys

import pytest

from lexarbor import __version__

PREDICT = [sys.executable, "-m", "lexarbor", "sememes", "predict", "--input", "-"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def test_version_and_help_import_nothing_heavy(cli):
    assert cli("--version").stdout == f"lexarbor {__version__}\n"
    listed = cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in listed.stderr.splitlines()}
    assert "grow" in listed.stdout and "typer" in imported
    assert imported.isdisjoint({"numpy", "onnxruntime", "scipy", "torch", "fastapi", "rdflib", "sqlite3"})


def test_output_is_utf8_whatever_the_consoles_code_page(cli):
    row = '{"definition": "a human being", "note": "教师"}'
    result = cli(*PREDICT[3:], input=row, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert '"note": "教师"' in result.stdout


def test_a_closed_pipe_ends_the_command_quietly():
    process = subprocess.Popen(PREDICT, **PIPES)
    process.stdout.close()
    assert process.communicate(b'{"definition": "a young dog"}\n')[1] == b""


@posix
@pytest.mark.parametrize("name, status", [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
def test_a_stopped_command_leaves_nothing(tmp_path, name, status):
    # A test run in the background would pass on its ignoring of Ctrl-C.
    attend = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    process = subprocess.Popen([*PREDICT, "--output", tmp_path / "out.csv"], **PIPES, **attend)
    process.stdin.write(
        b'{"definition": "a young dog", "note": "%s"}\n' % (b"x" * 50_000) * 8
    )  # more than a pipe holds
    process.stdin.flush()
    process.send_signal(getattr(signal, name))
    assert process.wait(60) == status and b"Traceback" not in process.communicate()[1]
    assert list(tmp_path.iterdir()) == []
