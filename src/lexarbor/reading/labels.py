"""What dictionaries print before a definition: a pronunciation, a part of speech, notes on usage."""

import re

from lexarbor.errors import DataError
from lexarbor.records.cells import optional_text
from lexarbor.text import simplified

_POS_SPELLINGS = {
    "n": "n noun nouns nn propn 名 名词 名詞",
    "v": "v verb verbs vb vi vt 动 动词 動 動詞",
    "a": "a s j adj adjective adjectives jj 形 形容词 形容詞",
    "r": "r adv adverb adverbs rb 副 副词 副詞",
}
_POS = {spelling: pos for pos, spellings in _POS_SPELLINGS.items() for spelling in spellings.split()}
# Real parts of speech that the wordnet, and so the model, does not have.
_OTHER_POS = """prep preposition pron pronoun conj conjunction interj interjection int det determiner article num
numeral number particle classifier phrase phr idiom abbr abbreviation prefix suffix aux auxiliary expr expression
介 介词 代 代词 连 连词 叹 叹词 助 助词 量 量词 数 数词 拟声 拟声词 成语"""
_POS |= dict.fromkeys(["", *_OTHER_POS.split()], "")

# A subject, such as (law) or 〈医〉, is not among them: it is part of the meaning.
_USAGE = """archaic colloq colloquial countable dated derogatory dial dialect fig figurative formal humorous informal
intr intransitive lit literary obs obsolete offensive pl plural poetic rare sing singular slang t i tr transitive
uncountable vulgar brit british chiefly us uk 书 書 方 口 古 旧 舊 俗 文 敬 谦 謙 婉 贬 貶 褒"""
_LABEL_WORDS = _POS.keys() | _USAGE.split()

_BRACKETED = re.compile(r"[(\[<〈〈（【〔]([^()\[\]<>〈〉〈〉（）【】〔〕]{1,40})[)\]>〉〉）】〕][.:：,，]?")
_ABBREVIATED = re.compile(
    r"((?:n|v|vt|vi|vb|v\. ?[ti]|adj|adv|prep|pron|conj|interj|colloq|obs|fig|pl)\.(?:\s*(?:[,&/]|(?=\s)|(?![ -~])))"
    r"|(?i:noun|verb|adjective|adverb|slang|informal|archaic)\s*[.:]|(?:名|[动動]|形容|副)[词詞][，,。：:])"
)
_TONE = "āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜü"
_PRONUNCIATION = re.compile(
    r"/[^/\s][^/]{0,40}/(?=\s|$)"
    r"|\[[^\]]{0,30}[ˈˌəːɪʊæʃʒθðŋɔɑɛʌ][^\]]{0,30}\]"
    rf"|[(\[（]?(?=[a-z·•’'/∥ -]*[{_TONE}])[a-z{_TONE}·•’'/∥ -]{{1,40}}[)\]）]?"
    r"(?=[^ -~À-ɏ]|[<(\[]|\d[.、])(?=.*[一-鿿])",
    re.IGNORECASE,
)
_OLD_CHARACTER = re.compile(r"[(（]([^ -~](?:、[^ -~])*)[)）] ?(。?)")


def part_of_speech(text: str) -> str:
    """`n`, `v`, `a` or `r`; empty for none, for several, and for word classes that the model does not tell apart."""
    if (text := optional_text(text, "part of speech")) in _POS:
        return _POS[text]
    # "v.t.", "proper noun" and "n. pl." each name one class, and "n/v" names two.
    named = {_POS[piece] for piece in _pieces(text) if piece in _POS}
    if text.strip() and not named:
        raise DataError(f"unknown part of speech {text!r}: use n, v, a or r, or leave it empty")
    named.discard("")
    return named.pop() if len(named) == 1 else ""


def _pieces(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def without_labels(text: str) -> tuple[str, str]:
    """`text` from its first word of meaning on, and the part of speech that a label named."""
    pos = ""
    while True:
        text = text.lstrip()
        label = _BRACKETED.match(text) or _ABBREVIATED.match(text)
        pieces = _pieces(label[1]) if label else []
        # (a) numbers a sub-sense more often than it marks an adjective.
        if label and pieces and _LABEL_WORDS.issuperset(pieces):
            named = [piece for piece in pieces if piece in _POS and (piece not in "asjr" or "." in label[1])]
            pos, text = pos or part_of_speech(" ".join(named)), text[label.end() :]
        elif sound := _PRONUNCIATION.match(text):
            text = text[sound.end() :]
        elif (old := _OLD_CHARACTER.match(text)) and (old[2] or simplified(old[1]) != old[1]):
            text = text[old.end() :]
        else:
            return text, pos
