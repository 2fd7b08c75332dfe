"""SKOS and OWL. What a file states is always judged by rdflib's own parsers and isomorphism."""

import difflib
import json
import socket
import time
from dataclasses import replace
from pathlib import Path

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic
from rdflib.plugins.serializers.jsonld import from_rdf

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon.formats import owl, rdf, skos
from lexarbor.lexicon.formats.rdf import syntax
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from tests.lexicon.strategies import RDF_TEXT, rdf_concepts, unordered

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

FIXTURES = Path(__file__).parent / "fixtures" / "rdf"
V = "http://example.org/v/"
NAMESPACES = {
    "": V,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xl": "http://www.w3.org/2008/05/skos-xl#",
    "obo": "http://purl.obolibrary.org/obo/",
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
    "lexarbor": "urn:lexarbor:vocabulary:",
}
HEAD = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in NAMESPACES.items())
XMLNS = " ".join(f'xmlns{":" * bool(prefix)}{prefix}="{iri}"' for prefix, iri in NAMESPACES.items())
SYNTAXES = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".jsonld": "json-ld"}

THESAURUS = """
:s a skos:ConceptScheme ; skos:hasTopConcept :c001 .
:c001 a skos:Concept ; skos:inScheme :s ; skos:topConceptOf :s ; skos:prefLabel "animal"@en, "Tier"@de ;
    skos:narrower :c002 ; skos:definition "a being"@en .
:c002 a skos:Concept ; skos:inScheme :s ; skos:prefLabel "dog"@EN ; skos:altLabel "hound"@en ; skos:broader :c001 ;
    skos:definition "it barks"@en ; :n "01"^^xsd:integer ; :when "2016-11-02T18:47:41.000Z"^^xsd:dateTime ;
    :ill "many"^^xsd:integer ; :list ( :c001 [ :p "é" ] ) ; :mixed ( "a" :b ) ; :shared _:x ; :empty [] ;
    :text "a\\r\\nb <&> \\"c\\" " .
:other :shared _:x . _:x :p "x" .
"""
ONTOLOGY = """
obo:ex.owl a owl:Ontology ; owl:imports <http://example.org/elsewhere.owl> .
obo:BFO_0000001 a owl:Class .
obo:EX_0000001 a owl:Class ; rdfs:label "animal" ; oio:id "EX:0000001" ; rdfs:subClassOf obo:BFO_0000001 ;
    obo:IAO_0000115 "a being" .
obo:EX_0000002 a owl:Class ; rdfs:label "dog" ; oio:id "EX:0000002" ; oio:hasExactSynonym "hound" ;
    oio:hasBroadSynonym "pet" ; obo:IAO_0000115 "it barks" ; rdfs:comment "check this" ;
    rdfs:subClassOf obo:EX_0000001, [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom obo:EX_0000001 ] .
"""
AXIOMS = {
    "definition": 'obo:IAO_0000115 ; owl:annotatedTarget "it barks"',
    "parent": "rdfs:subClassOf ; owl:annotatedTarget obo:EX_0000001",
}


@pytest.fixture(autouse=True)
def exact_and_offline(monkeypatch):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("opened a socket"))


def graph(content, suffix=".ttl"):
    dataset, whole = rdflib.Dataset(), rdflib.Graph()
    dataset.parse(data=content, format=SYNTAXES[suffix], publicID="http://example.org/here/file")
    for *triple, _ in dataset.quads():
        whole.add(triple)
    return whole


def saved(turtle, suffix=".ttl"):
    if suffix == ".ttl":
        return (HEAD + turtle).encode()
    if suffix == ".jsonld":  # rdflib's compaction would respell the literals
        nodes = from_rdf(graph(HEAD + turtle), use_native_types=False)
        context = {prefix: iri for prefix, iri in NAMESPACES.items() if prefix}
        return json.dumps({"@context": context, "@graph": nodes}, indent=2).encode()
    return graph(HEAD + turtle).serialize(format=SYNTAXES[suffix], encoding="utf-8")


def xml(body, root=""):
    return f"<rdf:RDF {XMLNS}{root}>\n{body}\n</rdf:RDF>\n"


def read(content, encoding=None):
    content = content.encode() if isinstance(content, str) else content
    return {"skos": skos, "owl": owl}[rdf.format_of(content, "f", "", encoding)].read(content, "f", "", encoding)


def concept(vocabulary, name):
    (found,) = [concept for concept in vocabulary.concepts if concept.id.endswith(name)]
    return found


