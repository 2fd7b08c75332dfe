"""The multilingual encoder's vocabulary, made small enough to bundle."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch
from tokenizers import Tokenizer

from lexarbor.neural.encoder import Encoder, load_pretrained
from lexarbor.neural.quantising import CodedEmbedding
from lexarbor.sememes.training.settings import SMALL_ENCODERS

LANGUAGES = """ar bg bs ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb
nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh""".split()  # noqa: SIM905
"""Those that the pretrained encoder was aligned on, and the near twins that an identifier takes them for."""
CODE_BYTES = 64
COMMONEST, MOST_USED = 5000, 7000
"""The pieces that are kept whole: the commonest in all languages, and the most used in training."""

_OTHER_SCRIPTS = "BENGALI", "ETHIOPIC", "GURMUKHI", "KANNADA", "KHMER", "LAO", "MALAYALAM", "ORIYA", "SINHALA"
_OTHER_SCRIPTS += "TAMIL", "TELUGU"  # type: ignore[assignment]


def _wanted(piece: str) -> bool:
    return not any(unicodedata.name(letter, "").startswith(_OTHER_SCRIPTS) for letter in piece)


def coded_encoder(texts: Sequence[str]) -> tuple[Encoder, Tokenizer]:
    """The pretrained encoder with a `CodedEmbedding`. It is trained as it will run, and so adapts to the loss."""
    encoder, tokenizer = load_pretrained(SMALL_ENCODERS["zh"], _wanted, positions=512)
    counts = Counter(id for each in tokenizer.encode_batch_fast(texts) for id in each.ids if id >= COMMONEST)
    common = torch.tensor([*range(COMMONEST), *sorted(id for id, _ in counts.most_common(MOST_USED))])
    encoder.words = CodedEmbedding.of(encoder.words.get_parameter("weight"), CODE_BYTES, common)
    encoder.shape = replace(encoder.shape, code_bytes=CODE_BYTES, common_pieces=len(common))
    return encoder, tokenizer
