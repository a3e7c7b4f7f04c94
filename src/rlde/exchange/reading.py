"""Other people's results as studies: a row a run, or a paper's means and deviations."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from rlde.errors import InputError
from rlde.exchange.sheets import Sheet, decimal_reader, read_sheets, whole
from rlde.problems import suites
from rlde.results import SCHEMA, Study, StudyRecord

COLUMNS = {
    "label": "label algorithm method optimizer optimiser",
    "suite": "suite benchmark",
    "function": "function func fn f problem function_id",
    "variant": "variant",
    "dimension": "dimension dim dimensions d",
    "max_evals": "max_evals budget maxfes max_fes",
    "seed": "seed run",
    "error": "error final_error",
    "value": "value fitness",
    "mean_error": "mean_error mean",
    "mean_value": "mean_value",
    "std": "std sd stdev std_dev deviation standard_deviation",
    "runs": "runs n",
}
MEASURES = ("error", "value", "mean_error", "mean_value")
CELL = ["label", "function", "variant", "dimension"]


def read_outside(path: Path, given: Mapping[str, Any], renumbered: bool | None = None) -> list[Study]:
    """A study for each suite in the file. `given` holds what it has no column for."""
    sheets = read_sheets(
        path, lambda header: "function" in (found := _columns(header)) and bool(found.keys() & MEASURES)
    )
    rows = [row for sheet in sheets for row in _rows(sheet, {"label": path.stem, "variant": "", **given})]
    if not rows:
        raise InputError(
            f"{path} has no rows under a header with `function` and one of {', '.join(MEASURES)}. "
            "Give a row for each run, or for each algorithm and function."
        )
    table = pd.DataFrame(rows)
    return [_study(path, part, renumbered) for _, part in table.groupby(["suite", "summary"], sort=False)]


def _columns(header: list[str]) -> dict[str, int]:
    firsts = {key: [name for name in names.split() if name in header] for key, names in COLUMNS.items()}
    return {key: header.index(found[0]) for key, found in firsts.items() if found}


def _rows(sheet: Sheet, given: dict[str, Any]) -> Iterator[dict[str, Any]]:
    columns = _columns(sheet.header)
    measure = next(key for key in MEASURES if key in columns)
    summary = measure.startswith("mean")
    if twice := [sheet.header[k] for k in columns.values() if sheet.header.count(sheet.header[k]) > 1]:
        raise InputError(f"{sheet.place} has two columns named {twice[0]}.")
    for key in ("suite", "dimension", "max_evals", *["runs"] * summary):
        if key not in columns and key not in given:
            raise InputError(f"{sheet.place} has no column for {key}. Add one, or give {key}= on the command line.")
    numeric = [columns[key] for key in (measure, "std") if key in columns]
    number = decimal_reader([row[k] for _, row in sheet.rows for k in numeric if k < len(row)], sheet.delimiter)
    readers: dict[str, Callable[[Any], Any]] = {
        "label": str,
        "suite": _suite_name,
        "function": lambda cell: whole(re.sub(r"^[fF]\s*", "", str(cell))),
        "variant": lambda cell: str(cell).lower(),
        **dict.fromkeys(
            ("dimension", "max_evals", "runs" if summary else "seed"), lambda c: whole(str(c).rstrip("dD"))
        ),
        **dict.fromkeys((measure, *["std"] * summary), lambda cell: _finite(number(cell))),
    }
    for line, cells in sheet.rows:
        if any(cell not in ("", None) for cell in cells[len(sheet.header) :]):
            raise InputError(f"{sheet.place}, line {line} has more cells than the header. Is a comma decimal there?")
        row: dict[str, Any] = {"summary": summary, "relative": measure.endswith("error")}
        for key, read in readers.items():
            cell = (cells[columns[key]] if columns[key] < len(cells) else None) if key in columns else given.get(key)
            if cell in ("", None) and key == "label":
                raise InputError(f"{sheet.place}, line {line} names no algorithm. Fill in every row.")
            if cell in ("", None) and (key == "variant" or key not in columns):
                row[key] = "" if key == "variant" else None
                continue
            try:
                row["error" if key == measure else key] = read("" if cell is None else cell)
            except ValueError as error:
                cause = "is not a number" if "convert" in str(error) else error
                raise InputError(f"{sheet.place}, line {line}: {key} {cell or ''!r} {cause}.") from None
        yield row


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError("is not finite")
    return number


def _suite_name(cell: Any) -> str:
    name = re.sub(r"[\W_]+", "_", re.sub(r"^cec[\W_]*", "cec", str(cell).lower()))
    if name not in suites.SUITES:
        raise ValueError(f"is none of {', '.join(suites.SUITES)}")
    return name


def _study(path: Path, table: pd.DataFrame, renumbered: bool | None) -> Study:
    suite, summary = suites.suite(table["suite"].iloc[0]), bool(table["summary"].iloc[0])
    table = table.assign(variant=table["variant"].replace("", suite.variants[-1]))
    if suite.withdrawn:
        if renumbered is None and table["function"].isin(suite.withdrawn).any() and table["function"].max() < 30:
            raise InputError(
                f"{path} has an F2 and no F30, as if it numbered {suite.title} without the withdrawn F2. "
                "Say renumbered=true if it does, and renumbered=false if not."
            )
        table["function"] += (table["function"] >= 2) & bool(renumbered)
    for (function, dimension, variant), rows in table.groupby(["function", "dimension", "variant"]):
        suite.check(function, dimension, variant)
        if len(values := rows.index[~rows["relative"]]):
            table.loc[values, "error"] -= suites.problem(suite.name, function, dimension, variant).optimum
    counted = table.groupby(CELL).cumcount() + 1
    table["seed"] = 1 if summary else table["seed"].fillna(counted).astype(int)
    for _, row in table[table.duplicated([*CELL, "seed"])].head(1).iterrows():
        what = "" if summary else f"run {row.seed} of "
        raise InputError(f"{path} has {what}{row.label} on F{row.function} at {row.dimension}D more than once.")
    record = StudyRecord(
        name=path.stem,
        title=f"{path.name} on {suite.title}",
        profile="outside",
        labels=list(table["label"].unique()),
        reference=table["label"].iloc[0],
        suite=suite.name,
        suite_title=suite.title,
        numbering=suite.numbering,
        functions={d: sorted(set(rows["function"])) for d, rows in table.groupby("dimension")},
        variants=list(table["variant"].unique()),
        seeds=sorted(set(table["seed"])),
        summary=summary,
    )
    extra = ["std", "runs"] * summary
    return Study(record, table.assign(algorithm=table["label"]).reindex(columns=SCHEMA.names + extra))
