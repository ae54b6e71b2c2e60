"""The GUM corpus: raw paragraphs, their sentences and EDUs, and each document's tree."""

import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tomds.discourse.rst import ROOT, Split, Tree, induce, to_arcs

_NODE = re.compile(r"^ *\( (Root|Nucleus|Satellite) \((?:span|leaf) (\d+)(?: (\d+))?\)(?: \(rel2par (\S+)\))?", re.M)


@dataclass
class GumParagraph:
    first_edu: int
    sentences: list[str] = field(default_factory=list)
    edu_starts: list[int] = field(default_factory=list)  # offsets into `text`

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def edus(self) -> range:
        return range(self.first_edu, self.first_edu + len(self.edu_starts))


@dataclass
class GumDocument:
    name: str
    paragraphs: list[GumParagraph]
    tree: Tree
    published_arcs: list[tuple[int, str]]  # each EDU's head and relation in the corpus's dependency file

    def tree_over(self, groups: list[range]) -> Tree:
        """The tree whose leaves are groups of EDUs. Many groups are not subtrees, so each stands at its head EDU."""
        heads = [group[to_arcs(induce(self.tree, group), len(group))[0].index(ROOT)] for group in groups]
        return induce(self.tree, heads)


def read_gum(archive: str | Path) -> dict[str, list[GumDocument]]:
    """The documents of each split."""
    with tarfile.open(archive) as tar:
        files = {Path(item.name).name: file.read().decode() for item in tar if (file := tar.extractfile(item))}
    sections = re.findall(r"^## (\w+)\n([^#]*)", files["splits.md"], re.M)
    return {
        split: [
            GumDocument(
                name, _paragraphs(files[f"{name}.conllu"]), read_tree(files[f"{name}.dis"]), _arcs(files[f"{name}.rsd"])
            )
            for name in re.findall(r"GUM_\w+", listing)
            if f"{name}.dis" in files
        ]
        for split, listing in sections
    }


def read_tree(lisp: str) -> Tree:
    """Nodes come one a line in pre-order, so the text's own parentheses never need parsing."""
    nodes = iter(_NODE.findall(lisp))
    tree: Tree = []

    def read() -> tuple[str, int, str]:
        role, first, last, relation = next(nodes)
        if last:
            (left_role, _, left_relation), (right_role, middle, right_relation) = read(), read()
            label = left_relation if right_relation == "span" else right_relation
            tree.append(Split(int(first) - 1, middle, int(last), left_role[0] + right_role[0], _coarse(label)))
        return role, int(first) - 1, relation

    read()
    return tree


def _coarse(relation: str) -> str:
    return "same-unit" if relation.startswith("same-unit") else relation.split("-")[0]


def _arcs(dependencies: str) -> list[tuple[int, str]]:
    rows = [line.split("\t") for line in dependencies.splitlines() if line.strip()]
    return [(int(row[6]) - 1, "root" if row[7] == "ROOT" else _coarse(row[7])) for row in rows]


def _paragraphs(conllu: str) -> list[GumParagraph]:
    paragraphs: list[GumParagraph] = []
    for block in conllu.strip().split("\n\n"):
        lines = block.split("\n")
        text = next(line.removeprefix("# text = ") for line in lines if line.startswith("# text = "))
        starts = list(_edu_starts(text, [line.split("\t") for line in lines if not line.startswith("#")]))
        if not paragraphs or ("# newpar" in lines and starts[:1] == [0]):
            paragraphs.append(GumParagraph(paragraphs[-1].edus.stop if paragraphs else 0))
        paragraph = paragraphs[-1]
        shift = sum(len(sentence) + 1 for sentence in paragraph.sentences)
        paragraph.sentences.append(text)
        paragraph.edu_starts += [shift + start for start in starts]
    return paragraphs


def _edu_starts(text: str, rows: list[list[str]]) -> Iterator[int]:
    cursor = start = last_covered = 0
    for index, form, *_, notes in rows:
        if "." in index:  # an elided word
            continue
        first, _, last = index.partition("-")
        if int(first) > last_covered:  # otherwise it is part of a multiword token, which holds the spelling
            start = text.index(form, cursor)
            cursor, last_covered = start + len(form), int(last or first)
        if "Discourse=" in notes:
            yield start
