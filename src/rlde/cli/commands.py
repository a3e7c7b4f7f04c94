"""The commands. Each checks all its settings, then works, and returns the exit status."""

import sys
import traceback
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field

from rlde.cli.conf import pipelines
from rlde.cli.output import REPORT_FILES, STUDY_FILES, claim, exhibits
from rlde.cli.overrides import Overrides, parse
from rlde.cli.study import plan_full_study, plan_study
from rlde.cli.training import plan_trainings
from rlde.errors import InputError, unknown
from rlde.experiments.plan import Plan, Whole
from rlde.experiments.policies import Lesson, train_policies
from rlde.experiments.pool import cores, local_pool
from rlde.experiments.record import record_of
from rlde.experiments.runner import Failure, run_study
from rlde.experiments.tracking import serve
from rlde.results import find_studies, read_study, write_study
from rlde.settings import Settings
from rlde.training.catalogue import TRAININGS

OUTPUTS = Path("outputs")
S = TypeVar("S", bound=Settings)


class Report(Settings):
    output: Annotated[Path, AfterValidator(Path.expanduser)] | None = None


class Job(Report):
    workers: Whole = Field(default_factory=cores, ge=1, le=max(8, 2 * cores()))


class Run(Job):
    report: bool = True


class Ui(Settings):
    port: Whole = Field(default=5000, ge=1, le=65535)


def run(words: list[str]) -> int:
    overrides = parse(words)
    job = _take(Run, overrides)
    plan, full = plan_study(overrides), plan_full_study(overrides)
    output = job.output or OUTPUTS / plan.name
    claim(output, STUDY_FILES + REPORT_FILES * job.report)
    failures = _evaluate(plan, full, job.workers, output)
    print(_write_report([output], output) if job.report else output.resolve())
    return 1 if failures else 0


def train(words: list[str]) -> int:
    overrides = parse(words)
    job = _take(Job, overrides)
    lessons = plan_trainings(overrides)
    output = job.output or OUTPUTS / "policies"
    train_policies(lessons, job.workers, output)
    print(output.resolve())
    return 0


def report(words: list[str]) -> int:
    given = [word for word in words if "=" not in word or Path(word).is_dir()]
    job = Report(**parse(word for word in words if word not in given))
    if not given:
        raise InputError("Name the folder of a study, or a folder of studies: rlde report DIR.")
    folders = list(dict.fromkeys(study.resolve() for folder in given for study in find_studies(folder)))
    output = job.output or (Path(given[0]) if len(given) == 1 else OUTPUTS / "report")
    claim(output, REPORT_FILES)
    print(_write_report(folders, output))
    return 0


def reproduce(words: list[str]) -> int:
    """What dvc.yaml does, in one process: train, evaluate with those policies, report."""
    overrides: Overrides = {"profile": "quick"} | parse(words)
    job = _take(Job, overrides)
    teaching = {key: overrides.pop(key) for key in list(overrides) if key.startswith("training.")}
    studies = pipelines()["studies"]
    if "name" in overrides:
        raise InputError("The papers' studies keep their names. Use rlde run to name a study.")
    if "experiment" in overrides:
        if (only := str(overrides["experiment"])) not in studies:
            raise unknown("experiment", only, studies)
        studies = {only: studies[only]}
    asked = {name: overrides | {"experiment": name} for name in studies}
    plans = {name: plan_study(asked[name]) for name in studies}
    lessons = {name: _lessons(plans[name], teaching) for name in studies}
    trained = {lesson.training.algorithm for planned in lessons.values() for lesson in planned}
    for key in teaching:
        if key.split(".")[1] not in trained:
            raise InputError(f"{key} is given, but these studies train {', '.join(sorted(trained)) or 'nothing'}.")

    output = job.output or OUTPUTS / overrides["profile"]
    folders = {name: output / "studies" / name for name in studies}
    claim(output, REPORT_FILES)
    for folder in folders.values():
        claim(folder, STUDY_FILES)
    failures = []
    for name, study in studies.items():
        if lessons[name]:
            policies = output / "policies" / study["training"]
            train_policies(lessons[name], job.workers, policies)
            plans[name] = plan_study(asked[name] | {"policy": str(policies)})
        failures += _evaluate(plans[name], plan_full_study(asked[name]), job.workers, folders[name])
    print(_write_report(list(folders.values()), output))
    return 1 if failures else 0


def ui(words: list[str]) -> int:
    port = Ui(**parse(words)).port
    print(f"MLflow is starting at http://127.0.0.1:{port}. Ctrl-C stops it.", flush=True)
    serve(port)
    return 0


def _take(settings: type[S], overrides: Overrides) -> S:
    return settings(**{key: overrides.pop(key) for key in settings.model_fields if key in overrides})


def _lessons(plan: Plan, teaching: Overrides) -> list[Lesson]:
    """The trainings that a study needs: none for an algorithm whose policy the user has named."""
    learners = [a.name for a in plan.algorithms.values() if a.name in TRAININGS and not dict(a)["policy"]]
    own = {key: value for key, value in teaching.items() if key.split(".")[1] in learners}
    needs: dict[str, Any] = {"algorithm": learners, "profile": plan.profile}
    return plan_trainings(needs | own, list(plan.functions_by_dimension)) if learners else []


def _evaluate(plan: Plan, full: Plan, workers: int, output: Path) -> list[Failure]:
    record = record_of(plan, full)
    with local_pool(workers) as pool:
        runs, failures = run_study(plan, pool)
    write_study(output, record, runs)
    if failures:
        traceback.print_exception(failures[0].error)
        causes: dict[str, list[str]] = {}
        for cell, error in failures:
            causes.setdefault(f"{type(error).__name__}: {error}", []).append(str(cell))
        for cause, cells in causes.items():
            more = f" and {len(cells) - 5} more cells" if len(cells) > 5 else ""
            print(f"rlde: {', '.join(cells[:5])}{more} failed with {cause}", file=sys.stderr)
    return failures


def _write_report(folders: list[Path], output: Path) -> Path:
    from rlde.reports.build import write_report  # matplotlib and SciPy's statistics take seconds to load

    earlier = exhibits(output)
    page = write_report([read_study(folder) for folder in folders], output)
    for stale in earlier - exhibits(output):  # or it would pass for a result of these studies
        stale.unlink(missing_ok=True)
    return page.resolve()
