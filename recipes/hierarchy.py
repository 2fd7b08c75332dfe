"""The hierarchy model on the trained encoders: the lexicon's index, the rankers and the judge.

`python -m recipes.hierarchy` fits `discover`, and with `--rankers` `build` and `attach`, to the bundled encoders.
"""

import argparse
import gc
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lexarbor import base
from lexarbor.base import Base
from lexarbor.hierarchy.format1 import OLD_ENCODERS
from lexarbor.hierarchy.loading import scorer_type
from lexarbor.hierarchy.model import ROUNDS, NeuralScorer
from lexarbor.hierarchy.networks import RELATIONS, Arrays
from lexarbor.hierarchy.training.adapting import save_networks
from lexarbor.hierarchy.training.judging import fit_judge
from lexarbor.hierarchy.training.rankers import fit_attach, fit_rounds
from lexarbor.models import WEIGHTS, read_config, write_config
from recipes import discovery
from recipes.exercises import Exercises
from recipes.material import Material
from recipes.readings import Readings

EPOCHS, RATE = 4, 3e-3
ATTACH_DRAWS = 2
"""Each time, other leaves are taken off a list."""
JUDGE_EPOCHS, JUDGE_RATE = 3, 3e-3
CALIBRATION_SLOPE, CALIBRATION_SHIFT = 0.7, -0.3
"""Of an edge's logit, tuned on `taxonomies/dev`: published taxonomies are less predictable than the drawn lists."""


def calibrate(ranker: Arrays) -> None:
    parent = RELATIONS.index("parent")
    for name in ("relations", "relations_odds", "relations_bias"):
        ranker[name][..., parent] *= CALIBRATION_SLOPE
    ranker["relations_bias"][parent] += CALIBRATION_SHIFT


@dataclass
class Hierarchy:
    """`folder` is a hierarchy model in the making, which has the encoders' heads and the roles.

    What the encoders read is kept in the folder `readings`.
    """

    material: Material
    folder: Path
    readings: Path

    @cached_property
    def _memory(self) -> Readings:
        return Readings(self.readings)

    def scorer(self, lexicon: Base | None = None) -> NeuralScorer:
        """With the networks that have been written so far."""
        config = read_config(self.folder)
        return scorer_type(config)(self.folder, config, lexicon=lexicon).remembering(self._memory)

    @cached_property
    def exercises(self) -> Exercises:
        config = read_config(self.folder)
        is_old = config["format"] == 1 or config.get(OLD_ENCODERS)
        return Exercises(self.material, config.get("languages", ["en", "zh"]), knows_ontologies=not is_old)

    @cached_property
    def questions(self) -> list[discovery.Question]:
        return list(discovery.Discovering(self.exercises, base.load(), np.random.default_rng(0)).questions())

    def write_index(self, terms: Path) -> None:
        """`terms` has the teacher's vectors."""
        with np.load(terms) as file:
            taught = dict(zip(file["ids"].tolist(), file["vectors"], strict=True))
        discovery.write_vectors(self.scorer(), base.load(), taught)

    def fit_rankers(self, scorer: NeuralScorer) -> None:
        for name in (*ROUNDS, "attach"):
            scorer.weights.pop(name, None)
        scorer.old_rankers = False
        lists, rng = self.exercises.lists, np.random.default_rng(0)
        terms = {(term, term.language): term for one in lists for term in one.terms}
        scorer.vectors(list(terms.values()))  # in large batches
        fit_rounds(scorer, lists, EPOCHS, RATE, rng)
        calibrate(scorer.weights[ROUNDS[-1]])
        fit_attach(scorer, lists * ATTACH_DRAWS, EPOCHS, RATE, rng)

    def fit_judge(self, scorer: NeuralScorer) -> None:
        fit_judge(scorer, self.exercises.pairs, JUDGE_EPOCHS, JUDGE_RATE, np.random.default_rng(0))

    def fit_discovery(self, scorer: NeuralScorer) -> None:
        """Only this ranker learns with the lexicon at hand."""
        discovery.fit(knowing := self.scorer(base.load()), self.questions, np.random.default_rng(0))
        scorer.weights["discover"] = knowing.weights["discover"]

    def write_networks(self, path: Path) -> None:
        """Into the model and then to `path`."""
        scorer = self.scorer()
        scorer.weights = {"roles": scorer.weights["roles"]}
        for fit in (self.fit_rankers, self.fit_judge, self.fit_discovery):
            fit(scorer)
        save_networks(scorer, self.folder)
        shutil.copyfile(self.folder / "heads.npz", path)


def refit(material: Material, work: Path, rankers: bool) -> None:
    """The judge stays. The tables of words are left out meanwhile, since they hold the words that are to be new."""
    bundled, folder = WEIGHTS / "hierarchy", work / "hierarchy"
    shutil.copytree(bundled, folder, ignore=shutil.ignore_patterns("??.*npz"), dirs_exist_ok=True)
    if rankers:
        write_config(folder, "hierarchy", {"method": "neural", OLD_ENCODERS: True, "languages": ["en", "zh"]})
    scorer = (stages := Hierarchy(material, folder, work / "readings")).scorer()
    if rankers:
        stages.fit_rankers(scorer)
    discovery.write_vectors(scorer, base.load(), {})
    stages.fit_discovery(scorer)
    save_networks(scorer, folder)
    for table in bundled.glob("??.npz" if rankers else "??.*npz"):
        shutil.copy(table, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m recipes.hierarchy", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("checkpoint/refit"), help="its `hierarchy/` is the model")
    parser.add_argument("--data", type=Path, help="the folder of datasets (default: LEXARBOR_DATA)")
    parser.add_argument("--rankers", action="store_true", help="new rankers too, and no table of guesses")
    options = parser.parse_args()
    gc.disable()  # millions of small objects are kept to the end
    refit(Material(options.data), options.work, options.rankers)
