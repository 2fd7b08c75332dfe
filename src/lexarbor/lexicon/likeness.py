"""The ways in which a record can say what an entry says, from the surest down. `identity` tries them in turn."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from lexarbor.lexicon.forms import folded, loose_text, loose_word
from lexarbor.lexicon.sense import SETTLED, Sense
from lexarbor.reading.references import is_placeholder

_COMMA = re.compile(r"\s*[,，、]\s*")

Keys = Sequence[Hashable]


class Likeness(NamedTuple):
    """A record is about an entry that this `takes`, if it shares a key with one of the entry's states."""

    of_record: Callable[[Sense], Keys]
    of_state: Callable[[Sense], Keys]
    takes: Callable[[Sense], bool] = lambda entry: True
    alone: bool = False
    """It holds only if no other record and no other entry has the key."""


def has_meaning(sense: Sense) -> bool:
    return any(map(str.isalpha, sense.definition)) and not is_placeholder(sense.definition)


def pieces(words: Iterable[str]) -> frozenset[str]:
    """Loosely, and whether or not they were split at their commas."""
    return frozenset(loose_word(piece) for word in words for piece in _COMMA.split(word))


def forms_of(sense: Sense) -> set[str]:
    """An entry that is like this one has a label with one of these folded forms."""
    whole = [*sense.words, ", ".join(sense.words), *_COMMA.split(sense.words[0])]
    return {form for word in map(folded, whole) for end in ("", ".", "。") for form in (word, word.rstrip(".。") + end)}


def content(sense: Sense) -> Hashable:
    """What a repeated row repeats. With no definition, only the very same spelling is the same word."""
    words = frozenset(map(loose_word, sense.words) if sense.definition else sense.words)
    return words, sense.pos, loose_text(sense.definition) or sense.kdml, sense.group


def _verbatim(sense: Sense) -> Keys:
    return [(frozenset(sense.words), sense.pos, sense.definition or sense.kdml, sense.group)]


def _first_word_defined(sense: Sense) -> Keys:
    return [(loose_word(sense.words[0]), loose_text(sense.definition))] if sense.definition else []


def _any_word_defined(sense: Sense) -> Keys:
    meaning = loose_text(sense.definition)
    keys: Keys = [(pieces(sense.words), meaning), *((loose_word(word), meaning) for word in sense.words)]
    return keys if has_meaning(sense) else []


def _with_tree(sense: Sense) -> Keys:
    return [(frozenset(sense.words), sense.kdml)] if sense.kdml else []


def _word(sense: Sense) -> Keys:
    return [loose_word(sense.words[0])]


def _is_bare(sense: Sense) -> bool:
    return not (sense.definition or sense.kdml)


def _mutual(keys: Callable[[Sense], Keys]) -> Likeness:
    return Likeness(keys, keys)


VERBATIM = [_mutual(lambda sense: [(sense.language, *_verbatim(sense))]), _mutual(_verbatim)]


def likenesses(source: str) -> list[Likeness]:
    """For the records of this source."""
    return [
        _mutual(_verbatim),
        _mutual(lambda sense: [content(sense)]),
        _mutual(_first_word_defined),
        _mutual(_any_word_defined),
        # A record with no definition, by its tree; with no tree either, by its word alone.
        Likeness(lambda given: [] if given.definition else _with_tree(given), _with_tree),
        Likeness(lambda given: given.words[:1] * _is_bare(given), lambda state: state.words[:1]),
        # In its own list a word may have been retyped. In another, "Polish" is not "polish".
        Likeness(lambda given: _word(given) if _is_bare(given) else [], _word, lambda entry: entry.source == source),
        # An entry that is only a word, when its row comes back with a meaning.
        Likeness(
            lambda given: _word(given) if given.kdml or has_meaning(given) else [],
            _word,
            lambda entry: not (has_meaning(entry) or entry.reviewed or entry.tree_by in SETTLED),
        ),
        # If a person has decided on it, only where there is no choice of senses. A source's tree is a meaning.
        Likeness(
            lambda given: _word(given) if has_meaning(given) and not given.kdml else [],
            _word,
            lambda entry: not (has_meaning(entry) or entry.tree_by == "source"),
            alone=True,
        ),
    ]
