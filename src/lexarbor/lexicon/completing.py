"""Entries for the classes that a lexicon's hierarchies lack."""

from collections.abc import Iterator
from dataclasses import replace

from lexarbor import hierarchy
from lexarbor.hierarchy.protocol import Scorer
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.drafting import term_of
from lexarbor.lexicon.forms import folded
from lexarbor.lexicon.placing import hierarchies, is_free
from lexarbor.lexicon.sense import PROPOSED, Sense, content_id

LEAST_SCORE, FEWEST_FREE = 0.25, 2
"""A class is added if it scores so much, and so many of its children are a model's to move."""


def missing_entries(lexicon: Lexicon, scorer: Scorer) -> Iterator[Sense]:
    """A class that a person has rejected is not proposed again."""
    for group in hierarchies(lexicon):
        free, model = {sense.id for sense in group if is_free(sense)}, group[0]
        for found in hierarchy.missing(map(term_of, group), scorer=scorer) if free else ():
            term, movable = found.term, sum(child.id in free or not child.id for child in found.children)
            had = any(sense.group == model.group for sense in lexicon.spelled(folded(term.name)))
            if found.score >= LEAST_SCORE and movable >= FEWEST_FREE and not had:
                extra = {PROPOSED: True} | ({"group": model.group} if model.group else {})
                pos = next((sense.pos for sense in group if sense.pos), "")
                new = Sense(
                    "", (term.name,), pos, term.definition, extra=extra, language=term.language, text_by="model"
                )
                if (id := content_id(new)) not in lexicon:
                    yield replace(new, id=id)
