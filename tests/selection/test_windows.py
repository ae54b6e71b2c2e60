"""What the selector reads."""

import pytest

from tomds.selection.planner import VERDICTS

NOTICE = {"title": "Harbour", "date": "2024", "text": "## Myths\n\nBats are blind. Bulls hate red.\n\nNever:\n- Swim"}


@pytest.fixture
def spelled(selector):
    """Tokens as text, without spaces."""
    return lambda ids: "".join(selector.tokenizer.id_to_token(each).removeprefix("##") for each in ids)


@pytest.fixture
def ids_of(selector):
    return lambda text: selector.tokenizer.encode(text, add_special_tokens=False).ids


def test_a_window_has_the_topic_and_shows_each_part_of_a_context_once(selector, read, spelled):
    cluster = read(NOTICE)
    (window,) = selector.windows(cluster, "animals", [1, 2, 4])
    text = spelled(window.ids)
    assert text.startswith("[CLS]animals[SEP]") and text.endswith("swim[SEP]")
    parts = ["harbour", "2024", "myths", "bats", "bulls", "never", "swim"]
    assert [text.count(part) for part in parts] == [1] * len(parts)
    assert sorted(parts, key=text.index) == parts


def test_a_window_marks_the_headings_that_its_sentences_stand_under(selector, read, spelled):
    (window,) = selector.windows(read(NOTICE), "animals", [0, 1, 4])
    marked = {heading: spelled(window.ids[start:end]) for heading, (start, end) in window.headings.items()}
    assert list(marked) == ["Harbour", "Myths"]
    assert all(text.endswith(heading.lower()) for heading, text in marked.items())


def test_each_turn_shows_its_speaker(selector, read, spelled):
    cluster = read("Ann: I want red.\nBen: I want blue.\nAnn: I give up.")
    text = spelled(selector.windows(cluster, "", [0, 1, 2])[0].ids)
    assert (text.count("ann"), text.count("ben")) == (2, 1)


def test_windows_hold_each_row_once_at_its_span_and_never_mix_documents(selector, read, ids_of, corpus):
    cluster = read([*corpus, NOTICE])
    rows = [row for row in range(len(cluster.sentences)) if row % 5]
    windows = selector.windows(cluster, "bridge", rows)
    assert [row for window in windows for row in window.rows] == rows
    assert len(windows) > cluster.document_of.max() + 1
    for window in windows:
        assert len(set(cluster.document_of[window.rows])) == 1
        for row, (start, end) in zip(window.rows, window.spans, strict=True):
            assert start < end and window.ids[start:end] == ids_of(cluster.sentences[row].text)[: end - start]


def test_a_window_with_more_context_than_room_still_scores_every_row(selector, read):
    cluster = read("\n\n".join(f"## Part {number} {'of the bridge ' * 12}\n\nGo." for number in range(40)))
    rows = list(range(1, len(cluster.sentences), 2))
    verdicts = selector(selector.windows(cluster, "bridge " * 150, rows)).verdicts
    assert verdicts.shape == (len(rows), VERDICTS) and verdicts.isfinite().all()
