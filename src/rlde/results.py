"""A study's folder: `runs.parquet` holds a row a run, and `study.json` says what the study is.

A compact study's runs have no curves, and `curves.parquet` summarises those for each cell.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import Field

from rlde.conventions import PURPOSES, SOLVED
from rlde.errors import InputError
from rlde.files import replacing
from rlde.settings import Settings

if TYPE_CHECKING:  # workers write rows, and should not pay for pandas
    from pandas import DataFrame

FORMAT_VERSION = 2
RECORD_FILE, RUNS_FILE, CURVES_FILE = "study.json", "runs.parquet", "curves.parquet"
SET_ASIDE = ".rlde-earlier"  # marks a folder of results that newer ones took the place of

SCHEMA = pa.schema(
    [
        ("algorithm", pa.string()),  # the catalogue's name: "lshade"
        ("label", pa.string()),  # the column it gets in tables, unique in a study: "L-SHADE"
        ("suite", pa.string()),
        ("function", pa.int16()),
        ("variant", pa.string()),  # empty unless the suite has variants
        ("dimension", pa.int32()),
        ("seed", pa.int64()),
        ("max_evals", pa.int64()),
        ("error", pa.float64()),  # value − optimum, unrounded; +inf if the run found no finite value
        ("value", pa.float64()),
        ("evaluations", pa.int64()),
        ("solved_at", pa.int64()),  # evaluations until the error fell below SOLVED; null if it never did
        *[(f"spent_{purpose}", pa.int64()) for purpose in PURPOSES],
        ("seconds", pa.float64()),  # CPU time
        ("checkpoints", pa.list_(pa.int64())),
        ("curve", pa.list_(pa.float64())),  # the best error so far at each checkpoint
        # What a controller chose: a mean for each hundredth of the budget, by name. Empty without a controller.
        ("decisions", pa.map_(pa.string(), pa.list_(pa.float32()))),
        ("measures", pa.map_(pa.string(), pa.float64())),  # of a job shop's schedule: makespan, load and gap
        ("settings", pa.string()),  # JSON
        ("code_version", pa.string()),
        ("policy_hash", pa.string()),  # empty for an algorithm that learns nothing
        ("machine", pa.string()),  # the kind of processor and the libraries that made the run; empty if unknown
    ],
    metadata={"format_version": str(FORMAT_VERSION)},
)


class TrainingRecord(Settings):
    """How a policy that the study used was made."""

    algorithm: str
    suite: str
    dimension: int
    seconds: float  # CPU time
    curves: dict[str, list[float]]  # a value an epoch


def shown(value: Any) -> str:
    """A setting's value as one would type it."""
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return value if isinstance(value, str) else json.dumps(int(value) if whole else value, separators=(",", ":"))


class Arm(Settings):
    """How one column of an ablation or a sweep came about."""

    algorithm: str  # the label of the algorithm without the changes
    changes: dict[str, Any] = Field(default={})  # by setting; the names of ablations are under "ablation"
    base: str = ""  # the label that it is measured against, which may be its own

    def label(self, without: str = "") -> str:
        changes = {key: value for key, value in self.changes.items() if key != without}
        parts = [value if key == "ablation" else f"{key}={shown(value)}" for key, value in changes.items()]
        return f"{self.algorithm} {', '.join(parts)}".strip()


def rebased(arms: dict[str, Arm], reference: str) -> dict[str, Arm]:
    """With `reference` as the base of its algorithm's arms, so that a study has one standard of comparison."""
    if reference not in arms or arms[reference].base == reference:
        return arms
    if any("ablation" in arm.changes for arm in arms.values()) or not arms[reference].changes:
        raise InputError(f"{reference} cannot be the reference: it is measured against {arms[reference].base}.")
    ours = arms[reference].algorithm
    return {label: arm.changed(base=reference) if arm.algorithm == ours else arm for label, arm in arms.items()}


class SearchRecord(Settings):
    problems: str  # what the trials ran on, as a phrase
    trials: list[dict[str, Any]]  # the first has the initial settings
    gains: list[float]
    importances: dict[str, float]
    published: dict[str, Any]

    @property
    def best(self) -> int:
        return self.gains.index(max(self.gains))


Design = Literal["comparison", "ablation", "sweep"]


def floor_of(suite: str, stop_when_solved: bool) -> float:
    """Errors closer than this are equal. One's own problems have no known scale, unless runs stop at SOLVED."""
    return 0.0 if suite == "own" and not stop_when_solved else SOLVED


class StudyRecord(Settings):
    """What a study planned, so that its report can name missing cells and label its tables."""

    name: str
    title: str
    profile: str
    caveat: str = ""  # how the study is smaller than the paper's; printed on every table
    labels: list[str]  # in column order
    reference: str  # the label that the others are tested against
    suite: str
    suite_title: str
    numbering: str  # which function numbering the suite uses, as a phrase
    functions: dict[int, list[int]]  # by dimension
    variants: list[str] = Field(default=[""])
    seeds: list[int]
    stop_when_solved: bool = False  # whether a run ends once its error is below SOLVED
    paper: str = ""  # whose table numbers `numbers` holds
    numbers: dict[str, str] = Field(default={})  # by kind: {"friedman": "Table 5", "means_30": "Table 2"}
    curve_functions: list[int] = Field(default=[])  # whose convergence the report features
    trainings: list[TrainingRecord] = Field(default=[])
    instances: list[str] = Field(default=[])  # the names of a set of job shops, whose dimension is given as 0
    summary: bool = False  # whether its rows are means, with the columns `std` and `runs`, and not runs
    design: Design = "comparison"
    arms: dict[str, Arm] = Field(default={})  # by label, unless it is a plain comparison
    search: SearchRecord | None = None  # whose winner this study checks
    machine: str = ""  # those of its runs, with "; " between several
    # By label, the settings that differ from the algorithm's usual ones. None if they were not recorded.
    unusual: dict[str, dict[str, Any]] | None = None
    # What defines its problems beyond the suite's name. Studies that disagree on a term ran on different problems.
    terms: dict[str, str] = Field(default={})

    @property
    def floor(self) -> float:
        return floor_of(self.suite, self.stop_when_solved)