def assert_states(content, suffix, turtle):
    found, expected = graph(content, suffix), graph(HEAD + turtle)
    assert isomorphic(found, expected), found.serialize()


def removed_lines(before, after):
    return [line for line in difflib.ndiff(before.splitlines(True), after.splitlines(True)) if line[0] == "-"]


def test_labels_keep_their_languages():
    vocabulary = read((FIXTURES / "skos-labels.ttl").read_bytes())
    animal, dog = vocabulary.concepts
    assert animal.labels == {
        "en-GB": ("animals",), "zh-Hans": ("动物",), "zh-Hant": ("動物",), "de": ("Tiere", "Getier"),
        "ru": ("животные",)
    }  # fmt: skip
    assert (dog.labels["en-US"], dog.parents) == (("dogs",), (animal.id,))
    assert vocabulary.name == V + "s"
    assert vocabulary.other_statements() == {"rdf:type": 1, "skos:hasTopConcept": 1}


def test_definitions_in_nodes_are_read():
    assert [found.definitions for found in read((FIXTURES / "reified.ttl").read_bytes()).concepts] == [
        {"en": "a grass grown for its edible grain"},
        {"en": "a cereal used to brew beer"},
    ]


@pytest.mark.parametrize("suffix", SYNTAXES)
@pytest.mark.parametrize("datatype", ["rdf:HTML", "rdf:XMLLiteral"])
def test_marked_up_definitions_are_plain_text_in_their_language(suffix, datatype):
    dutch = f"""skos:definition "<p xml:lang='nl-BE'>Een <b>naald</b>boom.</p>"^^{datatype}"""
    english = f"""skos:definition "<div lang='en'><p>Tall &amp; green.</p><p>1 &lt; 2</p></div>"^^{datatype}"""
    vocabulary = read(saved(f":c1 a skos:Concept ; {dutch} ; {english} .", suffix))
    (larch,) = vocabulary.concepts
    assert larch.definitions == {"nl-BE": "Een naaldboom.", "en": "Tall & green. 1 < 2"}
    changed = replace(larch, definitions={**larch.definitions, "en": "A <conifer>."})
    revised = vocabulary.revised([changed, Concept(V + "c2", definitions={"en": "An oak."})])
    assert_states(revised, suffix, f""":c1 a skos:Concept ; {dutch} ; skos:definition "A <conifer>."@en .
        :c2 a skos:Concept ; skos:definition "An oak."@en .""")  # fmt: skip


def test_a_vocabularys_own_definition_property_is_read_and_followed():
    source = ':Act a owl:Class ; :definition "It happens." ; rdfs:comment "See also." ; obo:definition :page .'
    vocabulary = read(saved(source))
    assert vocabulary.concepts[0].definitions == {"": "It happens."}
    revised = vocabulary.revised([Concept(V + "Plan", definitions={"": "It may happen."})])
    assert_states(revised, ".ttl", source + ':Plan a owl:Class ; :definition "It may happen." .')


def test_skos_xl_labels_are_read_added_and_changed():
    vocabulary = read((FIXTURES / "skos-xl.ttl").read_bytes())
    animal, dog = vocabulary.concepts
    assert (animal.labels, dog.labels) == ({"en": ("animal",)}, {"en": ("dog",)})
    revised = vocabulary.revised([replace(dog, labels={"en": ("hound", "dog")})])
    assert_states(revised, ".ttl", """
        :animal a skos:Concept ; xl:prefLabel :l1 ; skos:definition "a living thing that moves"@en .
        :dog a skos:Concept ; xl:prefLabel :l3 ; xl:altLabel :l2 ; skos:broader :animal .
        :l1 a xl:Label ; xl:literalForm "animal"@en . :l2 a xl:Label ; xl:literalForm "dog"@en .
        :l3 a xl:Label ; xl:literalForm "hound"@en .""")  # fmt: skip


def test_a_shared_note_changes_for_one_concept_only():
    vocabulary = read(HEAD + ':a a skos:Concept ; skos:definition :d . :b a skos:Concept ; skos:definition :d . '
                      ':d rdf:value "old" .')  # fmt: skip
    revised = vocabulary.revised([replace(vocabulary.concepts[0], definitions={"": "new"})])
    assert [found.definitions[""] for found in read(revised).concepts] == ["new", "old"]


