import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.batching import equal_length_batches
from lexarbor.errors import DataError
from lexarbor.models import find_model, load_graph, read_config
from lexarbor.text import normalized, script_of
from lexarbor.wordnet import read_wordnet, synset_id


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("a café", "en"),
        ("a dumpling called 饺子 in the north", "en"),
        ("the angle θ", "en"),
        ("一种DNA病毒", "zh"),
        ("ａ ｂｏａｔ", "en"),
    ],
)
def test_language_is_that_of_most_words(text, language):
    assert script_of(text) == language


def test_simplified_text_is_unchanged():
    assert normalized("什么著名的 DNA test", "zh") == "什么著名的DNA test"


@given(st.lists(st.integers(1, 40), max_size=80))
def test_batches_cover_each_row_once_with_one_length(lengths):
    batches = equal_length_batches(lengths, 30)
    assert sorted(row for batch in batches for row in batch) == list(range(len(lengths)))
    assert all(len({lengths[row] for row in batch}) == 1 for batch in batches)


def test_synset_ids():
    assert [synset_id(text) for text in ("wn:02084071n", " 00001740-s ")] == ["02084071-n", "00001740-a"]
    with pytest.raises(DataError, match="not a synset id"):
        synset_id("dog")


def test_a_damaged_wordnet_line_is_named(tmp_path):
    (tmp_path / "data.noun").write_bytes(b"00000001 03 n 01 a 0 000 | x\r\n00000002 03 n\r\n")
    with pytest.raises(DataError, match="line 2"):
        read_wordnet(tmp_path)


@pytest.mark.parametrize(
    ("config", "cause"),
    [([], "not a lexarbor model"), ({"kind": "x", "format": 1}, "holds a x"), ({"kind": "k", "format": 99}, "upgrade")],
)
def test_a_wrong_model_folder_is_refused(tmp_path, config, cause):
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(DataError, match=cause):
        read_config(tmp_path, "k")


def test_missing_and_damaged_models_are_named(tmp_path):
    with pytest.raises(DataError, match="no such model folder"):
        find_model(str(tmp_path / "none"), "k")
    (tmp_path / "x.onnx").write_text("text")
    with pytest.raises(DataError, match=r"x\.onnx"):
        load_graph(tmp_path / "x.onnx")
