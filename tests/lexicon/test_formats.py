from dataclasses import replace

import openpyxl
import pytest
import rdflib
from rdflib.namespace import RDF, SKOS

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon import Lexicon, Sense, export_lexicon, import_file
from lexarbor.records import read_rows, write_rows


def round_trip(lexicon, path):
    export_lexicon(lexicon, path)
    with Lexicon(None) as copy:
        assert import_file(copy, path).errors == 0
        return {sense.id: sense for sense in copy}


def imported(path, text, lexicon=None, **options):
    path.write_text(text, encoding="utf-8")
    lexicon = Lexicon(None) if lexicon is None else lexicon
    return lexicon, import_file(lexicon, path, **options)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.tsv", "a.xlsx"])
def test_tables_hold_everything(lexicon, tmp_path, name):
    odd = Sense("odd", ("a, b", "1,2-diol"), parents=("a <b> & c", "run"), parent_score=0.25, error="no definition")
    lexicon.save([(None, replace(odd, extra={"Source": "007"}, text_by="source", parents_by="model"))], "grow")
    lexicon.accept("run")
    assert round_trip(lexicon, tmp_path / name) == {sense.id: sense for sense in lexicon}
    outcome = import_file(lexicon, tmp_path / name)
    assert (outcome.added, outcome.updated, outcome.errors) == (0, 0, 0)


@pytest.mark.parametrize("name", ["a.xml", "a.xml.gz", "a.lmf", "a.ttl", "a.rdf", "a.skos"])
def test_lmf_and_skos_hold_all_but_rejected_entries(lexicon, tmp_path, name):
    def comparable(senses):
        # WN-LMF has no line breaks in a definition.
        return {
            s.id: replace(s, words=tuple(sorted(s.words)), definition=" ".join(s.definition.split())) for s in senses
        }

    copy = round_trip(lexicon, tmp_path / name)
    assert comparable(copy.values()) == comparable(lexicon.find())
    outcome = import_file(lexicon, tmp_path / name)
    assert (outcome.added, outcome.updated, outcome.errors) == (0, 0, 0)


def test_hownet_holds_words_definitions_and_trees(lexicon, tmp_path):
    def content(senses):
        return [(set(sense.words), sense.pos, sense.definition.replace("\n", " "), sense.kdml) for sense in senses]

    copy = round_trip(lexicon, tmp_path / "a.txt")
    assert content(copy.values()) == content(lexicon.find())
    verdicts = [(s.id, s.status, s.confidence, s.tree_by) for s in lexicon.find()]
    assert [(s.id, s.status, s.confidence, s.tree_by) for s in copy.values()] == verdicts


def test_hownets_own_records_come_back_as_they_were(tmp_path):
    record = "NO.=000000012345\nW_C=老师\nG_C=noun [lao3 shi1]\nS_C=\nE_C=好~\nW_E=teacher\nG_E=noun\nS_E=\nE_E=\n"
    record += "DEF={human|人:{teach|教:agent={~}}}\nRMK=\n\n"
    lexicon, _ = imported(tmp_path / "HowNet.txt", record)
    assert lexicon.senses("teacher")[0].pos == "n"
    export_lexicon(lexicon, tmp_path / "out", "hownet")
    assert (tmp_path / "out").read_text(encoding="utf-8") == record


def test_wn_loads_and_validates_the_lmf(lexicon, tmp_path):
    wn = pytest.importorskip("wn")
    from wn.validate import validate

    wn.config.data_directory = tmp_path
    export_lexicon(lexicon, tmp_path / "a.xml", "lmf")
    (loaded,) = wn.lmf.load(tmp_path / "a.xml", progress_handler=None)["lexicons"]
    report = validate(loaded, progress_handler=None)
    assert [code for code, check in report.items() if check["items"]] == ["W501"]  # -ness is under a noun
    wn.add(tmp_path / "a.xml", progress_handler=None)
    (synset,) = wn.synsets("teacher")
    assert (synset.definition(), synset.metadata()["description"]) == ("a person who teaches", lexicon["007"].kdml)
    assert synset.hypernyms()[0].lemmas() == ["person", "human being"]


def test_rdflib_reads_the_skos(lexicon, tmp_path):
    export_lexicon(lexicon, tmp_path / "a.ttl", base="https://example.org/t/")
    graph, teacher = rdflib.Graph().parse(tmp_path / "a.ttl"), rdflib.URIRef("https://example.org/t/007")
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == 6
    assert {(str(x), x.language) for x in graph.objects(teacher, SKOS.prefLabel)} == {("teacher", "en"), ("教師", "zh")}
    assert str(graph.value(teacher, SKOS.broader)) == "https://example.org/t/person"


def test_reviewed_only_leaves_no_dangling_parent(lexicon, tmp_path):
    done = export_lexicon(lexicon, tmp_path / "a.xml", reviewed=True)
    assert (
        done == 2 and done.left_out["links to a parent that is not written, whose child is now under a higher ancestor"]
    )
    import_file(copy := Lexicon(None), tmp_path / "a.xml")
    assert {sense.id: sense.parents for sense in copy} == {"person": (), "a <b> & c": ("person",)}
    assert not import_file(lexicon, tmp_path / "a.xml").changes  # that move was the export's, not a person's
    lexicon.update("person", status="predicted")
    done = export_lexicon(lexicon, tmp_path / "a.ttl", reviewed=True)
    assert done.left_out["links to a parent that is not written, whose child is now at the top"] == 1
    with pytest.raises(UsageError, match="its own input"):
        export_lexicon(lexicon, lexicon.path, "csv")


