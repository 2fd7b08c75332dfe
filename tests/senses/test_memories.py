"""Translation memories: their columns, their untranslated pairs and their markup."""

import logging
import sys
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError, UsageError
from lexarbor.senses import Bitext, Options, align_files, train
from lexarbor.senses.bitext import format_links
from lexarbor.senses.cleaning import CleanCorpus, read_side
from lexarbor.senses.corpus import Links
from lexarbor.senses.markup import spaced_words, without_markup


def pairs_of(path, text, columns=None):
    path.write_text(text, encoding="utf-8")
    bitext = Bitext(path, columns=columns)
    return [(a.strip(), b.strip()) for a, b in zip(bitext.side(0), bitext.side(1), strict=True)]


def tmx(pairs):
    units = (
        f'<tu><tuv xml:lang="zh"><seg>{a}</seg></tuv><tuv xml:lang="en"><seg>{b}</seg></tuv></tu>' for a, b in pairs
    )
    return f'<tmx version="1.4"><header srclang="zh"/><body>{"".join(units)}</body></tmx>'


LAYOUTS = pytest.mark.parametrize(("name", "between"), [("a.csv", ","), ("a.tsv", "\t"), ("a.txt", " ||| ")])


@LAYOUTS
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("zh,en", "花,flower"),
        ("id,zh,en", "1,花,flower"),
        ("zh,notes,en", "花,checked,flower"),
        ("No,zh_CN,zh_notes,English (UK)", "1,花,checked,flower"),
        ("Target,Source,zh,en", "flower,花,yes,no"),
        ("序号,原文,译文", "1,花,flower"),
        ("text,translation", "花,flower"),
    ],
)
def test_a_header_shows_the_pair_and_is_not_one(tmp_path, caplog, name, between, header, row):
    with caplog.at_level(logging.INFO):
        assert pairs_of(tmp_path / name, f"{header}\n{row}\n".replace(",", between)) == [("花", "flower")]
    assert caplog.text.count("the source is") == 1


@LAYOUTS
@pytest.mark.parametrize("header", ["a,notes,b", "zh,fr,en", "source,notes,en"])
def test_three_columns_with_no_clear_pair_need_columns(tmp_path, name, between, header):
    text = f"{header}\n花,checked,flower\n".replace(",", between)
    with pytest.raises(DataError, match="--columns"):
        pairs_of(tmp_path / name, text)
    assert pairs_of(tmp_path / name, text, ("3", "1"))[-1] == ("flower", "花")


def test_what_is_and_is_not_a_header_line(tmp_path):
    assert pairs_of(tmp_path / "a.tsv", "en\tzh\nflower\t花\n", ("2", "1")) == [("花", "flower")]
    assert pairs_of(tmp_path / "a.tsv", "中文\tChinese\t\n") == [("中文", "Chinese")]
    assert pairs_of(tmp_path / "a.tsv", '"zh"\t"en"\n"花"\t"flower"\n') == [("花", "flower")]
    assert pairs_of(tmp_path / "a.tsv", 'zh\ten\n“花”\t"flower"\n') == [("“花”", '"flower"')]
    assert pairs_of(tmp_path / "a.jsonl", '{"id": 1, "zh": "花", "en": "flower"}\n') == [("花", "flower")]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('<g id="1">un</g>done <a href="/a b" class=x>now</a>', "undone now"),
        ('one<br>two<x id="2"/>three</li><li>four\\nfive&nbsp;six', "one two three four five six"),
        ("{0} of {total:N0} ${a} {{ b }} %s %1$d %(c)s %.2f files", "of files"),
        ('<bpt i="1">{\\b </bpt>H<ept i="1">}</ept>i &lt;b&gt;you&lt;/b&gt; <1>all</1>', "Hi you all"),
        ("a < b and c > d, 100%sure, 5% off, <a@b.org>, {one or two}, <红楼梦>", None),
    ],
)
def test_markup(line, words):
    assert without_markup(line)[0].split() == (words or line).split()


@given(
    st.lists(st.sampled_from(["a", " ", "\t", "<b>", '<g id="1">', "<br />", "{0}", "%s", "<", ">", "花"])).map("".join)
)
def test_spaced_words_keep_their_places(line):
    words, tags = spaced_words(line)
    assert len(words) == len(line.split())
    assert ("".join("".join(words).split()), tags) == ("".join((found := without_markup(line))[0].split()), found[1])


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("first line<ph>&lt;br/&gt;</ph>second line", "first line second line"),
        ('first<ph x="1"/>second', "first second"),
        ('<bpt i="1">&lt;b></bpt>H<ept i="1">&lt;/b></ept>el<ph>&lt;i></ph>lo', "Hello"),
        ('one<ept i="1">&lt;/li></ept><bpt i="2">&lt;li></bpt>two', "one two"),
    ],
)
def test_a_line_break_parts_words_and_formatting_does_not(tmp_path, segment, text):
    assert pairs_of(tmp_path / "a.tmx", tmx([("花", segment)])) == [("花", text)]


