"""The bundled model, through Python and the command line."""

import csv
import json
import random
import subprocess
import sys

import pytest

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.sememes import Entry, Example, parse_tree
from lexarbor.sememes.choice import Chooser

TEACHER = "a person who teaches at a school"


@pytest.fixture(scope="module")
def predictor():
    return sememes.load(threads=1)


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_one_definition_is_drawn_with_kdml_and_confidence(cli):
    shown = cli("sememes", "predict", TEACHER).stdout
    prediction = sememes.predict(TEACHER)
    assert shown.startswith("human|人\n")
    assert f"kdml: {prediction.kdml}\nconfidence: {prediction.confidence:.2f}" in shown
    assert "{teach|教:agent={~}}" in prediction.kdml


def test_predicting_needs_no_torch_and_help_needs_no_numpy():
    code = (
        "import sys, lexarbor.cli; assert 'numpy' not in sys.modules;"
        "from lexarbor import sememes; sememes.predict('a small boat'); assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_chinese_needs_no_flag_in_either_script(predictor):
    forms = ["在学校里教学生读书的人", "在學校裡教學生讀書的人。", "在 学校 里 教 学生 读书 的 人 。"]
    simplified, *others = predictor.predict([Entry(form) for form in forms])
    assert simplified.tree.head == "human|人"
    assert others == [simplified, simplified]


def test_a_tree_does_not_depend_on_the_rows_around_it(predictor):
    rng = random.Random(0)
    words = "a small boat used for fishing person who sells bread to move quickly the state of being red".split()  # noqa: SIM905
    entries = [Entry(" ".join(rng.choices(words, k=rng.choice([2, 3, 4, 5, 6, 9, 17, 40])))) for _ in range(120)]
    entries += [
        Entry(e.definition, sememes=("human|人", "sell|卖", "~")[: 1 + i % 3]) for i, e in enumerate(entries[:12])
    ]
    known = [Example(entry, p.tree) for entry, p in zip(entries[:40], predictor.predict(entries[40:80]), strict=True)]
    for examples in ([], known):
        alone = sememes.load(known=examples, threads=1)
        together = sememes.load(known=examples, threads=2).predict(entries[::-1])[::-1]
        assert together == [alone.predict([entry])[0] for entry in entries]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (Entry(" "), "empty"),
        (Entry("", word="teacher"), "empty"),
        (Entry("12 ?! 🙂"), "no words"),
        (Entry("человек, который учит"), "'ru'"),
        (Entry("学校で教える人のことです"), "'ja'"),
        (Entry("word " * 600), "too long"),
        (Entry("a" * 20_000), "longer than"),
        (Entry("caf\udce9 owner"), "Unicode"),
        (Entry(TEACHER, sememes=("human", "<BACK>")), "not a sememe"),
        (Entry(TEACHER, pos="zz"), "part of speech"),
        (Entry(TEACHER, sememes=("~",)), "root must be a sememe"),
        (Entry(TEACHER, sememes=("a:b",)), "not a sememe"),
        (Entry(TEACHER, sememes=("a",) * 41), "limit"),
    ],
)
def test_a_bad_entry_gets_an_error_and_keeps_its_place(predictor, entry, cause):
    before, error, after = predictor.predict([Entry(TEACHER), entry, Entry(TEACHER)])
    assert isinstance(error, DataError)
    assert cause in str(error)
    assert before == after


def test_markup_and_addresses_change_nothing(predictor):
    pasted = '<p class="def">a person who <b>teaches</b> at a school</p> https://example.org/wiki/Fish'
    plain, marked = predictor.predict([Entry(TEACHER), Entry(pasted)])
    assert marked == plain


def test_a_word_that_names_a_sememe_counts_only_where_the_definition_allows(predictor):
    engine, _ = predictor.parts("en")
    entries = [Entry("send through the air", "Throw"), Entry("a warm woollen blanket for a bed", "throw", "n")]
    fitting, other = engine.run(engine.prepare(entries), engine.propose)
    assert [candidate.tree.kdml for candidate in fitting.named] == ["{throw|扔}"]
    chooser = Chooser(name_weight=1.5)
    assert chooser.rank(fitting)[0][0].kdml == "{throw|扔}"
    assert "throw|扔" not in chooser.rank(other)[0][0].labels


def test_spellings_of_a_part_of_speech_agree(predictor):
    found = predictor.predict(
        [Entry("make cold", "chill", pos) for pos in ("v", "Verb", " v. ", "动词", "v.t.", "phrasal verb")]
    )
    assert len(set(found)) == 1


def test_fixed_nodes_may_repeat_be_new_and_come_in_any_order(predictor):
    nodes = ["human|人", "teach|教", "~", "~", '"Made Up|编造"', "Zorble|佐"]
    first, second = predictor.predict([Entry(TEACHER, sememes=tuple(order)) for order in (nodes, nodes[::-1])])
    assert sorted(first.tree.labels) == sorted(nodes)
    assert first == second
    assert (
        predictor.predict([Entry(TEACHER, sememes=("Human", "教", "~"))])[0].kdml == "{human|人:{teach|教:agent={~}}}"
    )


