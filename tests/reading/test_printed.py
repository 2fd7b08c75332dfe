import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.reading.printed import senses_of


def taken_apart(printed, word="", pos=""):
    return [(sense.pos, sense.definition.rstrip(".。")) for sense in senses_of(printed, word, pos)]


@pytest.mark.parametrize(
    "printed, senses",
    [
        ("chuán❶〈名〉载人的工具：帆～｜上～。❷〈动〉用～运。", [("n", "载人的工具"), ("v", "用船运")]),
        ("〈动〉❶向人要东西。❷〈书〉出兵攻打。", [("v", "向人要东西"), ("v", "出兵攻打")]),
        ("(楨)筑墙的柱子。②姓。", [("", "筑墙的柱子"), ("", "姓")]),
        ("1. (n.) A bird. 2. A hoist. 3. (v.) To stretch.", [("n", "A bird"), ("n", "A hoist"), ("v", "To stretch")]),
        ("/kreɪn/ n. (1) a bird; (2) a machine", [("n", "a bird"), ("n", "a machine")]),
        ("noun: 1) a bird. —v. 2) to stretch", [("n", "a bird"), ("v", "to stretch")]),
        ("1 a bird. 2 a machine", [("", "a bird"), ("", "a machine")]),
        ("A bird. 2. A machine of 2.5 tons.", [("", "A bird"), ("", "A machine of 2.5 tons")]),
        ("1. (slang) A dollar.", [("", "A dollar")]),
        ("A grid of [cells](#cell), as in `A1`, in **bold**.[3]", [("", "A grid of cells, as in A1, in bold")]),
        ("A tall bird (Smith et al., 2020). See also heron.", [("", "A tall bird")]),
        ('a young dog; "the puppy chewed a shoe"', [("", "a young dog")]),
        ("<p>salt &amp; <b>pepper</b></p> https://example.org/a", [("", "salt & pepper")]),
    ],
)  # fmt: skip
def test_printed_entries(printed, senses):
    assert taken_apart(printed, "船") == senses


@pytest.mark.parametrize(
    "definition",
    [
        "an insect with three stages: (1) egg, (2) larva and (3) adult",
        "1 followed by 100 zeros",
        "the value shown in figure 2. It is small",
        "(law) a claim on property",
        "(人)长得好看",
        "a name such as snake_case_name or a*b*c",
        "true if a < b and c > d",
        'a person who is called "the old man"',
        "见面",
        "none at all",
        "to do again",
        "see through a disguise",
        "see clearly",
        "un animal doméstico",
    ],
)
def test_a_plain_definition_is_left_as_it_is(definition):
    (sense,) = senses_of(definition)
    assert (sense.definition, sense.pos, sense.see) == (definition, "", "")


@pytest.mark.parametrize(
    "printed, see",
    [
        ("See [spreadsheet](#spreadsheet).", "spreadsheet"),
        ("see truck", "truck"),
        ("Plural of mouse", "mouse"),
        ("见教师", "教师"),
        ("见275页〖刀削面〗。", "刀削面"),
        ("同“工架”。", "工架"),
    ],
)
def test_a_pointer_names_its_synonym(printed, see):
    assert [sense.see for sense in senses_of(printed)] == [see]


def test_a_verb_may_be_defined_by_seeing():
    assert [sense.see for sense in senses_of("see visions", pos="v")] == [""]


@pytest.mark.parametrize(
    "printed", ["TBD", "[TODO] write this", "N/A", "#REF!", "???", "same as above", "待定。", "无", "名词，"]
)
def test_a_placeholder_has_no_sense(printed):
    assert senses_of(printed) == []


MEANINGS = st.lists(
    st.sampled_from(["a tall bird", "one who sells 2 things", "装水的器具", "a 3.5 inch disk"]), min_size=2
)
NUMBERS = st.sampled_from(
    [lambda n: f"{n + 1}.", lambda n: f"({n + 1})", lambda n: f"{n + 1}、", lambda n: chr(0x2460 + n)]
)


@given(MEANINGS.map(lambda meanings: meanings[:20]), NUMBERS, st.sampled_from([" ", "\n"]))
def test_numbered_senses_come_back(meanings, number, space):
    printed = space.join(f"{number(n)} {meaning}." for n, meaning in enumerate(meanings))
    assert taken_apart(printed) == [("", meaning) for meaning in meanings]


@given(st.lists(st.sampled_from([*'12.()[]<>*_`"：～。 ❶②⑴/&;é水', "n.", "See ", "〈名〉", "word"])).map("".join))
def test_any_text_gives_senses_that_have_text(printed):
    assert all(sense.definition.strip() for sense in senses_of(printed, "w"))


@pytest.mark.parametrize("piece", ["[", "(", "*", "_ ", "(n.)", "：", '; "a ', "1. ", "ā", "- ", "<a b=", "(A, "])
def test_the_longest_entry_keeps_its_meaning(piece):
    """A pattern that backtracks would never get here."""
    assert senses_of(piece * (10_000 // len(piece)) + " water")[-1].definition.endswith("water")
