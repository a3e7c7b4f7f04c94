"""The work behind the commands, each piece ending in files."""

import sys
import traceback
from collections.abc import Iterable
from concurrent.futures import Executor
from pathlib import Path

import yaml

from rlde.algorithms.own import Own
from rlde.cli.output import STUDY_FILES, claim, exhibits
from rlde.cli.overrides import Overrides
from rlde.experiments.plan import Plan
from rlde.experiments.pool import is_local
from rlde.experiments.record import record_of
from rlde.experiments.replay import machine
from rlde.experiments.runner import run_study
from rlde.files import replacing
from rlde.results import Study, StudyRecord, write_study

BEST = "best.yaml"


def evaluate(plan: Plan, record: StudyRecord, output: Path, executor: Executor) -> bool:
    """Run a study into a folder. False if a cell failed."""
    runs, failures = run_study(plan, executor)
    write_study(output, record.changed(machine=machine() if is_local(executor) else ""), runs)
    if failures:
        traceback.print_exception(failures[0].error)
        causes: dict[str, list[str]] = {}
        for cell, error in failures:
            causes.setdefault(f"{type(error).__name__}: {error}", []).append(str(cell))
        for cause, cells in causes.items():
            more = f" and {len(cells) - 5} more cells" if len(cells) > 5 else ""
            print(f"rlde: {', '.join(cells[:5])}{more} failed with {cause}", file=sys.stderr)
    return not failures


def search(overrides: Overrides, output: Path, executor: Executor) -> tuple[list[Path], bool]:
    """Search, save the winner as a config, and check it in a study for each suite."""
    from rlde.cli.search import plan_search  # Optuna is slow to import
    from rlde.experiments.tpe import run_search

    planned = plan_search(overrides)
    full = plan_search({"search": overrides["search"]}) if "search" in overrides else planned
    plans = [*planned.tuned_on, planned.held_out]
    folders = [output / plan.benchmark.name for plan in plans]
    claim(output, [BEST])
    for folder in folders:
        claim(folder, STUDY_FILES)
    found = run_search(planned, executor)
    winner = found.trials[found.best]
    best = planned.algorithm(winner)
    with replacing(output / BEST) as scratch:
        settings = {key: value for key, value in best.settings.items() if key in best.model_fields_set}
        settings |= {key: value for key in ("policy", "training_seed") if (value := dict(best).get(key))}
        if isinstance(best, Own):
            settings["function"] = f"{best.function.path}:{best.name}"
        if settings.get("policy"):
            settings["policy"] = str(Path(settings["policy"]).resolve())
        scratch.write_text(yaml.safe_dump({"algorithm": {best.name: settings}}, sort_keys=False), encoding="utf-8")
    print(f"{planned.name}: the best settings are in {output / BEST}", file=sys.stderr)

    fewer = [f"{planned.trials} trials instead of {full.trials}"] * (planned.trials != full.trials)
    whole, originals = True, {plan.suite: plan for plan in (*full.tuned_on, full.held_out)}
    for plan, folder in zip(plans, folders, strict=True):
        check = planned.check_of(plan, winner)
        original = originals.get(plan.suite, plan).changed(algorithms=check.algorithms, reference=None)
        record = record_of(check, original, fewer)
        whole &= evaluate(check, record.changed(search=found if plan is plans[0] else None), folder, executor)
    return folders, whole


def write_report(studies: Iterable[Study], output: Path) -> Path:
    from rlde.reports import build  # matplotlib and SciPy's statistics take seconds to load

    earlier = exhibits(output)
    page = build.write_report(list(studies), output)
    for stale in earlier - exhibits(output):  # or it would pass for a result of these studies
        stale.unlink(missing_ok=True)
    return page.resolve()
