import json

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import (
    BartConfig,
    BartForConditionalGeneration,
    BertConfig,
    BertForSequenceClassification,
    PreTrainedTokenizerFast,
)

from tomds.evaluation.data import load_examples

BRIDGE = "The Orlen Bridge opened in 1931. It is 412 metres long and carries two tram lines over the Vesk River."
FLOOD = "Floods closed the Orlen Bridge in 1987. Repairs took 14 months and cost 3.5 million crowns."
BAKERY = "The Tarn Street bakery sells rye bread. It added a second oven last spring."


@pytest.fixture
def documents():
    return [BRIDGE, FLOOD, BAKERY]


@pytest.fixture
def rows(documents):
    return [
        {"id": "a", "topic": "floods", "documents": documents, "summaries": ["Floods closed the bridge in 1987."]},
        {"id": "b", "topic": "bakery", "documents": documents, "summaries": ["A bakery sells rye bread.", BAKERY]},
    ]


@pytest.fixture
def examples(rows):
    return load_examples(rows)


@pytest.fixture
def data_file(tmp_path, rows):
    path = tmp_path / "data.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="session")
def word_tokenizer():
    vocabulary = ["<s>", "<pad>", "</s>", "<unk>", *sorted(set(f"{BRIDGE} {FLOOD} {BAKERY}".split()))]
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(vocabulary)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    marks = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **marks)


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory, word_tokenizer):
    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    both_sides = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    model = BartForConditionalGeneration(BartConfig(vocab_size=len(word_tokenizer), d_model=8, **both_sides))
    model.final_logits_bias[0, :4] = -100  # left alone, it writes words until it is stopped
    model.generation_config.forced_bos_token_id = 0
    folder = tmp_path_factory.mktemp("bart")
    model.save_pretrained(folder)
    word_tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_classifier(tmp_path_factory, word_tokenizer):
    """Builds a classifier with the given labels. `favourite` is the index of the one that always wins."""

    def build(labels, favourite=None):
        torch.manual_seed(0)
        config = BertConfig(
            vocab_size=len(word_tokenizer),
            hidden_size=8,
            num_hidden_layers=1,
            num_attention_heads=1,
            intermediate_size=8,
            initializer_range=0.5,
            id2label=dict(enumerate(labels)),
        )
        model = BertForSequenceClassification(config)
        if favourite is not None:
            model.classifier.bias.data[favourite] = 100
        folder = tmp_path_factory.mktemp("classifier")
        model.save_pretrained(folder)
        word_tokenizer.save_pretrained(folder)
        return str(folder)

    return build
