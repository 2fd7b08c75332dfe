import ast
import re
from pathlib import Path

import lexarbor

PACKAGE = Path(lexarbor.__file__).parent
SCRIPTS = {path.name: path.read_text(encoding="utf-8") for path in (PACKAGE / "web/static").glob("*.js")}


def test_every_text_has_a_chinese_version():
    translated = {a or b for a, b in re.findall(r'^  (?:"(.+?)"|(\w+)):', SCRIPTS["text.js"], re.MULTILINE)}
    used = {text for script in SCRIPTS.values() for text in re.findall(r'\b(?:t\(\s*|name: )"([A-Z{][^"]+)"', script)}
    assert len(used) > 100 and used <= translated


def test_the_messages_that_the_page_translates_are_still_the_servers():
    modules = (ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py"))
    said = "\n".join(str(n.value) for module in modules for n in ast.walk(module) if isinstance(n, ast.Constant))
    said += "database or disk is full; database is locked"  # SQLite's
    messages = re.findall(r'^  \["(.+?)", "', SCRIPTS["messages.js"], re.MULTILINE)
    assert len(messages) > 50
    assert [text for text in messages if not all(part.strip(" ;") in said for part in text.split("{}"))] == []
