"""How much of a topic each sentence holds, by the meaning of its words and not only their spelling."""

from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import embedding_bag, normalize

from tomds.runtime.text_model import TextModel
from tomds.selection.cluster import Cluster, Floats, search_words
from tomds.text.topic import Topic
from tomds.text.words import STOP_WORDS, stem

# Cosines between word embeddings: unrelated words stay below the first, and synonyms reach the second.
_UNRELATED, _SYNONYM = 0.12, 0.7
_CONTEXT_SHARE = 0.7  # a word in a heading says less about a sentence than one of its own


class TopicMatch(NamedTuple):
    shares: Floats  # for each sentence, from 0 to 1; rare words and heavy keywords count for more
    found: Floats  # for each of the topic's words, its best match anywhere


def topic_match(cluster: Cluster, topic: Topic, model: TextModel) -> TopicMatch:
    """`model` lends its word embeddings."""
    if "word_vectors" not in cluster.memo:
        spellings = [cluster.spellings[term] for term in range(len(cluster.vocabulary))]
        cluster.memo["word_vectors"] = _word_vectors(spellings, model)
    shares, found = np.zeros(len(cluster.sentences)), []
    for keyword, weight in zip(topic.keywords, topic.weights, strict=True):
        wanted = [word for word in dict.fromkeys(search_words(keyword)) if word not in STOP_WORDS]
        held, total = np.zeros(len(shares)), 1e-9
        for word, vector in zip(wanted, _word_vectors(wanted, model), strict=True):
            likeness = np.clip((cluster.memo["word_vectors"] @ vector - _UNRELATED) / (_SYNONYM - _UNRELATED), 0, 0.9)
            if stem(word) in cluster.vocabulary:
                likeness[cluster.vocabulary[stem(word)]] = 1
            in_context = _CONTEXT_SHARE * cluster.context_terms.best_per_sentence(likeness)[cluster.context_of]
            match = np.maximum(cluster.unigrams.best_per_sentence(likeness), in_context)
            rarity = np.log((len(match) + 1) / (np.square(match).sum() + 0.5))
            held, total = held + rarity * match, total + rarity
            found.append(match.max())
        shares += weight * held / total
    return TopicMatch(shares, np.array(found or [1.0]))


@torch.no_grad()
def _word_vectors(spellings: list[str], model: TextModel) -> Floats:
    """The mean of each word's pieces."""
    pieces = [model.tokenizer.encode(word, add_special_tokens=False).ids or [0] for word in spellings]
    starts = torch.tensor([0, *accumulate(map(len, pieces))][:-1], dtype=torch.long)
    ids = torch.tensor(list(chain(*pieces)), dtype=torch.long)
    return normalize(embedding_bag(ids, model.encoder.get_input_embeddings().weight, starts), dim=1).numpy()
