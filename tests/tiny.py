"""A backbone small enough to train in a test."""

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import BertConfig, BertModel

RECIPE = """
test_samples = 3

[encoder]
backbone = '{backbone}'
frozen_layers = 1

[classifier]
input_width = 16
lstm_width = 8

[schedule]
epochs = 8
batch_size = 24
adapter_rate = 2e-3
head_rate = 1e-2

[quanets]
steps = 5
"""


def write_recipe(folder, text):
    tokenizer = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.WordLevelTrainer(special_tokens=["[PAD]", "[UNK]", "[CLS]", "[SEP]"])
    tokenizer.train_from_iterator([text.lower()], trainer)
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    config = BertConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=64,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder / "backbone")
    tokenizer.save(str(folder / "backbone" / "tokenizer.json"))
    (folder / "tiny.toml").write_text(RECIPE.format(backbone=folder / "backbone"))
    return folder / "tiny.toml"
