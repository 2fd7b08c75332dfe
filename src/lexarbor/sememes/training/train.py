"""`sememes train`: from a recipe to a model folder."""

import hashlib
import logging
import shlex
import shutil
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path

from lexarbor.errors import UsageError, require
from lexarbor.methods import published_step
from lexarbor.model_output import check_model_output, model_output, work_folder
from lexarbor.models import write_config
from lexarbor.reading.encoders import encoder_files, encoders_of
from lexarbor.reading.routing import Routing
from lexarbor.records import StrPath
from lexarbor.sememes.api import KIND, open_model
from lexarbor.sememes.training.recipe import FROM_SCRATCH, Corpus, Recipe, gather
from lexarbor.text import MULTILINGUAL

log = logging.getLogger(__name__)

NETWORK_FILES = ("reader.onnx", "decoder.onnx", "network.json", "labels.npy")


def train(
    output: StrPath,
    recipe: Recipe | None = None,
    *,
    float_output: StrPath | None = None,
    encoding: str | None = None,
    data: Path | None = None,
) -> None:
    """Train a model and write its folder, with int8 weights; `float_output` gets a float32 copy.

    Checkpoints go to `OUTPUT.checkpoint` until the model is written, and the same call resumes from them.
    """
    recipe = recipe or Recipe()
    targets = {int8: path for int8, path in ((True, output), (False, float_output)) if path}
    if float_output and Path(float_output).resolve() == Path(output).resolve():
        raise UsageError("--float-output needs a folder of its own")
    inputs = [recipe.input, recipe.valid, recipe.silver, None if recipe.start == "bundled" else recipe.start]
    for path in targets.values():
        check_model_output(path, KIND, inputs)
    checkpoints = work_folder(output, "checkpoint")
    require("train", "torch", "transformers", "accelerate", "onnx", "safetensors")
    parent, inherited = open_model(None if recipe.start == "bundled" else recipe.start) if recipe.start else (None, {})
    before = Routing.of({"languages": []} | inherited)
    corpora = gather(recipe, encoding, data, Routing(FROM_SCRATCH.by_language | before.by_language))
    from accelerate import PartialState

    from lexarbor.sememes.training.language import Parent, Trainee
    from lexarbor.sememes.training.settings import decoder_shape

    decoder_shape(recipe.method, recipe.size)
    method = inherited.get("method", recipe.method)
    if parent and (method == "nstg" or recipe.method not in ("lexarbor", method) or recipe.size != "small"):
        raise UsageError("--from keeps its model's method and size, and an NSTG model has nothing to train")
    if recipe.steps == 0 and not parent:
        raise UsageError("--steps 0 only calibrates a model again: name it with --from")
    if method == "nstg" and len(corpora) > 1:
        raise UsageError("an NSTG model has one language: choose it with --language")
    with ExitStack() as stack:
        folders = {
            int8: stack.enter_context(model_output(path, KIND, [*inputs, parent]))
            for int8, path in targets.items()
            if PartialState().is_main_process
        }
        config = {"name": Path(output).resolve().name, "method": method}
        history = inherited.get("history", [])
        for corpus in corpora:
            if method == "nstg":
                for int8, folder in folders.items():
                    config |= published_step(method)(folder, corpus, recipe, int8)
                history.append(_entry(recipe, corpus, {}))
                continue
            minutes = recipe.minutes and recipe.minutes / len(corpora)
            trainee = Trainee(corpus, replace(recipe, minutes=minutes), Parent(parent, inherited) if parent else None)
            curve = trainee.fit(_checkpoint(checkpoints, recipe, corpus))
            trainee.save({int8: folder / corpus.language for int8, folder in folders.items()})
            history.append(_entry(recipe, corpus, curve[-1] if curve else {}))
        trained = {corpus.language for corpus in corpora}
        config |= {"languages": sorted({*before.by_language, *trained} - {MULTILINGUAL}), "history": history}
        config |= {"multilingual": inherited.get("multilingual", [])}
        for folder in folders.values():
            if parent:
                for name in set(before.encoders) - trained:
                    _copy_network(parent / name, encoders_of(parent, inherited) / name, folder / name)
            write_config(folder, KIND, config)
            (folder / "README.md").write_text(_card(Path(output).resolve().name, history), encoding="utf-8")
    if folders:
        for corpus in corpora:
            _checkpoint(checkpoints, recipe, corpus).unlink(missing_ok=True)
        with suppress(OSError):  # another recipe's checkpoint may be there
            checkpoints.rmdir()
        log.info("wrote %s", output)


def _copy_network(source: Path, encoder: Path, folder: Path) -> None:
    folder.mkdir()
    for path in (*encoder_files(encoder), *(source / name for name in NETWORK_FILES)):
        shutil.copyfile(path, folder / path.name)


def _checkpoint(folder: Path, recipe: Recipe, corpus: Corpus) -> Path:
    """Named for the recipe and the data, so that a changed command never resumes from another's state."""
    return folder / f"{hashlib.sha256(repr((recipe, corpus.samples)).encode()).hexdigest()[:16]}.safetensors"


def _entry(recipe: Recipe, corpus: Corpus, last: dict[str, float]) -> dict[str, object]:
    words = ["lexarbor", "sememes", "train", "--output", "MODEL"]
    for name, value in asdict(recipe).items():
        if value != getattr(Recipe, name):
            shown = Path(str(value)).name if name != "encoder" or Path(value).exists() else value
            words += [f"--{name.replace('start', 'from')}", *[str(shown)] * (value is not True)]
    result = ", ".join(f"{name} {value:.4g}" for name, value in last.items())
    return {"language": corpus.language, "command": shlex.join(words), "data": corpus.sources, "result": result}


def _card(name: str, history: list[dict[str, str]]) -> str:
    stages = "\n".join(
        f"{number}. `{stage['command']}`\n   - Language: {stage['language']}.\n   - Data: {stage['data']}\n"
        + f"   - At the end: {stage['result']}.\n" * bool(stage["result"])
        for number, stage in enumerate(history, 1)
    )
    return (
        f"# {name}\n\nA lexarbor model that turns a definition into a HowNet sememe tree: "
        f"`lexarbor sememes predict --model {name} DEFINITION`.\n\n## Training\n\n{stages}\n"
        "## Terms and limits\n\nThe weights carry the terms of the data above and of the pretrained encoder. "
        "The trees are drafts for a person to check. `lexarbor sememes evaluate --model` gives the scores.\n"
    )
