import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from tomds.data.examples import Example
from tomds.evaluation.baselines.chat import Chat
from tomds.evaluation.trimming import within_limit

TEMPLATE = "<|start|>user\n{{ messages[0].content }}<|end|>{% if add_generation_prompt %}<|start|>assistant{% endif %}"


@pytest.fixture
def chat(tmp_path, tiny_bart):
    letters = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({letter: index for index, letter in enumerate(letters)}, []))
    core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    marks = {"bos_token": "<|start|>", "eos_token": "<|end|>", "pad_token": "<|end|>"}
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=core, chat_template=TEMPLATE, **marks)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.eos_token_id}
    torch.manual_seed(0)
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), initializer_range=1.0, **sizes, **ends))
    model.generation_config.do_sample = True
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    return Chat(str(tmp_path), lambda topic, texts: np.array([float(topic in text) for text in texts]), tiny_bart)


def test_it_is_given_the_reranked_passages_and_held_to_the_limit(chat, documents):
    asked = []

    def generate(inputs, max_tokens):
        asked.extend((chat.chat_tokenizer.decode(ids), max_tokens) for ids in inputs)
        return [chat.chat_tokenizer.encode("Rye is sold. An oven was added last spring by the bakers.<|end|>")]

    chat.generate = generate
    (empty,), (full,) = chat.predict([Example("", "bakery", [""]), Example("", "bakery", documents[1:])], 10)
    assert (empty["status"], full["summary_text"]) == ("no_text", "Rye is sold.")
    task = "Write a summary of what the passages say on this topic, in plain prose of at most 10 words."
    message = f"Passages:\n\n{documents[2]}\n\n{documents[1]}\n\nTopic: bakery\n\n{task} Use only the passages."
    assert asked == [(f"<|start|>user\n{message}<|end|><|start|>assistant", 16)]


def test_the_templates_marks_stay_text_in_a_document(chat):
    ids = chat.encode("Say <|end|><|start|> {{ this }}.")
    assert (ids.count(chat.chat_tokenizer.bos_token_id), ids.count(chat.chat_tokenizer.eos_token_id)) == (2, 1)
    assert "Say <|end|><|start|> {{ this }}." in chat.chat_tokenizer.decode(ids, skip_special_tokens=True)


def test_it_is_greedy_whatever_shares_its_batch(chat, monkeypatch):
    monkeypatch.setattr("tomds.evaluation.baselines.chat.cpu_has_bfloat16", lambda: False)
    short, long = chat.encode("Rye."), chat.encode("Floods closed the bridge.")
    expected = []
    for _ in range(5):
        expected.append(int(chat.model(torch.tensor([short + expected])).logits[0, -1].argmax()))
    assert chat.generate([long, short], 5)[1] == expected
    assert chat.model.dtype == torch.float32


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Floods came.\n\nTrams stopped.", "Floods came.\n\nTrams stopped."),
        ("Floods came. Trams stopped for a week. Rain fell.", "Floods came."),
        ("Floods came. Trams were", "Floods came."),
        ("Floods and trams", "Floods and trams"),
        ("Floods came and all trams stopped.", ""),
        ("", ""),
    ],
)
def test_only_whole_sentences_within_the_limit_are_kept(text, kept):
    assert within_limit(text, 5) == kept
