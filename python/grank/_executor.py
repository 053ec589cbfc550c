"""Spreads blocks of work over a Dask cluster or a concurrent.futures executor."""

import os
import threading
from collections.abc import Callable, Generator
from concurrent import futures
from contextlib import closing
from itertools import pairwise
from typing import Any

from grank._core import InputError
from grank._extras import import_extra
from grank._table import is_instance_of

# A distributed.Client or a concurrent.futures.Executor. They share no type.
type Executor = Any
type _Finished = Generator[tuple[range, Any]]

_BLOCKS_PER_SLOT = 8  # Enough to even out the load, and few enough to cost nothing.
_DASK_ATTEMPTS = 3


def map_blocks[Result](
    executor: Executor,
    work: Callable[[Any, range], Result],
    payload: Any,
    count: int,
    report: Callable[[float], None],
    prepare: Callable[[Any, int], Any] | None = None,
) -> list[Result]:
    """The results of `work(payload, block)`, in order, for blocks that partition range(count).

    Args:
        executor: A Dask `Client`, or any `concurrent.futures` executor. It is left open.
        work: A module-level function. The blocks depend on the number of workers, so the result
            for an item must not depend on its block. Threads may run several blocks at once.
        payload: What all blocks share. It is pickled once for each worker.
        report: Called in this thread with the share of the items that are done.
        prepare: A module-level function. Each worker calls `prepare(payload, threads)` once,
            and `work` gets that result in place of the payload. `threads` is how many of the
            worker's threads wait for it, and so how many it may use.

    An error in a block is raised here, and cancels the blocks that have not started.
    """
    job = _Job(work, payload, prepare)
    results: dict[int, Result] = {}
    done = 0
    with closing(_run(executor, job, count)) as finished:
        for block, result in finished:
            results[block.start] = result
            done += len(block)
            report(done / count)
    return [results[start] for start in sorted(results)]


class _Job:
    """What is sent to a worker. The prepared payload stays there, and is freed with the job."""

    def __init__(
        self, work: Callable[..., Any], payload: Any, prepare: Callable[..., Any] | None
    ) -> None:
        self._work, self._payload, self._prepare = work, payload, prepare
        self._prepared: Any = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return _Job, (self._work, self._payload, self._prepare)

    def run(self, blocks: list[range], threads: int) -> list[tuple[range, Any]]:
        with self._lock:
            if self._prepared is None:
                prepare = self._prepare
                self._prepared = prepare(self._payload, threads) if prepare else self._payload
        return [(block, self._work(self._prepared, block)) for block in blocks]


def _run(executor: Executor, job: _Job, count: int) -> _Finished:
    if is_instance_of(executor, "distributed", "Client") and not executor.asynchronous:
        return _on_dask(executor, job, _split(count, sum(executor.nthreads().values())))
    if not isinstance(executor, futures.Executor):
        raise InputError(
            "executor must be a synchronous Dask Client or a concurrent.futures executor, "
            f"not {executor!r}"
        )
    # The interface has no size. MPI pools give it by the first name, and most others by the second.
    size = getattr(executor, "num_workers", None) or getattr(executor, "_max_workers", None)
    workers = size or os.cpu_count() or 1
    blocks = _split(count, workers)
    if isinstance(executor, futures.ThreadPoolExecutor):
        return _on_pool(executor, job, [[block] for block in blocks], workers)
    # A pool pickles the arguments of every task, so each worker gets one task with its whole share.
    shares = [blocks[first::workers] for first in range(min(workers, len(blocks)))]
    return _on_pool(executor, job, shares, 1)


def _split(count: int, slots: int) -> list[range]:
    pieces = min(count, _BLOCKS_PER_SLOT * max(slots, 1))
    return [range(*ends) for ends in pairwise(count * k // pieces for k in range(pieces + 1))]


def _on_pool(
    pool: futures.Executor, job: _Job, shares: list[list[range]], threads: int
) -> _Finished:
    tasks = [pool.submit(_Job.run, job, share, threads) for share in shares]
    try:
        for task in futures.as_completed(tasks):
            yield from task.result()
    finally:
        for task in tasks:
            task.cancel()


def _on_dask(client: Any, job: _Job, blocks: list[range]) -> _Finished:
    """Dask reruns the blocks of a lost worker, but cannot replace the job's last copy."""
    waiting = set(blocks)
    for attempt in range(1, _DASK_ATTEMPTS + 1):
        try:
            with closing(_dask_attempt(client, job, sorted(waiting, key=min))) as finished:
                for block, result in finished:
                    waiting.remove(block)
                    yield block, result
            return
        except futures.CancelledError:  # The reason given for lost data varies with the timing.
            if attempt == _DASK_ATTEMPTS:
                raise


def _dask_attempt(client: Any, job: _Job, blocks: list[range]) -> _Finished:
    as_completed = import_extra("distributed", "dask").as_completed
    [sent] = client.scatter([job], broadcast=True, hash=False)
    tasks = client.map(_dask_task, [sent] * len(blocks), blocks, pure=False)
    try:
        for task in as_completed(tasks, loop=client.loop):
            yield from task.result()
    finally:
        client.cancel([*tasks, sent])


def _dask_task(job: _Job, block: range) -> list[tuple[range, Any]]:
    return job.run([block], import_extra("distributed", "dask").get_worker().state.nthreads)
