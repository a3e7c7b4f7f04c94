"""Train policies, or take them from the cache, and put them in a folder."""

import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import NamedTuple

from rlde.control.checkpoint import Checkpoint
from rlde.earlier import set_aside
from rlde.errors import InputError
from rlde.experiments.home import digest, home
from rlde.experiments.machine import libraries
from rlde.experiments.progress import progress_bar
from rlde.experiments.tracking import Tracker
from rlde.training.base import Training
from rlde.training.progress import Points, Progress


class Lesson(NamedTuple):
    """One training at one dimension."""

    training: Training
    dimension: int

    def __str__(self) -> str:
        return f"{self.training.title} at {self.dimension}D, seed {self.training.seed}"

    @property
    def cached(self) -> Path:
        training = self.training
        code = training.code_version, libraries(type(training).__module__)
        key = digest(training.algorithm, self.dimension, training.model_dump(mode="json"), code)
        return home() / "policies" / f"{key}.npz"

    @property
    def progress_file(self) -> Path:
        return self.cached.with_suffix(".progress")


def train_policies(
    lessons: Iterable[Lesson], threads: int, executor: Executor, output: Path, overwrite: bool = False
) -> None:
    output.mkdir(parents=True, exist_ok=True)  # if this fails, let it be before the work
    tracker, missing = Tracker("training"), []

    def deliver(policy: Checkpoint) -> None:
        if (file := output / policy.filename).exists() and not overwrite and _hash_of(file) != policy.hash:
            set_aside(output, [file], file.name)
        policy.save(file)
        tracker.log_training(policy, file)

    for lesson in lessons:
        try:
            deliver(Checkpoint.load(lesson.cached))
            print(f"{lesson}: cached", file=sys.stderr)
            lesson.progress_file.unlink(missing_ok=True)  # another command may have been at it too
        except InputError:  # missing or damaged
            missing.append(lesson)
    trained = (
        _side_by_side(missing, threads, executor) if min(len(missing), threads) > 1 else _in_turn(missing, threads)
    )
    for lesson, policy in trained:
        policy.save(lesson.cached)
        lesson.progress_file.unlink(missing_ok=True)
        deliver(policy)


def _hash_of(file: Path) -> str:
    try:
        return Checkpoint.load(file).hash
    except InputError:
        return ""


def _announce_resumption(lesson: Lesson) -> int:
    """Returns how many epochs are finished."""
    if not (progress := Progress.load(lesson.progress_file)):
        return 0
    print(f"{lesson}: resuming after epoch {progress.epochs} of {lesson.training.epochs}", file=sys.stderr)
    return progress.epochs


def _in_turn(lessons: list[Lesson], threads: int) -> Iterator[tuple[Lesson, Checkpoint]]:
    for lesson in lessons:
        finished = _announce_resumption(lesson)
        with progress_bar(str(lesson), lesson.training.epochs) as bar:
            bar.n = bar.initial = finished  # the time left follows from this command's epochs alone
            bar.refresh()

            def advance(epoch: int, points: Points) -> None:
                bar.set_postfix(points, refresh=False)
                bar.update(epoch - bar.n)

            policy = lesson.training.run(lesson.dimension, threads, advance, lesson.progress_file)
        yield lesson, policy


def _side_by_side(lessons: list[Lesson], threads: int, executor: Executor) -> Iterator[tuple[Lesson, Checkpoint]]:
    """A training's gradient steps come one after another, so only several trainings keep every core busy.

    The first failure is raised once all the others have ended.
    """
    futures, failures = {}, []
    for lesson in sorted(lessons, key=lambda lesson: -lesson.dimension):  # the longest first
        _announce_resumption(lesson)
        # The path is worked out here, since a cluster's worker may have another RLDE_HOME.
        futures[executor.submit(lesson.training.run, lesson.dimension, threads, None, lesson.progress_file)] = lesson
    with progress_bar(f"{len(lessons)} trainings", sum(lesson.dimension for lesson in lessons)) as bar:
        for future in as_completed(futures):
            lesson = futures[future]
            if error := future.exception():
                bar.write(f"{lesson}: failed: {error}", file=sys.stderr)
                failures.append(error)
            else:
                yield lesson, future.result()
            bar.update(lesson.dimension)
    if failures:
        raise failures[0]
