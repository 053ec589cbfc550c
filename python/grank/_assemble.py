"""From the regressions of the columns to one symmetric, positive definite matrix."""

from typing import NamedTuple

import numpy as np

from grank._columns import Columns
from grank._definite import make_definite
from grank._rescale import count_misfits, most_likely_spread
from grank._symmetrize import Edges, symmetrize
from grank._types import Floats


class Assembled(NamedTuple):
    edges: Edges
    conditional_variance: Floats  # one over the precision's diagonal
    notes: tuple[str, ...]


def assemble(columns: Columns, rule: str) -> Assembled:
    variance = columns.residual_variance
    spread = columns.scale / np.sqrt(variance)
    found, correlations = symmetrize(columns, rule)
    edges = make_definite(found, spread)
    misfits = count_misfits(edges, correlations, spread)
    if misfits:
        edges, spread = _refit(edges, correlations, len(spread))
        variance = (columns.scale / spread) ** 2
    notes = (*columns.notes, *_shrinkage_note(found, edges), *_refit_note(misfits, len(spread)))
    return Assembled(edges, variance, notes)


def _refit(edges: Edges, correlations: Floats, d: int) -> tuple[Edges, Floats]:
    """A smaller spread needs more room from a singular matrix. Each round that is not the last
    widens that room several times over, and a tenth is always enough."""
    while True:
        spread = most_likely_spread(edges, correlations, d)
        safer = make_definite(edges, spread)
        if np.allclose(safer.partial_correlation, edges.partial_correlation, rtol=1e-10, atol=0):
            return edges, spread
        edges = safer


def _shrinkage_note(found: Edges, repaired: Edges) -> tuple[str, ...]:
    lost = 1 - repaired.partial_correlation / found.partial_correlation
    if not lost.any():
        return ()
    return (
        "The symmetrised estimate was not safely positive definite, so "
        f"{np.count_nonzero(lost)} of its {len(lost)} edges were shrunk, by up to "
        f"{100 * lost.max():.2g}%. The graph is unchanged.",
    )


def _refit_note(misfits: int, d: int) -> tuple[str, ...]:
    if not misfits:
        return ()
    return (
        f"The symmetrised estimate did not suit the variance of {misfits} of the {d} variables, so "
        "its scale was refitted by maximum likelihood.",
    )
