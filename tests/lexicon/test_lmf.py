import difflib
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError
from lexarbor.lexicon.formats import lmf
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from tests.lexicon.strategies import some_concepts

FIXTURES = Path(__file__).parent / "fixtures" / "lmf"
BASE, EXTENSION, COW, RELEASED = (
    (FIXTURES / f"{name}.xml").read_text(encoding="utf-8")
    for name in ("lmf-base", "lmf-extension", "cow", "release-0.1")
)
BOTH = BASE.replace("</LexicalResource>\n", "\n" + EXTENSION[EXTENSION.index("<LexiconExtension") :])
SOURCE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
\t<Lexicon id="k" label="Kitchen" language="en" email="a@example.org" license="CC0" version="1">
\t\t<!-- entries &nbsp; -->
\t\t<LexicalEntry id="k-pot-n">
\t\t\t<Lemma writtenForm="pot" partOfSpeech="n"/>
\t\t\t<Form writtenForm="pots"/>
\t\t\t<Sense id="k-pot-n-1" synset="k-0001-n">
\t\t\t\t<SenseRelation relType="derivation" target="k-potter-v-1"/>
\t\t\t</Sense>
\t\t</LexicalEntry>
\t\t<LexicalEntry id="k-tea_ketle-n">
\t\t\t<Lemma writtenForm='tea ketle' partOfSpeech='n'/>
\t\t\t<Sense id="k-tea_ketle-n-1" synset="k-0002-n"><Example>It boils.</Example></Sense>
\t\t</LexicalEntry>
\t\t<LexicalEntry id="k-potter-v">
\t\t\t<Lemma writtenForm="potter" partOfSpeech="v"/>
\t\t\t<Sense id="k-potter-v-1" synset="k-0003-v">
\t\t\t\t<SenseRelation relType="derivation" target="k-pot-n-1"/>
\t\t\t</Sense>
\t\t</LexicalEntry>
\t\t<Synset id="k-0001-n" ili="i1" partOfSpeech="n" members="k-pot-n-1" lexfile="noun.artifact">
\t\t\t<Definition sourceSense="k-pot-n-1">a round <![CDATA[<container>]]></Definition>
\t\t\t<Definition language="DE">ein Gef&#228;&#223;</Definition>
\t\t\t<!-- kinds -->
\t\t\t<SynsetRelation relType="instance_hyponym" target="k-0002-n"/>
\t\t\t<Example>a pot of soup</Example>
\t\t</Synset>
\t\t<Synset id="k-0002-n" ili="in" partOfSpeech="n" dc:creator="a cook" dc:description="{a, b}" note="rare">
\t\t\t<Definition>a pot for
\t\t\t  boiling water</Definition>
\t\t\t<ILIDefinition>a pot in which water is boiled for tea</ILIDefinition>
\t\t\t<SynsetRelation relType="instance_hypernym" target="k-0001-n" confidenceScore="0.5"/>
\t\t</Synset>
\t\t<Synset id="k-0003-v" ili="" partOfSpeech="v" />
\t</Lexicon>
</LexicalResource>
"""
POT, KETTLE = "k-0001-n", "k-0002-n"
CONTENT_MODELS = {
    "Lexicon": "(Requires )*(LexicalEntry )+(Synset )*(SyntacticBehaviour )*",
    "LexiconExtension": "Extends ((External)?LexicalEntry )*((External)?Synset )*",
    "LexicalEntry": "Lemma (Form )*(Sense )*(SyntacticBehaviour )*",
    "Synset": "(Definition )*(ILIDefinition )?(SynsetRelation )*(Example )*",
    "ExternalSynset": "(Definition )*(SynsetRelation )*(Example )*",
}


def read(content):
    return lmf.read(content.encode() if isinstance(content, str) else content, "a.xml", ".xml")


def by_id(content):
    return {concept.id: concept for concept in read(content).concepts}


def diff(before, after):
    lines = difflib.ndiff(before.splitlines(), after.decode().splitlines())
    return [line[0] + line[2:].strip() for line in lines if line[0] in "+-"]


def check_structure(content):
    """The DTD's demands on the order of elements, and on ids and references to them."""
    elements = list(ElementTree.fromstring(content).iter())
    ids = [element.get("id") for element in elements if element.get("id") and not element.tag.startswith("Ext")]
    assert len(ids) == len(set(ids))
    known = {element.get("id") for element in elements}
    for element in elements:
        assert re.fullmatch(CONTENT_MODELS.get(element.tag, ".*"), "".join(f"{child.tag} " for child in element))
        assert element.tag != "ExternalSynset" or element.keys() == ["id"]
        for name in {"synset", "target", "members", "sourceSense", "senses"}.intersection(element.keys()):
            assert element.get(name) and known.issuperset(element.get(name).split())


