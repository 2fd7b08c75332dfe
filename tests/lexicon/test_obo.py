import difflib
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError
from lexarbor.lexicon.formats import obo
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from tests.lexicon.strategies import some_concepts

SOURCE = r"""format-version: 1.2
synonymtypedef: Spanish "Spanish synonym (exact)" EXACT
default-namespace: kitchen
ontology: kit

[Term]
id: BFO:0000040
name: material entity

[Term]
id: KIT:0000001
name: pot ! not a part of the name
namespace: vessels
alt_id: KIT:0000012
def: "A \"round\" container!\nIt holds {soup}." [PMID:1 "a ] b"] {comment="checked"}
synonym: "cooking pot" EXACT [KIT:cook]
synonym: "pan" RELATED []
synonym: "cazuela peque&#241a (Spanish, exact)" EXACT Spanish []
xref: https://example.org/pot
is_a: BFO:0000040 {is_inferred="true"} ! material entity
! a remark among the clauses
created_by: cook

[Term]
id: KIT:0000002
name: kettle\! \{old\} {source="x"}
namespace: heaters
is_a: KIT:0000001 ! pot
is_a: KIT:0000003 {gci_relation="part_of", gci_filler="KIT:0000001"} ! obsolete urn
relationship: part_of KIT:0000001 ! pot

[Term]
id: KIT:0000003
name: obsolete urn
namespace: vessels
is_obsolete: true

[Typedef]
id: part_of
name: part of

[Instance]
id: KIT:0000011
name: my kettle
instance_of: KIT:0000002
"""
POT, KETTLE = "KIT:0000001", "KIT:0000002"


def read(content, **options):
    return obo.read(content.encode() if isinstance(content, str) else content, "a.obo", ".obo", **options)


def by_id(content):
    return {concept.id: concept for concept in read(content).concepts}


def diff(before, after):
    lines = difflib.ndiff(before.splitlines(), after.decode().splitlines())
    return [line for line in lines if line[0] in "+-" and line[2:]]


def strictly_parsed(content):
    # fastobo fails on two legal things: a line that is only a comment, and a backslash at the end of a quoted text.
    content = content.replace(b"! a remark among the clauses\n", b"").replace(b"\\\\", b"/")
    return pytest.importorskip("fastobo").load(io.BytesIO(content), threads=1)


def test_terms_are_read():
    ontology, terms = read(SOURCE), by_id(SOURCE)
    assert (ontology.name, ontology.language, len(terms)) == ("kit", "", 4)
    assert terms[POT] == Concept(
        POT,
        {"": ("pot", "cooking pot"), "es": ("cazuela pequeña",)},
        {"": 'A "round" container!\nIt holds {soup}.'},
        ("BFO:0000040",),
    )
    assert terms[KETTLE] == Concept(KETTLE, {"": ("kettle! {old}",)}, parents=(POT,))
    assert [id for id, term in terms.items() if term.deprecated] == ["KIT:0000003"]
    others = ontology.other_statements()
    kinds = ("synonym that is not EXACT", "xref", "relationship", "[Typedef]", "[Instance]", "references of a def")
    assert [others[kind] for kind in (*kinds, "namespace", "name")] == [1, 1, 1, 1, 1, 1, 3, 0]


def test_files_that_break_the_grammar_are_read():
    terms = by_id(
        "[Term]\nid:A:1\nname: N-{2-amino}ol\nname: second\nxref: http://example.org/a\\,_b c\n"
        'def: "one \\\nline"\nsynonym: "no scope" []\n'
        '  [Term]  ! again\nid: A:1 \nexact_synonym: "Yahoo!" []\nis_a: A:2!parent'
    )
    labels = {"": ("N-{2-amino}ol", "second", "Yahoo!")}
    assert terms == {"A:1": Concept("A:1", labels, {"": "one line"}, ("A:2",))}


