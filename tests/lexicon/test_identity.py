"""Which entry a row is about, and whose word it is."""

import shutil
from pathlib import Path

import pytest

from lexarbor import sememes
from lexarbor.errors import DataError
from lexarbor.lexicon import Lexicon, export_lexicon, grow, import_file
from lexarbor.lexicon.checks import clean_words
from lexarbor.records import read_rows, write_rows

CASES = Path(__file__).parent / "fixtures" / "cases" / "identity"


def grown(*files):
    lexicon = Lexicon(None)
    for file in files:
        grow(lexicon, CASES / file)
    return lexicon


def correct(path, word, /, **cells):
    write_rows(path, [row.values | (cells if row.values["word"] == word else {}) for row in read_rows(path)])


@pytest.mark.parametrize("name", ["b.csv", "b.xlsx", "b.ttl", "b.xml", "b.obo", "b.owl", "b.txt"])
def test_another_lexicons_ids_are_not_this_ones(tmp_path, name):
    a, b = grown("merge-a.csv"), grown("merge-b.csv")
    a.accept("1")
    before = list(a)
    export_lexicon(b, tmp_path / name)
    outcome = import_file(a, tmp_path / name)
    assert (outcome.added, outcome.updated, outcome.errors) == (2, 0, 0) and list(a)[:2] == before
    car, taxi = a.entry("car"), a.entry("taxi")
    assert (car.status, car.tree_by, taxi.parents) == ("predicted", "model", () if name == "b.txt" else (car.id,))
    assert not import_file(a, tmp_path / name).changes


def test_a_colleagues_decisions_arrive_and_overrule_no_ones(tmp_path):
    ours, theirs = grown("merge-a.csv"), grown("merge-a.csv")
    theirs.update("1", kdml="{theirs|他们的}")
    theirs.update("2", kdml="{whelp|崽}")
    mine = ours.update("1", kdml="{mine|我的}")
    export_lexicon(theirs, tmp_path / "a.csv")
    outcome = import_file(ours, tmp_path / "a.csv")
    assert "another person has decided the tree of 1" in outcome.messages[0]
    assert (ours["1"], ours["2"].kdml, ours["2"].status, len(ours)) == (mine, "{whelp|崽}", "edited", 2)


@pytest.mark.parametrize("second", ["hownet-b.txt", "hownet.txt"])
def test_two_hownet_files_that_start_at_1_are_two_sources(tmp_path, second):
    import_file(lexicon := Lexicon(None), CASES / "hownet.txt")
    before = list(lexicon)
    for _ in range(2):
        import_file(lexicon, shutil.copy(CASES / "hownet-b.txt", tmp_path / second))
        assert list(lexicon)[:2] == before and [s.kdml for s in lexicon.senses("打")] == ["{buy|买}", "{beat|打}"]
    assert len({sense.source for sense in lexicon}) == 2


def test_two_glossaries_that_start_at_1_are_two_sources(write):
    lexicon = grown("merge-a.csv", "merge-b.csv")
    assert [sense.id for sense in lexicon] == ["1", "2", "merge-b:1", "merge-b:2"]
    outcome = grow(lexicon, write("id,word,definition\n1,car,a motor vehicle\n2,taxi,a car with a driver for hire\n"))
    assert (outcome.added, lexicon["merge-b:2"].definition) == (0, "a car with a driver for hire")


def test_rows_that_were_numbered_afresh_are_the_same_entries(write):
    lexicon = grown("merge-a.csv")
    rows = "1,cat,an animal that purrs\n2,dog,a domestic animal that barks\n3,puppy,a young dog\n"
    assert grow(lexicon, write("id,word,definition\n" + rows, "merge-a.csv")).added == 1
    assert [sense.name for sense in lexicon] == ["dog", "puppy", "cat"]


def test_hownet_records_carry_who_made_their_trees(tmp_path):
    grow(lexicon := Lexicon(None), Path(__file__).parents[2] / "examples" / "glossary.csv")
    lexicon.accept(lexicon.entry("teacher").id)
    export_lexicon(lexicon, path := tmp_path / "a.txt")
    outcome = import_file(lexicon, path)
    assert (outcome.changes, outcome.errors, outcome.run) == ([], 0, None)
    import_file(copy := Lexicon(None), path)
    assert copy.counts() == lexicon.counts()
    assert [example.entry.word for example in sememes.load(known=path).examples["en"]] == ["teacher", "instructor"]