def test_an_export_of_release_0_1_keeps_its_ids_and_provenance():
    assert read((FIXTURES / "release-0.1.ttl").read_bytes()).concepts[1] == Concept(
        "urn:lexarbor:terms:teacher%201",
        {"en": ("teacher", "tutor"), "zh": ("教師",)},
        {"en": "one who teaches"},
        ("urn:lexarbor:terms:person",),
        "n",
        "{human|人:{teach|教:agent={~}}}",
        provenance={
            "id": "teacher 1", "status": "predicted", "model": "sememes-1", "confidence": "0.75", "parent_score": "0.5"
        },
    )  # fmt: skip


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ((FIXTURES / "skos-as.xml").read_bytes(), "skos"),
        (saved(':A a rdfs:Class ; rdfs:label "A" .'), "owl"),
        (saved(':A a owl:Class ; skos:prefLabel "a" ; skos:definition "b" .'), "owl"),
        (saved(":s a owl:Ontology . skos:Concept a owl:Class . :a a skos:Concept ."), "skos"),
        (saved(":Term rdfs:subClassOf skos:Concept . :a a :Term . :b a :Term ."), "skos"),
    ],
)
def test_the_content_tells_the_format(content, expected):
    assert rdf.format_of(content, "f.owl", ".owl", None) == expected


@pytest.mark.parametrize("suffix", SYNTAXES)
def test_a_new_concept_follows_the_thesaurus(suffix):
    content = saved(THESAURUS, suffix)
    vocabulary = read(content)
    assert vocabulary.revised([]) == vocabulary.revised(vocabulary.concepts) == content
    cat, plant = vocabulary.new_ids(["cat", "plant"])
    revised = vocabulary.revised([
        Concept(cat, {"en": ("cat", "puss")}, {"en": "it purrs"}, (V + "c001",), kdml="{a}"),
        Concept(plant, {"en": ("plant",)}),
    ])  # fmt: skip
    assert_states(revised, suffix, THESAURUS + """
        :c003 a skos:Concept ; skos:inScheme :s ; skos:prefLabel "cat"@en ; skos:altLabel "puss"@en ;
            skos:definition "it purrs"@en ; skos:broader :c001 ; skos:notation "{a}"^^lexarbor:KDML .
        :c001 skos:narrower :c003 . :s skos:hasTopConcept :c004 .
        :c004 a skos:Concept ; skos:inScheme :s ; skos:topConceptOf :s ; skos:prefLabel "plant"@en .""")  # fmt: skip
    # JSON needs a comma after what was its last member.
    assert removed_lines(content.decode(), revised.decode()) in ([], ["-     }\n"] * (suffix == ".jsonld"))


def test_another_thesaurus_gets_the_same_notation_and_keeps_its_identifiers_to_itself():
    source = f':c1 a skos:Concept ; <{rdflib.DCTERMS.identifier}> "1" ; skos:notation "A1" .'
    vocabulary = read(saved(source))
    old = replace(vocabulary.concepts[0], kdml="{a}", provenance={"confidence": "0.5"})
    new = Concept(V + "c2", provenance={"id": "cat", "status": "predicted"})
    revised = vocabulary.revised([old, new])
    assert_states(revised, ".ttl", source + """
        :c1 skos:notation "{a}"^^lexarbor:KDML ; lexarbor:confidence "0.5"^^xsd:double .
        :c2 a skos:Concept ; lexarbor:id "cat" ; lexarbor:status "predicted" .""")  # fmt: skip
    assert read(revised).concepts == [old, new]


@pytest.mark.parametrize("suffix", SYNTAXES)
def test_an_edit_touches_only_its_statements(suffix):
    vocabulary = read(saved(THESAURUS, suffix))
    dog = replace(concept(vocabulary, "c002"), definitions={"en": "it wags"}, parents=(), deprecated=True)
    expected = THESAURUS.replace("barks", "wags").replace("skos:broader :c001 ;", "skos:topConceptOf :s ;")
    expected = (
        expected.replace("skos:narrower :c002 ;", "") + ":s skos:hasTopConcept :c002 . :c002 owl:deprecated true ."
    )
    assert_states(vocabulary.revised([dog]), suffix, expected)


def test_an_edit_keeps_the_spelling_of_numbers_and_the_text_around_it():
    before, after = HEAD + "# a remark\n:b   a skos:Concept.\n", "\n:c  a skos:Concept . # another"
    vocabulary = read(f'{before}:a a skos:Concept ; skos:prefLabel "a"@EN-us ; :n 007, +1.50, 1E3, true .{after}')
    revised = vocabulary.revised([replace(concept(vocabulary, "a"), labels={"en-US": ("b",)})]).decode()
    assert revised == (
        f'{before}:a a skos:Concept ;\n    skos:prefLabel "b"@EN-us ;\n'
        f'    :n "007"^^xsd:integer, "+1.50"^^xsd:decimal, "1E3"^^xsd:double, "true"^^xsd:boolean .{after}'
    )


