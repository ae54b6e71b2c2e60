"""The genetic algorithm of the Topline paper, with the settings of its Table 2."""

import numpy as np

from tomds.evaluation.topline.fitness import RougeFitness

GENERATIONS = 60
ELITE_SHARE = 0.10
TOURNAMENT_SIZE = 2
CROSSOVER_RATE = 0.85
MUTATION_RATE = 0.12


def evolve(population: np.ndarray, fitness: RougeFitness, rng: np.random.Generator) -> list[int]:
    """The best extract bred from a population of permutations, one a row."""
    elite_count = round(ELITE_SHARE * len(population))
    for _ in range(GENERATIONS):
        scores, sizes = fitness(population)
        elite = population[np.argsort(-scores, kind="stable")[:elite_count]]
        mothers, fathers = (tournament(scores, len(population) - elite_count, rng) for _ in range(2))
        children = population[mothers]
        # Only the head of a permutation is read, so both operators start from a place there.
        crossed = rng.random(len(children)) < CROSSOVER_RATE
        starts = rng.integers(sizes[mothers[crossed]])
        children[crossed] = cycle_crossover(children[crossed], population[fathers[crossed]], starts)
        for child in np.flatnonzero(rng.random(len(children)) < MUTATION_RATE):
            places = rng.permutation([rng.integers(sizes[mothers[child]]), rng.integers(children.shape[1])])
            children[child] = insertion_mutation(children[child], *places)
        population = np.concatenate([elite, children])
    scores, sizes = fitness(population)
    best = scores.argmax()
    return population[best, : sizes[best]].tolist()


def tournament(scores: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    entrants = rng.integers(len(scores), size=(count, TOURNAMENT_SIZE))
    return entrants[np.arange(count), scores[entrants].argmax(axis=1)]


def cycle_crossover(mothers: np.ndarray, fathers: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each child has its father's genes on the cycle through its start, and its mother's elsewhere."""
    children, place_in_mother = mothers.copy(), np.empty_like(mothers)
    np.put_along_axis(place_in_mother, mothers, np.arange(mothers.shape[1]), axis=1)
    rows, places = np.arange(len(mothers)), starts
    while len(rows):
        children[rows, places] = genes = fathers[rows, places]
        places = place_in_mother[rows, genes]
        unfinished = places != starts[rows]
        rows, places = rows[unfinished], places[unfinished]
    return children


def insertion_mutation(genes: np.ndarray, source: int, target: int) -> np.ndarray:
    return np.insert(np.delete(genes, source), target, genes[source])
