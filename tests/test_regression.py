"""One rank lasso and its parts, against their definitions."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import grank
import problems
from reference import rank


@pytest.fixture
def problem():
    return problems.regression("gaussian", 40, 6, np.random.default_rng(0))


@pytest.mark.parametrize("n", [2, 3, 17, 300, 1100])
@pytest.mark.parametrize("decimals", [0, 15])
def test_loss_and_subgradient_are_means_over_pairs(n, decimals):
    rng = np.random.default_rng(n)
    X, residuals = rng.standard_normal((n, 3)), rng.standard_cauchy(n).round(decimals)
    assert grank.rank_loss(residuals) == pytest.approx(rank.pairwise_loss(residuals), rel=1e-12)
    k, m = np.triu_indices(n, 1)
    expected = -np.sign(residuals[k] - residuals[m]) @ (X[k] - X[m]) / len(k)
    assert_allclose(grank.rank_subgradient(X, residuals), expected, atol=1e-12)


def test_loss_of_a_million_evenly_spaced_values():
    n = 10**6
    residuals = np.random.default_rng(0).permutation(n) + 1e9
    assert grank.rank_loss(residuals) == pytest.approx((n + 1) / 3, rel=1e-12)


@pytest.mark.parametrize(("n", "alpha", "c"), [(12, 0.1, 1.01), (80, 0.3, 1.5), (1500, 0.1, 1.01)])
def test_lambda_is_algorithm_1(n, alpha, c):
    rng = np.random.default_rng(n)
    X = rng.standard_t(4, (n, 5)) * [1, 1, 2, 1, 4] + 7
    scores = rng.permuted(np.tile(rank.sorted_scores(n), (4000, 1)), axis=1)
    gradients = np.abs(scores @ X)
    largest = [np.delete(gradients, j, axis=1).max(axis=1) for j in range(5)]
    expected = c * np.quantile(largest, 1 - alpha, axis=1)
    assert_allclose(grank.simulate_lambda(X, alpha, c, draws=10_000), expected, rtol=0.05)


def test_a_network_uses_the_lambda_of_its_standardised_table():
    X = problems.table("band", 80, 10)
    expected = grank.simulate_lambda(X / X.std(axis=0), seed=3)
    assert_allclose(grank.fit(X, safeguards=False, seed=3).lambdas, expected, rtol=1e-5)


@pytest.mark.parametrize("penalty", [0, 0.1, [0, np.inf, 0.1, 0.2, 0, 5]])
def test_pairwise_lp_has_the_same_optimum(problem, penalty):
    X, y = problem
    lp = grank.pairwise_lp(X, y, penalty)
    assert lp.shape == (780, 2 * 6 + 2 * 780)
    highs = lp.to_highspy()
    highs.run()
    fit = grank.rank_lasso(X, y, penalty)
    assert highs.getObjectiveValue() == pytest.approx(fit.objective, rel=1e-9)
    x = np.array(highs.getSolution().col_value)
    assert_allclose(x[:6] - x[6:12], fit.coef, atol=1e-7)
    matrix = sparse.csc_array((lp.data, lp.indices, lp.indptr), shape=lp.shape)
    assert_allclose(matrix @ x, lp.row_lower, atol=1e-8)


def test_pairwise_lp_refuses_a_size_that_it_cannot_hold():
    X, y = problems.regression("gaussian", 200_000, 2, np.random.default_rng(0))
    with pytest.raises(grank.InputError, match="rank_lasso"):
        grank.pairwise_lp(X, y, 0.1)


def test_default_penalty_finds_the_support_under_cauchy_noise():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((400, 50)) * np.logspace(-3, 3, 50)
    y = X[:, [0, 49]] @ [2e3, -2e-3] + rng.standard_cauchy(400) + 10
    fit = grank.rank_lasso(X, y)
    assert_array_equal(np.flatnonzero(fit.coef), [0, 49])
    assert_allclose(fit.penalty / X.std(axis=0), fit.penalty[0] / X[:, 0].std())
    assert fit.intercept == pytest.approx(np.median(y - X @ fit.coef))
    assert rank.certified_gap(X, y, fit) < 1e-9


def test_units_carry_over_to_the_coefficients(problem):
    X, y = problem
    units = np.logspace(-30, 30, 6)
    fit = grank.rank_lasso(X * units, 1e20 * y)
    assert_allclose(fit.coef * units / 1e20, grank.rank_lasso(X, y).coef, atol=1e-8)


def test_dependent_and_constant_predictors_are_accepted(problem):
    X, y = problem
    wider = np.column_stack([X, X[:, 0], X[:, 1] - X[:, 2], np.ones(40)])
    expected = grank.rank_lasso(X, y, 0).objective
    assert grank.rank_lasso(wider, y, 0).objective == pytest.approx(expected, rel=1e-9)


def test_nothing_to_fit_gives_zeros(problem):
    X, y = problem
    for response, penalty in [(y, np.inf), (np.full(40, 3.0), 0), (np.full(40, 3.0), None)]:
        fit = grank.rank_lasso(X, response, penalty)
        assert not fit.coef.any()
        assert fit.intercept == pytest.approx(np.median(response))
        assert fit.objective == pytest.approx(rank.pairwise_loss(response))


@pytest.mark.parametrize("solve", [grank.rank_lasso, grank.pairwise_lp])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("y", np.zeros(39)),
        ("y", np.zeros((40, 2))),
        ("y", [np.nan] + [1] * 39),
        ("y", ["a"] * 40),
        ("penalty", -1),
        ("penalty", np.nan),
        ("penalty", [1, 2]),
        ("penalty", "cv"),
    ],
)
def test_a_bad_argument_is_named(problem, solve, name, value):
    X, y = problem
    with pytest.raises(grank.InputError, match=f"^{name} "):
        solve(X, **{"y": y, "penalty": 0.1, name: value})


@pytest.mark.parametrize(
    "call",
    [
        grank.rank_lasso,
        grank.rank_subgradient,
        lambda X, y: grank.simulate_lambda(X),
        lambda X, y: grank.pairwise_lp(X, y, 0.1),
    ],
)
def test_a_missing_predictor_is_named(problem, call):
    X, y = problem
    X[3, 1] = np.nan
    with pytest.raises(grank.InputError, match="'dose'"):
        call(pd.DataFrame(X).rename(columns={1: "dose"}), y)


@pytest.mark.parametrize("residuals", [[], [1], [1, np.inf], [[1, 2], [3, 4]]])
def test_bad_residuals_are_named(residuals):
    with pytest.raises(grank.InputError, match=r"^residuals "):
        grank.rank_loss(residuals)
