"""A definition as a dictionary or a glossary prints it, taken apart into senses."""

import html
import re
import unicodedata
from dataclasses import dataclass

from lexarbor.reading.labels import without_labels
from lexarbor.reading.references import is_placeholder, referent

_CIRCLED = "①-⑳⑴-⒛❶-❿➀-➓⓫-⓴㈠-㈩"
# Each way of numbering, with its number in the group. One entry keeps to one way.
_NUMBERINGS = [
    re.compile(pattern)
    for pattern in (
        rf"([{_CIRCLED}])[.、]?",
        r"[(（]\s?(\d\d?)\s?[)）]\.?",
        r"(?<![\w.(（])(\d\d?)(?:[)）、]|[.．](?!\d))",
        r"(?:^|(?<=[.。])\s|(?<=\n))(\d\d?) (?=\D)",
    )
]
_MAY_BE_NUMBERED = re.compile(rf"[\d{_CIRCLED}]")
_ENDS_SENTENCE = re.compile(r"[.。;；\n]\s*$")

_MARKUP = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"!\[[^\[\]]*\]\([^()]*\)", " "),
        (r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]", r"\1"),
        (r"\[([^\[\]]+)\] ?(?:\((?:[#./]|\w+:|[\w-]+[./])(?:[^()\s]|\([^()\s]*\))*\)|\[[\w-]+\])", r"\1"),
        (r"</?(?:[abipu]|em|su[bp]|span|strong|code)(?: [a-z]+=[^<>]*)?>", ""),
        (r"</?(?:br|li|[ou]l|div)(?: [a-z]+=[^<>]*)? ?/?>|<?https?://[!-(*-~]+", " "),
        (r"(?<![\w*`])(\*{1,3}|__?|`)(?=\S)([^*`\n']{1,200}?)(?<=\S)\1(?![\w*`])", r"\2"),
    )
]
_MAY_HAVE_MARKUP = re.compile(r"[\[<*_`&]|://")

_NOT_MEANING = re.compile(
    r"\s?(?:"
    + "|".join(
        (
            r"\[(?:\d{1,3}(?:[,–-] ?\d{1,3})*|citation needed|[A-Z]{2,}:[^\]]{0,80})\]",
            r"[(\[](?:(?i:from|see|after) )?[A-Z][^\d()\[\]]{1,60}(?:,|et al\.) (?:19|20)\d\d[a-z]?[)\]]",
            r"[(\[](?i:source|see also|cf\.)[: ][^()\[\]]{1,200}[)\]]",
            r"[(（](?:图见|见于|见《|语出|语本|参看|参见)[^()（）]{0,80}[)）]",
            # Chinese examples follow a colon, with ～ for the word.
            r"[：:][^：:。]{0,300}[～~｜][^：:。]{0,300}(?:。|$)(?<=[^ -~].)",
            r"(?:[;:]|(?<=\.)) ?(?:e\.g\.,? )?[\"“][^\"”]{1,300} [^\"”]{1,300}[\"”](?=[\s;.,]*(?:[\"“]|$))",
            r"(?<=[.;)] )(?:See also|See|Cf\.|Compare|Examples?:|Ex\.|Source:) .*",
            r"(?<=。)(?:另见|参见|参看|例：|例句：).*",
        )
    )
    + ")",
    re.DOTALL,
)
_MAY_HAVE_MORE = re.compile(r"[(\[（：:\"“]|\. |。.|; [SCE]")
_FOR_THE_WORD = re.compile("～|(?<=[一-鿿])~|~(?=[一-鿿])")


@dataclass(frozen=True, slots=True)
class PrintedSense:
    definition: str
    """Its meaning alone: no number, label, example, citation or markup."""
    pos: str = ""
    see: str = ""
    """The synonym that it only points to, as "See X" does."""


def senses_of(printed: str, word: str = "", pos: str = "") -> list[PrintedSense]:
    """The senses that `printed` numbers, or its one sense; none if it only holds a definition's place, as TBD does.

    `pos` is the entry's part of speech, for the senses that have no label of their own.

    >>> [(sense.pos, sense.definition) for sense in senses_of("1. (n.) A wading bird. 2. (v.) To stretch.")]
    [('n', 'A wading bird.'), ('v', 'To stretch.')]
    """
    if is_placeholder(printed):
        return []
    text, label = without_labels(_unmarked(unicodedata.normalize("NFC", printed)))
    pos, senses = pos or label, []
    for part in _numbered(text, word):
        part, own = without_labels(part)
        pos = own or pos  # a label holds until the next one
        part, following = _last_label(part)
        if _MAY_HAVE_MORE.search(part):
            part = _NOT_MEANING.sub("", part)
        meaning = " ".join(_FOR_THE_WORD.sub(lambda _: word, part).split()).strip(" ;；,，")
        if meaning.strip(".。") and not is_placeholder(meaning):
            senses.append(PrintedSense(meaning, pos, referent(meaning) if pos != "v" else ""))
        pos = following or pos
    return senses


def _unmarked(text: str) -> str:
    if _MAY_HAVE_MARKUP.search(text):
        for pattern, replacement in _MARKUP:
            text = pattern.sub(replacement, text)
        text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    return text


def _last_label(text: str) -> tuple[str, str]:
    """In "1. A bird. —v. 2. To stretch", the label at the end of one sense is that of the next."""
    tail = re.search(r"(?<=[.。;])[\s—–-]*(\S{1,12})\s*$", text[-20:])
    rest, pos = without_labels(f"{tail[1]} ") if tail else ("", "")
    return (text[: -len(tail[0])], pos) if tail and pos and not rest else (text, "")


def _numbered(text: str, word: str) -> list[str]:
    """Numbers that count up from the start are senses. Those that follow some words are a list within one sense."""
    for pattern in _NUMBERINGS if _MAY_BE_NUMBERED.search(text) else ():
        found = [(int(unicodedata.numeric(m[1])) if len(m[1]) == 1 else int(m[1]), m) for m in pattern.finditer(text)]
        if not found:
            continue
        first, before = found[0][0], text[: found[0][1].start()]
        opens = first == 1 and not without_labels(before.removeprefix(word))[0].strip(" :：,，.。")
        if not (opens or (first == 2 and _ENDS_SENTENCE.search(before))):  # the first sense may have no number
            continue
        marks: list[re.Match[str]] = []
        for number, mark in found:
            if number == first + len(marks):
                marks.append(mark)
        if len(marks) > 1 or pattern is not _NUMBERINGS[-1]:  # a bare number alone is part of the definition
            ends = [mark.start() for mark in marks[1:]] + [len(text)]
            return [before] * (not opens) + [text[mark.end() : end] for mark, end in zip(marks, ends, strict=True)]
    return [text]
