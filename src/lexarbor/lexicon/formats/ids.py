"""Ids for new concepts, in the pattern of those that a vocabulary has."""

import hashlib
import re
import unicodedata
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, count, islice

SAMPLE = 2000
"""So many ids, spread over the vocabulary, vote on its pattern."""

_UUID = re.compile(r"(.*?)([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\W*)", re.IGNORECASE)
_NUMBERED = re.compile(r"(.*?)(?<![0-9])([0-9]{1,18})((?:[-_.#/][A-Za-z]{0,8})?)")
_NAMESPACE = re.compile(r"(?:.*[/#:])?")

_STYLES: dict[str, Callable[[list[str]], str]] = {
    "kebab-case": lambda words: "-".join(words).lower(),
    "CamelCase": lambda words: "".join(word[0].upper() + word[1:] for word in words),
    "camelCase": lambda words: words[0].lower() + "".join(word[0].upper() + word[1:] for word in words[1:]),
    "snake_case": lambda words: "_".join(words).lower(),
    "As_written": "_".join,
    "As-written": "-".join,
    "Sentence_case": lambda words: "_".join([words[0][0].upper() + words[0][1:], *words[1:]]),
    "UPPER_CASE": lambda words: "_".join(words).upper(),
    "lowercase": lambda words: "".join(words).lower(),
}


def continue_ids(
    existing: Mapping[str, str], labels: Sequence[str], taken: Collection[str] = (), prefix: str = ""
) -> list[str]:
    """A new id for each of `labels`, in the commonest pattern of `existing`, which maps ids to preferred labels.

    A pattern is a prefix and a number (`PO:0025206`, `oewn-02084071-n`), a spelling of the label (`ex:OutputLayer`,
    `ex:output-layer`) or a UUID. Numbers go on from the highest in `existing` or `taken`, so that a retired one is not
    used again. `prefix` starts the ids of a vocabulary that has none yet. The same arguments give the same ids.
    """
    sample = islice(existing.items(), 0, None, len(existing) // SAMPLE + 1)
    votes = Counter(pattern for id, label in sample for pattern in _patterns(id, label))
    if votes and max(votes.values()) * 10 >= min(len(existing), SAMPLE):
        kind, prefix, suffix = votes.most_common(1)[0][0]
    else:
        namespaces = Counter(_namespace(id) for id in existing)
        kind, prefix, suffix = "kebab-case", max(namespaces, key=namespaces.__getitem__, default="") or prefix, ""

    used = {id.casefold() for id in chain(existing, taken)}  # ids that differ only in case mislead people and servers
    if kind == "number":
        return list(islice(_numbered(prefix, existing, taken), len(labels)))
    ids: list[str] = []
    stems: dict[str, Iterator[str]] = {}
    for label in labels:
        stem = label if kind == "uuid" else _STYLES[kind](_words(label) or ["concept"])
        choices = stems.setdefault(stem, _uuids(prefix + stem) if kind == "uuid" else _homographs(stem, kind))
        ids.append(next(id for choice in choices if (id := prefix + choice + suffix).casefold() not in used))
        used.add(ids[-1].casefold())
    return ids


def _patterns(id: str, label: str) -> Iterator[tuple[str, str, str]]:
    """The kind, prefix and suffix of each pattern that would have given this id."""
    if match := _UUID.fullmatch(id):
        yield "uuid", match[1], match[3]
        return
    if words := _words(label):
        for kind, spell in _STYLES.items():
            stem = id.removesuffix("/")
            start = stem.removesuffix(spell(words))
            if start != stem and not start[-1:].isalnum():
                yield kind, start, id[len(stem) :]
    if match := _NUMBERED.fullmatch(id):
        yield "number", match[1], ""


def _namespace(id: str) -> str:
    match = _NAMESPACE.match(id.removesuffix("/"))
    return match[0] if match else ""


def _words(label: str) -> list[str]:
    """Latin letters lose their accents, as in most ids; other scripts stay as they are."""
    plain = re.sub("(?<=[A-Za-z])[\u0300-\u036f]+|['’]", "", unicodedata.normalize("NFKD", label))
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))


def _numbered(prefix: str, existing: Collection[str], taken: Collection[str]) -> Iterator[str]:
    def parts(ids: Collection[str]) -> list[tuple[str, str]]:
        tails = (_NUMBERED.fullmatch(id, len(prefix)) for id in ids if id.startswith(prefix))
        return [(tail[2], tail[3]) for tail in tails if tail and not tail[1]]

    own = parts(existing)
    suffix = Counter(suffix for _, suffix in own).most_common(1)[0][0]
    padded = Counter(len(digits) for digits, _ in own if digits[0] == "0" and len(digits) > 1)
    width = max(padded, key=padded.__getitem__, default=0)
    used = {int(digits) for digits, _ in own + parts(taken)}
    highest = max((number for number in used if not width or number < 10**width), default=0)
    # Where the highest number of that width is in use, the gaps below it are all that keeps the width.
    numbers = chain(range(highest + 1, 10**width), range(highest - 1, 0, -1), count(10**width)) if width else None
    for number in numbers or count(highest + 1):
        if number not in used:
            yield f"{prefix}{number:0{width}}{suffix}"


def _homographs(stem: str, kind: str) -> Iterator[str]:
    joint = "-" if "-" in kind else "_" if "_" in kind else ""
    return chain([stem], (f"{stem}{joint}{number}" for number in count(2)))


def _uuids(seed: str) -> Iterator[str]:
    for attempt in count():
        digest = hashlib.sha256(f"{attempt} {seed}".encode(errors="replace")).digest()
        yield str(uuid.UUID(bytes=digest[:16], version=4))
