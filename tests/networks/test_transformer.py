import pytest
import torch
from transformers import AutoConfig, AutoModel

from absq_core.networks import backbone
from absq_core.networks.int8 import Int8Layers


@pytest.mark.parametrize(("kind", "padding"), [("bert", 0), ("roberta", 1), ("xlm-roberta", 1)])
def test_the_layers_give_what_transformers_gives(tmp_path, kind, padding):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        kind,
        vocab_size=30,
        num_hidden_layers=2,
        pad_token_id=padding,
        initializer_range=0.3,
        **sizes,
    )
    theirs = AutoModel.from_config(config).eval()
    theirs.save_pretrained(tmp_path)
    tokens = torch.tensor([[5, 6, 7, 8], [9, 10, padding, padding]])
    present = tokens != padding

    ours = backbone.network(tmp_path)
    hidden = ours.embeddings(tokens)
    for layer in ours.encoder.layer:
        hidden = layer(hidden, torch.where(present, 0.0, -1e4)[:, None, None, :])

    expected = theirs(tokens, attention_mask=present).last_hidden_state
    torch.testing.assert_close(hidden[present], expected[present])


@pytest.mark.parametrize("activation", ["gelu", "gelu_new", "gelu_pytorch_tanh", "relu", "silu"])
def test_int8_follows_the_backbones_activation(tmp_path, activation):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        "bert", vocab_size=30, num_hidden_layers=1, hidden_act=activation, **sizes
    )
    theirs = AutoModel.from_config(config)
    theirs.encoder.layer[0].intermediate.dense.weight.data *= 8
    theirs.encoder.layer[0].output.dense.weight.data *= 8
    theirs.save_pretrained(tmp_path)
    ours = backbone.network(tmp_path)
    hidden = ours.embeddings(torch.arange(1, 30)[None])

    rounded = Int8Layers(ours.encoder.layer, ours.config, hidden)(hidden, torch.ones(1, 29))

    assert (rounded - ours.encoder.layer[0](hidden)).abs().mean() < 0.02
