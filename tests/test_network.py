"""The members of a `Network` agree with each other, and with the column estimates."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import grank

RULES = {
    "min_magnitude": lambda a, b: np.where(abs(a) <= abs(b), a, b),
    "max_magnitude": lambda a, b: np.where(abs(a) >= abs(b), a, b),
    "average": lambda a, b: (a + b) / 2,
    "signed_min": np.minimum,
}


@pytest.fixture(scope="module")
def X():
    truth = grank.simulate.precision("band", 20, weight=(0.2, 0.5))
    return grank.simulate.sample(truth, 300) * np.logspace(-1, 1, 20) + np.arange(20)


@pytest.fixture(scope="module")
def net(X):
    return grank.fit(X, safeguards=False)


def column_precision(net):
    return (np.eye(len(net.names)) - net.coefficients.toarray()) / net.residual_variance


@pytest.mark.parametrize("rule", RULES)
def test_precision_is_the_symmetrised_columns(X, rule):
    net = grank.fit(X, symmetrize=rule, safeguards=False)
    columns = column_precision(net)
    assert net.notes == ()
    assert_allclose(net.precision, RULES[rule](columns, columns.T), rtol=1e-12)


def test_matrices_agree(net):
    assert_array_equal(net.precision, net.precision.T)
    assert_array_equal(net.sparse_precision.toarray(), net.precision)
    assert_allclose(net.covariance @ net.precision, np.eye(20), atol=1e-11)
    root = np.sqrt(np.diag(net.precision))
    assert_allclose(net.partial_correlation, 2 * np.eye(20) - net.precision / np.outer(root, root))
    assert_array_equal(net.adjacency, (net.precision != 0) & ~np.eye(20, dtype=bool))
    assert net.sparse_precision.format == net.coefficients.format == "csc"


def test_edges_are_listed_strongest_first(net):
    edges = net.edges()
    assert list(edges.columns) == ["source", "target", "partial_correlation"]
    assert len(edges) == net.n_edges == net.adjacency.sum() / 2 > 0
    assert edges.partial_correlation.abs().is_monotonic_decreasing
    for source, target, value in edges.itertuples(index=False):
        assert net.partial_correlation[net.names.index(source), net.names.index(target)] == value


def test_it_describes_its_data(X, net):
    assert net.names == tuple(f"x{j}" for j in range(20))
    assert net.n_samples == 300
    assert_allclose(net.location, X.mean(axis=0))
    assert f"{net.n_edges} edges" in repr(net)
    assert f"{net.n_edges} edges" in net.summary()


def test_a_network_without_edges(X):
    net = grank.fit(X, grank.methods.RankLasso(c=100), safeguards=False)
    assert net.n_edges == len(net.edges()) == 0
    assert_allclose(net.covariance, np.diag(X.var(axis=0)))
    assert "0 edges" in net.summary()


@pytest.mark.parametrize("pickled", [False, True])
def test_it_is_immutable_also_after_pickling(net, pickled):
    copy = pickle.loads(pickle.dumps(net)) if pickled else net
    with pytest.raises(AttributeError):
        copy.names = ()
    for name in ("precision", "covariance", "partial_correlation", "adjacency", "lambdas"):
        assert_array_equal(getattr(copy, name), getattr(net, name))
        with pytest.raises(ValueError, match="read-only"):
            getattr(copy, name)[0] = 0
    copy.coefficients.data[:] = 0
    assert copy.coefficients.data.all()


@pytest.mark.parametrize("d", [30, 220])
def test_an_indefinite_estimate_is_repaired_and_keeps_its_graph(d):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 1)) + 0.1 * rng.standard_normal((60, d))
    net = grank.fit(X, symmetrize="max_magnitude", safeguards=False)
    columns = column_precision(net)
    unrepaired = RULES["max_magnitude"](columns, columns.T)
    assert np.linalg.eigvalsh(unrepaired)[0] < 0 < np.linalg.eigvalsh(net.precision)[0]
    assert_array_equal(net.precision != 0, unrepaired != 0)
    root = np.sqrt(np.diag(unrepaired))
    edges = net.adjacency
    shrinkage = net.partial_correlation[edges] / (-unrepaired / np.outer(root, root))[edges]
    assert_allclose(shrinkage, shrinkage[0])
    assert_allclose(net.covariance @ net.precision, np.eye(d), atol=1e-9)
    assert "positive definite" in net.notes[0]
    assert net.notes[0] in net.summary()
