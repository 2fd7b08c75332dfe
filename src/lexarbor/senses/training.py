"""From a parallel corpus to a model folder, stage by stage."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from lexarbor.batching import default_threads
from lexarbor.errors import DataError, UsageError
from lexarbor.methods import published_step
from lexarbor.model_output import model_output, work_folder
from lexarbor.models import write_config
from lexarbor.records import StrPath
from lexarbor.senses import context_training, induction, vectors
from lexarbor.senses.alignment.aligner import align
from lexarbor.senses.arrays import unit
from lexarbor.senses.bitext import Bitext, check_lengths, read_links, read_sentences
from lexarbor.senses.cleaning import CleanCorpus, Side, read_side
from lexarbor.senses.context import ContextFeatures
from lexarbor.senses.corpus import Text, best_links, first_rows, pair_counts
from lexarbor.senses.examples import examples
from lexarbor.senses.markup import without_markup
from lexarbor.senses.model import KIND, save_arrays
from lexarbor.senses.options import Options
from lexarbor.senses.progress import Progress
from lexarbor.senses.space import Space, word_space
from lexarbor.senses.stages import Arrays, Stages, digest, packed, unpacked
from lexarbor.senses.synonyms import synonym_space
from lexarbor.senses.tokens import Tokenizer, is_word
from lexarbor.senses.vectors import Tagging

log = logging.getLogger(__name__)

FEWEST_WORDS = 3
FEWEST_PAIRS = 100
"""Under this, a corpus that gives nothing is taken to be too small, and not to be misread."""
RELIABLE_PAIRS = 2000
TRAINED_TOKENS, EPOCHS = 25e6, (2, 10)
"""A network sees about this many tokens, in a number of epochs within this range."""

CARD = """# Word senses

Made by `lexarbor senses train` from {corpus}: {pairs:,} sentence pairs. It has vectors for {words:,} words, and
{senses:,} senses; {polysemous:,} words have more than one. `config.json` has the options.

