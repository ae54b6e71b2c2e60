"""How often the default model says `nothing_relevant`: with true topics, and with another cluster's topic."""

import argparse

from panel import SETS, add_panel_arguments, sample

from tomds.hub import load_model

SWAPPED = ("wiki", "crowdrag")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_panel_arguments(parser)
    args = parser.parse_args()
    _, tokenizer = load_model()
    samples = {name: sample(args.data, name, args.size, args.seed) for name in SETS}
    refused: dict[str, list[bool]] = {}
    for name, examples in samples.items():
        # Topics on the same documents come together, and share the reader's work.
        for index, example in sorted(enumerate(examples), key=lambda pair: pair[1].documents):
            topics = {"true topic": example.topic}
            if name in SWAPPED:
                others = samples[SWAPPED[name == SWAPPED[0]]]
                topics["another cluster's, same set"] = examples[index - 1].topic
                topics["another cluster's, other set"] = others[index % len(others)].topic
            for kind, topic in topics.items():
                status = tokenizer.read(example.documents, topic, max_words=1).status
                refused.setdefault(kind, []).append(status == "nothing_relevant")
    for kind, flags in refused.items():
        print(f"{kind}: {sum(flags)} of {len(flags)} refused ({100 * sum(flags) / len(flags):.1f}%)")


if __name__ == "__main__":
    main()
