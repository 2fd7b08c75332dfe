"""lexarbor 0.1.0 grew `fixtures/release-0.1/terms.db` from examples/glossary.csv, and wrote the exports beside it."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import rdflib

from lexarbor.lexicon import Lexicon, export_lexicon

RELEASED = Path(__file__).parent / "fixtures" / "release-0.1"


@pytest.fixture
def terms(tmp_path):
    with Lexicon(shutil.copy(RELEASED / "terms.db", tmp_path)) as lexicon:
        yield lexicon


@pytest.mark.parametrize("name", ["terms.ttl", "terms.nt", "terms.rdf"])
def test_skos_has_every_released_statement(terms, tmp_path, name):
    export_lexicon(terms, tmp_path / name, "skos")
    released = rdflib.Graph().parse(RELEASED / "terms.ttl")
    assert len(released) == 485
    assert set(released) - set(rdflib.Graph().parse(tmp_path / name)) == set()


def stated(element, place=()):
    """Each attribute and text, with the elements that lead to it."""
    place = (*place, element.tag, element.get("id"), element.get("target"))
    found = {(place, *attribute) for attribute in element.items()} | {(place, (element.text or "").strip())}
    return found.union(*(stated(child, place) for child in element))


def test_lmf_has_every_released_element_and_attribute(terms, tmp_path):
    export_lexicon(terms, tmp_path / "terms.xml", "lmf")
    released, written = (ElementTree.parse(folder / "terms.xml").getroot() for folder in (RELEASED, tmp_path))
    assert len(released.findall("Lexicon/Synset")) == 40
    assert stated(released) - stated(written) == set()
