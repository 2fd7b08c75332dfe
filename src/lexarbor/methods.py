"""The code that opens a model folder of each published method.

A part's `load` opens these folders too, and imports nothing from `papers`: it looks the folder's method up here.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lexarbor.errors import DataError

_OPENERS = {
    "projection": "lexarbor.papers.fu.projection:Projection.load",
}


def open_model(method: object, folder: Path, *arguments: Any) -> Any:
    if not (opener := _OPENERS.get(str(method))):
        raise DataError(f"{folder}: its method, {method!r}, is not one that this lexarbor knows")
    return resolve_name(opener)(folder, *arguments)
