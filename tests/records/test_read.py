import datetime
import gzip
import lzma

import openpyxl
import pytest

from lexarbor.errors import DataError, UsageError
from lexarbor.records import read_lines, read_rows

CLEAN = [("007", "teaches, at a school"), ("NA", "在学校教书的人")]


def pairs(path, **options):
    return [(row.text("id"), row.require("definition")) for row in read_rows(path, ["definition"], ["id"], **options)]


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def workbook(folder, *sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    return book, folder / "book.xlsx"


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.csv", 'id,definition\n007,"teaches, at a school"\nNA,在学校教书的人\n'),
        ("a.CSV", '\ufeff ID ,Definition\r\n007,"teaches, at a school"\r\n\r\n,\r\nNA,在学校教书的人'),
        ("a.csv", "sep=;\rid;definition\r007;teaches, at a school\rNA;在学校教书的人\r"),
        ("a.csv", "Definition;;\n;;\nid;definition;\n007;teaches,\xa0at a school;\nNA;在学校教书的人;\n"),
        ("a.csv", 'id, definition\n007, "teaches, at a school"\nNA, 在学校教书的人\n'),
        ("a.csv", "id\tdefinition\n007\tteaches, at a school\nNA\t在学校教书的人\n"),
        ("a.tsv", 'Our "glossary\nid\tdefinition\tnote\n007\t"teaches, at a school"\nNA\t在学校教书的人\n'),
        ("a.txt", "id\tdefinition\n007\tteaches, at a school\nNA\t在学校教书的人\n"),
        ("a.jsonl", '{"ID":"007","definition":"teaches, at a school"}\n\n{"id":"NA","Definition":"在学校教书的人"}'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text):
    assert pairs(saved(tmp_path, name, text)) == CLEAN


def test_another_encoding_is_an_error_that_names_line_and_option(tmp_path):
    path = saved(tmp_path, "a.csv", "id,definition\n" + "1,plain\n" * 5000 + "2,教书的人\n", "gb18030")
    with pytest.raises(DataError, match=r"a\.csv, line 5002: not UTF-8.*--encoding gb18030"):
        pairs(path)
    assert pairs(path, encoding="gb18030")[-1] == ("2", "教书的人")
    with pytest.raises(DataError, match="utf-16"):
        pairs(saved(tmp_path, "b.txt", "a definition\n", "utf-16-le"))
    with pytest.raises(UsageError, match="no such encoding"):
        pairs(path, encoding="klingon")


@pytest.mark.parametrize("module, suffix", [(gzip, "gz"), (lzma, "xz")])
def test_compressed_lines(tmp_path, module, suffix):
    path = tmp_path / f"a.{suffix}"
    path.write_bytes(packed := module.compress("一\r\n\nb\u2028c\n".encode()))
    assert list(read_lines(path)) == ["一", "", "b\u2028c"]
    path.write_bytes(packed[:-9])
    with pytest.raises(DataError, match="cannot be read"):
        list(read_lines(path))


def test_a_stray_quote_spoils_only_its_own_row(tmp_path):
    path = saved(tmp_path, "a.csv", 'id,definition\n1,"two\nlines"\n2,"open\n3,fine\n4,"a, b"\n5,a,b\n6\n')
    rows = list(read_rows(path, ["definition"]))
    assert [(row.line, bool(row.problem)) for row in rows] == [
        (2, False), (4, True), (5, False), (6, False), (7, True), (8, False)
    ]  # fmt: skip
    assert rows[4].values == {"id": "5", "definition": "a", "column_3": "b"}
    with pytest.raises(DataError, match="line 7: 3 cells under a header of 2"):
        rows[4].text("definition")
    with pytest.raises(DataError, match="line 8: no definition"):
        rows[5].require("definition")


def test_unquoted_tsv_and_one_column_keep_their_text(tmp_path):
    assert pairs(saved(tmp_path, "a.tsv", 'id\tdefinition\n1\t"big" dog\n2\t"open\n3\tc\n')) == [
        ("1", '"big" dog'), ("2", '"open'), ("3", "c")
    ]  # fmt: skip
    assert pairs(saved(tmp_path, "a.csv", "definition\na, b; c\n")) == [("", "a, b; c")]
    assert pairs(saved(tmp_path, "a.txt", 'a, "b"\n\nnull\n')) == [("", 'a, "b"'), ("", "null")]


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.csv", "Title\nword,note\na,b\n", "line 2: the header has no column named 'definition'.*word, note"),
        ("a.csv", "", "is empty"),
        ("a.csv", "definition,Definition\na,b\n", "two columns are named"),
        ("a.xlsx", "definition\n", "not a workbook"),
        ("a.jsonl", "[1]", "line 1: not a JSON object"),
        ("a.jsonl", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"definition": {"a": 1}}', "should be text"),
        ("a.jsonl", '{"definition": NaN}', "no definition"),
        ("a.jsonl", '{"definition": "\\ud800"}', "half of a Unicode"),
        ("a.txt", "a" * 1_000_001, "longer than 1,000,000"),
    ],
    ids=range(10),
)
def test_bad_files_name_their_cause(tmp_path, name, text, message):
    with pytest.raises(DataError, match=message):
        pairs(saved(tmp_path, name, text))


def test_list_cells(tmp_path):
    cells = ['"a|甲 \\"New York|纽约\\" ~"', '["a|甲", "\\"New York|纽约\\"", "~"]']
    path = saved(tmp_path, "a.jsonl", "\n".join(f'{{"sememes": {cell}}}' for cell in cells))
    assert [row.items("sememes") for row in read_rows(path)] == [["a|甲", '"New York|纽约"', "~"]] * 2


def test_a_real_workbook(tmp_path):
    table = [[], [None, "My glossary"], [], [None, "ID", "Definition"], [None, 7, "a"], [None, None, True]]
    table += [[], [None, 1.5, datetime.date(2020, 1, 2)], [None, "007", "#NAME?"]]
    book, path = workbook(tmp_path, [["Read me"]], table, [], [["definition"], ["hidden"]], [["definition"], ["more"]])
    book.worksheets[1].merge_cells("B5:B6")
    book.worksheets[3].sheet_state = "hidden"
    book.save(path)
    rows = list(read_rows(path, ["definition"], ["id"]))
    assert [(row.line, *row.values.values()) for row in rows] == [
        (5, "7", "a"), (6, "7", "TRUE"), (8, "1.5", "2020-01-02"), (9, "007", "#NAME?"), (2, "more")
    ]  # fmt: skip
    with pytest.raises(DataError, match=r"sheet 'Sheet1', line 9: definition holds the spreadsheet error #NAME\?"):
        rows[3].require("definition")


def test_a_header_with_a_remark_is_a_candidate(tmp_path):
    assert pairs(saved(tmp_path, "a.csv", "id,Definition (EN)\n1,a pet\n")) == [("1", "a pet")]
    assert pairs(saved(tmp_path, "a.csv", "id,Definition (EN),definition\n1,old,a pet\n")) == [("1", "a pet")]
    with pytest.raises(DataError, match=r"'Description' and 'Definition \(EN\)' could each be"):
        pairs(saved(tmp_path, "a.csv", "Description,Definition (EN)\nchecked,a pet\n"))
