"""Confidence intervals for all covariances, or all correlations, at once."""

from dataclasses import dataclass

from grank._table import as_table
from grank._types import Floats, TableLike
from grank.simultaneous._options import Serial, Tails, core_job, is_gaussian


@dataclass(frozen=True, eq=False)
class Intervals:
    """Symmetric d x d arrays. All intervals cover together with probability 1 - alpha."""

    estimate: Floats
    lower: Floats
    upper: Floats
    thresholded: Floats
    """The estimate, with 0 off the diagonal wherever the interval holds 0."""
    kappa: float
    """Zhang's Bonferroni constant. From 1 up, no interval can exclude 0."""
    names: tuple[str, ...]
    notes: tuple[str, ...]


def covariance_intervals(
    X: TableLike,
    alpha: float = 0.05,
    *,
    tails: Tails = "observed",
    serial: Serial = "auto",
    threads: int | None = None,
) -> Intervals:
    """Simultaneous 1 - `alpha` intervals around the unbiased sample covariances.

    Args:
        tails: "gaussian" keeps Zhang's formulas. "observed" widens an interval where its entry
            varies more than a Gaussian's would.
        serial: Whether the rows form a time series, and so count as fewer. "auto" tests for it.
        threads: By default every core. It never changes the result.
    """
    return _intervals(X, False, alpha, tails, serial, threads)


def correlation_intervals(
    X: TableLike,
    alpha: float = 0.05,
    *,
    tails: Tails = "observed",
    serial: Serial = "auto",
    threads: int | None = None,
) -> Intervals:
    """As `covariance_intervals`, for the correlations. The ends stay within -1 and 1."""
    return _intervals(X, True, alpha, tails, serial, threads)


def _intervals(
    X: TableLike, standardize: bool, alpha: float, tails: Tails, serial: Serial, threads: int | None
) -> Intervals:
    table = as_table(X)
    job = core_job(table, alpha, serial, threads)
    found = job.intervals(table.values, standardize, is_gaussian(tails))
    estimate, lower, upper, thresholded = (
        values.reshape(len(table.names), -1)
        for values in (found.estimate, found.lower, found.upper, found.thresholded)
    )
    return Intervals(
        estimate, lower, upper, thresholded, found.kappa, table.names, tuple(found.notes)
    )
