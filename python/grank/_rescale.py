"""Repairs an estimate whose scale no longer suits the data, and keeps its partial correlations.

A residual variance is small thanks to all of its regression's coefficients. Where symmetrising
drops or shrinks them, the variance that the matrix implies can fall to a hundredth of the data's.

On standardised data with correlations R, write the precision as T (I - P) T, with T = diag(t).
Twice the negative log-likelihood is then t'Mt - 2 sum log t - log det(I - P), with M = (I - P) * R
entry by entry. That is convex in t, and reads R on the edges alone.
"""

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.linalg import LinearOperator, cg

from grank._core import SolverError
from grank._symmetrize import Edges
from grank._types import Floats, Indices

# t * (M t) is 1 at the minimum, and this for a lone variable with a quarter of its variance.
_WORST_MISFIT = 4
_MOST_STEPS = 200


def count_misfits(edges: Edges, correlations: Floats, spread: Floats) -> int:
    """`spread` is each SD over its residual SD, which is the t of the estimate as it stands."""
    entries, (rows, cols) = _off_diagonal(edges, correlations)
    product = spread + np.bincount(rows, entries * spread[cols], minlength=len(spread))
    return int(np.count_nonzero(spread * product > _WORST_MISFIT))


def most_likely_spread(edges: Edges, correlations: Floats, d: int) -> Floats:
    """Newton's method for t * (M t) = 1."""
    off_diagonal = csr_array(_off_diagonal(edges, correlations), shape=(d, d))
    t = np.ones(d)

    def curvature(step: Floats) -> Floats:
        product: Floats = step + step / t**2 + off_diagonal @ step
        return product

    hessian = LinearOperator(off_diagonal.shape, curvature, dtype=np.float64)
    for _ in range(_MOST_STEPS):
        gradient = t + off_diagonal @ t - 1 / t
        if (np.abs(t * gradient) < 1e-11 + 1e-13 * t * t.max()).all():
            return t
        step, _ = cg(hessian, -gradient, rtol=1e-3)
        t += step / max(1, 2 * np.max(-step / t))  # No t falls by more than half.
    raise SolverError("the scale of the precision matrix could not be fitted")


def _off_diagonal(edges: Edges, correlations: Floats) -> tuple[Floats, tuple[Indices, Indices]]:
    """The entries of M, with their rows and columns."""
    source, target, partial = edges
    places = np.concatenate([source, target]), np.concatenate([target, source])
    return np.tile(-partial * correlations, 2), places