def test_predictions_are_not_known_examples(tmp_path, write):
    def predicted(known):
        sememes.predict_file(CASES / "one.csv", tmp_path / "out.jsonl", known=known)
        (row,) = read_rows(tmp_path / "out.jsonl")
        return row.values["confidence"]

    assert predicted(CASES / "one-trees.csv") == predicted(None) < 1
    header, row = (CASES / "one-trees.csv").read_text(encoding="utf-8").splitlines()
    assert predicted(write(f"{header},status\n{row},accepted\n")) == 1


@pytest.mark.parametrize("first", [None, "one.csv", "one-trees.csv"])
def test_a_correction_in_a_models_output_outlives_a_refresh(first):
    lexicon = Lexicon(None)
    if first:
        (grow if first == "one.csv" else import_file)(lexicon, CASES / first)
    import_file(lexicon, CASES / "corrected-trees.csv")
    grow(lexicon, CASES / "one.csv", refresh=True)
    assert [sense.kdml for sense in lexicon] == ["{fund|资金}"]


def test_a_tree_corrected_in_a_sheet_is_a_persons_in_any_lexicon(tmp_path):
    export_lexicon(grown("merge-a.csv"), path := tmp_path / "a.csv")
    correct(path, "dog", kdml="{mine|我的}")
    correct(path, "puppy", parents="", parent_words="")
    import_file(other := Lexicon(None), path)
    grow(other, refresh=True)
    assert (other["1"].kdml, other["1"].status, other["1"].confidence) == ("{mine|我的}", "edited", None)
    assert (other["2"].status, other["2"].parents, other["2"].parents_by) == ("predicted", (), "person")


@pytest.mark.parametrize(
    "first, second",
    [
        ("zeros-1.csv", "zeros-2.csv"),
        ("zeros-2.csv", "zeros-1.csv"),
        ("noid.csv", "merge-a.csv"),
        ("merge-a.csv", "noid.csv"),
        ("noid.csv", "withpos.csv"),
        ("withpos.csv", "noid.csv"),
        ("noid.csv", "word,definition\nDog,A domestic animal that barks.\nPuppy.,a  young dog\n"),
        ("noid.csv", "term,synonyms,definition\ndog,hound,a domestic animal that barks\npuppy,pup,a young dog\n"),
    ],
)
@pytest.mark.parametrize("again", [grow, import_file])
def test_the_same_rows_are_the_same_entries(first, second, again, write):
    lexicon = grown(first)
    rejected = lexicon.reject(lexicon.entry("puppy").id)
    outcome = again(lexicon, write(second) if "\n" in second else CASES / second)
    assert (outcome.added, outcome.errors) == (0, 0) and lexicon[rejected.id].status == "rejected"
    assert lexicon.entry("dog").status == "predicted" and lexicon.entry("dog").kdml


def test_a_row_is_still_its_entrys_after_a_person_has_rewritten_that():
    lexicon = grown("noid.csv")
    mine = lexicon.update(lexicon.entry("dog").id, words="hound", definition="an animal that hunts by scent")
    grow(lexicon, CASES / "noid.csv")
    assert len(lexicon) == 2 and (lexicon[mine.id].words, lexicon[mine.id].definition) == (mine.words, mine.definition)
    assert lexicon.senses("dog") == []


def test_grow_applies_a_corrected_export(tmp_path):
    export_lexicon(lexicon := grown("merge-a.csv"), path := tmp_path / "a.xlsx")
    correct(path, "dog", kdml="{mine|我的}")
    write_rows(path, [*(row.values for row in read_rows(path)), {"word": "cat", "definition": "an animal that purrs"}])
    outcome = grow(lexicon, path)
    assert (outcome.added, outcome.updated, lexicon["1"].kdml, lexicon["1"].status) == (1, 1, "{mine|我的}", "edited")
    assert lexicon.entry("cat").kdml and not any(sense.extra for sense in lexicon)
    assert lexicon.undo("1").status == "predicted"


