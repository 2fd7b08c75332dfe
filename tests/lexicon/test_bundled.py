import json

import pytest

from lexarbor import sememes
from lexarbor.errors import DataError, UsageError
from lexarbor.lexicon import Lexicon, StorageError, export_lexicon, grow, import_file, origin_of
from lexarbor.lexicon.exporting import write_table
from lexarbor.records import read_rows
from lexarbor.sememes.api import load_any
from lexarbor.senses import Similarity

DOG, PUPPY, ANIMAL = "02084071-n", "01322604-n", "00015388-n"
ITALIAN = f"""# Prova\tita\thttp://example.org/\tCC BY
{ANIMAL}\tita:lemma\tanimale\ta remark
{DOG}\tita:def\t0\tun mammifero domestico che abbaia
{DOG}\tita:lemma\tcane
{DOG}\tita:lemma\tcane_domestico
{PUPPY}\tita:lemma\tcucciolo\t
01123148-a\tita:lemma\tbuono
00001740-n\tita:def\t0\tciò che esiste
"""


@pytest.fixture(scope="module")
def bundled():
    return Lexicon("bundled")


def ids(senses):
    return [sense.id for sense in senses]


def test_an_entry_says_who_made_its_parts(bundled):
    dog = bundled.lookup("dogs")[0]
    assert (dog.id, dog.ili, dog.frequency, origin_of(dog)) == (DOG, "i46360", 42, "bundled")
    assert (dog.text_by, dog.tree_by, dog.parents_by, dog.reviewed) == ("source", "model", "source", False)
    assert "狗" in dog.labels["zh"] and dog.relations["mero_part"] == ("02158846-n",)
    assert bundled.lookup(DOG) == [dog] and bundled.ancestors(DOG)[0].name == "entity"
    assert [sense.name for sense in bundled.lookup("crane", "n")[:2]] == ["crane", "crane"]
    assert bundled.lookup("Crane")[0].name == "Crane" and bundled.lookup("cafés")[0].name == "cafe"
    assert origin_of(bundled.lookup("cryptominer")[0]) == "guessed"


def test_finding(bundled):
    teachers = bundled.find(sememe="teach", head="human", under="00007846-n")
    assert "10694258-n" in ids(teachers) and all("teach|教" in sense.kdml for sense in teachers)
    assert ids(bundled.find(sememe="teach", head="human", under="00007846-n", offset=2, limit=3)) == ids(teachers[2:5])
    doubtful = [sense.confidence for sense in bundled.find(under=DOG, order="confidence")]
    assert doubtful == sorted(doubtful) and len(doubtful) == 189
    assert ids(bundled.find(text="dogs", limit=1)) == [DOG] and ids(bundled.find(text="YOUNG dog", under=DOG)) == [
        PUPPY
    ]
    assert bundled.find(status="predicted") == bundled.queue() == []
    assert bundled.children()[0].pos in "nv" and PUPPY in ids(bundled.children(DOG))
    assert bundled.child_counts([DOG]) == {DOG: 18} and bundled.links("teach")["human|人", "", "teach|教"] > 10


def test_similarity_tells_apart_words_that_share_a_tree(bundled):
    assert bundled.similarity("蘋果", "苹果") == pytest.approx(1, abs=1e-3)
    assert 0.9 > bundled.similarity("苹果", "梨") > bundled.similarity("苹果", "律师") + 0.3
    assert bundled.similarity("car", "truck") == bundled.similarity("truck", "car") > bundled.similarity("car", "tax")
    assert bundled.origin("喝啤酒") == "guessed"
    assert bundled.similarity("喝啤酒", "饮料") > bundled.similarity("喝啤酒", "法律")


def test_a_senses_model_counts_where_it_has_both_words(bundled):
    class Corpus:
        def similarity(self, first, second):
            return Similarity(1.0, 1.0) if second == "律师" else None

    assert bundled.similarity("苹果", "律师", Corpus()) > bundled.similarity("苹果", "律师") + 0.1
    assert bundled.similarity("苹果", "梨", Corpus()) == bundled.similarity("苹果", "梨")


def test_nearest(bundled):
    near = bundled.nearest("医生", 5)
    assert len(near) == 5 and all(n.sense.labels["zh"] and "医生" not in n.sense.words for n in near)
    assert [n.similarity for n in near] == pytest.approx(
        [bundled.similarity("医生", n.sense.id) for n in near], abs=1e-3
    )
    assert {n.sense.pos for n in bundled.nearest("run", 20, "v")} == {"v"}
    assert {(n.sense.kdml, n.similarity) for n in bundled.nearest("{fruit|水果}", 3)} == {("{fruit|水果}", 1)}


