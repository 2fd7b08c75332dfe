"""What a command costs, from its start to its exit. Needs a Unix system."""

import subprocess
import sys
from typing import NamedTuple

# A child's peak memory counts what its parent held when it forked, so a bare interpreter starts each command.
STARTER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss)
"""


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float
    peak_mb: float
    printed: str


def measure(*command: object) -> Cost:
    done = subprocess.run([sys.executable, "-c", STARTER, *map(str, command)], capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    *printed, figures = done.stdout.splitlines()
    cpu_seconds, seconds, peak = map(float, figures.split())
    return Cost(cpu_seconds, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3), "\n".join(printed))
