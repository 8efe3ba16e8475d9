"""A 95% interval for an error rate that was counted in a random sample of stretches.

The rate is a ratio of two sums, and errors come in bursts, so the variance is taken between stretches and not between
words. The usual `rate ± t × standard error` is then still too short above: a few ruined stretches hold many of the
errors, and a sample that misses them looks both good and certain. So the limits are those of a gamma distribution with
that variance, and the upper one allows for one more bad stretch than was drawn.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

FEWEST = 20  # stretches with speech, below which there is no interval
_Z = NormalDist().inv_cdf(0.975)
_BAD_SHARE = 0.75  # the stretch that is allowed for loses at least this much of what an average one has right


def interval(errors: Sequence[int], lengths: Sequence[int], population: int) -> tuple[float, float]:
    """The limits of `sum(errors) / sum(lengths)`, for stretches drawn without replacement from `population` of them.

    `lengths` are the units in each stretch's reference. At least two stretches must have any, unless all were drawn.
    """
    wrong = np.array(errors, float)
    said = np.array(lengths, float)
    total = float(said.sum())
    rate = float(wrong.sum()) / total
    unchecked = 1 - len(said) / population
    if not unchecked:
        return rate, rate

    informative = int(np.count_nonzero(wrong + said))  # silence says nothing about the variance
    excess = (wrong - rate * said) / total  # by how much each stretch raises the rate
    variance = unchecked * float(excess @ excess) * informative / (informative - 1)
    one_more = unchecked * max(float(excess.max()), _BAD_SHARE * (1 - rate) / informative)
    t = _student(informative - 1)
    return _gamma_quantile(rate, variance, -t), _gamma_quantile(rate + one_more, variance + one_more**2, t)


def _student(degrees: int) -> float:
    """The 97.5% point of Student's t, by a series that is good to three decimals from 19 degrees of freedom on."""
    return _Z + (_Z**3 + _Z) / (4 * degrees) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * degrees**2)


def _gamma_quantile(mean: float, variance: float, deviate: float) -> float:
    """The point of a gamma distribution that matches a normal deviate. Its cube root is close to normal."""
    if not mean:
        return 0.0
    spread = variance / (9 * mean**2)
    return mean * max(1 - spread + deviate * math.sqrt(spread), 0) ** 3
