"""The call forms, on tiny random models."""

import itertools
import json

import pytest
import torch
from datasets import Dataset
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import pipeline
from transformers.pipelines.pt_utils import KeyDataset

from tomds import TomdsError, TomdsForConditionalGeneration
from tomds.hub import load_pipeline
from tomds.runtime.acceleration import Accelerated


@pytest.fixture(scope="module")
def summarize(tiny_folder):
    return load_pipeline(tiny_folder)


@pytest.fixture(scope="module", params=["tiny_folder", "tiny_writer"])
def either(request):
    """A model that writes a whole summary, then one that writes a sentence at a time."""
    model = TomdsForConditionalGeneration.from_pretrained(request.getfixturevalue(request.param))
    return pipeline("summarization", model=model, local_files_only=True)


def test_texts_with_a_topic_are_one_cluster(summarize, cases):
    (result,) = summarize([cases.A, cases.B], topic=cases.T)
    assert result["status"] == "ok"
    assert result["summary_text"] == " ".join(sentence["text"] for sentence in result["sentences"]) != ""
    assert len(result["coverage"]) == 2
    assert summarize(cases.A, topic=cases.T) == summarize([cases.A], topic=[cases.T])


def test_texts_without_a_topic_get_a_summary_each(summarize, cases):
    results = summarize([cases.A, cases.C], truncation=True)
    assert results == summarize(cases.A) + summarize(cases.C)
    assert [len(result["coverage"]) for result in results] == [1, 1]


def test_dicts_come_as_one_a_list_a_generator_or_a_dataset(summarize, cases):
    rows = [
        {"documents": [cases.A, cases.B], "topic": cases.T},
        {"documents": [""], "topic": cases.T},
        {"documents": [cases.C], "topic": None},
    ]
    expected = [result for row in rows for result in summarize(row)]
    assert [result["status"] for result in expected] == ["ok", "no_text", "ok"]
    assert summarize(rows) == summarize(rows, batch_size=3) == summarize(Dataset.from_list(rows)) == expected
    assert list(itertools.islice(summarize(itertools.cycle(rows)), 3)) == expected


def test_a_key_dataset_gives_a_summary_for_each_text(either, cases):
    texts = [cases.A, cases.C]
    assert either(KeyDataset(Dataset.from_dict({"text": texts}), "text")) == either(texts)


@pytest.mark.parametrize("option", [{"local_files_only": True}, {"return_tensors": False}])
def test_idle_options_change_nothing(either, cases, option):
    assert either(cases.B, **option) == either(cases.B)


def test_a_stop_string_ends_the_writing(either, cases, monkeypatch):
    written, forward = [], either._forward
    monkeypatch.setattr(either, "_forward", lambda *arguments: written.append(forward(*arguments)) or written[-1])
    either(cases.B, check="off")
    whole = either.postprocess(written[0][0])
    written.clear()
    either(cases.B, check="off", stop_strings=[whole[:6]])
    stopped = either.postprocess(written[0][0])
    assert stopped.startswith(whole[:6]) and whole.startswith(stopped) and stopped != whole


def test_records_mix_with_strings_and_their_ids_come_back(summarize, cases):
    (result,) = summarize([{"text": cases.A, "id": "a"}, cases.B], topic=cases.T, check="wording")
    sources = [source for sentence in result["sentences"] for source in sentence["sources"]]
    assert {(source["document"], source["id"]) for source in sources} == {(0, "a"), (1, None)}


@pytest.mark.parametrize("check", ["wording", "facts"])
def test_by_document_answers_from_each_alone(either, cases, check):
    documents = [cases.A, "", {"text": cases.B, "id": "b"}, "Мост закрыт."]
    (result,) = either(documents, topic=cases.T, by_document=True, check=check, max_words=30)
    assert [each["status"] for each in result["documents"]] == ["ok", "no_text", "ok", "unsupported_language"]
    assert result["sentences"] == [sentence for each in result["documents"] for sentence in each["sentences"]]
    assert [each["unused"] for each in result["coverage"]] == [None, "no_text", None, "not_english"]
    third = result["documents"][2]
    assert {(s["document"], s["id"]) for each in third["sentences"] for s in each["sources"]} == {(2, "b")}
    assert third["summary_text"] == either([cases.B], topic=cases.T, check=check, max_words=30)[0]["summary_text"]


def test_by_document_takes_a_cluster_without_documents(summarize, cases):
    empty, full = summarize([{"documents": []}, {"documents": [cases.A]}], by_document=True, batch_size=2)
    assert (empty["status"], empty["documents"], full["status"]) == ("no_text", [], "ok")


@pytest.mark.parametrize("check", ["wording", "facts"])
def test_the_order_of_the_documents_changes_nothing(either, cases, check):
    orders = itertools.permutations([cases.A, cases.B, cases.C])
    assert len({either(list(order), topic=cases.T, check=check)[0]["summary_text"] for order in orders}) == 1