@pytest.fixture(scope="module")
def memory(corpus):
    """Every third pair is also there untranslated, and another third has markup. The true links come last."""
    pairs = []
    for number, (source, target, links) in enumerate(corpus.pairs):
        if number % 3 == 0:
            pairs.append((" ".join(source), " ".join(source) if number % 2 else "", set()))
        if number % 3 == 1:
            source, target = ["{0}", "<g", f'id="1">{source[0]}</g>', *source[1:]], ["%s", *target]
            links = {(i + 2, j + 1) for i, j in links}
        pairs.append((" ".join(source), " ".join(target), links))
    return pairs


def saved(memory, path):
    if path.suffix == ".tmx":
        text = tmx((escape(a).replace("{0}", "<ph>{0}</ph>"), b) for a, b, _ in memory)
    else:
        text = "".join(f"{a}\t{b}\n" for a, b, _ in memory)
    path.write_text(text, encoding="utf-8")
    return Bitext(path)


def inventory(model):
    return {word: [sorted(sense.translations) for sense in model.senses(word, 0)] for word in model.words}


@pytest.fixture(scope="module")
def clean(memory, corpus, tmp_path_factory):
    """The senses of the real pairs alone. They keep their line numbers, which seed the aligner's rounding."""
    folder, real = tmp_path_factory.mktemp("clean"), iter(corpus.pairs)
    pairs = [(*map(" ".join, next(real)[:2]), links) if links else ("", "", links) for *_, links in memory]
    return inventory(train(saved(pairs, folder / "a.tsv"), folder / "m"))


@pytest.mark.parametrize("name", ["a.tmx", "a.tsv"])
def test_untranslated_pairs_and_tags_teach_nothing(memory, clean, tmp_path, caplog, name):
    trained = train(saved(memory, tmp_path / name), tmp_path / "m")
    assert inventory(trained) == clean
    assert "500 of 2,000" in caplog.text and "not read as words: 2,000" in caplog.text
    assert not any("<" in example.source for word in trained.words for example in trained.senses(word)[0].examples)


def test_links_refer_to_the_file_as_it_is_written(memory, clean, tmp_path):
    bitext = saved(memory, tmp_path / "a.tsv")
    align_files(bitext, tmp_path / "links")
    lines = (tmp_path / "links").read_text(encoding="utf-8").splitlines()
    found = [{tuple(map(int, link.split("-"))) for link in line.split()} for line in lines]
    assert sum(links == true for links, (*_, true) in zip(found, memory, strict=True) if true) > 1400
    assert (lines[0], lines[4]) == ("", "0-0 1-1 2-2 3-3 4-4 5-5")
    assert inventory(train(bitext, tmp_path / "m", links=tmp_path / "links")) == clean


def test_links_to_markup_are_dropped():
    corpus = CleanCorpus(read_side(["Same.", "{0} a b"]), read_side(["same", "x %s y"]))
    links = Links.of(*np.array([[0, 1, 1, 1], [0, 0, 1, 2], [0, 1, 2, 0]]), np.ones(4), 2)
    assert list(format_links(corpus.cleaned(links))) == ["\n", "0-1 1-0\n"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("news\tw{n} and more words", "source side has only 'news'.*--columns"),
        ("{n}\tsome more words", "source side has no word.*--columns"),
        ("some more words\t1 , 2 .", "target side has no word"),
        ("some more words\tSome more words.", "no translated pair"),
        ("some more words\t", "no translated pair"),
    ],
)
def test_a_side_that_is_not_sentences_is_named(tmp_path, line, message):
    (tmp_path / "a.tsv").write_text("".join(line.format(n=n) + "\n" for n in range(200)), encoding="utf-8")
    with pytest.raises(DataError, match=message):
        train(Bitext(tmp_path / "a.tsv"), tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["a.tsv"]


def test_words_with_no_context_get_senses(corpus, tmp_path):
    lines = (f"{source[0]}\t{target[dict(links)[0]]}\n" for source, target, links in corpus.pairs)
    (tmp_path / "a.tsv").write_text("".join(lines), encoding="utf-8")
    model = train(Bitext(tmp_path / "a.tsv"), tmp_path / "m", Options(clustering="affinity"))
    assert len(model.senses("花")) > 1 and model.tag(["花"])[0].senses[0]


def test_skipgram_names_its_extra(corpus, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(UsageError, match="'skipgram' extra"):
        train(corpus.bitext, tmp_path / "m", Options(vectors="skipgram"))
