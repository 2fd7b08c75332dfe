"""A vocabulary goes in, gets new terms and corrections, and comes back."""

import difflib
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
import rdflib
from rdflib.compare import isomorphic
from rdflib.namespace import OWL, RDF, SKOS

from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon import Lexicon, export_lexicon, grow, import_file
from lexarbor.lexicon.formats import vocabulary_format
from lexarbor.lexicon.languages import other_language
from lexarbor.records import read_rows

CASES = Path(__file__).parent / "fixtures" / "cases" / "vocabularies"
V = rdflib.Namespace("http://example.org/v/")
CONCEPTS = [
    ("animal", "Tier", "a living creature that moves and feeds", None),
    ("dog", "Hund", "an animal that barks and is kept as a pet", 1),
    ("bird", "Vogel", "an animal with wings and feathers", 1),
    ("fish", "Fisch", "an animal that lives in water", 3),  # a model would move it
    ("stray", "Streuner", "a dog with no home", None),
]
NEW = "word,definition\npuppy,a young dog\nsparrow,a small brown bird\nhouse sparrow,a sparrow that nests on houses\n"


def skos(concepts=CONCEPTS):
    head = f"@prefix skos: <{SKOS}> .\n@prefix : <{V}> .\n\n# A comment.\n:scheme a skos:ConceptScheme .\n"
    return head + "".join(
        f'\n:c{n} a skos:Concept ;\n  skos:inScheme :scheme ;\n  skos:prefLabel "{en}"@en-GB, "{de}"@de ;\n'
        f'  skos:notation "{n}" ;\n  skos:definition "{text}"@en-GB{f" ;{chr(10)}  skos:broader :c{up}" * bool(up)} .\n'
        for n, (en, de, text, up) in enumerate(concepts, 1)
        if en
    )


def owl():
    head = f"@prefix owl: <{OWL}> .\n@prefix rdfs: <{rdflib.RDFS}> .\n@prefix : <{V}> .\n<{V}> a owl:Ontology .\n"
    return head + "".join(
        f'\n:c{n} a owl:Class ; rdfs:label "{en}" ; rdfs:comment "{text}" ;\n'
        f"  rdfs:subClassOf {f':c{up}, ' * bool(up)}[ a owl:Restriction ; owl:onProperty :eats ; owl:hasValue {n} ] .\n"
        for n, (en, _, text, up) in enumerate(CONCEPTS, 1)
    )


def obo():
    return "format-version: 1.2\nontology: zoo\n" + "".join(
        f'\n[Term]\nid: ZOO:000000{n}\nname: {en}\ndef: "{text}" [X:{n}]\nxref: Y:{n}\n'
        + f"is_a: ZOO:000000{up}\n" * bool(up)
        for n, (en, _, text, up) in enumerate(CONCEPTS, 1)
    )


SOURCES = {"a.ttl": skos(), "owl.ttl": owl(), "a.obo": obo(), "a.xml": (CASES / "lmf-base.xml").read_text("utf-8")}
SOURCES["a.owx"] = (CASES.parents[1] / "owlapi" / "zoo.owx").read_text("utf-8")


@pytest.fixture
def zoo(write):
    import_file(lexicon := Lexicon(None), write(skos(), "a.ttl"))
    return lexicon


@pytest.fixture
def exported(tmp_path):
    def graph(lexicon, **options):
        export_lexicon(lexicon, tmp_path / "out.ttl", **options)
        return rdflib.Graph().parse(tmp_path / "out.ttl")

    return graph


def case(*names):
    lexicon = Lexicon(None)
    for name in names:
        assert import_file(lexicon, CASES / name).errors == 0
    return lexicon


