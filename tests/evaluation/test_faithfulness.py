import shutil

import pytest

from tomds.errors import TomdsError
from tomds.evaluation.cache import Cache
from tomds.evaluation.diagnostics import diagnose
from tomds.evaluation.judge import Judge
from tomds.evaluation.source_index import SourceIndex

NLI_LABELS = ["contradiction", "neutral", "ENTAILMENT"]


@pytest.fixture
def source(documents):
    return SourceIndex(documents)


def test_a_copy_and_an_invention(source):
    scores = diagnose({"summary_text": "The Orlen Bridge opened in 1931. Fire closed the Orlen Bridge."}, source)
    assert scores == pytest.approx(
        {"novel": 100 / 8, "copied": 50, "ed": 1.5, "ed_per_word": 0.3, "repetition": 100 / 9, "words": 11}
        | {"novel_numbers": 0, "quoted": None, "edited": None, "written": None, "replaced": None}
    )


def test_an_invented_number_and_a_replaced_sentence(source):
    sentences = [
        {"text": "It opened in 1931.", "origin": "replaced"},
        {"text": "It shut in 1066.", "origin": "written"},
    ]
    scores = diagnose({"summary_text": "It opened in 1931. It shut in 1066.", "sentences": sentences}, source)
    assert [scores[key] for key in ("novel_numbers", "quoted", "edited", "written", "replaced")] == [50, 0, 0, 50, 50]


def test_an_empty_summary_has_no_shares(source):
    scores = diagnose({"summary_text": ""}, source)
    assert scores.pop("words") == 0
    assert set(scores.values()) == {None}


def test_without_sources_everything_is_novel():
    scores = diagnose({"summary_text": "Floods came."}, SourceIndex([]))
    assert (scores["novel"], scores["ed_per_word"]) == (100, 1)


def test_a_word_mended_across_lines_is_not_novel():
    source = SourceIndex(["The Orlen Bridge was recon-\nstructed after the\n\ufb02ood of 1987."])
    assert diagnose({"summary_text": "The bridge was reconstructed after the flood."}, source)["novel"] == 0


def test_the_premise_covers_the_sentence_in_source_order(source):
    assert source.premise("Repairs to the bridge that opened in 1931 took 14 months.") == (
        "The Orlen Bridge opened in 1931. Repairs took 14 months and cost 3.5 million crowns."
    )


def test_the_premise_is_the_cited_sentence_even_if_another_fits_better(source):
    citation = {"document": 2, "start": 4, "end": 15}
    assert source.premise("Floods closed the bridge.", [citation]) == "The Tarn Street bakery sells rye bread."


def test_the_premise_gives_each_cited_context_once(source, documents):
    citations = [
        {"document": 1, "start": 0, "end": len(documents[1]), "context": "Myths"},
        {"document": 2, "start": 0, "end": 5, "context": "Shops > Ann"},
    ]
    assert source.premise("Floods.", citations) == (
        f"Myths: {documents[1]} Shops > Ann: The Tarn Street bakery sells rye bread."
    )


def test_a_documents_title_and_date_are_not_novel():
    source = SourceIndex([{"title": "Harbour notice", "date": "2024", "text": "Fees rise."}])
    scores = diagnose({"summary_text": "Harbour notice, 2024: Fees rise."}, source)
    assert (scores["novel"], scores["novel_numbers"]) == (0, 0)


@pytest.mark.parametrize("cited", [0, 3])
def test_the_premise_is_at_most_four_sentences(source, documents, cited):
    citations = [{"document": index, "start": 0, "end": len(documents[index])} for index in range(cited)]
    premise = source.premise("Opened, metres, floods, repairs, bakery and oven.", citations)
    assert sum(sentence.text in premise for sentence in source.sentences) == 4


@pytest.mark.parametrize(("favourite", "verdict"), [(1, False), (2, True)])
def test_only_the_top_label_counts(tiny_classifier, source, favourite, verdict):
    judge = Judge(tiny_classifier(NLI_LABELS, favourite))
    assert judge({"summary_text": "Floods came. Floods came. Trams stopped."}, source) == [verdict] * 3


def test_saved_verdicts_need_no_model(tiny_classifier, tmp_path):
    checkpoint, pairs = tiny_classifier(NLI_LABELS, 0), [("Floods came.", "Trams stopped.")]
    assert Judge(checkpoint, Cache(tmp_path)).entails(pairs) == [False]
    shutil.rmtree(checkpoint)
    assert Judge(checkpoint, Cache(tmp_path)).entails(pairs) == [False]
    with pytest.raises(TomdsError, match="Cannot load"):
        Judge(checkpoint).entails(pairs)


def test_a_model_without_an_entailment_label_is_refused(tiny_classifier):
    with pytest.raises(TomdsError, match="no label named entailment"):
        Judge(tiny_classifier(["good", "bad"])).entails([("a", "b")])
