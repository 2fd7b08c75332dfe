"""Run the stages in order. One whose file is in the work folder is done, and a training resumes where it stopped."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

from recipes.english import English
from recipes.labelling import write_labels
from recipes.material import Material
from recipes.meanings import Meanings, write_meanings

log = logging.getLogger("recipes")


def stages(work: Path, material: Material) -> dict[str, Callable[[Path], None]]:
    """The file that each stage makes, and how."""

    def english() -> English:
        return English(material, Meanings(work / "meanings.npz"))

    draft, labels = work / "draft.safetensors", work / "labels.jsonl"
    return {
        "meanings.npz": lambda path: write_meanings(path, material.data),
        draft.name: lambda path: english().train_draft(path),
        "labeller": lambda path: english().loaded(draft).write(path),
        labels.name: lambda path: write_labels(path, work / "labeller", material),
        "english.safetensors": lambda path: english().loaded(draft).train_final(path, labels),
        "english": lambda path: english().loaded(work / "english.safetensors").write(path),
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m recipes", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("checkpoint/recipes"), help="where the stages' files go")
    parser.add_argument("--data", type=Path, help="the folder of datasets (default: LEXARBOR_DATA)")
    options = parser.parse_args()
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    for name in ("recipes", "lexarbor"):
        logging.getLogger(name).setLevel(logging.INFO)
    for name, make in stages(options.work, Material(options.data)).items():
        if not (path := options.work / name).exists():
            log.info("making %s", path)
            make(path)


if __name__ == "__main__":
    main()
