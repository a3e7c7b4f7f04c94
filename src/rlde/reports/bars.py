"""Bar charts with a bar for each algorithm and a panel for each dimension."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rlde.reports.canvas import INK, Pens, add_legend, set_grid

_VERDICTS = {"better": "#8fd0b9", "tie": "#e3e7ed", "worse": "#f0b08a"}


def ranks(figure: Figure, ranks: Mapping[int, pd.Series], styles: Pens) -> None:
    for axes, rank in _panels(figure, ranks):
        colours = [styles[label]["color"] for label in rank.index]
        axes.bar_label(axes.barh(range(len(rank)), rank, 0.7, color=colours), fmt="%.2f", padding=3)
        axes.set_xlim(0, len(rank) + 0.5)


def verdicts(figure: Figure, counts: Mapping[int, pd.DataFrame]) -> None:
    for axes, table in _panels(figure, counts):
        ends = table[list(_VERDICTS)].cumsum(axis=1)
        for verdict, colour in _VERDICTS.items():
            drawn = axes.barh(range(len(table)), table[verdict], 0.7, ends[verdict] - table[verdict], color=colour)
            axes.bar_label(drawn, [str(n or "") for n in table[verdict]], label_type="center", color=INK)
        axes.set_xlim(0, ends.max(axis=None))
    add_legend(figure, {verdict: {"color": colour, "linewidth": 7} for verdict, colour in _VERDICTS.items()})


def _panels(figure: Figure, tables: Mapping[int, Any]) -> Iterator[tuple[Axes, Any]]:
    columns = min(len(tables), 2)
    rows = ceil(len(tables) / columns)
    set_grid(figure, rows, 0.9 + 0.24 * max(map(len, tables.values())), wspace=0.3)
    for k, (dimension, table) in enumerate(tables.items(), start=1):
        axes = figure.add_subplot(rows, columns, k, title=f"{dimension}D", xticks=[], ylim=(len(table) - 0.5, -0.5))
        axes.set_yticks(range(len(table)), table.index, color=INK)
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        yield axes, table