@pytest.mark.parametrize("name", SOURCES)
def test_a_vocabulary_comes_back_with_only_the_new_terms(name, write, tmp_path):
    import_file(lexicon := Lexicon(None), write(SOURCES[name], name))
    before, out = list(lexicon), tmp_path / f"out{Path(name).suffix}"
    assert not lexicon.queue() and not export_lexicon(lexicon, out).left_out
    assert out.read_bytes() == SOURCES[name].encode()

    grow(lexicon, write(NEW))
    grow(lexicon, refresh=True, glossary=write(NEW))
    assert list(lexicon)[: len(before)] == before and len(lexicon.queue()) == 3
    assert export_lexicon(lexicon, out) == len(before) + 3
    text = out.read_text(encoding="utf-8")
    if name != "a.xml":  # there a parent's line gains a hyponym
        assert not [line for line in difflib.ndiff(SOURCES[name].splitlines(), text.splitlines()) if line[0] == "-"]
        assert [lexicon[lexicon.entry(w).parents[0]].name for w in ("puppy", "house sparrow")] == ["dog", "sparrow"]

    outcome = import_file(lexicon, out)
    assert (outcome.changes, outcome.errors) == ([], 0)
    import_file(other := Lexicon(None), out)
    assert [(s.words, s.status, s.kdml, s.parents, s.tree_by) for s in other] == [
        (s.words, s.status, s.kdml, s.parents, s.tree_by) for s in lexicon
    ]
    export_lexicon(other, out)
    assert out.read_text(encoding="utf-8") == text


def test_new_terms_follow_the_vocabularys_ids_and_tags_and_keep_their_ids(zoo, write, exported):
    grow(zoo, write(NEW))
    graph = exported(zoo)
    assert graph.value(V.c6, SKOS.prefLabel) == rdflib.Literal("puppy", "en-GB")
    assert (graph.value(V.c6, SKOS.broader), graph.value(V.c8, SKOS.broader)) == (V.c2, V.c7)
    zoo.reject(zoo.entry("puppy").id)
    graph = exported(zoo)
    assert (V.c6, None, None) not in graph and str(graph.value(V.c7, SKOS.prefLabel)) == "sparrow"


def test_a_persons_changes_are_all_that_changes(zoo, exported):
    zoo.update(str(V.c4), parents=[str(V.c1)], words="fish, pisces")
    zoo.reject(str(V.c5))
    graph, source = exported(zoo), rdflib.Graph().parse(data=skos())
    assert set(source - graph) == {(V.c4, SKOS.broader, V.c3)}
    assert set(graph - source) == {
        (V.c4, SKOS.broader, V.c1),
        (V.c4, SKOS.altLabel, rdflib.Literal("pisces", "en-GB")),
        (V.c5, OWL.deprecated, rdflib.Literal(True)),
    }
    assert not zoo.queue()


def test_trees_are_added_to_the_sources_concepts_only_on_request(zoo, exported, tmp_path):
    assert grow(zoo).updated == 5 and not zoo.queue() and not zoo.approved()
    source = rdflib.Graph().parse(data=skos())
    assert isomorphic(exported(zoo), source) and isomorphic(exported(zoo, trees=True, reviewed=True), source)
    graph = exported(zoo, trees=True)
    assert not source - graph and zoo[str(V.c2)].kdml in map(str, graph.objects(V.c2))
    assert not import_file(zoo, tmp_path / "out.ttl").changes
    import_file(other := Lexicon(None), tmp_path / "out.ttl")
    assert {(sense.status, sense.tree_by) for sense in other} == {("imported", "model")}


def test_reviewed_keeps_the_source_and_the_approved_terms(zoo, write, exported):
    grow(zoo, write(NEW))
    zoo.accept(zoo.entry("house sparrow").id)
    graph = exported(zoo, reviewed=True)
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == 6 and graph.value(V.c6, SKOS.broader) == V.c3


@pytest.mark.parametrize("name", ["out.rdf", "out.nt", "out.jsonld"])
@pytest.mark.parametrize("source", ["a.ttl", "owl.ttl"])
def test_another_syntax_has_the_same_statements(source, name, write, tmp_path):
    import_file(lexicon := Lexicon(None), write(SOURCES[source], source))
    export_lexicon(lexicon, tmp_path / name)
    assert isomorphic(rdflib.Graph().parse(tmp_path / name), rdflib.Graph().parse(data=SOURCES[source]))


@pytest.mark.parametrize("named", [0, 1])
def test_named_graphs_that_are_merged_are_counted(named, write, tmp_path):
    node = {"@id": "urn:v:1", "@type": "skos:Concept", "skos:prefLabel": "dog"}
    nodes = [{"@id": "urn:v:graph", "@graph": [node]}] if named else [node]
    source = write(json.dumps({"@context": {"skos": str(rdflib.SKOS)}, "@graph": nodes}), "a.jsonld")
    import_file(lexicon := Lexicon(None), source)
    for name, lost in (("out.jsonld", 0), ("out.ttl", named), ("out.obo", named)):
        left_out = export_lexicon(lexicon, tmp_path / name).left_out
        assert sum(count for kind, count in left_out.items() if "named graphs" in kind) == lost


