"""Draws nodes, signed edges and as many labels as can be read."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from grank._plot.layout import layout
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

_MOST_LABELS = 1000
# Where a label may stand, in order of preference: above, below, right, left, and the corners.
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_OUTWARDS = _SIDES / np.linalg.norm(_SIDES, axis=1, keepdims=True)


def draw_graph(ax: Axes, edges: Edges, names: Sequence[str], groups: Groups, labels: bool) -> None:
    d = len(names)
    ax.set_axis_off()
    room = float(np.sqrt(size_in_points(ax).prod() / d))  # The side of a node's share, in points.
    widest = float(np.clip(room / 14, 0.8, 5))
    radius = float(np.clip(room / 10, 0.8, 8))
    shown = [shortened(name) for name in names] if labels else [""]
    font = float(np.clip(room / max(6, 2.6 * np.sqrt(np.mean(list(map(len, shown))))), 6, 11))
    add_legend(ax, groups, _edge_key(edges.partial_correlation, widest))
    size = size_in_points(ax)
    overhang = 0.3 * font * max(map(len, shown))
    margin = np.minimum(np.array([overhang, 1.5 * font]) + radius + 2, size / 5)
    positions = _fill(layout(edges, d, size[0] / size[1]), size, margin)
    ax.set(xlim=(0, size[0]), ylim=(0, size[1]))  # So a unit of the data is a point.
    _draw_edges(ax, edges, positions, widest)
    colours = groups.colours()[groups.member]
    x, y = positions.T
    ax.scatter(x, y, s=4 * radius**2, c=colours, edgecolors="white", lw=radius / 6)
    if labels:
        strength = np.bincount(np.r_[edges[:2]], np.tile(abs(edges[2]), 2), minlength=d)
        order = np.argsort(-strength, kind="stable")[:_MOST_LABELS].tolist()
        sides = _sides_by_preference(edges, positions)
        _draw_labels(ax, [(j, shown[j], sides[j]) for j in order], positions, radius, font)


def _fill(positions: Floats, size: Floats, margin: Floats) -> Floats:
    span = np.ptp(positions, axis=0)
    scale = (size - 2 * margin) / np.maximum(span, 1)
    scale = np.minimum(scale, 2 * scale.min())
    return np.asarray((positions - positions.min(axis=0) - span / 2) * scale + size / 2)


def _widths(values: Floats, largest: float, widest: float) -> Floats:
    return widest * (0.12 + 0.88 * np.abs(values) / largest)


def _edge_key(values: Floats, widest: float) -> dict[str, Line2D]:
    """The strongest edge of each sign."""
    key = {}
    for colour, side in ((POSITIVE, values[values > 0]), (NEGATIVE, values[values < 0])):
        if len(side):
            value = side[np.abs(side).argmax()]
            width = float(_widths(value, np.abs(values).max(), widest))
            key[f"partial correlation {value:+.2g}"] = Line2D([], [], color=colour, lw=width)
    return key


def _draw_edges(ax: Axes, edges: Edges, positions: Floats, widest: float) -> None:
    if len(edges.source) == 0:
        return
    order = np.argsort(np.abs(edges.partial_correlation), kind="stable")  # The strongest on top.
    values = edges.partial_correlation[order]
    largest = abs(values[-1])
    colours = to_rgba_array([NEGATIVE, POSITIVE])[(values > 0).astype(int)]
    faintest = np.clip(1.1 * len(positions) / len(values), 0.06, 0.5)
    colours[:, 3] = faintest + (0.9 - faintest) * (np.abs(values) / largest) ** 0.75
    ends = np.stack([positions[edges.source[order]], positions[edges.target[order]]], axis=1)
    widths = _widths(values, largest, widest)
    lines = LineCollection(list(ends), colors=colours, linewidths=widths, zorder=0.5)
    ax.add_collection(lines, autolim=False)


def _sides_by_preference(edges: Edges, positions: Floats) -> Indices:
    """For each node, the sides on which none of its edges leave come first."""
    along = positions[edges.target] - positions[edges.source]
    cosines = along / np.linalg.norm(along, axis=1, keepdims=True) @ _OUTWARDS.T
    crossed = np.zeros((len(positions), len(_SIDES)), dtype=bool)
    np.logical_or.at(crossed, edges.source, cosines > 0.6)
    np.logical_or.at(crossed, edges.target, cosines < -0.6)
    crossed[np.bincount(np.r_[edges[:2]], minlength=len(positions)) > 4] = False  # No side is free.
    crossed[:, 4:] = True  # It is harder to tell whose label a corner holds.
    return np.argsort(crossed, axis=1, kind="stable")


def _draw_labels(
    ax: Axes, labels: list[tuple[int, str, Indices]], positions: Floats, radius: float, font: float
) -> None:
    """Each label takes the first side of its node where it covers no node and no earlier label."""
    centres, halves = positions, np.full(positions.shape, 0.68 * radius)
    properties = FontProperties(size=font)
    size = np.array([ax.get_xlim()[1], ax.get_ylim()[1]])
    for node, label, sides in labels:
        width = text_to_path.get_text_width_height_descent(label, properties, ismath=False)[0]
        half = np.array([0.52 * width + 1, 0.55 * font])
        places = positions[node] + (_SIDES * half + _OUTWARDS * radius)[sides]
        near = (np.abs(centres - positions[node]) < halves + 2 * half + radius).all(axis=1)
        covers = (np.abs(places[:, None] - centres[near]) < halves[near] + half).all(axis=2)
        free = ~covers.any(axis=1) & ((places >= half) & (places + half <= size)).all(axis=1)
        if free.any():
            place = places[free.argmax()]
            centres, halves = np.vstack([centres, place]), np.vstack([halves, half])
            backing = {"boxstyle": "square,pad=0.05", "fc": "white", "lw": 0, "alpha": 0.65}
            # As an offset, so that it stays beside its node if the axis is resized.
            offset = tuple(place - positions[node])
            text = ax.annotate(label, tuple(positions[node]), offset, textcoords="offset points")
            text.set(size=font, ha="center", va="center", color="black", **PLAIN)
            text.set(bbox=backing, in_layout=False)
    count = len(centres) - len(positions)
    if count < len(positions):
        caption = f"{count} of {len(positions)} nodes are labelled"
        ax.text(size[0], size[1], caption, size=8, color="grey", ha="right", va="bottom")