def test_a_top_concept_that_gets_a_parent_is_no_longer_one():
    vocabulary = read(saved(THESAURUS))
    revised = vocabulary.revised([replace(concept(vocabulary, "c001"), parents=("http://example.com/life",))])
    expected = THESAURUS.replace("; skos:hasTopConcept :c001", "")
    assert_states(revised, ".ttl", expected.replace("skos:topConceptOf :s", "skos:broader <http://example.com/life>"))


@pytest.mark.parametrize("suffix", SYNTAXES)
def test_a_new_class_follows_the_ontology(suffix):
    vocabulary = read(saved(ONTOLOGY, suffix))
    dog = concept(vocabulary, "EX_0000002")
    assert len(vocabulary.concepts) == 2
    assert dog == Concept(dog.id, {"": ("dog", "hound")}, {"": "it barks"}, (NAMESPACES["obo"] + "EX_0000001",))
    (id,) = vocabulary.new_ids(["pug"])
    pug = Concept(id, {"": ("pug", "mops"), "zh": ("巴哥",)}, {"": "small"}, (dog.id,), provenance={"status": "x"})
    assert_states(vocabulary.revised([pug]), suffix, ONTOLOGY + """
        obo:EX_0000003 a owl:Class ; rdfs:label "pug", "巴哥"@zh ; oio:hasExactSynonym "mops" ; oio:id "EX:0000003" ;
            obo:IAO_0000115 "small" ; rdfs:subClassOf obo:EX_0000002 ; lexarbor:status "x" .
        lexarbor:status a owl:AnnotationProperty .""")  # fmt: skip


@pytest.mark.parametrize("suffix", SYNTAXES)
def test_axiom_annotations_follow_their_statements(suffix):
    def axiom(name):
        return f'[] a owl:Axiom ; owl:annotatedSource obo:EX_0000002 ; owl:annotatedProperty {AXIOMS[name]} ; :by "x" .'

    vocabulary = read(saved(ONTOLOGY + axiom("definition") + axiom("parent"), suffix))
    dog = replace(concept(vocabulary, "EX_0000002"), definitions={"": "it wags"}, parents=())
    expected = (ONTOLOGY + axiom("definition")).replace("barks", "wags").replace("obo:EX_0000001, [", "[")
    assert_states(vocabulary.revised([dog]), suffix, expected)


def test_ids_follow_their_branch():
    names = ["data_0001", "data_0002", "data_0005", "format_0003", "format_0004"]
    vocabulary = read(saved("".join(f':{name} a owl:Class ; rdfs:label "x" .' for name in names)))
    ids = vocabulary.new_ids(["a", "b", "c"], parents=[V + "format_0003", V + "data_0001", ""])
    assert ids == [V + "format_0006", V + "data_0007", V + "data_0008"]


def test_ids_follow_their_scheme():
    members = {"trees": ["trees/1", "trees/2", "trees/3"], "soils": ["soils/s07"], "shrubs": ["trees/9"]}
    source = "".join(
        f":{scheme} a skos:ConceptScheme . <{V}{name}> a skos:Concept ; skos:inScheme :{scheme} ."
        for scheme, names in members.items()
        for name in names
    )
    vocabulary = read(saved(source + "<urn:other:5> a skos:Concept ; skos:inScheme <urn:other> ."))
    parents = [V + "soils/s07", "", V + "trees/9", "urn:other:5", V + "soils/s07"]
    ids = vocabulary.new_ids(list("abcde"), parents=parents)
    assert ids == [V + name for name in ("soils/s08", "trees/10", "trees/11", "trees/12", "soils/s09")]


@pytest.mark.parametrize("suffix", SYNTAXES)
def test_statements_pass_into_another_syntax(suffix):
    source = "@prefix geo: <urn:a&b#> . @prefix xml: <urn:x#> . <geo:1,2> geo:p _:1 . _:1 xml:p _:a.b ." + THESAURUS
    document = syntax.parse(saved(source), "f")
    blank = syntax.blank_file(suffix, {prefix: iri for iri, prefix in document.prefixes.items()})
    assert_states(blank.revised({}, document.triples), suffix, source)


