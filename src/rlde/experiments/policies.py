"""Train policies, or take them from the cache, and put them in a folder."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import NamedTuple

from rlde.control.checkpoint import Checkpoint
from rlde.errors import InputError
from rlde.experiments.home import digest, home
from rlde.experiments.progress import progress_bar
from rlde.experiments.tracking import Tracker
from rlde.training.base import Training


class Lesson(NamedTuple):
    """One training at one dimension."""

    training: Training
    dimension: int

    def __str__(self) -> str:
        return f"{self.training.title} at {self.dimension}D, seed {self.training.seed}"

    @property
    def cached(self) -> Path:
        training = self.training
        key = digest(training.algorithm, self.dimension, training.model_dump(mode="json"), training.code_version)
        return home() / "policies" / f"{key}.npz"


def train_policies(lessons: Iterable[Lesson], threads: int, executor: Executor, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)  # if this fails, let it be before the work
    tracker, missing = Tracker("training"), []

    def deliver(policy: Checkpoint) -> None:
        policy.save(output / policy.filename)
        tracker.log_training(policy, output / policy.filename)

    for lesson in lessons:
        try:
            deliver(Checkpoint.load(lesson.cached))
            print(f"{lesson}: cached", file=sys.stderr)
        except InputError:  # missing or damaged
            missing.append(lesson)
    trained = (
        _side_by_side(missing, threads, executor) if min(len(missing), threads) > 1 else _in_turn(missing, threads)
    )
    for lesson, policy in trained:
        policy.save(lesson.cached)
        deliver(policy)


def _in_turn(lessons: list[Lesson], threads: int) -> Iterator[tuple[Lesson, Checkpoint]]:
    for lesson in lessons:
        with progress_bar(str(lesson), lesson.training.epochs) as bar:

            def advance(epoch: int, measures: dict[str, float]) -> None:
                bar.set_postfix(measures, refresh=False)
                bar.update()

            policy = lesson.training.run(lesson.dimension, threads, advance)
        yield lesson, policy


def _side_by_side(lessons: list[Lesson], threads: int, executor: Executor) -> Iterator[tuple[Lesson, Checkpoint]]:
    """A training's gradient steps come one after another, so only several trainings keep every core busy."""
    longest_first = sorted(lessons, key=lambda lesson: -lesson.dimension)
    futures = {executor.submit(lesson.training.run, lesson.dimension, threads): lesson for lesson in longest_first}
    with progress_bar(f"{len(lessons)} trainings", sum(lesson.dimension for lesson in lessons)) as bar:
        for future in as_completed(futures):
            yield futures[future], future.result()
            bar.update(futures[future].dimension)
