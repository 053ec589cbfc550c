"""Repairs an estimate that is not positive definite, and keeps its zeros and its diagonal.

Scaled to a unit diagonal, the precision is I - P, with P the partial correlations. It is positive
definite if P's largest eigenvalue is below 1, so the repair shrinks P, one component at a time.
"""

from typing import Any

import numpy as np
lazy from scipy.linalg import eigh
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import connected_components
lazy from scipy.sparse.linalg import eigsh

from grank._symmetrize import Edges
from grank._types import Floats, Mask

_SAFE = 0.9  # An eigenvalue of P below this needs no closer look.
_LARGEST_DENSE = 200


def make_definite(edges: Edges, spread: Floats) -> Edges:
    """`spread` is each SD over its residual SD."""
    d = len(spread)
    doubtful = _doubtful_nodes(edges, d)
    if not doubtful.any():
        return edges
    upper = csr_array((edges.partial_correlation, (edges.source, edges.target)), shape=(d, d))
    matrix = upper + upper.T
    count, component = connected_components(matrix, connection="strong")
    factors = np.ones(count)
    for label in np.unique(component[doubtful]):
        nodes = np.flatnonzero(component == label)
        block = matrix if count == 1 else matrix[nodes][:, nodes]
        factors[label] = _shrinkage(block, spread[nodes])
    shrinkage = factors[component[edges.source]]
    return edges._replace(partial_correlation=edges.partial_correlation * shrinkage)


def _doubtful_nodes(edges: Edges, d: int) -> Mask:
    """For any positive x, no eigenvalue of a component passes its largest (|P| x)_i / x_i."""
    rows = np.concatenate([edges.source, edges.target])
    cols = np.concatenate([edges.target, edges.source])
    sizes = np.abs(np.concatenate([edges.partial_correlation] * 2))
    x = np.ones(d)
    for _ in range(8):
        product = np.bincount(rows, sizes * x[cols], minlength=d)
        doubtful = product >= _SAFE * x
        if not doubtful.any():
            break
        x = x / 4 + product
    return doubtful


def _shrinkage(block: Any, spread: Floats) -> float:
    largest, direction = _top_eigenpair(block)
    # A precision matrix with these variances has no eigenvalue below `least` in this direction.
    # Far below it, the implied covariance would be useless even if it exists. The inverse of a
    # glasso estimate has these variances, so that is never shrunk.
    least = min(1 / float(np.abs(direction) @ spread) ** 2, 4 * (1 - _SAFE))
    least = max(least, 1e-9)
    return 1.0 if 1 - largest >= least / 4 else (1 - min(2 * least, 1 - _SAFE)) / largest


def _top_eigenpair(block: Any) -> tuple[float, Floats]:
    size = block.shape[0]
    if size <= _LARGEST_DENSE:
        values, vectors = eigh(block.toarray(), subset_by_index=(size - 1, size - 1))
    else:
        start = np.random.default_rng(0).standard_normal(size)
        # Fifty Lanczos steps tell an eigenvalue of 1 from a bulk below _SAFE.
        values, vectors = eigsh(block, k=1, which="LA", v0=start, ncv=50, tol=1e-2)
        if values[0] > _SAFE - 1e-2:
            values, vectors = eigsh(block, k=1, which="LA", v0=start, ncv=50, tol=1e-11)
    return float(values[0]), np.asarray(vectors[:, 0], dtype=np.float64)