def test_comments_are_definitions_where_nothing_else_is():
    source = ':BigCat a rdfs:Class ; rdfs:label "BigCat" ; rdfs:comment "It roars." .'
    vocabulary = read(saved(source))
    assert vocabulary.concepts[0].definitions == {"": "It roars."}
    (id,) = vocabulary.new_ids(["snow leopard"])
    revised = vocabulary.revised([Concept(id, {"": ("snow leopard",)}, {"": "It climbs."})])
    assert_states(revised, ".ttl", source + ':SnowLeopard a rdfs:Class ; rdfs:label "snow leopard" ; '
                  'rdfs:comment "It climbs." .')  # fmt: skip


def test_classes_with_no_label_are_named_by_their_iris():
    vocabulary = read(saved(":Topping a owl:Class . :MeatTopping a owl:Class ; rdfs:subClassOf :Topping, owl:Thing ."))
    assert [(found.labels, found.parents) for found in vocabulary.concepts] == [
        ({"": ("Topping",)}, ()),
        ({"": ("Meat Topping",)}, (V + "Topping",)),
    ]


@pytest.mark.parametrize(
    ("encoding", "start", "newline"),
    [
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-le", '\ufeff<?xml version="1.0" encoding="UTF-16"?>\n', "\r\n"),
        ("iso-8859-1", '<?xml version="1.0" encoding="ISO-8859-1"?>\n', "\n"),
        ("gb2312", "<?xml version='1.0' encoding='GB2312'?>\n", "\n"),
    ],
)
def test_xml_keeps_its_encoding_line_ends_and_defaults(encoding, start, newline):
    body = '  <skos:Concept rdf:ID="cafe">\n    <skos:prefLabel>café</skos:prefLabel>\n  </skos:Concept>'
    text = (start + xml(body, f' xml:base="{V}" xml:lang="FR"') + "<!-- </rdf:RDF> -->").replace("\n", newline)
    vocabulary = read(text.encode(encoding))
    assert (vocabulary.language, vocabulary.concepts) == ("fr", [Concept(V + "#cafe", {"fr": ("café",)})])
    tea = Concept(vocabulary.new_ids(["thé"])[0], {"fr": ("thé",), "ko": ("차",)}, provenance={"note": "a\nb"})
    revised = vocabulary.revised([tea])
    assert not removed_lines(text, revised.decode(encoding))
    assert revised.decode(encoding).count("\n") == revised.decode(encoding).count(newline)
    assert read(revised).concepts == [*vocabulary.concepts, tea]
    assert tea.id == V + "#the"


def test_n_triples_that_start_with_urns_are_not_taken_for_xml():
    content = f'<urn:x:a> <urn:x:p> "n" .\n<urn:x:a> <{rdflib.RDF.type}> <{rdflib.SKOS.Concept}> .\n'
    assert read(content).concepts == [Concept("urn:x:a")]


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_turtle_keeps_its_encoding_and_line_ends(newline):
    text = (HEAD + ':a a skos:Concept ; skos:prefLabel "café"@fr . # no line end').replace("\n", newline)
    with pytest.raises(DataError, match=r"line 11: not UTF-8.*--encoding"):
        read(text.replace(newline, "\n").encode("cp1252"))
    revised = read(text.encode("cp1252"), "cp1252").revised([tea := Concept(V + "b", {"zh": ("茶",)})])
    assert revised.startswith(text.encode("cp1252")) and b"\n" not in revised.replace(newline.encode(), b"")
    assert read(revised, "cp1252").concepts[1] == tea


