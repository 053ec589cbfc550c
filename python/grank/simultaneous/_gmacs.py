"""GMACS as it is defined, with its error bound."""

from dataclasses import dataclass

from grank import _core
from grank._checks import check_flag, check_integer
from grank._table import as_table
from grank._types import Floats, TableLike
from grank.simultaneous._options import Serial, Tails, core_job, is_gaussian


@dataclass(frozen=True, eq=False)
class PrecisionEstimate:
    """min t subject to max|Theta M - I| <= xi t, and no row of Theta with an l1 norm above t."""

    estimate: Floats
    """Theta, neither symmetrised nor repaired. It estimates the inverse of the true M."""
    thresholded: Floats
    """The estimate, with 0 off the diagonal wherever it is below `threshold`."""
    xi: float
    """With probability 1 - alpha, no entry of M is off by more."""
    t: float
    penalty: float
    """Zhang's lambda-hat, which is xi t."""
    norm: float
    """The largest l1 norm of a row. It is below t only if M is singular."""
    threshold: float
    """4 penalty norm."""
    names: tuple[str, ...]
    notes: tuple[str, ...]

    def error_bound(self, degree: int) -> float:
        """The most that any entry of `estimate` is off, with probability 1 - alpha.

        It assumes that no node has more than `degree` neighbours, and is infinite where
        2 penalty (degree + 1) reaches 1.
        """
        return _core.error_bound(self.penalty, self.norm, check_integer("degree", degree, 0))


def gmacs(
    X: TableLike,
    alpha: float = 0.05,
    *,
    standardize: bool = True,
    tails: Tails = "observed",
    serial: Serial = "auto",
    threads: int | None = None,
) -> PrecisionEstimate:
    """The GMACS estimate and its bounds. `grank.fit(X, "gmacs")` makes a `Network` of it.

    Args:
        standardize: M is the correlation matrix, or else the unbiased covariance matrix.
        tails: "gaussian" keeps Zhang's xi. "observed" widens it if the data call for that.
        serial: As in `grank.Safeguards`.
        threads: By default every core. It never changes the result.
    """
    table = as_table(X)
    job = core_job(table, alpha, serial, threads)
    found = job.gmacs(table.values, check_flag("standardize", standardize), is_gaussian(tails))
    d = len(table.names)
    return PrecisionEstimate(
        found.estimate.reshape(d, d),
        found.thresholded.reshape(d, d),
        *(found.xi, found.t, found.penalty, found.norm, found.threshold),
        table.names,
        tuple(found.notes),
    )
