"""The commands that work on stored results: report and export."""

from pathlib import Path
from typing import Literal

from rlde.cli.jobs import write_report
from rlde.cli.options import OUTPUTS, Output
from rlde.cli.output import REPORT_FILES, claim
from rlde.cli.overrides import Overrides, parse
from rlde.errors import InputError, unknown
from rlde.exchange.merging import check_budgets, merged
from rlde.exchange.reading import read_outside
from rlde.exchange.writing import FORMATS
from rlde.experiments.plan import Budget, Whole
from rlde.files import replacing
from rlde.reports.export import slug
from rlde.results import Study, find_studies, read_study


class Report(Output):
    merge: bool = True
    reference: str | None = None
    renumbered: bool | None = None
    # For a file that has no such column.
    label: str | None = None
    suite: str | None = None
    dimension: Whole | None = None
    max_evals: Budget | None = None
    runs: Whole | None = None


class Export(Output):
    format: Literal["iohanalyzer", "competition"] = "iohanalyzer"


def report(words: list[str]) -> int:
    paths, overrides = _split(words, "report")
    job = Report(**overrides)
    given = job.model_dump(include={"label", "suite", "dimension", "max_evals", "runs"}, exclude_none=True)
    if (given or job.renumbered is not None) and not any(path.is_file() for path in paths):
        raise InputError(f"{next(iter(given), 'renumbered')} describes an outside file, and none is given.")
    studies = []
    for path in paths:
        studies += read_outside(path, given, job.renumbered) if path.is_file() else _stored(path)
    studies = merged(studies) if job.merge and len(paths) > 1 else list(map(check_budgets, studies))
    if job.reference:
        if not any(job.reference in study.record.labels for study in studies):
            raise unknown(
                "reference", job.reference, dict.fromkeys(k for study in studies for k in study.record.labels)
            )
        studies = [_against(job.reference, study) for study in studies]
    output = job.output or (paths[0] if len(paths) == 1 and paths[0].is_dir() else OUTPUTS / "report")
    claim(output, REPORT_FILES)
    print(write_report(studies, output))
    return 0


def export(words: list[str]) -> int:
    paths, overrides = _split(words, "export")
    job = Export(**overrides)
    output, studies = job.output or OUTPUTS / job.format, [study for path in paths for study in _stored(path)]
    if len({study.record.name for study in studies}) < len(studies):
        raise InputError("Two of these studies have one name. Export them one at a time.")
    for study in studies:
        files, folder = dict(FORMATS[job.format](study)), output / slug(study.record.name)
        claim(folder, files)
        for name, text in files.items():
            with replacing(folder / name) as scratch:
                scratch.write_text(text, encoding="utf-8", newline="")
    print(output.resolve())
    return 0


def _split(words: list[str], command: str) -> tuple[list[Path], Overrides]:
    given = [word for word in words if "=" not in word or Path(word).exists()]
    if not given:
        raise InputError(f"Name the folder of a study, or a folder of studies: rlde {command} DIR.")
    paths = {Path(word).resolve(): Path(word) for word in given}
    return list(paths.values()), parse(word for word in words if word not in given)


def _stored(path: Path) -> list[Study]:
    return list(map(read_study, find_studies(path)))


def _against(reference: str, study: Study) -> Study:
    return Study(study.record.changed(reference=reference), study.runs) if reference in study.record.labels else study
