"""The slides' two figures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.corpora.hypernymy import Pair
from lexarbor.hierarchy.metrics import curve
from lexarbor.papers.fu.projection import cluster_offsets
from lexarbor.papers.fu.vectors import Vectors, pair_vectors
from lexarbor.records import atomic_file

POINTS, CLUSTERS = 1200, 10


def _axes(title: str) -> Any:
    from matplotlib.figure import Figure

    return Figure((9, 5.5), layout="constrained").add_subplot(title=title)


def _save(axes: Any, path: Path) -> None:
    import warnings

    import matplotlib

    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8)
    # Text stays text, so the viewer's fonts draw the Chinese that matplotlib's own lack.
    with atomic_file(path) as partial, matplotlib.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        axes.figure.savefig(partial, format="svg", metadata={"Date": None})


def plot_offsets(vectors: Vectors, pairs: Sequence[Pair], path: Path) -> None:
    """The offsets y − x of a sample of `pairs`, by t-SNE, with each cluster named by its commonest hypernyms."""
    from sklearn.manifold import TSNE

    covered, x, y = pair_vectors(vectors, pairs)
    hypernyms, cluster = np.array([y for _, y in pairs])[covered], cluster_offsets(y - x, CLUSTERS)
    shown = np.random.default_rng(0).permutation(len(x))[:POINTS]
    points = TSNE(perplexity=min(30, len(shown) - 1), max_iter=400, random_state=0).fit_transform((y - x)[shown])
    axes = _axes("Clusters of the offsets y − x of the training pairs")
    for k in np.unique(cluster):
        label = ", ".join(word for word, _ in Counter(hypernyms[cluster == k].tolist()).most_common(3))
        axes.scatter(*points[cluster[shown] == k].T, s=8, label=label)
    axes.set(xticks=[], yticks=[])
    _save(axes, path)


def plot_curves(scores: Mapping[str, np.ndarray], labels: np.ndarray, title: str, path: Path) -> None:
    axes = _axes(title)
    for number, (name, values) in enumerate(scores.items()):
        precision, recall, thresholds = curve(values, labels)
        kept = np.flatnonzero(thresholds > 0)
        kept = kept[:: max(1, len(kept) // 300)]
        style = "o" if len(kept) < 3 else ("-", "--", ":")[number // 10 % 3]  # there are ten colours
        axes.plot(recall[kept], precision[kept], style, label=name)
    axes.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
    _save(axes, path)
