"""OWL/XML. The OWL API 5.1.20, which Protégé is built on, saved one ontology as both files of `fixtures/owlapi`."""

import re
import time
from dataclasses import replace
from pathlib import Path

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon import Lexicon, export_lexicon, import_file
from lexarbor.lexicon.formats import owl, skos
from lexarbor.lexicon.formats.rdf import syntax
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from tests.lexicon.strategies import rdf_concepts, unordered

FIXTURES = Path(__file__).parent / "fixtures" / "owlapi"
ZOO, TURTLE = ((FIXTURES / name).read_text(encoding="utf-8") for name in ("zoo.owx", "zoo.ttl"))
TURTLE = TURTLE.replace("rdf:type rdf:List ;", "")  # the OWL API types a list of literals, which the mapping does not
V = "http://example.org/zoo#"
RULE = """    <DLSafeRule>
        <Body><ClassAtom><Class IRI="#Dog"/><Variable IRI="urn:swrl#x"/></ClassAtom></Body>
        <Head/>
    </DLSafeRule>
"""


def ontology(body, root=""):
    return f'<Ontology xmlns="{rdflib.OWL}" xml:base="http://example.org/zoo"{root}>\n{body}\n</Ontology>\n'


def read(text, module=owl):
    return module.read(text.encode() if isinstance(text, str) else text, "f")


def graph(content):
    return rdflib.Graph().parse(data=syntax.blank_file(".nt", {}).revised({}, syntax.parse(content, "f").triples))


def by_name(vocabulary):
    return {concept.id.removeprefix(V): concept for concept in vocabulary.concepts}


def test_every_kind_of_axiom_gives_the_triples_that_the_owl_api_gives():
    assert isomorphic(graph(ZOO.encode()), rdflib.Graph().parse(data=TURTLE))
    assert by_name(read(ZOO)) == by_name(read(TURTLE))
    assert by_name(read(ZOO))["Dog"] == Concept(
        V + "Dog", {"en": ("dog", "hound")}, {"en": "an animal that barks and is kept as a pet"}, (V + "Animal",)
    )


def test_a_new_class_is_appended_and_no_line_changes():
    vocabulary = read(ZOO)
    (id,) = vocabulary.new_ids(["guide dog"])
    new = Concept(id, {"en": ("guide dog",)}, parents=(V + "Dog",), kdml='{a:b="<"}')
    assert vocabulary.revised([new]).decode() == ZOO.replace("</Ontology>", """\
    <Declaration>
        <Class IRI="#GuideDog"/>
    </Declaration>
    <AnnotationAssertion>
        <AnnotationProperty abbreviatedIRI="rdfs:label"/>
        <IRI>#GuideDog</IRI>
        <Literal xml:lang="en">guide dog</Literal>
    </AnnotationAssertion>
    <SubClassOf>
        <Class IRI="#GuideDog"/>
        <Class IRI="#Dog"/>
    </SubClassOf>
    <AnnotationAssertion>
        <AnnotationProperty IRI="urn:lexarbor:vocabulary:kdml"/>
        <IRI>#GuideDog</IRI>
        <Literal>{a:b="&lt;"}</Literal>
    </AnnotationAssertion>
    <Declaration>
        <AnnotationProperty IRI="urn:lexarbor:vocabulary:kdml"/>
    </Declaration>
</Ontology>""")  # fmt: skip


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_an_edit_changes_its_line_and_keeps_the_axioms_annotations(newline, encoding):
    def saved(text):
        return text.replace("\n", newline).replace("Zoo guide", "动物园").encode(encoding)

    vocabulary = read(saved(ZOO))
    dog = replace(by_name(vocabulary)["Dog"], definitions={"en": "an animal that wags and is kept as a pet"})
    assert vocabulary.revised([dog]) == saved(ZOO.replace("barks", "wags"))


def test_a_removed_axiom_takes_its_annotations_and_its_lines():
    vocabulary = read(ZOO)
    at = ZOO.index("Linnaeus", ZOO.index("<SubClassOf>"))
    start, end = ZOO.rindex("    <SubClassOf>", 0, at), ZOO.index("    <SubClassOf>", at)
    assert vocabulary.revised([replace(by_name(vocabulary)["Dog"], parents=())]).decode() == ZOO[:start] + ZOO[end:]


