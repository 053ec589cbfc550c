"""The scale of an estimate is refitted where symmetrising ruins it, and only there."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_breast_cancer

import grank
import problems


def is_rescaled(net):
    return any("scale was refitted" in note for note in net.notes)


def near_copies(noise, n=80, seed=0):
    """Four groups of five columns. Each regression can pick any of its group."""
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, 4)).repeat(5, axis=1) + noise * rng.standard_normal((n, 20))


def log_likelihood(precision, residuals):
    return np.linalg.slogdet(precision)[1] - np.mean((residuals @ precision * residuals).sum(1))


@pytest.mark.parametrize("noise", [1e-2, 1e-3, 1e-4])
@pytest.mark.parametrize("method", ["rank_lasso", "rank_mcp", "tiger"])
def test_the_refitted_scale_has_the_most_likelihood(noise, method):
    X = near_copies(noise, n=1500) * np.logspace(-3, 3, 20)
    net = grank.fit(X, method, safeguards=False)
    assert is_rescaled(net)
    # The derivative of the likelihood in the scale of variable j is 1 - (precision S)_jj.
    assert_allclose((net.precision * np.cov(X.T, bias=True)).sum(axis=0), 1, rtol=1e-6)


def test_the_regressions_and_partial_correlations_stay():
    X = near_copies(0.1)
    net = grank.fit(X, safeguards=False)
    assert len(net.notes) == is_rescaled(net) == 1
    residuals = X - X @ net.coefficients
    assert_allclose(net.residual_variance, residuals.var(axis=0))
    sigma = residuals.std(axis=0)
    sides = net.coefficients.toarray() * sigma[:, None] / sigma
    smaller = np.where(abs(sides) <= abs(sides.T), sides, sides.T)
    root = np.sqrt(np.diag(net.precision))
    assert_allclose(np.eye(20) - net.precision / np.outer(root, root), smaller, atol=1e-12)


@pytest.mark.parametrize("rule", ["min_magnitude", "average", "max_magnitude", "signed_min"])
def test_the_variances_stay_usable(rule):
    for seed in range(25):
        X = near_copies(10.0 ** -(1 + seed % 4), n=[20, 60, 300][seed % 3], seed=seed)
        net = grank.fit(X, symmetrize=rule, safeguards=False)
        shares = np.diag(net.covariance) / X.var(axis=0)
        assert 0.1 < shares.min() <= shares.max() < 10, seed


def test_units_signs_order_and_threads_change_nothing():
    X = near_copies(0.005, n=3000)
    order, units = np.random.default_rng(1).permutation(20), np.logspace(-20, 20, 20)
    units[::2] *= -1
    net, changed = grank.fit(X, threads=1), grank.fit(X[:, order] * units)
    assert is_rescaled(net)
    expected = net.precision[np.ix_(order, order)]
    assert_allclose(changed.precision * np.outer(units, units), expected, rtol=1e-7)
    assert_array_equal(grank.fit(X, threads=3).precision, net.precision)


def test_held_out_rows_are_likelier_than_without_edges():
    X = load_breast_cancer().data
    train, test = X[::2], X[1::2]
    net = grank.fit(train)
    residuals = test - net.location
    empty = np.diag(1 / train.var(axis=0))
    assert log_likelihood(net.precision, residuals) > log_likelihood(empty, residuals) + 10
    assert (np.diag(net.covariance) > 0.2 * train.var(axis=0)).all()


@pytest.mark.parametrize("kind", ["random", "band", "cluster", "decay"])
@pytest.mark.parametrize(("n", "d"), [(30, 10), (100, 400), (400, 100)])
def test_the_papers_graphs_keep_the_papers_diagonal(kind, n, d):
    net = grank.fit(problems.table(kind, n, d))
    assert_array_equal(np.diag(net.precision), 1 / net.residual_variance)
