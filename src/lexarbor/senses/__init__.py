"""Word senses from bilingual text: induce them, look them up, and tag new text with them.

model = train(Bitext("corpus.zh", "corpus.en"), "model")  # later: load("model")
model.senses("制服")  # [Sense(tag="制服#1", word, count, translations, neighbours, examples), ...]
model.similarity("制服", "军装")  # Similarity(max_sim, avg_sim), or None
model.tag(["警察制服了小偷"])  # [Tagged(tokens, senses)]
"""

from lexarbor.senses.alignment.files import align_files, alignment_error
from lexarbor.senses.bitext import Bitext
from lexarbor.senses.jobs import similarity_file, tag_file, train
from lexarbor.senses.model import Example, Neighbour, Sense, SenseModel, Similarity, Tagged, Translation, load
from lexarbor.senses.options import Options

__all__ = [
    "Bitext",
    "Example",
    "Neighbour",
    "Options",
    "Sense",
    "SenseModel",
    "Similarity",
    "Tagged",
    "Translation",
    "align_files",
    "alignment_error",
    "load",
    "similarity_file",
    "tag_file",
    "train",
]
