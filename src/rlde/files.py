"""Writing files safely."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

if TYPE_CHECKING:
    from pandas import DataFrame


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that becomes `path` once it is whole, so that a reader never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}.tmp")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def as_text(table: "DataFrame") -> "DataFrame":
    """For a CSV file: what a spreadsheet would run as a formula, a header too, gets a leading apostrophe."""
    formula = r"^(\s*[=+\-@])"
    table = table.replace(formula, r"'\1", regex=True)
    return table.rename(columns=lambda name: re.sub(formula, r"'\1", str(name)))
