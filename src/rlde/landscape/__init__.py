"""Fitness landscape analysis: random walks, and the measures taken along them."""

from rlde.landscape.analysis import Measures, analyse, measure, random_walk

__all__ = ["Measures", "analyse", "measure", "random_walk"]
