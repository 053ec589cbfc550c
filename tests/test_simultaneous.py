"""Simultaneous intervals, GMACS's bounds, and the tests of graphs."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import grank
from grank.simultaneous import (
    correlation_intervals,
    covariance_intervals,
    gmacs,
    select_graph,
    test_graph,  # pytest must not collect this
)
from reference import intervals as reference
from reference.intervals import chain, correlation, covers, draw

BOTH = (covariance_intervals, correlation_intervals)
CHAIN = np.linalg.inv(chain(20))
LINKS = chain(20) - np.eye(20) != 0


def chain_rows(n, kind="Gaussian", seed=0):
    return draw(kind, CHAIN, n, np.random.default_rng(seed))


@pytest.fixture(scope="module")
def many_rows():
    return chain_rows(500_000)


@pytest.mark.parametrize(
    ("n", "d", "alpha"), [(5, 2, 0.9), (40, 3, 0.5), (300, 30, 0.05), (200_000, 2, 1e-9)]
)
def test_kappa_solves_its_equation(n, d, alpha):
    X = np.random.default_rng(0).standard_normal((n, d))
    for intervals in BOTH:
        expected = reference.kappa(n, d, alpha, intervals is covariance_intervals)
        assert intervals(X, alpha).kappa == pytest.approx(expected, rel=1e-5 if n < 10 else 1e-9)


@pytest.mark.parametrize("tails", ["gaussian", "observed"])
def test_intervals_follow_their_formulas(tails):
    X = chain_rows(400, "t(5)") * np.geomspace(1e-3, 1e3, 20) + 5
    for intervals, covariance in zip(BOTH, (True, False), strict=True):
        if covariance:
            centre, width = np.cov(X.T), reference.covariance_half_widths(X, 0.1)
            least, most = np.where(np.eye(20), 0, -np.inf), np.inf
        else:
            centre, width = (
                np.corrcoef(X.T),
                reference.kappa(400, 20, 0.1, False) * (1 - np.eye(20)),
            )
            least, most = -1, 1
        if tails == "observed":
            width *= np.sqrt(np.maximum(reference.variance_ratios(X, covariance), 1))
        found = intervals(X, 0.1, tails=tails)
        assert_allclose(found.estimate, centre, rtol=1e-7)
        assert_allclose(found.lower, np.maximum(centre - width, least), rtol=1e-6)
        assert_allclose(found.upper, np.minimum(centre + width, most), rtol=1e-6)
        excludes_zero = (found.lower > 0) | (found.upper < 0) | np.eye(20, dtype=bool)
        assert_array_equal(found.thresholded, found.estimate * excludes_zero)
        assert_array_equal(found.upper, found.upper.T)


@pytest.mark.parametrize(("kind", "widening"), [("Gaussian", 1.2), ("t(5)", 2), ("AR(0.8)", 5)])
def test_coverage_and_width(kind, widening):
    samples = [chain_rows(1000, kind, seed) for seed in range(150)]
    for intervals, truth in zip(BOTH, (CHAIN, correlation(CHAIN)), strict=True):
        ours = [intervals(X, threads=1) for X in samples]
        plain = [intervals(X, tails="gaussian", serial=False, threads=1) for X in samples]
        assert np.mean([covers(found, truth) for found in ours]) >= 0.95
        widths = [np.median([f.upper - f.lower for f in group]) for group in (ours, plain)]
        assert widths[0] <= widening * widths[1]
        assert all(bool(found.notes) == (kind == "AR(0.8)") for found in ours)
    assert (np.mean([covers(found, truth) for found in plain]) < 0.7) == (kind != "Gaussian")


def test_intervals_take_the_data_as_they_are():
    X = chain_rows(300)
    X[0, 0] = 80
    X[:, 1], X[:, 2], X[:, 3] = X[:, 4], X[:, 5] + X[:, 6], X[:, 3] > 1
    found = covariance_intervals(pd.DataFrame(X).add_prefix("v"))
    assert_allclose(found.estimate, np.cov(X.T))
    assert found.names[:2] == ("v0", "v1")
    assert np.isfinite(correlation_intervals(X).lower).all()


def test_sorted_rows_are_not_serial():
    X = chain_rows(1000)
    found = correlation_intervals(X[np.argsort(X[:, 3])])
    assert_allclose(found.upper, correlation_intervals(X).upper)


def test_intervals_say_what_sample_would_do():
    X = chain_rows(12)
    found = covariance_intervals(X)
    assert np.isinf(found.upper).all()
    assert_array_equal(found.thresholded, np.diag(np.diag(found.estimate)))
    rows = int(found.notes[0].split("About ")[1].split()[0])
    assert reference.kappa(rows, 20, 0.05, True) == pytest.approx(0.3, rel=0.01)


@pytest.mark.parametrize("standardize", [True, False])
def test_gmacs_bounds(standardize):
    X = chain_rows(100_000)
    found = gmacs(X, standardize=standardize)
    if standardize:
        xi, M, truth = reference.kappa(*X.shape, 0.05, False), np.corrcoef(X.T), correlation(CHAIN)
    else:
        xi, M, truth = reference.covariance_half_widths(X, 0.05).max(), np.cov(X.T), CHAIN
    assert found.xi == pytest.approx(xi)
    assert np.abs(found.estimate @ M - np.eye(20)).max() == pytest.approx(found.penalty)
    norm = np.abs(found.estimate).sum(axis=1).max()
    assert (found.norm, found.t, found.penalty) == pytest.approx((norm, norm, xi * norm))
    bound = 2 * found.penalty * norm / (1 - 6 * found.penalty)
    assert found.error_bound(2) == pytest.approx(bound)
    assert np.abs(found.estimate - np.linalg.inv(truth)).max() < bound
    assert found.error_bound(19) == np.inf
    kept = (np.abs(found.estimate) >= 4 * found.penalty * norm) | np.eye(20, dtype=bool)
    assert_array_equal(found.thresholded, found.estimate * kept)


def test_xi_bounds_heavy_tailed_correlations():
    truth, held = correlation(CHAIN), []
    for seed in range(100):
        X = chain_rows(1000, "t(5)", seed)
        bounds = [gmacs(X, tails=tails, threads=1).xi for tails in ("observed", "gaussian")]
        held.append(np.abs(np.corrcoef(X.T) - truth).max() <= bounds)
    observed, gaussian = np.mean(held, axis=0)
    assert observed >= 0.95
    assert gaussian < 0.7


def test_selects_the_chain(many_rows):
    net = select_graph(many_rows)
    assert_array_equal(net.adjacency, LINKS)
    assert (net.notes, net.rows_needed) == ((), None)
    assert_allclose(net.precision, chain(20), atol=0.05)
    assert_array_equal(grank.fit(many_rows, grank.methods.GMACS(threshold=True)).adjacency, LINKS)


def test_rejects_only_graphs_that_miss_an_edge(many_rows):
    chain_pairs = [(j, j + 1) for j in range(19)]
    verdicts = [test_graph(many_rows, g) for g in (LINKS, [*chain_pairs, (9, 0)], chain_pairs[1:])]
    assert [verdict.rejected for verdict in verdicts] == [False, False, True]
    assert all(verdict.rows_needed is None for verdict in verdicts)


def test_the_path_holds_the_test_of_each_candidate(tmp_path):
    X = chain_rows(30_000)
    net, found = select_graph(X), gmacs(X)
    path, adjacency = net.path(), np.zeros((20, 20), dtype=bool)
    for row in path.itertuples():
        if row.n_edges:
            i, j = net.names.index(row.source), net.names.index(row.target)
            adjacency[i, j] = adjacency[j, i] = True
        expected = reference.graph_test(found.estimate, found.penalty, adjacency)
        assert (row.statistic, row.critical_value) == pytest.approx(expected)
        if row.n_edges % 6 == 0:
            verdict = test_graph(X, adjacency)
            assert (verdict.statistic, verdict.critical_value) == pytest.approx(expected)
        assert row.rejected == (row.n_edges < net.n_edges)
    assert not test_graph(X, net).rejected
    assert pickle.loads(pickle.dumps(net)).path().equals(path)
    net.save(tmp_path / "net.npz")
    assert_array_equal(grank.load(tmp_path / "net.npz").precision, net.precision)


@pytest.mark.parametrize("kind", ["Gaussian", "t(5)"])
def test_family_wise_error(kind):
    # Strong pairs, so that the tests have the power to go wrong.
    precision = np.kron(np.eye(3), chain(2, 0.5))
    links, rng = precision - np.eye(6) != 0, np.random.default_rng(1)
    samples = [draw(kind, np.linalg.inv(precision), 20_000, rng) for _ in range(40)]
    selected = [select_graph(X, threads=1).adjacency for X in samples]
    assert np.mean([(graph & ~links).any() for graph in selected]) <= 0.05
    assert np.mean([test_graph(X, links, threads=1).rejected for X in samples]) <= 0.05
    assert np.mean([graph.any() for graph in selected]) > 0.8


@pytest.mark.parametrize("n", [500, 5000])
def test_a_small_sample_is_told_what_would_do(n):
    net = select_graph(chain_rows(n))
    assert net.n_edges < 19
    assert f"roughly {net.rows_needed} rows" in net.notes[-1]
    assert net.rows_needed < 300_000
    assert_array_equal(select_graph(chain_rows(net.rows_needed)).adjacency, LINKS)
    verdict = test_graph(
        chain_rows(n), LINKS & (np.arange(20) != 5) & (np.arange(20) != 5)[:, None]
    )
    assert not verdict.rejected
    assert "too small" in verdict.notes[-1]
    assert verdict.rows_needed > n


def test_a_sample_that_shows_no_edge_is_also_told():
    X = np.random.default_rng(0).standard_normal((30, 40))
    net = select_graph(X)
    assert len(net.path()) == net.n_edges + 1 == 1
    assert "too small" in net.notes[-1]
    assert test_graph(X, [(0, 1), (0, 2)]).critical_value == np.inf


def test_threads_change_nothing():
    X = grank.simulate.sample(grank.simulate.precision("band", 150), 900, df=5)
    for function in (*BOTH, gmacs):
        one, three = (vars(function(X, threads=threads)) for threads in (1, 3))
        np.testing.assert_equal(one, three)


@pytest.mark.parametrize("function", [*BOTH, gmacs, select_graph])
def test_bad_input(function):
    X = chain_rows(50)
    constant, missing = X.copy(), X.copy()
    constant[:, 3], missing[2, 4] = 1, np.nan
    for table, options, words in [
        (X, {"alpha": 0}, "alpha"),
        (X, {"alpha": np.nan}, "alpha"),
        (X, {"alpha": "5%"}, "alpha"),
        (X, {"serial": "yes"}, "serial"),
        (X[:3], {}, "rows"),
        (constant, {}, "x3"),
        (missing, {}, "x4"),
    ]:
        with pytest.raises(grank.InputError, match=words):
            function(table, **options)


def test_bad_arguments():
    X = chain_rows(50)
    for call, words in [
        (lambda: correlation_intervals(X, tails="t"), "tails"),
        (lambda: test_graph(X, [(0, 20)]), "adjacency"),
        (lambda: test_graph(X, [(2, 2)]), r"\(2, 2\)"),
        (lambda: gmacs(X).error_bound(-1), "degree"),
        (lambda: gmacs(X[:25], standardize=False), "too small"),
    ]:
        with pytest.raises(grank.InputError, match=words):
            call()
