import pytest

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.lexicon import import_file


def test_babelsememe_is_not_joined_to_another_build_of_wordnet(tmp_path):
    # The first offset is there by chance, and belongs to another synset.
    (tmp_path / "data.noun").write_text("00000001 03 n 01 stone 0 000 | a piece of rock\n", encoding="utf-8")
    known = tmp_path / "synsets.txt"
    known.write_text("wn:00000001n\tbn:1n\t={human|人}\nwn:00000003n\tbn:3n\t={tree|树}\n", encoding="utf-8")
    message = r"line 2: the wordnet has no synset 00000003-n.*WordNet 3\.0"
    with pytest.raises(DataError, match=message):
        import_file(tmp_path / "a.db", known, "babelsememe", wordnet=tmp_path)
    with pytest.raises(DataError, match=message):
        sememes.annotate(tmp_path, known, tmp_path / "trees.csv")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data.noun", "synsets.txt"]
