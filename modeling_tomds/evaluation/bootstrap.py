"""Confidence intervals by resampling examples."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import bootstrap

RESAMPLES = 2000
SEED = 0


def bootstrap_interval(strata: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The 95% percentile interval of the mean of the strata's means, each stratum resampled by itself.

    For a paired interval, pass the differences between two systems, example by example.
    """
    # SciPy refuses a single value; two copies of it resample to the same thing.
    samples = [np.resize(values, max(len(values), 2)) for values in strata]
    rng = np.random.default_rng(SEED)
    result = bootstrap(samples, _mean_of_means, n_resamples=RESAMPLES, batch=200, method="percentile", rng=rng)
    return float(result.confidence_interval.low), float(result.confidence_interval.high)


def _mean_of_means(*samples: np.ndarray, axis: int) -> np.ndarray:
    return np.mean([sample.mean(axis=axis) for sample in samples], axis=0)
