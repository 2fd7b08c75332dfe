"""How long each training runs, and in how large batches: on a GPU, or on one core."""

from collections.abc import Mapping
from dataclasses import dataclass

from lexarbor.sememes.training.settings import SMALL_ENCODERS
from recipes import mpnet


@dataclass(frozen=True)
class Plan:
    steps: Mapping[str, int]
    """By job."""
    encoder_rate: float
    batch_entries: int = 64
    frozen_layers: int = 0
    tunes_words: bool = False
    validations: int = 4
    minutes: float | None = None


@dataclass(frozen=True)
class Budget:
    teacher: str
    trees_teacher: Plan
    parents_teacher: Plan
    english: Plan
    multilingual: Plan
    batch_share: float
    """Of the sizes that the jobs other than trees name for their batches."""
    dropout: float
    sorted_together: int
    """So many batches of trees are worded at once and sorted by their true lengths, which spares padding."""
    translates: bool


BUDGETS = {
    "gpu": Budget(
        mpnet.NAME,
        Plan({"trees": 3600}, 9e-5, 256, validations=3),
        Plan({"parents": 2200}, 7e-5, validations=3),
        Plan({"trees": 8000, "parents": 2400, "terms": 700, "senses": 1500}, 3e-4, 384, tunes_words=True),
        Plan({"trees": 7000, "parents": 1700, "terms": 350, "chinese terms": 450, "senses": 900}, 3e-4, 896, 3),
        batch_share=1,
        dropout=0.1,
        sorted_together=1,
        translates=True,
    ),
    "cpu": Budget(
        SMALL_ENCODERS["en"],
        Plan({"trees": 3200}, 2e-4, tunes_words=True),
        Plan({"parents": 1500}, 2e-4),
        Plan({"trees": 11_000, "parents": 2400, "terms": 300, "senses": 1200}, 2e-4, tunes_words=True, validations=8),
        Plan(
            {"trees": 14_000, "parents": 900, "terms": 150, "chinese terms": 500, "senses": 500},
            2e-4,
            frozen_layers=4,
            validations=8,
        ),
        batch_share=1 / 6,
        dropout=0,
        sorted_together=8,
        translates=False,
    ),
}
