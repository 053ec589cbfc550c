"""Places the nodes, about one unit apart. The same graph always gets the same places."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial import KDTree

from grank._symmetrize import Edges
from grank._types import Floats

_PIVOTS = 30
_STEPS = 200
_PAIRS_PER_STEP = 250_000
_GAP = 1.0


def layout(edges: Edges, d: int, aspect: float) -> Floats:
    """d x 2 positions that fill a box of about this width over height."""
    upper = csr_array((np.abs(edges.partial_correlation), edges[:2]), shape=(d, d))
    weights = upper + upper.T
    _, component = connected_components(weights, directed=False)
    order = np.argsort(component, kind="stable")
    parts = np.split(order, np.cumsum(np.bincount(component))[:-1])
    parts.sort(key=len, reverse=True)
    shapes = [_shape(weights, nodes) for nodes in parts]
    corners = _pack(np.array([shape.max(axis=0) + _GAP for shape in shapes]), aspect)
    positions = np.empty((d, 2))
    for nodes, shape, corner in zip(parts, shapes, corners, strict=True):
        positions[nodes] = (shape + corner) * (1, -1)
    return positions


def _shape(weights: Any, nodes: Any) -> Floats:
    """One connected component, lying flat, with its corner at the origin."""
    if len(nodes) <= 2:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[: len(nodes)]
    block = weights[nodes][:, nodes]
    rng = np.random.default_rng(0)
    points = _principal_plane(_rein_in(_relax(_unfold(block, rng), block.tocoo(), rng)))
    nearest = KDTree(points).query(points, k=[2])[0]
    points *= min(_GAP / np.median(nearest), 1.6 * np.sqrt(len(nodes) / _area(points)))
    points = _separate(points)
    return np.asarray(points - points.min(axis=0))


def _area(points: Floats) -> float:
    width, height = np.ptp(points, axis=0)
    return float(width * max(height, width / len(points)))


def _principal_plane(points: Floats) -> Floats:
    left, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return np.asarray(left[:, :2] * spread[:2])


def _unfold(block: Any, rng: np.random.Generator) -> Floats:
    """An untangled start: classical scaling on the hops to a few nodes (Brandes & Pich 2007)."""
    size = block.shape[0]
    pivots = rng.permutation(size)[:_PIVOTS]
    squares = shortest_path(block, unweighted=True, indices=pivots).T ** 2
    points = _principal_plane(squares - squares.mean(axis=1, keepdims=True))
    points *= np.sqrt(size) / 2 / points.std()
    return points + rng.normal(0, 0.1, (size, 2))


def _relax(points: Floats, links: Any, rng: np.random.Generator) -> Floats:
    """Edges pull and all nodes push (Fruchterman & Reingold 1991), in the complex plane.

    A pull to the centre keeps thin branches from taking all the room. In a large graph, a
    sample of the nodes pushes for all.
    """
    size = len(points)
    z = points[:, 0] + 1j * points[:, 1]
    strength = 0.15 + links.data / links.data.mean()
    pushers = max(_PAIRS_PER_STEP // size, 20)
    for longest in np.geomspace(np.sqrt(size) / 5, 0.02, _STEPS):
        others = z if size <= pushers else z[rng.integers(size, size=pushers)]
        apart = z.astype(np.complex64)[:, None] - others.astype(np.complex64)
        push = (apart * (1 / (apart.real**2 + apart.imag**2 + 0.01))).mean(axis=1) * size
        along = z[links.col] - z[links.row]
        pull = along * np.abs(along) * strength
        force = push - 0.3 * (z - z.mean())
        force += np.bincount(links.row, pull.real) + 1j * np.bincount(links.row, pull.imag)
        z += force * (longest / np.maximum(np.abs(force), longest))
    return np.column_stack([z.real, z.imag])


def _rein_in(points: Floats) -> Floats:
    """Draws the outermost nodes in, so that a few weak links do not decide the scale."""
    centred = points - points.mean(axis=0)
    radius = np.linalg.norm(centred, axis=1, keepdims=True)
    rim = np.quantile(radius, 0.85)
    beyond = np.maximum(radius / rim, 1)
    return np.asarray(centred * (1 + 0.3 * np.tanh((beyond - 1) / 0.3)) / beyond)


def _separate(points: Floats) -> Floats:
    """Opens tight clusters, until each node has room for its label."""
    for _ in range(100):
        first, second = KDTree(points).query_pairs(0.9 * _GAP, output_type="ndarray").T
        if len(first) == 0:
            break
        apart = points[first] - points[second]
        distance = np.linalg.norm(apart, axis=1, keepdims=True) + 1e-9
        shift = apart / distance * (_GAP - distance) / 3
        np.add.at(points, first, shift)
        np.subtract.at(points, second, shift)
    return points


def _pack(boxes: Floats, aspect: float) -> Floats:
    """The corners of the boxes, at the one of a few widths that lets them be drawn largest."""
    least = max(boxes[:, 0].max(), np.sqrt(boxes.prod(axis=1).sum() * aspect))
    trials = [_stack(boxes, least * factor) for factor in (1, 1.1, 1.2, 1.35)]
    return min(trials, key=lambda corners: ((corners + boxes).max(axis=0) / (aspect, 1)).max())


def _stack(boxes: Floats, width: float) -> Floats:
    """Drops each box where the pile is lowest."""
    cell = _GAP / 4
    pile = np.zeros(int(np.ceil(width / cell)))
    corners = np.empty_like(boxes)
    for k, (across, down) in enumerate(boxes):
        cells = int(np.ceil(across / cell))
        floors = np.lib.stride_tricks.sliding_window_view(pile, cells).max(axis=1)
        start = int(floors.argmin())
        corners[k] = start * cell, floors[start]
        pile[start : start + cells] = floors[start] + down
    return corners
