"""Each function draws one kind of figure on the empty figure that it is given."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator

from rlde.analysis.comparison import PROBLEM, problem_name
from rlde.reports.canvas import INK, QUIET, WIDTH, Pens, add_legend, pens, set_grid
from rlde.results import SOLVED, TrainingRecord


def critical_difference(figure: Figure, ranks: pd.Series, p: pd.DataFrame, least: float, styles: Pens) -> None:
    from scikit_posthocs import critical_difference_diagram

    figure.set_size_inches(WIDTH, 1.1 + 0.15 * len(ranks))
    axes = figure.add_axes((0.2, 0.02, 0.6, 0.8))
    artists = critical_difference_diagram(
        ranks,
        p,
        ax=axes,
        label_fmt_left="{label}  {rank:.2f} ",
        label_fmt_right=" {rank:.2f}  {label}",
        color_palette={label: styles[label]["color"] for label in ranks.index},
        elbow_props={"linewidth": 1.1},
        marker_props={"s": 22},
        crossbar_props={"color": INK, "linewidth": 2.5, "marker": "o", "markersize": 2.5},
        text_h_margin=0.04 * len(ranks),
    )
    for label in artists["labels"]:
        label.set_color(INK)
    axes.spines["top"].set_visible(True)
    axes.set_xlim(1 - 0.05 * len(ranks), 1.05 * len(ranks))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_title(f"Mean rank (critical difference {least:.2f})", loc="center", pad=20, color=QUIET)


def convergence(figure: Figure, curves: pd.DataFrame, problems: list[tuple[int, str]], styles: Pens) -> None:
    """A row a problem: the mean on the left, the median and quartiles on the right."""
    set_grid(figure, len(problems), 3.1, wspace=0.06)
    grid = figure.subplots(len(problems), 2, sharex="row", sharey="row", squeeze=False)
    by_problem = curves.groupby(PROBLEM)
    for problem, (left, right) in zip(problems, grid, strict=True):
        for (*_, label), cell in by_problem.get_group(problem).iterrows():
            x, pen = cell["evaluations"], styles[label]
            mean, lower, median, upper = np.maximum(np.stack(cell[["mean", "lower", "median", "upper"]]), SOLVED)
            left.plot(x, mean, **pen)
            right.plot(x, median, **pen)
            right.fill_between(x, lower, upper, color=pen["color"], alpha=0.14, linewidth=0)
        left.set(yscale="log", ylabel="Error")
        low, high = left.get_ylim()
        left.yaxis.set_major_locator(_log_ticks(high / low))
        left.yaxis.set_minor_locator(NullLocator())
        left.yaxis.set_major_formatter("{x:.0e}" if high / low > 1e3 else "{x:g}")
        left.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        left.xaxis.set_major_formatter(EngFormatter(sep=""))
        for axes, what in ((left, "mean"), (right, "median and quartiles")):
            axes.set(title=f"{problem_name(*problem)}: {what}", xlabel="Evaluations")
            axes.set_xlim(left=0)
            axes.grid(axis="y")
    add_legend(figure, styles)


def _log_ticks(ratio: float) -> LogLocator | MaxNLocator:
    if ratio < 10:
        return MaxNLocator(5)
    return LogLocator(subs=(1, 2, 5) if ratio < 200 else (1,), numticks=8)


def overview(figure: Figure, curves: pd.DataFrame, styles: Pens) -> None:
    """A small panel a problem. They share one Axes, since an Axes each would take seconds to draw."""
    by_problem = curves.groupby(PROBLEM, sort=False)
    columns = min(6, max(3, len(by_problem)))
    rows = ceil(len(by_problem) / columns)
    figure.set_size_inches(WIDTH, rows * 7.2 / columns)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, columns), ylim=(-rows, 0))
    axes.set_axis_off()
    size = np.array([0.92, 0.72])
    frames, lines = [], {label: list[np.ndarray]() for label in styles}
    for number, (problem, cells) in enumerate(by_problem):
        corner = np.array([number % columns + 0.04, -(number // columns) - 0.94])
        frames.append(corner + size * [(0, 0), (1, 0), (1, 1), (0, 1)])
        logs = [np.log10(np.maximum(median, SOLVED)) for median in cells["median"]]
        # The first tenth of a run spans many decades, and would flatten the rest.
        budget = max(x[-1] for x in cells["evaluations"])
        low = min(y[-1] for y in logs)
        high = max(np.interp(budget / 10, x, y) for x, y in zip(cells["evaluations"], logs, strict=True))
        high = max(high, low + 0.01) if high > np.log10(SOLVED) else max(low + 1, *(y[0] for y in logs))
        for (*_, label), x, y in zip(cells.index, cells["evaluations"], logs, strict=True):
            start = np.interp(-high, -y, x)  # where the curve enters the panel
            points = np.column_stack([np.maximum(x, start) / budget, (np.minimum(y, high) - low) / (high - low)])
            lines[label].append(corner + size * (0.04 + 0.92 * points))
        x, y = corner + size * (0, 1.05)
        axes.text(x, y, problem_name(*problem), size=8, in_layout=False)
        scale = f"{10**high:.3g}\n{10**low:.3g}"
        x, y = corner + size * 0.97
        axes.text(x, y, scale.replace("\n", " to "), size=6, color=QUIET, ha="right", va="top", in_layout=False)
    axes.add_collection(PolyCollection(frames, facecolor="#f4f6f9", zorder=0), autolim=False)
    for label, pen in styles.items():
        thin = pen | {"linewidth": 0.65 * pen["linewidth"]}
        axes.add_collection(LineCollection(lines[label], **thin), autolim=False)
    add_legend(figure, styles)


def learning(figure: Figure, trainings: Sequence[TrainingRecord]) -> None:
    """A panel for each logged quantity, and a line for each training."""
    names = list(dict.fromkeys(name for training in trainings for name in training.curves))
    labels = [f"{training.suite}, {training.dimension}D" for training in trainings]
    styles, columns = pens(labels), 3 if len(names) in (3, 5, 6) else 2
    rows = ceil(len(names) / columns)
    set_grid(figure, rows, 2.6, wspace=0.25)
    for number, name in enumerate(names, start=1):
        axes = figure.add_subplot(rows, columns, number, title=name, xlabel="Epoch")
        for label, training in zip(labels, trainings, strict=True):
            values = training.curves.get(name, [])
            marker = "." if len(values) < 20 else ""  # one epoch makes no line
            axes.plot(range(1, len(values) + 1), values, marker=marker, **styles[label])
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(5))
        axes.grid(axis="y")
    add_legend(figure, styles)
