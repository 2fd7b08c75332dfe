"""A network's starting weights: class vectors from the data, SPSE, or an earlier model."""

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F

from lexarbor.methods import published_step
from lexarbor.neural.encoder import Encoder, mean_pool, pad
from lexarbor.neural.loop import has_bf16
from lexarbor.sememes.inputs import entry_text
from lexarbor.sememes.training.batches import class_ids
from lexarbor.sememes.training.network import Network
from lexarbor.sememes.training.recipe import Corpus
from lexarbor.sememes.vocabulary import Vocabulary, label_name

MOST_SAMPLES = 40_000


@torch.no_grad()
def embed(encoder: Encoder, tokenizer: Tokenizer, texts: list[str]) -> Tensor:
    """Mean token vectors."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    encoder.to(device)
    ids = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
    vectors = torch.zeros(len(ids), encoder.shape.width)
    for rows in torch.tensor([len(row) for row in ids]).argsort().split(1024 if device.type == "cuda" else 128):
        padded, mask = (x.to(device) for x in pad([ids[row] for row in rows]))
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bf16()):
            vectors[rows] = mean_pool(encoder(padded, mask), mask).cpu()
    encoder.cpu()
    return vectors


@torch.no_grad()
def start_classes(
    network: Network,
    tokenizer: Tokenizer,
    vocabulary: Vocabulary,
    corpus: Corpus,
    inherited: dict[str, Tensor],
    seed: int,
) -> None:
    """Start each class vector at the mean of its samples' vectors and of the encoder's reading of its name.

    With thousands of rare classes, this saves most of the steps that a random start needs. The paper's models
    start their sememe embeddings from SPSE instead. Whatever is `inherited` from an earlier model is kept.
    """
    _inherit(network, inherited)
    reader, decoder = network.reader, network.decoder
    if len(inherited.get("reader.path_classes.bias", ())) == len(vocabulary.paths):
        return
    samples = [corpus.samples[i] for i in np.random.default_rng(seed).permutation(len(corpus.samples))]
    samples = samples[: MOST_SAMPLES if decoder.shape.classifiers else MOST_SAMPLES // 2]
    vectors = embed(reader.encoder, tokenizer, [entry_text(sample.entry, corpus.language) for sample in samples])
    reader.centre.copy_(inherited.get("reader.centre", vectors.mean(0)))
    vectors = F.normalize(vectors - reader.centre, dim=-1)
    names = embed(reader.encoder, tokenizer, [label_name(label, corpus.language) for label in vocabulary.labels])
    names = F.normalize(names - names.mean(0), dim=-1)
    last_labels = [int(path.split()[-1]) for path in vocabulary.paths]
    members = [class_ids(sample, vocabulary) for sample in samples]
    for side, (head, named) in enumerate([(reader.label_classes, names), (reader.path_classes, names[last_labels])]):
        pairs = torch.tensor([(row, i) for row, ids in enumerate(members) for i in ids[side]]).reshape(-1, 2)
        head.weight.copy_(F.normalize(named.index_add(0, pairs[:, 1], vectors[pairs[:, 0]]), dim=-1))
        head.bias.copy_(0.04 * torch.bincount(pairs[:, 1], minlength=len(named)).add(0.1).log())
    size = decoder.shape.embedding
    if decoder.shape.classifiers:
        table = _reduced(reader.label_classes.weight, size)
    else:
        table = published_step("spse")(_reduced(vectors, size), [ids for ids, _ in members], len(names))
    table = F.normalize(table, dim=-1)
    decoder.labels.weight.copy_(table * size**0.5 * 0.5)
    decoder.next_label.weight.copy_(table * 0.5)
    decoder.next_label.bias.zero_()
    _inherit(network, inherited)


def _reduced(vectors: Tensor, size: int) -> Tensor:
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, :size]
    return F.pad(vectors @ axes, (0, size - axes.shape[1]))


def _inherit(network: Network, weights: dict[str, Tensor]) -> None:
    """Take an earlier model's weights. Rows for labels, roles and paths that it lacked keep their fresh start."""
    for name, parameter in network.state_dict().items():
        if name in weights:
            parameter[: len(weights[name])] = weights[name]
