"""Which sentences of a reference a writer may learn from. The others would teach it to invent."""

from tomds.summary.checker import Checker
from tomds.summary.citing import evidence
from tomds.summary.composition import Claim
from tomds.summary.reader import Reading
from tomds.summary.whole_text import traced
from tomds.text.words import content_words

_LEAST_SHARED = 0.6
_LEAST_SUPPORT = 0.3  # below what a summary needs: the checker also doubts much of a person's free wording


def aligned(reference: str, reading: Reading, checker: Checker) -> list[Claim]:
    """Each with the source sentences that bear it out."""
    if not reading.cluster.sentences:
        return []

    def is_grounded(claim: Claim) -> bool:
        stated, known = content_words(claim.text), set(content_words(evidence(reading.cluster, claim.rows)))
        shared = sum(word in known for word in stated)
        return (claim.support or 0) >= _LEAST_SUPPORT and shared >= _LEAST_SHARED * len(stated)

    return list(filter(is_grounded, traced(reference, reading.cluster, None, checker)))
