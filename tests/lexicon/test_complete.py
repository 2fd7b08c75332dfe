"""`grow --complete` adds the classes that a glossary lacks."""

import pytest

from lexarbor.lexicon import Lexicon, grow

GLOSSARY = """word,definition
heron,a wading bird with long legs
owl,a bird that hunts at night
penguin,a flightless bird of the Antarctic
"""


@pytest.fixture
def birds(tmp_path):
    (path := tmp_path / "birds.csv").write_text(GLOSSARY, encoding="utf-8")
    return path


@pytest.mark.parametrize("grown_before", [False, True])
def test_a_missing_class_is_added_once_and_waits_for_review(birds, grown_before):
    lexicon = Lexicon(None)
    if grown_before:
        grow(lexicon, birds)
    grow(lexicon, birds, complete=True)
    bird = lexicon.entry("bird")
    assert (bird.status, bird.text_by, bird.extra) == ("predicted", "model", {"proposed": True}) and bird.kdml
    assert {sense.name for sense in lexicon if sense.parents == (bird.id,)} == {"heron", "owl", "penguin"}
    changes = lexicon.changes
    assert (grow(lexicon, birds, complete=True).added, lexicon.changes) == (0, changes)


def test_a_rejected_class_is_not_proposed_again(birds):
    grow(lexicon := Lexicon(None), birds, complete=True)
    rejected = lexicon.reject(lexicon.entry("bird").id)
    grow(lexicon, birds, complete=True)
    assert [sense for sense in lexicon if sense.name == "bird"] == [rejected]


def test_no_class_is_added_for_reviewed_entries_or_in_a_dry_run(birds):
    grow(lexicon := Lexicon(None), birds)
    assert grow(lexicon, complete=True, dry_run=True).changes and len(lexicon) == 3
    for sense in list(lexicon):
        lexicon.accept(sense.id)
    grow(lexicon, complete=True)
    assert len(lexicon) == 3
