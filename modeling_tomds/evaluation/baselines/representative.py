from itertools import groupby

from tomds.evaluation.baselines.bart import Bart
from tomds.evaluation.baselines.engine import Engine
from tomds.evaluation.baselines.extractive import Ranking
from tomds.text.paragraphs import Paragraph, Sentence


class Representative(Bart):
    """Single-ab.: BART on the one document that `method` ranks first. With LexRank, that is PageRank over documents."""

    def __init__(self, method: Ranking, engine: Engine | None = None) -> None:
        super().__init__(engine)
        self.method = method

    def order(self, paragraphs: list[Paragraph], topic: str) -> list[Paragraph]:
        documents = [list(members) for _, members in groupby(paragraphs, lambda paragraph: paragraph.document)]
        if not documents:
            return []
        # The method ranks sentences, so each document stands as one, which opens a text of its own.
        texts = [" ".join(paragraph.text for paragraph in document) for document in documents]
        scores = self.method.score([Sentence(index, 0, len(text), text) for index, text in enumerate(texts)])
        return documents[scores.argmax()]
