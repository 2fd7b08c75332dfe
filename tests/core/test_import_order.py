"""Imports point down the list in docs/architecture.md, and the three parts do not import each other."""

import ast
from pathlib import Path

import lexarbor

SOURCE = Path(lexarbor.__file__).parent
LAYERS = ["__init__ __main__", "cli", "web", "papers", "lexicon", "sememes hierarchy senses", "reading", "corpora"]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
SHARED = len(LAYERS)


def imported(path):
    """The packages of lexarbor that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = ((prefix + alias.name).split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "lexarbor" and name[1:])


def test_imports_point_down():
    found = {(path.relative_to(SOURCE), target) for path in SOURCE.rglob("*.py") for target in imported(path)}
    assert (Path("cli/hierarchy.py"), "papers") in found
    upward = [
        f"{path} imports {target}"
        for path, target in found
        if target in LEVEL and target != (own := Path(path.parts[0]).stem) and LEVEL[target] <= LEVEL.get(own, SHARED)
    ]
    assert not upward
