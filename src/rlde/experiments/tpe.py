"""Run a search with Optuna's TPE.

Trials are asked for in batches, each from a sampler of its own seed, and only finished ones enter the
journal. A resumed search therefore asks for just what an unbroken one would.
"""

import json
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any

import optuna
from filelock import FileLock
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend

from rlde.analysis.change import relative_change
from rlde.analysis.verdicts import zeroed
from rlde.errors import InputError
from rlde.experiments.home import digest, home
from rlde.experiments.progress import progress_bar
from rlde.experiments.runner import run_cells
from rlde.experiments.search import Search
from rlde.experiments.tracking import Tracker
from rlde.results import SearchRecord

WORST_GAIN = -1.0  # of settings that do not go together


def run_search(search: Search, executor: Executor) -> SearchRecord:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    # Other problems, code or policies make another search, with a journal of its own.
    cells = [cell.key for plan in search.tuned_on for cell in plan.cells()]
    key = digest(search.name, cells, search.trial_seeds, search.batch, search.seed)
    path = home() / "optuna" / f"{search.name}-{key[:12]}.log"
    with FileLock(path.with_suffix(".running")):  # a second start waits, then finds the work done
        if path.exists() and not (text := path.read_bytes()).endswith(b"\n"):  # a full disk cut its last line
            os.truncate(path, text.rfind(b"\n") + 1)
        journal = _open(search, JournalFileBackend(str(path), FileLock(path.with_suffix(".lock"))))  # type: ignore[arg-type]
        _extend(search, journal, executor)
        study = optuna.create_study(direction="maximize")
        study.add_trials(journal.trials[: search.trials])
    gains = [trial.values[0] for trial in study.trials]
    found = SearchRecord(
        problems=f"{', '.join(_describe(search))}, with {search.trial_seeds} run{'s' * (search.trial_seeds > 1)} each",
        trials=[_settings(search, trial.params) for trial in study.trials],
        gains=gains,
        importances=optuna.importance.get_param_importances(study) if len(set(gains)) > 1 else {},
        published=search.published,
    )
    Tracker(search.name).log_search(digest(key, journal.user_attrs), search.name, found)
    return found


def _open(search: Search, backend: JournalFileBackend) -> optuna.Study:
    journal = optuna.create_study(
        storage=JournalStorage(backend), study_name=search.name, direction="maximize", load_if_exists=True
    )
    space = json.dumps([search.space, search.first_trial], sort_keys=True)
    if journal.user_attrs.get("space", space) != space:
        raise InputError(
            f"The search {search.name} was begun with another space or first trial. Give this one a name=."
        )
    if not journal.user_attrs:
        journal.set_user_attr("space", space)
    return journal


def _extend(search: Search, journal: optuna.Study, executor: Executor) -> None:
    done = len(journal.trials)
    if done >= search.trials:
        return
    study, first = optuna.create_study(direction="maximize"), done - done % search.batch
    study.add_trials(journal.trials[:first])
    if not first:
        study.enqueue_trial({key: search.space[key].encode(value) for key, value in search.first_trial.items()})
    distributions = {key: search.space[key].distribution() for key in sorted(search.space)}
    (baseline,) = _mean_errors(search, [search.first_trial], executor)
    with progress_bar(search.name, search.trials - first) as bar:
        for start in range(first, search.trials, search.batch):
            study.sampler = optuna.samplers.TPESampler(
                seed=search.seed + start, n_startup_trials=10, n_ei_candidates=24, multivariate=True, constant_liar=True
            )
            asked = [study.ask(distributions) for _ in range(min(search.batch, search.trials - start))]
            errors = _mean_errors(search, [_settings(search, trial.params) for trial in asked], executor)
            for trial, found in zip(asked, errors, strict=True):
                gain = WORST_GAIN if found is None else 0.0 - relative_change(found, baseline).mean()
                finished = study.tell(trial, gain)
                if finished.number >= done:
                    journal.add_trial(finished)
            bar.set_postfix_str(f"best gain {study.best_value:.1%}", refresh=False)
            bar.update(len(asked))


def _mean_errors(search: Search, trials: Sequence[Mapping[str, Any]], executor: Executor) -> list[Any]:
    """For each trial, an array with a mean error a problem; None if its settings are refused."""
    algorithms = {}
    for k, settings in enumerate(trials):
        with suppress(InputError):
            algorithms[str(k)] = search.algorithm(settings)
    plans = [plan.changed(algorithms=algorithms, reference=None) for plan in search.tuned_on if algorithms]
    cells = [cell for plan in plans for cell in plan.cells()]
    runs, failures = run_cells(cells, list(range(1, search.trial_seeds + 1)), executor)
    for failure in failures:
        raise RuntimeError(f"Trial {failure.cell} failed.") from failure.error
    means: dict[str, list[float]] = {label: [] for label in algorithms}
    for cell, table in zip(cells, runs, strict=True):
        means[cell.label].append(zeroed(table["error"].to_numpy()).mean())
    return [means.get(str(k)) for k in range(len(trials))]


def _settings(search: Search, drawn: Mapping[str, Any]) -> dict[str, Any]:
    return {key: allowed.decode(drawn[key]) for key, allowed in search.space.items()}


def _describe(search: Search) -> list[str]:
    return [
        f"{len(functions) * len(plan.variant_list)} problems of {plan.benchmark.title} at {dimension}D"
        for plan in search.tuned_on
        for dimension, functions in plan.functions_by_dimension.items()
    ]
