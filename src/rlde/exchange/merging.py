"""Several comparisons as one, as far as they were made on equal terms."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import pandas as pd

from rlde.analysis.comparison import PROBLEM
from rlde.analysis.verdicts import zeroed
from rlde.errors import InputError
from rlde.results import Study

_APART = "They cannot be ranked together; merge=false reports each on its own."
_CELL = ["label", "dimension", *PROBLEM]


def merged(studies: Sequence[Study]) -> list[Study]:
    """A comparison for each suite. Ablations and sweeps stay as they are."""
    groups = defaultdict(list)
    for k, study in enumerate(studies):
        record = study.record
        key = (record.suite.split("_")[0], record.numbering * (record.suite == "own"))
        groups[key if record.design == "comparison" else (record.name, str(k))].append(study)
    return [_merge(group) if len(group) > 1 else check_budgets(group[0]) for group in groups.values()]


def ranked_against(collection: Sequence[Study], others: Sequence[Study]) -> list[Study]:
    """Each comparison of the others, merged with each comparison of the collection that was made on its terms."""
    found = [study for study in others if study.record.design != "comparison"]
    for study in merged([study for study in others if study.record.design == "comparison"]):
        suite, fitting, reasons = study.record.suite, [], []
        for stored in (s for s in collection if s.record.suite == suite and s.record.design == "comparison"):
            try:
                both = _merge([study, stored])
                fitting.append(Study(both.record.changed(name=f"{stored.record.name}_merged"), both.runs))
            except InputError as error:
                reasons.append(f"{stored.record.name}: {error}")
        if not fitting:
            why = " ".join(reasons) or f"The folder has none on {suite}. {_APART}"
            raise InputError(f"No comparison fits {study.record.name}. {why}")
        found += fitting
    return found


def check_budgets(study: Study) -> Study:
    if study.record.design == "comparison":
        for dimension, runs in study.runs.groupby("dimension"):
            if len(labels := runs.groupby("max_evals")["label"].first()) > 1:
                found = " and ".join(f"{budget:,.0f} ({label})" for budget, label in labels.items())
                raise InputError(f"The budgets at {dimension}D differ: {found}. They cannot be ranked together.")
    return study


def _merge(studies: list[Study]) -> Study:
    records = [study.record for study in studies]
    names = " and ".join(record.name for record in records)
    if len(dialects := {record.suite for record in records}) > 1:
        raise InputError(f"{names} ran on different functions: {' and '.join(sorted(dialects))}. {_APART}")
    where = ["dimension", *PROBLEM]
    shared = reduce(pd.merge, (study.runs[where].drop_duplicates() for study in studies))
    if shared.empty:
        raise InputError(f"{names} have no problem and dimension in common. {_APART}")
    notes = [f"{record.name}: {record.caveat}" for record in records if record.caveat]
    if any(len(study.runs.merge(shared)) < len(study.runs) for study in studies):
        notes.append("Only the problems and dimensions that all sources have are compared.")

    frames: dict[str, pd.DataFrame] = {}
    for study in studies:
        for label, runs in study.runs.merge(shared).groupby("label", sort=False):
            name, runs = label, _summarised(runs) if any(r.summary for r in records) else runs
            while name in frames and not _same(frames[name], runs):
                name = f"{name} ({study.record.name})"
            frames.setdefault(name, runs.assign(label=name))
    runs = pd.concat(frames.values(), ignore_index=True).sort_values("seed", kind="stable")
    runs["seed"] = runs.groupby(_CELL).cumcount() + 1
    count = int((sizes := runs.groupby("label")["seed"].max()).min())
    if sizes.max() > count:
        notes.append(f"Each algorithm enters with its first {count} runs, the fewest that any has.")
    record = records[0].changed(
        name=f"{records[0].suite}_merged",
        title=f"{names} on {records[0].suite_title}",
        profile=", ".join(dict.fromkeys(record.profile for record in records)),
        caveat=" ".join(notes),
        labels=list(frames),
        reference=records[0].reference if records[0].reference in frames else next(iter(frames)),
        functions={d: sorted(set(rows["function"])) for d, rows in shared.groupby("dimension")},
        variants=list(shared["variant"].unique()),
        seeds=list(range(1, count + 1)),
        summary=any(record.summary for record in records),
        paper="",
        numbers={},
        trainings=[training for record in records for training in record.trainings],
    )
    return check_budgets(Study(record, runs[runs["seed"] <= count]))


def _same(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Whether two sources hold the same runs of one algorithm."""
    columns = ["dimension", *PROBLEM, "seed", "max_evals", "error"]
    return len(first) == len(second) == len(first[columns].merge(second[columns]))


def _summarised(runs: pd.DataFrame) -> pd.DataFrame:
    """A row a cell, as in a paper's table."""
    if "std" in runs:
        return runs
    cells = runs.assign(error=zeroed(runs["error"])).groupby([*_CELL, "suite", "max_evals"], sort=False)["error"]
    return (
        cells.agg(error="mean", std="std", runs="count")
        .reset_index()
        .assign(seed=1)
        .reindex(columns=[*runs, "std", "runs"])
    )
