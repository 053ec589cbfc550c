"""Repairs an estimate whose scale no longer suits the data, and keeps its partial correlations.

A residual variance is small thanks to all of its regression's coefficients. Where symmetrising
drops or shrinks them, the variance that the matrix implies can fall to a hundredth of the data's.

On standardised data with correlations R, write the precision as T (I - P) T, with T = diag(t).
Twice the negative log-likelihood is then t'Mt - 2 sum log t - log det(I - P), with M = (I - P) * R
entry by entry. That is convex in t, and reads R on the edges alone.
"""

from typing import Any

import numpy as np

from grank._core import SolverError
from grank._symmetrize import Edges
from grank._types import Floats

# A variable's term of that sum is 1 in an empty graph, and 3 if it is given 22% of its variance.
_WORST_TERM = 3
_MOST_STEPS = 200


def rescale(edges: Edges, correlations: Floats, spread: Floats) -> tuple[Floats, tuple[str, ...]]:
    """The factor on each residual variance, and a note, if needed.

    `spread` is each SD over its residual SD, which is the t of the estimate as it stands.
    """
    d = len(spread)
    source, target, partial = edges
    rows, cols = np.concatenate([source, target]), np.concatenate([target, source])
    entries = np.tile(-partial * correlations, 2)
    terms = spread * (spread + np.bincount(rows, entries * spread[cols], minlength=d))
    misfits = np.count_nonzero(terms - 2 * np.log(spread) > _WORST_TERM)
    if misfits == 0:
        return np.ones(d), ()
    from scipy.sparse import csr_array

    best = _most_likely(csr_array((entries, (rows, cols)), shape=(d, d)))
    note = (
        f"The symmetrised estimate gave {misfits} of {d} variables far too little variance, so its "
        "scale was refitted by maximum likelihood. The partial correlations are unchanged."
    )
    return (spread / best) ** 2, (note,)


def _most_likely(off_diagonal: Any) -> Floats:
    """Newton's method for t * (M t) = 1."""
    from scipy.sparse.linalg import LinearOperator, cg

    t = np.ones(off_diagonal.shape[0])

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
