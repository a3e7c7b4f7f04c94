"""A claim, and the rule that judges it."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from rlde.settings import Settings

REPRODUCED, SAME_DIRECTION, NOT_REPRODUCED, NOT_TESTABLE = VERDICTS = (
    "reproduced",
    "same direction",
    "not reproduced",
    "not testable",
)
Z = 1.96
TOLERANCE = 0.1  # of a printed value


class Claim(Settings):
    """It says that one algorithm is ahead of its rivals by some measure. Labels may have wildcards."""

    paper: str
    says: str
    source: str
    studies: list[str]  # whose runs are pooled
    table: str  # the exhibit of the first study that shows it
    untestable: str = ""  # why no study can test it

    measure: str = ""
    of: str
    field: list[str] | None = None  # the others that enter the measure; None is all
    rivals: list[str] | None = None  # those of the field that it must be ahead of; None is all
    most: bool = False  # whether being ahead of most rivals will do
    dimension: int | None = None  # None pools them, and likewise below
    functions: list[int] | None = None
    variant: str | None = None
    printed: float | tuple[float, float] | None = None  # a value, a range, or no figure

    def verdict(self, value: float, error: float, lead: float, lead_error: float) -> str:
        """From our value and our lead over the rivals, each with its standard error."""
        if lead <= 0:
            return NOT_REPRODUCED
        if self.printed is None:
            return REPRODUCED if lead > Z * lead_error else SAME_DIRECTION
        low, high = self.printed if isinstance(self.printed, tuple) else (self.printed, self.printed)
        nearest = min(max(value, low), high)
        noise = Z * 2**0.5 * error  # the paper's runs are taken to vary as ours do
        return REPRODUCED if abs(value - nearest) <= max(noise, TOLERANCE * abs(nearest)) else SAME_DIRECTION


class Paper(Settings):
    name: str
    controls: str  # the study that sets its controller beside ones that learn nothing
    claims: list[Claim]


@cache
def papers() -> list[Paper]:
    found = []
    for name in ("rlde", "rldefla"):
        listed = yaml.safe_load((files(__package__) / f"{name}.yaml").read_text(encoding="utf-8"))
        claims = [claim for entry in listed["claims"] for claim in _claims(listed["paper"], entry)]
        found.append(Paper(name=listed["paper"], controls=listed["controls"], claims=claims))
    return found


def _claims(paper: str, entry: dict[str, Any]) -> Iterator[Claim]:
    """An entry whose `printed` is by dimension stands for a claim at each. Unless it says, it is of the paper's own."""
    printed = entry.get("printed")
    for dimension, value in printed.items() if isinstance(printed, dict) else [(None, printed)]:
        fields: dict[str, Any] = {"paper": paper, "of": paper, **entry, "dimension": dimension, "printed": value}
        yield Claim(**fields)
