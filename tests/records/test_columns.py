"""Column names, and each input's own encoding."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError, UsageError
from lexarbor.records import InputFile, read_rows

PREDICT, BUILD, IMPORT = (["definition"], ["word", "pos"]), (["term"], ["definition"]), ([], ["word", "definition"])


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def values(path, columns=PREDICT):
    return [row.values for row in read_rows(path, *columns)]


@pytest.mark.parametrize(
    "header", ["Term,Part of speech,Meaning", "词语,词性,释义", "術語,詞性,定義", "Begriff,Wortart,Bedeutung"]
)
def test_usual_names_are_read_and_kept(tmp_path, header):
    record = dict(zip(header.split(","), ["kettle", "n", "a pot"], strict=True))
    for path in saved(tmp_path, "a.csv", f"{header}\nkettle,n,a pot\n"), saved(tmp_path, "a.jsonl", json.dumps(record)):
        (row,) = read_rows(path, *PREDICT)
        assert row.values == {"word": "kettle", "pos": "n", "definition": "a pot"} and row.as_given == record
        assert values(path, BUILD)[0]["term"] == "kettle"


def test_the_standard_name_wins(tmp_path, caplog):
    path = saved(tmp_path, "a.csv", "gloss,term,Definition,lemma,word,meaning\n1,2,3,4,5,6\n")
    assert values(path) == [{"gloss": "1", "term": "2", "definition": "3", "lemma": "4", "word": "5", "meaning": "6"}]
    assert not caplog.text


@pytest.mark.parametrize("name, text", [("a.csv", "{},{},{}\n1,2,3\n1,2,3"), ("a.jsonl", '{{"{}":1,"{}":2,"{}":3}}\n')])
def test_two_candidates(tmp_path, caplog, name, text):
    with pytest.raises(DataError, match=r"line 1: 'Gloss' and 'Meaning' could .* --column definition=Gloss"):
        [
            row.text("definition")
            for row in read_rows(saved(tmp_path, name, text.format("Gloss", "Meaning", "x")), *PREDICT)
        ]
    assert values(InputFile(tmp_path / name, columns={"definition": "meaning"}))[0]["definition"] in (2, "2")
    assert list(values(saved(tmp_path, name, text.format("Term", "Lemma", "Gloss")))[0]) == [
        "Term",
        "Lemma",
        "definition",
    ]
    assert caplog.text.count("'Term' and 'Lemma' could each be the word, so neither is read") == 1


def test_a_named_header_comes_first(tmp_path):
    path = saved(tmp_path, "a.csv", "definition,Erklärung,term\nold,new,a\n")
    (row,) = read_rows(InputFile(path, columns={"definition": "erklärung", "word": ""}), *PREDICT)
    assert (row.text("definition"), row.text("word")) == ("new", "")
    assert row.as_given == {"definition": "old", "Erklärung": "new", "term": "a"}
    for columns in {"definition": "Typo"}, {"word": "Typo"}:
        with pytest.raises(DataError, match="no column named 'Typo'"):
            values(InputFile(path, columns=columns))
    with pytest.raises(UsageError, match=r"--column defn: .* are definition, word, pos"):
        values(InputFile(path, columns={"defn": "Erklärung"}))
    assert values(InputFile(path, columns={"definition": "Other"}, shared=True))[0]["definition"] == "old"


@pytest.mark.parametrize(
    "name, text, terms",
    [
        ("a.txt", "Term\ndog\nanimal\n", "dog animal"),
        ("a.txt", "\n词语\n狗\n", "狗"),
        ("a.txt", "dog\nword\nterm\ndefinition\n", "dog word term definition"),
        ("a.txt", "dog\nword\tnote\n", "dog word note"),
        ("a.txt", "definition\ndog\n", "definition dog"),
        ("a.txt", "dog\nword\t\ncat\n", "dog word cat"),
        ("a.csv", "Word\ndog\nterm\ncat\n", "dog term cat"),
        ("a.csv", "Word\nterm\ncat\n", "term cat"),
        ("a.csv", "term,note\ndog,x\nword,meaning\n", "dog word"),
        ("a.csv", "Word,Meaning\ndog,x\nterm,definition\n", "dog term"),
        ("a.csv", "Terms\nWord,Meaning\ndog,x\n", "dog"),
        ("a.csv", "Terms\n\nterm\ndog\n", "dog"),
        ("a.csv", "My list\n\n术语\ndog\n", "dog"),
        ("a.csv", "词语,释义\nterm,definition\ndog,x\n", "dog"),
        ("a.csv", "Terms\nexported on Monday\nterm,note\ndog,x\n", "dog"),
        ("a.csv", "词汇\n2024年\n术语,释义\n狗,x\n", "狗"),
        ("a.csv", "Terms,Pets\nAuthor,Ann\nWord,Meaning,Note\ndog,x,y\n", "dog"),
        ("a.csv", "Terms,Pets\n\nterm\ndog\n", "dog"),
        ("a.csv", "Word,Meaning\ndog,x\n\nterm,note\ncat,y\n", "dog term cat"),
        ("a.csv", "Word,Meaning\ndog,x\n\nterm,definition\ncat,y\n", "dog term cat"),
    ],
)
def test_a_row_is_not_taken_for_the_header(tmp_path, name, text, terms):
    assert [
        word for row in read_rows(saved(tmp_path, name, text), *BUILD) for word in row.text("term").split()
    ] == terms.split()


@pytest.mark.parametrize(
    "text", ["dog\nword\ncat\n", "dog\ncat\nterm\nfish\n", "dog,an animal\nword,a unit\n", "a,b\nc,d\nword,meaning\n"]
)
def test_a_table_with_no_header_loses_no_rows(tmp_path, text):
    with pytest.raises(DataError, match="could be the header or a row"):
        values(saved(tmp_path, "a.csv", text), BUILD)


@pytest.mark.parametrize(
    "text, warning",
    [
        ("Terms,Pets\nAuthor,Ann\nterm,note\ndog,x\n", "line 1 is read as the header, and line 3 as a row"),
        ("Word,Note\ndog,x\n\nterm,y\ncat,z\n", "line 4 is read as the header, and what is above it as a title"),
    ],
)
def test_a_choice_between_two_headers_is_told(tmp_path, caplog, text, warning):
    values(saved(tmp_path, "a.csv", text), BUILD)
    assert warning in caplog.text


NAMES = st.sampled_from(["word", "term", "definition", "meaning", "释义", "lemma", "dog"])


@given(st.sampled_from(["term", "Word", "词语"]), st.lists(NAMES, max_size=6), st.sampled_from([BUILD, IMPORT]))
def test_a_list_under_a_header_is_read_whole(tmp_path_factory, header, terms, columns):
    path = saved(tmp_path_factory.getbasetemp(), "list.csv", "\n".join([header, *terms]))
    assert [next(iter(row.values())) for row in values(path, columns)] == terms


def test_options_reach_the_file_that_they_name(cli, tmp_path):
    saved(tmp_path, "edges.csv", "下位词,上位词\n苹果,水果\n狗,动物\n")
    saved(tmp_path, "new terms.csv", "新词\n香蕉\n", "gb18030")
    attach = ["hierarchy", "attach", "--taxonomy", "edges.csv", "--input", "new terms.csv", "--column", "term=新词"]
    assert '--encoding "new terms.csv=gb18030"' in cli(*attach, cwd=tmp_path).stderr
    row = json.loads(cli(*attach, "--encoding", f"{tmp_path / 'new terms.csv'}=gb18030", cwd=tmp_path).stdout)
    assert (row["新词"], row["parent"]) == ("香蕉", "水果")
    assert cli(*attach, "--encoding", "edges.csv=utf-8", "--encoding", "gbk", cwd=tmp_path).returncode == 0
    refused = cli(*attach, "--encoding", "other.csv=gbk", cwd=tmp_path)
    assert refused.returncode == 2 and "other.csv is not one of this command's inputs" in refused.stderr


def test_predict_and_grow_take_other_headers(cli, tmp_path):
    path = saved(tmp_path, "a.csv", "Term,Erklärung\nkettle,a pot for boiling water\n")
    options = ["--input", path, "--column", "definition=Erklärung", "--output"]
    assert cli("sememes", "predict", *options, tmp_path / "out.tsv").returncode == 0
    assert (tmp_path / "out.tsv").read_text("utf-8").splitlines()[0] == "Term\tErklärung\tkdml\tconfidence"
    assert cli("grow", *options, tmp_path / "a.db").returncode == 0
    assert "a pot for boiling water" in cli("lexicon", "show", tmp_path / "a.db", "kettle").stdout