@dataclass(frozen=True)
class Study:
    record: StudyRecord
    runs: "DataFrame"
    curves: "DataFrame | None" = None  # of a compact study: a row a cell, with its `dimension`


def write_study(
    folder: str | os.PathLike[str], record: StudyRecord, table: pa.Table, curves: pa.Table | None = None
) -> None:
    if curves is not None:
        with replacing(Path(folder, CURVES_FILE)) as scratch:
            floats = [f"{field.name}.list.element" for field in curves.schema if field.type == pa.list_(pa.float64())]
            options = {"use_dictionary": False, "use_byte_stream_split": floats}
            pq.write_table(curves.replace_schema_metadata(SCHEMA.metadata), scratch, compression="zstd", **options)
    with replacing(Path(folder, RUNS_FILE)) as scratch:
        pq.write_table(table.select(SCHEMA.names).cast(SCHEMA), scratch, compression="zstd")
    with replacing(Path(folder, RECORD_FILE)) as scratch:
        fields = {
            "format_version": FORMAT_VERSION,
            **record.model_dump(),
        }  # its JSON mode would lose an infinite setting
        scratch.write_text(json.dumps(fields, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def read_record(folder: str | os.PathLike[str]) -> StudyRecord:
    try:
        fields = json.loads(Path(folder, RECORD_FILE).read_text(encoding="utf-8"))
        if not isinstance(fields, dict):
            raise ValueError(f"{RECORD_FILE} holds no record")
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the study in {folder}: {error}") from None
    _check_version(Path(folder, RECORD_FILE), str(fields.pop("format_version", "none")))
    return StudyRecord(**fields)


def read_study(folder: str | os.PathLike[str]) -> Study:
    record, runs = read_record(folder), _read(Path(folder, RUNS_FILE))
    compact = Path(folder, CURVES_FILE).is_file() and runs["curve"].null_count  # else the file is left over
    study = Study(record, runs.to_pandas(), _read(Path(folder, CURVES_FILE)).to_pandas() if compact else None)
    return _upgraded(study) if runs.schema.metadata[b"format_version"] == b"1" else study


def _upgraded(study: Study) -> Study:
    """Version 1 had one machine for all runs, and its problems' terms only within each run's code version."""
    record, terms = study.record, {}
    for function, version in study.runs[["function", "code_version"]].dropna().drop_duplicates().to_numpy():
        if record.instances:
            terms["makespan_weight"] = version.partition(".")[2]
        elif record.suite == "own":
            terms[f"F{function}"] = version.partition("-")[2].rpartition(".")[0]
    return Study(record.changed(terms=terms), study.runs.assign(machine=record.machine), study.curves)


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            table = file.read()
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the study in {path.parent}: {error}") from None
    _check_version(path, (table.schema.metadata or {}).get(b"format_version", b"none").decode())
    return table


def _check_version(path: Path, version: str) -> None:
    if version not in ("1", str(FORMAT_VERSION)):
        raise InputError(f"{path} has format version {version}, not 1 or {FORMAT_VERSION}.")


def find_studies(folder: str | os.PathLike[str]) -> list[Path]:
    """`folder` if it is a study's, else the studies' folders below it, without those that were set aside."""
    if Path(folder, RECORD_FILE).is_file():
        return [Path(folder)]
    if found := studies_below(Path(folder)):
        return found
    raise InputError(f"No study in {folder}: a study's folder holds {RECORD_FILE} and {RUNS_FILE}.")


def studies_below(folder: Path) -> list[Path]:
    aside = {mark.parent for mark in folder.rglob(SET_ASIDE)} - {folder}
    return sorted(record.parent for record in folder.rglob(RECORD_FILE) if aside.isdisjoint(record.parents))


def load_results(folder: str | os.PathLike[str]) -> "DataFrame":
    """The runs of a study, or of a folder of studies: a row a run.

    Beside the stored columns it has `study`, `ablation`, and one for each setting that a sweep changed.
    """
    import pandas as pd

    frames = []
    for study in map(read_study, find_studies(folder)):
        arms, labels = study.record.arms, study.runs["label"]
        changed = {key for arm in arms.values() for key in arm.changes}.difference(study.runs)
        values = {key: labels.map({k: arm.changes.get(key) for k, arm in arms.items()}) for key in sorted(changed)}
        frames.append(study.runs.assign(**values | {"study": study.record.name}))
    runs = pd.concat(frames, ignore_index=True)
    return runs.assign(ablation=runs["ablation"].fillna("") if "ablation" in runs else "")