DOG = '<Declaration><Class IRI="#Dog"/></Declaration>'
LABEL = '<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>{}</AnnotationAssertion>'
SPELLINGS = {
    "protege 4": f'<!DOCTYPE Ontology [<!ENTITY rdf "{rdflib.RDF}" >]>\n' + ontology(DOG + LABEL.format(
        '<IRI>#Dog</IRI><Literal xml:lang="en" datatypeIRI="&rdf;PlainLiteral">dog</Literal>')),
    "abbreviated": ontology(f'<Prefix name="" IRI="{V}"/><Declaration><Class abbreviatedIRI="Dog"/></Declaration>'
        + LABEL.format('<AbbreviatedIRI> :Dog </AbbreviatedIRI><Literal xml:lang="en"><![CDATA[dog]]></Literal>')),
    "undeclared": ontology('<EquivalentClasses><Class IRI="#Dog"/><Class IRI="urn:other:1"/></EquivalentClasses>'
        + LABEL.format(f'<IRI>{V}Dog</IRI><Literal xml:lang="en">dog</Literal>')),
    "prefixed": ontology(DOG + LABEL.format('<IRI>#Dog</IRI><Literal xml:lang="en">dog</Literal>'))
        .replace("<", "<o:").replace("<o:/", "</o:").replace("xmlns=", "xmlns:o="),
}  # fmt: skip


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_other_spellings_are_read_and_revised(text):
    assert read(text).concepts == [Concept(V + "Dog", {"en": ("dog",)})]
    wanted = [Concept(V + "Dog", {"en": ("hound",)}), Concept(V + "Pug", {"en": ("pug",)}, parents=(V + "Dog",))]
    revised = read(text).revised(wanted)
    assert by_name(read(revised)) == {"Dog": wanted[0], "Pug": wanted[1]}
    assert (b"<o:SubClassOf>" in revised) == ("xmlns:o=" in text)


def test_an_empty_ontology_takes_a_class():
    vocabulary = read(f'<Ontology xmlns="{rdflib.OWL}" ontologyIRI="http://example.org/zoo"/>')
    assert read(vocabulary.revised([dog := Concept(V + "Dog", {"en": ("dog",)})])).concepts == [dog]


def test_an_assertion_of_an_inverse_is_turned_round():
    inverse = '<ObjectInverseOf><ObjectProperty IRI="#eats"/></ObjectInverseOf>'
    ends = '<NamedIndividual IRI="#bone"/><NamedIndividual IRI="#rex"/>'
    document = syntax.parse(
        ontology(f"<ObjectPropertyAssertion>{inverse}{ends}</ObjectPropertyAssertion>").encode(), ""
    )
    assert [triple for triple in document.triples if triple[1] != str(rdflib.RDF.type)] == [
        (V + "rex", V + "eats", V + "bone")
    ]


def test_a_thesaurus_keeps_the_kinds_of_its_properties(write, tmp_path):
    text = ontology(f"""<Prefix name="skos" IRI="{rdflib.SKOS}"/>
<Declaration><DataProperty abbreviatedIRI="skos:prefLabel"/></Declaration>
<ClassAssertion><Class abbreviatedIRI="skos:Concept"/><NamedIndividual IRI="#c1"/></ClassAssertion>""")
    vocabulary = read(text, skos)
    revised = vocabulary.revised([pug := Concept(V + "c2", {"en": ("pug",)}, parents=(V + "c1",), kdml="{dog}")])
    assert read(revised, skos).concepts[1] == pug
    added = [line[1:-1] for line in revised.decode().removeprefix(text[:-13]).split() if line.endswith("Assertion>")]
    assert added[::2] == ["ClassAssertion", "DataPropertyAssertion", "ObjectPropertyAssertion", "DataPropertyAssertion"]
    declared = ['ObjectProperty abbreviatedIRI="skos:broader"', 'Datatype IRI="urn:lexarbor:vocabulary:KDML"']
    assert all(f"<Declaration><{entity}/>" in re.sub(r">\s+<", "><", revised.decode()) for entity in declared)

    import_file(lexicon := Lexicon(None), write(text, "thesaurus.owl"))
    export_lexicon(lexicon, tmp_path / "out.owl")
    assert (tmp_path / "out.owl").read_text(encoding="utf-8") == text


def test_a_new_thesaurus_has_the_syntax_that_its_name_says(lexicon, tmp_path):
    for name in "a.owx", "a.ttl":
        export_lexicon(lexicon, tmp_path / name, "skos")
    content = (tmp_path / "a.owx").read_bytes()
    assert b"<ClassAssertion>" in content
    assert read(content, skos).concepts == read((tmp_path / "a.ttl").read_bytes(), skos).concepts


