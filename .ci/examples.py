"""Run the examples in the README and the docs: python .ci/examples.py [PAGE.md ...]

Each page starts in an empty folder with a copy of examples/. Its `sh` and `python` blocks, and the `$ ` lines of its
`console` blocks, must succeed in order. A block with title="NAME" is a file. `<!-- not run: why -->` before a block
leaves it out.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r'(<!-- not run.*-->\s*)?^```(\w*)(?: title="(.+)")?\n((?s:.*?))^```', re.MULTILINE)
# Installing and testing are done by .ci/run itself; a server would not end, and benchmarks need the public data.
LEFT_OUT = re.compile(r"\b(pip |pytest\b|venv\b|git clone|uv sync|cd lexarbor|lexarbor serve|benchmarks/|\.ci/)")


def shell_script(kind, text):
    lines = text.replace("\\\n", " ").splitlines()
    if kind == "console":
        lines = [line[2:] for line in lines if line.startswith("$ ")]
    kept = [line for line in lines if not LEFT_OUT.search(line)]
    return "\n".join(re.sub(r"\buv run (--\S+ (?!lexarbor)\S+ )*", "", line) for line in kept)


def run_page(page, folder):
    """For each example, what it printed if it failed, or None."""
    text = page.read_text(encoding="utf-8")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment["LEXARBOR_DATA"] = str(folder / "no-data")  # so that nothing is downloaded
    for block in BLOCK.finditer(text):
        skipped, kind, title, code = block.groups()
        if title:
            (folder / title).write_text(code, encoding="utf-8")
        if skipped or title or kind not in ("sh", "bash", "console", "python"):
            continue
        command = [sys.executable, "-c", code] if kind == "python" else ["bash", "-ec", shell_script(kind, code)]
        if command[-1].strip():
            options = {"cwd": folder, "env": environment, "stdin": subprocess.DEVNULL, "timeout": 300}
            done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
            line = text.count("\n", 0, block.start()) + 1
            yield f"{page}, line {line}:\n{code}{done.stderr[-2000:]}" if done.returncode else None


if __name__ == "__main__":
    results = []
    for page in map(Path, sys.argv[1:] or [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "examples", Path(folder) / "examples")
            results += run_page(page, Path(folder))
    failures = list(filter(None, results))
    print(*failures, f"examples: {len(results) - len(failures)} passed, {len(failures)} failed", sep="\n")
    sys.exit(bool(failures))
