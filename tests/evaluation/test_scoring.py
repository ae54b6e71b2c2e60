from dataclasses import replace

import numpy as np
import pytest

from tomds.errors import TomdsError
from tomds.evaluation.bootstrap import bootstrap_interval
from tomds.evaluation.cache import Cache
from tomds.evaluation.judge import Judge
from tomds.evaluation.page import render_html
from tomds.evaluation.predictions import System
from tomds.evaluation.report import figures
from tomds.evaluation.scoring import evaluate
from tomds.evaluation.systems import function_system
from tomds.evaluation.tables import render_text

ON_TOPIC = function_system("on-topic", lambda documents, topic, _: documents[1 if topic == "floods" else 2])


def figures_of(*args, **options):
    return evaluate(*args, **options).to_dict()["systems"]


def test_systems_lie_between_floor_and_ceiling(examples):
    table = figures_of(examples, [ON_TOPIC, "random", "topline"], max_words=20)
    assert [table[name]["advance"]["rouge1"] for name in ("random", "topline")] == pytest.approx([0, 100])
    assert 0 < table["on-topic"]["advance"]["rouge1"] < 100
    difference = table["random"]["differences"]["rouge1"]
    assert difference["mean"] == pytest.approx(table["random"]["rouge1"] - table["on-topic"]["rouge1"])
    assert difference["low"] <= difference["mean"] <= difference["high"] < 0


@pytest.mark.parametrize(("sees_references", "expected"), [(False, 50), (True, 100)])
def test_draws_are_averaged_but_a_ceiling_takes_its_best(examples, sees_references, expected):
    def two_draws(batch, max_words):
        return [[{"summary_text": ""}, {"summary_text": example.summaries[0]}] for example in batch]

    system = System("two", "two", lambda: two_draws, sees_references=sees_references)
    assert figures_of(examples[:1], [system])["two"]["rouge2"] == expected


@pytest.mark.parametrize("sees_references", [False, True])
def test_a_card_has_the_figures_of_the_text_on_it(examples, sees_references):
    def two_draws(batch, max_words):
        return [[{"summary_text": "Floods."}, {"summary_text": example.summaries[0]}] for example in batch]

    page = render_html(evaluate(examples[:1], [System("two", "two", lambda: two_draws, 1, sees_references)]))
    assert "R-1 28.6 · R-2 0.0 · 1 words · first of 2 draws" in page


@pytest.mark.parametrize(("cap", "expected"), [(None, [200, 120, 10]), (50, [50, 50, 10]), (300, [200, 300, 10])])
def test_a_rows_own_limit_holds_unless_the_callers_is_lower(examples, cap, expected):
    def as_long_as_allowed(batch, max_words):
        return [[{"summary_text": "word " * max_words}] for _ in batch]

    rows = [replace(examples[0], max_words=own) for own in (200, None, 10)]
    report = evaluate(rows, [System("long", "long", lambda: as_long_as_allowed, batch_size=3)], max_words=cap)
    assert [row.scores["words"] for row in report.systems["long"]] == expected
    assert f"Words allowed: 10 to {max(expected)}." in render_text(report.to_dict())


@pytest.mark.parametrize(
    ("copies", "verdict"),
    [
        (3, "on-topic comes first, but these examples cannot tell it apart from twin. It is clearly ahead of mute."),
        (1, "on-topic comes first, but these examples cannot tell it apart from twin and mute."),
    ],
)
def test_the_report_says_in_words_who_is_best(examples, copies, verdict):
    systems = [function_system("mute", lambda *_: ""), ON_TOPIC, replace(ON_TOPIC, name="twin"), "topline"]
    report = evaluate(examples * copies, systems, max_words=20)
    assert f"By ROUGE-1, {verdict}\n" in render_text(report.to_dict())
    assert f"By ROUGE-1, {verdict}</p>" in render_html(report)


def test_steering_tells_a_system_that_follows_the_topic_from_one_that_cannot(examples):
    table = figures_of(examples, [ON_TOPIC, "lead"], max_words=20)
    assert (table["on-topic"]["steering"], table["lead"]["steering"]) == (100, 50)


