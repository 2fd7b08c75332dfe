"""The stages that make the bundled lexicon. Its trees are the bundled sememe model's."""

from collections.abc import Callable
from pathlib import Path

from recipes.cedict_senses import write_gloss_vectors
from recipes.lexicon import LexiconMaker, write_word_vectors
from recipes.lexicon_trees import write_synset_trees, write_trees
from recipes.material import Material
from recipes.vector_tables import VectorTable


def lexicon_stages(work: Path, material: Material) -> dict[str, Callable[[Path], object]]:
    data, glosses, labelled = material.data, work / "glosses.npz", work / "synset_trees.jsonl"

    def maker() -> LexiconMaker:
        return LexiconMaker(data, VectorTable(glosses))

    return {
        glosses.name: lambda path: write_gloss_vectors(path, data),
        "weights/lexicon/senses.zip": lambda path: maker().write_senses(path),
        "weights/lexicon/words.zip": lambda path: write_word_vectors(path, data),
        "weights/lexicon/meanings.zip": lambda path: maker().write_meanings(path),
        labelled.name: lambda path: write_synset_trees(path, material, None),
        "weights/lexicon/trees.zip": lambda path: write_trees(path, labelled, None),
    }
