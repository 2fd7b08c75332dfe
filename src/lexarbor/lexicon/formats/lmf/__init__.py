"""WN-LMF 1.0 to 1.4, the Global WordNet Association's XML. A concept is a synset, whose labels are its lemmas."""

import gc
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from lexarbor.lexicon.formats.ids import continue_ids
from lexarbor.lexicon.formats.lmf import elements
from lexarbor.lexicon.formats.lmf.metadata import xml_name
from lexarbor.lexicon.formats.lmf.reading import DC, ROOT, Document, Lexicon
from lexarbor.lexicon.formats.lmf.revising import PARTS_OF_SPEECH, Revision
from lexarbor.lexicon.formats.lmf.words import legal_id
from lexarbor.lexicon.formats.splicing import decoded, stated_encoding
from lexarbor.lexicon.formats.tidying import commonest_language, preferred_label, with_legal_ids
from lexarbor.lexicon.formats.vocabulary import Concept, Header
from lexarbor.lexicon.languages import UNDETERMINED, usual_case

# The DTD demands an entry, so an empty one stands here until there is another.
_EMPTY = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="{dc}">
  {lexicon}
    <LexicalEntry id="{id}-empty">
      <Lemma writtenForm="" partOfSpeech="u"/>
    </LexicalEntry>
  </Lexicon>
</LexicalResource>
"""


@contextmanager
def _uncollected() -> Iterator[None]:
    """A wordnet is a million small objects, and looking for cycles among them takes a fifth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Wordnet:
    """A WN-LMF file that has been read; a `Vocabulary`."""

    def __init__(self, content: bytes, file: str, encoding: str | None = None) -> None:
        text, self._codec = decoded(content, file, encoding)
        self._content = content
        self._document = document = Document(content if self._codec == "utf-8" else text.encode(), file)
        self.name = " ".join(lexicon.id for lexicon in document.lexicons)
        self.language = document.lexicons[0].language
        self.concepts = list(document.concepts.values())
        self.extends = tuple(name for name in document.extends if name not in self.name.split())
        """The names of the wordnets in other files that this one extends. Parents outside the file are theirs."""
        self.external = frozenset(id for id in document.concepts if document.parts[id][0].external)
        """The ids of the concepts that only add words, definitions or parents to a synset of those wordnets."""

    def new_ids(
        self,
        labels: Sequence[str],
        taken: Collection[str] = (),
        pos: Sequence[str] = (),
        parents: Sequence[str] = (),
        languages: Sequence[str] = (),
    ) -> list[str]:
        """An id names its synset's lexicon, and may end in its part of speech.

        For each label, `parents` gives an ancestor in the file, which tells both unless `pos` has a letter. With no
        ancestor, `languages` tells the lexicon. Where nothing tells, an id is like the commonest.
        """
        document, unknown = self._document, [""] * len(labels)
        largest = max(document.lexicons, key=lambda lexicon: len(lexicon.synsets))
        wanted: dict[Lexicon, list[tuple[int, str]]] = defaultdict(list)
        hints = zip(pos or unknown, parents or unknown, languages or unknown, strict=True)
        for index, (letter, parent, language) in enumerate(hints):
            parts, above = document.parts.get(parent), document.concepts.get(parent)
            home = parts[0].lexicon if parts else document.lexicon_in([language]) if languages else largest
            wanted[home].append((index, letter or (above.pos if above else "")))
        used, ids = {*document.ids, *taken}, dict[int, str]()
        for lexicon, synsets in wanted.items():
            indexes, letters = zip(*synsets, strict=True)
            ids.update(zip(indexes, self._ids(lexicon, [labels[at] for at in indexes], letters, used), strict=True))
        return [ids[index] for index in range(len(labels))]

    def _ids(self, lexicon: Lexicon, labels: Sequence[str], pos: Sequence[str], used: set[str]) -> list[str]:
        """They are added to `used`."""
        document = self._document
        own = {id: preferred_label(document.concepts[id]) for id in lexicon.synsets}
        ids = [legal_id(id) for id in continue_ids(own, labels, used, f"{lexicon.id}-")]
        if 2 * sum(id.endswith(f"-{document.concepts[id].pos}") for id in own) > len(own):
            for index, letter in enumerate(pos):
                if letter in PARTS_OF_SPEECH:
                    ids[index] = re.sub(r"-[a-z]$", f"-{letter}", ids[index])
        for index, id in enumerate(ids):
            while id in used:
                id += "_"
            ids[index] = id
            used.add(id)
        return ids

    @_uncollected()
    def revised(self, concepts: Sequence[Concept]) -> bytes:
        if not concepts:
            return self._content
        content = Revision(self._document, concepts).content()
        return content if self._codec == "utf-8" else content.decode().encode(self._codec, "xmlcharrefreplace")

    def other_statements(self) -> Counter[str]:
        return self._document.others.copy()


def is_lmf(content: bytes) -> bool:
    """Whether the root element is WN-LMF's."""
    try:
        start = content[:1_000_000].decode(stated_encoding(content), "replace")
    except (LookupError, UnicodeError):
        start = content[:1_000_000].decode("latin-1")
    return elements.root_tag(start.lstrip().encode(errors="replace")) == ROOT


@_uncollected()
def read(content: bytes, file: str, suffix: str = ".xml", encoding: str | None = None) -> Wordnet:
    return Wordnet(content, file, encoding)


@_uncollected()
def write(concepts: Sequence[Concept], header: Header, suffix: str = ".xml") -> bytes:
    """WN-LMF 1.1, whose synset ids start with the lexicon's."""
    id = re.sub(r"^(?![A-Za-z])", "x", xml_name(header.name))
    usual = commonest_language(concepts) or UNDETERMINED
    language = usual_case(header.language) or ("cmn" if usual == "zh" else usual)  # as wordnets name Chinese
    about = {"label": header.name, "language": language, "email": "", "license": header.licence, "version": "1.0"}
    lexicon = elements.made("Lexicon", {"id": id, **about}, closing=">").start_tag()
    empty = Document(_EMPTY.format(dc=DC, lexicon=lexicon, id=id).encode(), header.name)

    def is_legal(name: str) -> bool:
        return name.startswith(f"{id}-") and name == legal_id(name) and name not in empty.ids

    synsets = with_legal_ids(concepts, is_legal, lambda name: f"{id}-s-{xml_name(name)}", outside=False)
    if not header.language:
        synsets = [_undetermined(synset) for synset in synsets]
    return Revision(empty, synsets, exact=True).content()


def _undetermined(concept: Concept) -> Concept:
    """Text with no tag must not pass for the language that most other text has."""
    if "" not in concept.labels and "" not in concept.definitions:
        return concept
    return replace(
        concept,
        labels={tag or UNDETERMINED: labels for tag, labels in concept.labels.items()},
        definitions={tag or UNDETERMINED: text for tag, text in concept.definitions.items()},
    )
