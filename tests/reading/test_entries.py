"""Printed entries, word lists and languages, through the bundled model."""

import json
from pathlib import Path

import pytest

import lexarbor
from lexarbor import DataError, sememes
from lexarbor.reading.languages import identify, identify_list, named_language
from lexarbor.records import InputFile

CASES = Path(__file__).with_name("cases")


@pytest.fixture
def predicted(tmp_path):
    def rows(source, **options):
        if isinstance(source, tuple):
            (tmp_path / source[0]).write_text(source[1], encoding="utf-8")
            source = tmp_path / source[0]
        sememes.predict_file(source, tmp_path / "out.jsonl", **options)
        return list(map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()))

    return rows


def test_each_numbered_sense_has_its_own_tree(predicted):
    boat, _, crane, chestnut = predicted(CASES / "numbered.csv")
    assert [sense["pos"] for sense in crane["senses"]] == ["n", "n", "v"]
    assert crane["kdml"] == crane["senses"][0]["kdml"] == "{bird|禽}"
    assert crane["senses"][1]["kdml"] == lexarbor.predict("A machine that lifts heavy loads.", "crane", "n").kdml
    assert [sense["definition"] for sense in boat["senses"]] == ["在水上载人或运货的工具", "在太空飞行的工具"]
    assert "senses" not in chestnut


def test_the_shell_draws_every_sense(cli):
    shown = cli("sememes", "predict", "1. (n.) A tall wading bird. 2. (v.) To stretch the neck.").stdout
    assert shown.startswith("1. (n) A tall wading bird.\nbird|禽") and "\n\n2. (v) To stretch the neck.\n" in shown


def test_a_users_own_senses_column_is_kept(predicted):
    (row,) = predicted(("a.csv", "definition,senses\n1. A bird. 2. A machine.,two\n"))
    assert row["input_senses"] == "two" and len(row["senses"]) == 2


def test_a_pointer_gets_the_tree_of_its_word():
    assert lexarbor.predict("See teacher.", "escrow") == sememes.load().predict([sememes.Entry.of_word("teacher")])[0]
    assert lexarbor.predict("See teacher.", "escrow").tree.head == "human|人"


def test_placeholders_get_no_tree(predicted):
    refused = {row["definition"] for row in predicted(CASES / "placeholders.csv") if row["kdml"] is None}
    assert refused >= {
        "TBD",
        "n/a",
        "null",
        "ditto",
        "xxx",
        "lorem ipsum dolor sit amet",
        "#REF!",
        "待定",
        "无",
        "暂无",
    }
    assert not refused & {"see teacher", "见教师", "a domestic animal that barks", "在学校教书的人"}


def test_a_list_of_words(predicted):
    assert all(row["kdml"] for row in predicted(CASES / "bare.csv"))
    for source in (("a.csv", "Term,count\nteacher,7\n"), ("a.jsonl", '{"word": "teacher"}')):
        assert predicted(source)[0]["kdml"].startswith("{human|人")


def test_a_missing_definition_in_a_glossary_is_an_error(predicted):
    lines = '{"word": "puppy", "definition": "a young dog"}\n{"word": "teacher"}'
    for source in (("a.csv", "word,definition\npuppy,a young dog\nteacher,\n"), ("a.jsonl", lines)):
        assert predicted(source)[1]["error"].endswith("no definition")


def test_definitions_under_an_unknown_header_are_not_passed_over(predicted, tmp_path):
    (row,) = predicted(("a.csv", "word,Erklärung\ncrane,a machine that lifts loads\n"))
    assert row["kdml"] is None and "--column definition=Erklärung" in row["error"]
    (row,) = predicted(InputFile(tmp_path / "a.csv", columns={"definition": ""}))
    assert row["kdml"] and row["Erklärung"] == "a machine that lifts loads"


def test_a_language_that_the_model_lacks_gets_no_tree(predicted):
    rows = predicted(CASES / "languages.csv")
    assert [row["kdml"] for row in rows] == [None] * 5
    assert all(f"'{code}'" in row["error"] for code, row in zip(["es", "de", "fr"], rows, strict=False))


def test_a_named_language_is_believed(predicted):
    text = (
        "definition,language\nein Haustier das bellt,en-GB\na young dog,\na young dog,English\na young dog,Dog Latin\n"
    )
    named, unnamed, in_words, wrong = predicted(("a.csv", text), language="sw")
    assert named["kdml"] and in_words["kdml"] and "'sw'" in unnamed["error"] and "not a language tag" in wrong["error"]
    with pytest.raises(DataError, match="'am'"):
        lexarbor.predict("a young dog", language="am")


@pytest.mark.parametrize(
    "gloss",
    [
        "jacamars",
        "tetras",
        "a semiautomatic rifle",
        "Cygnus atratus",
        "small sandpiper of Eurasian tundras",
        "a naïve café",
    ],
)
def test_odd_english_is_english(gloss):
    assert identify(gloss, ["en", "zh"]) == "en"


MANY = ["en", "de", "es", "id", "it", "nl", "pt", "zh"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("gruppo razziale", "it"),
        ("penyitaan oleh pemerintah", "id"),
        ("an Italian almond liqueur", "en"),
        ("in a vociferous manner", "en"),
        ("'n Persoon wat brood bak en dit aan die mense van die dorp verkoop", "af"),
        ("mtu anayefundisha wanafunzi shuleni", "sw"),
    ],
)
def test_short_texts_and_near_languages_are_told_apart(text, language):
    assert identify(text, MANY) == language


def test_a_lists_words_tell_its_language_together(predicted):
    assert identify_list(["pan", "red", "panadero", "tienda", "maestro", "escuela", "perro", "狗"]) == "es"
    assert identify_list(["tokenizer", "acebutolol", "middleware", "crane", "blockchain"]) == "en"
    words = ["mwalimu", "mwanafunzi", "chakula", "nyumba", "kitabu", "mgonjwa", "daktari", "safari", "老师"]
    *swahili, chinese = predicted(("a.csv", "\n".join(["word", *words])))
    assert all("'sw'" in row["error"] for row in swahili) and chinese["kdml"].startswith("{human|人")


def test_tags():
    assert list(map(named_language, ["zh_Hant", " EN-us", "cmn", "und", "", "pt-BR"])) == [
        "zh",
        "en",
        "zh",
        "",
        "",
        "pt",
    ]
