"""No job of the recipe is shown a held-out item. Each one's text has a word of its own, which no batch may hold."""

import gzip
import json
import lzma
import re
import zlib

import numpy as np
import pytest

pytest.importorskip("torch")

from lexarbor.corpora import babelsememe, hypernymy, taxonomies
from lexarbor.corpora.omw import LANGUAGES
from lexarbor.models import WEIGHTS, load_tokenizer
from lexarbor.records import write_rows
from lexarbor.sememes.training.recipe import Recipe, gather
from recipes import chinese_graphs, english, labelling, multilingual, teachers
from recipes.joint import Lessons
from recipes.lists import ListSampler
from recipes.material import Material
from recipes.parents import ParentJob
from recipes.senses import SenseJob
from recipes.vector_tables import VectorTable

VALID = next(n for n in range(90, 99) if zlib.crc32(b"wn:%08dn" % n) % 3 == 0)
RESERVED = 99
SYNSETS = {
    1: ("tool", "a thing to work with", 0),
    2: ("drill", "a tool that bores", 1),
    3: ("auger", "a drill for wood", 2),
    4: ("saw", "a tool with teeth", 1),  # a term of Bansal's trees
    5: ("hacksaw", "a thin blade", 4),
    VALID: ("violin", "a fiddle", 1),
    RESERVED: ("trumpet", "a horn", 1),
}
SECRETS = {"violin", "fiddle", "trumpet", "horn", "strings", "valves", "bowed", "violino", "corde", "tromba"}


