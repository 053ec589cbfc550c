"""What must not change a network."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import grank
import problems
from reference import rank

CASES = {"tall": (400, 15, None), "wide": (60, 80, None), "heavy": (300, 20, 3)}


@pytest.fixture(params=CASES, scope="module")
def X(request):
    return problems.table("decay", *CASES[request.param])


@pytest.fixture(params=[False, True], ids=["paper", "default"], scope="module")
def fit(request):
    return lambda X, **options: grank.fit(X, safeguards=request.param, **options)


@pytest.fixture(scope="module")
def net(X, fit):
    net = fit(X)
    assert net.n_edges > 0
    return net


def assert_same_graph(partial_correlation, net):
    assert_array_equal(partial_correlation != 0, net.partial_correlation != 0)
    assert_allclose(partial_correlation, net.partial_correlation, atol=1e-6)


def test_units(X, fit, net):
    units = np.random.default_rng(0).permutation(np.logspace(-30, 30, X.shape[1]))
    changed = fit(X * units)
    assert_same_graph(changed.partial_correlation, net)
    assert_allclose(changed.precision * np.outer(units, units), net.precision, atol=1e-5)
    assert_allclose(changed.covariance / np.outer(units, units), net.covariance, atol=1e-5)


def test_offsets(X, fit, net):
    offsets = np.random.default_rng(1).uniform(-1e4, 1e4, X.shape[1])
    changed = fit(X + offsets)
    assert_same_graph(changed.partial_correlation, net)
    assert_allclose(changed.location - offsets, net.location, atol=1e-8)


def test_signs(X, fit, net):
    signs = np.random.default_rng(2).choice([-1, 1], X.shape[1])
    assert_same_graph(fit(X * signs).partial_correlation * np.outer(signs, signs), net)


def test_order_of_rows(X, fit, net):
    assert_same_graph(fit(np.random.default_rng(3).permutation(X)).partial_correlation, net)


def test_order_of_columns(X, fit, net):
    order = np.random.default_rng(4).permutation(X.shape[1])
    back = np.argsort(order)
    assert_same_graph(fit(X[:, order]).partial_correlation[np.ix_(back, back)], net)


@pytest.mark.parametrize("levels", [2, 5])
def test_tied_columns_keep_their_objective(levels):
    # With ties the optimum need not be unique.
    rng = np.random.default_rng(levels)
    X = problems.table("decay", 300, 8)
    X = np.digitize(X, np.quantile(X, np.arange(1, levels) / levels)).astype(float)
    order = rng.permutation(8)
    changed = rng.permutation(X * rng.choice([-1e9, 1e-9, -3], 8))[:, order]

    def objectives(X):
        net = grank.fit(X, safeguards=False)
        columns = [rank.standardized_column(X, net, j) for j in range(8)]
        return np.array(
            [rank.objective(Z, y, w, b) for (Z, y, b), w in zip(columns, net.lambdas, strict=True)]
        )

    assert_allclose(objectives(changed), objectives(X)[order], rtol=1e-7)


@pytest.mark.parametrize(("n", "d", "decimals"), [(100, 150, 15), (6000, 12, 15), (1500, 20, 0)])
def test_threads_change_no_bit(fit, n, d, decimals):
    X = problems.table("band", n, d, df=5).round(decimals)
    alone = fit(X, threads=1)
    for threads in (2, 7):
        net = fit(X, threads=threads)
        for name in ("precision", "lambdas", "residual_variance", "duality_gap", "location"):
            assert_array_equal(getattr(net, name), getattr(alone, name))
        assert_array_equal(net.coefficients.toarray(), alone.coefficients.toarray())
        assert net.notes == alone.notes


def test_the_seed_moves_the_penalties_a_little(X, fit, net):
    assert_array_equal(fit(X, seed=0).lambdas, net.lambdas)
    other = fit(X, seed=1).lambdas
    assert (other != net.lambdas).any()
    assert_allclose(other, net.lambdas, rtol=0.1)
