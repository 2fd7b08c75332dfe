"""What can be chosen in training."""

from dataclasses import dataclass
from typing import Literal, get_args

from lexarbor.errors import UsageError

Clustering = Literal["average", "affinity"]
Vectors = Literal["blend", "skipgram", "rnnlm"]
Tagger = Literal["context", "greedy", "beam"]
TableName = Literal["senses", "single", "prototypes"]
Features = Literal["none", "single", "senses"]


@dataclass(frozen=True)
class Options:
    clustering: Clustering = "average"
    vectors: Vectors = "blend"
    prototypes: int = 0
    """Also train the multi-prototype baseline, with this many vectors a word."""
    threshold: float = 0.01
    """The least probability of a translation that is kept."""
    min_count: int = 2
    dimensions: int | None = None
    """Of skip-gram (100) or language-model (50) vectors."""
    epochs: int | None = None
    """Of skip-gram or the language model: from 2 to 10 by default, more for less text."""
    tokenized: bool = False
    """Split at spaces only, whatever the text looks like."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.clustering not in get_args(Clustering) or self.vectors not in get_args(Vectors):
            raise UsageError(f"clustering is one of {get_args(Clustering)}, and vectors one of {get_args(Vectors)}")
        if self.vectors == "blend" and (self.dimensions or self.epochs):
            raise UsageError("--dimensions and --epochs go with --vectors skipgram or rnnlm")
        if self.seed < 0:
            raise UsageError("--seed cannot be negative")
