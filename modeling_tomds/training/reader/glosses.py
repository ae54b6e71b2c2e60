"""List BART's nearest words for those that the ranker lacks: `python -m tomds.training.reader.glosses`."""

import json

import torch
from torch.nn.functional import normalize
from transformers import AutoTokenizer, BartModel

from tomds.hub.encoders import GLOSSES, RECIPES
from tomds.saving.origin import BASE_MODEL, pinned_revision
from tomds.selection.glosses import SHORTEST_ROOT
from tomds.selection.ranker import SentenceRanker
from tomds.text.words import STOP_WORDS

_RELATED = 0.33  # the cosine between word embeddings
_MOST = 8


@torch.no_grad()
def main() -> None:
    known = AutoTokenizer.from_pretrained(
        RECIPES[SentenceRanker].encoder, revision=RECIPES[SentenceRanker].revision
    ).get_vocab()
    embeddings = (
        BartModel.from_pretrained(BASE_MODEL, revision=pinned_revision(BASE_MODEL)).get_input_embeddings().weight
    )
    vectors = normalize(embeddings - embeddings.mean(0))
    tokens = AutoTokenizer.from_pretrained(BASE_MODEL, revision=pinned_revision(BASE_MODEL)).get_vocab()
    ids = {token[1:]: index for token, index in sorted(tokens.items()) if token[0] == "Ġ" and token[1:].isalpha()}
    plain = [word for word in ids if word in known and len(word) > 3 and word not in STOP_WORDS]
    rare = [word for word in ids if word.islower() and word not in known and len(word) >= SHORTEST_ROOT]
    nearest = (vectors[[ids[word] for word in rare]] @ vectors[[ids[word] for word in plain]].T).topk(_MOST)
    glosses = {
        word: " ".join(plain[index] for index in indices[cosines >= _RELATED])
        for word, cosines, indices in zip(rare, *nearest, strict=True)
    }
    GLOSSES.write_text(json.dumps({word: gloss for word, gloss in glosses.items() if gloss}), encoding="utf-8")


if __name__ == "__main__":
    main()
