"""Under what conditions runs were made, and which of those keep them from being compared."""

from collections.abc import Sequence

import pandas as pd

from rlde.results import StudyRecord

STOPS = "stop_when_solved"  # where merged studies differ in it, it is an unusual setting of those that stop


def other_problems(records: Sequence[StudyRecord]) -> str:
    """Why the problems of studies on one suite are not the same; empty if they are."""
    seen: dict[tuple[str, str], tuple[str, str]] = {}
    for record in records:
        for term, value in record.terms.items():
            name, first = seen.setdefault((record.suite, term), (record.name, value))
            if value != first:
                return f"{name} and {record.name} ran on other problems: they differ in {term} ({first} and {value})."
    return ""


def stopping(record: StudyRecord) -> list[str]:
    """The algorithms whose runs end once solved."""
    return [
        label for label in record.labels if record.stop_when_solved or STOPS in (record.unusual or {}).get(label, {})
    ]


def unequal_effort(record: StudyRecord) -> str:
    """Why evaluations cannot be compared; empty if they can."""
    mixed = stopping(record) and not record.stop_when_solved
    return "some runs stop once solved, and others spend their whole budget" if mixed else ""


def machines(runs: pd.DataFrame) -> list[str]:
    return list(runs["machine"].fillna("").replace("", "an unknown one").unique())


def unequal_timing(record: StudyRecord, runs: pd.DataFrame) -> str:
    """Why these runs' times cannot be compared or pooled; empty if they can."""
    if len(found := machines(runs)) > 1:
        return f"the runs were made on different machines ({'; '.join(found)})"
    return unequal_effort(record)
