"""The paper's decoders and ablations, as settings of `sememes/training/network.py`, which has the equations."""

from dataclasses import replace

from lexarbor.sememes.training.network import DecoderShape

TASTG = DecoderShape(embedding=200, classifiers=False)

DECODERS = {
    "nstg": TASTG,  # only its encoder is used
    "tstg": replace(TASTG, positions="added", distance_bias=False),
    "tastg": TASTG,
    "tastg-d": replace(TASTG, positions="order"),
    "tastg-b": replace(TASTG, distance_bias=False),
    "tastg-r": replace(TASTG, tree_reading=True),
}
