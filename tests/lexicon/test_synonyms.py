from dataclasses import replace

import pytest

from lexarbor import hierarchy
from lexarbor.errors import DataError
from lexarbor.lexicon import Lexicon, Sense, grow


@pytest.fixture
def grown(tmp_path, glossary, write, monkeypatch):
    """The model is made to take "hound" for "dog"."""
    build = hierarchy.build

    def with_synonyms(terms, **options):
        named = {term.name: term for term in terms}
        pairs = [(named["dog"], named["hound"], 0.8)] if {"dog", "hound"} <= named.keys() else []
        return replace(build(terms, **options), synonyms=pairs)

    monkeypatch.setattr(hierarchy, "build", with_synonyms)
    with Lexicon(tmp_path / "terms.db", create=True) as lexicon:
        grow(lexicon, glossary)
        grow(lexicon, write("word,definition\nhound,an animal that barks\n"))
        yield lexicon


def test_a_likely_synonym_waits_until_it_is_kept_apart(grown):
    (hound,) = grown.doubtful("synonyms", 10)
    assert (hound.name, grown.likely_synonym(hound).name) == ("hound", "dog")
    grown.keep_apart(hound.id)
    grow(grown, refresh=True)
    assert grown.doubtful("synonyms", 10) == [] and grown[hound.id].status == "predicted"
    with pytest.raises(DataError, match="hound has no likely synonym"):
        grown.join(hound.id)


def test_a_rejected_entry_is_no_synonym(grown):
    grown.reject(grown.senses("dog")[0].id)
    assert grown.doubtful("synonyms", 10) == []


@pytest.mark.parametrize(
    ("parents", "after"),
    [
        ({"hound": ["animal"], "dog": ["animal"], "beagle": ["hound"]}, {"dog": ("animal",), "beagle": ("dog",)}),
        ({"hound": ["animal"], "dog": ["hound"], "beagle": ["hound", "dog"]}, {"dog": ("animal",), "beagle": ("dog",)}),
        ({"hound": ["animal"], "dog": ["beagle"], "beagle": ["hound"]}, {"dog": ("beagle",), "beagle": ("animal",)}),
    ],
)
def test_joining_moves_words_and_children_and_can_be_undone(parents, after):
    marks = {"hound": {"likely_synonym": "dog", "likely_synonym_score": 0.8}}
    senses = [
        Sense(id, (id,), kdml="{a}", status="accepted", parents=tuple(parents.get(id, ())), extra=marks.get(id, {}))
        for id in ("animal", "dog", "hound", "beagle")
    ]
    with Lexicon(None) as lexicon:
        lexicon.save([(None, sense) for sense in senses], "grow")
        run = lexicon.join("hound")
        assert (lexicon["dog"].words, lexicon["hound"].status) == (("dog", "hound"), "rejected")
        assert {id: lexicon[id].parents for id in after} == after
        lexicon.undo_run(run.number)
        assert [replace(sense, revision=0) for sense in lexicon] == senses
