"""Model folders of format 1 keep opening, and keep their answers. The fixtures' weights are random."""

import shutil
from pathlib import Path

import pytest

from lexarbor.errors import DataError
from lexarbor.hierarchy import Term, attach, build, load, score

FOLDER = Path(__file__).parent / "fixtures" / "format-1"
FEP = Term("fep", "dax wug")


@pytest.mark.parametrize(
    ("name", "scores", "parents", "place"),
    [
        ("neural", [0.778, 0.299, 0.771], ["fep", "wug", "dax", "toma", "toma"], ("wug", 0.798)),
        ("projection", [0.992, 0.720, 0.435], ["blick", "dax", "blick", "blick", "blick"], ("blick", 0.632)),
    ],
)
def test_folder_gives_its_known_answers(name, scores, parents, place):
    scorer = load(FOLDER / name)
    assert score([("dax", "blick"), (FEP, "zorb"), ("toma", "wug")], scorer=scorer) == pytest.approx(scores, abs=2e-3)
    built = build(["blick", "dax", "wug", FEP, "zorb", "toma"], tree=True, scorer=scorer)
    assert [edge.parent.name for edge in built.edges] == parents
    (found,) = attach(["toma"], [("dax", "blick"), ("wug", "blick")], scorer=scorer)
    assert (found.parent.name, found.score) == (place[0], pytest.approx(place[1], abs=2e-3))


@pytest.mark.parametrize("name", ["heads.npz", "en.npz", "en.guesses.npz", "en.onnx", "en.json"])
def test_truncated_file_is_named(name, tmp_path):
    folder = shutil.copytree(FOLDER / "neural", tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(DataError, match=name):
        score([("dax", "blick")], scorer=load(folder))
