import copy

import pytest
import torch
import transformers

from chemu.layers.encoder import Encoder
from chemu.training.pruning import prune


@pytest.fixture
def network():
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    return transformers.BertModel(transformers.BertConfig(vocab_size=50, initializer_range=0.3, **shape)).eval()


SAMPLES = torch.randint(50, (8, 40), generator=torch.Generator().manual_seed(0))


@torch.no_grad()
def test_a_kept_unit_stands_in_for_its_dropped_twin(network, tmp_path):
    for layer in network.encoder.layer:
        layer.intermediate.dense.weight[7] = layer.intermediate.dense.weight[0]
        layer.output.dense.weight[:, 7] = 0.2 * layer.output.dense.weight[:, 0]
    pruned = copy.deepcopy(network)
    prune(pruned, SAMPLES.tolist(), layers=[0, 1], heads=2, feed_forward=7)
    pruned.save_pretrained(tmp_path)
    loaded = transformers.AutoModel.from_pretrained(tmp_path)
    assert loaded.encoder.layer[0].output.dense.weight.shape == (16, 7)
    assert (loaded(SAMPLES)[0] - network(SAMPLES)[0]).abs().mean() < 0.01


@torch.no_grad()
def test_the_head_that_matters_is_kept_and_the_other_costs_nothing(network, tmp_path):
    for layer in network.encoder.layer:
        layer.attention.output.dense.weight[:, :8] = 0
    expected = network(SAMPLES[:1])[0][0, 1:-1]
    prune(network, SAMPLES.tolist(), layers=[0, 1], heads=1, feed_forward=8)
    network.save_pretrained(tmp_path)
    first, *ids, last = SAMPLES[0].tolist()
    encoder = Encoder(transformers.AutoModel.from_pretrained(tmp_path), first_id=first, last_id=last, mask_id=1)
    encoder.precision = "fp32"
    assert encoder.network.encoder.layer[0].attention.self.key.weight.shape == (8, 16)
    assert (encoder.eval()([ids])[0] - expected).abs().mean() < 0.02


def test_a_student_cannot_be_larger_than_its_parent(network):
    with pytest.raises(ValueError, match="layers 0 to 1, with 2 heads and 8 units"):
        prune(network, SAMPLES.tolist(), layers=[0, 2], heads=1, feed_forward=4)
