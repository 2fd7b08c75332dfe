import os
import re
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("lexarbor", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("lexarbor")
os.environ["HF_HUB_OFFLINE"] = "1"  # tests of downloads run their own hub


@pytest.fixture(scope="session")
def cli():
    """Run `lexarbor ARGS...` as a user would: `cli("data", "list").stdout`."""

    def run(*args, input=None, **options):
        command = [sys.executable, "-m", "lexarbor", *map(str, args)]
        result = subprocess.run(command, input=input, capture_output=True, encoding="utf-8", timeout=300, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture
def server(tmp_path):
    """`server(LEXICON, ...)` runs `lexarbor serve` on a free loopback port, and returns its process and address."""
    pytest.importorskip("fastapi_offline")
    processes = []

    def start(*args, **options):
        command = [sys.executable, "-m", "lexarbor", "serve", *map(str, args), "--port", "0", "--threads", "1"]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", cwd=tmp_path, **options)
        processes.append(process)
        address = re.search(r"http://\S+", line := process.stderr.readline())
        assert address, line + process.stderr.read()
        return process, address[0]

    yield start
    for process in processes:
        process.kill()
        assert "Traceback" not in process.communicate()[1]
