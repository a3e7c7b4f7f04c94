"""Random streams: SplitMix64 (Steele, Lea and Flood, 2014), whose whole state is a counter."""

import hashlib
from typing import Any, TypeAlias

import numpy as np

from rlde.numerics.arrays import WIDTH, Ints, record, structure
from rlde.numerics.compiler import inline, kernel, private
from rlde.numerics.elementary import LN2, log2, sinpi
from rlde.numerics.lanes import Lanes, sqrt, store, words

Stream: TypeAlias = Any

_BLOCK = 128  # variates of the three laws below are made a block at a time
_NORMAL, _CAUCHY, _EXPONENTIAL = range(3)
_STREAM = structure(counter="u8", left=("i8", 3), blocks=("f8", 3 * _BLOCK))
_words16, _words32 = words(16), words(32)


def stream(*keys: object) -> Stream:
    """The stream that these keys name, such as a seed and a problem."""
    digest = hashlib.blake2b("/".join(map(str, keys)).encode(), digest_size=8).digest()
    return record(_STREAM, counter=int.from_bytes(digest, "little"))


@inline
def bits(rng: Stream) -> np.uint64:
    rng.counter += np.uint64(0x9E3779B97F4A7C15)
    z = rng.counter
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def uniform(rng: Stream) -> float:
    """In [0, 1)."""
    return float(np.int64(bits(rng) >> np.uint64(11))) * 2.0**-53


@inline
def below(rng: Stream, n: int) -> Any:
    """One of 0, …, n − 1, for n < 2³¹. Unsigned arithmetic shows the compiler that the index is not negative."""
    return np.int64((bits(rng) >> np.uint64(32)) * np.uint64(n) >> np.uint64(32))


@private
def uniform_lanes(rng: Stream) -> Lanes:
    """Eight numbers in (0, 1), in steps of 2⁻³²."""
    return _words32((bits(rng), bits(rng), bits(rng), bits(rng))) * 2.0**-32 + (0.5 + 2.0**-33)


@private
def coarse_lanes(rng: Stream) -> Lanes:
    """Eight numbers in (0, 1), in steps of 2⁻¹⁶: enough to compare with a crossover rate."""
    return _words16((bits(rng), bits(rng))) * 2.0**-16 + (0.5 + 2.0**-17)


@kernel
def _refill(rng: Stream, law: int) -> None:
    for k in range(law * _BLOCK, (law + 1) * _BLOCK, 2 * WIDTH):
        u, v = uniform_lanes(rng), uniform_lanes(rng)
        if law == _NORMAL:  # Box–Muller
            radius = sqrt(-2 * LN2 * log2(u))
            first, second = radius * sinpi(2.0 * v), radius * sinpi(2.0 * v + 0.5)
        elif law == _CAUCHY:
            first, second = sinpi(u - 0.5) / sinpi(u), sinpi(v - 0.5) / sinpi(v)
        else:
            first, second = -LN2 * log2(u), -LN2 * log2(v)
        store(rng.blocks, k, first)
        store(rng.blocks, k + WIDTH, second)
    rng.left[law] = _BLOCK


@private
def _next(rng: Stream, law: int) -> float:
    if rng.left[law] == 0:
        _refill(rng, law)
    rng.left[law] -= 1
    return rng.blocks[np.uint64(law * _BLOCK + rng.left[law])]


@inline
def normal(rng: Stream, mean: float, deviation: float) -> float:
    return mean + deviation * _next(rng, _NORMAL)


@inline
def cauchy(rng: Stream, location: float, scale: float) -> float:
    return location + scale * _next(rng, _CAUCHY)


@inline
def exponential(rng: Stream) -> float:
    return _next(rng, _EXPONENTIAL)


@kernel
def shuffle(rng: Stream, items: Ints) -> None:
    for i in range(len(items) - 1, 0, -1):
        j = below(rng, i + 1)
        items[i], items[j] = items[j], items[i]
