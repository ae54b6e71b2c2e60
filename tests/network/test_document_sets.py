import pytest
import torch
from torch.testing import assert_close

from tomds import TomdsConfig, TomdsError, TomdsForConditionalGeneration
from tomds.hub import warm_start
from tomds.network.document_set import DocumentSetEncoder, SilentLinear
from tomds.network.sentence_graph import Distraction, SentenceEnds, TopicSensitivePageRank, TopK

ALL_ON = {"document_weights": "learned", "use_sentence_graph": True, "sentence_top_k": 3}


def awakened(module):
    for part in module.modules():
        if isinstance(part, SilentLinear):
            part.weight.data.normal_()
    return module


@pytest.fixture
def model(build_tiny):
    return awakened(build_tiny(decoder_layers=3, sentence_graph_layers=2, **ALL_ON)[0])


@pytest.fixture
def frequent_stops(tiny):
    """A random model would hardly ever end a sentence."""
    (stop,) = tiny[1](".", add_special_tokens=False).input_ids
    return {"sequence_bias": [[[stop], 6.0]], "no_repeat_ngram_size": 2}


def test_pagerank_equals_power_iteration():
    torch.manual_seed(0)
    weights = torch.rand(7, 7).triu(1)
    weights = weights + weights.T
    restart = ranks = torch.eye(7)[0]
    for _ in range(300):
        ranks = 0.9 * (weights / weights.sum(0)) @ ranks + 0.1 * restart
    assert_close(TopicSensitivePageRank()(weights[None, 1:, 1:], weights[None, 0, 1:])[0], ranks[1:])


def test_distraction_favours_the_sentences_whose_rank_rose():
    ranks, previous = torch.tensor([0.5, 0.3, 0.2]), torch.tensor([0.9, 0.0, 0.1])
    assert_close(Distraction(0.0)(ranks, previous), torch.tensor([0.0, 0.75, 0.25]))
    assert_close(Distraction()(ranks, ranks), ranks)


def test_top_k_keeps_the_best_and_renormalizes():
    assert_close(TopK(2)(torch.tensor([0.1, 0.6, 0.1, 0.2])), torch.tensor([0.0, 0.75, 0.0, 0.25]))


def test_exactly_k_sentences_keep_weight(model, examples, collate):
    inputs = collate(*examples)
    below, *steered = model(**inputs, output_attentions=True).cross_attentions

    def attended(weights, row):
        ids = inputs["sentence_ids"][row]
        return [frozenset(ids[(position > 0) & (ids >= 0)].tolist()) for position in weights[row].sum(0)]

    counts = [max(example["sentence_ids"]) + 1 for example in examples]
    assert min(counts) < 3 < max(counts)
    for row, count in enumerate(counts):
        assert set(map(len, attended(below, row))) == {count}
        for weights in steered:
            assert set(map(len, attended(weights, row))) == {min(count, 3)}


def test_the_kept_sentences_change_only_where_a_summary_sentence_ends(model, tiny, examples, collate, cases):
    labels = tiny[1].encode_summary(f"{cases.B} {cases.A} {cases.C}")
    inputs = collate({**examples[2], "labels": labels})
    kept = model(**inputs, output_attentions=True).cross_attentions[-1][0].sum(0) > 0
    changes = [place for place in range(2, len(labels)) if not torch.equal(kept[place], kept[place - 1])]
    assert changes
    assert {tiny[1].decode(labels[place - 1]) for place in changes} == {"."}


def test_a_decimal_point_ends_no_sentence():
    costs, three, stop, five, crowns = range(4, 9)
    source = torch.tensor([[0, costs, three, stop, five, crowns, stop, 2]])
    ends = SentenceEnds(source, torch.tensor([[-1, 0, 0, 0, 0, 0, 0, -1]]))
    summary = torch.tensor([[three, stop, five, stop]])
    assert ends(summary, summary.roll(1, 1)).tolist() == [[False, False, False, True]]


@pytest.mark.parametrize("kind", ["uniform", "learned"])
def test_document_weights_ignore_order(kind):
    torch.manual_seed(0)
    encoder = awakened(DocumentSetEncoder(TomdsConfig(d_model=8, branch_dim=4, document_weights=kind)))
    documents, present, order = torch.randn(1, 4, 8), torch.tensor([[True, True, False, True]]), [3, 0, 2, 1]
    weights = encoder.weights(documents, present)
    assert_close(encoder.weights(documents[:, order], present[:, order]), weights[:, order])
    assert_close(weights[present].sum(), torch.tensor(1.0))
    assert len(set(weights[present].tolist())) == (3 if kind == "learned" else 1)
    assert_close(encoder(documents[:, order], torch.arange(4)[None], present[:, order]), weights @ documents[0])


def test_learned_weights_depend_on_the_rest_of_the_set():
    torch.manual_seed(0)
    weigh = awakened(DocumentSetEncoder(TomdsConfig(d_model=8, branch_dim=4, document_weights="learned"))).weights
    documents = torch.randn(1, 3, 8)
    of_three, of_two = (weigh(documents, torch.tensor([[True, True, third]]))[0] for third in (True, False))
    assert not torch.isclose(of_three[0] / of_three[1], of_two[0] / of_two[1], rtol=1e-2)