def test_alternatives_differ_and_leave_the_first_tree_alone():
    plain, top = sememes.predict(TEACHER), sememes.predict(TEACHER, top=5)
    assert (top.tree, top.confidence) == (plain.tree, plain.confidence)
    assert len({p.kdml for p in (top, *top.alternatives)}) == 5
    confidences = [p.confidence for p in (top, *top.alternatives)]
    assert confidences == sorted(confidences, reverse=True)


def test_support_names_the_words_behind_a_node():
    prediction = sememes.predict("a person who sells fish", explain=True)
    assert "sells" in dict(zip(prediction.tree.labels, prediction.support, strict=True))["sell|卖"]


def test_known_entries_bring_new_sememes_to_like_definitions_only(predictor):
    tree = parse_tree("{CryptoCoin|加密币:domain={finance|金融}}")
    texts = ["a digital currency secured by cryptography", "a digital coin recorded on a blockchain"]
    informed = sememes.load(known=[Example(Entry(text), tree) for text in texts])
    entries = [Entry(texts[0]), Entry("a digital currency that is recorded on a blockchain"), Entry(TEACHER)]
    same, like, unlike = informed.predict(entries)
    assert (same.tree, same.confidence, like.tree) == (tree, 1, tree)
    assert unlike.tree == predictor.predict(entries)[2].tree


def test_known_reads_hownet_records(cli, tmp_path):
    known = tmp_path / "hownet.txt"
    known.write_text("NO.=1\nW_C=佐\nG_C=noun [zuo3]\nW_E=zorble\nG_E=noun\nDEF={Zorble|佐}\nRMK=\n", encoding="utf-8")
    result = cli("sememes", "predict", "a zorble", "--word", "zorble", "--known", known, "--json", "--top", 3)
    assert "{Zorble|佐}" in result.stdout


def test_known_leaves_out_what_nobody_approved_and_bare_symbols(tmp_path):
    known = tmp_path / "known.csv"
    known.write_text(
        "word,definition,kdml,status\na,a dog,{fish},rejected\nb,a cat,,predicted\n%,,{sign},\n蟳,,{crab},edited\n",
        encoding="utf-8",
    )
    assert [example.tree.head for example in sememes.read_examples(known)] == ["crab"]
    assert sememes.load(known=known).predict([Entry("教书的人")])[0].tree.head == "human|人"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a thing,{a:", "line 3: bad KDML at character 4"),
        (",{a}", "line 3: a tree needs"),
        ("x " * 600 + ",{a}", "line 3"),
    ],
)
def test_a_bad_known_line_is_reported_with_its_place(cli, tmp_path, line, cause):
    known, output = tmp_path / "known.csv", tmp_path / "out.jsonl"
    known.write_text(f"definition,kdml\na boat,{{ship|船}}\n{line}\n", encoding="utf-8")
    result = cli("sememes", "predict", "-i", "-", "-o", output, "--known", known, input=lines({"definition": TEACHER}))
    assert (result.returncode, output.exists()) == (1, False)
    assert cause in result.stderr


def test_a_file_keeps_its_rows_and_columns(cli, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    text = f'ID;Definition;Sememes;note\n007;{TEACHER};;=1+1\n008;;;x\n009;{TEACHER};"human|人 ""Made Up|编造""";\n'
    source.write_text(text, encoding="utf-8")
    assert cli("sememes", "predict", "--input", source, "--output", output).returncode == 1
    with output.open(encoding="utf-8-sig", newline="") as file:
        first, second, third = ({key.lower(): value for key, value in row.items()} for row in csv.DictReader(file))
    assert (first["id"], first["kdml"], first["error"]) == ("007", sememes.predict(TEACHER).kdml, "")
    assert second["kdml"] == ""
    assert "line 3" in second["error"]
    assert parse_tree(third["kdml"]).labels == ["human|人", '"Made Up|编造"']


@pytest.mark.parametrize("arguments", [[], [TEACHER, "--input", "x.csv"], [TEACHER, "--output", "x.csv"]])
def test_bad_usage_exits_with_2(cli, arguments):
    assert cli("sememes", "predict", *arguments).returncode == 2


def test_annotate_fills_a_wordnet_and_ignores_the_trees_that_it_is_asked_for(cli, data, tmp_path):
    known, only = tmp_path / "known.jsonl", tmp_path / "ids.txt"
    known.write_text(lines({"id": "wn:00000001n", "kdml": "{Secret|秘}"}, {"id": "00000002-n", "kdml": "{ship|船}"}))
    command = ("sememes", "annotate", "--wordnet", data / "wordnet-3.0", "--known", known)
    found = rows(cli(*command).stdout)
    assert [row["id"] for row in found] == [f"{n:08}-n" for n in range(3, 37)]
    only.write_text("wn:00000001n\n99999999-n\n")
    result = cli(*command, "--only", only)
    asked, missing = rows(result.stdout)
    assert asked["id"] == "00000001-n"
    assert "Secret" not in asked["kdml"]
    assert (result.returncode, missing["kdml"]) == (1, None)
    assert "line 2" in missing["error"]