@pytest.mark.parametrize("name", ["a.ttl", "a.owl", "a.obo", "a.xml"])
def test_a_published_export_keeps_its_ids_and_licence_in_a_new_lexicon(name, lexicon, write, tmp_path):
    path, back = tmp_path / name, tmp_path / f"back-{name}"
    export_lexicon(lexicon, path, licence="https://example.org/terms", base=str(V) * (name in ("a.ttl", "a.owl")))
    assert import_file(lexicon, path).changes == [] and not lexicon.vocabularies()
    import_file(other := Lexicon(None), path)
    export_lexicon(other, back)
    assert back.read_bytes() == path.read_bytes()
    grow(other, write("word,definition\ntutor,a private teacher\n", "new.csv"))
    export_lexicon(other, back)
    assert import_file(other, back).changes == [] and b"https://example.org/terms" in back.read_bytes()
    assert b"a private teacher" in back.read_bytes()


def test_another_format_says_what_it_could_not_hold(zoo, tmp_path, caplog):
    for name in ("a.obo", "a.xml", "a.csv"):
        assert export_lexicon(zoo, tmp_path / name).left_out["statements of a.ttl: skos:notation"] == 5
    assert "5 statements of a.ttl: skos:notation" in caplog.text
    for name in ("a.obo", "a.xml", "a.csv"):
        outcome = import_file(zoo, tmp_path / name)
        assert (outcome.changes, outcome.errors) == ([], 0)
        import_file(other := Lexicon(None), tmp_path / name)
        assert other.entry("Hund").labels == {"en-GB": ("dog",), "de": ("Hund",)}


def test_a_newer_version_updates_and_keeps_what_people_decided(zoo, write, exported, caplog):
    grow(zoo, write(NEW))
    exported(zoo)
    zoo.update(str(V.c2), words="dog, hound")
    zoo.update(str(V.c3), definition="a feathered animal")
    newer = [
        CONCEPTS[0],
        ("dog", "Köter", *CONCEPTS[1][2:]),
        ("bird", "Vogel", "an animal that lays eggs", 1),
        (*CONCEPTS[3][:3], 1),
        ("",) * 4,
        ("cat", "Katze", "an animal that purrs", 1),  # under the id that the export gave puppy
    ]
    outcome = import_file(zoo, write(skos(newer), "version-2.ttl"))
    assert (outcome.added, outcome.updated, outcome.errors, len(zoo.vocabularies())) == (1, 3, 0, 1)
    assert zoo[str(V.c2)].labels == {"en-GB": ("dog", "hound"), "de": ("Köter",)}
    assert zoo[str(V.c3)].definition == "a feathered animal" and "definition@en-GB of bird" in caplog.text
    assert zoo[str(V.c4)].parents == (str(V.c1),) and zoo[str(V.c5)].deprecated
    graph = exported(zoo)
    labels = {str(label): str(s)[-2:] for s, label in graph.subject_objects(SKOS.prefLabel) if label.language != "de"}
    assert (labels["cat"], labels["sparrow"], labels["puppy"], "stray" in labels) == ("c6", "c7", "c9", False)
    zoo.undo_run()
    assert (
        not rdflib.Graph().parse(data=skos())
        - exported(zoo)
        - rdflib.Graph().add((V.c3, SKOS.definition, rdflib.Literal(CONCEPTS[2][2], "en-GB")))
    )


def test_an_export_that_was_edited_elsewhere_is_the_next_version(zoo, write, exported, tmp_path):
    grow(zoo, write(NEW))
    exported(zoo)
    text = (tmp_path / "out.ttl").read_text(encoding="utf-8").replace("a young dog", "a dog in its first year")
    outcome = import_file(zoo, write(text + ':c6 skos:scopeNote "checked" .\n', "edited.ttl"))
    puppy = zoo.entry("puppy")
    assert (outcome.added, outcome.updated, puppy.definition) == (0, 1, "a dog in its first year")
    zoo.accept(puppy.id)
    assert str(exported(zoo).value(V.c6, SKOS.scopeNote)) == "checked"
    import_file(other := Lexicon(None), tmp_path / "out.ttl")
    assert other.counts() == zoo.counts()


