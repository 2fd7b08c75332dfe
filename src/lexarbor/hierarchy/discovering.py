"""What is this a kind of?"""

from collections.abc import Iterable

from lexarbor.errors import DataError
from lexarbor.hierarchy.languages import in_language
from lexarbor.hierarchy.loading import as_scorer
from lexarbor.hierarchy.protocol import Discovery, PairScorer
from lexarbor.hierarchy.terms import Term, around_errors, as_term, in_place, spelling


def discover(terms: Iterable[Term | str], *, language: str = "", scorer: PairScorer | None = None) -> list[Discovery]:
    """Each term's hypernyms, from the bundled lexicon and from its own wording.

    `language` is that of the terms which name none, and by default is found from all of them together. A term gets a
    `DataError` in its place if the model cannot read its language, or if it is no text.

    >>> discover([Term("kelpie", "an Australian sheepdog with pointed ears")])[0].path[-1]
    'entity'
    """

    def found(given: list[Term]) -> list[Discovery | DataError]:
        model = as_scorer(scorer)
        return around_errors(model.identify(in_language(given, language)), lambda x: model.discover(x) if x else [])

    return in_place([terms] if isinstance(terms, str | Term) else terms, _term, found)


def _term(given: Term | str) -> Term:
    if not spelling((term := as_term(given)).name):
        raise DataError("the term is empty")
    return term