@pytest.fixture
def wn(tmp_path):
    wn = pytest.importorskip("wn")
    wn.config.data_directory = tmp_path
    return wn


def add(wn, path, content):
    """Load a file into `wn`, and return the codes of what `wn validate` finds."""
    from wn.validate import validate

    path.write_bytes(content)
    wn.add(path, progress_handler=None)
    (lexicon,) = wn.lmf.load(path, progress_handler=None)["lexicons"]
    return [code for code, check in validate(lexicon, progress_handler=None).items() if check["items"]]


def test_synsets_are_read():
    wordnet = read(SOURCE)
    assert (wordnet.name, wordnet.language) == ("k", "en")
    assert wordnet.concepts == [
        Concept(POT, {"en": ("pot",)}, {"en": "a round <container>", "de": "ein Gefäß"}, pos="n", ili="i1"),
        Concept(KETTLE, {"en": ("tea ketle",)}, {"en": "a pot for boiling water"}, (POT,), "n"),
        Concept("k-0003-v", {"en": ("potter",)}, pos="v"),
    ]
    others = wordnet.other_statements()
    kinds = ("Form", "SenseRelation", "Example", "ILIDefinition", "Synset dc:creator", "Definition")
    assert [others[kind] for kind in kinds] == [1, 2, 2, 1, 1, 0]


def test_a_hyponym_relation_alone_gives_a_parent_and_can_be_undone():
    source = re.sub('<SynsetRelation relType="instance_hypernym".*', "", SOURCE)
    kettle = by_id(source)[KETTLE]
    assert kettle.parents == (POT,)
    assert by_id(read(source).revised([replace(kettle, parents=())]))[KETTLE].parents == ()


def test_members_give_the_order_of_labels():
    assert by_id(BASE)["b-2-n"].labels == {"en": ("car", "auto")}
    revised = read(BASE).revised([replace(by_id(BASE)["b-2-n"], labels={"en": ("auto", "car")})])
    assert revised.decode() == BASE.replace("b-car-n b-auto-n", "b-auto-n b-car-n")


def test_a_particle_is_no_part_of_a_label_but_stays_in_the_file():
    cold = by_id(COW)["c-1-a"]
    assert cold == Concept("c-1-a", {"cmn-Hans": ("寒冷",)}, pos="a")
    revised = read(COW).revised([replace(cold, labels={"zh": ("寒冷", "冷")})])
    assert re.findall('writtenForm="(.*?)"', revised.decode()) == ["寒冷+的", "快速+地", "冷"]
    assert by_id(revised)["c-1-a"].labels == {"cmn-Hans": ("寒冷", "冷")}


def test_an_extension_keeps_its_hypernym_and_lemma():
    alone = read(EXTENSION)
    assert [(concept.id, concept.labels["en"], concept.parents) for concept in alone.concepts] == [
        ("e-1-n", ("scooter",), ("b-1-n",)),
        ("b-2-n", ("motorcar",), ()),
    ]
    assert (alone.extends, alone.external) == (("b",), {"b-2-n"})
    assert by_id(BOTH)["b-2-n"].labels == {"en": ("car", "auto", "motorcar")}
    assert (by_id(BOTH)["e-1-n"].parents, read(BOTH).extends) == (("b-1-n",), ())


def test_an_extension_declares_a_parent_in_its_base(wn, tmp_path):
    new = [
        Concept("e-2-s", {"en": ("wee",)}, parents=("b-3-s",), pos="s"),
        replace(by_id(EXTENSION)["b-2-n"], kdml="?>"),
    ]
    content = read(EXTENSION).revised(new)
    check_structure(content)
    add(wn, tmp_path / "base.xml", BASE.encode())
    add(wn, tmp_path / "extension.xml", content)
    assert wn.synsets("wee")[0].hypernyms()[0].lemmas() == ["tiny"]


def test_a_new_synset_with_no_part_of_speech_takes_its_hypernyms(wn, tmp_path):
    pan = Concept("k-0004-n", {"en": ("pan",)}, {"en": "a flat pot"}, (POT,))
    wok = Concept("k-0005-n", {"en": ("wok",)}, {"en": "a round pan"}, (pan.id,))
    content = read(SOURCE).revised([wok, pan])
    assert add(wn, tmp_path / "a.xml", content) == []
    assert [(word.pos, word.synsets()[0].pos) for word in wn.words("pan") + wn.words("wok")] == [("n", "n")] * 2
    assert read(content).concepts[3:] == [wok, pan]


