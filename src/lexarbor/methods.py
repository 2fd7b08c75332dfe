"""The code of each published method, by the name that options and model folders give it.

The three parts take these names from their users, and import nothing from `papers`: they look the name up here.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from lexarbor.errors import DataError

_OPENERS = {
    "nstg": "lexarbor.papers.ye.nstg:NeighbourPredictor",
    "projection": "lexarbor.papers.fu.projection:Projection.load",
}
_STEPS = {
    "decoders": "lexarbor.papers.ye.decoders:DECODERS",
    "spse": "lexarbor.papers.ye.spse:spse_vectors",
    "nstg": "lexarbor.papers.ye.nstg_training:write_nstg",
    "analyze": "lexarbor.papers.ye.report:analyze",
    "affinity": "lexarbor.papers.guo.induction:induce",
    "rnnlm": "lexarbor.papers.guo.rnnlm:fit_vectors",
    "greedy": "lexarbor.papers.guo.rnnlm:tag_greedily",
    "beam": "lexarbor.papers.guo.rnnlm:tag_with_beam",
    "prototypes": "lexarbor.papers.guo.prototypes:prototypes",
}


def open_model(method: object, folder: Path, *arguments: Any) -> Any:
    if not (opener := _OPENERS.get(str(method))):
        raise DataError(f"{folder}: its method, {method!r}, is not one that this lexarbor knows")
    return resolve_name(opener)(folder, *arguments)


def published_step(name: str) -> Any:
    """What takes the place of one step of a part's default method."""
    return resolve_name(_STEPS[name])