def test_steering_needs_another_topic_on_the_same_sources(examples):
    elsewhere = replace(examples[1], documents=["Other text."])
    assert figures_of(examples[:1], [ON_TOPIC], steering_pool=[examples[0], elsewhere])["on-topic"]["steering"] is None
    assert figures_of(examples[:1], [ON_TOPIC], steering_pool=examples)["on-topic"]["steering"] == 100


def test_a_stopped_run_resumes_and_a_finished_one_loads_nothing(examples, tmp_path):
    asked = []

    def summarize(documents, topic, max_words):
        asked.append(topic)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return documents[0]

    system = function_system("mine", summarize, identity="v1")
    with pytest.raises(KeyboardInterrupt):
        evaluate(examples, [system], cache=Cache(tmp_path))
    resumed = figures_of(examples, [system], cache=Cache(tmp_path))
    assert asked == ["floods", "bakery", "bakery"]
    assert figures_of(examples, [System("mine", "v1", load=pytest.fail)], cache=Cache(tmp_path)) == resumed


def test_the_cache_never_answers_a_different_question(examples):
    asked, cache, example = [], Cache(), examples[0]

    def runs(example=example, identity="v1", **options):
        asked.clear()
        system = function_system("mine", lambda *arguments: asked.append(arguments) or "Floods came.", identity)
        evaluate([example], [system], cache=cache, **options)
        return bool(asked)

    assert runs()
    assert not runs(replace(example, id="other", summaries=["Other."]))
    assert runs(replace(example, topic="trams"))
    assert runs(replace(example, documents=["Other."]))
    assert runs(max_words=7)
    assert runs(identity="v2")
    assert runs(refresh=["mine"])
    assert runs(identity=None) and runs(identity=None)


def test_new_references_move_the_topline(examples):
    cache = Cache()
    for reference in ("The Orlen Bridge opened in 1931.", "It added a second oven last spring."):
        example = replace(examples[0], summaries=[reference])
        assert figures_of([example], ["topline"], cache=cache)["topline"]["rouge2"] == 100


def test_judging_can_be_narrowed(examples, tiny_classifier):
    judge = Judge(tiny_classifier(["entailment", "neutral"], 0))
    table = figures_of(examples, [ON_TOPIC, "lead"], judge=judge, judge_systems=["on-topic"], judge_limit=1)
    assert [(row["entailed"], row["judged_sentences"]) for row in table.values()] == [(100, 2), (None, 0)]


def test_datasets_weigh_the_same_whatever_their_size(examples):
    system = function_system("fixed", lambda *_: examples[0].summaries[0])
    right, wrong = examples[:1], [replace(examples[0], summaries=["Unrelated."])] * 3
    row = figures([evaluate(right, [system]), evaluate(wrong, [system])], "fixed")["fixed"]
    assert (row["rouge1"], row["intervals"]["rouge1"]) == (50, [50, 50])


def test_the_bootstrap_is_repeatable_and_as_wide_as_theory_says():
    values = np.random.default_rng(1).normal(5, 10, 400)
    low, high = bootstrap_interval([values])
    assert (low, high) == bootstrap_interval([values])
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


@pytest.mark.parametrize(
    ("systems", "options", "message"),
    [
        ([], {}, "at least one"),
        (["lead", "lead"], {}, "named twice"),
        (["lead"], {"judge_systems": ["bart"]}, "'bart' is not among"),
        (["lead"], {"max_words": 0}, "max_words"),
    ],
)
def test_bad_settings_are_refused(examples, systems, options, message):
    with pytest.raises(TomdsError, match=message):
        evaluate(examples, systems, **options)


def test_the_page_is_self_contained_and_keeps_text_as_text(examples, tiny_classifier):
    markup = '<script src="x">'
    example = replace(examples[0], id=markup, topic=markup, summaries=[f"Floods came {markup}."])
    systems = [function_system(markup, lambda *_: f"Floods came {markup}."), "random", "topline"]
    report = evaluate([example], systems, judge=Judge(tiny_classifier(["entailment", "neutral"], 1)))
    page = render_html(report, title=markup)
    assert "<script" not in page
    assert "http" not in page
    assert '<mark title="Not entailed">Floods came &lt;script src=&#34;x&#34;&gt;.</mark>' in page
    assert page.count("<circle") == 3 * len(systems)
