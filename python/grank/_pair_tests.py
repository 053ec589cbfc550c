"""A test for each pair of columns: is it an edge, and does it differ between two groups?"""

from typing import Unpack

lazy from pandas import DataFrame

from grank import _core
from grank._checks import check_number, check_threads, listed
from grank._core import InputError
from grank._data import DataOptions, core_data_options
from grank._network import pair_frame
from grank._progress import Progress, progress_bar
from grank._table import Table, as_table
from grank._types import TableLike


def edge_tests(
    X: TableLike,
    *,
    alpha: float = 0.05,
    threads: int | None = None,
    progress: Progress = "auto",
    **options: Unpack[DataOptions],
) -> DataFrame:
    """Test every partial correlation against zero.

    Args:
        X: An array-like or a DataFrame with an observation in each row.
        alpha: Each interval covers its partial correlation with probability 1 - alpha.
        options: `standardize`, `safeguards`, `missing`, `transform`, `covariates` and `seed`.
            These, `threads` and `progress` are as in `grank.fit`.

    Returns:
        A row for each pair, with the smallest p-value first: source, target, the de-biased
        partial_correlation, its interval from lower to upper, p_value and q_value. Keeping the
        pairs with q_value <= q holds the false discovery rate at q. `attrs["notes"]` names each
        safeguard or dropped row that touched the result, and `attrs["n_samples"]` counts the rows.
    """
    table = as_table(X)
    data = core_data_options(table, **options)
    alpha = check_number("alpha", alpha)
    with progress_bar(progress, "edge_tests") as report:
        tests = _core.edge_tests(table.values, data, alpha, check_threads(threads), report)
    frame = pair_frame(
        table.names,
        tests.source,
        tests.target,
        partial_correlation=tests.estimate,
        lower=tests.lower,
        upper=tests.upper,
        p_value=tests.p_value,
        q_value=tests.q_value,
    )
    frame.attrs = {"notes": tuple(tests.notes), "n_samples": tests.n_samples[0]}
    return frame


def compare(
    X1: TableLike,
    X2: TableLike,
    *,
    threads: int | None = None,
    progress: Progress = "auto",
    **options: Unpack[DataOptions],
) -> DataFrame:
    """Test every partial correlation for a difference between two independent groups.

    Args:
        X1, X2: Tables with the same columns, which are matched by name, or else by position.
        options: As in `edge_tests`. Each table is prepared on its own, so `covariates` is a tuple
            of two: those of X1 and those of X2.

    Returns:
        A row for each pair, with the smallest p-value first: source, target, the difference (X1's
        partial correlation minus X2's), p_value and q_value. `attrs["notes"]` names each safeguard
        or dropped row that touched a table, and `attrs["n_samples"]` counts the rows of both.
    """
    one = as_table(X1, "X1")
    two = _in_order(as_table(X2, "X2"), one.names)
    covariates = options.get("covariates")
    if covariates is None:
        covariates = (None, None)
    if not isinstance(covariates, tuple) or len(covariates) != 2:
        raise InputError("covariates must be a tuple of two: those of X1 and those of X2")
    data1, data2 = (
        core_data_options(table, **(options | {"covariates": own}))
        for table, own in zip((one, two), covariates, strict=True)
    )
    with progress_bar(progress, "compare") as report:
        tests = _core.compare(one.values, two.values, data1, data2, check_threads(threads), report)
    frame = pair_frame(
        one.names,
        tests.source,
        tests.target,
        difference=tests.estimate,
        p_value=tests.p_value,
        q_value=tests.q_value,
    )
    frame.attrs = {"notes": tuple(tests.notes), "n_samples": tuple(tests.n_samples)}
    return frame


def _in_order(table: Table, names: tuple[str, ...]) -> Table:
    """A partial correlation depends on all the other columns, so none is dropped to match."""
    if table.names == names:
        return table
    places = {name: j for j, name in enumerate(table.names)}
    only = {"X1": sorted(set(names) - set(places)), "X2": sorted(set(places) - set(names))}
    if any(only.values()):
        causes = [f"only {owner} has {listed(own)}" for owner, own in only.items() if own]
        raise InputError(f"X1 and X2 must have the same columns, but {' and '.join(causes)}")
    return Table(table.values[:, [places[name] for name in names]], names, table.row_labels)