def test_a_new_id_names_its_lexicon_and_its_parents_part_of_speech():
    german = """<Lexicon id="d" label="Küche" language="de" email="a@example.org" license="CC0" version="1">
        <LexicalEntry id="d-topf-n"><Lemma writtenForm="Topf" partOfSpeech="n"/></LexicalEntry>
        <Synset id="d-07-n" ili="" partOfSpeech="n"/></Lexicon></LexicalResource>"""
    wordnet = read(SOURCE.replace("</LexicalResource>", german))
    ids = wordnet.new_ids(list("abcd"), parents=["d-07-n", "k-0003-v", "", ""], languages=["en", "en", "de", "fr"])
    assert ids == ["d-08-n", "k-0004-v", "d-09-n", "k-0005-n"]


def test_a_new_synset_follows_the_files_habits(wn, tmp_path):
    wordnet = read(SOURCE)
    assert wordnet.new_ids(["stock pot", "stew"], ["k-0004-n"], ["n", "v"]) == ["k-0005-n", "k-0006-v"]
    content = wordnet.revised([Concept("k-0005-n", {"en": ("stock pot", "pot")}, {"": "a big pot"}, (POT,), "n")])
    assert diff(SOURCE, content) == [
        '+<Sense id="k-pot-n-2" synset="k-0005-n"/>',
        '+<LexicalEntry id="k-stock_pot-n">',
        '+<Lemma writtenForm="stock pot" partOfSpeech="n"/>',
        '+<Sense id="k-stock_pot-n-1" synset="k-0005-n"/>',
        "+</LexicalEntry>",
        '+<SynsetRelation relType="hyponym" target="k-0005-n"/>',
        '+<Synset id="k-0005-n" ili="" partOfSpeech="n" members="k-stock_pot-n-1 k-pot-n-2" lexfile="noun.artifact">',
        "+<Definition>a big pot</Definition>",
        '+<SynsetRelation relType="hypernym" target="k-0001-n"/>',
        "+</Synset>",
    ]
    assert b'\n\t\t\t<SynsetRelation relType="hypernym" target="k-0001-n"/>\n\t\t</Synset>\n\t</Lexicon>' in content
    assert add(wn, tmp_path / "a.xml", content) == []
    assert wn.synset("k-0005-n").lemmas() == ["stock pot", "pot"]


def test_a_word_in_another_part_of_speech_gets_its_own_entry():
    content = read(SOURCE).revised([Concept("k-0004-v", {"en": ("pot",)}, pos="v")])
    assert '+<LexicalEntry id="k-pot-v">' in diff(SOURCE, content)


def test_a_file_with_no_hyponym_relations_gets_none():
    assert b"hyponym" not in read(BASE).revised([Concept("b-4-n", {"en": ("bus",)}, parents=("b-1-n",), pos="n")])


def test_a_corrected_spelling_keeps_its_sense():
    content = read(SOURCE).revised([replace(by_id(SOURCE)[KETTLE], labels={"en": ("tea kettle",)})])
    assert content.decode() == SOURCE.replace("'tea ketle'", '"tea kettle"')


def test_a_word_that_is_taken_away_leaves_no_reference_behind(wn, tmp_path):
    content = read(SOURCE).revised([replace(by_id(SOURCE)[POT], labels={"en": ("vessel",)})])
    assert b"k-pot-n" not in content and b"<!-- entries &nbsp; -->" in content
    assert add(wn, tmp_path / "a.xml", content) == []


def test_the_wordnets_own_metadata_is_not_overwritten():
    drafted = replace(by_id(SOURCE)[KETTLE], kdml="{tool|用具}", provenance={"status": "predicted", "model": "m"})
    content = read(SOURCE).revised([drafted])
    assert b'dc:creator="a cook" dc:description="{a, b}" note="rare lexarbor:' in content
    assert by_id(content)[KETTLE] == drafted
    assert read(content).revised(read(SOURCE).concepts).decode() == SOURCE


