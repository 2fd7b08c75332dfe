"""The classes that a list lacks, and the phrases that suggest them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.hierarchy import Term, missing
from lexarbor.hierarchy.genus import genera, heads
from lexarbor.hierarchy.wording import Wording

FUNCTIONS = ["hash function", "loss function", "anonymous function"]
BIRDS = [
    Term("heron", "A wading bird with long legs."),
    Term("owl", "a bird that hunts at night"),
    Term("penguin", "a flightless bird of the Antarctic"),
]


def proposed(terms):
    return {found.term.name: {child.name for child in found.children} for found in missing(terms)}


def test_heads_and_genera_name_the_classes_in_any_order():
    assert proposed([*FUNCTIONS, *BIRDS]) == {"function": set(FUNCTIONS), "bird": {bird.name for bird in BIRDS}}
    assert missing([*BIRDS, *FUNCTIONS[::-1]]) == missing([*FUNCTIONS, *BIRDS])


def test_the_lexicon_names_a_class_that_no_wording_does_and_defines_its_sense():
    (found, *_) = missing(["violin", "cello", "viola da gamba"])
    assert "stringed instrument" in found.term.name and len(found.children) >= 2
    cranes = [Term("whooping crane", "a rare white wading bird"), Term("sarus crane", "a tall grey bird of India")]
    assert "bird" in next(found.term.definition for found in missing(cranes) if found.term.name == "crane")


def test_a_class_that_is_listed_in_any_form_is_not_missing():
    assert list(proposed([*FUNCTIONS, "Functions", *BIRDS])) == ["bird"]
    assert missing([]) == missing(["hash function"]) == []


@pytest.mark.parametrize(
    ("language", "name", "definition", "head", "genus"),
    [
        ("en", "call option", "In finance, a kind of contract giving a right to buy.", "option", "contract"),
        ("en", "rate of return", "Rate of return is the net gain of an investment", "rate", "net gain"),
        ("es", "lenguaje de marcado", "Un conjunto de reglas que dan formato", "lenguaje", "conjunto de reglas"),
        ("zh", "蓝鲸", "生活在海里的哺乳动物，体型很大", "鲸", "哺乳动物"),
    ],
)
def test_wording_names_a_head_and_a_genus(language, name, definition, head, genus):
    term = Term(name, definition, language=language)
    assert heads(term)[-1] == head and genera(term)[0] == genus


WORDS = "a|of|the|kind|and|red|de|que|的|一种|鸟|,|(|-|'|7|é\u200d| "
texts = st.lists(st.sampled_from(WORDS.split("|"))).map(" ".join)


@given(texts.filter(str.strip), texts, st.sampled_from(["en", "es", "zh", "de", "ja"]))
def test_any_wording_suggests_only_its_own_words(name, definition, language):
    term = Term(name, definition, language=language)
    assert all(found and set(found) <= set(f"{name} ") and found != name for found in heads(term))
    assert all(found and set(found) <= set(f"{definition} ") for found in genera(term))
    assert len(Wording.of([name], [definition], [language]).key) == 1


def test_the_command_keeps_groups_apart_and_reports_bad_rows(cli, tmp_path):
    rows = [{"term": name, "group": "it"} for name in (*FUNCTIONS, "")]
    rows += [{"term": bird.name, "definition": bird.definition, "group": "zoo"} for bird in BIRDS]
    out = tmp_path / "out.jsonl"
    done = cli("hierarchy", "missing", "-i", "-", "-o", out, "--top", 1, input="\n".join(map(json.dumps, rows)))
    it, zoo = map(json.loads, out.read_text("utf-8").splitlines())
    assert done.returncode == 1 and "line 4" in done.stderr
    assert (it["term"], sorted(it["children"]), it["group"]) == ("function", sorted(FUNCTIONS), "it")
    assert (zoo["term"], zoo["group"]) == ("bird", "zoo") and 0 < zoo["score"] < 1
