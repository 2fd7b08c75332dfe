import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexarbor.errors import DataError, UsageError
from lexarbor.records import InputFile
from lexarbor.senses import Bitext
from lexarbor.senses.bitext import read_links
from lexarbor.senses.corpus import Text
from lexarbor.senses.tokens import Tokenizer, canonical, tokenize

PAIRS = [("我 买 花", 'i buy "flowers"'), ("钱", "money")]
TMX = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="zh-CN"/><body>
<tu><tuv xml:lang="EN-US"><seg>i <bpt i="1">&lt;b></bpt>buy<ept i="1">&lt;/b></ept>
 <hi>"flowers"</hi></seg></tuv><tuv xml:lang="zh-CN"><note>x</note><seg>我 买 花</seg></tuv></tu>
<tu><tuv lang="zh-CN"><seg>钱</seg></tuv><tuv lang="en-GB"><seg>money</seg></tuv>{more}</tu>
</body></tmx>"""


def pairs_of(bitext):
    return [(a.strip(), b.strip()) for a, b in zip(bitext.side(0), bitext.side(1), strict=True)]


@pytest.mark.parametrize(
    ("name", "text", "columns", "encoding"),
    [
        ("a.tsv", '我 买 花\ti buy "flowers"\r\n钱\tmoney', None, "utf-8-sig"),
        ("a.tsv", '我 买 花\ti buy "flowers"\r钱\tmoney\r', None, "utf-8"),
        ("a.tsv", '我 买 花\t"i buy ""flowers"""\r\n钱\tmoney\r\n', None, "utf-8"),
        ("a.txt", 'i buy "flowers"\t我 买 花\tcredit\nmoney\t钱\tcredit\n', ("2", "1"), "utf-8"),
        ("a.src-tgt", '我 买 花 ||| i buy "flowers"\n钱 ||| money\n', None, "utf-8"),
        ("a.csv", 'Target;Source\n"i buy ""flowers""";我 买 花\nmoney;钱\n', None, "utf-8"),
        ("a.csv", 'id,en,zh\n1,"i buy ""flowers""",我 买 花\n2,money,钱\n', ("zh", "en"), "utf-8"),
        ("a.tmx", TMX.format(encoding="UTF-16", more=""), None, "utf-16"),
        ("a.tmx", TMX.format(encoding="UTF-8", more='<tuv lang="fr"><seg>sous</seg></tuv>'), ("zh", "en"), "utf-8"),
    ],
)
def test_every_layout_gives_the_same_pairs(tmp_path, name, text, columns, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert pairs_of(Bitext(tmp_path / name, columns=columns)) == PAIRS


def test_tmx_in_a_named_encoding(tmp_path):
    (tmp_path / "a.tmx").write_bytes(TMX.format(encoding="GB2312", more="").encode("gb18030"))
    assert pairs_of(Bitext(tmp_path / "a.tmx", encoding="gb18030")) == PAIRS
    with pytest.raises(DataError, match="--encoding"):
        Bitext(tmp_path / "a.tmx").count()


def test_each_file_can_name_its_own_encoding(tmp_path):
    (tmp_path / "a.tmx").write_bytes(TMX.format(encoding="GB2312", more="").encode("gb18030"))
    assert pairs_of(Bitext(InputFile(tmp_path / "a.tmx", "gb18030"))) == PAIRS
    files = [InputFile(tmp_path / encoding, encoding) for encoding in ("gb18030", "utf-16")]
    for file, sentences in zip(files, zip(*PAIRS, strict=True), strict=True):
        (tmp_path / file.encoding).write_text("\n".join(sentences), encoding=file.encoding)
    assert pairs_of(Bitext(*files)) == PAIRS


@pytest.mark.parametrize(
    ("name", "text", "columns", "error", "message"),
    [
        ("a.tsv", "a\tb\nno tab\n", None, DataError, "line 2"),
        ("a.csv", "zh\n花\n", None, DataError, "--columns"),
        ("a.tmx", "<tmx><body><tu>", None, DataError, "not readable"),
        ("a.tmx", TMX.format(encoding="UTF-8", more='<tuv lang="fr"><seg/></tuv>'), None, UsageError, "en, zh, fr"),
        ("a.tmx", TMX.format(encoding="UTF-8", more=""), ("zh", "de"), DataError, "no unit in both"),
    ],
)
def test_unclear_files_are_refused(tmp_path, name, text, columns, error, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(error, match=message):
        Bitext(tmp_path / name, columns=columns).count()


@pytest.mark.parametrize(
    ("links", "message"), [("0-0\n1-1\n", "line 2.*outside"), ("0:0\n\n", "line 1"), ("\n", "1 lines")]
)
def test_bad_links_are_refused(tmp_path, links, message):
    (tmp_path / "links").write_text(links, encoding="utf-8")
    text = Text.encode([["a", "b"], ["c"]])
    with pytest.raises(DataError, match=message):
        read_links(tmp_path / "links", text, text)


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("警察制服了小偷。", "警察 制服 了 小偷 。"),
        ("他們喜歡學習漢語。", "他們 喜歡 學習 漢語 。"),
        ("南京大屠杀 是 历史 事件 。", "南京大屠杀 是 历史 事件 。"),
        ("It's 3.5 km, isn't it?", "It 's 3.5 km , isn 't it ?"),
        ("mr. smith &apos;s here .", "mr. smith &apos;s here ."),
        ("L'homme est-il là?", "L' homme est-il là ?"),
        ("मुझे हिन्दी पसंद है।", "मुझे हिन्दी पसंद है ।"),
    ],
)
def test_a_corpus_is_split_only_as_far_as_it_needs(line, tokens):
    assert Tokenizer.fitting([line])(line) == tokens.split()


def test_new_text_is_split_to_suit_the_vocabulary():
    assert tokenize("Mr. Smith left.", {"mr.": 0, "left.": 1}) == ["Mr.", "Smith", "left", "."]
    assert tokenize("他的学习成绩", {"学习": 100, "成绩": 101}) == ["他", "的", "学习", "成绩"]
    assert tokenize("他 的 学习成绩 好", {"学习": 100, "成绩": 101}) == ["他", "的", "学习成绩", "好"]


@given(st.text(st.sampled_from("ab Z9.,'’-&;花發。\u3000\u0301\u200b\x00😀Ａ¨"), max_size=30) | st.text(max_size=10))
def test_splitting_loses_nothing(text):
    for tokens in (tokenize(text, {"花": 0}), Tokenizer(True, True)(text)):
        assert "".join(tokens) == "".join(text.split())
        assert all(len(canonical(token).split()) == 1 for token in tokens)


def test_spellings_of_a_word_are_one_word_shown_as_the_corpus_has_it():
    text = Text.encode([["頭髮", "Tom", "ＴＯＭ", "東京"], [], ["头发", "Tom"]])
    assert (text.words, text.spellings) == (["tom", "头发", "东京"], ["Tom", "头发", "東京"])
    assert (text.tokens.tolist(), text.starts.tolist()) == ([1, 0, 0, 2, 1, 0], [0, 4, 4, 6])
