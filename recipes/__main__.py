"""Run the stages in order. One whose file is in the work folder is done, and a training resumes where it stopped."""

import argparse
import gc
import logging
import multiprocessing
import os
from collections.abc import Callable
from pathlib import Path

from recipes.budgets import BUDGETS
from recipes.english import English
from recipes.hierarchy import Hierarchy
from recipes.joint import Lessons
from recipes.lexicon_stages import lexicon_stages
from recipes.machine_translation import write_translations
from recipes.material import Material
from recipes.meanings import write_meanings
from recipes.multilingual import Multilingual
from recipes.switching import write_piece_translations
from recipes.teachers import Teacher
from recipes.vector_tables import VectorTable
from recipes.vocabulary import read_encoder, write_encoder
from recipes.weights import install_encoders

log = logging.getLogger("recipes")

Stages = dict[str, Callable[[Path], object]]
"""The file that each stage makes, and how."""


def encoder_stages(work: Path, material: Material) -> Stages:
    lessons, coded, known, choosers = Lessons(work), work / "pretrained", work / "known.npz", work / "choosers.json"

    def teacher(job: str) -> Teacher:
        return Teacher(material).loaded(work / f"{job}.safetensors")

    return {
        "meanings.npz": lambda path: write_meanings(path, material.data, material.budget.teacher),
        "trees.safetensors": lambda path: Teacher(material).train_trees(path),
        known.name: lambda path: teacher("trees").write_known(path),
        choosers.name: lambda path: teacher("trees").write_choosers(path, VectorTable(known)),
        "labels.jsonl": lambda path: teacher("trees").write_labels(path, VectorTable(known), choosers),
        "classes.npz": lambda path: teacher("trees").write_classes(path),
        "parents.safetensors": lambda path: Teacher(material).train_parents(path, lessons.meanings),
        "terms.npz": lambda path: teacher("parents").write_terms(path),
        "translations.jsonl": lambda path: material.budget.translates and write_translations(path, material),
        coded.name: lambda path: write_encoder(path, material),
        "pieces.json": lambda path: write_piece_translations(path, material, *read_encoder(coded)),
        "english.safetensors": lambda path: English(material).fit(path, lessons),
        "english": lambda path: English(material).loaded(work / "english.safetensors").write(path),
        "multilingual.safetensors": lambda path: Multilingual(material, coded).fit(path, lessons),
        "multilingual": lambda path: (
            Multilingual(material, coded).loaded(work / "multilingual.safetensors").write(path)
        ),
    }


def stages(work: Path, material: Material) -> Stages:
    weights = work / "weights"

    def hierarchy(*models: str) -> Hierarchy:
        install_encoders(weights, [work / name for name in models])
        return Hierarchy(material, weights / "hierarchy", work / "readings")

    both = "english", "multilingual"
    return encoder_stages(work, material) | {
        "weights/hierarchy/synsets.npz": lambda path: hierarchy(*both).write_index(work / "terms.npz"),
        "heads.npz": lambda path: hierarchy(*both).write_networks(path),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m recipes", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("checkpoint/recipes"), help="where the stages' files go")
    parser.add_argument("--data", type=Path, help="the folder of datasets (default: LEXARBOR_DATA)")
    parser.add_argument("--budget", choices=BUDGETS, default="cpu", help="the size of the teachers and trainings")
    parser.add_argument("--until", metavar="FILE", help="stop after the stage that makes this file")
    parser.add_argument("--lexicon", action="store_true", help="make the bundled lexicon, not the encoders")
    options = parser.parse_args()
    os.environ["PYTORCH_NVML_BASED_CUDA_CHECK"] = "1"  # asking whether there is a GPU must not spoil a later fork
    gc.disable()  # a stage keeps millions of small objects to its end
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    for name in ("recipes", "lexarbor"):
        logging.getLogger(name).setLevel(logging.INFO)
    material = Material(options.data, BUDGETS[options.budget])
    for name, make in (lexicon_stages if options.lexicon else stages)(options.work, material).items():
        if not (path := options.work / name).exists():
            log.info("making %s", path)
            # A process of its own, since one that has used a GPU can fork no other that does.
            (process := multiprocessing.get_context("fork").Process(target=make, args=[path])).start()
            process.join()
            if process.exitcode:
                raise SystemExit(f"{path} was not made")
        if name == options.until:
            break


if __name__ == "__main__":
    main()
