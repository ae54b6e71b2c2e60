from collections.abc import Callable

import numpy as np

DAMPING = 0.85
STEPS = 50  # the error shrinks by at least DAMPING at each


def pagerank(similarity_times: Callable[[np.ndarray], np.ndarray], size: int) -> np.ndarray:
    """PageRank on a symmetric graph given only as a product `W @ v`, so that no size × size matrix is built."""
    degrees = similarity_times(np.ones(size))
    inverse_degrees = np.divide(1, degrees, out=np.zeros(size), where=degrees > 1e-9)
    ranks = np.ones(size)
    for _ in range(STEPS):
        ranks = 1 - DAMPING + DAMPING * similarity_times(ranks * inverse_degrees)
    return ranks.round(9)  # equal sentences should tie, whatever the rounding errors
