import random
from types import SimpleNamespace

import pytest

from lexarbor.papers.guo import SLIDES
from lexarbor.senses import Bitext, train

# A made-up language pair in which 制服 and 花 have two senses each, and the rest have one.
*TOPICS, COMMON = (
    {entry.split(":")[0]: entry.split(":")[1:] for entry in line.split()}
    for line in (
        "制服:uniform:uniforms 衣服:clothes 裙子:skirt 帽子:hat 穿:wear 蓝色:blue 学校:school",
        "制服:subdue:subdued 小偷:thief 警察:police 歹徒:bandit 打败:defeat 逮捕:arrest 敌人:enemy",
        "花:flower:blossom 叶子:leaf 树:tree 草:grass 浇:water 种子:seed 春天:spring",
        "花:spend:spent 钱:money 时间:time 买:buy:bought 银行:bank 价格:price 节省:save",
        "我:i 他:he 们:all 这:this 很:very 今天:today",
    )
)


def made_up_pairs(count, seed=0):
    """Source words, target words and the true links. The target has two words swapped, and one added."""
    rng = random.Random(seed)
    for _ in range(count):
        topic = rng.choices(TOPICS, (5, 3, 5, 3))[0]
        source = rng.sample(list(topic), 4) + rng.sample(list(COMMON), 2)
        rng.shuffle(source)
        order = list(range(len(source)))
        at = rng.randrange(len(order) - 1)
        order[at : at + 2] = order[at + 1], order[at]
        order.insert(rng.randrange(len(order)), None)
        target = ["the" if i is None else rng.choice((topic | COMMON)[source[i]]) for i in order]
        yield source, target, {(i, j) for j, i in enumerate(order) if i is not None}


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    pairs = list(made_up_pairs(1500))
    for side, name in enumerate(("toy.zh", "toy.en")):
        (folder / name).write_text("".join(" ".join(pair[side]) + "\n" for pair in pairs), encoding="utf-8")
    files = folder / "toy.zh", folder / "toy.en"
    return SimpleNamespace(pairs=pairs, source=files[0], target=files[1], bitext=Bitext(*files))


@pytest.fixture(scope="session")
def model(corpus, tmp_path_factory):
    return train(corpus.bitext, tmp_path_factory.mktemp("default") / "model")


@pytest.fixture(scope="session")
def slides_model(corpus, tmp_path_factory):
    return train(corpus.bitext, tmp_path_factory.mktemp("slides") / "model", SLIDES)
