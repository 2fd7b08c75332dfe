"""Adding one entry by hand."""

from collections.abc import Sequence
from dataclasses import replace

from lexarbor.errors import DataError
from lexarbor.lexicon.checks import cleaned
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.drafting import drafts, entry_of
from lexarbor.lexicon.forms import folded, loose_text, loose_word
from lexarbor.lexicon.sense import Sense, content_id
from lexarbor.lexicon.spelling import typed_tree
from lexarbor.lexicon.store import Run


def add_entry(
    lexicon: Lexicon,
    word: str | Sequence[str],
    definition: str,
    *,
    pos: str = "",
    language: str = "",
    kdml: str = "",
) -> Sense:
    """Add an entry, as a run of its own, and return it.

    With `kdml` it is accepted. Without, it gets a draft and waits for review. The next `grow` places it.
    """
    values = cleaned({"words": word, "definition": definition, "pos": pos, "language": language, "kdml": kdml})
    if not values["words"]:
        raise DataError("an entry needs a word")
    new = Sense("", text_by="person", **values)
    if new.kdml:
        new = replace(new, kdml=typed_tree(new.kdml, lexicon.known_labels), status="accepted", tree_by="person")
    else:
        new = replace(new, **drafts(lexicon.predictor, [entry_of(new)])[0])
    with lexicon.transaction():
        if same := next((old for old in lexicon.spelled(folded(new.name)) if _says_the_same(old, new)), None):
            raise DataError(f"the lexicon has this entry already, as {same.id}")
        id = content_id(new)
        while id in lexicon:  # the entry that once said this has been reworded
            id += "+"
        lexicon.save([(None, replace(new, id=id))], Run("add", new.name))
        return lexicon[id]


def _says_the_same(old: Sense, new: Sense) -> bool:
    named = loose_word(new.name) in map(loose_word, old.words)
    return named and old.may_be(new) and loose_text(old.definition) == loose_text(new.definition)
