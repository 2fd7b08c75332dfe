"""Ids for new concepts, in the pattern of those that a vocabulary has."""

import hashlib
import re
import unicodedata
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

SAMPLE = 2000
"""So many ids, spread over the vocabulary, vote on its pattern."""
SHORTEST = 6
"""So many characters of a random id are drawn, at the least, so that there are enough to give."""

_UUID = re.compile(r"(.*?)[0-9a-f]{8}([-_])(?:[0-9a-f]{4}\2){3}[0-9a-f]{12}(\W*)", re.IGNORECASE)
# In a random id a letter follows a digit. Otherwise it is a prefix and a number.
_RANDOM = re.compile(r"(.*[\W_])(?=([A-Za-z]*+)[0-9]++[A-Za-z])([0-9A-Za-z]{8,32})(\W*)")
_NUMBERED = re.compile(r"(.*?)(?<![0-9])([0-9]{1,18})((?:[-_.#/][A-Za-z]{0,8})?)")
_NAMESPACE = re.compile(r"(?:.*[/#:])?")

_ALPHABETS = {
    "hex": digits + "abcdef",
    "lower": digits + ascii_lowercase,
    "upper": digits + ascii_uppercase,
    "mixed": digits + ascii_letters,
}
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
    `ex:output-layer`), a UUID or random characters (`c_9b810e76`, `R7xkPq2mVz`). Numbers go on from the highest in
    `existing` or `taken`, so that a retired one is not used again. `prefix` starts the ids of a vocabulary that has
    none yet. The same arguments give the same ids.
    """
    kind, prefix, suffix = _usual_pattern(existing, prefix)
    used = {id.casefold() for id in chain(existing, taken)}  # ids that differ only in case mislead people and servers
    if kind == "number":
        return list(islice(_numbered(prefix, existing, taken), len(labels)))
    ids: list[str] = []
    stems: dict[str, Iterator[str]] = {}
    for label in labels:
        stem = _STYLES[kind](_words(label) or ["concept"]) if kind in _STYLES else label
        choices = stems.setdefault(stem, _homographs(stem, kind) if kind in _STYLES else _random(prefix + stem, kind))
        ids.append(next(id for choice in choices if (id := prefix + choice + suffix).casefold() not in used))
        used.add(ids[-1].casefold())
    return ids


def _usual_pattern(existing: Mapping[str, str], prefix: str) -> tuple[str, str, str]:
    sample = list(islice(existing, 0, None, len(existing) // SAMPLE + 1))
    namespaces = Counter(map(_namespace, sample))
    namespace = max(namespaces, key=namespaces.__getitem__, default="")
    if 2 * namespaces[namespace] > len(sample):  # a few of another kind, such as subject groups, set no pattern
        sample = [id for id in sample if _namespace(id) == namespace]
    votes = Counter(pattern for id in sample for pattern in _patterns(id, existing[id]))
    # Any one id that ends in a digit looks numbered.
    needed = max(len(sample) / 10, 2 if len(sample) > 2 else 1)
    usual = (pattern for pattern, number in votes.most_common(1) if number >= needed)
    return next(usual, ("kebab-case", namespace or prefix, ""))


def _patterns(id: str, label: str) -> Iterator[tuple[str, str, str]]:
    """The kind, prefix and suffix of each pattern that would have given this id."""
    if match := _UUID.fullmatch(id):
        yield f"uuid{match[2]}", match[1], match[3]
        return
    if words := _words(label):
        for kind, spell in _STYLES.items():
            stem = id.removesuffix("/")
            start = stem.removesuffix(spell(words))
            if start != stem and not start[-1:].isalnum():
                yield kind, start, id[len(stem) :]
    if (match := _NUMBERED.fullmatch(id)) and (len(match[2]) > 3 or not _RANDOM.fullmatch(id)):
        yield "number", match[1], ""
    if match := _RANDOM.fullmatch(id):
        start, letters, code, end = match.groups()
        alphabet = next(name for name, alphabet in _ALPHABETS.items() if set(code) <= set(alphabet))
        for fixed in range(
            min(len(letters), len(code) - SHORTEST), -1, -1
        ):  # letters that all ids start with win, by coming first
            yield f"{alphabet} {len(code) - fixed}", start + letters[:fixed], end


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
    padded = Counter(len(number) for number, _ in own if number[0] == "0" and len(number) > 1)
    width = max(padded, key=padded.__getitem__, default=0)
    used = {int(number) for number, _ in own + parts(taken)}
    highest = max((number for number in used if not width or number < 10**width), default=0)
    # Where the highest number of that width is in use, the gaps below it are all that keeps the width.
    numbers = chain(range(highest + 1, 10**width), range(highest - 1, 0, -1), count(10**width)) if width else None
    for number in numbers or count(highest + 1):
        if number not in used:
            yield f"{prefix}{number:0{width}}{suffix}"


def _homographs(stem: str, kind: str) -> Iterator[str]:
    joint = "-" if "-" in kind else "_" if "_" in kind else ""
    return chain([stem], (f"{stem}{joint}{number}" for number in count(2)))


def _random(seed: str, kind: str) -> Iterator[str]:
    for attempt in count():
        digest = hashlib.sha256(f"{attempt} {seed}".encode(errors="replace")).digest()
        if kind.startswith("uuid"):
            yield str(uuid.UUID(bytes=digest[:16], version=4)).replace("-", kind.removeprefix("uuid"))
        else:
            name, length = kind.split()
            yield "".join(_ALPHABETS[name][byte % len(_ALPHABETS[name])] for byte in digest[: int(length)])
