"""From the regressions of the columns to one symmetric, positive definite matrix."""

from typing import NamedTuple

import numpy as np

from grank._columns import Columns
from grank._definite import make_definite
from grank._rescale import rescale
from grank._symmetrize import Edges, symmetrize
from grank._types import Floats


class Assembled(NamedTuple):
    edges: Edges
    conditional_variance: Floats  # one over the precision's diagonal
    notes: tuple[str, ...]


def assemble(columns: Columns, rule: str) -> Assembled:
    spread = columns.scale / np.sqrt(columns.residual_variance)
    edges, correlations = symmetrize(columns, rule)
    edges, shrunk = make_definite(edges, spread)
    factors, rescaled = rescale(edges, correlations, spread)
    return Assembled(edges, columns.residual_variance * factors, columns.notes + shrunk + rescaled)
