"""Training, on a tiny encoder with random weights."""

import json
from dataclasses import replace

import numpy as np
import pytest

from lexarbor import sememes
from lexarbor.errors import DataError, UsageError
from lexarbor.sememes import Entry, Recipe, parse_tree
from lexarbor.sememes.sequence import depths, distances, to_tokens

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from lexarbor.neural import loop  # noqa: E402
from lexarbor.neural.encoder import load_pretrained  # noqa: E402
from lexarbor.papers.ye.decoders import DECODERS  # noqa: E402
from lexarbor.sememes.training import language, settings  # noqa: E402
from lexarbor.sememes.training.batches import Batcher  # noqa: E402
from lexarbor.sememes.training.network import Decoder  # noqa: E402

WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] a that small big old new person machine place sells teaches cooks word noun / ="


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder, pieces = tmp_path_factory.mktemp("encoder"), WORDS.split()
    sizes = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    transformers.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    return Recipe(encoder=str(folder), steps=100)


@pytest.fixture(scope="module")
def model(recipe, data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(language, "FEWEST_TO_TUNE_ON", 2)
        sememes.train(folder / "int8", recipe, float_output=folder / "float", data=data)
    return folder / "int8"


def test_the_encoder_computes_what_bert_does(recipe):
    ids = torch.tensor([[2, 5, 11, 6, 14, 3]])
    expected = transformers.AutoModel.from_pretrained(recipe.encoder)(ids).last_hidden_state
    assert torch.allclose(load_pretrained(recipe.encoder)[0](ids), expected, atol=1e-5)


@pytest.mark.parametrize("method", ["lexarbor", *(name for name in DECODERS if name != "nstg")])
def test_a_step_with_the_cache_equals_the_whole_sequence(method):
    torch.manual_seed(0)
    shape = settings.decoder_shape(method, "small")
    decoder = Decoder(shape, 9, 3, 16)
    depth = torch.tensor([depths(to_tokens(parse_tree("{a:{b:{c}},{d}}")))])
    distance, tokens = torch.from_numpy(distances(depth.numpy())), torch.randint(9, depth.shape)
    memory, row = torch.randn(2 * shape.layers, shape.heads, 5, shape.width // shape.heads), torch.tensor([0])
    left, bias, past = torch.zeros(*tokens.shape, 1).long(), torch.zeros(1, 1, 9), memory[:, :, :0]
    whole = decoder(tokens, left, depth, distance, bias, row, memory)[0]
    for t in range(tokens.shape[1]):
        now = slice(t, t + 1)
        inputs = tokens[:, now], left[:, now], depth[:, : t + 1], distance[:, now, : t + 1]
        step, _, past = decoder(*inputs, bias, row, memory, row, past)
        assert torch.allclose(step, whole[:, now], atol=1e-4)


def test_a_trained_model_learns_trees_and_roles_in_both_precisions(model, data):
    for result in sememes.evaluate([model, model.with_name("float")], ["definition", "fixed"], data=data, soft=True):
        assert result.scores["Strict with roles"].mean == result.scores["Soft"].mean == 100
    assert "lexarbor sememes train" in (model / "README.md").read_text(encoding="utf-8")
    assert "is in Chinese, and this model was trained on English" in str(
        sememes.load(model).predict([Entry("教书的人")])[0]
    )


def test_an_interrupted_run_leaves_no_model_and_resumes_to_the_same_one(recipe, data, tmp_path, monkeypatch):
    recipe, collate, calls = replace(recipe, steps=8), Batcher.collate, []
    sememes.train(tmp_path / "whole", recipe, data=data)

    def interrupted(self, views):
        calls.append(1)
        if len(calls) == 6:
            raise KeyboardInterrupt
        return collate(self, views)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(Batcher, "collate", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sememes.train(tmp_path / "resumed", recipe, data=data)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed.checkpoint", "whole"]
    sememes.train(tmp_path / "resumed", recipe, data=data)
    assert len(calls) == 9
    assert len({(tmp_path / run / "en/decoder.onnx").read_bytes() for run in ("whole", "resumed")}) == 1
    assert not (tmp_path / "resumed.checkpoint").exists()


def test_fine_tuning_learns_a_new_sememe_and_role(model, tmp_path):
    own = tmp_path / "own.jsonl"
    rows = [{"definition": f"a {size} machine", "kdml": "{Zorble|佐:zorb={~}}"} for size in ("old", "new", "big")]
    own.write_text("".join(json.dumps(row) + "\n" for row in rows))
    sememes.train(tmp_path / "tuned", Recipe(own, start=model))
    assert sememes.load(tmp_path / "tuned").predict([Entry("a small machine")])[0].kdml == "{Zorble|佐:zorb={~}}"
    with pytest.raises(UsageError, match="its own input"):
        sememes.train(model, Recipe(own, start=model))


def test_a_bad_training_line_is_reported_before_any_work(tmp_path):
    own = tmp_path / "own.csv"
    own.write_text("definition,kdml\na boat,{ship}\na car,{car\n")
    with pytest.raises(DataError, match="line 3"):
        sememes.train(tmp_path / "model", Recipe(own, encoder="no-such-encoder"))


def test_the_papers_methods_train_evaluate_and_report(recipe, model, data, tmp_path, cli):
    for method in ("nstg", "tastg-r"):
        sememes.train(tmp_path / method, replace(recipe, method=method, steps=40), data=data)
    models = [tmp_path / "tastg-r", tmp_path / "nstg"]
    free, _, restricted, _ = (
        r.scores["Strict"] for r in sememes.evaluate(models, ["definition", "restricted"], data=data)
    )
    assert 0 < free.low <= free.mean <= restricted.mean
    sememes.analyze(tmp_path / "report.html", [model, *models], data=data)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert report.count("<img") == 5
    assert "Confused structure" in report
    table = cli("sememes", "evaluate", "--model", models[1], "--split", "train", "--data", data).stdout
    assert table.count("nstg") == 2


@pytest.mark.parametrize("method", ["tstg", "tastg-b", "tastg-d"])
def test_an_ablation_runs_once_exported(recipe, data, tmp_path, method):
    sememes.train(tmp_path / method, replace(recipe, method=method, steps=2), data=data)
    assert sememes.load(tmp_path / method).predict([Entry("a small machine")])[0].tree.size >= 1


def test_spse_puts_sememes_of_like_words_together():
    from lexarbor.papers.ye.spse import spse_vectors

    torch.manual_seed(0)
    words = torch.eye(8)[[0, 0, 1, 1] * 10] + 0.01 * torch.randn(40, 8)
    vectors = spse_vectors(words, [[0, 1], [0, 1], [2, 3], [2, 3]] * 10, 4).numpy()
    cosines = np.corrcoef(vectors)
    assert cosines[0, 1] > cosines[0, 2]
