"""The run cache: a Parquet file a cell, holding every seed computed so far."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from filelock import FileLock

from rlde.experiments.cell import Cell
from rlde.experiments.home import home
from rlde.files import replacing
from rlde.results import SCHEMA


def path(cell: Cell) -> Path:
    return home() / "runs" / f"{cell.key}.parquet"


def load(cell: Cell) -> pa.Table:
    """No rows if the file is missing or damaged: they are computed again."""
    try:
        with pq.ParquetFile(path(cell), page_checksum_verification=True) as file:
            return file.read(use_threads=False).cast(SCHEMA)
    except (OSError, ValueError):
        return SCHEMA.empty_table()


def store(cell: Cell, runs: pa.Table) -> pa.Table:
    """Add to what is there, which another study may have added to meanwhile. Returns all the cell's rows."""
    with FileLock(home() / "runs.lock"):
        known = load(cell)
        known = pa.concat_tables(
            [known, runs.filter(pc.invert(pc.is_in(runs["seed"], known["seed"].combine_chunks())))]
        )
        with replacing(path(cell)) as scratch:
            pq.write_table(known, scratch, write_page_checksum=True, write_statistics=False)
    return known
