"""Endless training problems: CEC2013's and CEC2014's base functions in new hybrids, compositions and frames."""

import numpy as np

from rlde.problems.cec import base as g
from rlde.problems.cec.formula import Frame, composition, rotated, single
from rlde.problems.cec.program import assemble

# Each with its height in a composition.
BASES = [
    *[(base, 1e-6) for base in (g.elliptic, g.bent_cigar, g.discus)],
    *[(base, 1) for base in (g.rosenbrock, g.rastrigin, g.rastrigin, g.griewank_rosenbrock, g.schaffer_f7)],
    *[(g.schwefel, 0.5)] * 2,
    *[(base, 10) for base in (g.ackley, g.griewank, g.weierstrass, g.katsuura, g.happy_cat, g.hgbat, g.schaffer_f6)],
]


def _pick(rng, count):
    return [BASES[k] for k in rng.choice(len(BASES), count, replace=False)]


def _rotation(rng, dimension):
    """Dense or in shuffled blocks, and slightly stretched; now and then none."""
    matrix, blocks = np.zeros((dimension, dimension)), 1 if rng.random() < 0.35 else rng.integers(2, 7)
    for block in np.array_split(rng.permutation(dimension), min(blocks, dimension)):
        left, right = np.linalg.qr(rng.normal(size=(2, len(block), len(block))))[0]
        matrix[np.ix_(block, block)] = left * rng.uniform(1, 2, len(block)) @ right
    return matrix if rng.random() > 0.08 else np.eye(dimension)


def _hybrid(rng, dimension):
    count = min(rng.integers(3, 6), dimension // 2)
    parts = list(zip(_pick(rng, count), np.array_split(rng.permutation(dimension), count), strict=True))
    return lambda y, frame: [term for (base, _), block in parts for term in base((frame.rotation @ y)[block])]


def generated(rng, dimension):
    kind = rng.random()
    if kind < 0.2:
        definition = single(rotated(_pick(rng, 1)[0][0]))
    elif kind < 0.6:
        definition = single(_hybrid(rng, dimension))
    elif kind < 0.9:
        parts = _pick(rng, rng.integers(3, 7))
        definition = composition(*[(rotated(base), height, 10 * rng.integers(1, 6)) for base, height in parts])
    else:
        definition = composition(*[(_hybrid(rng, dimension), 1, 10 * rng.integers(1, 6)) for _ in range(3)])
    reach = 100 if rng.random() < 0.25 else 80  # some optima lie near the bounds
    frames = [
        Frame(rng.uniform(-reach, reach, dimension), _rotation(rng, dimension), np.arange(dimension))
        for _ in definition
    ]
    return assemble(f"generated {rng.integers(2**63)}", definition, frames, 100.0)
