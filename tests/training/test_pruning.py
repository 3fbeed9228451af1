import copy

import pytest
import torch
import transformers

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
    prune(pruned, SAMPLES.tolist(), layers=[0, 1], feed_forward=7)
    pruned.save_pretrained(tmp_path)
    loaded = transformers.AutoModel.from_pretrained(tmp_path)
    assert loaded.encoder.layer[0].output.dense.weight.shape == (16, 7)
    assert (loaded(SAMPLES)[0] - network(SAMPLES)[0]).abs().mean() < 0.01


def test_a_student_cannot_be_larger_than_its_parent(network):
    with pytest.raises(ValueError, match="layers 0 to 1 of 8 units"):
        prune(network, SAMPLES.tolist(), layers=[0, 2], feed_forward=4)