def test_a_vocabulary_takes_over_a_term_that_it_now_has(zoo, write, exported):
    grow(zoo, write(NEW))
    outcome = import_file(zoo, write(skos([*CONCEPTS, ("puppy", "Welpe", "A young dog.", 5)]), "a.ttl"))
    puppy = zoo.entry("Welpe")
    assert (outcome.added, puppy.status, puppy.parents) == (0, "imported", (str(V.c5),))
    assert len(list(exported(zoo).subjects(SKOS.prefLabel, rdflib.Literal("puppy", "en-GB")))) == 1


def test_a_term_that_the_vocabulary_has_is_pointed_out(zoo, write, caplog):
    assert grow(zoo, write("word,definition\ndog,\nfish,to catch fish\n")).added == 1
    assert "the vocabulary has them: dog" in caplog.text and "that the vocabulary has: fish" in caplog.text


def test_a_new_term_outlives_its_rejected_parent(zoo, write, exported):
    grow(zoo, write(NEW))
    exported(zoo)
    zoo.reject(zoo.entry("sparrow").id)
    assert exported(zoo).value(V.c8, SKOS.broader) == V.c3


def test_two_vocabularies_come_back_apart(zoo, write, exported):
    tools = skos([("tool", "Gerät", "a thing to work with", None)]).replace("/v/", "/tools/")
    import_file(zoo, write(tools, "tools.ttl"))
    assert isomorphic(exported(zoo, source="tools.ttl"), rdflib.Graph().parse(data=tools))
    assert isomorphic(exported(zoo, source="a.ttl"), rdflib.Graph().parse(data=skos()))
    assert len(set(exported(zoo).subjects(RDF.type, SKOS.Concept))) == 6
    with pytest.raises(UsageError, match=r"a\.ttl, tools\.ttl"):
        exported(zoo, source="other")


def test_a_cycle_stays_in_the_file_and_out_of_the_lexicon(write, exported, caplog):
    text = skos([("a", "A", "one", 2), ("b", "B", "two", 1), ("c", "C", "three", 3)])
    assert import_file(lexicon := Lexicon(None), write(text, "a.ttl")).errors == 0
    assert [len(sense.parents) for sense in lexicon] == [1, 0, 0] and "b cannot go under a" in caplog.text
    assert isomorphic(exported(lexicon), rdflib.Graph().parse(data=text))


@pytest.mark.parametrize("name", SOURCES)
def test_a_term_in_an_unknown_language_is_not_given_the_vocabularys(name, write, tmp_path):
    import_file(lexicon := Lexicon(None), write(SOURCES[name], name))
    grow(lexicon, write("word,definition\nсобака,животное\n小狗,幼小的狗\n"))
    for source in (None, ""):
        export_lexicon(lexicon, out := tmp_path / f"out{Path(name).suffix}", source=source)
        concepts = vocabulary_format(lexicon.sources()[0].format).read(out.read_bytes(), name, out.suffix).concepts
        unknown = "und-Zyyy" if (name, source) == ("a.xml", None) else ""
        assert [concept.labels for concept in concepts[-2:]] == [{unknown: ("собака",)}, {"zh": ("小狗",)}]
        import_file(other := Lexicon(None), out)
        assert [sense.language for sense in other][-2:] == ["", "zh"] and not import_file(lexicon, out).changes


def test_other_programs_accept_a_revised_vocabulary(write, tmp_path):
    fastobo, wn = pytest.importorskip("fastobo"), pytest.importorskip("wn")
    from wn.validate import validate

    for name in ("a.obo", "a.xml"):
        import_file(lexicon := Lexicon(None), write(SOURCES[name], name))
        grow(lexicon, write("word,pos,definition\ntaxi,n,a car for hire\npuppy,n,a young dog\n"))
        lexicon.update(lexicon.find()[1].id, definition='a "quoted" <definition>')
        export_lexicon(lexicon, tmp_path / f"out-{name}", trees=True)
    assert len(fastobo.load(str(tmp_path / "out-a.obo"))) == 7
    (loaded,) = wn.lmf.load(tmp_path / "out-a.xml", progress_handler=None)["lexicons"]
    (given,) = wn.lmf.load(tmp_path / "a.xml", progress_handler=None)["lexicons"]
    faults = [
        {code for code, check in validate(x, progress_handler=None).items() if check["items"]} for x in (given, loaded)
    ]
    assert len(loaded["synsets"]) == 5 and faults[1] <= faults[0]


