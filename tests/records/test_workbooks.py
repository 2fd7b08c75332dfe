"""Workbooks. LibreOffice wrote the files in `libreoffice/`, all from one; `stray.*` add an x at IV65536."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError
from lexarbor.records import InputFile, read_rows
from lexarbor.records.sheets import xlsx

SAVED = Path(__file__).with_name("libreoffice")
ROWS = [
    ["007", "bank", "the side of a river", "7"],
    ["008", "bank", 'a firm that keeps money, "safely"', "1.5"],
    ["009", "水壶", "烧水用的器具", "2020-01-02"],
    ["010", "null", "two  spaces\nand a line", "TRUE"],
    ["011", "same", "same", "same"],
    ["012", "noon", "midday", "12:30:00"],
    ["013", "broken", "#DIV/0!", "2"],
]
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (400_000_000, 400_000_000))
from lexarbor import DataError
from lexarbor.records import read_rows
try:
    print([row.text("word") for row in read_rows(sys.argv[1], ["word", "definition"])])
except DataError as error:
    print(error)
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")


def glossary(path):
    return list(read_rows(path, ["word", "definition"], ["id"]))


def capped(path):
    # openpyxl imports numpy, whose threads reserve address space.
    options = {"capture_output": True, "encoding": "utf-8", "env": os.environ | {"OPENBLAS_NUM_THREADS": "1"}}
    result = subprocess.run([sys.executable, "-X", "utf8", "-c", CAPPED, path], timeout=60, check=True, **options)
    return result.stdout + result.stderr


def book(path, **sheets):
    made = openpyxl.Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    made.save(path)
    return path


def ods(path, rows):
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    top = f"<table:table-row>{cell('word')}{cell('definition')}</table:table-row>"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        table = f'<table:table table:name="S">{top}{rows}</table:table>'
        archive.writestr("content.xml", f"<office:document-content {names}>{table}</office:document-content>")
    return path


def cell(text, columns=1):
    return f'<table:table-cell table:number-columns-repeated="{columns}"><text:p>{text}</text:p></table:table-cell>'


def repeated(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


@pytest.mark.parametrize(
    "name", ["glossary.xlsx", "glossary.xlsm", "glossary.xls", "glossary.ods", "stray.xlsx", "stray.xls", "stray.ods"]
)
def test_workbooks_that_libreoffice_saved(name, caplog):
    rows = glossary(SAVED / name)
    assert [list(row.values.values()) for row in rows] == ROWS
    assert [row.line for row in rows] == [4, 5, 6, 8, 9, 10, 11]
    assert list(rows[0].as_given) == ["id", "Term", "Meaning", "Note"]
    assert [row.problem for row in rows] == [None] * 6 + ["definition holds the spreadsheet error #DIV/0!"]
    assert "Meaning, Note): 'Read me'" in caplog.text and "hidden: 'Old'" in caplog.text
    assert ("skipped: IV65536" in caplog.text) == name.startswith("stray")


@pytest.mark.parametrize("name, encoding", [("glossary.csv", None), ("glossary.txt", "utf-16")])
def test_text_that_libreoffice_saved(name, encoding):
    found = [
        [row.values[c] for c in ("id", "word", "definition")] for row in glossary(InputFile(SAVED / name, encoding))
    ]
    assert found == [[id, "" if id == "008" else word, text] for id, word, text, _ in ROWS]  # text has no merged cells


def test_every_sheet_is_read_or_named(tmp_path, caplog):
    path = book(
        tmp_path / "a.xlsx",
        Notes=[["Field", "Description"], ["word", "the headword"]],
        A=[["word", "definition"], ["a", "first"]],
        B=[["Definition", "Word"], ["second", "b"]],
        C=[["Vokabel", "Erklärung"], ["c", "third"]],
        Empty=[],
    )
    assert [row.text("definition") for row in read_rows(path, ["definition"], ["word"])] == ["first", "second"]
    assert "all are read: 'A', 'B'" in caplog.text and caplog.text.rstrip().endswith("definition): 'Notes', 'C'")


@pytest.mark.parametrize("header", [["Term", "Meaning"], ["词语"]])
def test_a_sheet_that_explains_the_columns_is_no_table(tmp_path, caplog, header):
    notes = [["Column", "What it holds"], ["Term", "the headword"], ["Note", "anything"]]
    path = book(tmp_path / "a.xlsx", Notes=notes, A=[header, ["dog"]])
    assert [row.text("term") for row in read_rows(path, ["term"], ["definition"])] == ["dog"]
    assert "): 'Notes'" in caplog.text


LOG = [["Date", "Term", "Description"], ["2024-01-01", "puppy", "Fixed a typo"]]


@pytest.mark.parametrize(
    "sheets",
    [
        {"Versions": LOG, "Glossary": [["term", "definition"], ["dog", "a pet"]]},
        {"Glossary": [["Term", "Meaning"], ["dog", "a pet"]], "Versions": LOG},
        {"Change log": LOG, "Glossary": [["Term", "Meaning"], ["dog", "a pet"]]},
        {"术语表": [["术语"], ["dog"]], "Read me": [["Term", "Meaning"], ["draft", "not reviewed yet"]]},
    ],
)
def test_a_log_with_usual_column_names_is_no_glossary(tmp_path, caplog, sheets):
    assert [row.text("term") for row in read_rows(book(tmp_path / "a.xlsx", **sheets), ["term"], ["definition"])] == [
        "dog"
    ]
    assert any(repr(name) in caplog.text for name in ("Versions", "Change log", "Read me"))


def test_sheets_with_the_same_usual_names_are_all_read(tmp_path):
    path = book(
        tmp_path / "a.xlsx", A=[["词语", "释义"], ["a", "first"]], B=[["释义", "词语", "页"], ["second", "b", "7"]]
    )
    assert [row.text("word") for row in read_rows(path, ["word", "definition"])] == ["a", "b"]


def test_a_sheet_of_notes_is_no_table_where_no_column_is_required(tmp_path):
    path = book(tmp_path / "a.xlsx", A=[["id", "word"], ["1", "a"]], Notes=[["Exported"], ["on Monday"]])
    assert [row.values for row in read_rows(path, (), ["id", "word"])] == [{"id": "1", "word": "a"}]


@linux
@pytest.mark.parametrize("place", ["CQ1048576", "XFD1048576", "XFD1", "XFD2"])
def test_a_far_cell_costs_no_memory(tmp_path, place):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as made:
        sheet = made.add_worksheet()
        for line, cells in enumerate([["word", "definition"], *[["puppy", "a young dog"]] * 2000]):
            sheet.write_row(line, 0, cells)
        sheet.write(place, "x")
    assert capped(path).startswith(str(["puppy"] * 2000))


@linux
@pytest.mark.parametrize("name", ["stray.xls", "stray.ods"])
def test_a_far_cell_in_the_other_formats(name):
    assert capped(SAVED / name).count("definition holds the spreadsheet error") == 1  # of the last row, so all are read


def test_a_strict_workbook_with_a_far_cell_is_not_called_empty(tmp_path):
    with zipfile.ZipFile(SAVED / "stray.xlsx") as saved, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as strict:
        for name in saved.namelist():
            pattern = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006/"
            strict.writestr(name, re.sub(pattern, rb"purl.oclc.org/ooxml/\1/", saved.read(name)))
    with pytest.raises(DataError, match="Strict Open XML"):
        glossary(tmp_path / "a.xlsx")


@linux
def test_repeats_in_an_ods(tmp_path):
    blank = repeated('<table:table-cell table:number-columns-repeated="16384"/>', 1_048_000)
    path = ods(tmp_path / "a.ods", repeated(cell("a", 2), 3) + blank + repeated(cell("b", 2)))
    assert capped(path) == "['a', 'a', 'a', 'b']\n"
    assert "cell A2 of sheet 'S' is repeated over 1,000,000 rows" in capped(ods(path, repeated(cell("a", 999), 10**6)))
    spaces = cell('<text:s text:c="9999999999"/>')
    assert "cell B2 of sheet 'S' has over 32,767" in capped(ods(path, repeated(cell("a") + spaces)))


@linux
def test_small_files_that_ask_for_gigabytes(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as made:
        made.add_worksheet().write_column(0, 0, ["x" * 30_000] * 20_000)
    assert "cell A8334 of sheet 'Sheet1' takes the sheet past 250,000,000 characters" in capped(path)
    for name in ("b.xlsx", "b.ods"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("content.xml", b" " * 30_000_000)
        assert "unpacks to 30 MB" in capped(tmp_path / name)


@pytest.mark.parametrize("name", ["glossary.xlsx", "glossary.xls", "glossary.ods"])
def test_a_cut_off_workbook_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes((SAVED / name).read_bytes()[:2500])
    with pytest.raises(DataError, match="not a workbook that can be read"):
        glossary(tmp_path / name)


VALUES = st.text(" ab水\n&<_", min_size=1, max_size=5) | st.integers(-999, 999) | st.booleans() | st.floats(-9, 9)


@given(st.dictionaries(st.tuples(st.integers(0, 20), st.integers(0, 30)), VALUES, min_size=1, max_size=12))
def test_the_two_xlsx_readers_agree(tmp_path_factory, cells):
    with xlsxwriter.Workbook(path := tmp_path_factory.getbasetemp() / "agree.xlsx") as made:
        sheet = made.add_worksheet()
        for (line, column), value in cells.items():
            sheet.write(line, column, value)
    (grid,), (sparse,) = xlsx._read_grids(path), xlsx._read_cells(path)
    assert (list(grid.lines), grid.left) == (sparse.lines, sparse.left)
    assert sum(len(filled) for _, filled in sparse.lines) == len(cells)
