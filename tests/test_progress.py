"""The progress bar, and Ctrl-C."""

import _thread
import os
import sys
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import grank
import problems
from grank import _core, _progress
from grank._data import core_data_options
from grank._edges import as_pairs
from grank._table import as_table
from grank.methods import RankLasso


@pytest.fixture(scope="module")
def X():
    return problems.table("band", 200, 10)


@pytest.mark.parametrize(
    ("progress", "terminal", "delay", "shown"),
    [
        (True, False, 1e9, True),
        (False, True, 0, False),
        ("auto", False, 0, False),
        ("auto", True, 1e9, False),
        ("auto", True, 0, True),
    ],
)
def test_when_the_bar_is_shown(capsys, monkeypatch, progress, terminal, delay, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(_progress, "_DELAY", delay)
    with _progress.progress_bar(progress, "work") as report:
        report(0.5)
    out, err = capsys.readouterr()
    assert out == ""
    assert "work: 100%" in err if shown else err == ""


def test_fit_is_silent_unless_asked(X, capfd):
    grank.fit(X)
    assert capfd.readouterr() == ("", "")
    grank.fit(X, progress=True)
    assert "rank_lasso: 100%" in capfd.readouterr().err


def test_the_share_rises_and_an_error_in_the_callback_ends_the_fit():
    table = as_table(np.random.default_rng(0).standard_normal((1000, 1000)))
    no_edges = as_pairs(None, table.names, "")
    method = RankLasso(draws=5_000_000).to_core()  # Over a minute of steady work.
    options = _core.FitOptions(method, core_data_options(table), no_edges, no_edges)
    shares = []

    def report(done):
        shares.append(done)
        if len(set(shares)) == 3:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        _core.fit_columns(table.values, options, 1, report)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < shares[-1] < 1


@pytest.mark.parametrize(
    "work",
    [
        lambda X: grank.fit(X, RankLasso(c=0.05)),
        lambda X: grank.fit(X[:, :50], RankLasso(draws=5_000_000)),
        lambda X: grank.simulate_lambda(X, draws=5_000_000),
        lambda X: grank.rank_lasso(X[:, 1:], X[:, 0], 1e-4),
    ],
    ids=["columns", "draws", "simulate_lambda", "one regression"],
)
def test_ctrl_c_stops_the_work_and_leaves_the_interpreter_usable(X, work):
    # With a small penalty, its regressions have hundreds of coefficients.
    table = np.random.default_rng(0).standard_normal((1000, 1500))
    before, sent = grank.fit(X), []

    def press():
        sent.append(time.process_time())
        _thread.interrupt_main()

    timer = threading.Timer(0.3, press)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work(table)
    finally:
        timer.cancel()
    # CPU time, which a busy machine does not stretch: a second for each thread at most.
    assert time.process_time() - sent[0] < os.cpu_count()
    assert_array_equal(grank.fit(X).precision, before.precision)