The senses are clusters of translations that no one has checked, and follow the corpus's subject matter.
The folder holds example sentences from the corpus, so the corpus's terms apply to it.
"""


def _too_small(pairs: int) -> DataError:
    return DataError(
        f"the corpus is too small to give senses: in its {pairs:,} pairs no word has two groups of translations. "
        "It takes thousands of pairs"
    )


@dataclass
class _Run:
    """Each method is a stage, and returns the arrays that are saved for it."""

    bitext: Bitext
    links: StrPath | None
    options: Options
    threads: int
    progress: Progress
    pairs: int

    def all_stages(self, stages: Stages) -> tuple[dict[str, list[str]], Arrays]:
        options = self.options
        self._read_and_align(stages)

        def run(name: str, depends_on: object, compute: Callable[[], Arrays]) -> Arrays:
            with self.progress(name, None):
                return stages.run(name, depends_on, compute)

        self.space = Space(**run("word vectors", (options.min_count, options.seed), self.word_vectors))
        found = run("clustering translations", (options.clustering, options.threshold), self.induce)
        self.senses, self.sure = Tagging(found["senses.starts"], found.pop("rows")), found.pop("sure")
        self.single = Tagging(every := np.arange(self.sizes[0] + 1), first_rows(self.source, every))
        self.synonyms = run("synonym vectors", None, self.synonym_vectors)["synonyms"]
        self.arrays = found | run("sense vectors and tagger", None, self.blend)
        self.arrays |= run("examples", None, self.examples)
        if options.vectors != "blend":
            settings = options.vectors, options.dimensions, options.epochs
            for name, tagging in (("senses", self.senses), ("single", self.single)):
                self.arrays |= stages.run(f"{options.vectors} for {name}", settings, partial(self.table, name, tagging))
        if options.prototypes:
            self.arrays |= stages.run("prototypes", options.prototypes, self.prototypes)
        words = {"words": self.source.words, "spellings": self.source.spellings}
        words = {name: values[: self.sizes[0]] for name, values in words.items()}
        return words | {"targets": self.target.spellings[: self.sizes[1]]}, self.arrays

    def _read_and_align(self, stages: Stages) -> None:
        bitext = self.bitext
        reading = digest(bitext.files), bitext.columns, bitext.encodings, self.options.tokenized, bool(self.links)
        source, target = (
            self._side(stages.run(f"reading the {name}", reading, partial(self.read, side)))
            for side, name in enumerate(("source", "target"))
        )
        corpus = CleanCorpus(source, target, bitext.codes)
        if corpus.untranslated.any() and not len(corpus.source.tokens):
            raise DataError("the corpus has no translated pair: in each, one side is empty or a copy of the other")
        self.source, self.target = corpus.source, corpus.target
        self.sizes = self._vocabulary(self.source, "source"), self._vocabulary(self.target, "target")
        links = self.links and digest([Path(self.links)])
        self.best = stages.run("aligning", links, partial(self.align, corpus))["best"]

    def _vocabulary(self, text: Text, side: str) -> int:
        """How many of the text's words get a vector."""
        size = int((text.counts >= self.options.min_count).sum())
        if len(words := list(islice(filter(is_word, text.spellings[:size]), FEWEST_WORDS))) == FEWEST_WORDS:
            return size
        if self.pairs < FEWEST_PAIRS:
            raise _too_small(self.pairs)
        found = f"only {' and '.join(repr(word[:40]) for word in words)}" if words else "no word"
        advice = "--source and --target name the right files" if self.bitext.target else "--columns names the sentences"
        raise DataError(
            f"in {self.pairs:,} pairs, the {side} side has {found} at least {self.options.min_count} times. "
            f"See that {advice}, and that there are spaces between words in any language but Chinese"
        )

    @staticmethod
    def _side(arrays: Arrays) -> Side:
        text = Text(unpacked(arrays["words"]), unpacked(arrays["spellings"]), arrays["tokens"], arrays["starts"])
        return Side(text, arrays["checksums"], int(arrays["tags"]))

    def read(self, side: int) -> Arrays:
        split = None if self.links else Tokenizer()
        if not (self.links or self.options.tokenized):
            split = Tokenizer.fitting([without_markup(line)[0] for line in islice(self.bitext.side(side), 20_000)])

        def lines(advance: Callable[[int], None]) -> Iterator[str]:
            sentences = self.bitext.side(side)
            while block := list(islice(sentences, 10_000)):
                yield from block
                advance(len(block))

        with self.progress("reading", self.pairs) as advance:
            text, checksums, tags = read_side(lines(advance), split)
        return {
            "words": packed(text.words),
            "spellings": packed(text.spellings),
            "tokens": text.tokens,
            "starts": text.starts,
            "checksums": checksums,
            "tags": np.array(tags),
        }

    def align(self, corpus: CleanCorpus) -> Arrays:
        sides = self.source, self.target
        if self.links:
            links = corpus.cleaned(read_links(self.links, *corpus.written))
        else:
            links = align(*sides, self.threads, self.progress)
        return {"best": best_links(*sides, links)}

    def word_vectors(self) -> Arrays:
        return word_space(self.source, self.target, self.sizes, self.options.seed)._asdict()

    def induce(self) -> Arrays:
        options, linked = self.options, pair_counts(self.source.tokens, self.best, self.sizes)
        space = self.space.coarse()
        induce = induction.induce if options.clustering == "average" else published_step(options.clustering)
        inventory = induce(linked, self.source, self.target, space, options)
        translations = inventory.translations
        if not translations.nnz or (self.pairs < FEWEST_PAIRS and translations.shape[0] == self.sizes[0]):
            raise _too_small(self.pairs)
        rows, sure = induction.project(self.source, self.best, inventory, space)
        return {
            "rows": rows,
            "sure": sure,
            "senses.starts": inventory.starts,
            "senses.counts": Tagging(inventory.starts, rows).counts,
            "translations.starts": translations.indptr,
            "translations.words": translations.indices,
            "translations.counts": translations.data.astype(np.int32),
        }

    def synonym_vectors(self) -> Arrays:
        linked = pair_counts(self.source.tokens, self.best, self.sizes)
        return {"synonyms": synonym_space(linked, self.source, self.target, self.options.seed)}

    def _topical(self, tagging: Tagging) -> np.ndarray:
        return vectors.topical(tagging, self.best, self.source, self.target, self.space, self.options.seed)

    def _blended(self, topics: np.ndarray, tagging: Tagging) -> np.ndarray:
        return vectors.blended(topics, tagging, self.best, self.source, self.target, self.synonyms)

    def blend(self) -> Arrays:
        topics = self._topical(self.single)
        arrays = self._tagger(vectors.smoothed_by_morphemes(topics, self.single, self.source))
        single = self._blended(topics, self.single)
        senses = vectors.smoothed_by_word(self._blended(self._topical(self.senses), self.senses), self.senses, single)
        for name, table in (("senses", senses), ("single", single)):
            arrays[f"{name}.vectors"] = vectors.compressed(table).astype(np.float16)
        return arrays | {"single.starts": self.single.starts}

    def _tagger(self, topics: np.ndarray) -> Arrays:
        meanings = vectors.translated(self.senses, np.where(self.sure, self.best, -1), self.target, self.space.target)
        topic, meanings = context_training.topic_space(topics, meanings)
        context = context_training.context_features(self.source, topic, self.space.syntax)
        tagger = context_training.train_tagger(
            self.source, self.senses, self.sure, context, meanings, self.options.seed
        )
        parts = context._asdict() | {"weights": tagger.weights, "collocations": tagger.collocations}
        return {f"tagger.{name}": array.astype(np.float16) for name, array in parts.items()}

    def examples(self) -> Arrays:
        return examples(self.bitext, self.source, self.target, self.senses, self.sure, self.options.seed)

    def table(self, name: str, tagging: Tagging) -> Arrays:
        """Vectors for one division of the text, by the chosen method."""
        options, starts = self.options, self.source.starts
        arrays = {f"{name}.starts": tagging.starts}
        epochs = options.epochs or int(np.clip(round(TRAINED_TOKENS / len(tagging.rows)), *EPOCHS))
        total = None if options.vectors in ("blend", "skipgram") else epochs * self.pairs
        with self.progress(f"{options.vectors} for {name}", total) as advance:
            if options.vectors == "blend":
                table = vectors.compressed(self._blended(self._topical(tagging), tagging))
            elif options.vectors == "skipgram":
                size = options.dimensions or vectors.SKIPGRAM_DIMENSIONS
                table = vectors.skipgram(tagging, starts, size, epochs, self.threads, options.seed)
            else:
                table, tagger = published_step(options.vectors)(tagging, starts, options, epochs, advance)
                arrays |= tagger if name == "senses" else {}
        return arrays | {f"{name}.vectors": unit(table).astype(np.float16)}

    def prototypes(self) -> Arrays:
        parts = (self.arrays[f"tagger.{name}"].astype(np.float32) for name in ContextFeatures._fields)
        divide = published_step("prototypes")
        tagging = divide(self.source, ContextFeatures(*parts), self.options.prototypes, self.options.seed)
        return self.table("prototypes", tagging)


