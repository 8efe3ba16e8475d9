"""Transcripts to draw samples from, and made-up errors that cluster."""

from typing import NamedTuple

import numpy as np
import soundfile

import inspector
from inspector.backend.analysis.sample.interval import interval
from tests.support import written


def stm(count, recording="talk", step=12):
    """Segments of four words and 8 s each. With the usual step, each is a stretch."""
    return "".join(f"{recording} 1 Ana {at * step} {at * step + 8} w{at} bá ka ŋa\n" for at in range(count))


def talk_with_sound(folder, count, seconds, name="talk"):
    path = written(folder, f"{name}.stm", stm(count, name))
    soundfile.write(folder / f"{name}.wav", np.zeros(seconds * 8000, np.int16), 8000)
    return path


def every_stretch(source):
    """Those that are still to check, in the random order."""
    return inspector.estimate_error_rate(source, ahead=10**6).to_check


class Population(NamedTuple):
    """The errors and the reference's length in each stretch."""

    errors: np.ndarray
    lengths: np.ndarray

    @property
    def rate(self):
        return self.errors.sum() / self.lengths.sum()


def clustered(random, rate, ruined, count=20_000):
    """Stretches of about 25 words, each with its own error rate. A tenth are silent, and a share are `ruined`.

    In a ruined one every word is wrong, and about five more are invented, even if it is silent.
    """
    lengths = random.poisson(random.gamma(5, 5, count)) * (random.random(count) > 0.1)
    errors = random.binomial(lengths, np.minimum(random.gamma(2, rate / 2, count), 1))
    is_ruined = random.random(count) < ruined
    return Population(np.where(is_ruined, lengths + random.poisson(5, count), errors), lengths)


def draw(random, population, size):
    """Stretches in a random order, up to the last of `size` with speech."""
    order = random.choice(len(population.errors), min(3 * size, len(population.errors)), replace=False)
    return order[: np.cumsum(population.lengths[order] > 0).searchsorted(size) + 1]


def limits_of(population, drawn):
    return interval(population.errors[drawn], population.lengths[drawn], len(population.errors))


def coverage(population, limits):
    """The share of these intervals that hold the true rate, and their median width."""
    low, high = np.array(limits).T
    return np.mean((low <= population.rate) & (population.rate <= high)), np.median(high - low)
