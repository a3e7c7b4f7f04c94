"""A study's runs for IOHanalyzer, and as the competitions' result files."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from rlde.analysis.verdicts import zeroed
from rlde.conventions import SOLVED
from rlde.errors import InputError
from rlde.files import as_text
from rlde.problems import suites
from rlde.results import Study

_TENTHS = [k / 10 for k in range(1, 11)]
_EARLY = {"cec2013": [0.01], "cec2014": [0.01, 0.02, 0.03, 0.05], "cec2017": [0.01, 0.02, 0.03, 0.05]}


def iohanalyzer(study: Study) -> Iterator[tuple[str, str]]:
    """One long CSV file, with a row for each checkpoint of each run."""
    _need_curves(study)
    runs = study.runs.assign(function=(study.runs["function"].astype(str) + " " + study.runs["variant"]).str.strip())
    names = {"label": "algorithm", "seed": "run", "checkpoints": "evaluations", "curve": "error"}
    table = runs[["label", "function", "dimension", "seed", "checkpoints", "curve"]].rename(columns=names)
    yield "runs.csv", as_text(table.explode(["evaluations", "error"]).infer_objects()).to_csv(index=False)


def competition(study: Study) -> Iterator[tuple[str, str]]:
    """A file a cell: a row for each of the competition's checkpoints, and a column a run."""
    if (name := study.record.suite) not in (*_EARLY, "cec2020", "cec2021", "cec2022"):
        raise InputError(f"{study.record.name} is on {study.record.suite_title}, which no competition has files for.")
    _need_curves(study)
    stems = {label: re.sub(r"[^\w.+=-]+", "-", label)[:100].strip(".-") for label in study.record.labels}
    if len({stem.lower() for stem in stems.values()} - {""}) < len(stems):
        stems = {label: f"{stem}-{k}" for k, (label, stem) in enumerate(stems.items(), start=1)}
    for (label, function, variant, dimension), runs in study.runs.groupby(
        ["label", "function", "variant", "dimension"]
    ):
        budget, recorded = runs["max_evals"].iloc[0], runs["checkpoints"].iloc[0]
        shares = [*_EARLY[name], *_TENTHS] if name in _EARLY else suites.suite(name).shares(dimension)
        marks = [int(share * budget + 1e-6) for share in shares]
        errors = zeroed(np.stack(runs["curve"]).T[np.searchsorted(recorded, marks)])
        if name == "cec2022":
            errors = np.vstack([np.maximum(errors, SOLVED), runs["solved_at"].fillna(budget)])
        switches = "".join(str(int(switch in variant)) for switch in ("bias", "shift", "rot"))
        stem = f"{stems[label]}_({switches})" if variant else stems[label]
        yield f"{stem}_{function}_{dimension}.txt", pd.DataFrame(errors).to_csv(sep=" ", header=False, index=False)


def _need_curves(study: Study) -> None:
    if study.runs["curve"].isna().any():
        raise InputError(f"{study.record.name} does not have each run's curve, which this format needs.")


FORMATS = {"iohanalyzer": iohanalyzer, "competition": competition}
