import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("lexarbor", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("lexarbor")


@pytest.fixture(scope="session")
def cli():
    """Run `lexarbor ARGS...` as a user would: `cli("data", "list").stdout`."""

    def run(*args, input=None, **options):
        command = [sys.executable, "-m", "lexarbor", *map(str, args)]
        result = subprocess.run(command, input=input, capture_output=True, encoding="utf-8", timeout=300, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run