def test_babelsememe_joins_a_wordnet(tmp_path):
    (tmp_path / "data.noun").write_text(
        "00000001 03 n 01 person 0 000 | a human\n"
        "00000002 03 n 01 worker 0 001 @ 00000001 n 0000 | one who works\n"
        "00000003 03 n 01 teacher 0 001 @ 00000002 n 0000 | one who teaches\n",
        encoding="utf-8",
    )
    rows = "wn:00000001n\tbn:1n\t={human|人}\t\nwn:00000003n\tbn:3n\t={a|甲}\t\nwn:00000003n\tbn:3n\t={b|乙}\t\n"
    lexicon, _ = imported(tmp_path / "synsets.txt", rows, wordnet=tmp_path)
    (teacher,) = lexicon.senses("teacher")
    assert (teacher.id, teacher.kdml, teacher.parents) == ("00000003-n", "{a|甲};{b|乙}", ("00000001-n",))


def test_a_sheet_corrected_in_excel_updates_its_entries(lexicon, tmp_path):
    export_lexicon(lexicon, path := tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(path)
    names = [cell.value for cell in book.active[1]]
    cells = {row[0].value: dict(zip(names, row, strict=True)) for row in book.active.iter_rows(min_row=2)}
    cells["007"]["id"].value = 7
    cells["007"]["kdml"].value, cells["007"]["status"].value = "{human|人}", "Accepted"
    cells["school"]["status"].value = "accepted"
    cells["pupil"]["parent_words"].value = "teacher"
    cells["person"]["word"].value = "individual"
    book.save(path)
    untouched = lexicon.update("run", kdml="{walk|走}")  # in the lexicon, after the export

    outcome = import_file(lexicon, path)
    assert (outcome.added, outcome.updated, outcome.errors) == (0, 4, 0)
    assert (lexicon["007"].kdml, lexicon["007"].status, lexicon["007"].parents) == ("{human|人}", "edited", ("person",))
    assert (lexicon["school"].status, lexicon["pupil"].parents, lexicon["run"]) == ("accepted", ("007",), untouched)
    again = import_file(lexicon, path)
    assert (again.updated, again.errors) == (0, 0)


@pytest.mark.parametrize("change", [{"kdml": "{jump|跳}"}, {"status": "accepted"}, {"status": "rejected"}])
def test_a_sheet_does_not_overwrite_a_later_decision(lexicon, tmp_path, change):
    export_lexicon(lexicon, path := tmp_path / "a.csv")
    write_rows(path, [row.values | change for row in read_rows(path) if row.values["id"] == "run"])
    theirs = lexicon.update("run", kdml="{walk|走}")
    outcome = import_file(lexicon, path)
    assert "line 2" in outcome.messages[0] and "also changed in the lexicon" in outcome.messages[0]
    assert lexicon["run"] == theirs


def test_a_sheet_changes_only_the_own_columns_that_were_touched(lexicon, tmp_path):
    imported(tmp_path / "a.csv", "id,note,source\nrun,check,A\n", lexicon)
    imported(tmp_path / "a.csv", "id,source\nrun,B\n", lexicon)
    imported(tmp_path / "a.csv", "id,note,source,revision\nrun,,A,2\n", lexicon)
    assert lexicon["run"].extra == {"source": "B"}


def test_a_parent_and_its_child_can_be_swapped(lexicon, tmp_path):
    _, outcome = imported(tmp_path / "a.csv", "id,parents,revision\nperson,pupil,1\npupil,,1\n", lexicon)
    assert (outcome.errors, lexicon["person"].parents, lexicon["pupil"].parents) == (0, ("pupil",), ())


def test_old_files_and_model_output_do_not_undo_decisions(lexicon, tmp_path):
    edited = lexicon.update("run", kdml="{walk|走}", parents=["school"])
    assert import_file(lexicon, tmp_path / "seed.jsonl").updated == 0
    imported(tmp_path / "a.csv", "id,kdml,confidence\nrun,{a|甲},0.9\npupil,{a|甲},0.9\n", lexicon)
    assert (lexicon["run"], lexicon["pupil"].kdml, lexicon["pupil"].status) == (edited, "{a|甲}", "predicted")
    imported(tmp_path / "a.csv", "id,kdml\nrun,{b|乙}\n", lexicon)
    assert lexicon["run"].kdml == "{b|乙}"


def test_bad_rows_are_named_and_the_others_saved(lexicon, tmp_path):
    text = "id,word,kdml,parents\nx,ex,{a,\ny,why,{a|甲},person\ny,other,,\nrun,zebra,,\n"
    text += "person,person,,y\nz,zed,,nobody\npupil,pupil,,\n"
    _, outcome = imported(tmp_path / "a.csv", text, lexicon)
    causes = [
        "2: bad KDML",
        "4: line 3 gives other",
        "5: the lexicon has id run",
        "7: the parent",
        "6: person cannot go under why",
    ]
    assert all(f"line {cause}" in message for cause, message in zip(causes, outcome.messages, strict=True))
    assert (lexicon["y"].status, lexicon["y"].parents, lexicon["person"].parents) == ("accepted", ("person",), ())


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.xml", "<LexicalResource><b></a>", "not well-formed"),
        ("a.xml", "<html/>", "root element is html"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entity"),
        ("a.ttl", "not turtle", "not Turtle"),
        ("a.csv", "name,note\na,b\n", "needs a word or id column"),
    ],
)
def test_a_bad_file_makes_no_lexicon(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(DataError, match=message):
        import_file(tmp_path / "new.db", tmp_path / name)
    assert not (tmp_path / "new.db").exists()
