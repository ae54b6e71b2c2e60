"""The checker on held-out labels: the writer's judged sentences, and pairs of statements that agree or conflict."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from tomds.configuration import preset
from tomds.data.records import read_records
from tomds.hub import load_pipeline
from tomds.summary.checker import Checker
from tomds.summary.citing import supports
from tomds.training.reader.checker import read_pairs

LABELS = Path(__file__).parents[1] / "hub" / "labels"


def report_support(checker: Checker) -> None:
    rows = [row for _, row in read_records(LABELS / "judged.dev.jsonl.gz")]
    scores = np.array(supports(checker, [(row["premise"], row["sentence"]) for row in rows]))
    true, tasks = np.array([row["label"] == "true" for row in rows]), np.array([row["task"] for row in rows])
    caught = np.mean(scores[~true] < np.quantile(scores[true], 0.2))
    print(
        f"{len(rows)} sentences: AUC {roc_auc_score(true, scores):.2f}; {caught:.0%} caught where 80% of the true pass"
    )
    for task, setting in (("edit", "edited_support"), ("fuse", "written_support")):
        passed = (tasks == task) & (scores >= preset("default")["model"][setting])
        print(
            f"{task}: {np.sum(tasks == task)} sentences, {np.mean(~true[tasks == task]):.0%} false or garbled; "
            f"{passed.sum()} pass, {np.sum(~true[passed])} of them false or garbled"
        )


def report_comparisons(checker: Checker) -> None:
    pairs = list(read_pairs(str(LABELS / "comparisons.dev.jsonl.gz")))
    verdicts = checker.compare([(pair.first, pair.second) for pair in pairs])
    rows = (row for _, row in read_records(LABELS / "comparisons.dev.jsonl.gz"))
    conflicts = [
        v.conflicts(row["first"]["text"], row["second"]["text"]) for v, row in zip(verdicts, rows, strict=True)
    ]
    for label, found in (("conflict", conflicts), ("same", [v.agrees for v in verdicts])):
        wanted = [pair.label == label for pair in pairs]
        precision, recall, *_ = precision_recall_fscore_support(wanted, found, average="binary")
        print(f"{label}: {sum(wanted)} of {len(pairs)} pairs; precision {precision:.0%}, recall {recall:.0%}")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    checker = load_pipeline(check="wording").reader.checker
    report_support(checker)
    report_comparisons(checker)


if __name__ == "__main__":
    main()
