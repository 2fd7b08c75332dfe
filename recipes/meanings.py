"""A vector for each synset from a pretrained sentence encoder: the space in which senses are compared."""

from pathlib import Path

from torch.nn import functional as F

from lexarbor.corpora.wordnet import wordnet
from lexarbor.neural.encoder import load_pretrained
from lexarbor.sememes.training.start import embed
from recipes.vector_tables import write_vectors

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = 3


def write_meanings(path: Path, data: Path | None) -> None:
    """Held-out synsets get vectors too, to be scored with. The filter keeps them out of every batch."""
    synsets = wordnet(data)
    texts = [f"{', '.join(synset.words[:WORDS])}: {synset.definition}" for synset in synsets.values()]
    vectors = F.normalize(embed(*load_pretrained(TEACHER), texts), dim=-1)
    write_vectors(path, dict(zip(synsets, F.normalize(vectors - vectors.mean(0), dim=-1).numpy(), strict=True)))
