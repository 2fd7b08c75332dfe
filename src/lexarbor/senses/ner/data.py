"""Sentences with named entities marked in BIO labels, or in another scheme that is read as BIO."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from lexarbor.corpora import texts
from lexarbor.errors import DataError
from lexarbor.records import StrPath, read_lines

Split = Literal["train", "valid", "test"]

DAYS = {"train": range(1, 21), "valid": range(21, 25), "test": range(25, 32)}
_KINDS = {"nr": "PER", "ns": "LOC", "nt": "ORG"}
_LABEL = re.compile(r"O|[BIMELSU]-\S+")


class Sentence(NamedTuple):
    tokens: list[str]
    labels: list[str]


def spans(labels: Sequence[str]) -> list[tuple[int, int, str]]:
    """Each entity's first token, the token after it, and its kind. An `I-` with nothing before it begins one.

    BIOES, BMES and BILOU also mark an entity's middle (`M-`), its end (`E-`, `L-`) and a lone token (`S-`, `U-`).
    """
    found: list[tuple[int, int, str]] = []
    for at, label in enumerate(labels):
        if label[0] in "IMEL" and found and found[-1][1:] == (at, label[2:]) and labels[at - 1][0] in "BIM":
            found[-1] = (found[-1][0], at + 1, label[2:])
        elif label != "O":
            found.append((at, at + 1, label[2:]))
    return found


def _as_bio(labels: Sequence[str]) -> list[str]:
    """One scheme for all files, so that a recogniser's labels can be compared with any test set's."""
    bio = ["O"] * len(labels)
    for start, end, kind in spans(labels):
        bio[start:end] = _entity(kind, end - start)
    return bio


def _entity(kind: str, length: int) -> list[str]:
    return [f"B-{kind}"] + [f"I-{kind}"] * (length - 1)


def read_labelled(path: StrPath, encoding: str | None = None) -> list[Sentence]:
    """CoNLL's format: a token a line with its label last, and a blank line after each sentence."""
    sentences = [Sentence([], [])]
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not (cells := line.split()) or cells[0] == "-DOCSTART-":
            sentences.append(Sentence([], []))
        elif len(cells) > 1 and _LABEL.fullmatch(cells[-1]):
            sentences[-1].tokens.append(cells[0])
            sentences[-1].labels.append(cells[-1])
        else:
            raise DataError(f"{path}, line {number}: needs a token and then a label such as O, B-PER or I-PER")
    if not any(spans(sentence.labels) for sentence in sentences):
        raise DataError(f"{path} has no entities")
    return [Sentence(tokens, _as_bio(labels)) for tokens, labels in sentences if tokens]


def _sentences(paragraph: Sequence[texts.TaggedWord]) -> Iterator[Sentence]:
    tokens: list[str] = []
    labels: list[str] = []
    opened = None
    for bracket, token, tag, closing in paragraph:
        if bracket:
            opened = len(tokens)
        given_name = tag == "nr" and labels[-1:] == ["B-PER"] and len(tokens[-1]) <= 2  # a surname is a token apart
        tokens.append(token)
        labels.append("I-PER" if given_name else f"B-{_KINDS[tag]}" if tag in _KINDS else "O")
        if closing and opened is not None:
            if closing in _KINDS:
                labels[opened:] = _entity(_KINDS[closing], len(tokens) - opened)
            opened = None
        if token in ("。", "！", "？") and opened is None:
            yield Sentence(tokens, labels)
            tokens, labels = [], []
    if tokens:
        yield Sentence(tokens, labels)


def peoples_daily(split: Split, data: StrPath | None = None) -> list[Sentence]:
    """People, places and organisations in some days of January 1998. Of nested names, the outermost counts."""
    return [found for day, words in texts.peoples_daily(data) if day in DAYS[split] for found in _sentences(words)]
