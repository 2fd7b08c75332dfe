"""Word similarity and word-in-context scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import kendalltau, spearmanr

from lexarbor.corpora.judgements import InContext, RatedPair
from lexarbor.senses.model import SenseModel, Tagged
from lexarbor.senses.options import TableName, Tagger


class Correlations(NamedTuple):
    """Spearman's and Kendall's, times 100; None if the scores do not vary. `covered` pairs have both vectors."""

    max_rho: float | None
    max_tau: float | None
    avg_rho: float | None
    avg_tau: float | None
    covered: int


def correlations(model: SenseModel, pairs: Sequence[RatedPair], table: TableName = "senses") -> Correlations:
    """A pair with no vector takes the median score."""
    found = np.array([model.similarity(a, b, table) or (np.nan, np.nan) for a, b, _ in pairs]).reshape(-1, 2)
    gold, covered = [pair.score for pair in pairs], ~np.isnan(found[:, 0])
    figures: list[float | None] = []
    for column in found.T:
        if len(set(column[covered])) < 2 or len(set(gold)) < 2:
            figures += [None, None]
            continue
        scores = np.where(covered, column, np.median(column[covered]))
        figures += [100 * float(measure(scores, gold).statistic) for measure in (spearmanr, kendalltau)]
    return Correlations(figures[0], figures[1], figures[2], figures[3], int(covered.sum()))


def _tag_at(text: str, tagged: Tagged, span: tuple[int, int]) -> str | None:
    """The tag of the token that covers most of the span."""
    most, found, end = 0, None, 0
    for token, tag in zip(*tagged, strict=True):
        start = text.index(token, end)
        end = start + len(token)
        if (overlap := min(end, span[1]) - max(start, span[0])) > most:
            most, found = overlap, tag
    return found


def in_context_accuracy(model: SenseModel, items: Sequence[InContext], tagger: Tagger = "context") -> tuple[float, int]:
    """The percentage right if the same tag, or none twice, means the same sense; and how many items have two tags."""
    texts, spans = [text for item in items for text in item.sentences], [span for item in items for span in item.spans]
    tags = list(map(_tag_at, texts, model.tag(texts, tagger), spans))
    pairs = list(zip(tags[::2], tags[1::2], strict=True))
    right = sum((a == b) == item.same for (a, b), item in zip(pairs, items, strict=True))
    return 100 * right / max(len(items), 1), sum(None not in pair for pair in pairs)
