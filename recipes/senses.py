"""The job of choosing a word's sense in its sentence."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from lexarbor.corpora import semcor
from lexarbor.corpora.semcor import Tag, TaggedSentence
from lexarbor.corpora.wordnet import senses_by_frequency, wordnet
from lexarbor.neural.encoder import pad
from lexarbor.neural.loop import similar_length_batches
from recipes.material import Material
from recipes.network import AllJobs
from recipes.vector_tables import VectorTable

SENTENCES = 48
MOST_WORDS = 60
RANK_PRIOR = 1.0
"""A sense's odds fall as its rank to this power, so the encoder learns what frequency does not say."""


class SenseJob:
    def __init__(self, material: Material, tokenizer: Tokenizer, meanings: VectorTable) -> None:
        self.material, self.tokenizer, self.meanings = material, tokenizer, meanings
        self.senses = senses_by_frequency(material.data)

    @cached_property
    def sentences(self) -> list[TaggedSentence]:
        """SemCor, and WordNet's examples, which reach rare senses."""
        found, known = [], self.material.synsets
        for tokens, tags in [*semcor.tagged_sentences("semcor", self.material.data), *self._examples()]:
            if kept := [tag for tag in tags if tag.token < MOST_WORDS and all(id in known for id in tag.synsets)]:
                found.append(TaggedSentence(tokens[:MOST_WORDS], kept))
        return found

    def _examples(self) -> Iterator[TaggedSentence]:
        for synset in wordnet(self.material.data).values():
            for tokens in (re.findall(r"[\w'-]+|\S", example) for example in synset.examples):
                tags = [
                    Tag(place, word.lower(), (synset.id,))
                    for word in synset.words
                    for place, token in enumerate(tokens)
                    if re.fullmatch(rf"{re.escape(word.lower().rstrip('ey'))}\w{{0,4}}", token.lower())
                ]
                yield TaggedSentence(tokens, tags[:1])

    def epoch(self, rng: np.random.Generator) -> list[list[TaggedSentence]]:
        return similar_length_batches(self.sentences, lambda sentence: len(sentence.tokens), SENTENCES, rng)

    def collate(self, sentences: Sequence[TaggedSentence], training: bool = True) -> dict[str, Any]:
        encoded = self.tokenizer.encode_batch([sentence.tokens for sentence in sentences], is_pretokenized=True)
        ids, mask = pad([encoding.ids for encoding in encoded])
        tags = [(row, tag) for row, sentence in enumerate(sentences) for tag in sentence.tags]
        spans, columns = torch.zeros(len(tags), *ids.shape), dict[str, int]()
        odds: list[dict[int, float]] = []
        for number, (row, tag) in enumerate(tags):
            start, end = encoded[row].word_to_tokens(tag.token) or (0, 1)
            spans[number, row, start:end] = 1 / (end - start)
            options = [id for id in self.senses.get(tag.lemma, ()) if id[-1] == tag.synsets[0][-1]]
            odds.append(
                {
                    columns.setdefault(id, len(columns)): -RANK_PRIOR * math.log(rank)
                    for rank, id in enumerate(dict.fromkeys([*options, *tag.synsets]), 1)
                    if id in self.material.synsets or not training
                }
            )
        prior, right = (
            torch.full((len(tags), len(columns)), -1e4),
            torch.zeros(len(tags), len(columns), dtype=torch.bool),
        )
        for number, (_, tag) in enumerate(tags):
            prior[number, list(odds[number])] = torch.tensor(list(odds[number].values()))
            right[number, [columns[id] for id in tag.synsets]] = True
        meanings = self.meanings.of(list(columns))
        return {
            "ids": ids,
            "mask": mask,
            "spans": spans.flatten(1),
            "meanings": meanings,
            "prior": prior,
            "right": right,
        }

    @torch.no_grad()
    def validate(self, network: AllJobs) -> dict[str, float]:
        sentences = [
            s for name in semcor.DEVELOPMENT for s in semcor.tagged_sentences(name, self.material.data) if s.tags
        ]
        hits, device = [], next(network.parameters()).device
        for batch in similar_length_batches(sentences, lambda s: len(s.tokens), SENTENCES, np.random.default_rng(0)):
            inputs = {name: tensor.to(device) for name, tensor in self.collate(batch, training=False).items()}
            prior, right = inputs.pop("prior"), inputs.pop("right")
            hits += right.gather(1, (network.sense_logits(**inputs) + prior).argmax(1, keepdim=True)).flatten().tolist()
        return {"senses": 100 * float(np.mean(hits))}
