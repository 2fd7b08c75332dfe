"""The two teachers: a large encoder, tuned once for trees and once for parents. Neither is bundled."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lexarbor.corpora import dictionaries
from lexarbor.corpora.entries import CorpusEntry
from lexarbor.corpora.wordnet import wordnet
from lexarbor.neural.encoder import pad
from lexarbor.reading.texts import encoder_text
from lexarbor.sememes import Entry, Example
from lexarbor.sememes.choice import Chooser
from lexarbor.sememes.inputs import entry_text
from lexarbor.sememes.training.language import Trainee
from lexarbor.sememes.training.recipe import Corpus, Recipe, gather
from lexarbor.sememes.training.samples import Sample, from_examples
from lexarbor.sememes.training.tuning import tune
from lexarbor.terms import Term, spelling
from recipes import chinese_terms, labelling, mpnet, trees
from recipes.joint import Joint
from recipes.material import Material, is_hidden
from recipes.parents import MOST_TOKENS, ParentJob, token_rows
from recipes.vector_tables import VectorTable, write_soft_classes, write_vectors

WITH_CLASSES_SHARE = 0.7
SOFT_CLASSES = 10
LEAST_USES, MOST_WORDS = 3, 3


def teacher_samples(material: Material, corpus: Corpus) -> list[Sample]:
    gold = (e for e in corpus.train if material.classes(e.entry.id))
    classed = (Example(labelling.with_classes(e.entry, material.classes(e.entry.id)), e.tree) for e in gold)
    return corpus.samples + trees.paraphrases(material, corpus.samples) + from_examples(classed, WITH_CLASSES_SHARE)


def everyday_terms(material: Material) -> list[str]:
    """An encyclopaedia's words and titles, and a dictionary's short glosses: a vocabulary that no benchmark chose."""
    openings = re.findall(r'<doc [^>]*title="([^"(,]+).*\n.*\n\n(.{0,400})', material.articles)
    uses = Counter(word for _, text in openings for word in re.findall(r"\b[a-z]{3,}\b", text))
    found = [word for word, count in uses.items() if count >= LEAST_USES]
    found += [title for title, _ in openings if title[1:].islower()]
    found += [gloss for entry in dictionaries.cedict(material.data) for gloss in entry.glosses if gloss.islower()]
    terms = dict.fromkeys(spelling(re.sub(r"\(.*?\)", "", text)) for text in found if not text.startswith("to "))
    entries = (CorpusEntry((t,), "") for t in terms if re.fullmatch("[a-z -]+", t) and len(t.split()) <= MOST_WORDS)
    return [entry.words[0] for entry in material.held_out.kept(entries, by_word=True)]


class Teacher(Joint):
    def __init__(self, material: Material) -> None:
        (corpus,) = gather(recipe := Recipe(extras=True), None, material.data)
        super().__init__(material, Trainee(corpus, recipe, None, mpnet.load_teacher(material.budget.teacher)))

    def train_trees(self, output: Path) -> None:
        self.start_classes(output)
        plan = self.material.budget.trees_teacher
        job = self.tree_job([trees.Source(teacher_samples(self.material, self.corpus))], plan)
        self.train({"trees": job}, plan, self.trainee.validate, output)

    def train_parents(self, output: Path, meanings: VectorTable) -> None:
        self.start_spaces(meanings, meanings)
        job = ParentJob(self.material, self.trainee.tokenizer)
        self.train({"parents": job}, self.material.budget.parents_teacher, lambda: job.validate(self.network), output)

    @torch.no_grad()
    def _read(self, entries: Sequence[Entry]) -> list[Tensor]:
        """Each entry's vector, then the probabilities and ids of its likeliest labels, then of its paths."""
        rows, network, found = self._rows(entries, trees.MOST_TOKENS), self.network.to(self.device), []
        for start in range(0, len(rows), 512):
            ids, mask = (x.to(self.device) for x in pad(rows[start : start + 512]))
            with self.autocast():
                vector, *classes = network.trees.reader(network.trunk(ids, mask), mask)[:3]
            found.append([vector, *(part for scores in classes for part in scores.exp().topk(SOFT_CLASSES))])
        self.network.cpu()
        return [torch.cat(parts).cpu() for parts in zip(*found, strict=True)]

    def write_known(self, path: Path) -> None:
        entries = [example.entry for example in self.corpus.train]
        write_vectors(path, dict(zip((e.id for e in entries), self._read(entries)[0].numpy(), strict=True)))

    def _known(self, known: VectorTable) -> list[Example]:
        vectors = known.of([example.entry.id for example in self.corpus.train]).float().numpy()
        return [replace(example, vector=vector) for example, vector in zip(self.corpus.train, vectors, strict=True)]

    def write_choosers(self, path: Path, known: VectorTable) -> None:
        """How to weigh the gold trees around a synset against the network, as tuned on the valid split."""
        synsets = wordnet(self.material.data)
        valid = [replace(e, entry=labelling.in_wordnet(e.entry, synsets)) for e in self.corpus.valid]
        choosers = tune(self.engine(), valid, self._known(known), synsets)
        path.write_text(json.dumps({name: asdict(chooser) for name, chooser in choosers.items()}), encoding="utf-8")

    def write_labels(self, path: Path, known: VectorTable, choosers: Path) -> None:
        saved = json.loads(choosers.read_text(encoding="utf-8"))
        self.trainee.choosers = {name: Chooser(**fields) for name, fields in saved.items()}
        labelling.Labeller(self.material, self._known(known), self.engine).write(path)

    def write_classes(self, path: Path) -> None:
        entries = labelling.unlabelled(self.material, self.corpus.train)
        read = self._read([labelling.with_classes(entry, self.material.classes(id)) for id, entry in entries.items()])
        write_soft_classes(path, list(entries), read[1:3], read[3:])

    def _rows(self, entries: Sequence[Entry], limit: int) -> list[list[int]]:
        return token_rows(self.trainee.tokenizer, [entry_text(entry, "en") for entry in entries], limit)

    def _term_vectors(self, terms: Sequence[Term]) -> np.ndarray:
        texts = [encoder_text(term.definition, [term.name], "", "en") for term in terms]
        with self.autocast():
            vectors = self.network.to(self.device).term_vectors(token_rows(self.trainee.tokenizer, texts, MOST_TOKENS))
        return F.normalize(vectors).cpu().numpy()

    def write_terms(self, path: Path) -> None:
        """The vector that the students should give a concept in any language, an everyday term, and a Chinese word."""
        material, chinese = self.material, self.material.chinese
        graph = material.graph.without(material.unseen[1])
        taught = {*material.synsets, *labelling.unlabelled(material, self.corpus.train)}
        terms = {k: Term(node.words[0], material.definition(k)) for k, node in graph.nodes.items() if k in taught}
        terms |= {f"term:{name}": Term(name) for name in everyday_terms(material)}
        vectors = dict(zip(terms, self._term_vectors(list(terms.values())), strict=True))
        words = chinese_terms.word_vectors(self._term_vectors, chinese)
        write_vectors(path, vectors | {word: vector for word, vector in words.items() if not is_hidden(word)})
        np.savez(path.with_name("roles.npz"), **self.role_arrays())
