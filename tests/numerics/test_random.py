import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from rlde.numerics import random


def test_bits_are_splitmix64():
    rng = random.stream()
    rng.counter = 1234567  # the vector of Rosetta Code's "Pseudo-random numbers/Splitmix64"
    assert [random.bits(rng) for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (random.uniform, stats.uniform()),
        (random.exponential, stats.expon()),
        (lambda rng: random.normal(rng, 2.0, 3.0), stats.norm(2, 3)),
        (lambda rng: random.cauchy(rng, 0.5, 0.1), stats.cauchy(0.5, 0.1)),
    ],
)
def test_variates_follow_their_law_independently(draw, law):
    rng = random.stream(1)
    u = law.cdf([draw(rng) for _ in range(40_000)])
    assert stats.kstest(u, "uniform").pvalue > 1e-3
    assert all(abs(np.corrcoef(u[lag:], u[:-lag])[0, 1]) < 0.02 for lag in (1, 8))


def test_shuffles_are_equally_likely():
    rng, counts = random.stream(2), Counter()
    for _ in range(6000):
        random.shuffle(rng, items := np.arange(4))
        counts[tuple(items)] += 1
    assert stats.chisquare([counts[order] for order in itertools.permutations(range(4))]).pvalue > 1e-3


def test_a_stream_follows_from_its_keys():
    first = [random.bits(random.stream(*keys)) for keys in [(1, "a"), (1, "a"), (2, "a"), (1, "b")]]
    assert first[0] == first[1]
    assert len(set(first)) == 3
