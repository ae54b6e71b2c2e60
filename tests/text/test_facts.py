import pytest

from tomds.text.facts import Facts


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("It costs 5 crowns.", "It costs 6 crowns."),
        ("It costs $5.", "It costs £5."),
        ("It is -5 outside.", "It is 5 outside."),
        ("It is safe.", "It is not safe."),
        ("Take it before meals.", "Take it after meals."),
        ("Ann sued Bob.", "Bob sued Ann."),
        ("Take vitamin A daily.", "Take vitamin daily."),
    ],
)
def test_sentences_that_differ_are_no_repeats(one, other):
    assert not Facts.of(one).repeats(Facts.of(other))
    assert not Facts.of(other).repeats(Facts.of(one))


def test_case_articles_and_punctuation_make_no_difference():
    assert Facts.of("However, the quay is shut!").repeats(Facts.of("Quay is shut"))
