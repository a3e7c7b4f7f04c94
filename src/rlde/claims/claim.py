"""A claim, and the settings in which it is judged."""

from typing import Any

from pydantic import Field

from rlde.settings import Settings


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
    excused: list[str] = Field(default=[])  # those that it need not be ahead of after all
    most: bool = False  # whether being ahead of most rivals will do
    dimension: int | None = None  # None pools them, and likewise below
    functions: list[int] | None = None
    variant: str | None = None
    decimals: int | None = None  # to which mean errors are rounded
    printed: float | tuple[float, float] | None = None  # a value, a range, or no figure
    out_of: float = 1  # the total of which the printed value is a share

    @property
    def printed_values(self) -> list[float]:
        """On the scale of ours."""
        values = self.printed if isinstance(self.printed, tuple) else [self.printed]
        return [value / self.out_of for value in values if value is not None]


class Setting(Settings):
    """One way to put a claim to the test."""

    name: str = ""
    key: str = ""  # starts the names of its columns in CSV
    about: str = ""
    instead: dict[str | int, str | int] = Field(default={})  # for a study, a table, a label, a function or a variant
    changes: dict[str, Any] = Field(default={})  # to the claim's other fields

    def restate(self, claim: Claim) -> Claim:
        def swapped(value: Any) -> Any:
            return list(map(swapped, value)) if isinstance(value, list) else self.instead.get(value, value)

        named = claim.model_dump(include={"studies", "table", "of", "field", "rivals", "functions", "variant"})
        return claim.changed(**{key: swapped(value) for key, value in named.items()} | self.changes)
