"""A word's senses among their neighbours, drawn in two dimensions."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.errors import UsageError, require
from lexarbor.records import StrPath, atomic_file
from lexarbor.senses.arrays import principal_axes
from lexarbor.senses.model import Sense, SenseModel

log = logging.getLogger(__name__)


def _font_for(text: str) -> str | None:
    """An installed font that has every character of `text`."""
    from matplotlib import font_manager

    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.name != "DejaVu Sans", font.name)):
        if (
            "Last Resort" not in font.name
            and set(map(ord, text)) <= font_manager.get_font(font.fname).get_charmap().keys()
        ):
            return font.name
    return None


def plot_senses(model: SenseModel, senses: Sequence[Sense], path: StrPath) -> None:
    """Draw the first two principal components, to a `.png`, `.svg` or `.pdf` file."""
    require("senses", "matplotlib")
    import matplotlib
    from matplotlib.figure import Figure

    if (kind := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise UsageError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    points = {sense.tag: (sense.translations[0].word, k, True) for k, sense in enumerate(senses)}
    for k, sense in enumerate(senses):
        for near in sense.neighbours:
            points.setdefault(near.tag, (near.translation, k, False))
    vectors = np.array([model.vector(tag) for tag in points])
    vectors -= vectors.mean(axis=0)
    places = vectors @ principal_axes(vectors, 2)
    font = _font_for("".join(tag + translation for tag, (translation, _, _) in points.items()))
    readable = font is not None or kind == ".svg"  # an SVG's viewer finds its own fonts
    if not readable:
        log.warning("no installed font has these words, so the plot shows their translations; an .svg shows both")
    style: Any = {
        "font.family": [font or "DejaVu Sans", "sans-serif"],
        "svg.fonttype": "none",
        "text.parse_math": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings(), atomic_file(path, model.files) as partial:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(9, 7))
        axes = figure.subplots()
        axes.set_axis_off()
        axes.margins(0.12)
        gap, taken = np.ptp(places, axis=0) * (0.22, 0.04), list[np.ndarray]()
        for place, (tag, (translation, k, own)) in zip(places, points.items(), strict=True):
            label, colour = place.copy(), f"C{k % 10}"
            while any((np.abs(label - other) < gap).all() for other in taken):  # move down until it is clear
                label[1] -= gap[1] / 2
            taken.append(label)
            axes.scatter(place[0], place[1], color=colour, marker="*" if own else "o", s=260 if own else 25)
            axes.plot(*np.column_stack([place, label]), color=colour, linewidth=0.4)
            text = f"{tag} {translation}" if readable else translation
            look: Any = {"weight": "bold" if own else "normal", "bbox": {"color": "white", "alpha": 0.7, "pad": 0}}
            axes.annotate(text, tuple(label), (9, -3), textcoords="offset points", color=colour, **look)
        figure.savefig(partial, bbox_inches="tight", dpi=130)
