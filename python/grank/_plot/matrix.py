"""Draws the partial correlations as a matrix."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, SymLogNorm
from matplotlib.patches import Rectangle

from grank._plot.style import (
    NEGATIVE,
    PLAIN,
    POSITIVE,
    Groups,
    add_legend,
    shortened,
    size_in_points,
)
from grank._symmetrize import Edges
from grank._types import Floats, Indices

_SMALLEST_FONT = 5
# White is kept for the cells without an edge.
_STOPS = [
    *[(0, "#67001f"), (0.25, NEGATIVE), (0.5, "#fbdfd6")],
    *[(0.5, "#d6e6f5"), (0.75, POSITIVE), (1, "#053061")],
]
_SHADES = LinearSegmentedColormap.from_list("signed", _STOPS).with_extremes(bad="white")


def draw_matrix(ax: Axes, edges: Edges, names: Sequence[str], groups: Groups, labels: bool) -> None:
    d = len(names)
    order = np.argsort(groups.member, kind="stable")
    side = 0.75 * float(size_in_points(ax).min())
    largest = float(np.abs(edges.partial_correlation).max(initial=0)) or 1.0
    image = ax.imshow(
        _cells(edges, np.argsort(order), min(d, max(int(side / 1.4), 1))),
        cmap=_SHADES,
        norm=SymLogNorm(largest / 4, vmin=-largest, vmax=largest, base=4),  # Weak edges show too.
        extent=(-0.5, d - 0.5, d - 0.5, -0.5),
        interpolation="nearest",
    )
    ax.axline((0, 0), slope=1, color="0.8", lw=0.6)
    ticks = largest * np.array([-1, -0.5, -0.2, 0, 0.2, 0.5, 1])
    bar = ax.figure.colorbar(image, ax=ax, shrink=0.6, aspect=30, ticks=ticks, format="%.2g")
    bar.set_label("partial correlation")
    bar.minorticks_off()
    step = int(np.ceil(_SMALLEST_FONT * d / side))
    places = np.arange(0, d if labels else 0, step)
    shown = [shortened(names[j]) for j in order[places]]
    font = min(0.95 * side * step / d, 10)
    ax.set_xticks(places, shown, size=font, rotation=90, **PLAIN)
    ax.set_yticks(places, shown, size=font, **PLAIN)
    ax.tick_params(length=2 if step > 1 else 0)
    if groups.titles:
        _mark_groups(ax, groups)


def _cells(edges: Edges, place: Indices, count: int) -> Floats:
    """count x count. Where nodes outnumber the cells, each shows its strongest edge."""
    cell = place * count // len(place)
    first, second = cell[edges.source], cell[edges.target]
    highest, lowest = np.zeros((2, count, count))
    for where in ((first, second), (second, first)):
        np.maximum.at(highest, where, edges.partial_correlation)
        np.minimum.at(lowest, where, edges.partial_correlation)
    cells = np.where(highest >= -lowest, highest, lowest)
    return np.where(cells == 0, np.nan, cells)


def _mark_groups(ax: Axes, groups: Groups) -> None:
    sizes = np.bincount(groups.member)
    starts = np.cumsum(sizes) - sizes - 0.5
    for start, size, colour in zip(starts, sizes.tolist(), groups.colours(), strict=True):
        ax.add_patch(Rectangle((start, start), size, size, fill=False, ec=colour, lw=1.5))
    add_legend(ax, groups, {}, above=True)
