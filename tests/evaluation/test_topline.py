import random
from itertools import permutations

import numpy as np
import pytest

from tomds.data.examples import Example
from tomds.evaluation.rouge import rouge_n
from tomds.evaluation.topline import Topline, advance
from tomds.evaluation.topline.fitness import RougeFitness
from tomds.evaluation.topline.genetic import cycle_crossover, evolve, insertion_mutation
from tomds.evaluation.topline.search import best_extract
from tomds.text.words import count_words

# ROUGE-1 in Table 3 and its advance in Table 6, on DUC01 and on DUC02.
PAPER = {
    "Topline": (47.256, 100, 49.570, 100),
    "R2N2_ILP": (36.910, 48.94, 37.960, 44.54),
    "R2N2_GA": (35.880, 43.86, 36.840, 39.19),
    "Ur": (34.280, 35.96, 34.160, 26.38),
    "Sr": (34.060, 34.87, 34.230, 26.72),
    "Ur+Sr": (33.980, 34.48, 35.130, 31.02),
    "LexRank": (33.220, 30.73, 35.090, 30.83),
    "Baseline-first": (31.716, 23.30, 33.385, 22.68),
    "Baseline-random": (26.994, 0, 28.637, 0),
}


@pytest.mark.parametrize("method", PAPER)
@pytest.mark.parametrize("column", [0, 2])
def test_advance_reproduces_the_paper(method, column):
    score, expected = PAPER[method][column : column + 2]
    assert round(advance(score, PAPER["Baseline-random"][column], PAPER["Topline"][column]), 2) == expected


def test_advance_is_undefined_without_a_gap():
    assert advance(30, 20, 20) is None


def cluster(seed, size, vocabulary=12):
    generator = random.Random(seed)

    def text(length):
        return " ".join(f"w{generator.randrange(vocabulary)}" for _ in range(length))

    return [text(generator.randint(1, 8)) for _ in range(size)], [text(18), text(25)]


def true_score(sentences, extract, references, max_words, n):
    summary = " ".join(sentences[index] for index in extract)
    return rouge_n(summary, references, n) if count_words(summary) <= max_words else -1


@pytest.mark.parametrize("n", [1, 2, 3])
def test_fitness_is_exactly_rouge(n):
    sentences, references = cluster(n, 8, vocabulary=4)
    sentences[0] += " unseen"
    fitness = RougeFitness(sentences, references, 20, n)
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(8), (10, 1)), axis=1)
    for order, scores in zip(orders.tolist(), fitness.prefix_scores(orders), strict=True):
        expected = [true_score(sentences, order[: size + 1], references, 20, n) for size in range(len(scores))]
        assert scores == pytest.approx(expected)
        assert [fitness.score(order[: size + 1]) for size in range(len(scores))] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("n", [1, 2])
def test_it_finds_the_exhaustive_optimum(seed, n):
    fitness = RougeFitness(*cluster(seed, 7), 20, n)
    optimum = fitness(np.array(list(permutations(range(7)))))[0].max()
    assert fitness.score(best_extract(fitness)) == pytest.approx(optimum)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n", [1, 2])
def test_it_is_never_below_a_greedy_oracle(seed, n):
    sentences, references = cluster(seed, 60, vocabulary=30)

    def score(extract):
        return true_score(sentences, extract, references, 25, n)

    greedy = []
    while score(longer := max(([*greedy, i] for i in range(60) if i not in greedy), key=score)) > score(greedy):
        greedy = longer
    assert score(best_extract(RougeFitness(sentences, references, 25, n))) >= score(greedy) - 1e-12


def test_evolution_improves_a_random_population():
    fitness = RougeFitness(*cluster(0, 80, vocabulary=40), 25, 1)
    rng = np.random.default_rng(0)
    population = rng.permuted(np.tile(np.arange(80), (50, 1)), axis=1)
    assert fitness.score(evolve(population, fitness, rng)) > fitness(population)[0].max() + 0.03


def test_the_operators_on_worked_examples():
    mother, father = [0, 1, 2, 3, 4, 5], [2, 3, 4, 1, 0, 5]
    children = cycle_crossover(np.array([mother] * 3), np.array([father] * 3), np.array([0, 1, 5]))
    assert children.tolist() == [[2, 1, 4, 3, 0, 5], [0, 3, 2, 1, 4, 5], mother]
    assert insertion_mutation(np.array(mother), 4, 1).tolist() == [0, 4, 1, 2, 3, 5]


def test_it_recovers_a_reference_made_of_source_sentences(documents):
    reference = "The Tarn Street bakery sells rye bread. The Orlen Bridge opened in 1931."
    (draws,) = Topline().predict([Example("", None, documents, [reference])], 40)
    assert [rouge_n(draw["summary_text"], [reference], n) for n, draw in enumerate(draws, 1)] == [1, 1]


@pytest.mark.parametrize(("reference", "max_words", "most_words"), [("Floods came.", 2, 0), ("?", 20, 20)])
def test_it_copes_when_nothing_fits_or_matches(documents, reference, max_words, most_words):
    (draws,) = Topline().predict([Example("", None, documents, [reference])], max_words)
    assert all(count_words(draw["summary_text"]) <= most_words for draw in draws)