@pytest.mark.parametrize("was", ["???", "a large boat"])
@pytest.mark.parametrize("way", ["editor", "sheet", "glossary"])
def test_a_new_definition_gets_a_fresh_draft_in_the_queue(was, way, write, tmp_path):
    grow(lexicon := Lexicon(None), write(f"id,word,definition\n1,tutor,{was}\n"))
    now = "a person who teaches"
    if way == "editor":
        lexicon.update("1", definition=now)
    elif way == "sheet":
        export_lexicon(lexicon, path := tmp_path / "a.csv")
        correct(path, "tutor", definition=now)
        import_file(lexicon, path)
    else:
        grow(lexicon, write(f"id,word,definition\n1,tutor,{now}\n"))
    (tutor,) = lexicon.queue()
    assert (tutor.kdml, tutor.error, tutor.tree_by) == (sememes.predict(now, "tutor").kdml, "", "model")
    assert tutor.text_by == ("source" if way == "glossary" else "person")


def test_an_entry_that_was_reworded_while_rejected_comes_back_with_a_fresh_draft():
    lexicon, now = grown("merge-a.csv"), "a person who teaches"
    for change in ({"status": "rejected"}, {"definition": now}, {"status": "predicted"}):
        lexicon.update("1", **change)
    grow(lexicon)
    assert lexicon["1"].kdml == sememes.predict(now, "dog").kdml


def test_rewording_keeps_a_tree_that_a_person_approved():
    lexicon = grown("merge-a.csv")
    tree = lexicon.accept("1").kdml
    dog = lexicon.update("1", definition="a domestic animal which barks")
    assert (dog.kdml, dog.status, dog.tree_by) == (tree, "edited", "person")


@pytest.mark.parametrize(
    "cell, words",
    [
        ("N,N-dimethylformamide", 1), ("1,4-dioxane", 1), ("2',3'-dideoxyinosine", 1), ("α,β-enone", 1),
        ("N,N,N',N'-tetramethylurea", 1), ("10,000", 1), ("dog,hound", 2), ("a, b", 2), ("教师，老师、先生", 3),
        ("N,N-dimethylformamide, DMF", 2), ("vitamin A,retinol", 2),
    ],
)  # fmt: skip
def test_a_comma_within_a_name_does_not_split_it(cell, words):
    assert len(found := clean_words(cell)) == words and (words > 1 or found == (cell,))


@pytest.mark.parametrize("name", ["comma.csv", "fold.csv"])
def test_terms_stay_whole_and_apart(name, write, tmp_path):
    path = write((CASES / name).read_text(encoding="utf-8").replace("word", "term", 1))
    terms = [(row.values["term"],) for row in read_rows(path)]
    lexicon = Lexicon(None)
    for _ in range(2):
        grow(lexicon, path)
        assert [sense.words for sense in lexicon] == terms
    export_lexicon(lexicon, tmp_path / "a.csv")
    import_file(copy := Lexicon(None), tmp_path / "a.csv")
    assert [sense.words for sense in copy] == terms


def test_a_unit_is_not_its_capital(write):
    lexicon = grown("fold.csv")
    assert (lexicon.entry("mW").words, lexicon.senses("MW")[0].words) == (("mW",), ("MW",))
    grow(lexicon := Lexicon(None), write("word,definition\nmW,a unit of power\n"))
    assert grow(lexicon, write("word,definition\nMW,a unit of power\n")).added == 1


def test_synonyms_have_a_column(write):
    rows = '"acid, acetic","ethanoic acid, E260",an acid\nDMF,"N,N-dimethylformamide; amide, formic",a solvent\n'
    import_file(lexicon := Lexicon(None), write("term,synonyms,definition\n" + rows))
    assert [sense.words for sense in lexicon] == [
        ("acid, acetic", "ethanoic acid", "E260"),
        ("DMF", "N,N-dimethylformamide", "amide, formic"),
    ]


