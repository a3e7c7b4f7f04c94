"""A problem of one's own: a function of the dimension."""

import numpy as np

import rlde


def ridge(dimension):
    centre = np.linspace(-3, 3, dimension)

    def values(X):
        return (np.cumsum(X - centre, axis=1) ** 2).sum(axis=1)

    return rlde.define(values, [(-5, 5)] * dimension, optimum=0, vectorized=True)
