"""One lexicon: grow it, query it, review it, import and export it.

>>> from lexarbor.lexicon import Lexicon, grow
>>> with Lexicon("school.db", create=True) as lexicon:
...     grow(lexicon, "glossary.csv")
...     lexicon.lookup("teachers")
"""

from lexarbor.lexicon.adding import add_entry
from lexarbor.lexicon.core import Lexicon, Neighbour, origin_of
from lexarbor.lexicon.exporting import export_lexicon
from lexarbor.lexicon.growing import grow
from lexarbor.lexicon.importing import import_file
from lexarbor.lexicon.pairs import similarity_file
from lexarbor.lexicon.relations import hownet_relations
from lexarbor.lexicon.report import Difference, Outcome
from lexarbor.lexicon.review import ConflictError
from lexarbor.lexicon.sense import Sense
from lexarbor.lexicon.store import Change, NotFoundError, Run, StorageError

__all__ = [
    "Change",
    "ConflictError",
    "Difference",
    "Lexicon",
    "Neighbour",
    "NotFoundError",
    "Outcome",
    "Run",
    "Sense",
    "StorageError",
    "add_entry",
    "export_lexicon",
    "grow",
    "hownet_relations",
    "import_file",
    "origin_of",
    "similarity_file",
]