def test_a_new_term_follows_the_files_habits():
    ontology = read(SOURCE)
    first, second = ontology.new_ids(["whistling kettle", "toy"], ["KIT:0000013"])
    assert (first, second) == ("KIT:0000014", "KIT:0000015")
    labels = {"": ("whistling kettle", "whistler"), "es": ("pava",), "de": ("Pfeifkessel",)}
    new = [Concept(second, {"": ("toy",)}, parents=(first,)), Concept(first, labels, {"": "It sings."}, (KETTLE,))]
    added = """[Term]
id: KIT:0000014
name: whistling kettle
namespace: heaters
def: "It sings." []
synonym: "whistler" EXACT []
synonym: "pava" EXACT Spanish []
synonym: "Pfeifkessel" EXACT [] {language="de"}
is_a: KIT:0000002 ! kettle! {old}

[Term]
id: KIT:0000015
name: toy
namespace: heaters
is_a: KIT:0000014 ! whistling kettle

"""
    assert ontology.revised(new).decode() == SOURCE.replace("[Typedef]", added + "[Typedef]")
    assert len(strictly_parsed(ontology.revised(new))) == 8


def test_ids_are_the_ontologys_own_though_most_terms_are_imported():
    terms = "".join(f"\n[Term]\nid: {id}\n" for id in ("CHEBI:1", "CHEBI:2", "CHEBI:3", "KIT:007"))
    assert read("ontology: kit\n" + terms).new_ids(["a"]) == ["KIT:008"]
    camel = "ontology: kit\n\n[Term]\nid: kit:StockPot\nname: stock pot\n"
    assert read(camel).new_ids(["tea kettle", "Stock pot"]) == ["kit:TeaKettle", "kit:StockPot2"]


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        (
            {"definitions": {"": "A vessel."}},
            [
                r'- def: "A \"round\" container!\nIt holds {soup}." [PMID:1 "a ] b"] {comment="checked"}',
                '+ def: "A vessel." [PMID:1 "a ] b"] {comment="checked"}',
            ],
        ),
        (
            {"labels": {"": ("pots", "cooking pot"), "es": ("cazuela pequeña",)}},
            ["- name: pot ! not a part of the name", "+ name: pots ! not a part of the name"],
        ),
        ({"labels": {"": ("pot",), "es": ("cazuela pequeña",)}}, ['- synonym: "cooking pot" EXACT [KIT:cook]']),
        ({"parents": ("BFO:0000040", "X:1")}, ["+ is_a: X:1"]),
        ({"deprecated": True}, ["+ is_obsolete: true"]),
        ({"kdml": "{tool|用具}"}, ['+ property_value: urn:lexarbor:vocabulary:kdml "{tool|用具}" xsd:string']),
        ({}, []),
    ],
)
def test_a_change_touches_only_its_lines(change, lines):
    assert diff(SOURCE, read(SOURCE).revised([replace(by_id(SOURCE)[POT], **change)])) == lines


@pytest.mark.parametrize(
    ("start", "newline", "encoding"),
    [("\ufeff", "\r\n", "utf-8"), ("", "\r", "utf-8"), ("", "\n", "cp1252"), ("\ufeff", "\r\n", "utf-16-be")],
)
def test_line_ends_and_encodings_stay(start, newline, encoding):
    def saved(text):
        return (start + text.replace("\n", newline)).encode(encoding)

    changes = [Concept("KIT:0000020", {"": ("crêpe pan",)}), replace(by_id(SOURCE)[KETTLE], definitions={"": "é"})]
    ontology = read(saved(SOURCE), encoding=encoding if encoding == "cp1252" else None)
    assert ontology.concepts == read(SOURCE).concepts
    assert ontology.revised([]) == saved(SOURCE)
    assert ontology.revised(changes) == saved(read(SOURCE).revised(changes).decode())


