"""Grow lexical knowledge bases: sememe trees, is-a hierarchies and word senses.

>>> import lexarbor
>>> lexarbor.predict("a person who teaches at a school").tree.head
'human|人'
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexarbor.errors import DataError, LexarborError, UsageError

if TYPE_CHECKING:
    from lexarbor import hierarchy, sememes, senses
    from lexarbor.lexicon import Lexicon, grow
    from lexarbor.sememes import Tree, predict

__version__ = "0.1.0"
__all__ = [
    "DataError",
    "LexarborError",
    "Lexicon",
    "Tree",
    "UsageError",
    "grow",
    "hierarchy",
    "predict",
    "sememes",
    "senses",
]

_HOMES = {"Lexicon": "lexicon", "grow": "lexicon", "Tree": "sememes", "predict": "sememes"}

# These libraries report their use to their makers by default, and read the switch once, as they load.
os.environ.update({name: os.environ.get(name) or "1" for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")})


def __getattr__(name: str) -> Any:
    """Each part loads on first use, so that `import lexarbor` costs nothing."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_HOMES.get(name, name)}")
    return getattr(module, name) if name in _HOMES else module
