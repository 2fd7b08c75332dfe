"""The multilingual encoder's vocabulary, made small enough to bundle."""

import json
import unicodedata
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from lexarbor.corpora import dictionaries, omw
from lexarbor.neural.encoder import Encoder, EncoderShape, load_pretrained
from lexarbor.neural.quantising import CodedEmbedding
from lexarbor.reading.texts import encoder_text
from lexarbor.sememes.training.settings import SMALL_ENCODERS
from lexarbor.text import MULTILINGUAL
from recipes.material import Material

LANGUAGES = """ar bg bs ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb
nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh""".split()  # noqa: SIM905
"""Those that the pretrained encoder was aligned on, and the near twins that an identifier takes them for."""
CODE_BYTES = 64
COMMONEST, MOST_USED = 4000, 10_000
"""The pieces that are kept whole: the commonest in all languages, and the most used in training."""

_OTHER_SCRIPTS = "BENGALI", "ETHIOPIC", "GURMUKHI", "KANNADA", "KHMER", "LAO", "MALAYALAM", "ORIYA", "SINHALA"
_OTHER_SCRIPTS += "TAMIL", "TELUGU"  # type: ignore[assignment]


def _wanted(piece: str) -> bool:
    return not any(unicodedata.name(letter, "").startswith(_OTHER_SCRIPTS) for letter in piece)


def write_encoder(output: Path, material: Material) -> None:
    """The pretrained encoder with a `CodedEmbedding`. It is trained as it will run, and so adapts to the loss."""
    encoder, tokenizer = load_pretrained(SMALL_ENCODERS["zh"], _wanted, positions=512)
    entries = [*material.synsets.values(), *dictionaries.cwn_definitions("train", material.data)]
    entries += dictionaries.hownet(material.data)
    entries += [entry for language in omw.LANGUAGES for entry in omw.omw(language, material.data)[::2]]
    texts = [encoder_text(e.definition, e.words[:2], "", MULTILINGUAL) for e in material.held_out.kept(entries)[::2]]
    counts = Counter(id for each in tokenizer.encode_batch_fast(texts) for id in each.ids if id >= COMMONEST)
    common = torch.tensor([*range(COMMONEST), *sorted(id for id, _ in counts.most_common(MOST_USED))])
    encoder.words = CodedEmbedding.of(encoder.words.get_parameter("weight"), CODE_BYTES, common)
    shape = replace(encoder.shape, code_bytes=CODE_BYTES, common_pieces=len(common))
    (partial := output.with_suffix(".partial")).mkdir(parents=True, exist_ok=True)
    save_file(encoder.state_dict(), partial / "encoder.safetensors")
    tokenizer.save(str(partial / "tokenizer.json"), pretty=False)
    (partial / "shape.json").write_text(json.dumps(asdict(shape)), encoding="utf-8")
    partial.rename(output)


def read_encoder(folder: Path) -> tuple[Encoder, Tokenizer]:
    encoder = Encoder(EncoderShape(**json.loads((folder / "shape.json").read_text(encoding="utf-8"))))
    encoder.load_state_dict(load_file(folder / "encoder.safetensors"))
    return encoder, Tokenizer.from_file(str(folder / "tokenizer.json"))
