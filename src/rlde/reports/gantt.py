"""A Gantt chart: a row for each machine, a colour for each job."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib import colormaps, style
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rlde.reports.canvas import INK, STYLE, WIDTH
from rlde.reports.fonts import Lettering

Row = tuple[int, int, int, int, int]  # job, operation, machine, start, end

_FILLS = [[0.3 + 0.7 * part for part in colormaps["tab20"](k)[:3]] for k in (*range(0, 20, 2), *range(1, 20, 2))]
_DIGIT = 0.068  # inches that a character of a label needs
_MARGIN, _LANE = 0.7, 0.32  # inches
_MOST_LANES, _MOST_LABELS = 100, 1000  # more labels than these would take seconds to draw


def draw_gantt(figure: Figure, rows: Sequence[Row], title: str) -> None:
    """A bar says job.operation, or only its job if that is all that fits. The figure grows with the schedule."""
    lanes = {machine: lane for lane, machine in enumerate(sorted({row[2] for row in rows}))}
    makespan = max(1, *(row[4] for row in rows))
    width = min(max(WIDTH, 0.5 * len(rows) / len(lanes)), 2.5 * WIDTH)
    height = 1 + _LANE * min(len(lanes), _MOST_LANES)
    figure.set_size_inches(width + 1.4 * _MARGIN, height)
    axes = figure.add_axes(
        (_MARGIN / figure.get_figwidth(), 0.55 / height, width / figure.get_figwidth(), 1 - 1 / height)
    )
    bars, labelled = [], len(lanes) <= _MOST_LANES and len(rows) <= _MOST_LABELS
    for job, operation, machine, start, end in rows:
        low, high = lanes[machine] - 0.4, lanes[machine] + 0.4
        bars.append([(start, low), (end, low), (end, high), (start, high)])
        room = (end - start) / makespan * width / _DIGIT * labelled
        if fitting := [label for label in (f"{job}.{operation}", f"{job}") if len(label) <= room]:
            axes.text((start + end) / 2, lanes[machine], fitting[0], size=7, ha="center", va="center_baseline")
    fills = [_FILLS[(row[0] - 1) % len(_FILLS)] for row in rows]
    axes.add_collection(PolyCollection(bars, facecolors=fills, edgecolors=INK, linewidths=0.3))
    axes.set(xlim=(0, makespan), ylim=(len(lanes) - 0.5, -0.5), ylabel="Machine", title=title, axisbelow=True)
    axes.set_xlabel("Time (bars: job.operation)" if labelled else "Time")
    every = -(-len(lanes) // _MOST_LANES)
    axes.set_yticks(range(0, len(lanes), every), [str(machine) for machine in lanes][::every])
    axes.xaxis.set_major_locator(MaxNLocator(int(1.2 * width), integer=True, steps=[1, 2, 5, 10]))
    axes.grid(axis="x")


def write_gantt(rows: Sequence[Row], title: str, path: Path) -> None:
    """As a PNG file."""
    with style.context(["default", STYLE]):
        figure = Figure()
        draw_gantt(figure, rows, title)
        Lettering.applied(figure)
        figure.savefig(path, format="png", dpi=150)