@pytest.mark.parametrize("version", ["1.0", "1.1", "1.2", "1.3", "1.4"])
def test_what_wn_exports_is_read_and_revised(wn, tmp_path, version):
    add(wn, tmp_path / "source.xml", SOURCE.encode())
    wn.export(wn.lexicons(), tmp_path / "exported.xml", version)
    exported = (tmp_path / "exported.xml").read_bytes()
    assert by_id(exported) == by_id(SOURCE)
    new = Concept("k-0004-n", {"en": ("urn", "pot")}, {"en": "a tall pot"}, (POT,), "n", "{tool|用具}")
    content = read(exported).revised([new])
    assert by_id(content)[new.id] == new
    assert not [line for line in diff(exported.decode(), content) if line.startswith("-")]
    assert (b"members=" in content) == (version != "1.0")
    wn.remove("k", progress_handler=None)
    before = add(wn, tmp_path / "before.xml", exported)
    wn.remove("k", progress_handler=None)
    assert add(wn, tmp_path / "after.xml", content) == before
    assert wn.synsets("urn")[0].hypernyms()[0].id == POT


def test_a_new_synset_joins_the_lexicon_of_its_parent_or_language():
    source = BASE.replace("</LexicalResource>\n", "\n" + COW[COW.index("<Lexicon ") :])
    new = [
        Concept("x1", {"zh": ("热",)}),
        Concept("x2", {"": ("冷",)}, parents=("c-1-a",)),
        Concept("x3", {"en": ("a",)}),
    ]
    lexicons = ElementTree.fromstring(read(source).revised(new))
    found = [[synset.get("id") for synset in lexicon.iter("Synset")] for lexicon in lexicons]
    assert found == [["b-1-n", "b-2-n", "b-3-s", "x3"], ["c-1-a", "c-2-r", "x1", "x2"]]


def test_the_first_releases_exports_keep_their_ids_and_provenance():
    person, teacher, odd = concepts = read(RELEASED).concepts
    assert teacher.provenance == {
        "id": "a <b> & 7", "status": "predicted", "model": "bundled", "confidence": "0.8", "parent_score": "0.75"
    }  # fmt: skip
    assert (teacher.kdml, teacher.parents) == ("{human|人:{teach|教:agent={~}}}", (person.id,))
    assert (odd.pos, odd.provenance) == ("", {"id": "odd", "status": "predicted"})
    assert by_id(lmf.write(concepts, Header("toy"), ".xml")) == by_id(RELEASED)


def test_a_new_file_is_valid_and_tags_other_languages(wn, tmp_path):
    concepts = [
        Concept("1", {"en": ("pot", "pan"), "zh": ("锅",)}, {"zh": "炊具"}, pos="n"),
        Concept("2", {"en": ("kettle",)}, {"en": "a pot\x0bfor boiling\x02 water\ud800"}, ("1",), "n", "{tool|用具}"),
    ]
    content = lmf.write(concepts, Header("my terms", licence="CC0"), ".xml")
    assert add(wn, tmp_path / "a.xml", content) == []
    (kettle,) = wn.synsets("kettle")
    assert kettle.definition() == "a pot for boiling water"
    assert kettle.metadata() == {"identifier": "2", "description": "{tool|用具}"}
    assert [(tag.category, tag.tag) for tag in wn.words("锅")[0].lemma(data=True).tags()] == [("language", "zh")]
    assert '<Definition language="zh">炊具' in content.decode()


def test_a_chinese_lexicon_is_found_under_the_code_that_wordnets_use(wn, tmp_path):
    pot = Concept("k-1", {"zh": ("锅",)}, {"zh": "炊具"}, pos="n")
    content = lmf.write([pot], Header("k"))
    assert add(wn, tmp_path / "a.xml", content) == []
    assert [synset.definition() for synset in wn.synsets("锅", lang="cmn")] == ["炊具"]
    assert read(content).concepts == [pot]


def test_an_empty_file_is_valid_and_can_grow(wn, tmp_path):
    content = lmf.write([], Header("none", "en"), ".xml")
    check_structure(content)
    assert add(wn, tmp_path / "a.xml", content) == ["W201"]
    assert read(content).concepts == []
    (id,) = read(content).new_ids(["pot"])
    grown = read(content).revised([Concept(id, {"en": ("pot",)})])
    assert re.findall(b'writtenForm="(.*?)"', grown) == [b"pot"]


@pytest.mark.parametrize(
    ("start", "newline", "encoding"),
    [("\ufeff", "\r\n", "UTF-8"), ("", "\n", "ISO-8859-1"), ("", "\r\n", "GB18030"), ("\ufeff", "\n", "UTF-16LE")],
)
def test_line_ends_and_encodings_stay(start, newline, encoding):
    def saved(text):
        return (start + text.replace("\n", newline).replace("UTF-8", encoding)).encode(encoding, "xmlcharrefreplace")

    changes = [Concept("k-0004-n", {"en": ("crêpe pan",)}, {"zh": "锅"}, (POT,))]
    assert lmf.is_lmf(saved(SOURCE))
    assert read(saved(SOURCE)).revised([]) == saved(SOURCE)
    assert read(saved(SOURCE)).revised(changes) == saved(read(SOURCE).revised(changes).decode())


