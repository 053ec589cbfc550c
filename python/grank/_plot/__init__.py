"""Pictures of a network. Importing this needs matplotlib."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
lazy from matplotlib import pyplot

from grank._checks import check_choice, check_flag
from grank._plot.graph import draw_graph
from grank._plot.matrix import draw_matrix
from grank._plot.style import as_groups
lazy from grank._network import Network

_KINDS = {"graph": draw_graph, "matrix": draw_matrix}


def figure_options(net: Network) -> dict[str, Any]:
    """A figure with room for the labels of up to about 500 nodes."""
    side = float(np.clip(3 + 0.7 * np.sqrt(len(net.names)), 6, 16))
    return {"figsize": (side, side), "layout": "constrained"}


def plot(net: Network, kind: str, ax: Axes | None, groups: Any, labels: bool) -> Axes:
    check_choice("kind", kind, _KINDS)
    grouping, labels = as_groups(groups, net.names), check_flag("labels", labels)
    if ax is None:
        ax = pyplot.figure(**figure_options(net)).add_subplot()
    _KINDS[kind](ax, net._edges, net.names, grouping, labels)
    return ax
