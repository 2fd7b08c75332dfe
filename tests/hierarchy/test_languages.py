"""A list's language is found for the list, and one that the model cannot read gives no edge."""

import json
from pathlib import Path

import pytest

from lexarbor.errors import DataError
from lexarbor.hierarchy import Taxonomy, Term, attach, build, load, score
from lexarbor.hierarchy.files import attach_file, build_file, score_file
from lexarbor.hierarchy.languages import with_languages
from lexarbor.reading.routing import Routing

MANY = Routing.of({"languages": ["de", "en", "es", "ja", "ru", "zh"], "multilingual": ["de", "es", "ja", "ru", "zh"]})
ENGLISH_AND_CHINESE = Path(__file__).parent / "fixtures/format-1/neural"
SPANISH = ["animal", "mamífero", "perro", "gato", "caballo", "pájaro", "gorrión", "águila", "pez", "tiburón", "ballena"]
DOG = Term("Hund", "ein Säugetier, das als Haustier gehalten wird und bellt")
CAT = Term("cat", "a small furry animal that is kept as a pet")


@pytest.fixture(scope="module")
def scorer():
    return load(ENGLISH_AND_CHINESE)


def languages(terms, around=()):
    return [
        term.language for term in with_languages([Term(t) if isinstance(t, str) else t for t in terms], MANY, around)
    ]


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        (SPANISH, ["es"] * len(SPANISH)),
        ([DOG, "Tier"], ["de", "de"]),
        ([CAT, DOG, Term("pet", "an animal that people keep for company"), "animal"], ["en", "de", "en", "en"]),
        (["Quercus robur", "Quercus alba", "Pinus sylvestris", "Acer rubrum", "tree"], ["en"] * 5),
        (["mycosis", "candidiasis", "dermatomycosis", "keratomycosis", "favus", "tinea cruris", "kerion"], ["en"] * 7),
        (["dog", "狗", "собака", "007"], ["en", "zh", "ru", "en"]),
        (["動物", "ねこ", "犬", "ライオン"], ["ja"] * 4),
        ([Term("Gift", language="de-AT"), "gift"], ["de", "en"]),
        ([Term("狗", language="en")], ["zh"]),
    ],
)
def test_each_term_gets_its_lists_language_unless_it_shows_its_own(terms, expected):
    assert languages(terms) == expected


def test_new_terms_that_tell_nothing_follow_the_taxonomy():
    assert languages(["vaca"]) == ["en"]
    assert languages(["vaca"], with_languages(list(map(Term, SPANISH)), MANY)) == ["es"]


def test_an_unreadable_list_gives_errors_and_no_edges(scorer):
    built = build(SPANISH, tree=True, scorer=scorer)
    assert not built.edges and set(built.unread) == set(built.unplaced) == set(map(Term, SPANISH))
    assert "'es'" in str(built.unread[Term("animal")]) and "name its language" in str(built.unread[Term("animal")])
    assert len(build(SPANISH, tree=True, language="en", scorer=scorer).edges) == len(SPANISH) - 1
    assert all(isinstance(x, DataError) for x in score([(name, "animal") for name in SPANISH[1:]], scorer=scorer))
    with pytest.raises(DataError, match="taxonomy cannot be read"):
        Taxonomy([(name, "animal") for name in SPANISH[1:]], scorer=scorer)
    with pytest.raises(DataError, match="not a language tag"):
        build(["dog"], language="what?", scorer=scorer)


def test_one_unreadable_term_costs_only_its_own_answer(scorer, caplog):
    lost, found = score([(DOG, "animal"), (CAT, "animal")], scorer=scorer)
    assert isinstance(lost, DataError) and 0 <= found <= 1
    edges = [(CAT, "animal"), (DOG, "animal"), (Term("pet", "an animal that people keep for company"), "animal")]
    lost, found = attach([Term("Kuh", language="de"), "cow"], edges, scorer=scorer)
    assert isinstance(lost, DataError) and DOG not in dict(found.candidates) and "'Hund'" in caplog.text


def test_files_take_a_language_column_before_the_option(tmp_path):
    (terms := tmp_path / "in.csv").write_text("term,language\nanimal,en\ndog,en\nHund,\ncat,??\n", "utf-8")
    options, out = {"language": "de", "model": str(ENGLISH_AND_CHINESE)}, tmp_path / "out.jsonl"
    assert build_file(terms, out, tree=True, **options)[1].errors == 2
    errors = {row["child"]: row["error"] for row in rows(out) if "error" in row}
    assert "line 4" in errors["Hund"] and "'de'" in errors["Hund"] and "not a language tag" in errors["cat"]
    (edges := tmp_path / "edges.csv").write_text("child,parent,language\ncow,animal,en\n", "utf-8")
    attach_file(terms, out, edges, **options)
    assert ["error" in row for row in rows(out)] == [False, False, True, True]
    (pairs := tmp_path / "pairs.csv").write_text("hyponym,hypernym,language\ndog,animal,en\nHund,Tier,\n", "utf-8")
    score_file(pairs, out, **options)
    assert ["error" in row for row in rows(out)] == [False, True]


def test_the_commands_take_the_option(cli):
    for command, row in (("build", {"term": "Gift"}), ("score", {"hyponym": "Gift", "hypernym": "Stoff"})):
        done = cli("hierarchy", command, "-i", "-", "--language", "sw", input=json.dumps(row))
        assert done.returncode == 1 and "'sw'" in done.stderr


def test_the_identifier_is_not_loaded_for_terms_that_state_their_language(monkeypatch):
    monkeypatch.setattr("lexarbor.reading.languages._identifier", lambda: pytest.fail("it is slow to load"))
    assert languages([Term(DOG.name, DOG.definition, language="de"), Term("águila", language="es")]) == ["de", "es"]
