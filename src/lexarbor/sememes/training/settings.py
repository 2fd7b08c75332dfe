"""The sizes, searches and learning rates of `sememes train`."""

from dataclasses import replace

from lexarbor.errors import UsageError
from lexarbor.methods import published_step
from lexarbor.sememes.choice import Chooser
from lexarbor.sememes.decoding import Search
from lexarbor.sememes.training.network import DecoderShape

SMALL_ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
PAPER_ENCODERS = {"en": "google-bert/bert-base-uncased", "zh": "google-bert/bert-base-multilingual-cased"}


def decoder_shape(method: str, size: str) -> DecoderShape:
    shapes: dict[str, DecoderShape] = {"lexarbor": DecoderShape(), **published_step("decoders")}
    if method not in shapes:
        raise UsageError(f"no method is named {method!r}; there are {', '.join(shapes)}")
    if size not in ("small", "paper"):
        raise UsageError(f"no size is named {size!r}; there are small and paper")
    return shapes[method] if size == "small" else replace(shapes[method], width=768, layers=8, heads=8, hidden=2048)


def search_for(shape: DecoderShape) -> Search:
    return Search() if shape.classifiers else Search(margin=10.0, no_repeat=True)


def untuned_choosers(shape: DecoderShape) -> dict[str, Chooser]:
    """How votes are weighed without validation data. The paper's models answer with their most probable tree."""
    sharpness, path_weight = (1.0, 0.6) if shape.classifiers else (1000.0, 0.0)
    chooser = Chooser(sharpness, path_weight, evidence={"bias": -8.0, "cosine": 7.0})
    return dict.fromkeys(("model", "fixed", "known", "wordnet"), chooser)


def learning_rates(size: str, gently: bool) -> tuple[float, ...]:
    """Peak rates of the encoder, the classifiers and the decoder. `gently` adapts a trained model to a few entries."""
    if size == "paper":
        return 1e-5, 1e-5, 1e-5
    return (3e-5, 3e-4, 3e-4) if gently else (2e-4, 5e-4, 1.3e-3)
