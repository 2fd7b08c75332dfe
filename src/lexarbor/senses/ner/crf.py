"""Training, saving and running the CRF."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lexarbor.errors import DataError, require
from lexarbor.model_output import model_output
from lexarbor.models import read_config, write_config
from lexarbor.records import Result, StrPath, Summary, process_rows
from lexarbor.senses.jobs import text_of
from lexarbor.senses.model import SenseModel, load
from lexarbor.senses.ner.data import Sentence, spans
from lexarbor.senses.ner.features import AffixWords, cluster_codes, dense_codes, token_features
from lexarbor.senses.options import Features, Tagger
from lexarbor.senses.progress import Progress, no_progress
from lexarbor.text import has_han

KIND = "senses ner"
PENALTIES = {"c1": 0.05, "c2": 0.02}
"""L1 and L2."""


@dataclass(frozen=True)
class Settings:
    features: Features = "senses"
    tagger: Tagger = "context"
    dense: bool = False
    """Give the CRF the vectors' coordinates and not their clusters. About ten times slower."""
    iterations: int = 60
    seed: int = 0


class Entities(NamedTuple):
    tokens: list[str]
    labels: list[str]
    entities: list[dict[str, Any]]
    """`type`, `text`, and the token positions `start` and `end`."""


def _sequences(
    lines: Sequence[Sequence[str]], model: SenseModel, settings: Settings, codes: np.ndarray, affixes: AffixWords
) -> Iterator[list[list[str] | dict[str, float]]]:
    if settings.features == "senses":
        rows = model.rows(lines, settings.tagger)
    else:
        rows = np.array([model.number(token) for line in lines for token in line], dtype=np.int64)
    ends = np.array([affixes(token) for line in lines for token in line], dtype=int)
    ends = np.where(ends >= 0, model.table("senses" if settings.features == "senses" else "single").starts[ends], -1)
    rows, end = np.column_stack([rows, ends.reshape(-1, 2)]), 0
    for line in lines:
        start, end = end, end + len(line)
        yield list(token_features(line, None if settings.features == "none" else codes[rows[start:end]]))


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def train(
    model: SenseModel,
    sentences: Sequence[Sentence],
    output: StrPath,
    settings: Settings | None = None,
    *,
    inputs: Sequence[StrPath | None] = (),
    progress: Progress = no_progress,
) -> "Recogniser":
    """Train a recogniser and write its folder, which refers to `model`'s. `output` may not replace `inputs`."""
    require("senses", "pycrfsuite", "sklearn")
    import pycrfsuite

    settings = settings or Settings()
    with model_output(output, KIND, [model.folder, *inputs]) as folder, progress("training the CRF", None):
        codes, affixes = np.zeros(0), AffixWords(model)
        if (name := settings.features) != "none":
            vectors = model.table(name).vectors
            codes = dense_codes(vectors) if settings.dense else cluster_codes(model, name, affixes, settings.seed)
        parameters = PENALTIES | {"max_iterations": settings.iterations, "feature.possible_transitions": True}
        trainer = pycrfsuite.Trainer("lbfgs", parameters, verbose=False)
        sequences = _sequences([sentence.tokens for sentence in sentences], model, settings, codes, affixes)
        for features, sentence in zip(sequences, sentences, strict=True):
            trainer.append(features, sentence.labels)
        with tempfile.TemporaryDirectory() as plain:  # crfsuite cannot open every Unicode path on Windows
            trainer.train(str(Path(plain) / "crf.bin"))
            shutil.move(Path(plain) / "crf.bin", folder / "crf.bin")
        np.save(folder / "codes.npy", codes)
        senses = {"folder": str(model.folder.resolve()), "id": model.config["id"]}
        write_config(
            folder, KIND, {"settings": asdict(settings), "senses": senses, "sha256": _sha256(folder / "crf.bin")}
        )
    return Recogniser(output, model)


class Recogniser:
    """A trained CRF. `model` is the sense model that it was trained with, if that is open already or has moved."""

    def __init__(self, folder: StrPath, model: SenseModel | None = None) -> None:
        require("senses", "pycrfsuite")
        import pycrfsuite

        self.files = [Path(folder) / name for name in ("config.json", "crf.bin", "codes.npy")]
        config = read_config(Path(folder), KIND)
        try:
            self.settings, senses = Settings(**config["settings"]), config["senses"]
            self._codes, self._weights = np.load(self.files[2]), self.files[1].read_bytes()
            if _sha256(self.files[1]) != config["sha256"]:  # crfsuite trusts what it reads
                raise ValueError("crf.bin has changed")
        except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
            raise DataError(f"{folder}: this model is damaged ({error}); train it again") from None
        if model is None and not Path(senses["folder"]).is_dir():
            raise DataError(f"{folder} was trained with {senses['folder']}, which has moved: name it with --senses")
        self.model = model or load(Path(senses["folder"]))
        if self.model.config["id"] != senses["id"]:
            raise DataError(f"{folder} was trained with other senses than {self.model.folder} now holds")
        self._affixes = AffixWords(self.model)
        self._crf = pycrfsuite.Tagger()
        self._crf.open_inmemory(self._weights)

    def tag(self, texts: Sequence[str | Sequence[str]]) -> list[Entities]:
        """A text is a string, raw or tokenized, or a list of tokens to be kept as it is."""
        lines = list(map(self.model.tokens_of, texts))
        results, sequences = [], _sequences(lines, self.model, self.settings, self._codes, self._affixes)
        for tokens, features in zip(lines, sequences, strict=True):
            labels = self._crf.tag(features)
            entities = [
                {"type": kind, "text": _joined(tokens[start:end]), "start": start, "end": end}
                for start, end, kind in spans(labels)
            ]
            results.append(Entities(tokens, labels, entities))
        return results


def _joined(tokens: Sequence[str]) -> str:
    return ("" if any(map(has_han, tokens)) else " ").join(tokens)


def tag_file(
    recogniser: Recogniser,
    input: StrPath,
    output: StrPath,
    *,
    tokenized: bool = False,
    encoding: str | None = None,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Add `tokens`, `labels` and `entities` to rows with `text`."""

    def answer(texts: list[str | list[str]]) -> list[Result]:
        return [found._asdict() for found in recogniser.tag(texts)]

    return process_rows(
        input,
        output,
        partial(text_of, tokenized=tokenized),
        lambda: answer,
        adds=Entities._fields,
        required=("text",),
        encoding=encoding,
        also_reads=[*recogniser.files, *recogniser.model.files],
        progress=progress,
    )
