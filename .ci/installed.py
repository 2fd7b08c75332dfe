"""The main job on a base install, outside the checkout, with no torch and no network."""

import importlib.util
import json
import sys
from pathlib import Path


def offline(event, _arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise RuntimeError("the main job must not use the network")


def run(*args):
    from lexarbor.cli import main

    sys.argv = ["lexarbor", *args]
    try:
        main()
    except SystemExit as end:
        assert not end.code, args


sys.addaudithook(offline)
assert importlib.util.find_spec("torch") is None
package = Path(importlib.util.find_spec("lexarbor").origin).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "web/static/index.html").is_file()

Path("in.csv").write_text("word,definition\nteacher,a person who teaches at a school\n", encoding="utf-8")
run("sememes", "predict", "--input", "in.csv", "--output", "out.jsonl")
assert json.loads(Path("out.jsonl").read_text(encoding="utf-8"))["kdml"].startswith("{human|人")
run("grow", "--input", str(Path(__file__).parents[1] / "examples/glossary.csv"), "--output", "grown.db")
run("lexicon", "export", "grown.db", "--output", "grown.xlsx")
run("lexicon", "import", "grown.db", "--input", "grown.xlsx")
run("lexicon", "show", "bundled", "crane")
run("data", "list", "--data", ".")
