"""Scores the shipped parser on GUM's test documents."""

import argparse

from tomds.discourse.parser import DiscourseParser
from tomds.evaluation.tables import Table
from tomds.hub.encoders import model_file
from tomds.training.reader import parser_scores as scores
from tomds.training.reader.gum import read_gum


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("archive", help="a tar archive of GUM")
    gum = read_gum(arguments.parse_args().archive)
    parser, test = DiscourseParser.load(model_file(DiscourseParser)), gum["test"]

    print(f"{len(test)} test documents. EDU segmentation F1 from raw text:")
    for name, value in scores.segmentation(parser, test).items():
        print(f"  {name}: {value:.1f}")

    rows = []
    for level, predict, gold_trees in (
        ("Within paragraphs", scores.paragraph_trees, scores.gold_paragraph_trees),
        ("Between paragraphs", scores.document_trees, scores.gold_document_trees),
    ):
        gold = gold_trees(test)
        baseline = scores.right_branching(gold, gold_trees(gum["train"]))
        for system, trees in (("parser", predict(parser, test)), ("right-branching", baseline)):
            rows.append([f"{level}, {system}", *(f"{value:.1f}" for value in scores.parseval(trees, gold).values())])
    print(f"\n{Table('Original Parseval, gold leaves', ['Tree', 'Span', 'Nuclearity', 'Relation'], rows).markdown()}")

    documents = [document for split in gum.values() for document in split]
    differences = scores.conversion_differences(documents)
    total = sum(len(document.published_arcs) for document in documents)
    nested = sum(scores.is_nested_list(*difference) for difference in differences)
    print(f"\nArcs from gold trees: {total - len(differences):,} of {total:,} agree with GUM's dependency files.")
    print(f"Of the {len(differences)} that differ, {nested} join another item of the same list, by the same relation.")


if __name__ == "__main__":
    main()
