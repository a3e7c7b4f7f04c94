"""Means and standard deviations of errors of any size."""

import numpy as np
import pandas as pd


def moments(errors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Along the last axis, without NaNs, and with n − 1. An infinite error makes both infinite."""
    # Sorted, so that the same errors in another order give the same mean to the last bit.
    rows = np.sort(errors).reshape(-1, errors.shape[-1])
    infinite = np.isinf(rows)
    rows[infinite] = 0
    # Scaled exactly, by a power of two, since the square of 1e-200 is 0.
    powers = np.frexp(np.fmax.reduce(np.abs(rows), axis=1))[1]
    scaled = pd.DataFrame(np.ldexp(rows, -powers[:, None]))
    mean, std = (
        np.where(infinite.any(axis=1), np.inf, np.ldexp(moment.to_numpy(), powers)).reshape(errors.shape[:-1])
        for moment in (scaled.mean(axis=1), scaled.std(axis=1))
    )
    return mean, std
