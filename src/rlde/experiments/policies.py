"""Train policies, or take them from the cache, and put them in a folder."""

import sys
from collections.abc import Iterable
from contextlib import suppress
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


def train_policies(lessons: Iterable[Lesson], workers: int, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)  # if this fails, let it be before the work
    tracker = Tracker("training")
    for lesson in lessons:
        policy = _policy(lesson, workers)
        policy.save(output / policy.filename)
        tracker.log_training(policy, output / policy.filename)


def _policy(lesson: Lesson, workers: int) -> Checkpoint:
    training, dimension = lesson
    key = digest(training.algorithm, dimension, training.model_dump(mode="json"), training.code_version)
    path = home() / "policies" / f"{key}.npz"
    with suppress(InputError):  # missing or damaged
        policy = Checkpoint.load(path)
        print(f"{lesson}: cached", file=sys.stderr)
        return policy
    with progress_bar(str(lesson), training.epochs) as bar:

        def advance(epoch: int, measures: dict[str, float]) -> None:
            bar.set_postfix(measures, refresh=False)
            bar.update()

        policy = training.run(dimension, workers, advance)
    policy.save(path)
    return policy
