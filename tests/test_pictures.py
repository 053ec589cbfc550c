"""Plots, the notebook's summary and the exports."""

import io
import sys
from itertools import combinations
from xml.etree import ElementTree

import matplotlib as mpl
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist

import grank
from grank._plot import figure_options
from grank._plot.layout import layout
from grank._plot.matrix import _cells
from networks import band_table

ODD = ["<b>x</b>", "a&b", r"$\frac$", "_hidden", "$1 or $2", 'é"']
NET = grank.fit(band_table(names=ODD) * [1, 1, 1, -1, -1, -1])
EMPTY = grank.fit(np.random.default_rng(0).standard_normal((30, 4)), grank.methods.RankLasso(c=9))


def clustered(d):
    precision = grank.simulate.precision("cluster", d, weight=(0.3, 0.6))
    return grank.fit(grank.simulate.sample(precision, 300))


def draw(net, kind="graph", **options):
    ax = Figure(**figure_options(net)).add_subplot()
    assert net.plot(kind, ax=ax, **options) is ax
    ax.figure.draw_without_rendering()
    return ax


def test_edges_join_their_nodes_and_show_sign_and_weight():
    lines, nodes = draw(NET).collections
    place = {tuple(point): j for j, point in enumerate(nodes.get_offsets().tolist())}
    values = np.array(
        [NET.partial_correlation[place[*a], place[*b]] for a, b in lines.get_segments()]
    )
    assert np.count_nonzero(values) == len(values) == NET.n_edges
    red, _, blue, _ = lines.get_colors().T
    assert (blue > red).tolist() == (values > 0).tolist()
    assert set(values > 0) == {True, False}
    assert np.corrcoef(lines.get_linewidths(), abs(values))[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("d", [11, 100, 452])
def test_nearly_every_node_has_a_label_and_none_overlap(d):
    net = clustered(d)
    labels = [text for text in draw(net).texts if text.get_text() in net.names]
    assert len(labels) >= 0.95 * d
    boxes = [text.get_window_extent().padded(-0.5) for text in labels]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize("seed", range(8))
def test_a_layout_parts_the_nodes_and_keeps_neighbours_close(seed):
    graph = nx.gnm_random_graph(60, 10 + 15 * seed, seed) if seed else nx.star_graph(59)
    source, target = np.array(graph.edges).T
    edges = NET._edges._make([source, target, np.full(len(source), 0.2)])
    points = layout(edges, 60, 1.0)
    assert pdist(points).min() > 0.7
    assert np.linalg.norm(points[source] - points[target], axis=1).mean() < pdist(points).mean()
    np.testing.assert_array_equal(points, layout(edges, 60, 1.0))


@pytest.mark.parametrize("kind", ["graph", "matrix"])
def test_names_stay_text(kind):
    picture = io.BytesIO()
    with mpl.rc_context({"svg.fonttype": "none"}):
        draw(NET, kind, groups=ODD).figure.savefig(picture, format="svg")
    texts = [element.text for element in ElementTree.fromstring(picture.getvalue()).iter()]
    assert all(texts.count(name) >= 2 for name in ODD)  # As a label, and in the legend.


@pytest.mark.parametrize(
    "groups",
    [
        list("ababab"),
        pd.Series(list("ababab")),
        dict(zip(ODD, "ababab", strict=True)),
        pd.Series(list("ababab"), ODD)[::-1],
    ],
)
def test_groups_colour_the_nodes_and_order_the_matrix(groups):
    colours = draw(NET, groups=groups).collections[1].get_facecolors()
    assert (colours == colours[0]).all(axis=1).tolist() == [True, False] * 3
    order = [0, 2, 4, 1, 3, 5]
    cells = draw(NET, "matrix", groups=groups).images[0].get_array().filled(0)
    np.testing.assert_array_equal(cells + np.eye(6), NET.partial_correlation[order][:, order])


def test_a_coarse_matrix_shows_the_strongest_edge_of_each_cell():
    net = clustered(40)
    blocks = np.abs(net.partial_correlation - np.eye(40)).reshape(10, 4, 10, 4).max(axis=(1, 3))
    np.testing.assert_array_equal(np.nan_to_num(abs(_cells(net._edges, np.arange(40), 10))), blocks)


@pytest.mark.parametrize("kind", ["graph", "matrix"])
def test_an_empty_graph_on_a_new_figure(kind):
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    ax = EMPTY.plot(kind, labels=False)
    ax.figure.canvas.draw()
    assert pyplot.gcf() is ax.figure
    assert not ax.texts
    pyplot.close(ax.figure)


@pytest.mark.parametrize("options", [{"kind": "pie"}, {"groups": [1]}, {"groups": {"a&b": 1}}])
def test_bad_options(options):
    with pytest.raises(grank.InputError, match=next(iter(options))):
        NET.plot(**options)


def test_html():
    page = ElementTree.fromstring(NET._repr_html_())
    assert set(ODD) <= {"".join(cell.itertext()) for cell in page.iter("td")}
    assert page.find(".//b") is None
    assert all(text.count("$") < 2 for text in page.itertext())
    assert len(clustered(100)._repr_html_()) < 3000
    assert "Nearest misses" in "".join(ElementTree.fromstring(EMPTY._repr_html_()).itertext())


def test_networkx_and_graphml(tmp_path):
    NET.to_graphml(tmp_path / "net.graphml")
    stored = nx.read_graphml(tmp_path / "net.graphml")
    assert dict(stored.nodes(data="label")) == {name: name for name in ODD}
    for graph in (NET.to_networkx(), stored):
        assert list(graph) == ODD
        signed = nx.to_numpy_array(graph, weight="partial_correlation")
        np.testing.assert_array_equal(signed + np.eye(6), NET.partial_correlation)
        np.testing.assert_array_equal(nx.to_numpy_array(graph), abs(signed))
    assert EMPTY.to_networkx().number_of_nodes() == 4


def test_graphml_refuses_what_xml_cannot_hold(tmp_path):
    with pytest.raises(grank.InputError, match="control characters"):
        grank.fit(band_table().add_suffix("\x01")).to_graphml(tmp_path / "net.graphml")


@pytest.mark.parametrize(
    ("member", "module"), [("plot", "matplotlib"), ("to_networkx", "networkx")]
)
def test_a_missing_extra_gives_the_install_command(member, module, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{member.removeprefix("to_")}\]"'):
        getattr(NET, member)()
