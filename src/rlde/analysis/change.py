"""The one measure of ablations, sweeps and searches."""

import numpy as np
from numpy.typing import ArrayLike

from rlde.analysis.verdicts import resolved


def relative_change(errors: ArrayLike, base: ArrayLike) -> np.ndarray:
    """(error − base) over the larger of the two: from −1, solved where the base is not, to +1.

    For a gain it is minus RLDEFLA's Eq. 32. Taken for each problem before any mean, it lets no problem
    decide by the size of its values.
    """
    errors, base = resolved(errors), resolved(base)
    larger = np.maximum(np.abs(errors), np.abs(base))
    return (errors - base) / np.where(larger > 0, larger, 1.0)
