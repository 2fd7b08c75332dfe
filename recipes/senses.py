"""The job of choosing a word's sense in its sentence."""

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

SENTENCES = 256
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
        return similar_length_batches(
            self.sentences, lambda sentence: len(sentence.tokens), self.material.batch_size(SENTENCES), rng
        )

    def collate(self, sentences: Sequence[TaggedSentence], training: bool = True) -> dict[str, Any]:
        encoded = self.tokenizer.encode_batch([sentence.tokens for sentence in sentences], is_pretokenized=True)
        ids, mask = pad([encoding.ids for encoding in encoded])
        tags = [(row, tag) for row, sentence in enumerate(sentences) for tag in sentence.tags]
        spans = [(row, *(encoded[row].word_to_tokens(tag.token) or (0, 1))) for row, tag in tags]
        columns, options, right = dict[str, int](), [], []
        for _, tag in tags:
            listed = [id for id in self.senses.get(tag.lemma, ()) if id[-1] == tag.synsets[0][-1]]
            senses = [
                id for id in dict.fromkeys([*listed, *tag.synsets]) if id in self.material.synsets or not training
            ]
            options.append([columns.setdefault(id, len(columns)) for id in senses])
            right.append([id in tag.synsets for id in senses])
        padded, present = pad(options)
        return {
            "ids": ids,
            "mask": mask,
            "spans": torch.tensor(spans),
            "meanings": self.meanings.of(list(columns)),
            "options": padded,
            "prior": torch.where(present, -RANK_PRIOR * torch.arange(1, 1 + padded.shape[1]).log(), -1e4),
            "right": pad(right)[0].bool(),
        }

    @torch.no_grad()
    def validate(self, network: AllJobs) -> dict[str, float]:
        sentences = [
            s for name in semcor.DEVELOPMENT for s in semcor.tagged_sentences(name, self.material.data) if s.tags
        ]
        hits, device = [], next(network.parameters()).device
        for batch in similar_length_batches(sentences, lambda s: len(s.tokens), SENTENCES, np.random.default_rng(0)):
            inputs = {name: tensor.to(device) for name, tensor in self.collate(batch, training=False).items()}
            options, prior, right = map(inputs.pop, ("options", "prior", "right"))
            scores = network.sense_logits(**inputs).gather(1, options) + prior
            hits += right.gather(1, scores.argmax(1, keepdim=True)).flatten().tolist()
        return {"senses": 100 * float(np.mean(hits))}