def table(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def article(title, text):
    return f'<doc id="1" title="{title}">\n{title}\n\n{title} is {text}.\n</doc>\n'


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    data, header = tmp_path_factory.mktemp("data"), ("id", "term", "definition", "parents")
    tagged = '<sentence><wf>a</wf><instance id="{0}" lemma="{0}">{0}</instance></sentence>'
    files = {
        "wordnet-3.0/data.noun": "".join(
            f'{n:08} 06 n 01 {word} 0 {f"001 @ {up:08} n 0000" if up else "000"} | {text}; "one {word} lay there"\n'
            for n, (word, text, up) in SYNSETS.items()
        ),
        "wordnet-3.0/index.sense": "".join(f"{word}%1:06:00:: {n:08} 1 0\n" for n, (word, *_) in SYNSETS.items()),
        "babelsememe/synsetStructed.txt": table(*((f"wn:{n:08}n", "bn:1", "={tool|用具}") for n in (1, 2, VALID))),
        "babelsememe/reserved-ids.txt": f"wn:{RESERVED:08}n\n",
        "wiktionary/definitions.tsv.xz": table(
            ("id", "word", "definition"),
            ("00000002-n", "drill", "a rotating bit"),
            (f"{VALID:08}-n", "violin", "it has strings"),
            ("00000001-n", "violin", "it has strings"),
            (f"{RESERVED:08}-n", "trumpet", "it has valves"),
        ),
        "chinese-open-wordnet/wn-data-cmn.tab": table(
            (f"{VALID:08}-n", "cmn:lemma", "提琴"), ("00000001-n", "cmn:lemma", "器+的")
        ),
        "hownet/hownet.txt": "提琴\n用具\n喇叭\n用具\n钳子\n用具\n",
        "scorp/valid.tsv": table(("word", "sememes", "definition"), ("喇叭", "用具", "乐器")),
        "cedict/a.gz": "提琴 提琴 [a] /a bowed thing/\n喇叭 喇叭 [a] /thing with valves/\n鉗子 钳子 [a] /pliers/\n",
        "cwn-definitions/train.txt": "喇叭 ||| 用具 ||| 吹的\n",
        "taxonomies/train/hownet-zh.tsv": table(
            header, (1, "器具", "", ""), (2, "钳子", "夹东西的", 1), (3, "提琴", "有弦的", 1), (4, "镊子", "小夹子", 1)
        ),
        "cwn-definitions/valid.txt": "",
        "cwn-definitions/test.txt": "",
        "simplewiki/articles.txt.xz": article("Gimlet", "a small drill") + article("Violin", "a tool with strings"),
        "wsd/semcor.data.xml.xz": f"<corpus>{''.join(map(tagged.format, ['auger', 'violin', 'trumpet']))}</corpus>",
        "wsd/semcor.gold.key.txt.xz": "".join(f"{word} {word}%1:06:00::\n" for word in ("auger", "violin", "trumpet")),
        "bansal/wn-bo-trees-4-11-50-dev114.ptb": "(Saw x)\n",
        "bansal/wn-bo-trees-4-11-50-test114.ptb": "(y z)\n",
        "expansion/dic.json": "{}",
        "discovery/new-synsets.jsonl": '{"term": "Gimlet", "definition": "", "hypernyms": ["drill"]}',
    }
    files |= {f"texeval/{name}.{kind}": "" for name in ("food", "science_wn") for kind in ("terms", "taxo")}
    files |= {f"expansion/science_{name}": "" for name in ("train.taxo", "eval.terms", "eval.gt")}
    files |= {
        f"omw/{language}.tab.xz": table(
            ("00000002-n", "x:lemma", "trapano"),
            ("00000002-n", "x:def", 0, "attrezzo che fa buchi"),
            (f"{VALID:08}-n", "x:lemma", "violino"),
            (f"{VALID:08}-n", "x:def", 0, "strumento con quattro corde"),
            (f"{RESERVED:08}-n", "x:lemma", "tromba"),
        )
        for language in LANGUAGES
    }
    files |= {f"fd/partition{i}.txt": "镊子\t器具\t1\n" for i in range(5)}
    files |= {f"hypernymysuite/{name}.tsv": "header\nauger\ttool\tTrue\ttest\n" for name in hypernymy.SUITE}
    files |= {f"taxonomies/train/{name}.tsv": table(header) for name in taxonomies.ENGLISH_TRAIN}
    files["taxonomies/train/edam.tsv"] += table(
        (1, "format", "A layout.", ""),
        (2, "table", "Rows of cells.", 1),
        (3, "saw", "A graph.", 1),
        (4, "list", "Items.", 1),
    )
    files |= {
        f"taxonomies/dev/{name}.tsv": table(header, (1, "format", "", ""), (2, "list", "", 1))
        for name in taxonomies.DEVELOPMENT
    }
    for name, text in files.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_bytes({"xz": lzma.compress, "gz": gzip.compress}.get(name[-2:], bytes)(text.encode()))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(babelsememe, "TRAIN_ROWS", 2)
        found = Material(data)
        found.unseen = [], set()
        yield found


@pytest.fixture(scope="module")
def tokenizer():
    return load_tokenizer(WEIGHTS / "sememes/en/tokenizer.json")


def words_of(texts):
    return {word for text in texts for word in re.findall(r"\w+", text.lower())}


@pytest.fixture
def labels(tmp_path):
    everything = [f"{n:08}-n" for n in SYNSETS] + ["wiki:Gimlet", "wiki:Violin", "edam:2", "edam:3"]
    write_rows(tmp_path / "labels.jsonl", ({"id": id, "kdml": "{tool|用具}", "confidence": 1} for id in everything))
    return tmp_path / "labels.jsonl"


def worded(sources):
    rng = np.random.default_rng(0)
    return [source.reworded(sample, rng) for source in sources for sample in source.samples for _ in range(3)]


def test_trees(material, labels):
    (corpus,) = gather(Recipe(extras=True), None, material.data)
    samples = teachers.teacher_samples(material, corpus) + worded(english.english_sources(material, corpus, labels))
    seen = words_of(f"{sample.entry.word} {sample.entry.definition}" for sample in samples)
    assert seen >= {"bores", "rotating", "pliers", "wood", "gimlet", "cells", "buchi"}
    assert not seen & {*SECRETS, "teeth", "graph"}
    assert labelling.unlabelled(material, corpus.train).keys() == {
        "00000003-n",
        "00000005-n",
        "wiki:Gimlet",
        "edam:2",
        "edam:4",
    }


def test_parents(material, tokenizer):
    job, seen, learned = ParentJob(material, tokenizer), set(), set()
    for batch in (batch for seed in range(10) for batch in job.epoch(np.random.default_rng(seed))):
        tensors, names = job.collate(batch), [word for group in job.drawn(batch) for _, word, _ in group]
        seen |= words_of(text for ids, _ in tensors["rows"]["parts"] for text in tokenizer.decode_batch(ids.tolist()))
        learned |= {(names[i], names[j]) for i, j in tensors["weight"].nonzero().tolist()}
    assert seen >= {"bores", "cells"} and not seen & {*SECRETS, "saw", "teeth"}
    assert learned >= {("auger", "drill"), ("table", "format"), ("gimlet", "tool")}
    assert not learned & {("auger", "tool"), ("list", "format"), ("gimlet", "drill")}


def test_everyday_terms(material):
    assert set(teachers.everyday_terms(material)) >= {"gimlet", "pliers"}
    assert "violin" not in teachers.everyday_terms(material)


def test_senses(material, tokenizer, tmp_path):
    np.savez(tmp_path / "meanings.npz", ids=[f"{n:08}-n" for n in SYNSETS], vectors=np.eye(len(SYNSETS)))
    job = SenseJob(material, tokenizer, VectorTable(tmp_path / "meanings.npz"))
    (batch,) = map(job.collate, job.epoch(np.random.default_rng(0)))
    seen = words_of(tokenizer.decode_batch(batch["ids"].tolist()))
    assert "drill" in seen and not seen & SECRETS
    assert batch["meanings"].sum(0).tolist() == [1, 1, 1, 1, 1, 0, 0]


def test_rankers_and_judge(material):
    sampler = ListSampler(material.graph, lambda key, word: True, material.held_out.edges, np.random.default_rng(0))
    judged = {(pair.x.name, pair.y.name) for pair in sampler.pairs(300, {})}
    draws = sampler.subtrees, sampler.outlines, sampler.glossaries
    lists = [found for draw in draws for found in draw(["00000001-n"], 20)]
    ranked = {(one.terms[i].name, one.terms[j].name) for one in lists for i, j in np.argwhere(~one.barred)}
    for pairs in (judged, ranked):
        assert ("auger", "drill") in pairs and not pairs & {("auger", "tool"), ("gimlet", "drill")}
        assert not {word for pair in pairs for word in pair} & {*SECRETS, "saw"}


def test_other_languages(material, labels):
    lessons = Lessons(labels.parent)
    translated = {"00000001-n": "ein Werkzeug", f"{VALID:08}-n": "eine Geige"}
    write_rows(lessons.translations, ({"id": id, "language": "de", "definition": x} for id, x in translated.items()))
    lessons.pieces.write_text(json.dumps({"GREEK": {"tool": ["εργαλείο"], "fiddle": ["βιολί"]}}))
    samples = worded(multilingual.multilingual_sources(material, lessons))
    assert {sample.entry.language for sample in samples} >= set(LANGUAGES)
    seen = words_of(f"{sample.entry.word} {sample.entry.definition}" for sample in samples)
    assert seen >= {"trapano", "buchi", "器的", "钳子", "夹东西的", "werkzeug"}
    assert not seen & {*SECRETS, "提琴", "喇叭", "有弦的", "吹的", "teeth", "geige", "βιολί"}
    assert not any(sample.entry.language == "sl" and "buchi" in sample.entry.definition for sample in samples)


def test_chinese_graphs(material, monkeypatch):
    monkeypatch.setitem(chinese_graphs.CLASSES, "names", {"tool": "工具"})
    found = material.chinese
    words = {word for graph in found.graphs for node in graph.nodes.values() for word in node.words}
    assert "钳子" in words and "镊子" not in words
    assert not words_of(term.definition for terms in found.readings.values() for term in terms) & {"fiddle", "horn"}
