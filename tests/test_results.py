import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from rlde.errors import InputError
from rlde.files import replacing
from rlde.results import SCHEMA, StudyRecord, TrainingRecord, load_results, read_study, write_study


def store(folder, name="first", error=0.1 + 0.2):
    training = TrainingRecord(algorithm="rlde", suite="cec2014", dimension=10, seconds=1, curves={"r": [1]})
    record = StudyRecord(
        name=name,
        title="σ ≤ 1",
        profile="",
        labels=["DE"],
        reference="DE",
        suite="cec2017",
        suite_title="CEC2017",
        numbering="the organisers'",
        functions={10: [1]},
        seeds=[1],
        trainings=[training],
        unusual={"DE": {"cap": float("inf")}},
    )
    row = {"label": "DE", "function": 1, "dimension": 10, "seed": 1, "error": error, "curve": [2.0, error]}
    write_study(folder, record, pa.Table.from_pylist([row], SCHEMA))
    return record


def test_a_study_reads_back_exactly(tmp_path):
    record = store(tmp_path)
    study = read_study(tmp_path)
    assert study.record == record
    assert study.runs.error.tolist() == [0.1 + 0.2]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["runs.parquet", "study.json"]


def test_a_folder_of_studies_loads_as_one_table(tmp_path):
    store(tmp_path / "a", "first", 1.0)
    store(tmp_path / "deeper" / "b", "second", 2.0)
    assert load_results(tmp_path)[["study", "error"]].values.tolist() == [["first", 1.0], ["second", 2.0]]
    assert load_results(str(tmp_path / "a")).study.tolist() == ["first"]


def test_a_folder_without_a_study_is_named(tmp_path):
    with pytest.raises(InputError, match="No study in"):
        load_results(tmp_path)


def test_another_version_of_the_record_is_refused(tmp_path):
    store(tmp_path)
    path = tmp_path / "study.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format_version": 3}))
    with pytest.raises(InputError, match=r"study\.json has format version 3"):
        read_study(tmp_path)


def test_runs_without_a_version_are_refused(tmp_path):
    store(tmp_path)
    pq.write_table(pa.table({"error": [1.0]}), tmp_path / "runs.parquet")
    with pytest.raises(InputError, match=r"runs\.parquet has format version none"):
        read_study(tmp_path)


@pytest.mark.parametrize("name", ["study.json", "runs.parquet"])
def test_a_truncated_file_is_reported(tmp_path, name):
    store(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:50])
    with pytest.raises(InputError, match="Cannot read the study"):
        read_study(tmp_path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_half():
        with replacing(tmp_path / "file") as scratch:
            scratch.write_text("ha")
            raise OSError("disk full")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        write_half()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