def test_the_document_set_starts_as_a_no_op_and_then_moves_the_logits(
    tiny, tiny_folder, tiny_bart, tiny_reader, examples, collate
):
    inputs, option = collate(*examples), {"document_weights": "learned"}
    for plain, extended in (
        (warm_start(tiny_bart, tiny_reader)[0], warm_start(tiny_bart, tiny_reader, **option)[0]),
        (tiny[0], TomdsForConditionalGeneration.from_pretrained(tiny_folder, **option)),
    ):
        assert not any("document_set" in name for name, _ in plain.named_modules())
        assert torch.equal(extended(**inputs).logits, plain(**inputs).logits)
        assert not torch.allclose(awakened(extended)(**inputs).logits, plain(**inputs).logits, atol=1e-3)


def test_the_graph_acts_on_an_untrained_warm_start(tiny_bart, tiny_reader, examples, collate):
    plain, steered = (warm_start(tiny_bart, tiny_reader, use_sentence_graph=on)[0] for on in (False, True))
    assert plain.state_dict().keys() == steered.state_dict().keys()
    assert not torch.allclose(steered(**collate(*examples)).logits, plain(**collate(*examples)).logits, atol=1e-3)


def test_padding_changes_no_logits(model, examples, collate):
    for row, example in zip(model(**collate(*examples)).logits, examples, strict=True):
        assert_close(row[: len(example["labels"])], model(**collate(example)).logits[0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("stride", "rejected"), [(1, 0), (4, 3)])
def test_cached_steps_give_the_teacher_forced_logits(model, examples, collate, stride, rejected):
    inputs = collate(*examples)
    tokens = model.prepare_decoder_input_ids_from_labels(inputs.pop("labels"))
    wrong_draft = inputs["input_ids"][:1, -1 - rejected : -1].expand(len(tokens), -1)  # it ends a sentence
    cache, steps = None, []
    for piece in tokens.split(stride, 1):
        output = model(**inputs, decoder_input_ids=torch.cat([piece, wrong_draft], 1), cache=cache)
        cache = output.cache
        cache.crop(-rejected)
        steps.append(output.logits[:, : piece.shape[1]])
    assert_close(torch.cat(steps, 1), model(**inputs, decoder_input_ids=tokens).logits, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("rows", "beams"), [(1, 1), (3, 1), (1, 3), (3, 3)])
def test_cached_search_equals_uncached(model, tiny, examples, collate, frequent_stops, rows, beams):
    inputs = collate(*examples[-rows:], labels=False) | frequent_stops
    cached, uncached = (model.generate(**inputs, num_beams=beams, use_cache=on) for on in (True, False))
    assert tiny[1].decode(cached[0]).count(".") > 2
    assert torch.equal(cached, uncached)


def test_reordered_beams_score_as_teacher_forcing_does(model, examples, collate, frequent_stops):
    inputs = collate(*examples, labels=False)
    flags = {"num_beams": 3, "return_dict_in_generate": True, "output_logits": True}
    output = model.generate(**inputs, **frequent_stops, **flags)
    forced = model(**inputs, decoder_input_ids=output.sequences[:, :-1]).logits
    assert (output.beam_indices.diff() != 0).any()
    for row, beams in enumerate(output.beam_indices.tolist()):
        found = torch.stack([output.logits[step][beam] for step, beam in enumerate(beams) if beam >= 0])
        assert_close(found, forced[row, : len(found)], atol=5e-4, rtol=1e-4)


def test_it_trains_in_bfloat16(model, examples, collate):
    with torch.autocast("cpu", torch.bfloat16):
        model.train()(**collate(*examples)).loss.backward()
    gradient = model.encoder.document_set.weights.hidden.weight.grad
    assert gradient.isfinite().all() and gradient.any()


def test_ids_follow_the_sentences_and_documents_that_were_read(tiny, cases):
    tokenizer, documents = tiny[1], ["", cases.A, cases.B]
    inputs = tokenizer.prepare(documents)
    passages = tokenizer.passages(tokenizer.read(documents), None, tokenizer.reader).passages

    def texts(ids):
        return [
            tokenizer.decode(inputs.input_ids[ids == number], skip_special_tokens=True).strip()
            for number in range(ids.max() + 1)
        ]

    assert texts(inputs.sentence_ids) == [s.text for passage in passages for s in passage.paragraph.sentences]
    assert sorted(texts(inputs.document_ids)) == sorted(documents[1:])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"document_weights": "equal"}, "uniform, learned or none"),
        ({"use_sentence_graph": True, "sentence_top_k": 0}, "sentence_top_k must be"),
        ({"use_sentence_graph": True, "sentence_graph_layers": 2}, "sentence_graph_layers must be"),
        ({"sentence_top_k": 15}, "needs use_sentence_graph"),
    ],
)
def test_bad_settings_are_named(tiny_folder, settings, message):
    with pytest.raises(TomdsError, match=message):
        TomdsForConditionalGeneration.from_pretrained(tiny_folder, **settings)


def test_a_static_cache_is_refused(model, examples, collate):
    with pytest.raises(TomdsError, match="dynamic cache"):
        model.generate(**collate(*examples, labels=False), cache_implementation="static")