@pytest.mark.parametrize("topic", [None, "of the", "?!", [f"word{number}" for number in range(200)]])
@pytest.mark.parametrize("text", ["It is what it is.", "# Tolls\n\n## Fees", "Shut", "```\n{}\n```", "Do not:"])
def test_a_bare_document_or_an_odd_topic_gives_plain_data(summarize, text, topic):
    (result,) = summarize({"documents": [text], "topic": topic}, check="wording")
    assert result["status"] == "ok" and json.loads(json.dumps(result)) == result


def test_thousands_of_documents_are_all_accounted_for(summarize):
    (result,) = summarize([f"Buyer {number} liked the kettle." for number in range(2000)], topic="x", check="wording")
    assert result["status"] == "ok" and len(result["coverage"]) == 2000 and result["agreeing_is_estimate"]


def test_the_analysis_shows_the_plan_that_wording_quotes(summarize, cases):
    documents = [cases.A, {"text": f"## Floods\n\n{cases.B}", "id": "b"}, cases.C]
    analysis = summarize.analyze(documents, cases.T, 30)
    (result,) = summarize(documents, topic=cases.T, max_words=30, check="wording")
    assert sum(analysis["plan"], []) == [source for each in result["sentences"] for source in each["sources"]] != []
    assert json.loads(json.dumps(analysis)) == analysis
    assert summarize.analyze([""])["plan"] == []


@pytest.mark.parametrize("documents", [[], [""], ["\f 1 \f 2 \f"], ["403 Forbidden"]])
def test_no_text(summarize, documents):
    (result,) = summarize(documents, topic="bridges")
    assert (result["status"], result["summary_text"], len(result["coverage"])) == ("no_text", "", len(documents))


def test_another_language(summarize):
    assert summarize(["Мост закрыт.", "大桥关闭了。"], topic="bridge")[0]["status"] == "unsupported_language"


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ([None, "Fine."], {"topic": "x"}, r"documents\[0\]"),
        ([{"documents": ["Fine."]}, {"documents": ["Fine.", 3]}], {}, r"item 1: documents\[1\]"),
        ({"body": "Fine."}, {}, "'documents' is missing"),
        ({"text": "Fine.", "date": 2024}, {}, "'date' must be a string"),
        ("Fine.", {"return_tensors": True}, "cited text"),
        (b"Fine.", {}, "got bytes"),
        ("Fine.", {"topic": "word " * 2000}, "limit is 200"),
        ("Fine.", {"max_words": 0}, "max_words"),
        ("Fine.", {"min_length": 50, "max_length": 10}, "min_length=50"),
        ("Fine.", {"check": True}, "check must be"),
    ],
)
def test_bad_calls_are_explained(summarize, inputs, options, message):
    with pytest.raises(TomdsError, match=message):
        summarize(inputs, **options)


def test_too_much_text_is_refused(summarize):
    with pytest.raises(TomdsError, match="limit for one summary is 100,000,000"):
        summarize(["x" * 1_000_000] * 101, topic="x")


def test_a_model_instance_works_with_or_without_its_tokenizer(summarize, tiny_folder, cases):
    model = TomdsForConditionalGeneration.from_pretrained(tiny_folder)
    for tokenizer in (None, summarize.tokenizer):
        assert pipeline("summarization", model=model, tokenizer=tokenizer)(cases.B) == summarize(cases.B)


def test_the_fast_copy_leaves_the_model_alone_and_follows_its_changes(build_tiny):
    model, ids = build_tiny(d_model=256, encoder_ffn_dim=256, init_std=0.02)[0], torch.tensor([[0, 9, 8, 7, 2]])
    accelerated, expected = Accelerated("auto"), model(ids).logits
    assert (accelerated(model)(ids).logits - expected).norm() < 0.05 * expected.norm()
    assert torch.equal(model(ids).logits, expected)
    assert accelerated(model) is accelerated(model)
    torch.nn.init.zeros_(model.lm_head.weight)
    assert not accelerated(model)(ids).logits.any()


def test_analysis_holds_trees_inside_the_documents(summarize, cases):
    documents = ["The Orlen Bridge was recon-\r\nstructed after the\r\n\ufb02ood of 1987.", f"{cases.A}\n{cases.B}"]
    analysis = summarize.analyze(documents)
    assert len(analysis["paragraphs"]) == 3
    for paragraph in analysis["paragraphs"]:
        offsets = [offset for edu in paragraph["edus"] for offset in edu]
        assert offsets == sorted(offsets)
        assert (offsets[0], offsets[-1]) == (paragraph["start"], paragraph["end"])
        assert len(paragraph["heads"]) == len(paragraph["edus"]) and paragraph["heads"].count(-1) == 1
    assert len(analysis["graph"]) == 2  # one arc in the second document, one between the documents


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(st.characters() | st.sampled_from("ab .\n")), max_size=3), st.none() | st.text(max_size=12))
def test_any_unicode_gives_a_result_with_offsets_inside_its_documents(summarize, documents, topic):
    (result,) = summarize({"documents": documents, "topic": topic}, max_new_tokens=30)
    assert bool(result["summary_text"]) == (result["status"] == "ok")
    spans = [span for sentence in result["sentences"] for span in sentence["sources"]]
    for span in spans + summarize.analyze(documents, topic)["paragraphs"]:
        assert 0 <= span["start"] < span["end"] <= len(documents[span["document"]])