def test_text_that_the_files_encoding_cannot_hold_is_refused():
    with pytest.raises(DataError, match=r"cannot hold '锅'.*UTF-8"):
        read(SOURCE, encoding="cp1252").revised([Concept("KIT:0000020", {"": ("锅",)})])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (' {"graphs": []}', "OBO Graphs"),
        ("", "is it OBO"),
        ("word,definition\n", "line 1: not an OBO line"),
        ("[Term]\nname: a\n", r"line 1: a \[Term\] with no id"),
        ("[Term]\nid: A:1\n\nid: A:2\n", "line 4: a second id"),
        ('[Term]\nid: A:1\ndef: "open\n', "line 3: def: the text must stand between quotation marks"),
        ('[Term]\nid: A:1\nsynonym: "a "b" c" EXACT []\n', "line 3: synonym"),
        (b"[Term]\nid: A:1\nname: caf\xe9\n", "line 3: not UTF-8.*--encoding"),
    ],
)
def test_bad_files_are_named(content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_a_new_file_states_its_language_and_keeps_foreign_ids():
    concepts = [
        Concept("topf 1", {"de": ("Topf",), "en": ("pot",)}, {"en": "a\x0bvessel\x02", "de": "Gefäß"}),
        Concept("http://purl.obolibrary.org/obo/PO_0000001", {"de": ("Kessel",)}, parents=("topf 1",)),
    ]
    content = obo.write(concepts, Header("my terms", base="https://example.org/t/", licence="CC0"), ".obo")
    assert read(content).language == "de"
    pot, kettle = read(content).concepts
    assert (pot.labels, pot.definitions) == ({"": ("Topf",), "en": ("pot",)}, {"": "Gefäß", "en": "a vessel"})
    assert (kettle.id, kettle.parents) == ("PO:0000001", (pot.id,))
    assert [term.provenance["id"] for term in (pot, kettle)] == [concept.id for concept in concepts]
    assert len(strictly_parsed(content)) == 2
    assert len(strictly_parsed(obo.write([], Header("none"), ".obo"))) == 0


TEXT = st.text('ab é猫"\\!{}[]=:,\n\t', min_size=1, max_size=8).map(str.strip).filter(bool)
LABEL = st.sampled_from(["pot", "cooking pot", "cazuela pequeña"]) | TEXT.map(lambda text: " ".join(text.split()))
TAG = st.sampled_from(["", "es", "zh-Hans"])


def concepts(ids):
    fields = {"pos": ["", "n"], "ili": ["", "i1"], "keys": ["status", "kdml", "a b"]}
    return some_concepts(ids, tag=TAG, label=LABEL, text=TEXT, **fields)


@given(st.lists(concepts([*by_id(SOURCE), "KIT:0000020", "A:1"]), min_size=1, max_size=3))
def test_revisions_are_read_back_and_lose_no_other_line(rounds):
    content, expected = SOURCE.encode(), by_id(SOURCE)
    for changes in rounds:
        content = read(content).revised(changes)
        expected |= {concept.id: concept for concept in changes}
        assert by_id(content) == expected
        assert read(content).revised(list(expected.values())) == content
    understood = ("name:", "def:", "is_obsolete:", 'synonym: "c', "is_a: BFO", f"is_a: {POT}")
    remaining = iter(content.decode().splitlines())
    assert all(line in remaining for line in SOURCE.splitlines() if not line.startswith(understood))
    assert len(strictly_parsed(content)) == len(expected) + 2


@given(concepts(["A:1", "1", "a b", "a_20_b", "t:1", "猫", "https://example.org/a#b", "https://example.org/(a)"]))
def test_a_new_file_is_read_back(written):
    content = obo.write(written, Header("t", "en"), ".obo")
    found = read(content).concepts
    ids = {concept.id: term.id for concept, term in zip(written, found, strict=True)}
    for concept, term in zip(written, found, strict=True):
        assert term.provenance == {**concept.provenance, **({} if term.id == concept.id else {"id": concept.id})}
        assert replace(term, id=concept.id, parents=concept.parents, provenance=concept.provenance) == concept
        assert {ids[parent] for parent in concept.parents if parent in ids} == set(term.parents) & set(ids.values())
    assert len(strictly_parsed(content)) == len(written)


@pytest.mark.parametrize(
    ("written", "text"), [('"open', "open"), ('"a "b" c"', 'a "b" c'), ('"a ("b") c"', 'a ("b") c')]
)
def test_a_definition_with_stray_quotation_marks_ends_at_its_references(written, text):
    ontology = obo.read(f"[Term]\nid: A:1\ndef: {written} [X:1]\n".encode(), "a.obo")
    assert ontology.concepts[0].definitions == {"": text}
    assert ontology.revised([Concept("A:1", definitions={"": "new"})]) == b'[Term]\nid: A:1\ndef: "new" [X:1]\n'


@pytest.mark.parametrize("description", ["German", "German synonym", "LANGUAGE GERMAN"])
def test_a_synonym_type_names_its_language_in_its_description(description):
    source = f'synonymtypedef: GE "{description}"\n\n[Term]\nid: A:1\nname: liver\nsynonym: "Leber" EXACT GE []\n'
    assert by_id(source)["A:1"].labels == {"": ("liver",), "de": ("Leber",)}
