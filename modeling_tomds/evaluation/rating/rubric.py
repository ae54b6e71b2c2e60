"""What raters are asked, in the same words on the text sheet and on the page."""

TASK = (
    "Each item has documents, a topic, a word limit and some summaries. Read the documents first. Then rate each "
    "summary as a busy person would who asked for it and cannot look at the documents. The letters are shuffled "
    "anew for each item."
)
SCALE = {
    5: "Ready to hand on unedited: it answers the topic, has what matters most within the limit, reads well, and is "
    "true to the documents.",
    4: "Good: it needs one small edit, or leaves out one secondary point.",
    3: "Useful, but needs work: it misses a main point, wanders, or has a sentence that a stranger cannot follow.",
    2: "Of little help: disjointed, largely off the topic, or misleading on a main point.",
    1: "Useless or wrong, or empty although the documents cover the topic.",
}
LOWEST_GOOD = 4
NOTES = (
    "Also count each summary's false sentences: those that contradict the documents, state what is not in them, or "
    "give a false impression through what stands beside them. A sentence that is only unclear or off the topic is not "
    "false.",
    "Copying is as good as rewording, and length matters only through what is covered. If the documents do not cover "
    "the topic, an empty summary earns a 5.",
)
