import pytest

from lexarbor.lexicon import Lexicon, Sense

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def path(tmp_path):
    senses = [
        Sense("a/b?", ("teacher",), "n", "a person who teaches at a school", "{fish|鱼}", 0.1, parents=("school",)),
        Sense("markup", (MARKUP,), "", MARKUP, f"{{{MARKUP.replace('=', ' ')}}}", 0.2),
        Sense("school", ("school", "学校"), "n", "a place where children learn", "{InstitutePlace|场所}", 0.5),
        Sense("person", ("person",), "n", "a human being", "{human|人}", 0.9),
    ]
    with Lexicon(tmp_path / "toy.db", create=True) as lexicon:
        lexicon.save([(None, sense) for sense in senses], "grow")
    return lexicon.path
