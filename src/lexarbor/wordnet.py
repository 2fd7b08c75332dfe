"""Princeton WordNet's database files (`data.noun` and the rest)."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lexarbor.errors import DataError
from lexarbor.models import BUNDLED

_FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj", "r": "data.adv"}
SYNSET_ID = re.compile(r"(?:wn:)?(\d{8})-?([nvasr])", re.IGNORECASE)
_EXAMPLES = re.compile(r'(?:[;:,]\s*(?:e\.g\.,?\s*|as in\s*)?|^|(?<=\))\s+)".*')
_MARKER = re.compile(r"\((?:a|p|ip)\)$")


@dataclass(frozen=True, slots=True)
class Synset:
    id: str
    words: tuple[str, ...]
    definition: str
    """The gloss without its quoted examples."""
    links: tuple[tuple[str, str], ...]
    """(pointer symbol, synset id): `@` is a hypernym, `@i` an instance's class, `~` a hyponym."""
    examples: tuple[str, ...] = ()

    @property
    def pos(self) -> str:
        return self.id[-1]

    @property
    def hypernyms(self) -> list[str]:
        return [target for symbol, target in self.links if symbol in ("@", "@i")]


def synset_id(text: str) -> str:
    """`02084071-n`, from that or from `wn:02084071n`. Adjective satellites take `a`."""
    if not (match := SYNSET_ID.fullmatch(text.strip().lower())):
        raise DataError(f"{text!r} is not a synset id such as 02084071-n")
    return f"{match[1]}-{match[2].replace('s', 'a')}"


def find_synset(synsets: Mapping[str, Synset], id: str) -> Synset:
    """The synset that an annotation is of.

    An id is a byte offset, so in another build most are missing and the rest may name other synsets. One that is
    missing therefore refuses the whole join.
    """
    if id not in synsets:
        raise DataError(
            f"the wordnet has no synset {id}. Ids fit one build only: BabelSememe's are those of Princeton's "
            "WordNet 3.0, not of 3.1 or of Debian's build"
        )
    return synsets[id]


def read_wordnet(folder: str | Path) -> dict[str, Synset]:
    """Every synset of the wordnet in `folder`, by id. "bundled" is WordNet 3.0 from the bundled lexicon."""
    if str(folder) == BUNDLED and not Path(folder).is_dir():
        from lexarbor import base

        return dict(base.load().synsets)
    paths = [path for name in _FILES.values() if (path := Path(folder) / name).is_file()]
    if not paths:
        raise DataError(f"{folder}: no wordnet here (expected {', '.join(_FILES.values())})")
    synsets = {}
    for path in paths:
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            if not line[:1].strip():  # the licence header is indented
                continue
            try:
                synset = _parse(line.decode("utf-8-sig"))
            except (ValueError, IndexError) as error:
                raise DataError(f"{path}, line {number}: not a line of a WordNet data file") from error
            synsets[synset.id] = synset
    return synsets


def _parse(line: str) -> Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    words = tuple(_MARKER.sub("", word).replace("_", " ") for word in fields[4:end:2])
    pointers = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    links = zip(pointers[::4], pointers[1::4], pointers[2::4], strict=True)
    gloss = gloss.strip()
    return Synset(
        synset_id(fields[0] + fields[2]),
        words,
        _EXAMPLES.sub("", gloss).strip(" ;") or gloss,
        tuple((symbol, f"{offset}-{pos.replace('s', 'a')}") for symbol, offset, pos in links),
        tuple(gloss.split('"')[1::2]),
    )
