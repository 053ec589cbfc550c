"""What is particular to glasso. test_lasso_methods.py has the checks that it shares."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.covariance import graphical_lasso

import grank
from grank.methods import GLasso
from reference.lasso import moments, violation


def fit(X, penalty="cv", **options):
    return grank.fit(X, GLasso(penalty), safeguards=False, **options)


def sample(n, d):
    return grank.simulate.sample(grank.simulate.precision("band", d), n)


def one_factor(n, d, strength):
    rng = np.random.default_rng(0)
    return rng.standard_normal((n, d)) + strength * rng.standard_normal((n, 1))


@pytest.mark.parametrize("standardize", [True, False])
def test_equals_scikit_learn(standardize):
    X = sample(100, 20) * np.linspace(0.7, 1.5, 20)
    S, scale = moments(X, standardize)
    peer = graphical_lasso(S, 0.1, tol=1e-10, enet_tol=1e-12, max_iter=1000)[1]
    found = fit(X, 0.1, standardize=standardize).precision
    np.testing.assert_allclose(found * np.outer(scale, scale), peer, atol=1e-5)


@pytest.mark.parametrize(("strength", "penalty"), [(0, 0.002), (5, 0.01), (30, 1e-3), (30, 0.5)])
def test_singular_moments_converge_and_are_never_repaired(strength, penalty):
    X = one_factor(15, 60, strength)
    net = fit(X, penalty)
    assert violation(X, net) < 1e-5
    assert net.notes == ()
    np.testing.assert_allclose(np.diag(net.covariance), X.var(axis=0), rtol=1e-5)


@pytest.mark.parametrize("noise", [0.03, 0.01, 0.001])
@pytest.mark.parametrize(("n", "groups", "copies"), [(40, 5, 4), (300, 5, 3), (300, 15, 2)])
def test_groups_of_near_copies_converge(n, groups, copies, noise):
    rng = np.random.default_rng(n)
    X = rng.standard_normal((n, groups)).repeat(copies, axis=1)
    X += noise * rng.standard_normal(X.shape)
    net = fit(X)
    assert violation(X, net) < 1e-5
    np.testing.assert_allclose(np.diag(net.covariance), X.var(axis=0), rtol=1e-4)


def test_the_symmetrisation_rule_has_no_effect():
    X = sample(40, 50)
    usual = fit(X, 0.1).precision
    for rule in ("average", "max_magnitude", "signed_min"):
        np.testing.assert_allclose(fit(X, 0.1, symmetrize=rule).precision, usual, rtol=1e-13)


def test_a_large_penalty_leaves_the_diagonal():
    X = sample(30, 10)
    np.testing.assert_allclose(fit(X, 1).precision, np.diag(1 / X.var(axis=0)))


def test_required_edges_may_link_more_columns_than_there_are_rows():
    X = sample(12, 40)
    chain = [(j, j + 1) for j in range(39)]
    for penalty in (0.2, "cv"):
        net = fit(X, penalty, required=chain)
        assert violation(X, net, required=chain) < 1e-5
        assert all(net.adjacency[pair] for pair in chain)


def test_no_penalty_on_a_known_graph_is_its_maximum_likelihood():
    """For a chain, that is the sum of the inverses on its edges, less those on its inner nodes."""
    X = sample(10, 25)
    S = moments(X, standardize=False)[0]
    expected = -np.diag(np.r_[0, 1 / np.diag(S)[1:-1], 0])
    for j in range(24):
        expected[j : j + 2, j : j + 2] += np.linalg.inv(S[j : j + 2, j : j + 2])
    forbidden = np.abs(np.subtract.outer(np.arange(25), np.arange(25))) > 1
    np.testing.assert_allclose(fit(X, 0, forbidden=forbidden).precision, expected, rtol=1e-5)


@pytest.mark.parametrize(("n", "d"), [(400, 20), (80, 150)])
def test_cross_validation_is_near_the_best_penalty(n, d):
    X, covariance = sample(n, d), np.linalg.inv(grank.simulate.precision("band", d))

    def risk(net):
        return np.sum(net.precision * covariance) - np.linalg.slogdet(net.precision)[1]

    grid = np.geomspace(0.015, 0.5, 20)
    best = grid[np.argmin([risk(fit(X, penalty)) for penalty in grid])]
    assert 1 / 1.5 < fit(X).lambdas[0] / best < 1.5


def test_blocks_of_columns_come_from_one_solution():
    X = sample(50, 30)
    with ThreadPoolExecutor(2) as executor:
        np.testing.assert_array_equal(fit(X, executor=executor).precision, fit(X).precision)
