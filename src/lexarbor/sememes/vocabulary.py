"""The labels, roles and root paths that a model can name, and their numbers."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lexarbor.sememes.sequence import BACK
from lexarbor.sememes.tree import Tree, is_sememe
from lexarbor.text import Language, simplified

BACK_ID, START_ID, NEW_SEMEME_ID, NEW_CONSTANT_ID = range(4)
SPECIAL = [BACK, "<START>", "<sememe>", '"<constant>"']
"""The last two stand in for fixed nodes that the model has never seen."""


def label_name(label: str, language: Language) -> str:
    """`PlaceSect|地方` as `place sect`, or as its Chinese half."""
    english, _, chinese = label.strip('"').partition("|")
    return chinese if language == "zh" and chinese else re.sub("(?<=[a-z])(?=[A-Z])", " ", english).lower()


@dataclass(frozen=True)
class Vocabulary:
    labels: list[str] = field(default_factory=SPECIAL.copy)
    roles: list[str] = field(default_factory=lambda: [""])
    paths: list[str] = field(default_factory=list)
    """Each is its labels' numbers, joined by spaces."""

    def extended(self, trees: Iterable[Tree]) -> "Vocabulary":
        """With what is new in `trees` added at the end, so that old numbers hold."""
        trees = list(trees)
        nodes = [node for tree in trees for node in tree.nodes()]
        labels = list(dict.fromkeys(self.labels + sorted({node.head for node in nodes})))
        roles = list(dict.fromkeys(self.roles + sorted({node.role or "" for node in nodes})))
        number = {label: str(i) for i, label in enumerate(labels)}
        counts = Counter(path for tree in trees for path in tree.paths())
        common = [" ".join(map(number.__getitem__, path)) for path, n in counts.items() if n > 1 or len(path) == 1]
        return Vocabulary(labels, roles, list(dict.fromkeys(self.paths + sorted(common))))

    @cached_property
    def label_ids(self) -> dict[str, int]:
        return {label: i for i, label in enumerate(self.labels)}

    @cached_property
    def path_ids(self) -> dict[tuple[str, ...], int]:
        return {tuple(self.labels[int(n)] for n in path.split()): i for i, path in enumerate(self.paths)}

    @cached_property
    def root_paths(self) -> np.ndarray:
        return np.array([i for i, path in enumerate(self.paths) if " " not in path], dtype=np.int64)

    @cached_property
    def childless(self) -> np.ndarray:
        """True for constants and placeholders."""
        return np.array([not is_sememe(label) for label in self.labels])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for label in self.labels[len(SPECIAL) :]:
            quote = '"' * label.startswith('"')
            for name in {label, *(f"{quote}{half}{quote}" for half in label.strip('"').split("|"))}:
                names.setdefault(name.lower(), []).append(label)
        return names

    def meant_by(self, name: str) -> list[str]:
        """The labels that a person may mean by a label or one half of it, in any case and script."""
        if name in self.label_ids:
            return [name]
        found = self._by_name.get(simplified(name).lower(), [])
        return [label for label in found if name.strip('"') in label.strip('"').split("|")] or found

    @cached_property
    def by_word(self) -> dict[str, list[int]]:
        """Sememes' numbers by their names as words."""
        words: dict[str, list[int]] = {}
        for label in filter(is_sememe, self.labels[len(SPECIAL) :]):
            for name in {label_name(label, "en"), label_name(label, "zh")}:
                words.setdefault(name, []).append(self.label_ids[label])
        return words

    def label_id(self, label: str) -> int:
        return self.label_ids.get(label, NEW_SEMEME_ID if is_sememe(label) else NEW_CONSTANT_ID)
