"""A search for settings: its history, what mattered, and what it found."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from rlde.analysis.comparison import Comparison
from rlde.reports import effects
from rlde.reports.document import Block, Cell, Chart, Table
from rlde.reports.parts.common import ABSENT
from rlde.reports.wording import count, percent
from rlde.results import StudyRecord, shown


def search(record: StudyRecord, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    if not (found := record.search):
        return
    yield Chart(
        kind="search_history",
        title="The search's history, and the importance of each setting",
        legend=f"{count(len(found.gains), 'trial')} of TPE on {found.problems}. A trial's gain is minus its change in "
        "error against the initial settings. Importances are Optuna's PED-ANOVA, and sum to 1.",
        draw=partial(effects.history, gains=found.gains, importances=found.importances),
    )
    columns = {"initial": found.trials[0], "tuned": found.trials[found.best], "published": found.published}
    columns = {name: settings for name, settings in columns.items() if settings}
    rows = [
        [
            Cell(key),
            *(Cell(shown(settings[key])) if key in settings else ABSENT for settings in columns.values()),
            Cell(f"{found.importances[key]:.2f}") if key in found.importances else ABSENT,
        ]
        for key in found.trials[0]
    ]
    yield Table(
        kind="search_settings",
        title="The best settings",
        legend=f"Trial {found.best + 1} gained {percent(found.gains[found.best])} on the search's own seeds. "
        "As the best of many that figure is too hopeful: the next table measures it on fresh seeds.",
        data=pd.DataFrame(columns).assign(importance=found.importances).rename_axis("setting").reset_index(),
        header=["Setting", *map(str.capitalize, columns), "Importance"],
        rows=rows,
    )