AWKWARD = {
    "one node": (".rdf", f'<skos:Concept {XMLNS} rdf:about="{V}a" xml:lang="en"><skos:prefLabel>a</skos:prefLabel>'
                 "</skos:Concept>"),
    "attributes": (".rdf", xml(f'<skos:Concept rdf:about="{V}a" xml:lang="en" skos:prefLabel="a" owl:n="x > y"/>')),
    "nested": (".rdf", xml(f"""<skos:ConceptScheme rdf:about="{V}s"><skos:hasTopConcept>
        <skos:Concept rdf:about="{V}a"><skos:prefLabel xml:lang="en" rdf:ID="said">a</skos:prefLabel>
          <note rdf:parseType="Literal">a <b>bold</b> one</note> <part rdf:parseType="Resource"><n></n></part>
          <seq><rdf:Seq><rdf:li>1</rdf:li><rdf:li rdf:nodeID="x"/></rdf:Seq></seq>
          <at xml:base="{V}b/" rdf:resource="c"/>
          <list rdf:parseType="Collection"><rdf:Description rdf:nodeID="x"/></list> <none rdf:parseType="Collection"/>
          <cdata><![CDATA[<&>]]></cdata>
        </skos:Concept></skos:hasTopConcept></skos:ConceptScheme>""")),
    "entities": (".rdf", f'<!DOCTYPE rdf:RDF [<!ENTITY v "{V}"><!ENTITY a "&v;a">]>' +
                 xml('<skos:Concept rdf:about="&a;"><skos:prefLabel xml:lang="en">a</skos:prefLabel></skos:Concept>')),
    "relative xml": (".rdf", xml('<skos:Concept rdf:about="#a"><skos:prefLabel xml:lang="en">a</skos:prefLabel>'
                                 '<see rdf:resource="../b"/><see rdf:resource=""/></skos:Concept>')),
    "relative turtle": (".ttl", HEAD + '<a> a skos:Concept ; skos:prefLabel "a"@en ; :see <../b>, <>, </c>, <#d> .'),
    "prefix twice": (".ttl", HEAD + ':a a skos:Concept ; skos:prefLabel "a"@en ; :p :a\\,b, :c.d, """x\n"y" z""" .\n'
                     "PREFIX : <urn:other:>\nBASE <http://example.com/>\n:p :q <r> ."),
    "terms": (".jsonld", json.dumps({
        "@context": {"skos": NAMESPACES["skos"], "uri": "@id", "type": "@type", "graph": "@graph", "@language": "de",
                     "label": {"@id": "skos:prefLabel", "@container": "@language"},
                     "broader": {"@id": "skos:broader", "@type": "@id"},
                     "n": {"@id": V + "n", "@type": NAMESPACES["xsd"] + "integer"},
                     "steps": {"@id": V + "steps", "@container": "@list"}},
        "graph": [{"uri": V + "a", "type": "skos:Concept", "label": {"en": "a"}, "n": "01", "steps": ["x", 1, 2.5],
                   "skos:note": "Notiz", "@reverse": {"skos:related": {"uri": V + "z"}}}],
    }, indent=1)),
    "one object": (".jsonld", json.dumps({
        "@context": {"@vocab": NAMESPACES["skos"]}, "@id": "#a", "@type": "Concept",
        "prefLabel": {"@value": "a", "@language": "en"}, "related": {"@id": "#z", "note": "nested"},
    })),
    "term of a type": (".jsonld", json.dumps({
        "@context": {"@version": 1.1, "skos": NAMESPACES["skos"],
                     "Concept": {"@id": "skos:Concept", "@context": {"label": "skos:prefLabel"}}},
        "@graph": [{"@id": V + "a", "@type": "Concept", "label": {"@value": "a", "@language": "en"}}],
    })),
    "scoped context": (".jsonld", json.dumps({
        "@context": {"@version": 1.1, "skos": NAMESPACES["skos"], "label": "skos:prefLabel",
                     "Concept": {"@id": "skos:Concept", "@context": {"label": "skos:note"}}},
        "@graph": [{"@id": V + "a", "@type": "Concept", "skos:prefLabel": {"@value": "a", "@language": "en"}}],
    })),
}  # fmt: skip


@pytest.mark.parametrize(("suffix", "text"), AWKWARD.values(), ids=AWKWARD)
def test_awkward_files_keep_every_statement(suffix, text):
    vocabulary = read(text)
    (old,) = vocabulary.concepts
    new = Concept(V + "new", {"en": ("new",)}, parents=(old.id,))
    for changed in old, replace(old, labels={"en": ("b",)}):
        revised = vocabulary.revised([changed, new])
        assert read(revised).concepts == [changed, new]
        expected, found = graph(text, suffix), graph(revised, suffix)
        found.remove((rdflib.URIRef(new.id), None, None))
        (subject,) = expected.subjects(rdflib.SKOS.prefLabel)
        expected.set((subject, rdflib.SKOS.prefLabel, rdflib.Literal(changed.labels["en"][0], "en")))
        assert isomorphic(found, expected), revised.decode()


def test_json_ld_links_stay_links_under_a_default_vocabulary():
    context = {"@vocab": NAMESPACES["skos"], "broader": {"@type": "@id"}, "related": {"@type": "@vocab"}}
    node = {"@id": V + "b", "@type": "Concept", "prefLabel": "b", "broader": V + "a", "related": V + "c"}
    vocabulary = read(json.dumps({"@context": context, "@graph": [node]}))
    assert vocabulary.concepts[0].parents == (V + "a",)
    revised = vocabulary.revised([replace(vocabulary.concepts[0], labels={"": ("d",)})])
    assert json.loads(revised)["@graph"] == [node | {"prefLabel": "d"}]


