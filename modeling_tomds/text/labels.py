"""Labels that name a part of a document, and so are neither people nor places."""

from tomds.text.words import words

_FIELD_NAMES = frozenset(
    """
    abstract action address advantage agenda aim amount analysis answer apologies attendee background benefit cancelled
    category cause caution claim comment con conclusion context correction cost danger date day deadline debug decision
    description design detail diagnosis discussion dose due edit edited effect error evidence example expected expires
    fact false finding fix goal impact important info input intervention introduction issue item keyword limitation
    location measure method myth name note nb objective observation option outcome output overview owner participant
    phase plan present price priority posted pro problem ps published purpose q question rating reality reason
    recommendation resolution result review risk setting severity solution source stage status step subject summary
    symptom time tip title topic total true truth type update updated verdict version warn warning week
    monday tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)


def is_field_name(label: str) -> bool:
    """Labels such as "Results", "Main outcome" and "Step 2" are; "Tom Price" and "Design Lead" are not."""
    found = [
        word for word in words(label) if word.isalpha() and word not in ("and", "on", "main", "key", "next", "study")
    ]
    named = [word in _FIELD_NAMES or word.removesuffix("s") in _FIELD_NAMES for word in found]
    return any(named) and (all(named) or not label.istitle() or (named[-1] and found[-1] not in _FIELD_NAMES))
