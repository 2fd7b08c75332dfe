"""Run the stages in order. One whose file is in the work folder is done, and a training resumes where it stopped."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

from recipes.english import DRAFT_SHARE, English
from recipes.hierarchy import Hierarchy
from recipes.labelling import write_labels
from recipes.material import Material
from recipes.meanings import write_meanings
from recipes.multilingual import Multilingual
from recipes.vector_tables import VectorTable
from recipes.weights import install_encoders

log = logging.getLogger("recipes")


def stages(work: Path, material: Material) -> dict[str, Callable[[Path], object]]:
    """The file that each stage makes, and how."""
    draft, labels, weights = work / "draft.safetensors", work / "labels.jsonl", work / "weights"

    def table(name: str) -> VectorTable:
        return VectorTable(work / f"{name}.npz")

    def english() -> English:
        return English(material, table("meanings"))

    def multilingual() -> Multilingual:
        return Multilingual(material, work / "english", labels)

    def hierarchy(*models: str) -> Hierarchy:
        install_encoders(weights, [work / name for name in models])
        return Hierarchy(material, weights / "hierarchy")

    both = "english", "multilingual"
    return {
        "meanings.npz": lambda path: write_meanings(path, material.data),
        draft.name: lambda path: english().train_draft(path),
        "labeller": lambda path: english().loaded(draft).write(path),
        labels.name: lambda path: write_labels(path, work / "labeller", material),
        "english.safetensors": lambda path: english().loaded(draft).train_final(path, labels),
        "english": lambda path: english().loaded(work / "english.safetensors").blended(draft, DRAFT_SHARE).write(path),
        "weights/hierarchy/en.npz": lambda path: hierarchy("english").write_english_table(path),
        "terms.npz": lambda path: hierarchy("english").write_term_vectors(path),
        "multilingual.safetensors": lambda path: multilingual().fit(path, table("meanings"), table("terms")),
        "multilingual": lambda path: multilingual().loaded(work / "multilingual.safetensors").write(path),
        "weights/hierarchy/zh.npz": lambda path: hierarchy(*both).write_chinese_table(path, table("terms")),
        "heads.npz": lambda path: hierarchy(*both).write_networks(path),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m recipes", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("checkpoint/recipes"), help="where the stages' files go")
    parser.add_argument("--data", type=Path, help="the folder of datasets (default: LEXARBOR_DATA)")
    parser.add_argument("--until", metavar="FILE", help="stop after the stage that makes this file")
    options = parser.parse_args()
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    for name in ("recipes", "lexarbor"):
        logging.getLogger(name).setLevel(logging.INFO)
    for name, make in stages(options.work, Material(options.data)).items():
        if not (path := options.work / name).exists():
            log.info("making %s", path)
            make(path)
        if name == options.until:
            break


if __name__ == "__main__":
    main()
