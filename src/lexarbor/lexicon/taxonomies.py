"""A vocabulary's file or a lexicon as a taxonomy to attach terms to."""

from collections import defaultdict
from pathlib import Path

from lexarbor.errors import DataError
from lexarbor.hierarchy import Term
from lexarbor.hierarchy.tables import Edges
from lexarbor.lexicon.core import Lexicon
from lexarbor.lexicon.drafting import term_of
from lexarbor.lexicon.formats import is_vocabulary
from lexarbor.lexicon.importing import import_file
from lexarbor.records import StrPath
from lexarbor.records.outputs import is_database


def read_taxonomy(path: StrPath, language: str = "") -> dict[str, Edges] | None:
    """The taxonomy of each group, without rejected and deprecated entries. None if the file is of another kind."""
    stored = is_database(Path(path))
    if not (stored or is_vocabulary(path)):
        return None
    with Lexicon(path if stored else None, scratch=True) as lexicon:
        if not stored:
            import_file(lexicon, path, language=language)
        senses = [sense for sense in lexicon if sense.is_candidate]
    if not senses:
        raise DataError(f"{path}: has no terms")
    terms = {
        sense.id: (sense.group, Term(sense.name, sense.definition, sense.id, term_of(sense).language))
        for sense in senses
    }
    groups: dict[str, Edges] = defaultdict(lambda: Edges([], []))
    for sense in senses:
        group, term = terms[sense.id]
        parents = [terms[id][1] for id in sense.parents if id in terms and terms[id][0] == group]
        groups[group].edges.extend((term, parent) for parent in parents)
        groups[group].alone.extend([term] * (not parents))
    return dict(groups)
