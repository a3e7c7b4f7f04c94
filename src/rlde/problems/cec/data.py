"""The organisers' shifts, rotations and permutations, read from the copy that opfunu installs.

The package is located, never imported: its functions differ from the official ones, and its import
fails with current setuptools.
"""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from rlde.problems.cec.formula import Frame


def folder(year: int) -> Path:
    return Path(str(distribution("opfunu").locate_file(f"opfunu/cec_based/data_{year}")))


def frames(year: int, number: int, dimension: int, count: int) -> list[Frame]:
    """The constants of the first `count` components in the files with this `number`."""
    files = folder(year)
    shifts = np.loadtxt(files / f"shift_data_{number}.txt", ndmin=2, max_rows=count, usecols=range(dimension))
    rotations = np.loadtxt(files / f"M_{number}_D{dimension}.txt", max_rows=count * dimension)
    shuffle = files / f"shuffle_data_{number}_D{dimension}.txt"  # only hybrids need one
    orders = (np.loadtxt(shuffle) if shuffle.exists() else np.zeros(0)).astype(np.int64).reshape(-1, dimension) - 1
    return [
        Frame(shifts[k], rotations[k * dimension :][:dimension], orders[k] if k < len(orders) else np.arange(0))
        for k in range(count)
    ]


def frames_2013(dimension: int, count: int) -> list[Frame]:
    """All functions share two files. The shifts are one stream of numbers, whatever its line breaks."""
    shifts = np.loadtxt(folder(2013) / "shift_data.txt").ravel()[: count * dimension].reshape(count, dimension)
    rotations = np.loadtxt(folder(2013) / f"M_D{dimension}.txt").reshape(-1, dimension, dimension)
    return [Frame(shifts[k], rotations[k], np.arange(0), second=rotations[k + 1]) for k in range(count)]