def test_it_is_read_only(bundled, glossary, cli, tmp_path):
    with pytest.raises(StorageError, match="read-only"):
        bundled.accept(DOG)
    with pytest.raises(UsageError, match="read-only"):
        grow(bundled, glossary, dry_run=True)
    for command in (("grow", "-i", glossary, "-o", "bundled"), ("lexicon", "import", "bundled", glossary)):
        result = cli(*command, cwd=tmp_path)
        assert result.returncode == 2 and "read-only" in result.stderr
    assert not (tmp_path / "bundled").exists()


def test_a_file_named_bundled_is_the_users(tmp_path, monkeypatch):
    Lexicon(tmp_path / "bundled", create=True).close()
    monkeypatch.chdir(tmp_path)
    with Lexicon("bundled") as own:
        assert len(own) == 0 and origin_of(own.lookup("dog")[0]) == "bundled"


def test_its_rows_stay_a_models_in_another_lexicon(bundled, tmp_path):
    write_table(bundled, [bundled["cedict:花-1"]], tmp_path / "rows.csv")
    own = Lexicon(None)
    assert import_file(own, tmp_path / "rows.csv").errors == 0
    (sense,) = own.lookup("花")
    assert (origin_of(sense), sense.tree_by, sense.kdml) == ("own", "model", bundled["cedict:花-1"].kdml)
    assert own.approved() == []


def test_a_lexicon_falls_back_on_it(lexicon):
    assert [origin_of(lexicon.lookup(word)[0]) for word in ("teachers", "dogs", "cryptominer")] == [
        "own", "bundled", "guessed",
    ]  # fmt: skip
    assert lexicon.similarity("dog", "cat") == Lexicon("bundled").similarity("dog", "cat")
    assert lexicon.nearest("professor", 1)[0].sense.id == "007" and lexicon.find(text="dog") == []
    with Lexicon(lexicon.path, base=False) as alone:
        assert alone.origin("dogs") == "guessed"


def test_the_shell_says_whose_answer_it_is(lexicon, cli, tmp_path):
    shown = cli("lexicon", "show", lexicon.path, "puppies")
    assert "bundled lexicon" in shown.stderr and "from bundled" in shown.stdout and "is a: pup < young" in shown.stdout
    found = cli("lexicon", "find", lexicon.path, "puppy", "--limit", 1, "-o", "-")
    assert json.loads(found.stdout).items() >= {"id": PUPPY, "origin": "bundled"}.items()
    assert (
        cli("lexicon", "find", lexicon.path, "teacher", "--sememe", "education", "--head", "run", "-o", "-").stdout
        == ""
    )

    (tmp_path / "pairs.csv").write_text("word1,word2\nteacher,dog\ncryptominer,苹果\n???,dog\ndog,\n", encoding="utf-8")
    result = cli("lexicon", "similar", lexicon.path, "-i", tmp_path / "pairs.csv", "-o", tmp_path / "out.jsonl")
    rows = [row.values for row in read_rows(tmp_path / "out.jsonl")]
    assert result.returncode == 1 and [bool(row.get("error")) for row in rows] == [False, False, True, True]
    assert [(row["origin1"], row["origin2"]) for row in rows[:2]] == [("own", "bundled"), ("guessed", "bundled")]
    assert rows[0]["similarity"] == pytest.approx(lexicon.similarity("teacher", "dog"), abs=1e-4)


def test_the_api_reads_it_and_refuses_changes(server, tmp_path):
    httpx = pytest.importorskip("httpx")
    with httpx.Client(base_url=server("bundled")[1] + "api", timeout=60, trust_env=False) as api:
        assert api.get("/info").json()["counts"]["imported"] > 200_000
        assert (
            api.get("/lookup", params={"word": "dogs"}).json()[0].items()
            >= {"origin": "bundled", "children": 18}.items()
        )
        assert api.get("/entry", params={"id": DOG}).json()["paths"][0][0]["words"][0] == "entity"
        assert api.get("/similarity", params={"word1": "dog", "word2": "cryptominer"}).json()["guessed"] == [
            "cryptominer"
        ]
        for path, query in (("entries", {"text": "dog"}), ("children", {}), ("nearest", {"word": DOG})):
            assert api.get(path, params=query).json()
        refused = [
            api.patch("/entry", params={"id": DOG}, json={"revision": 0, "status": "accepted"}),
            api.post("/entries", json={"word": "pup", "definition": "a young dog"}),
            api.post("/grow", params={"name": "a.csv", "dry_run": True}, content=b"word\npup\n"),
        ]
        assert all(reply.status_code == 422 and "read-only" in reply.text for reply in refused)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("encoding, named", [("utf-8", None), ("utf-8-sig", None), ("cp1252", "cp1252")])
