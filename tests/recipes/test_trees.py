import numpy as np
import pytest

pytest.importorskip("torch")

from lexarbor.models import WEIGHTS, load_tokenizer
from lexarbor.sememes import Entry, Example, parse_tree
from lexarbor.sememes.training.batches import Batcher
from lexarbor.sememes.training.samples import from_examples
from lexarbor.sememes.vocabulary import Vocabulary
from recipes import trees
from recipes.vector_tables import SoftClasses, write_soft_classes

TREE = parse_tree("{human|人:{teach|教:agent={~}}}")


def job(together, soft=None):
    samples = from_examples(Example(Entry("word " * (1 + i % 9), id=str(i)), TREE) for i in range(200))
    tokenizer, vocabulary = load_tokenizer(WEIGHTS / "sememes/en/tokenizer.json"), Vocabulary().extended([TREE] * 5)
    return trees.TreeJob(
        Batcher((), "en", tokenizer, vocabulary, 8, False), [trees.Source(samples)], together, {}, soft
    )


@pytest.mark.parametrize("together", [1, 4])
def test_each_pass_has_each_sample_once(together):
    made = job(together)
    batches = [made.views(batch) for batch in made.epoch(np.random.default_rng(0))]
    assert max(map(len, batches)) <= 8
    ids = sorted(view.sample.entry.id for views in batches for view in views)
    assert ids == sorted([str(i) for i in range(200)] * trees.PASSES)


def test_a_teachers_doubts_take_a_share_of_the_weight(tmp_path):
    import torch

    doubts = [torch.tensor([[0.5, 0.25]] * 100), torch.tensor([[0, 1]] * 100)]
    write_soft_classes(tmp_path / "classes.npz", [str(i) for i in range(100)], doubts, doubts)
    made = job(1, SoftClasses(tmp_path / "classes.npz"))
    for batch in made.epoch(np.random.default_rng(0))[:5]:
        soft = [trees.SOFT_SHARE * (int(view.sample.entry.id) < 100) for view in made.views(batch)]
        for classes in made.collate(batch)["classes"]:
            assert classes["shares"].sum(1).tolist() == pytest.approx([1] * len(soft))
            assert classes["shares"][:, -2:].sum(1).tolist() == pytest.approx(soft)
