"""A vector for each synset from a pretrained sentence encoder: the space in which senses are compared."""

from pathlib import Path

from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from lexarbor.corpora.wordnet import wordnet
from lexarbor.sememes.training.start import embed
from recipes import mpnet
from recipes.network import SPACE
from recipes.vector_tables import write_vectors

WORDS = 3
SAMPLE_STEP = 10


def write_meanings(path: Path, data: Path | None, encoder: str) -> None:
    """Held-out synsets get vectors too, to be scored with. The filter keeps them out of every batch."""
    synsets = wordnet(data)
    texts = [f"{', '.join(synset.words[:WORDS])}: {synset.definition}" for synset in synsets.values()]
    vectors = normalize(embed(*mpnet.load_teacher(encoder), texts))
    reduced = PCA(SPACE, svd_solver="covariance_eigh").fit(vectors[::SAMPLE_STEP]).transform(vectors)
    write_vectors(path, dict(zip(synsets, normalize(reduced), strict=True)))
