"""Figures of ablations, sweeps and searches."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rlde.reports.canvas import COLOURS, INK, QUIET, add_legend, pens, set_grid
from rlde.reports.wording import percent


def intervals(figure: Figure, table: pd.DataFrame) -> None:
    set_grid(figure, 1, 0.9 + 0.28 * len(table))
    figure.subplots_adjust(left=0.3)
    axes, places = figure.add_subplot(xlabel="Change in error", ylim=(len(table) - 0.5, -0.5)), range(len(table))
    axes.axvline(0, color=QUIET, linewidth=0.8)
    axes.hlines(places, table["low"], table["high"], color=COLOURS[0], linewidth=2)
    axes.plot(table["change"], places, "o", color=INK, markersize=5)
    axes.set_yticks(places, table.index, color=INK)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x")


def lines(figure: Figure, sweeps: Mapping[str, pd.DataFrame]) -> None:
    """A panel for each setting. Its values are evenly spaced, in the order given."""
    columns = len(sweeps) if len(sweeps) <= 4 else 3 if len(sweeps) in (5, 6, 9) else 4
    set_grid(figure, rows := ceil(len(sweeps) / columns), 2.5, wspace=0.1)
    styles = pens(list(dict.fromkeys(name for points in sweeps.values() for name in points["algorithm"])))
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes, (key, points) in zip(panels, sweeps.items(), strict=False):
        values = list(dict.fromkeys(points[f"value_{key}"]))
        for algorithm, line in points.groupby("algorithm", sort=False):
            x = line[f"value_{key}"].map(values.index)
            axes.plot(x, line["change"], marker="o", markersize=3.5, **styles[algorithm])
            axes.fill_between(x, line["low"], line["high"], color=styles[algorithm]["color"], alpha=0.15, linewidth=0)
        step = ceil(len(values) * columns / 28)
        axes.set_xticks(range(0, len(values), step), values[::step])
        axes.axhline(0, color=QUIET, linewidth=0.8)
        axes.set(xlabel=key)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
    for axes in panels[len(sweeps) :]:
        axes.remove()
    panels[0].set_ylabel("Change in error")
    add_legend(figure, styles)


def heat_map(figure: Figure, points: pd.DataFrame, keys: Sequence[str]) -> None:
    """A column for each value of the first setting, and a row for each combination of the others."""
    across, down = points[f"value_{keys[0]}"], points[[f"value_{key}" for key in keys[1:]]].agg(", ".join, axis=1)
    grid = pd.crosstab(down, across, points["change"], aggfunc="first").reindex(down.unique())[across.unique()]
    set_grid(figure, 1, 1.2 + 0.35 * len(grid))
    figure.subplots_adjust(left=0.14)
    axes, most = figure.add_subplot(xlabel=keys[0], ylabel=", ".join(keys[1:])), max(points["change"].abs().max(), 0.01)
    mesh = axes.pcolormesh(grid.to_numpy(), cmap="RdBu_r", vmin=-1.5 * most, vmax=1.5 * most, edgecolor="white")
    axes.set_xticks(np.arange(grid.shape[1]) + 0.5, grid.columns)
    axes.set_yticks(np.arange(grid.shape[0]) + 0.5, grid.index)
    for (row, column), change in np.ndenumerate(grid.to_numpy()):
        if grid.shape[1] <= 15 and not np.isnan(change):
            axes.text(column + 0.5, row + 0.5, percent(change), ha="center", va="center", size=8)
    figure.colorbar(mesh, label="Change in error", format=PercentFormatter(1), pad=0.02)


def history(figure: Figure, gains: Sequence[float], importances: Mapping[str, float]) -> None:
    set_grid(figure, 1, max(2.9, 0.9 + 0.24 * len(importances)), wspace=0.55)
    left, right = figure.subplots(1, 2, width_ratios=[2, 1])
    trials = np.arange(1, len(gains) + 1)
    left.plot(trials, gains, ".", color=COLOURS[0], markersize=5)
    left.step(trials, np.maximum.accumulate(gains), where="post", color=INK)
    left.set(title="Each trial, and the best so far", xlabel="Trial", ylabel="Gain")
    left.xaxis.set_major_locator(MaxNLocator(integer=True))
    left.yaxis.set_major_formatter(PercentFormatter(1))
    left.grid(axis="y")
    right.barh(range(len(importances)), list(importances.values())[::-1], 0.7, color=COLOURS[0])
    right.set_yticks(range(len(importances)), list(importances)[::-1])
    right.set(title="Importance")
