"""The bundled lexicon's data, read-only: WordNet 3.0 and CC-CEDICT, with a model's tree for each sense.

>>> from lexarbor import base
>>> lexicon = base.load()
>>> lexicon.id(lexicon.lookup("dogs")[0].row)
'02084071-n'
"""

from functools import cache

from lexarbor.base.senses import Base, WordSense
from lexarbor.models import WEIGHTS

__all__ = ["LANGUAGES", "Base", "WordSense", "load"]

LANGUAGES = ("en", "zh")


@cache
def load() -> Base:
    return Base(WEIGHTS / "lexicon")
