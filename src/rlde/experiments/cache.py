"""The run cache: a Parquet file a cell, holding every seed computed so far.

While a cell is under way, its runs go into small files of a folder, so that keeping one never rewrites the rest.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from filelock import FileLock

from rlde import results
from rlde.experiments.cell import Cell
from rlde.experiments.home import home
from rlde.files import replacing

# For a run with users' code, JSON: the state of all that it `read`, and its problem's `terms`.
SCHEMA = results.SCHEMA.append(pa.field("inputs", pa.string()))
PROJECT = "<project>"


def path(cell: Cell) -> Path:
    return home() / "runs" / f"{cell.key}.parquet"


def load(cell: Cell, state: Callable[[str], str]) -> pa.Table:
    """The runs whose inputs are now as they were. Those of a damaged file are computed again."""
    return without_stale(pa.concat_tables(map(_read, [file := path(cell), *_parts(file)])), state)


def without_stale(runs: pa.Table, state: Callable[[str], str | None]) -> pa.Table:
    """`state` gives an input's present state, or None if any will do."""
    read = {text: json.loads(text)["read"].items() for text in inputs_of(runs)}
    gone = [text for text in read if any(state(name) not in (then, None) for name, then in read[text])]
    return runs.filter(pc.invert(pc.is_in(runs["inputs"], pa.array(gone, pa.string())))) if gone else runs


def inputs_of(runs: pa.Table) -> list[str]:
    return runs["inputs"].drop_null().unique().to_pylist() if runs["inputs"].null_count < len(runs) else []


def add(cell: Cell, runs: pa.Table, folder: Path) -> None:
    """Any process may do this, with the cache's home as `folder`."""
    _write(runs, folder / "runs" / cell.key / f"{uuid4().hex}.parquet", folder)


def gather(cell: Cell, runs: pa.Table) -> None:
    """Put these runs in the cell's file, with all the others, which another study may have added to meanwhile."""
    with FileLock(home() / "runs.lock"):
        parts = _parts(file := path(cell))
        known = pa.concat_tables([*map(_read, [file, *parts]), runs])
        rows = {
            key: row for row, key in enumerate(zip(*known.select(["seed", "inputs"]).to_pydict().values(), strict=True))
        }
        _write(known if len(rows) == len(known) else known.take(list(rows.values())), file, home())
        for part in parts:
            part.unlink()


def _parts(file: Path) -> list[Path]:
    return list(file.with_suffix("").glob("*.parquet"))


def _read(file: Path) -> pa.Table:
    with suppress(OSError, ValueError), pq.ParquetFile(file, page_checksum_verification=True) as opened:
        return _moved(opened.read(use_threads=False).cast(SCHEMA), PROJECT, str(home().parent))
    return SCHEMA.empty_table()


def _write(runs: pa.Table, file: Path, folder: Path) -> None:
    """A run that found no finite value is left out: its simulator may only have been down."""
    finite = np.isfinite(runs["error"].to_numpy())
    if finite.any():
        with replacing(file) as scratch:
            kept = _moved(runs if finite.all() else runs.filter(finite), str(folder.parent), PROJECT)
            pq.write_table(kept, scratch, write_page_checksum=True, write_statistics=False)


def _moved(runs: pa.Table, old: str, new: str) -> pa.Table:
    """Paths within the project's folder are stored without it, so that it can move with its cache."""
    if runs["inputs"].null_count == len(runs):
        return runs
    old, new = (json.dumps(f":{folder}{os.sep}", ensure_ascii=False)[1:-1] for folder in (old, new))
    return runs.set_column(len(SCHEMA) - 1, "inputs", pc.replace_substring(runs["inputs"], old, new))
