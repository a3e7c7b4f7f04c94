"""A study's folder: `runs.parquet` holds a row a run, and `study.json` says what the study is."""

from pathlib import Path

import pyarrow as pa

from rlde.settings import Settings

FORMAT_VERSION = 1
SOLVED = 1e-8  # errors below this count as zero, as in the CEC competitions
PURPOSES = ("trials", "walks", "restarts", "refinement")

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
        ("error", pa.float64()),  # value − optimum, unrounded
        ("value", pa.float64()),
        ("evaluations", pa.int64()),
        ("solved_at", pa.int64()),  # evaluations until the error fell below SOLVED; null if it never did
        *[(f"spent_{purpose}", pa.int64()) for purpose in PURPOSES],
        ("seconds", pa.float64()),  # CPU time
        ("checkpoints", pa.list_(pa.int64())),
        ("curve", pa.list_(pa.float64())),  # the best error so far at each checkpoint
        ("settings", pa.string()),  # JSON
        ("code_version", pa.string()),
        ("policy_hash", pa.string()),  # empty for an algorithm that learns nothing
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
    variants: list[str] = [""]
    seeds: list[int]
    paper: str = ""  # whose table numbers `numbers` holds
    numbers: dict[str, str] = {}  # by kind of table or figure: {"friedman": "Table 5", "means_30": "Table 2"}
    curve_functions: list[int] = []  # whose convergence the report features
    trainings: list[TrainingRecord] = []
