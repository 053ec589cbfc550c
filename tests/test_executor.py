import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

import grank
from command import assert_edges, run
from grank import _fit
from grank._executor import map_blocks
from grank.methods import BY_NAME
from networks import assert_identical, band_table

X = band_table(150, 37)


def local_cluster(workers):
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.fixture
def threads():
    with ThreadPoolExecutor(3) as pool:
        yield pool


@pytest.fixture(params=["threads", "processes", "client"])
def executor(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("method", BY_NAME)
def test_every_method_gives_the_local_result(method, threads):
    assert_identical(grank.fit(X, method, executor=threads), grank.fit(X, method))


def test_every_executor_gives_the_local_result(executor):
    holes = X.copy()
    holes.iloc[3, 4] = np.nan
    options = {
        "missing": "drop",
        "covariates": ["a", "b", "c"] * 50,
        "forbidden": [("v0", "v1")],
        "required": [(2, 30)],
        "seed": 5,
    }
    spread = grank.fit(holes, "rank_mcp", executor=executor, **options)
    assert spread.n_edges > 10
    assert_identical(spread, grank.fit(holes, "rank_mcp", **options))


def test_every_executor_gives_the_local_stability(executor):
    spread = grank.stability(X, subsamples=12, executor=executor)
    assert spread.frequency.nunique() > 2
    assert spread.equals(grank.stability(X, subsamples=12))


def test_dask_as_a_plain_executor(client):
    assert_identical(grank.fit(X, executor=client.get_executor()), grank.fit(X))


def test_the_command_line_reaches_a_cluster(client, capsys, tmp_path):
    X.to_csv(tmp_path / "t.csv", index=False)
    outcome = run(capsys, "fit", tmp_path / "t.csv", "--scheduler", client.scheduler.address)
    assert_edges(outcome.table(), grank.fit(X))


def test_an_input_error_on_a_worker_reaches_the_caller(executor):
    with pytest.raises(grank.InputError, match="v3"):
        grank.fit(X.assign(v3=1.0), executor=executor)


def test_something_else_is_refused():
    with pytest.raises(grank.InputError, match="executor must be"):
        grank.fit(X, executor=4)


def leave_mark(folder, event):
    with open(Path(folder) / event, "a") as marks:
        marks.write("x")


def receive(folder):
    leave_mark(folder, "received")
    return Counted(folder)


class Counted:
    def __init__(self, folder):
        self.folder = folder

    def __reduce__(self):
        return receive, (self.folder,)


def prepare_counted(payload, threads):
    leave_mark(payload.folder, "prepared")
    return 10


def multiples(factor, block):
    return [factor * item for item in block]


@pytest.mark.parametrize(("kind", "copies"), [("threads", 0), ("processes", 2), ("client", 2)])
def test_the_payload_is_sent_and_prepared_once_for_each_worker(kind, copies, request, tmp_path):
    executor, shares = request.getfixturevalue(kind), []
    (tmp_path / "received").touch()
    blocks = map_blocks(executor, multiples, Counted(tmp_path), 99, shares.append, prepare_counted)
    assert len(blocks) > 4
    assert np.concatenate(blocks).tolist() == list(range(0, 990, 10))
    assert len((tmp_path / "received").read_text()) == copies
    assert len((tmp_path / "prepared").read_text()) <= max(copies, 1)
    assert shares == sorted(shares)
    assert shares[-1] == 1


def kill_this_worker_midway(marker):
    """Runs on a worker of the test's own cluster, which then dies in its second block."""
    join, calls = _fit.Columns.from_core, []

    def dying(fits):
        calls.append(1)
        if len(calls) == 2:
            Path(marker).touch()
            os._exit(1)
        return join(fits)

    _fit.Columns.from_core = dying


def assert_survives_a_death(client, marker):
    client.run(grank.fit, X)  # No worker is still importing when the fit starts.
    client.run(kill_this_worker_midway, marker, workers=list(client.nthreads())[:1])
    assert_identical(grank.fit(X, executor=client), grank.fit(X))
    assert marker.exists()


def test_one_of_two_workers_dies_in_the_middle_of_a_fit(client, tmp_path):
    assert_survives_a_death(client, tmp_path / "died")
    client.wait_for_workers(2)  # The other tests share this cluster.


def test_the_worker_with_the_only_copy_of_the_table_dies(tmp_path):
    with local_cluster(1) as cluster, Client(cluster) as client:
        assert_survives_a_death(client, tmp_path / "died")
