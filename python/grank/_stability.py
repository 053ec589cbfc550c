"""How often each edge is found in halves of the rows."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np
lazy from pandas import DataFrame

from grank import _core
from grank._checks import check_choice, check_integer, check_threads
from grank._data import DataOptions
from grank._edges import as_pairs
from grank._executor import Executor, map_blocks
from grank._fit import _Problem
from grank._network import pair_frame
from grank._progress import Progress, progress_bar
from grank._table import as_table
from grank._types import Indices, TableLike
from grank.methods import Method, resolve

# The core's Agreement that has the same edges as each rule.
_AGREEMENTS = {"min_magnitude": 0, "average": 1, "max_magnitude": 1, "signed_min": 2}


def stability(
    X: TableLike,
    method: str | Method = "rank_lasso",
    subsamples: int = 100,
    *,
    symmetrize: str = "min_magnitude",
    forbidden: Any = None,
    required: Any = None,
    threads: int | None = None,
    executor: Executor = None,
    progress: Progress = "auto",
    **options: Unpack[DataOptions],
) -> DataFrame:
    """Fit random halves of the rows, and count how often each pair is an edge.

    The halves are drawn without replacement, and in blocks of time where the rows are serial.

    Args:
        subsamples: The number of halves.
        options: `standardize`, `safeguards`, `missing`, `transform`, `covariates` and `seed`.
            These and all other arguments are as in `grank.fit`.

    Returns:
        A row for each pair that is an edge in any subsample, with the most frequent first: source,
        target and frequency, from 0 to 1. `attrs["notes"]` names each safeguard or dropped row
        that touched the result, and `attrs["n_samples"]` counts the rows.
    """
    method = resolve(method)
    check_choice("symmetrize", symmetrize, _AGREEMENTS)
    subsamples = check_integer("subsamples", subsamples, 1)
    table = as_table(X)
    problem = _Problem(
        table,
        method,
        options,
        as_pairs(forbidden, table.names, "forbidden"),
        as_pairs(required, table.names, "required"),
        check_threads(threads),
    )
    core, agreement = problem.to_core(), _AGREEMENTS[symmetrize]
    with progress_bar(progress, "stability") as report:
        if executor is None:
            sampler = _core.Subsampler(table.values, core, agreement, problem.threads)
            blocks = [_count((sampler, problem.threads), range(subsamples), report)]
        else:
            prepare = partial(_prepare, agreement)
            blocks = map_blocks(executor, _count, problem, subsamples, report, prepare)
    pairs, places = np.unique(np.vstack([b.pairs for b in blocks]), axis=0, return_inverse=True)
    counts = np.bincount(places.ravel(), np.concatenate([b.counts for b in blocks]))
    order = np.argsort(-counts, kind="stable")
    frame = pair_frame(table.names, *pairs[order].T, frequency=counts[order] / subsamples)
    frame.attrs = {"notes": blocks[0].notes, "n_samples": blocks[0].n_samples}
    return frame


class _Counts(NamedTuple):
    pairs: Indices
    counts: Indices
    notes: tuple[str, ...]
    n_samples: int


def _prepare(agreement: int, problem: _Problem, idle_threads: int) -> tuple[_core.Subsampler, int]:
    threads = problem.threads or 1
    values, options = problem.table.values, problem.to_core()
    return _core.Subsampler(values, options, agreement, threads * idle_threads), threads


def _count(
    prepared: tuple[_core.Subsampler, int],
    block: range,
    report: Callable[[float], None] | None = None,
) -> _Counts:
    sampler, threads = prepared
    found = sampler.count(block.start, block.stop, threads, report)
    pairs = np.column_stack([found.source, found.target])
    return _Counts(pairs, found.count, tuple(found.notes), found.n_samples)
