"""What the readers of dictionaries and taxonomies give."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class CorpusEntry:
    """A sense, with as much as its dataset says of it."""

    words: tuple[str, ...]
    definition: str = ""
    pos: str = ""
    id: str = ""
    """A WordNet 3.0 synset, or a name that starts with the dataset's own."""
    parents: tuple[str, ...] = ()
    sememes: frozenset[str] = frozenset()
    """Bare Chinese names, with no structure."""
