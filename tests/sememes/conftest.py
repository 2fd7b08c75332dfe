"""A made-up wordnet, BabelSememe and taxonomy, laid out like the public data."""

from itertools import product

import pytest

from lexarbor.corpora import babelsememe

KINDS = {"person": "human|人", "machine": "machine|机器", "place": "place|地方"}
ACTS = {"sells": "sell|卖", "teaches": "teach|教", "cooks": "cook|烹调"}
SENSES = [
    (f"a {size} {kind} that {act}", f"{{{KINDS[kind]}:{{{ACTS[act]}:agent={{~}}}}}}")
    for size, kind, act in product(["small", "big", "old", "new"], KINDS, ACTS)
]


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    synsets = [
        f'{n:08} 03 n 01 word_{n} 0 001 @ {n % 9 + 1:08} n 0000 | {text}; "an example"'
        for n, (text, _) in enumerate(SENSES, 1)
    ]
    files = {
        "wordnet-3.0/data.noun": "\n".join(["  1 A licence.", *synsets]),
        "babelsememe/synsetStructed.txt": "".join(
            f"wn:{n:08}n\tbn:{n:08}n\t={kdml}\t\n" for n, (_, kdml) in enumerate(SENSES, 1)
        ),
        "hownet/taxonomy/Event.txt": "- {act|做}\n  ├ {trade|贸}\n  │ └ {sell|卖}\n  └ {teach|教}\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="gb18030" if "taxonomy" in name else "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(babelsememe, "TRAIN_ROWS", 27)
        yield folder