def test_a_models_tree_in_a_newer_version_is_still_a_models(zoo, exported, tmp_path):
    grow(colleague := zoo.copy())
    exported(colleague, trees=True)
    assert import_file(zoo, tmp_path / "out.ttl").updated == 5
    assert not zoo.approved() and {sense.tree_by for sense in zoo} == {"model"}


def test_terms_for_a_german_vocabulary_are_german(write, exported):
    import_file(lexicon := Lexicon(None), write(skos(), "a.ttl"), language="de")
    assert lexicon.entry("dog").words == ("Hund",)
    grow(lexicon, write("word,definition\nWelpe,ein junger Hund\n"))
    assert exported(lexicon).value(V.c6, SKOS.prefLabel) == rdflib.Literal("Welpe", "de")


MIXED = """word,definition,language
Welpe,ein junger Hund,
Kater,eine männliche Katze die im Haus gehalten wird,
Schwan,Cygnus olor,
sparrow,a small brown bird that nests on houses,
Spatz,a bird that is often seen in the streets,de
"""


def test_a_definition_that_is_clearly_in_another_language_gets_its_tag_and_a_tree(write, exported):
    import_file(lexicon := Lexicon(None), write(skos(), "a.ttl"), language="de")
    grow(lexicon, write(MIXED))
    words = ("Welpe", "Kater", "Schwan", "sparrow", "Spatz")
    assert [lexicon.entry(word).language for word in words] == ["de", "de", "de", "en", "de"]
    assert "bird|" in lexicon.entry("sparrow").kdml
    graph = exported(lexicon)
    assert [text.language for text in graph.objects(None, SKOS.definition) if "nests" in text] == ["en-GB"]
    assert not grow(lexicon, write(MIXED)).changes
    grow(lexicon, write("word,definition\nFink,a small bird that sings in the garden\n", "b.csv"), language="de")
    assert lexicon.entry("Fink").language == "de"


def test_a_short_english_definition_is_told_from_a_dutch_one():
    assert [other_language(text, "nl-BE") for text in ("a soft white Italian cheese", "een zachte witte kaas")] == [
        "en",
        "",
    ]


def test_kanji_are_not_chinese_in_a_japanese_vocabulary():
    assert (other_language("小型犬", "ja"), other_language("小型犬", "nl")) == ("", "zh")


def test_another_format_counts_the_rejected_concepts(zoo, tmp_path):
    zoo.reject(zoo.entry("stray").id)
    for name, reviewed, lost in (("b.obo", False, 1), ("b.csv", True, 1), ("b.csv", False, 0), ("b.ttl", False, 0)):
        done = export_lexicon(zoo, tmp_path / name, reviewed=reviewed)
        assert (done, done.left_out["rejected concepts of a.ttl"]) == (5 - lost, lost)


def test_an_untagged_second_definition_comes_back_from_a_sheet(write, tmp_path):
    text = skos().replace('no home"@en-GB', 'no home"@en-GB, "een zwerfhond"').replace('water"@en-GB', 'water"')
    import_file(lexicon := Lexicon(None), write(text, "a.ttl"))
    export_lexicon(lexicon, sheet := tmp_path / "a.csv")
    assert not import_file(lexicon, sheet).changes
    import_file(other := Lexicon(None), sheet)
    assert other.entry("stray").definitions == lexicon.entry("stray").definitions
    sheet.write_bytes(sheet.read_bytes().replace(b"zwerfhond", b"straathond"))
    (change,) = import_file(lexicon, sheet).changes
    assert change.after.definitions == {"en-GB": "a dog with no home", "": "een straathond"}


def test_an_unknown_extension_is_told_the_vocabulary_syntaxes_too(write):
    with pytest.raises(UsageError, match=r"\.csv.*Turtle \(\.ttl\).*OBO"):
        import_file(Lexicon(None), write(skos(), "a.n3"))


def test_labels_and_definitions_keep_their_languages(exported):
    animal, dog = lexicon = case("skos-labels.ttl")
    assert (animal.words, animal.definition) == (("animals", "动物", "動物"), "")
    assert (dog.labels["en-US"], dog.definition) == (("dogs",), "a domestic animal that barks")
    assert lexicon.senses("Getier") == [animal] and animal.labels["de"] == ("Tiere", "Getier")
    graph = exported(lexicon, source="")
    assert {label.language for label in graph.objects(V.dog, SKOS.prefLabel)} == {"en-US", "de", "fr", "zh"}
    assert graph.value(V.animal, SKOS.definition).language == "de"