def test_a_file_of_labels_alone_has_concepts():
    vocabulary = read(saved(':c7 skos:prefLabel "soil"@en . :c8 skos:prefLabel "clay"@en .'))
    revised = vocabulary.revised([Concept(vocabulary.new_ids(["loam"])[0], {"en": ("loam",)})])
    mapped = b'<http://example.com/loam> skos:prefLabel "Lehm"@de .'
    assert [found.id for found in read(revised + mapped).concepts] == [V + "c7", V + "c8", V + "c9"]


def test_new_skos_xl_labels_are_named_like_those_of_their_language():
    vocabulary = read(saved(""":c1 a skos:Concept ; xl:prefLabel :xl_en_1, :xl_de_5 .
        :xl_en_1 xl:literalForm "dog"@en . :xl_de_5 xl:literalForm "Hund"@de ."""))  # fmt: skip
    found = graph(vocabulary.revised([Concept(V + "c2", {"en": ("cat",), "de": ("Katze",), "fr": ("chat",)})]))
    labels = {str(text): node.removeprefix(V) for node, _, text in found if isinstance(text, rdflib.Literal)}
    assert (labels["cat"], labels["Katze"], len(set(labels.values()))) == ("xl_en_2", "xl_de_6", 5)


def test_relative_iris_stay_relative():
    vocabulary = read(HEAD + '<> a skos:ConceptScheme . <#dog> a skos:Concept ; skos:inScheme <> ; rdfs:label "dog" .')
    assert (vocabulary.concepts[0].id, vocabulary.new_ids(["cat"])) == ("#dog", ["#cat"])
    assert vocabulary.revised([Concept("#cat")]).endswith(b"<#cat> a skos:Concept ;\n    skos:inScheme <> .\n")


