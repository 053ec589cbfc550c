"""The main job: a network from a table."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from grank import _core, _symmetrize
from grank._assemble import assemble
from grank._checks import check_choice, check_threads
from grank._columns import Columns
from grank._data import DataOptions, Safeguards, core_data_options
from grank._edges import as_pairs
from grank._executor import Executor, map_blocks
from grank._network import Network
from grank._progress import Progress, progress_bar
from grank._table import Table, as_table
from grank._types import Floats, Indices, TableLike
from grank.methods import Method, resolve


def fit(
    X: TableLike,
    method: str | Method = "rank_lasso",
    *,
    symmetrize: str = "min_magnitude",
    standardize: bool = True,
    safeguards: bool | Safeguards = True,
    missing: str = "error",
    transform: str | None = None,
    covariates: TableLike = None,
    forbidden: Any = None,
    required: Any = None,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor = None,
    progress: Progress = "auto",
) -> Network:
    """Learn a network of conditional dependence from a table.

    Args:
        X: An array-like or a DataFrame with an observation in each row. It is never modified.
        method: A name such as "rank_lasso", or its options from `grank.methods`.
        symmetrize: How the two estimates of an edge become one: "min_magnitude" (both must find
            it), "average", "max_magnitude", or the paper's "signed_min".
        standardize: False penalises the coefficients in the data's own units, so that the graph
            depends on them. Results are in the data's units either way.
        safeguards: Against outliers, ties and serial rows. Each acts only when the data call for
            it, and says so in `notes`. False leaves the paper's estimator.
        missing: "error", "drop" (incomplete rows) or "impute".
        transform: None, "normal_scores", or "clr" for counts and compositions.
        covariates: Numeric or categorical columns that are adjusted for, and are not nodes.
        forbidden: Pairs of names or indices, or a d x d mask, that are never edges.
        required: Likewise, pairs that are never penalised.
        seed: For all random draws.
        threads: By default every core, or one for each task of an executor. It never changes
            the result.
        executor: A Dask `Client` or a `concurrent.futures` executor, to fit blocks of columns.
        progress: "auto" shows a bar on a terminal or in a notebook after a second.

    Raises:
        InputError: The table or an option cannot be used; the message names the cause.
        SolverError: A solve could not be certified.
    """
    method = resolve(method)
    check_choice("symmetrize", symmetrize, _symmetrize.RULES)
    table = as_table(X)
    data: DataOptions = {
        "standardize": standardize,
        "safeguards": safeguards,
        "missing": missing,
        "transform": transform,
        "seed": seed,
    }
    problem = _Problem(
        table,
        method,
        data | {"covariates": covariates},
        as_pairs(forbidden, table.names, "forbidden"),
        as_pairs(required, table.names, "required"),
        check_threads(threads),
    )
    with progress_bar(progress, method.name) as report:
        columns = _fit_columns(problem, executor, report)
    edges, variance, notes = assemble(columns, symmetrize)
    if len(edges.source) == 0:
        columns = columns._replace(details=columns.details | _nearest_misses(problem))
    settings = {
        "symmetrize": symmetrize,
        **data,
        "covariates": covariates is not None,
        "forbidden": len(problem.forbidden),
        "required": len(problem.required),
    }
    return Network(table.names, method, notes, settings, columns, edges, variance)


class _Problem(NamedTuple):
    """All that a worker needs. Unlike the core's options, it can be pickled."""

    table: Table
    method: Method
    data: DataOptions
    forbidden: Indices
    required: Indices
    threads: int

    def to_core(self) -> _core.FitOptions:
        data = core_data_options(self.table, **self.data)
        return _core.FitOptions(self.method.to_core(), data, self.forbidden, self.required)


def _fit_columns(problem: _Problem, executor: Executor, report: Callable[[float], None]) -> Columns:
    options = problem.to_core()  # A bad option fails here, before anything is sent.
    values, names = problem.table.values, problem.table.names
    if executor is None or not names:
        return Columns.from_core(_core.fit_columns(values, options, problem.threads, report))
    return Columns.join(map_blocks(executor, _fit_block, problem, len(names), report, _prepare))


def _nearest_misses(problem: _Problem) -> dict[str, Floats]:
    """What the summary needs to explain an empty graph."""
    values, options = problem.table.values, problem.to_core()
    closest, correlation = _core.closest_columns(values, options, problem.threads)
    return {"closest": closest.astype(np.float64), "closest_correlation": correlation}


def _prepare(problem: _Problem, idle_threads: int) -> tuple[_core.ColumnFitter, int]:
    threads = problem.threads or 1
    fitter = _core.ColumnFitter(problem.table.values, problem.to_core(), threads * idle_threads)
    return fitter, threads


def _fit_block(prepared: tuple[_core.ColumnFitter, int], block: range) -> Columns:
    fitter, threads = prepared
    return Columns.from_core(fitter.fit(block.start, block.stop, threads))
