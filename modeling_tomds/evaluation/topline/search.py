"""Finds the best extract: a greedy search seeds the genetic algorithm, and a local search follows it."""

import numpy as np

from tomds.evaluation.topline.fitness import RougeFitness
from tomds.evaluation.topline.genetic import evolve

POPULATION = 100
MOST_RESTARTS = 60
RESTART_BUDGET = 4000  # each restart costs the cluster's sentences times the extract's


def best_extract(fitness: RougeFitness, seed: int = 0) -> list[int]:
    """Sentence indices, in the order in which they score best."""
    if not fitness.most_sentences:
        return []
    rng = np.random.default_rng(seed)
    everything = np.arange(len(fitness.words))
    population = rng.permuted(np.tile(everything, (POPULATION, 1)), axis=1)
    greedy = greedy_extract(fitness)
    population[0] = [*greedy, *rng.permutation(np.setdiff1d(everything, greedy))]
    best = _polish(fitness, evolve(population, fitness, rng))
    # A small cluster's population soon agrees on one answer, but there a fresh start costs little.
    for _ in range(min(RESTART_BUDGET // (len(everything) * len(best)), MOST_RESTARTS)):
        orders = rng.permuted(population, axis=1)
        scores, sizes = fitness(orders)
        start = orders[scores.argmax(), : sizes[scores.argmax()]].tolist()
        best = max(best, _polish(fitness, start), key=fitness.score)
    return best


def greedy_extract(fitness: RougeFitness, start: list[int] | None = None, banned: int | None = None) -> list[int]:
    """Appends the sentence that helps most, for as long as one does."""
    chosen = list(start or [])
    score = fitness.score(chosen) if chosen else -1
    while True:
        scores = fitness.appended_scores(chosen)
        scores[chosen if banned is None else [*chosen, banned]] = -1
        if scores.max() <= score:
            return chosen
        chosen.append(int(scores.argmax()))
        score = scores.max()


def _polish(fitness: RougeFitness, best: list[int]) -> list[int]:
    """Drops each sentence in turn and fills the gap greedily, until no drop helps."""
    untried, score = list(best), fitness.score(best)
    while untried:
        dropped = untried.pop()
        rival = greedy_extract(fitness, [index for index in best if index != dropped], banned=dropped)
        if (rival_score := fitness.score(rival)) > score + 1e-12:
            best, untried, score = rival, rival[::-1], rival_score
    return best
