"""Which two of a file's columns are the source and the target, by its header."""

import re
import unicodedata
from collections.abc import Sequence

_ROLES = (
    {"source", "src", "source text", "source segment", "source sentence", "original", "原文", "源文"},
    {"target", "tgt", "trg", "target text", "target segment", "target sentence", "translation", "译文", "譯文"},
)
_OTHER_HEADINGS = {"text", "sentence", "segment"}
# A line a language. `id` and `no` are left out, since they mostly head row numbers.
_NAMES = """
zh zho chi cmn cn chinese mandarin 中文 汉语 漢語 简体中文 繁體中文
en eng english 英文 英语 英語
ja jpn jp japanese 日文 日语 日本語
ko kor korean 韩文 韩语 한국어
fr fra fre french français 法文 法语
de deu ger german deutsch 德文 德语
es spa spanish español 西班牙语
pt por portuguese português 葡萄牙语
it ita italian italiano 意大利语
ru rus russian русский 俄文 俄语
ar ara arabic 阿拉伯语
nl nld dutch nederlands
pl pol polish polski
cs ces czech
sv swe swedish
da dan danish
nb nob norwegian
fi fin finnish
el ell greek
hu hun hungarian
ro ron romanian
bg bul bulgarian
uk ukr ukrainian
tr tur turkish
he heb hebrew
fa fas persian
hi hin hindi
bn ben bengali
ur urd urdu
ta tam tamil
th tha thai
vi vie vietnamese
ind indonesian
sw swa swahili
"""
_LANGUAGES = {name: names[0] for names in map(str.split, _NAMES.splitlines()) for name in names}
_VARIETY = re.compile(r"(?: (?:han[st]|latn|cyrl|(?!id|no)[a-z]{2}|[0-9]{3}))*(?: ?\(.*\))?")  # zh-CN, English (UK)


def _heading(cell: str) -> str:
    return " ".join(re.split(r"[\s_-]+", unicodedata.normalize("NFKC", cell).casefold().strip().strip('"')))


def _language(heading: str) -> str | None:
    name = re.split("[ (]", heading, maxsplit=1)[0]
    return _LANGUAGES.get(name) if _VARIETY.fullmatch(heading, len(name)) else None


def clear_pair(header: Sequence[str]) -> tuple[int, int] | None:
    """The places of a source and a target that are named so, or else of the only two languages, in their order."""
    headings = list(map(_heading, header))
    roles = [[place for place, heading in enumerate(headings) if heading in names] for names in _ROLES]
    languages = [place for place, heading in enumerate(headings) if _language(heading)]
    # Beside two languages, a lone `source` says where a sentence is from.
    if len(roles[0]) == len(roles[1]) == 1:
        return roles[0][0], roles[1][0]
    return (languages[0], languages[1]) if len(languages) == 2 else None


def is_header(cells: Sequence[str]) -> bool:
    """Two cells name different languages or parts. "Chinese" beside 中文 is a pair like any other."""
    known = _OTHER_HEADINGS.union(*_ROLES)
    found = {heading if heading in known else _language(heading) for heading in map(_heading, cells)}
    return len(found - {None}) > 1
