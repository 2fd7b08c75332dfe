"""Model folders that a release wrote."""

import json
import shutil
from pathlib import Path

import pytest

from lexarbor import sememes
from lexarbor.errors import DataError

FORMAT_1 = Path(__file__).parent / "fixtures/format-1"


def test_a_model_of_format_1_opens_and_answers_as_it_did():
    (found,) = sememes.load(FORMAT_1).predict([sememes.Entry("a small machine that cooks")])
    assert found.kdml == "{machine|机器:{cook|烹调:agent={~}}}"
    assert found.confidence == pytest.approx(0.987, abs=0.01)


def test_a_newer_format_is_refused(tmp_path):
    config = shutil.copytree(FORMAT_1, tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"format": 3}))
    with pytest.raises(DataError, match="upgrade lexarbor"):
        sememes.load(config.parent)


@pytest.mark.parametrize("name", ["reader.onnx", "decoder.onnx", "tokenizer.json", "network.json"])
def test_a_damaged_file_is_named(tmp_path, name):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    (folder / "en" / name).write_bytes((FORMAT_1 / "en" / name).read_bytes()[:100])
    with pytest.raises(DataError, match=name):
        sememes.load(folder).predict([sememes.Entry("a small machine")])
