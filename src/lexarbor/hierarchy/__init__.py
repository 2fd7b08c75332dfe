"""Is-a hierarchies: score pairs of terms, build a hierarchy from a list, find what it lacks, attach new terms."""

from lexarbor.hierarchy.attaching import Placement, Taxonomy, attach
from lexarbor.hierarchy.building import Hierarchy, build
from lexarbor.hierarchy.completing import MissingClass, missing
from lexarbor.hierarchy.loading import load
from lexarbor.hierarchy.protocol import PairScorer
from lexarbor.hierarchy.scoring import score
from lexarbor.hierarchy.terms import Edge, Term
from lexarbor.hierarchy.thesaurus import Thesaurus, read_thesaurus

__all__ = [
    "Edge",
    "Hierarchy",
    "MissingClass",
    "PairScorer",
    "Placement",
    "Taxonomy",
    "Term",
    "Thesaurus",
    "attach",
    "build",
    "load",
    "missing",
    "read_thesaurus",
    "score",
]
