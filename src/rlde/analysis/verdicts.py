"""What every test shares: when two errors tie, and when a difference counts."""

import numpy as np
from numpy.typing import ArrayLike

from rlde.conventions import SOLVED

ALPHA = 0.05
VERDICTS = ["better", "tie", "worse"]  # always said of the reference


def zeroed(errors: ArrayLike) -> np.ndarray:
    """Errors within 1e-8 of the optimum count as 0. A lower one, which beats a best-known value, stays."""
    values = np.asarray(errors, dtype=float)
    return np.where(np.abs(values) < SOLVED, 0.0, values)


def resolved(errors: ArrayLike) -> np.ndarray:
    """Errors to the nearest 1e-8, so that rounding noise at a shared local optimum decides nothing."""
    values = zeroed(errors)
    with np.errstate(over="ignore"):
        return np.where(np.abs(values) < 1e15, values.round(round(-np.log10(SOLVED))), values)


def verdicts(p: ArrayLike, advantage: ArrayLike) -> np.ndarray:
    """`advantage` is positive where the reference did better."""
    return np.array(VERDICTS)[np.where(np.less(p, ALPHA), 1 - np.sign(advantage), 1).astype(int)]


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's step-down correction of one family of p-values."""
    order = np.argsort(p)
    stepped = np.maximum.accumulate(np.sort(p) * np.arange(len(order), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)]
