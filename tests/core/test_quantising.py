import pytest

torch = pytest.importorskip("torch")

from lexarbor.neural.quantising import CodedEmbedding  # noqa: E402


def test_a_coded_table_keeps_its_common_rows_whole_and_the_others_nearly():
    table = torch.randn(2000, 8, generator=torch.Generator().manual_seed(0))
    common = torch.arange(0, 2000, 10)
    coded = CodedEmbedding.of(table, 4, common)
    assert torch.allclose(coded(common), table[common], atol=1e-5)
    assert torch.cosine_similarity(coded(torch.arange(2000)), table).min() > 0.9
