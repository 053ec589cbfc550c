"""Makes one edge of the two regressions that each pair of variables is in."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grank._columns import Columns
from grank._types import Floats, Indices


class Edges(NamedTuple):
    """The non-zero partial correlations, with source < target, in row-major order."""

    source: Indices
    target: Indices
    partial_correlation: Floats


RULES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "min_magnitude": lambda a, b: np.where(np.abs(a) <= np.abs(b), a, b),
    "average": lambda a, b: (a + b) / 2,
    "max_magnitude": lambda a, b: np.where(np.abs(a) >= np.abs(b), a, b),
    # The paper's min of the precision's entries, whose signs are the opposite.
    "signed_min": np.maximum,
}


def symmetrize(columns: Columns, rule: str) -> tuple[Edges, Floats]:
    """The edges, and the correlation of each in the prepared table."""
    d = len(columns.lambdas)
    predictor, response = columns.indices, columns.responses()
    sigma = np.sqrt(columns.residual_variance)
    # -Omega_ij / sqrt(Omega_ii Omega_jj), with Omega_ij = -b_ij / sigma_j^2
    one_sided = columns.coefficients * (sigma[predictor] / sigma[response])
    keys = np.minimum(predictor, response) * d + np.maximum(predictor, response)
    pairs, places = np.unique(keys, return_inverse=True)
    sides = np.zeros((2, len(pairs)))
    sides[(predictor > response).astype(np.intp), places] = one_sided
    values = RULES[rule](sides[0], sides[1])
    kept = values != 0
    source, target = np.divmod(pairs[kept], d)
    correlations = np.empty(len(pairs))
    correlations[places] = columns.correlations
    return Edges(source, target, values[kept]), correlations[kept]
