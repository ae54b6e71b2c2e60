import pytest


def vtt(*cues):
    timed = (f"cue-{n}\n01:0{n}.000 --> 01:0{n + 1}.000 align:start\n{cue}" for n, cue in enumerate(cues))
    return "WEBVTT\n\nNOTE made by hand\n\n" + "\n\n".join(timed)


@pytest.mark.parametrize(
    "cues",
    [
        [" \nFeed<00:00:01.000><c> it</c>", "Feed it\n ", "Feed it\ntwice a", "twice a\nday. [Music]"],
        ["Feed", "Feed it twice", "Feed it twice\na day."],
    ],
)
def test_rolling_repeats_are_merged(blocks, cues):
    assert blocks("a.vtt", vtt(*cues)) == ["Feed it twice a day."]


@pytest.mark.parametrize(
    "cues",
    [
        ["<v Ann Lee>I vote", "<v Ann Lee>no.</v>", "<v Bo>no."],
        ["Ann Lee: I vote", "no.", ">> Bo: no."],
    ],
)
def test_each_turn_has_its_speaker(blocks, cues):
    assert blocks("a.vtt", vtt(*cues)) == ["Ann Lee: I vote no.", "Bo: no."]


def test_a_reference_is_a_time(documents):
    srt = "1\n00:00:01,000 --> 00:00:02,000\n<i>It costs</i>\n2\n01:02:03,000 --> 01:02:04,000\n40\n\n"
    [document] = documents("a.srt", srt)
    assert document.text == "It costs 40"
    assert (document.place(0, 11), document.location(10)) == ("a.srt, 0:01", {"time": "1:02:03"})