@pytest.mark.parametrize("name", ["zoo.owx", "zoo.owl", "zoo.owl.xml"])
def test_rules_come_back_and_another_syntax_counts_them(name, write, tmp_path):
    text = ZOO.replace("</Ontology>", RULE + "</Ontology>")
    import_file(lexicon := Lexicon(None), write(text, name))
    for out in tmp_path / f"out-{name}", tmp_path / "out.owx":
        assert not export_lexicon(lexicon, out).left_out and out.read_text(encoding="utf-8") == text
    assert export_lexicon(lexicon, tmp_path / "out.rdf").left_out == {"DLSafeRule elements": 1}
    assert isomorphic(rdflib.Graph().parse(tmp_path / "out.rdf"), rdflib.Graph().parse(data=TURTLE))
    assert export_lexicon(lexicon, tmp_path / "out.obo").left_out[f"statements of {name}: DLSafeRule elements"] == 1


@pytest.mark.parametrize(("suffix", "name"), [(".owx", "OWL/XML"), (".ofn", "functional"), (".omn", "Manchester")])
def test_no_file_is_named_for_a_syntax_that_it_does_not_have(suffix, name, tmp_path):
    import_file(lexicon := Lexicon(None), FIXTURES / "zoo.ttl")
    with pytest.raises(UsageError, match=f"{name}.*robot convert.*{suffix}"):
        export_lexicon(lexicon, tmp_path / f"out{suffix}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ontology('<SubClassOf>\n<Class IRI="#Dog"/></SubClassOf>'), "<SubClassOf> from line 2 has other parts"),
        (ontology('<SubClassOf><Class IRI="#Dog"/><Klass IRI="#Animal"/></SubClassOf>'), "has other parts"),
        (ontology("<Declaration><Class/></Declaration>"), "line 2: .*neither IRI"),
        (ontology('<Declaration><Class abbreviatedIRI="zoo:Dog"/></Declaration>'), 'line 2: .*Prefix name="zoo"'),
        (ontology(LABEL.format("<IRI>#Dog</IRI><Literal>a <i>dog</i></Literal>")), "line 2: .*&lt;"),
        (ontology('<Declaration xml:base="urn:a"/>'), "line 2: xml:base"),
        (ontology("<SubClassOf>" + "<ObjectComplementOf>" * 9000 + "</ObjectComplementOf>" * 9000 + "</SubClassOf>"),
         "nested too deeply"),
        ('<!DOCTYPE Ontology [<!ENTITY e SYSTEM "other.txt">]>' + ontology("&e;"), "nothing is fetched"),
        ('<Ontology xmlns="http://www.w3.org/2006/12/owl2-xml#"/>', "draft of OWL/XML.*Protégé"),
        (ZOO[:5000], "not well-formed"),
    ],
    ids=lambda value: value[-20:],
)  # fmt: skip
def test_what_cannot_be_read_is_refused_quickly_with_its_cause(text, message):
    start = time.process_time()
    with pytest.raises(DataError, match=message):
        read(text)
    assert time.process_time() - start < 2


@given(st.data())
def test_a_damaged_file_is_read_or_refused(data):
    lines = ZOO.splitlines()
    operands = st.sampled_from([at for at, line in enumerate(lines) if line.endswith(("/>", "</IRI>", "</Literal>"))])
    lines[data.draw(operands)] = "".join(lines[at] for at in data.draw(st.lists(operands, max_size=2)))
    try:
        vocabulary = read("\n".join(lines))
    except DataError:
        return
    assert (tea := Concept("urn:new", {"ko": ("차",)})) in read(vocabulary.revised([tea])).concepts


@given(rdf_concepts([V + "a", V + "b", "urn:x:c"]))
def test_a_new_file_says_what_its_turtle_would(written):
    header = Header("terms", "en", V, "https://example.org/licence")
    content = owl.write(written, header, ".owx")
    assert read(content).concepts == list(written)
    assert isomorphic(graph(content), rdflib.Graph().parse(data=owl.write(written, header, ".ttl")))


@given(st.lists(rdf_concepts([V + "Dog", V + "Fish", V + "Pug"]), min_size=1, max_size=2))
def test_any_revisions_do_what_they_do_to_the_turtle(rounds):
    content, turtle = ZOO, TURTLE
    for wanted in rounds:
        content, turtle = read(content).revised(wanted), read(turtle).revised(wanted)
        assert unordered(wanted).items() <= unordered(read(content).concepts).items()
        assert unordered(read(content).concepts) == unordered(read(turtle).concepts)
        assert read(content).other_statements().total() == read(turtle).other_statements().total()
