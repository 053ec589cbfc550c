"""What the pictures share: colours, groups, the legend and plain text."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from grank._checks import listed
from grank._core import InputError
from grank._types import Floats, Indices

POSITIVE, NEGATIVE = "#2166ac", "#d6452f"  # Distinct in every common colour blindness.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # A name with $ is not a formula.
_LONGEST_LABEL = 32
_MOST_LISTED = 40


class Groups(NamedTuple):
    titles: list[str]  # Empty if the nodes are not grouped.
    member: Indices  # The group of each node.

    def colours(self) -> Floats:
        """RGBA, a row for each group."""
        count = len(self.titles)
        if count == 0:
            return np.array([[0.35, 0.38, 0.42, 1]])
        if count > 20:
            return np.asarray(colormaps["turbo"](np.linspace(0, 1, count)))
        return np.asarray(colormaps["tab20"](np.r_[0:20:2, 1:20:2][:count]))


def as_groups(groups: Any, names: Sequence[str]) -> Groups:
    """From a mapping or a Series keyed by name, or from a value for each node in order."""
    if groups is None:
        return Groups([], np.zeros(len(names), dtype=np.intp))
    if hasattr(groups, "items") and not _is_positional(groups):
        by_name = {str(name): group for name, group in groups.items()}
        if absent := [name for name in names if name not in by_name]:
            raise InputError(f"groups has no entry for {listed(absent)}")
        groups = [by_name[name] for name in names]
    is_list = isinstance(groups, Iterable) and not isinstance(groups, str)
    titles = [str(group) for group in groups] if is_list else []
    if len(titles) != len(names):
        raise InputError(f"groups must map names to groups, or list the {len(names)} nodes' groups")
    numbers = {title: k for k, title in enumerate(dict.fromkeys(titles))}
    return Groups(list(numbers), np.array([numbers[title] for title in titles]))


def _is_positional(groups: Any) -> bool:
    return type(getattr(groups, "index", None)).__name__ == "RangeIndex"


def shortened(name: str) -> str:
    name = " ".join(name.split())
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[:half]}…{name[1 - half :]}"


def size_in_points(ax: Axes) -> Floats:
    """The width and height of the axis, once the figure's layout has made room for the legend."""
    figure: Any = ax.figure.figure
    if figure.get_layout_engine() is not None:
        figure.get_layout_engine().execute(figure)
    return np.asarray(ax.get_window_extent().size * 72 / figure.dpi)


def add_legend(ax: Axes, groups: Groups, lines: dict[str, Line2D], above: bool = False) -> None:
    entries = list(lines.items())
    if len(groups.titles) <= _MOST_LISTED:
        entries += [
            (shortened(title), Line2D([], [], marker="o", linestyle="", color=colour))
            for title, colour in zip(groups.titles, groups.colours(), strict=False)
        ]
    if not entries:
        return
    font = 9
    entry_width = font * (4.5 + 0.55 * max(len(title) for title, _ in entries))
    legend = ax.legend(
        [handle for _, handle in entries],
        ["-"] * len(entries),
        loc="lower center" if above else "upper center",
        bbox_to_anchor=(0.5, float(above)),
        ncols=max(1, int(size_in_points(ax)[0] / entry_width)),
        frameon=False,
        fontsize=font,
    )
    # Set afterwards, since a legend hides a title that starts with an underscore.
    for text, (title, _) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=title, **PLAIN)
