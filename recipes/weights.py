"""The trained parts, laid out as the package's `weights/` is."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lexarbor.hierarchy.word_tables import read_arrays
from lexarbor.models import read_config, write_config
from lexarbor.reading.encoders import encoder_files
from lexarbor.reading.routing import Routing
from lexarbor.sememes.training.train import NETWORK_FILES

SEMEME_MODEL = "lexarbor-sememes-2"


def install_encoders(weights: Path, models: Sequence[Path]) -> None:
    """Each trained model's encoder, with its trees' and terms' layers. The first model's roles serve them all."""
    languages: dict[str, list[str]] = {"languages": [], "multilingual": []}
    for model in models:
        config = read_config(model)
        (name,) = Routing.of(config).encoders
        _copy(encoder_files(model / name), weights / "encoders" / name)
        _copy([model / name / file for file in NETWORK_FILES], weights / "sememes" / name)
        _copy([model / f"{name}.onnx"], weights / "hierarchy")
        languages = {key: sorted([*codes, *config.get(key, ())]) for key, codes in languages.items()}
    shared = {"shared_encoders": True, **languages}
    write_config(weights / "sememes", "sememes", {"name": SEMEME_MODEL, "method": "lexarbor", **shared})
    write_config(weights / "hierarchy", "hierarchy", {"method": "neural", **shared})
    roles = {f"roles.{name}": array for name, array in read_arrays(models[0] / "roles.npz").items()}
    np.savez(weights / "hierarchy" / "heads.npz", **roles)  # type: ignore[arg-type]


def _copy(files: Sequence[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in files:
        shutil.copyfile(path, folder / path.name)
