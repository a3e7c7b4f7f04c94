"""Reading instances: classic .fjs files, and the dialect that numbers machines from 0."""

import re
from pathlib import Path

from rlde.errors import InputError
from rlde.jobshop.instance import MAX_MACHINES, MAX_OPERATIONS, MAX_OPTIONS, MAX_TIME, Instance, Operation

_MAX_CHARACTERS = 20 * MAX_OPTIONS


class _Numbers:
    """The words of a file, taken one by one as whole numbers."""

    def __init__(self, path: Path, text: str) -> None:
        lines = enumerate(text.split("\n"), 1)
        self.words = ((n, word[0]) for n, line in lines for word in re.finditer(r"\S+", line.partition("#")[0]))
        self.path, self.line, self.ahead = path, 1, next(self.words, None)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {cause}.")

    def word(self, what: str) -> str:
        if not self.ahead:
            raise self.error(f"the file ends before {what}")
        (self.line, word), self.ahead = self.ahead, next(self.words, None)
        return word

    def take(self, what: str, least: int, most: int) -> int:
        word = self.word(what)
        whole = re.fullmatch(r"([0-9]{1,18})(\.0)?", word)
        if not whole or not least <= int(whole[1]) <= most:
            raise self.error(f"{what} is {word[:30]!r}, and must be a whole number from {least} to {most:,}")
        return int(whole[1])

    def line_goes_on(self) -> bool:
        return self.ahead is not None and self.ahead[0] == self.line


def read(file: str | Path) -> Instance:
    """The first line has the numbers of jobs and machines. In the rest, line breaks count as spaces."""
    path = Path(file).expanduser()
    numbers = _Numbers(path, _text(path))
    count = numbers.take("the number of jobs", 1, MAX_OPERATIONS)
    machines = numbers.take("the number of machines", 1, MAX_MACHINES)
    if numbers.line_goes_on():
        numbers.word("the flexibility")  # machines per operation, which published files often have wrong
    if numbers.line_goes_on():
        raise numbers.error("the header must hold the numbers of jobs and machines, and at most one more")

    jobs: list[list[Operation]] = []
    first_lines: dict[int, int] = {}  # by machine
    total = pairs = 0
    for job in range(1, count + 1):
        steps = numbers.take(f"the number of operations of job {job}", 1, MAX_OPERATIONS)
        if (total := total + steps) > MAX_OPERATIONS:
            raise numbers.error(f"job {job} takes the operations past the limit of {MAX_OPERATIONS:,}")
        jobs.append([])
        for step in range(1, steps + 1):
            jobs[-1].append(_operation(numbers, f"job {job}, operation {step}", machines, first_lines))
            if (pairs := pairs + len(jobs[-1][-1])) > MAX_OPTIONS:
                raise numbers.error(f"job {job} takes the (machine, time) pairs past the limit of {MAX_OPTIONS:,}")
    if numbers.ahead:
        word = numbers.word("its end")
        raise numbers.error(f"{word[:30]!r} follows job {count}, which the header says is the last")
    return Instance(path.stem, jobs)


def _text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MAX_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"{path} is too long: the limit is {_MAX_CHARACTERS:,} characters.")
    return text


def _operation(numbers: _Numbers, name: str, machines: int, first_lines: dict[int, int]) -> Operation:
    times: Operation = {}
    for _ in range(numbers.take(f"the number of machines for {name}", 1, machines)):
        machine = numbers.take(f"a machine of {name}", 0, machines)
        first_lines.setdefault(machine, numbers.line)
        if 0 in first_lines and machines in first_lines:
            raise numbers.error(
                f"machine {machines} (line {first_lines[machines]}) is out of range, because machine 0 "
                f"(line {first_lines[0]}) makes the header's {machines} machines run from 0 to {machines - 1}"
            )
        if machine in times:
            raise numbers.error(f"{name} lists machine {machine} twice")
        times[machine] = numbers.take(f"the time of {name} on machine {machine}", 0, MAX_TIME)
    return times
