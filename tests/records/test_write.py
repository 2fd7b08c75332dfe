import csv
import json
import os

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError, UsageError
from lexarbor.records import process_rows, read_rows, write_rows

TEXT = st.lists(st.sampled_from([*"'=+-@\t\r\n\",; |a1人\x01\u2028", "_x0041_", "null"]), max_size=6).map("".join)


@pytest.mark.parametrize("kind", ["jsonl", "csv", "tsv", "xlsx"])
@given(texts=st.lists(TEXT, min_size=1, max_size=8))
def test_any_text_reads_back_unchanged(tmp_path_factory, kind, texts):
    path = tmp_path_factory.getbasetemp() / f"any.{kind}"
    rows = [{"id": "007", "text": text} for text in texts]
    write_rows(path, rows)
    assert [row.values for row in read_rows(path, ["id", "text"])] == rows


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    row = {"a": "=1+1", "b": "-ness", "c": np.float32(-0.5), "d": True, "e": ["x", "y"], "f": ["x", None], "g": None}
    write_rows(tmp_path / "a.csv", [row])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    cells = list(csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()))[1]
    assert cells == ["'=1+1", "'-ness", "-0.5", "true", "x y", '["x", null]', ""]
    write_rows(tmp_path / "a.xlsx", [row])
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2][:4]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("-ness", "s"), (-0.5, "n"), (True, "b")]


def test_a_cell_too_long_for_excel_is_not_cut(tmp_path):
    with pytest.raises(DataError, match="line 2: a is longer"):
        write_rows(tmp_path / "a.xlsx", [{"a": "x" * 40_000}])
    assert not list(tmp_path.iterdir())


def shout(texts):
    return [DataError("too quiet") if text == "shh" else {"loud": text.upper()} for text in texts]


def run(source, target, work=shout, **options):
    parse = lambda row: row.require("text")  # noqa: E731
    return process_rows(source, target, parse, lambda: work, adds=["loud"], required=["text"], **options)


def test_rows_keep_their_place_and_columns(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("Note,text,loud\nx,a,gold\ny,,\nz,shh,\nw,b,\n", encoding="utf-8")
    summary = run(source, tmp_path / "out.tsv", chunk_rows=2)
    assert (summary.rows, summary.errors) == (4, 2)
    assert (tmp_path / "out.tsv").read_text(encoding="utf-8").splitlines() == [
        "Note\ttext\tinput_loud\tloud\terror",
        "x\ta\tgold\tA\t",
        f"y\t\t\t\t{source}, line 3: no text",
        f"z\tshh\t\t\t{source}, line 4: too quiet",
        "w\tb\t\tB\t",
    ]


def test_a_key_of_the_last_row_gets_a_column_and_json_types_are_kept(tmp_path):
    source = tmp_path / "in.jsonl"
    source.write_text('{"text": "a", "n": 1}\n{"text": "b", "late": {"k": [1]}}\n', encoding="utf-8")
    run(source, tmp_path / "out.csv", chunk_rows=1)
    assert read_rows(tmp_path / "out.csv").columns == ["text", "n", "late", "loud"]
    run(source, tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert json.loads(lines[1]) == {"text": "b", "late": {"k": [1]}, "loud": "B"}


def test_an_interrupted_run_leaves_the_old_output(tmp_path):
    def interrupt(texts):
        if texts == ["b"]:
            raise KeyboardInterrupt
        return shout(texts)

    (tmp_path / "in.txt").write_text("a\nb\n", encoding="utf-8")
    (tmp_path / "out.csv").write_text("old", encoding="utf-8")
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "in.txt", tmp_path / "out.csv", interrupt, chunk_rows=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "out.csv"]
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == "old"


def test_an_output_never_replaces_an_input(tmp_path):
    source, other = tmp_path / "in.csv", tmp_path / "known.csv"
    for path in (source, other):
        path.write_text("text\na\n", encoding="utf-8")
    os.link(source, tmp_path / "alias.csv")
    for target in (source, tmp_path / "alias.csv", other):
        with pytest.raises(UsageError, match="its own input"):
            run(source, target, also_reads=[other])
        assert target.read_text(encoding="utf-8") == "text\na\n"
