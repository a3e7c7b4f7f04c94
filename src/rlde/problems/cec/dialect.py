"""What opfunu 1.0.4's versions of CEC2017 and CEC2022 have in common, where they leave the organisers' code."""

from dataclasses import replace

import numpy as np

from rlde.numerics.elementary import power, sin, sinpi_squared
from rlde.numerics.lanes import ZERO, Lanes, Tile, fabs, floor, sqrt, where
from rlde.problems.cec import base as g
from rlde.problems.cec import cec2017
from rlde.problems.cec.formula import Base, Definition, Formula, Frame, Hybrid, Misread, Scaled, Term, Vector, base


def scaled(function: Scaled, scale: float, plus: float = 0.0) -> Base:
    """function(scale·z + plus), in place of its official scale."""
    return lambda z: replace(function, scale=1.0)(scale * z + plus)


def unscaled(function: Scaled) -> Base:
    return scaled(function, 1.0)


@base()
def _quartic(z: Tile) -> Lanes:
    square = z[0] * z[0]
    return square + square * square


def zakharov(z: Vector) -> list[Term]:
    """Without the weights i + 1."""
    return g.sphere(z) + _quartic(np.full((1, len(z)), 0.5) @ z)


@base()
def schaffer_f7(z: Tile) -> Lanes:
    """The sine is not squared, and a pair's squared length stands for its length."""
    total = ZERO
    for i in range(len(z) - 1):
        q = z[i] * z[i] + z[i + 1] * z[i + 1]
        total += sqrt(q) * (1.0 + sin(50.0 * power(q, 0.2)))
    return total * total / (len(z) - 1) ** 2


@base(scale=0.0512)
def stepped_rastrigin(z: Tile) -> Lanes:
    """Every term counts twice. Positive coordinates go to the nearest half, and negative ones towards zero."""
    total = ZERO
    for t in z:
        size = fabs(t)
        u = where(size < 0.5, size, 0.5 * floor(2.0 * size + where(t > 0.0, 0.5, 0.0)))
        total += 2.0 * u * u + 40.0 * sinpi_squared(u)
    return total


def lunacek(z: Vector) -> list[Term]:
    """No coordinate is mirrored, and the funnels are rotated too."""
    return unscaled(g.two_funnels)(z) + unscaled(g.ripples)(z)


levy = scaled(g.centred_levy, 0.0512)

_OWN: dict[Base | Misread, Base] = {g.zakharov: zakharov, cec2017.LUNACEK: lunacek, cec2017.SCHAFFER_F7: schaffer_f7}


def unscaled_parts(official: Hybrid) -> Hybrid:
    """An official hybrid with opfunu's base functions, none of which scales its block."""
    parts = [(_OWN.get(part, part), tenths) for part, tenths in official.parts]
    return Hybrid([(unscaled(part) if isinstance(part, Scaled) else part, tenths) for part, tenths in parts])


def around_first(definition: Definition, frames: list[Frame]) -> Definition:
    """Every component is shifted as the first is. Only its weight is centred on its own shift."""

    def moved(formula: Formula) -> Formula:
        return lambda y, frame: formula(y + (frame.shift - frames[0].shift), frame)

    return [part._replace(formula=moved(part.formula)) for part in definition]
