"""Array types, and records: the mutable structures that Python and kernels share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Record: TypeAlias = Any  # one element of a structured array, with its fields as attributes
Records: TypeAlias = Any

WIDTH = 8  # doubles that one SIMD operation handles


def structure(**fields: Any) -> np.dtype:
    if hidden := [name for name in fields if hasattr(np.record, name)]:
        raise ValueError(f"NumPy's own attributes would hide the fields {hidden}")
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)), align=True)


def record(dtype: np.dtype, **values: Any) -> Record:
    """One record, zero except for `values`."""
    result = np.zeros(1, dtype)[0]
    for name, value in values.items():
        result[name] = value
    return result


def padded(rows: int, dimension: int) -> Floats:
    """Zeroed rows for points. Each fills whole SIMD lanes and starts on a cache line."""
    stride = -(-dimension // WIDTH) * WIDTH
    buffer = np.zeros(rows * stride + WIDTH)
    start = -buffer.ctypes.data // 8 % WIDTH
    return buffer[start : start + rows * stride].reshape(rows, stride)