def run_training(
    bitext: Bitext,
    output: StrPath,
    options: Options,
    links: StrPath | None,
    threads: int | None,
    keep_stages: bool,
    progress: Progress,
) -> None:
    for path in [*bitext.files, *([Path(links)] if links else [])]:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not a plain file, and training reads its input more than once")
    stages = Stages(work_folder(output, "stages"))
    with model_output(output, KIND, [*bitext.files, links]) as folder:
        pairs = bitext.count()
        if links:
            check_lengths(links, sum(1 for _ in read_sentences(links)), "the corpus", pairs)
        try:
            words, arrays = _Run(bitext, links, options, threads or default_threads(), progress, pairs).all_stages(
                stages
            )
        except DataError:
            stages.remove()
            raise
        facts: dict[str, Any] = {
            "corpus": " and ".join(path.name for path in bitext.files),
            "pairs": pairs,
            "words": len(words["words"]),
            "senses": int(np.count_nonzero(np.diff(arrays["translations.starts"]))),
            "polysemous": int((np.diff(arrays["senses.starts"]) > 1).sum()),
        }
        save_arrays(folder, words, arrays)
        write_config(folder, KIND, facts | {"options": asdict(options), "id": stages.key, "arrays": sorted(arrays)})
        (folder / "README.md").write_text(CARD.format(**facts), encoding="utf-8")
    if not keep_stages:
        stages.remove()
    log.info("%(words)d words, of which %(polysemous)d have several senses", facts)
    if pairs < RELIABLE_PAIRS or not facts["polysemous"]:
        log.warning(f"a corpus of {pairs:,} pairs is too small to give many senses, or reliable ones")
