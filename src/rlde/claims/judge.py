"""What studies say of a claim."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
import pandas as pd

from rlde.analysis.comparison import CELL, PROBLEM, Comparison
from rlde.analysis.conditions import other_problems
from rlde.analysis.scores import standing
from rlde.analysis.verdicts import zeroed
from rlde.claims.claim import NOT_TESTABLE, Claim
from rlde.claims.measures import MEASURES, Runs
from rlde.results import StudyRecord

DRAWS = 100

Evidence = Mapping[str, tuple[StudyRecord, Sequence[Comparison]]]  # by the study's name


class Finding(NamedTuple):
    claim: Claim
    verdict: str
    reason: str = ""  # why it is not testable
    value: float = np.nan
    error: float = np.nan  # a standard error, over draws of the runs
    lead: float = np.nan
    lead_error: float = np.nan
    rival: str = ""  # the one that it leads least
    indicative: bool = False  # whether a study is smaller than the paper's


class _UntestableError(Exception):
    pass


def judge(claim: Claim, evidence: Evidence) -> Finding:
    try:
        labels, runs, whole = _runs(claim, evidence)
        others = labels[1:]
        rivals = [k for k, label in enumerate(others) if _named(label, claim.rivals)]
        if claim.most:  # a sweep passes through its own base, which is no change
            rivals = [k for k in rivals if not np.array_equal(runs[0], runs[k + 1])]
        if not rivals:
            raise _UntestableError("The study has none of the rivals.")
        if obstacle := MEASURES[claim.measure].obstacle(runs):
            raise _UntestableError(f"There are {obstacle}.")
    except _UntestableError as reason:
        return Finding(claim, NOT_TESTABLE, str(reason))
    values, leads = (scores[:, rivals] for scores in MEASURES[claim.measure].compute(list(map(_draws, runs))))
    value, lead = values.mean(axis=1), (np.median if claim.most else np.min)(leads, axis=1)
    figures = float(value[0]), float(value[1:].std(ddof=1)), float(lead[0]) + 0.0, float(lead[1:].std(ddof=1))
    rival = "the median rival" if claim.most else others[rivals[leads[0].argmin()]]
    smaller = not whole or any(evidence[name][0].caveat for name in claim.studies)
    return Finding(claim, claim.verdict(*figures), "", *figures, rival, smaller)


def _draws(runs: np.ndarray) -> np.ndarray:
    """The runs, then draws of each problem's with replacement. Algorithms share a seed, and so share the draws."""
    picks = np.random.default_rng(0).integers(runs.shape[1], size=(1 + DRAWS, *runs.shape))
    picks[0] = np.arange(runs.shape[1])
    return np.take_along_axis(runs[None], picks, axis=2)


def _named(label: str, patterns: list[str] | None) -> bool:
    return patterns is None or any(fnmatchcase(label, pattern) for pattern in patterns)


def _runs(claim: Claim, evidence: Evidence) -> tuple[list[str], Runs, bool]:
    """For each algorithm, its problems × seeds, on the problems that all have; and whether none is lacking."""
    if claim.untestable:
        raise _UntestableError(claim.untestable)
    rows = pd.concat([_rows(claim, name, evidence) for name in claim.studies])
    if reason := other_problems([evidence[name][0] for name in claim.studies]):
        raise _UntestableError(reason)
    labels = [label for label in rows["label"].unique() if label != claim.of and _named(label, claim.field)]
    labels, where = [claim.of, *labels], ["suite", "dimension", *PROBLEM]
    planned, rows = rows.groupby(where).ngroups, rows[rows["label"].isin(labels) & rows["complete"]]
    rows = rows[rows.groupby(where)["label"].transform("nunique") == len(labels)]
    if rows.empty:
        raise _UntestableError(f"No problem has all the runs of {claim.of} and its rivals.")
    rows = rows.assign(run=rows.groupby([*where, "label"]).cumcount())
    table = rows.pivot(index=where, columns=["label", "run"], values="quantity").dropna(axis=1)
    if table.shape[1] == len(labels):
        raise _UntestableError("One run a problem gives no uncertainty.")
    return labels, [table[label].to_numpy(float) for label in labels], len(table) == planned


def _rows(claim: Claim, name: str, evidence: Evidence) -> pd.DataFrame:
    if name not in evidence:
        raise _UntestableError(f"It needs the study {name}.")
    record, comparisons = evidence[name]
    if not record.numbers:  # which only the paper's own problems keep
        raise _UntestableError(f"The study ran on {record.suite_title}.")
    found = [each.finished for each in comparisons if claim.dimension in (None, each.dimension)]
    if not found:
        raise _UntestableError(f"The study has no runs at {claim.dimension}D.")
    rows = pd.concat(found, ignore_index=True)
    if claim.functions:
        rows = rows[rows["function"].isin(claim.functions)]
    if claim.variant:
        rows = rows[rows["variant"] == claim.variant]
    match MEASURES[claim.measure].quantity:
        case "error":
            quantity = zeroed(rows["error"])
        case "standing":
            quantity = standing(rows)
        case key:
            quantity = rows["measures"].map(lambda measures: dict(measures)[key])
    complete = rows.groupby(["dimension", *CELL])["seed"].transform("size") == len(record.seeds)
    return rows[["suite", "dimension", *CELL]].assign(quantity=quantity, complete=complete)
