"""One rank lasso, and its parts."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grank import _core
from grank._checks import check_seed
from grank._extras import import_extra
from grank._table import as_table, as_vector, check_row_order
from grank._types import Floats, TableLike
from grank.methods import RankLasso

if TYPE_CHECKING:  # A lazy import would make reading a signature need the extra.
    from highspy import Highs


@dataclass(frozen=True, eq=False)
class RankLassoFit:
    """An optimal regression with its proof: `dual @ y` is a lower bound on any objective."""

    coef: Floats
    intercept: float
    """The median of y - X coef."""
    penalty: Floats
    objective: float
    dual: Floats
    duality_gap: float
    """Relative to the loss at coef = 0, and never understated."""


@dataclass(frozen=True, eq=False)
class PairwiseLP:
    """min cost'x subject to row_lower <= Ax <= row_upper and col_lower <= x <= col_upper.

    `data`, `indices` and `indptr` hold A in CSC form, with a row for each pair k < m. The columns
    are the positive parts of the d coefficients, their negative parts, and then the two parts of
    each r_k - r_m. The optimal value is `rank_lasso`'s objective.
    """

    cost: Floats
    col_lower: Floats
    col_upper: Floats
    row_lower: Floats
    row_upper: Floats
    data: Floats
    indices: NDArray[np.int32]
    indptr: NDArray[np.int32]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_lower), len(self.cost)

    def to_highspy(self) -> Highs:
        """A quiet `highspy.Highs` that holds the model, ready for `run()`."""
        highspy = import_extra("highspy", "highspy")
        highs: Highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        rows, cols = self.shape
        starts, no_indices = np.zeros(rows, dtype=np.int32), np.empty(0, dtype=np.int32)
        highs.addRows(rows, self.row_lower, self.row_upper, 0, starts, no_indices, np.empty(0))
        highs.addCols(
            cols,
            self.cost,
            self.col_lower,
            self.col_upper,
            len(self.data),
            self.indptr[:-1],
            self.indices,
            self.data,
        )
        return highs


def _as_penalty(penalty: ArrayLike) -> Floats:
    return as_vector([penalty] if np.isscalar(penalty) else np.atleast_1d(penalty), "penalty")


def rank_lasso(
    X: TableLike, y: ArrayLike, penalty: ArrayLike | None = None, *, seed: int = 0
) -> RankLassoFit:
    """Minimise exactly the mean over pairs of |r_k - r_m|, plus sum(penalty * |coef|).

    `penalty` is a number or one for each column, with 0 and inf allowed. By default it is the
    simulated lambda times each column's SD. The columns of X may be dependent.
    """
    table = as_table(X)
    check_row_order(table, y, "y")
    weights = None if penalty is None else _as_penalty(penalty)
    fit = _core.rank_lasso(table.values, as_vector(y, "y"), weights, check_seed(seed), table.names)
    return RankLassoFit(*(getattr(fit, field.name) for field in fields(RankLassoFit)))


def rank_loss(residuals: ArrayLike) -> float:
    """The mean over pairs of |r_k - r_m|, in O(n log n)."""
    return _core.rank_loss(as_vector(residuals, "residuals"))


def rank_subgradient(X: TableLike, residuals: ArrayLike) -> Floats:
    """-X'phi, a subgradient of the loss in the coefficients. Ties share their midrank."""
    values, names, _ = as_table(X)
    return _core.rank_subgradient(values, as_vector(residuals, "residuals"), names)


def simulate_lambda(
    X: TableLike,
    alpha: float = RankLasso.alpha,
    c: float = RankLasso.c,
    draws: int | None = None,
    seed: int = 0,
) -> Floats:
    """The paper's Algorithm 1 for X as given: entry j is the penalty for regressing column j."""
    rule = RankLasso(alpha, c, draws).to_core()
    values, names, _ = as_table(X)
    return _core.simulate_lambda(values, rule, check_seed(seed), names)


def pairwise_lp(X: TableLike, y: ArrayLike, penalty: ArrayLike) -> PairwiseLP:
    """The whole pairwise-difference LP. It has n^2 / 2 rows, so it suits small n only."""
    table = as_table(X)
    check_row_order(table, y, "y")
    program = _core.pairwise_lp(table.values, as_vector(y, "y"), _as_penalty(penalty), table.names)
    return PairwiseLP(*(getattr(program, field.name) for field in fields(PairwiseLP)))
