"""What a table library hands over in the place of text."""

import numpy as np
import pytest

import lexarbor
from lexarbor import DataError, hierarchy, sememes
from lexarbor.hierarchy import Term

NA = type("NAType", (), {"__bool__": lambda _: 1 / 0})()  # like pandas.NA, it has no truth value
MISSING = [None, float("nan"), np.float32("nan"), NA]
missing = pytest.mark.parametrize("value", MISSING, ids=range(4))
not_text = pytest.mark.parametrize("value", [*MISSING, b"a young dog", ["dog"]], ids=range(6))


@not_text
def test_a_required_value_is_an_error_in_its_place(value):
    for call in lexarbor.predict, Term, lambda value: hierarchy.build(["dog", value]):
        with pytest.raises(DataError):
            call(value)
    for first, second in (
        sememes.load().predict([sememes.Entry(value), sememes.Entry("a young dog")]),
        sememes.load().predict([value, "a young dog"]),
        hierarchy.score([(value, "animal"), ("dog", "animal")]),
        hierarchy.attach([value, "puppy"], [("dog", "animal")]),
    ):
        assert isinstance(first, DataError) and not isinstance(second, DataError)


@missing
def test_an_optional_value_is_empty(value):
    assert sememes.Entry("a young dog", value, value, value, value) == sememes.Entry("a young dog")
    assert lexarbor.predict("a young dog", value, value) == lexarbor.predict("a young dog")
    assert Term("dog", value, value) == Term("dog")
    assert hierarchy.Taxonomy([("dog", value), ("dog", "")]).terms == [Term("dog")]


def test_numbers_read_as_in_a_sheet_and_bytes_are_refused():
    assert Term(7.0, id=np.int64(12)) == Term("7", id="12") and sememes.Entry("a number", 1.5).word == "1.5"
    with pytest.raises(DataError, match="has no words"):
        lexarbor.predict(42)
    with pytest.raises(DataError, match="the word should be text, not bytes"):
        lexarbor.predict("a young dog", b"puppy")


@not_text
def test_looking_up_no_word(tmp_path, value):
    with lexarbor.Lexicon(tmp_path / "a.db", create=True) as lexicon:
        for call in lexicon.lookup, lexicon.senses, lexicon.entry, lexicon.nearest, lexicon.links:
            with pytest.raises(DataError, match=r"is missing|should be text"):
                call(value)
        with pytest.raises(DataError, match=r"is missing|should be text"):
            lexicon.similarity("dog", value)
        if not isinstance(value, bytes | list):
            assert lexicon.senses("dog", value) == lexicon.find(text=value, sememe=value) == []
