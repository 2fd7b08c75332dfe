"""Named entities, by a CRF that is given the vectors of the tagged senses."""

from lexarbor.senses.ner.crf import Entities, Recogniser, Settings, tag_file, train
from lexarbor.senses.ner.data import Sentence, peoples_daily, read_labelled
from lexarbor.senses.ner.scores import Comparison, compare

__all__ = [
    "Comparison",
    "Entities",
    "Recogniser",
    "Sentence",
    "Settings",
    "compare",
    "peoples_daily",
    "read_labelled",
    "tag_file",
    "train",
]
