"""Named entities, by a CRF that is given the vectors of the tagged senses."""

from lexarbor.senses.ner.crf import Entities, Recogniser, Settings, tag_file, train
from lexarbor.senses.ner.data import Sentence, peoples_daily, read_labelled

__all__ = [
    "Entities",
    "Recogniser",
    "Sentence",
    "Settings",
    "peoples_daily",
    "read_labelled",
    "tag_file",
    "train",
]
