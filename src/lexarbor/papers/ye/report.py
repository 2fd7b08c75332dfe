"""`sememes analyze`: the paper's figures 3 to 5 and its case study, as one HTML file."""

import base64
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lexarbor.errors import require
from lexarbor.records import StrPath, atomic_text
from lexarbor.sememes import metrics
from lexarbor.sememes.api import load_any, open_model
from lexarbor.sememes.corpora import babelsememe
from lexarbor.sememes.engine import read_settings
from lexarbor.sememes.entries import Example
from lexarbor.sememes.evaluation import Score, gold_examples, predictions, task_entry
from lexarbor.sememes.taxonomy import Taxonomy, load_taxonomy
from lexarbor.sememes.tree import Tree, draw, is_sememe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CASES = 5
RARE = 5
"""A label is rare if at most so many train trees have it."""
SHOWN_DEPTHS = 12

_STYLE = """body{font:16px/1.5 system-ui,sans-serif;max-width:70em;margin:2em auto;padding:0 1em}img{max-width:100%}
table{border-collapse:collapse;width:100%}td,th{border-top:1px solid #ccc;padding:.5em;text-align:left;
vertical-align:top}pre{margin:0;line-height:1.2}"""


def analyze(
    output: StrPath,
    models: Sequence[str | Path | None] = (None,),
    *,
    split: str = "valid",
    input: StrPath | None = None,
    data: Path | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> None:
    """Write the report, from definitions alone. All models share figure 5, and the case study is of the first."""
    require("train", "matplotlib", "onnx", "torch")
    examples, taxonomy = gold_examples(split, input, encoding, data), load_taxonomy(data)
    counts = Counter(label for example in babelsememe("train", data) for label in set(example.tree.labels))
    entries = [task_entry(example, "definition") for example in examples]
    with atomic_text(output, [input]) as file:
        trees = {str(m or "bundled"): [p.tree for p in predictions(load_any(m, threads), entries)] for m in models}
        parts = [f"<h1>Sememe trees</h1><p>{len(examples):,} definitions from {escape(str(input or split))}.</p>"]
        for model in models:
            parts += _attention_figures(model)
        parts += ["<h2>Figure 5: Strict-F1 by the gold tree's complexity</h2>", _image(_complexity(examples, trees))]
        parts += _case_study(examples, next(iter(trees.values())), counts, taxonomy)
        file.write(f'<!doctype html><meta charset="utf-8"><title>Sememe trees</title><style>{_STYLE}</style>\n')
        file.write("\n".join(parts) + "\n")


def _figure(columns: int) -> "tuple[Figure, np.ndarray]":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6 * columns, 3.6), layout="constrained")
    return figure, figure.subplots(1, columns, squeeze=False)[0]


def _image(figure: "Figure") -> str:
    figure.savefig(png := io.BytesIO(), format="png", dpi=110)
    titles = escape("; ".join(filter(None, (axes.get_title() for axes in figure.axes))))
    return f'<img alt="{titles}" src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'


def _attention_figures(model: str | Path | None) -> Iterator[str]:
    from lexarbor.neural.export import read_weights

    folder, config = open_model(model)
    if config["method"] == "nstg":
        return
    name, folder = escape(str(model or "bundled")), folder / config["languages"][0]
    shape, weights = read_settings(folder)[0]["decoder"], read_weights([folder / "decoder.onnx"])
    if shape["distance_bias"]:
        figure, (axes,) = _figure(1)
        bias = weights["distance.weight"].numpy()[:SHOWN_DEPTHS]
        axes.plot(bias, color="0.8")
        axes.plot(bias.mean(1), marker="o", label="mean of the heads (grey)")
        axes.set(title="Distance bias", xlabel="distance in half edges", ylabel="added to attention")
        axes.legend()
        yield f"<h2>Figure 3: distance bias of {name}</h2>{_image(figure)}"
    if shape["positions"] == "depth":
        query, key = (weights[f"place_{side}.weight"].numpy()[:SHOWN_DEPTHS] for side in ("query", "key"))
        scores = query @ key.T / shape["heads"] / np.sqrt(2 * shape["width"] / shape["heads"])
        figure, panels = _figure(2)
        for axes, step, title in zip(panels, (1, 2), ("With BACK (odd depths)", "Without BACK"), strict=True):
            figure.colorbar(axes.imshow(scores[::step, ::step]))
            ticks, labels = range(SHOWN_DEPTHS // step), range(0, SHOWN_DEPTHS, step)
            axes.set(title=title, xticks=ticks, xticklabels=labels, yticks=ticks, yticklabels=labels)
            axes.set(xlabel="depth attended to", ylabel="depth attending")
        yield f"<h2>Figure 4: depth attention of {name}, mean of the heads</h2>{_image(figure)}"


def _complexity(examples: Sequence[Example], trees: dict[str, list[Tree]]) -> "Figure":
    figure, panels = _figure(3)
    for axes, (measure, cap) in zip(panels, (("size", 8), ("depth", 6), ("leaves", 5)), strict=True):
        level = np.array([min(getattr(example.tree, measure), cap) for example in examples])
        for name, predicted in trees.items():
            strict = np.array([metrics.strict(tree, e.tree) for tree, e in zip(predicted, examples, strict=True)])
            scores = [Score.of(strict[level == x]) for x in np.unique(level)]
            axes.plot(np.unique(level), [s.mean for s in scores], marker="o", label=Path(name).name.replace("$", r"\$"))
            axes.fill_between(np.unique(level), [s.low for s in scores], [s.high for s in scores], alpha=0.12)
        axes.set(title=f"By {measure}", xlabel=f"{measure} ({cap} includes more)", ylabel="Strict-F1, 95% interval")
    panels[0].legend()
    return figure


def _case_study(
    examples: Sequence[Example], trees: Sequence[Tree], counts: Counter[str], taxonomy: Taxonomy
) -> Iterator[str]:
    def rare(gold: Tree) -> set[str]:
        return {label for label in gold.labels if counts[label] <= RARE}

    def related(ours: Tree, gold: Tree) -> bool:
        wrong, missed = set(ours.labels) - set(gold.labels), set(gold.labels) - set(ours.labels)
        return any(taxonomy.distance(a, b) in (1, 2) for a in filter(is_sememe, wrong) for b in missed)

    kinds: dict[str, Callable[[Tree, Tree], bool]] = {
        "Rare sememe, found": lambda ours, gold: bool(rare(gold) & set(ours.labels)),
        "Rare sememe, missed": lambda ours, gold: bool(rare(gold) - set(ours.labels)),
        "Related sememe: within two steps of the right one in HowNet's taxonomy": related,
        "Confused structure: the right sememes in the wrong places": lambda ours, gold: (
            metrics.vertex(ours, gold) - metrics.strict(ours, gold) >= 0.3
        ),
    }
    yield f"<h2>Case study</h2><p>A rare sememe is in at most {RARE} trees of BabelSememe's train split.</p>"
    for title, applies in kinds.items():
        cases = [(example, tree) for example, tree in zip(examples, trees, strict=True) if applies(tree, example.tree)]
        yield f"<h3>{title} ({len(cases):,} rows)</h3><table><tr><th>Definition<th>Gold<th>Predicted"
        for example, tree in cases[:: max(1, len(cases) // CASES)][:CASES]:
            drawn = "".join(f"<td><pre>{escape(draw(each))}</pre>" for each in (example.tree, tree))
            yield f"<tr><td>{escape(example.entry.definition)}{drawn}"
        yield "</table>"
