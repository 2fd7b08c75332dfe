"""`grow` on glossaries as they are printed, and in languages that they do not state."""

import pytest

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.lexicon import Lexicon, export_lexicon, grow, import_file
from lexarbor.records import InputFile

CRANE = "1. (n.) A tall wading bird. 2. (n.) A machine that lifts heavy loads. 3. (v.) To stretch the neck."
TRUCK = "truck,a large motor vehicle that carries goods\n"


def grown(path, lexicon=None, errors=0, **options):
    """Growing a file a second time must change nothing."""
    lexicon = Lexicon(None) if lexicon is None else lexicon
    assert grow(lexicon, path, **options).errors == errors
    assert grow(lexicon, path, **options).changes == []
    return lexicon


@pytest.mark.parametrize("id", ["", "7"])
def test_each_numbered_sense_is_an_entry(write, id):
    lexicon = grown(write(f"id,word,definition\n{id},crane,{CRANE}\n"))
    expected = sememes.predict(CRANE, "crane").senses
    assert [(s.definition, s.pos, s.kdml) for s in lexicon] == [
        (s.definition, s.pos, s.prediction.kdml) for s in expected
    ]
    assert [(s.pos, s.parents, s.extra["printed_definition"]) for s in lexicon] == [(pos, (), CRANE) for pos in "nnv"]
    assert not id or [s.id for s in lexicon] == ["7", "7#2", "7#3"]


def test_chinese_senses_lose_their_pinyin_labels_and_examples(write):
    printed = "chuán❶〈名〉在水上载人的工具：帆～｜上～。❷〈名〉在太空飞行的工具：飞～。"
    lexicon = grown(write(f"word,definition\n船,{printed}\n"))
    assert [(s.definition, s.pos, s.language) for s in lexicon] == [
        ("在水上载人的工具", "n", "zh"),
        ("在太空飞行的工具", "n", "zh"),
    ]


def test_a_sense_put_in_front_takes_no_other_ones_verdict(write):
    lexicon = grown(write("id,word,definition\n7,crane,1. A tall wading bird. 2. A machine that lifts loads.\n"))
    lexicon.reject("7")
    grown(
        write("id,word,definition\n7,crane,1. A siphon. 2. A tall wading bird. 3. A machine that lifts loads.\n"),
        lexicon,
    )
    assert sorted((s.definition[:8], s.status) for s in lexicon) == [
        ("A machin", "predicted"), ("A siphon", "predicted"), ("A tall w", "rejected"),
    ]  # fmt: skip


def test_an_entry_that_holds_all_its_senses_is_not_doubled(write):
    import_file(lexicon := Lexicon(None), path := write(f"word,definition\ncrane,{CRANE}\n"))
    assert [sense.definition for sense in grown(path, lexicon)] == [CRANE]


@pytest.mark.parametrize("apart", [False, True])
def test_see_x_is_a_synonym_of_x(write, apart):
    pointers = "3,wagon,See [lorry](#lorry).\n2,lorry,see truck\n"
    first = write("id,word,definition\n1," + TRUCK + pointers * (not apart))
    lexicon = grown(write("id,word,definition\n" + pointers, "b.csv"), grown(first)) if apart else grown(first)
    assert [sense.words for sense in lexicon] == [("truck", "lorry", "wagon")]
    assert grow(lexicon, first).changes == []


def test_a_synonym_that_a_person_took_out_stays_out(write):
    lexicon = grown(path := write("word,definition\nlorry,see truck\n" + TRUCK))
    lexicon.update(lexicon.entry("truck").id, words="motortruck")
    assert [sense.words for sense in grown(path, lexicon)] == [("motortruck",)]


