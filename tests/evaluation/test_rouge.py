from statistics import fmean

import evaluate
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from transformers import EvalPrediction

from tomds.errors import TomdsError
from tomds.evaluation import metric
from tomds.evaluation.rouge import ROUGE_TYPES, UnicodeTokenizer, rouge, score_summary
from tomds.text.sentences import split_sentences

ASCII = ["The", "the", "trams", "tram", "Stopped.", "stopping", "was", "3.5", "U.S.", "it's", "a_b", "x-ray", "!", "\n"]
OTHER = ["Мост", "закрыт.", "Łęgów", "桥关闭了。", "café"]


def texts(vocabulary):
    return st.lists(st.sampled_from(vocabulary), max_size=25).map(" ".join)


def assert_equals_rouge_score(prediction, references, **options):
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL", "rougeLsum"], **options)
    lines = ["\n".join(split_sentences(text)) for text in (prediction, *references)]
    expected = [scorer.score(reference, lines[0]) for reference in lines[1:]]
    scores = score_summary(prediction, references)
    for kind in scorer.rouge_types:
        assert scores[kind] == pytest.approx(fmean(score[kind].fmeasure for score in expected), abs=1e-6)


@settings(deadline=None)
@given(texts(ASCII), st.lists(texts(ASCII), min_size=1, max_size=3))
def test_ascii_scores_equal_the_stock_scorer_averaged_over_references(prediction, references):
    assert_equals_rouge_score(prediction, references, use_stemmer=True)


@settings(deadline=None)
@given(texts(ASCII + OTHER), texts(ASCII + OTHER))
def test_other_scripts_equal_the_scorer_given_our_tokenizer(prediction, reference):
    assert_equals_rouge_score(prediction, [reference], tokenizer=UnicodeTokenizer())


# Printed by `ROUGE-1.5.5.pl -2 4 -u`, which rounds precision and recall to five places first.
@pytest.mark.parametrize(
    ("prediction", "reference", "expected"),
    [
        ("the cat sat on the mat", "the cat lay on the red mat", 0.56522),
        ("a b c d e f g h", "a x x x x b x x x x x c h", 0.10639),
        ("rain fell all day.\nthe dam held", "the dam held.\nrain fell", 0.35),
        ("go go go go", "go go", 0.36363),
        ("mat cat the", "the cat mat", 0.2),
        ("mat", "mat", 0.0),
    ],
)
def test_su4_agrees_with_the_perl_script(prediction, reference, expected):
    assert score_summary(prediction, reference)["rougeSU4"] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_only_lsum_forgives_sentence_order(gap):
    scores = rouge([f"Trams stopped.{gap}Floods came."], [f"Floods came.{gap}Trams stopped."])
    assert (scores["rougeL"], scores["rougeLsum"]) == (0.5, 1.0)


def test_russian_matches_itself():
    assert rouge(["Мост закрыт."], ["Мост закрыт."]) == dict.fromkeys(ROUGE_TYPES, 1.0)


def test_an_empty_prediction_scores_zero():
    assert rouge([""], ["Floods came."]) == dict.fromkeys(ROUGE_TYPES, 0.0)


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        (["a", "b"], ["a"], "2 predictions but 1 references"),
        ([], [], "no predictions"),
        ("ab", "ab", "must be lists"),
        (["a"], [[]], "at least one reference"),
        ([None], ["a"], "must be strings"),
    ],
)
def test_bad_input_is_an_error(predictions, references, message):
    with pytest.raises(TomdsError, match=message):
        rouge(predictions, references)


@pytest.mark.parametrize("references", [["Floods came.", "No."], [["Floods came.", "Rain came."], ["No."]]])
def test_the_evaluate_metric_takes_one_reference_or_several(references, tmp_path):
    predictions = ["Floods came.", "Trams stopped."]
    scores = metric.Rouge(cache_dir=str(tmp_path)).compute(predictions=predictions, references=references)
    assert scores == rouge(predictions, references)


def test_evaluate_loads_the_metric_from_its_file(tmp_path):
    loaded = evaluate.load(metric.__file__, cache_dir=str(tmp_path))
    loaded.add(prediction="Floods came.", reference="Floods came.")
    assert loaded.compute()["rouge2"] == 1.0


def test_compute_metrics_ignores_the_trainers_padding(word_tokenizer):
    ids = word_tokenizer("Floods closed the Bridge")["input_ids"]
    evaluation = EvalPrediction(np.array([[*ids, -100]]), np.array([[*ids, -100, -100]]))
    assert metric.make_compute_metrics(word_tokenizer)(evaluation) == dict.fromkeys(ROUGE_TYPES, 100) | {"words": 4}
    assert metric.make_compute_metrics(word_tokenizer, [["Floods closed the Bridge", "No"]])(evaluation)["rouge1"] == 50


def test_compute_metrics_explains_that_it_cannot_use_logits(word_tokenizer):
    with pytest.raises(TomdsError, match="predict_with_generate"):
        metric.make_compute_metrics(word_tokenizer)(EvalPrediction(np.zeros((1, 2, 9)), np.zeros((1, 2), dtype=int)))
