import pytest

from lexarbor.lexicon import Lexicon, import_file
from lexarbor.records import write_rows

TEACHER = "{human|人:domain={education|教育},{teach|教:agent={~}}}"
ROWS = [
    ("person", "person, human being", "n", "a human being", "{human|人}", 0.9, "accepted", ""),
    ("007", "teacher, tutor, 教師", "n", "a person who teaches", TEACHER, 0.8, "predicted", "person"),
    ("pupil", "pupil", "n", "a child who is taught", "{human|人:{teach|教:target={~}}}", 0.3, "predicted", "person"),
    (
        "school",
        "school",
        "n",
        "a place for teaching",
        "{InstitutePlace|场所:{teach|教:location={~}}}",
        0.5,
        "predicted",
        "",
    ),
    (
        "a <b> & c",
        "-ness",
        "",
        '=says "<a>"\n& more',
        '{text|语文:belong="New York|纽约"};{x|新}',
        None,
        "edited",
        "007",
    ),
    ("run", "run", "v", "move fast on foot", "{run|跑}", 0.7, "predicted", ""),
    ("wrong", "mouse", "n", "a small rodent", "{human|人}", 0.1, "rejected", "person"),
]
NAMES = ("id", "word", "pos", "definition", "kdml", "confidence", "status", "parents")


@pytest.fixture
def lexicon(tmp_path):
    write_rows(tmp_path / "seed.jsonl", (dict(zip(NAMES, row, strict=True)) for row in ROWS))
    with Lexicon(tmp_path / "toy.db", create=True) as made:
        outcome = import_file(made, tmp_path / "seed.jsonl")
        assert (outcome.added, outcome.errors) == (len(ROWS), 0)
        yield made


@pytest.fixture
def write(tmp_path):
    def written(text, name="rows.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return written


@pytest.fixture
def glossary(tmp_path):
    path = tmp_path / "glossary.csv"
    path.write_text(
        "Word,Definition,Source\n"
        "animal,a living creature that moves and feeds,A\n"
        "dog,an animal that barks and is kept as a pet,A\n"
        "puppy,a young dog,B\n"
        "bird,an animal with wings and feathers,B\n",
        encoding="utf-8",
    )
    return path