def test_rmk_is_a_remark(tmp_path):
    import_file(lexicon := Lexicon(None), CASES / "hownet-rmk.txt")
    assert [(s.words[1], s.definition, s.extra) for s in lexicon] == [
        (city, "", {"RMK": "checked 2014"}) for city in ("London", "Paris")
    ]
    export_lexicon(lexicon, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_text(encoding="utf-8").count("RMK=checked 2014\n") == 2
    assert import_file(lexicon, CASES / "hownet-glued-rmk.txt").errors == 0
    assert lexicon.entry("teacher").kdml == "{human|人:{teach|教:agent={~}}}"


def test_accents_count_only_where_the_exact_form_is_there(write):
    import_file(lexicon := Lexicon(None), write("word\ncafé\nrésumé\nresume\nnaive\nSøren\n"))
    typed = ("cafe", "Cafés", "cafes", "cafe\u0301", "resume", "résumé", "naïve", "soren")
    found = [[sense.name for sense in lexicon.senses(word)] for word in typed]
    assert found == [["café"]] * 4 + [["resume"], ["résumé"], ["naive"], ["Søren"]]
    assert [sense.name for sense in lexicon.find(text="cafe")] == ["café"]


@pytest.mark.parametrize(
    "cell, value",
    [
        ("word", " , "),
        ("pos", "thing"),
        ("kdml", "{a"),
        ("status", "fine"),
        ("parents", "pupil"),
        ("definition", "a\x02b"),
    ],
)
def test_import_and_the_editor_check_alike(lexicon, tmp_path, cell, value):
    export_lexicon(lexicon, path := tmp_path / "a.jsonl")
    correct(path, "person, human being", **{cell: value})
    edited, message = lexicon.copy(), ""
    try:
        edited.update("person", **{"words" if cell == "word" else cell: value})
    except DataError as error:
        message = str(error)
    assert [text.partition("line 1: ")[2] for text in import_file(lexicon, path).messages] == [message] * bool(message)
    assert list(lexicon) == list(edited) and bool(message) == (cell != "definition")


def test_a_language_is_stated_or_told_or_left_open(write):
    rows = "Hund,ein Tier,de\ndog,an animal,\n狗,一种动物,\nсобака,животное,\n"
    rows += "chèvre,un animal élevé,\nKatz,ein Tier,German\n"
    import_file(lexicon := Lexicon(None), write("word,definition,language\n" + rows))
    assert [list(sense.labels) + list(sense.definitions) for sense in lexicon] == [
        [tag, tag] for tag in ("de", "en", "zh", "", "", "")
    ]
    import_file(lexicon, write("word,definition\nKatze,ein Tier\n"), language="DE-at")
    assert lexicon.entry("Katze").labels == {"de-AT": ("Katze",)}
    assert lexicon.update(lexicon.entry("chèvre").id, language="fr").definitions == {"fr": "un animal élevé"}


@pytest.mark.parametrize("verdict", ["accepted", "rejected"])
def test_a_reviewed_word_is_the_entry_that_a_later_row_defines(verdict, write, caplog):
    grow(lexicon := Lexicon(None), write("word\ndog\nbank\n", "words.csv"))
    dog, bank = (lexicon.update(sense.id, status=verdict) for sense in lexicon)
    path = write("word,definition\ndog,a pet that barks\nbank,a river's edge\nbank,a firm that lends money\n")
    grow(lexicon, path)
    assert [sense.name for sense in lexicon] == ["dog", "bank", "bank", "bank"] and list(lexicon)[:2] == [dog, bank]
    assert ("adds the file's: dog" in caplog.text) == (verdict == "accepted")
    assert import_file(lexicon, path).added == 0
    assert (lexicon[dog.id].definition, lexicon[bank.id]) == ("a pet that barks", bank)
    decision = ("edited", dog.kdml) if verdict == "accepted" else ("rejected", "")
    assert (lexicon[dog.id].status, lexicon[dog.id].kdml) == decision


@pytest.mark.parametrize(
    "first, second, words",
    [
        ("word\ndog", 'word\n"hound, dog"', ("dog", "hound")),
        ('word\n"dog, hound"', 'word\n"Dog, cur"', ("dog", "hound", "cur")),
        ('word\n"acid, acetic"', 'term\n"acid, acetic"', ("acid, acetic",)),
        ('term\n"acid, acetic"', 'word\n"acid, acetic"', ("acid, acetic",)),
        ('word\n"N, N-dimethylformamide"', 'word\n"N,N-dimethylformamide"', ("N,N-dimethylformamide",)),
        ('id,word\n1,"dog, hound"', 'id,word\n1,"hound, dog"', ("hound", "dog")),
    ],
)
def test_a_row_whose_words_are_listed_otherwise_is_the_same_entry(first, second, words, write):
    lexicon = Lexicon(None)
    for text in (first, second):
        grow(lexicon, write("definition," + text.replace("\n", "\na thing,")))
    assert [sense.words for sense in lexicon] == [words]


def test_a_capital_makes_another_word_only_in_another_list(write):
    lexicon = Lexicon(None)
    for name, word in (("a.csv", "polish"), ("a.csv", "Polish."), ("b.csv", "Polish")):
        import_file(lexicon, write(f"word\n{word}\n", name))
    assert [(sense.name, sense.source) for sense in lexicon] == [("polish", "a.csv"), ("Polish", "b.csv")]


def test_a_word_of_another_language_is_another_entry(write):
    import_file(lexicon := Lexicon(None), write("word,language\nchat,en\nchat,fr\nHund,\n"))
    assert not import_file(lexicon, write("word,language\nchat,fr\nchat,en\n")).changes
    import_file(lexicon, write("word,definition\npain,a hurt in the body\n", "en.csv"))
    import_file(lexicon, write("word\npain\n", "fr.csv"), language="fr")
    import_file(lexicon, write("word,definition\nHund,ein Tier\n", "de.csv"), language="de")
    found = [f"{sense.name}@{sense.language}" for sense in lexicon]
    assert found == ["chat@en", "chat@fr", "Hund@de", "pain@en", "pain@fr"]


@pytest.mark.parametrize("name", ["a.csv", "a.ttl", "a.xml", "a.obo", "a.owl", "a.txt"])
def test_a_word_in_another_script_is_not_in_its_definitions_language(name, write, tmp_path):
    grow(lexicon := Lexicon(None), write("word,definition\nсобака,an animal that barks\nπ,a ratio in a circle\n"))
    export_lexicon(lexicon, tmp_path / name)
    assert not import_file(lexicon, tmp_path / name).changes
    import_file(copy := Lexicon(None), tmp_path / name)
    for dog, pi in (lexicon, sorted(copy, key=lambda sense: sense.name, reverse=True)):
        assert (dog.labels, dog.definitions) == ({"und-Zyyy": ("собака",)}, {"en": "an animal that barks"})
        assert (dog.words, pi.labels) == (("собака",), {"en": ("π",)}) and dog.kdml
    assert lexicon.update(lexicon.entry("собака").id, language="ru").labels == {"ru": ("собака",)}


def test_a_placeholder_is_no_sign_of_one_source(write):
    import_file(lexicon := Lexicon(None), write("id,word,definition\n1,dog,TBD\n", "a.csv"))
    import_file(lexicon, write("id,word,definition\n1,car,TBD\n", "b.csv"))
    assert [sense.name for sense in lexicon] == ["dog", "car"]


def test_accepting_a_tree_that_is_gone_does_not_accept_the_next(write):
    lexicon = Lexicon(None)
    for tree in ("{old}", "{new}"):
        import_file(lexicon, write(f"id,word,kdml,confidence\n1,dog,{tree},0.5\n"))
    outcome = import_file(lexicon, write("id,kdml,status\n1,{old},accepted\n", "sheet.csv"))
    assert "kdml of 1 has also changed" in outcome.messages[0] and lexicon["1"].status == "predicted"


@pytest.mark.parametrize("columns, apply", [("id revision stamp", grow), ("id revision", import_file)])
def test_a_sheet_needs_only_the_columns_that_tell_its_entries(columns, apply, tmp_path):
    export_lexicon(lexicon := grown("merge-a.csv"), path := tmp_path / "sheet.csv")
    dog, _ = read_rows(path)
    write_rows(path, [{name: dog.values[name] for name in columns.split()} | {"word": "hound", "status": "rejected"}])
    apply(lexicon, path)
    assert (len(lexicon), lexicon["1"].words, lexicon["1"].status, lexicon["1"].extra) == (
        2,
        ("hound",),
        "rejected",
        {},
    )


def test_a_correction_in_a_reviewed_sheet_reaches_the_vocabulary(write, tmp_path):
    concept = '<urn:{0}> a s:Concept; s:prefLabel "{0}"@en; s:definition "a living {0}"@en .\n'.format
    text = "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n" + concept("dog") + concept("pet")
    import_file(lexicon := Lexicon(None), write(text, "v.ttl"))
    grow(lexicon)
    lexicon.update("urn:dog", parents=["urn:pet"])
    export_lexicon(lexicon, path := tmp_path / "a.csv", reviewed=True)
    assert not import_file(lexicon, path).changes
    correct(path, "dog", definition="a pet that barks")
    import_file(lexicon, path)
    export_lexicon(lexicon, tmp_path / "v.ttl")
    assert "a pet that barks" in (tmp_path / "v.ttl").read_text(encoding="utf-8")


def test_a_glossarys_own_cells_change_unless_a_sheet_has_corrected_them(write, tmp_path):
    rows = "id,word,definition,group,note\n1,dog,an animal that barks,a,old\n2,puppy,a young dog,{},{}\n".format
    grow(lexicon := Lexicon(None), write(rows("a", "old")))
    assert lexicon["2"].parents == ("1",)
    export_lexicon(lexicon, path := tmp_path / "a.csv")
    correct(path, "dog", note="mine")
    import_file(lexicon, path)
    for note in ("new", "old"):
        grow(lexicon, write(rows("b", note)))
        assert [sense.extra["note"] for sense in lexicon] == ["mine", note] and lexicon["2"].parents == ()


def test_cells_that_only_look_like_the_lexicons_are_kept(write):
    import_file(lexicon := Lexicon(None), write("word,word@home,decided_by\ndog,doggy,Ann: chair\n"))
    assert lexicon.entry("dog").extra == {"word@home": "doggy", "input_decided_by": "Ann: chair"}
    assert "NUL" in import_file(lexicon, write('{"id": "a\\u0000b", "word": "cat"}\n', "a.jsonl")).messages[0]


PETS = "id,word,definition\n1,dog,an animal that barks\n2,cat,a small animal that purrs\n3,puppy,a young dog\n"
VEHICLE = "a vehicle that runs on rails"


def outcome_of(lexicon):
    return [(s.words, s.definition, s.kdml, s.status, s.text_by, s.tree_by, s.parents) for s in lexicon]


@pytest.mark.parametrize("known", [False, True], ids=["new there", "known there"])
@pytest.mark.parametrize("status", ["predicted", "accepted"])
@pytest.mark.parametrize("cell", [{"definition": VEHICLE}, {"word": "dog, hound"}, {"pos": "v"}], ids=min)
def test_a_text_corrected_in_a_sheet_is_a_persons_in_another_lexicon_too(cell, status, known, write, tmp_path):
    grow(home := Lexicon(None), write(PETS))
    other, before = Lexicon(None), home["1"].kdml
    if known:  # from an earlier state than the sheet's
        export_lexicon(home, tmp_path / "earlier.csv")
        import_file(other, tmp_path / "earlier.csv")
    home.update("2", parents=[])
    home.update("1", parents=["2"], status=status)
    export_lexicon(home, sheet := tmp_path / "sheet.csv")
    write_rows(sheet, [row.values | (cell if row.values["id"] == "1" else {}) for row in list(read_rows(sheet))])
    for lexicon in home, other:
        assert import_file(lexicon, sheet).errors == 0
    assert outcome_of(other) == outcome_of(home)
    assert [sense.text_by for sense in other] == ["person", "source", "source"]
    dog = other["1"]
    if status == "accepted":
        assert (dog.status, dog.kdml) == ("edited", before)
    elif "definition" in cell:
        assert dog.kdml not in ("", before) and dog in other.queue()
    assert import_file(other, sheet).changes == []


@pytest.mark.parametrize("name", ["a.ttl", "a.owx", "a.obo", "a.xml", "a.txt", "a.jsonl"])
def test_a_definition_corrected_in_any_export_gets_a_fresh_tree_in_another_lexicon(name, write, tmp_path):
    grow(home := Lexicon(None), write(PETS))
    export_lexicon(home, path := tmp_path / name)
    import_file(other := Lexicon(None), write(path.read_text("utf-8").replace("an animal that barks", VEHICLE), name))
    assert [found[:-1] for found in outcome_of(other)[1:]] == [found[:-1] for found in outcome_of(home)[1:]]
    assert other["1"].text_by == "person" and other["1"].kdml not in ("", home["1"].kdml)


@pytest.mark.parametrize("name", ["a.ttl", "a.obo", "a.xml"])
@pytest.mark.parametrize("accepted", [["3"], ["3", "2"]], ids=["to the top", "to an ancestor"])
def test_a_link_that_an_export_lifted_is_no_persons_in_another_lexicon(name, accepted, write, tmp_path):
    grow(home := Lexicon(None), write(PETS))
    for id, parents in (("2", []), ("1", ["2"]), ("3", ["1"])):
        home.update(id, parents=parents)
    for id in accepted:
        home.accept(id)
    other = Lexicon(None)
    export_lexicon(home, path := tmp_path / name, reviewed=True)
    import_file(other, path)
    assert other["3"].parents == tuple(accepted[1:]) and other["3"].parents_by != "person"
    assert import_file(home, path).changes == []
    export_lexicon(home, path)
    assert import_file(other, path).errors == 0
    assert (other["3"].parents, other["3"].parents_by) == (("1",), "person")
