"""Is-a hierarchies: score pairs, discover hypernyms, build from a list, find what it lacks, attach new terms."""

from lexarbor.hierarchy.attaching import Placement, Taxonomy, attach
from lexarbor.hierarchy.building import Hierarchy, build
from lexarbor.hierarchy.completing import MissingClass, missing
from lexarbor.hierarchy.discovering import discover
from lexarbor.hierarchy.loading import load
from lexarbor.hierarchy.protocol import Discovery, PairScorer
from lexarbor.hierarchy.scoring import score
from lexarbor.hierarchy.terms import Edge, Term
from lexarbor.hierarchy.thesaurus import Thesaurus, read_thesaurus

__all__ = [
    "Discovery",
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
    "discover",
    "load",
    "missing",
    "read_thesaurus",
    "score",
]