def test_named_graphs_keep_their_statements():
    def node(name):
        return {"@id": V + name, "@type": "skos:Concept", "skos:prefLabel": name, "unmapped": 1}

    graphs = [{"@id": V + "g", "@graph": [node("a")]}, {"@id": V + "h", "@graph": [{"@id": V + "a", V + "p": "q"}]}]
    vocabulary = read(json.dumps({"@context": {"skos": NAMESPACES["skos"]}, "@graph": graphs}))
    revised = vocabulary.revised([Concept(V + "a", {"": ("b",)}), Concept(V + "c", {"": ("c",)})])
    graphs[0]["@graph"] = [node("a") | {"skos:prefLabel": "b"}, node("c")]
    del graphs[0]["@graph"][1]["unmapped"]
    assert json.loads(revised)["@graph"] == graphs


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"@context": "https://example.org/context.jsonld"}', "nothing is fetched"),
        ('{"@context": [{"p": {"@id": "urn:p", "@context": ["context.jsonld"]}}]}', "nothing is fetched"),
        ('{"@context": {"@import": "context.jsonld"}}', "nothing is fetched"),
        ('<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]>' + xml("&e;"), "nothing is fetched"),
        ('<!DOCTYPE r SYSTEM "other.dtd">' + xml(""), "nothing is fetched"),
        ('<!DOCTYPE r SYSTEM "">' + xml("&e;"), "nothing is fetched"),
        ("<!DOCTYPE r [%other;]>" + xml('<skos:Concept rdf:about="&e;a"/>'), "nothing is fetched"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{BOMB}]>' + xml("&e12;"), "expands to more than"),
        ("# made by hand\nPrefix(:=<urn:a#>)\nOntology()", "functional.*robot convert"),
        ("Prefix: : <urn:a#>\nOntology: <urn:a>", "Manchester.*robot convert"),
        (HEAD + ":g {\n:a a skos:Concept }", "line 11: TriG.*rdfpipe -i trig"),
        ('<urn:a> <urn:b> "c \\" d"@en <urn:g> .', "line 1: N-Quads.*rdfpipe -i nquads"),
        (HEAD + ':a :b "open', "line 11: not Turtle"),
        (HEAD + ":a :b :c .\n\nno:such :b :c .", "line 13: not Turtle.*no:"),
        (xml("<skos:Concept>"), "line 3: not well-formed"),
        ("<html><body>404</body></html>", "not RDF/XML"),
        ('[{"@id": "urn:a"}\n{"@id": "urn:b"}]', "line 2: not JSON"),
        (HEAD + ":a :b " + "[ :b " * 5000, "nested too deeply"),
        ('{"a":' * 50_000, "nested too deeply"),
        ("", "no skos:Concept"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_is_refused_quickly_with_its_cause(text, message):
    start = time.process_time()
    with pytest.raises(DataError, match=message):
        read(text)
    assert time.process_time() - start < 2


@given(st.sampled_from([text.encode() for _, text in AWKWARD.values()]), st.data())
def test_a_damaged_file_is_read_or_refused(content, data):
    at = data.draw(st.integers(0, len(content)))
    damage = data.draw(st.sampled_from([b"", b'"', b"<", b"[", b"}", b" 1 ", b"\xff", b"null", b"@"]))
    content = content[:at] + damage + content[at + data.draw(st.sampled_from([0, 1, 9, 999])) :]
    try:
        vocabulary = read(content)
    except DataError:
        return
    assert concept(read(vocabulary.revised([Concept("urn:new", {"ko": ("차",)})])), "urn:new").labels == {"ko": ("차",)}


@pytest.mark.parametrize("module", [skos, owl])
@pytest.mark.parametrize("suffix", SYNTAXES)
def test_empty_lists_and_control_characters_give_valid_files(module, suffix):
    empty = module.write([], Header("terms", "en", V, "https://example.org/licence"), suffix)
    vocabulary = module.read(empty, "f", suffix)
    assert (vocabulary.concepts, vocabulary.name, vocabulary.language) == ([], V, "en")
    assert graph(empty, suffix).value(rdflib.URIRef(V), rdflib.DCTERMS.title) == rdflib.Literal("terms")
    kettle = Concept("kettle", {"en": ("kettle",)}, {"en": "a pot\vfor boiling\2 water\ud800"})
    found = graph(module.write([kettle], Header("terms"), suffix), suffix)
    (definition,) = found.objects(None, rdflib.SKOS.definition)
    assert str(definition) == ("a pot for boiling  water " if suffix == ".rdf" else "a pot\vfor boiling\2 water\ufffd")


def test_what_would_break_the_file_is_refused():
    with pytest.raises(UsageError, match="--base"):
        skos.write([], Header("terms", base="not an IRI"), ".ttl")
    with pytest.raises(DataError, match="not an IRI"):
        read(saved(THESAURUS)).revised([Concept("a> <b")])
    with pytest.raises(DataError, match="not a language tag"):
        skos.write([Concept("a", {"en US": ("a",)})], Header("terms"), ".ttl")


@given(st.sampled_from([skos, owl]), st.sampled_from(list(SYNTAXES)), rdf_concepts([V + "a", V + "b", "urn:x:c"]))
def test_what_is_written_is_read(module, suffix, written):
    content = module.write(written, Header("terms"), suffix)
    assert module.read(content, "f", suffix).concepts == list(written)
    assert isomorphic(graph(content, suffix), graph(module.write(written, Header("terms"), ".ttl")))


@given(st.lists(RDF_TEXT, min_size=1, max_size=3, unique=True))
def test_other_ids_come_back_in_provenance(ids):
    content = skos.write([Concept(id, parents=(ids[0],)) for id in ids], Header("terms"), ".rdf")
    found = read(content).concepts
    assert [(one.provenance["id"], one.parents) for one in found] == [(id, (found[0].id,)) for id in ids]


XL = """:c001 a skos:Concept ; xl:prefLabel [ xl:literalForm "animal"@en ], [ xl:literalForm "Tier"@de ] ;
    skos:prefLabel "animal"@en, "Tier"@de ; skos:definition [ rdf:value "a being"@en, "ein Wesen"@de ] .
:c002 a skos:Concept ; xl:prefLabel _:dog ; skos:prefLabel "dog"@en ; xl:altLabel [ xl:literalForm "hound"@en ] .
_:dog xl:literalForm "dog"@en . :c001 skos:narrower :c002 ."""


@pytest.mark.parametrize("source", [THESAURUS, XL], ids=["plain", "xl"])
@pytest.mark.parametrize("suffix", SYNTAXES)
@given(st.lists(rdf_concepts([V + "c001", V + "c002", V + "c003"]), min_size=1, max_size=2))
def test_any_revisions_are_read_back_and_leave_the_rest(source, suffix, rounds):
    def rest(content):
        found = graph(content, suffix)
        for triple in list(found):
            if not triple[1].startswith((V, str(rdflib.RDF.first), str(rdflib.RDF.rest))):
                found.remove(triple)
        return found

    content = first = saved(source, suffix)
    for wanted in rounds:
        content = read(content).revised(wanted)
        assert unordered(read(content).concepts) == unordered(wanted)
    assert isomorphic(rest(content), rest(first))