def test_the_ways_of_writing_a_concept():
    assert case("reified.ttl").entry("barley").definition == "a cereal used to brew beer"
    assert [sense.words for sense in case("skos-xl.ttl")] == [("animal",), ("dog",)]
    assert case("skos-as.xml").entry("animal").id == "http://example.org/a"
    assert case("lmf-base.xml")["b-2-n"].words == ("car", "auto")
    assert [sense.id for sense in case("cow.xml").senses("寒冷")] == ["c-1-a"]


def test_an_extension_adds_to_its_wordnet(tmp_path):
    lexicon = case("lmf-base.xml", "lmf-extension.xml")
    assert (lexicon["b-2-n"].words, lexicon["e-1-n"].parents) == (("car", "auto", "motorcar"), ("b-1-n",))
    for name in ("lmf-base.xml", "lmf-extension.xml"):
        assert not import_file(lexicon, CASES / name).changes
        export_lexicon(lexicon, tmp_path / "a.xml", source=name)
        assert (tmp_path / "a.xml").read_bytes() == (CASES / name).read_bytes()
    with pytest.raises(DataError, match="import that wordnet first"):
        import_file(tmp_path / "new.db", CASES / "lmf-extension.xml")
    assert not (tmp_path / "new.db").exists()


def test_control_characters_and_empty_exports_make_sound_files(tmp_path):
    export_lexicon(lexicon := case("ctrl.jsonl"), tmp_path / "a.rdf")
    assert "a pot for boiling  water" in map(str, rdflib.Graph().parse(tmp_path / "a.rdf").objects())
    assert export_lexicon(lexicon, tmp_path / "a.xml", reviewed=True) == 0
    assert ElementTree.parse(tmp_path / "a.xml").find("Lexicon/LexicalEntry") is not None  # the DTD demands one


@pytest.mark.parametrize("name", ["a.ttl", "a.obo", "a.db"])
def test_attach_takes_a_vocabulary_or_a_lexicon(cli, name, write, tmp_path):
    if name == "a.db":
        import_file(tmp_path / name, write(skos(), "a.ttl"))
    else:
        write(SOURCES[name], name)
    before = (tmp_path / name).read_bytes()
    cli(
        "hierarchy", "attach", "--taxonomy", tmp_path / name, "-i", write(NEW), "-o", tmp_path / "o.csv"
    ).check_returncode()
    puppy, *_ = read_rows(tmp_path / "o.csv")
    assert (puppy.values["parent"], puppy.values["parent_id"][-1]) == ("dog", "2")
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("name", ["owl.ttl", "a.obo"])
@pytest.mark.parametrize(("language", "tag"), [("", ""), ("de", "en")])
def test_a_new_term_is_untagged_only_in_the_language_of_an_untagged_file(name, language, tag, write, tmp_path):
    import_file(lexicon := Lexicon(None), write(SOURCES[name], name), language=language)
    grow(lexicon, write("word,definition,language\npuppy,a young dog,en\n"))
    export_lexicon(lexicon, out := tmp_path / f"out-{name}")
    puppy = vocabulary_format(lexicon.sources()[0].format).read(out.read_bytes(), name, out.suffix).concepts[-1]
    assert (puppy.labels, puppy.definitions) == ({tag: ("puppy",)}, {tag: "a young dog"})


@pytest.mark.parametrize("tags", [("zh-Hans", "zh-Hant"), ("zh-CN", "zh-TW"), ("zh", "zh-HK")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_new_chinese_term_gets_the_tag_of_its_script(tags, order, write, exported, tmp_path):
    labels = ", ".join([f'"动物"@{tags[0]}', f'"動物"@{tags[1]}'][::order])
    import_file(lexicon := Lexicon(None), write(f"<{V.c1}> a <{SKOS.Concept}>; <{SKOS.prefLabel}> {labels} .", "a.ttl"))
    import_file(lexicon, write("word,definition\n马,一种能拉车的动物\n狗,一種會叫的動物\n牛,\n"))
    found = {str(text): text.language for text in exported(lexicon).objects() if isinstance(text, rdflib.Literal)}
    assert [found[text] for text in ("马", "一种能拉车的动物", "狗", "一種會叫的動物")] == [tags[0]] * 2 + [tags[1]] * 2
    assert found["牛"] == tags[::order][0]  # the same in both scripts
    assert import_file(lexicon, write((tmp_path / "out.ttl").read_text("utf-8") + "\n", "b.ttl")).changes == []