def test_an_open_multilingual_wordnet_gets_trees_and_a_hierarchy(bundled, tmp_path, encoding, named):
    (path := tmp_path / "wn-data-ita.tab").write_text(ITALIAN, encoding=encoding, newline="\r\n")
    outcome = import_file(lexicon := Lexicon(None), path, encoding=named)
    assert (outcome.added, outcome.errors) == (4, 0)
    dog = lexicon[DOG]
    assert (dog.words, dog.language, dog.ili, dog.parents) == (("cane", "cane domestico"), "it", "i46360", (ANIMAL,))
    assert (dog.kdml, dog.confidence, dog.tree_by) == (bundled[DOG].kdml, bundled[DOG].confidence, "model")
    assert dog.definitions == {"it": "un mammifero domestico che abbaia", "en": bundled[DOG].definition}
    assert (lexicon[ANIMAL].words, lexicon[PUPPY].words) == (("animale",), ("cucciolo",))
    assert lexicon[PUPPY].parents == (DOG,) and lexicon[PUPPY].definitions == {"en": "a young dog"}

    lexicon.update(DOG, kdml="{beast|走兽}")
    assert import_file(lexicon, path, encoding=named).changes == [] and lexicon[DOG].kdml == "{beast|走兽}"


def test_a_second_language_leaves_the_first(tmp_path):
    (tmp_path / "it.tab").write_text(ITALIAN, encoding="utf-8")
    (tmp_path / "es.tab").write_text(f"{DOG}\tlemma\tperro\n{PUPPY}\tlemma\tcachorro\n", encoding="utf-8")
    import_file(lexicon := Lexicon(None), tmp_path / "it.tab")
    with pytest.raises(DataError, match="--language"):
        import_file(lexicon, tmp_path / "es.tab")
    assert import_file(lexicon, tmp_path / "es.tab", language="es").errors == 0
    assert lexicon.senses("cane")[0].labels["it"] == ("cane", "cane domestico")
    (puppy,) = lexicon.senses("cachorro")
    assert puppy.labels["es"] == ("cachorro",) and lexicon[puppy.parents[0]].labels["es"] == ("perro",)


def test_another_builds_ids_are_refused(tmp_path):
    (tmp_path / "a.tab").write_text("02086723-n\tita:lemma\tcane\n00001740-n\tita:lemma\tente\n", encoding="utf-8")
    with pytest.raises(DataError, match=r"not those of Princeton's WordNet 3\.0"):
        import_file(Lexicon(None), tmp_path / "a.tab")


def lmf(synsets):
    entries = "".join(
        f'<LexicalEntry id="x-{word}-n"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="x-{word}-1" synset="{id}"/></LexicalEntry>\n'
        for word, id, _ in synsets
    )
    entries += "".join(f'<Synset id="{id}" ili="{ili}" partOfSpeech="n"/>\n' for _, id, ili in synsets)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<LexicalResource>\n'
        '<Lexicon id="x" label="X" language="it" email="" license="" version="1">\n'
        f"{entries}</Lexicon>\n</LexicalResource>\n"
    )


@pytest.mark.parametrize(
    "synsets, linked",
    [
        ([("animale", "x-1", "i35563"), ("cane", "x-02086723-n", "i46360")], True),
        ([("animale", f"x-{ANIMAL}", ""), ("cane", f"x-{DOG}", "")], True),
        ([("animale", f"x-{ANIMAL}", ""), ("cane", "x-02086723-n", "")], False),  # WordNet 3.1's offsets
        ([("animale", "x-1", "i1"), ("cane", f"x-{DOG}", "in")], False),  # i1 is an adjective
    ],
)
def test_a_linked_lmf_file_gets_them_too_and_comes_back_as_it_was(bundled, tmp_path, synsets, linked):
    (path := tmp_path / "x.xml").write_text(lmf(synsets), encoding="utf-8")
    lexicon = Lexicon(None)
    assert import_file(lexicon, path).errors == 0
    dog = lexicon.entry("cane")
    assert (dog.kdml, dog.parents) == ((bundled[DOG].kdml, (synsets[0][1],)) if linked else ("", ()))
    assert import_file(lexicon, path).changes == []
    export_lexicon(lexicon, tmp_path / "back.xml")
    assert (tmp_path / "back.xml").read_bytes() == path.read_bytes()


def test_a_known_word_helps_predict_unless_told_not_to(bundled, cli):
    known = bundled.senses("okapi")[0]
    helped, alone = (sememes.predict("okapi", "okapi", base=base) for base in (True, False))
    assert helped.kdml == known.kdml != alone.kdml
    shell = cli("sememes", "predict", "okapi", "--word", "okapi", "--json", "--no-base")
    assert json.loads(shell.stdout) == {"kdml": alone.kdml, "confidence": alone.confidence}
    assert load_any().predict([sememes.Entry.of_word("okapi")]) == [alone]  # as `evaluate` loads it


def test_a_definition_and_the_users_trees_outweigh_a_known_word():
    assert sememes.predict("a person who teaches at a school", "okapi").tree.head == "human|人"
    own = sememes.Example(sememes.Entry("a shy forest animal of the Congo", "okapi"), sememes.parse_tree("{rare|珍}"))
    (found,) = sememes.load(known=[own]).predict([sememes.Entry("a shy animal of the Congo's forests", "okapi")])
    assert found.kdml == "{rare|珍}"