BOMB = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f'<!DOCTYPE LexicalResource [<!ENTITY e0 "a">{BOMB}]><LexicalResource a="&e12;"/>', "declares an XML entity"),
        ('<!DOCTYPE LexicalResource [<!ENTITY e SYSTEM "other.xml">]><LexicalResource/>', "declares an XML entity"),
        ("<LexicalResource>" + "<a>" * 10_000, "nested more than"),
        (BASE.replace('"auto"', '"caf&eacute;"'), "line 5: XML has no entity &eacute;"),
        (BASE[:-40], "line 11: not well-formed"),
        (BASE.replace('<Synset id="b-3-s"', '<Synset id="b-1-n"'), "line 11: a second Synset"),
        (BASE.replace("UTF-8", "klingon"), "unknown encoding"),
        ("<LexicalResource/>", "no Lexicon"),
    ],
    ids=range(8),
)
def test_bad_files_are_named(content, message):
    assert lmf.is_lmf(content.encode())
    with pytest.raises(DataError, match=message):
        read(content)


def test_the_root_element_tells_the_format():
    skos = b'<?xml version="1.0"?><!-- <LexicalResource> --><rdf:RDF xmlns:rdf="r"><LexicalResource/></rdf:RDF>'
    assert not any(map(lmf.is_lmf, [skos, b"", b"\xff", b"word,definition"]))
    with pytest.raises(DataError, match="root element is rdf:RDF"):
        read(skos)


TEXT = st.text("ab é猫\"'<>&?]{|\\", min_size=1, max_size=6).map(lambda text: " ".join(text.split())).filter(bool)
LABEL = st.sampled_from(["pot", "pots", "potter", "tea ketle", "tea kettle", "car", "cars", "auto"]) | TEXT
TAG = st.sampled_from(["en", "de", "zh-Hans"])
VALUE = st.sampled_from(["predicted", "0.5", "{tool|用具}", 'lexarbor:{"a', "\x02"]) | TEXT


def concepts(ids):
    keys = ["status", "model", "confidence", "parent_score", "by"]
    fields = {"pos": ["", "n", "v", "idiom"], "ili": ["", "i7"], "keys": keys, "value": VALUE}
    return some_concepts(ids, tag=TAG, label=LABEL, text=TEXT, **fields)


def unordered_parents(concepts):
    """A parent that the file does not have is read after those that it has."""
    return {id: replace(concept, parents=frozenset(concept.parents)) for id, concept in concepts.items()}


@pytest.mark.parametrize(
    "source",
    [SOURCE, BOTH, RELEASED, re.sub(' (members|lexfile)=".*?"', "", SOURCE).replace("1.3.dtd", "1.0.dtd")],
    ids=["1.3", "extension", "released", "1.0"],
)
@given(st.data())
def test_revisions_are_read_back(source, data):
    content, expected = source.encode(), by_id(source)
    for changes in data.draw(st.lists(concepts([*expected, "new-1", "new-2"]), min_size=1, max_size=3)):
        content = read(content).revised(changes)
        expected |= {concept.id: concept for concept in changes}
        assert unordered_parents(by_id(content)) == unordered_parents(expected)
        assert read(content).revised(read(content).concepts) == content
        check_structure(content)
    for kept in ("<!-- entries", "<!-- kinds", "a pot of soup", "<ILIDefinition>", '"a cook"', "{a, b}", "rare"):
        assert (kept in source) == (kept in content.decode())


@given(concepts(["1", "a b", "t-s-1", "t-w1", "t-empty", "t", "猫", "https://example.org/a#b"]))
def test_a_new_file_is_read_back(written):
    inside = {concept.id for concept in written}
    written = [replace(concept, parents=tuple(filter(inside.__contains__, concept.parents))) for concept in written]
    content = lmf.write(written, Header("t", "en"), ".xml")
    found = read(content).concepts
    ids = {concept.id: synset.id for concept, synset in zip(written, found, strict=True)}
    for concept, synset in zip(written, found, strict=True):
        renamed = {} if synset.id == concept.id else {"id": concept.id}
        parents = tuple(ids[parent] for parent in concept.parents)
        assert synset == replace(concept, id=synset.id, parents=parents, provenance={**concept.provenance, **renamed})
    check_structure(content)