@pytest.mark.parametrize("case", ["missing", "several", "accepted"])
def test_a_pointer_that_cannot_be_joined_is_an_entry_and_no_child(write, case, caplog):
    rows = "word,definition\nvehicle,a machine that carries people or goods\n" + TRUCK * (case != "missing")
    lexicon = grown(write(rows := rows + "truck,a handcart with two wheels\n" * (case == "several")))
    if case == "accepted":
        lexicon.accept(lexicon.entry("truck").id)
    lorry = grown(write(rows + "lorry,see truck\n"), lexicon).entry("lorry")
    assert lorry.words == ("lorry",) and lorry.kdml and "lorry (see truck)" in caplog.text
    assert "truck" not in [lexicon[parent].name for parent in lorry.parents]


@pytest.mark.parametrize("cell", ["", "TBD", "n/a", "待定"])
def test_a_word_with_no_definition_is_read_alone_until_it_gets_one(write, cell):
    (teacher,) = lexicon = grown(write(f"word,definition\nteacher,{cell}\n"))
    assert (teacher.definition, teacher.language, teacher.kdml) == ("", "en", Lexicon(None).lookup("teacher")[0].kdml)
    (mended,) = grown(write("word,definition\nteacher,a person who teaches\n"), lexicon)
    assert (mended.id, mended.definition, mended.extra) == (teacher.id, "a person who teaches", {})
    assert grow(lexicon, write(f"word,definition\nteacher,{cell}\n")).changes == []


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.csv", "word\n内卷\nteacher\n"),
        ("a.txt", "内卷\nteacher\n"),
        ("a.jsonl", '{"word":"内卷"}\n{"word":"teacher"}'),
    ],
)
def test_a_list_of_words_gets_trees(write, name, text):
    assert [(s.name, s.language, bool(s.kdml)) for s in grown(write(text, name))] == [
        ("内卷", "zh", True),
        ("teacher", "en", True),
    ]


def test_definitions_under_another_header_are_not_passed_over(write):
    path = write("word,Erklärung\nteacher,a person who teaches at a school\n")
    with pytest.raises(DataError, match="--column definition=Erklärung"):
        grow(Lexicon(None), path)
    assert grown(InputFile(path, columns={"definition": ""})).entry("teacher").kdml


def test_the_stated_language_reaches_the_model(write, monkeypatch):
    seen, predict = [], sememes.Predictor.predict
    monkeypatch.setattr(sememes.Predictor, "predict", lambda self, rows: seen.extend(rows) or predict(self, rows))
    rows = "Gift,ein Stoff,\nchat,un animal,fr-CA\nteacher,教书的人,English\nHund,,\n"
    grow(Lexicon(None), write("word,definition,language\n" + rows), language="de")
    assert [entry.language for entry in seen] == ["de", "fr", "zh", "de"]


def test_a_spanish_glossary_is_never_exported_as_english(write, tmp_path):
    rows = "panadero,persona que hace y vende pan\nmaestro,persona que trabaja en una escuela\n"
    grow(lexicon := Lexicon(None), write(f"word,definition\n{rows}cachorro,perro joven\ngato,TBD\nperro,\n"))
    assert {tag for sense in lexicon for tag in (sense.language, *sense.labels, *sense.definitions)} == {"es"}
    export_lexicon(lexicon, path := tmp_path / "a.ttl")
    assert '"perro joven"@es' in path.read_text(encoding="utf-8") and "@en" not in path.read_text(encoding="utf-8")


def test_a_list_of_spanish_words_is_left_untagged(write):
    lexicon = grown(write("panadero\nperro\nescuela\ncachorro\nventana\n", "a.txt"))
    assert {(sense.language, *sense.labels) for sense in lexicon} == {("", "")}


@pytest.mark.parametrize("way", ["editor", "glossary"])
def test_a_guess_from_the_word_gives_way_to_the_definition(write, way):
    lexicon, definition = grown(write("word\nboulangerie\n")), "magasin où l'on vend du pain"
    if way == "editor":
        lexicon.update(lexicon.entry("boulangerie").id, definition=definition)
    else:
        grow(lexicon, write(f"word,definition\nboulangerie,{definition}\n"))
    assert [(s.labels, s.definitions) for s in lexicon] == [({"fr": ("boulangerie",)}, {"fr": definition})]
