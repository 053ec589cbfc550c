"""The solver against the whole LP in highspy, and against a plain check of its dual."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import grank
import problems
from grank import _core
from reference import rank

SHAPES = [(2, 1), (3, 5), (7, 2), (10, 40), (16, 16), (24, 60), (25, 3), (33, 12), (45, 7), (60, 5)]


def through_highs(X, y, penalty):
    """The same solver, never guessing a vertex."""
    return _core.rank_lasso(X, y, penalty, seed=0, names=[], guess_vertex=False)


@pytest.mark.parametrize("kind", problems.KINDS)
def test_objective_is_that_of_the_whole_lp(kind):
    for seed, (n, d) in enumerate(SHAPES * 4):
        rng = np.random.default_rng([problems.KINDS.index(kind), seed])
        X, y = problems.regression(kind, n, d, rng)
        penalty = problems.penalty(X, rng)
        optimum, _ = rank.whole_lp(X, y, penalty)
        expected = pytest.approx(optimum, rel=0, abs=1e-9 * (rank.sorted_loss(y) or 1))
        for solve in (grank.rank_lasso, through_highs):
            fit = solve(X, y, penalty)
            assert rank.objective(X, y, penalty, fit.coef) == expected, (seed, solve)
            assert fit.objective == expected, (seed, solve)
            assert rank.certified_gap(X, y, fit) < 1e-9, (seed, solve)
            assert 0 <= fit.duality_gap < 1e-9, (seed, solve)


@pytest.mark.parametrize("kind", ["gaussian", "heavy", "common_factor"])
@pytest.mark.parametrize(("n", "d"), [(30, 50), (100, 10)])
def test_coefficients_are_those_of_the_whole_lp(kind, n, d):
    # The gap is about quadratic in the coefficients' error, so it alone would miss a small one.
    X, y = problems.regression(kind, n, d, np.random.default_rng(1))
    penalty = 0.1 * X.std(axis=0)
    _, expected = rank.whole_lp(X, y, penalty)
    for solve in (grank.rank_lasso, through_highs):
        assert_allclose(solve(X, y, penalty).coef, expected, atol=1e-8)


@pytest.mark.parametrize("kind", problems.KINDS)
def test_dual_proves_the_fit_where_the_whole_lp_is_too_large(kind):
    for seed, (n, d) in enumerate([(150, 200), (500, 30), (3000, 10)]):
        rng = np.random.default_rng([problems.KINDS.index(kind), seed, 1])
        X, y = problems.regression(kind, n, d, rng)
        penalty = 0.5 * np.sqrt(np.log(d) / n) * X.std(axis=0)
        for solve in (grank.rank_lasso, through_highs):
            assert rank.certified_gap(X, y, solve(X, y, penalty)) < 1e-9, (seed, solve)


@pytest.mark.parametrize(
    "kind", ["gaussian", "heavy", "tied_response", "five_levels", "binary", "zero_inflated"]
)
def test_dual_proves_the_fit_at_200000_rows(kind):
    # These rows have 2e10 pairs, and most kinds tie billions of them.
    X, y = problems.regression(kind, 200_000, 8, np.random.default_rng(2))
    assert rank.certified_gap(X, y, grank.rank_lasso(X, y)) < 1e-9


@pytest.mark.parametrize("skew", [0, 1.5])
def test_the_gap_stays_at_rounding_at_800000_rows(skew):
    X = problems.table("band", 800_000, 6)
    X = np.exp(skew * X / X.std(axis=0)) if skew else X
    assert grank.fit(X, safeguards=False).duality_gap.max() < 1e-13
    X, y = X[:, 1:], X[:, 0]
    assert rank.certified_gap(X, y, grank.rank_lasso(X, y)) < 1e-9


@pytest.mark.parametrize(("n", "d"), [(1500, 60), (2000, 200)])
def test_dual_proves_a_fit_with_many_coefficients(n, d):
    rng = np.random.default_rng(3)
    X = rng.standard_normal((n, d)) + rng.standard_normal((n, 1))
    y = X.sum(axis=1) + rng.standard_t(4, n)
    fit = grank.rank_lasso(X, y)
    assert np.count_nonzero(fit.coef) > 0.8 * d
    assert rank.certified_gap(X, y, fit) < 1e-9


@pytest.mark.parametrize("kind", problems.KINDS)
def test_dual_proves_a_fit_that_was_walked_in_single_precision(kind):
    X, y = problems.regression(kind, 900, 70, np.random.default_rng(4))
    fit = grank.rank_lasso(X, y, 1e-3 * X.std(axis=0))
    assert rank.certified_gap(X, y, fit) < 1e-9


@pytest.mark.parametrize(("n", "d"), [(1500, 80), (40_000, 10)])
def test_skewed_columns_with_a_common_factor_get_the_optimum_that_highs_finds(n, d):
    X, _ = problems.regression("skewed_factor", n, d, np.random.default_rng(5))
    net = grank.fit(X, safeguards=False)
    for j in range(0, d, d // 3):
        Z, y, coef = rank.standardized_column(X, net, j)
        expected = through_highs(Z, y, np.full(d - 1, net.lambdas[j]))
        assert rank.certified_gap(Z, y, expected) < 1e-9
        assert_allclose(coef, expected.coef, atol=1e-8)


@pytest.mark.parametrize(("n", "d", "df"), [(50, 12, None), (50, 12, 3), (25, 40, None)])
@pytest.mark.parametrize("tied", [False, True])
def test_each_column_of_a_network_is_optimal(n, d, df, tied):
    X = problems.table("decay", d=d, n=n, df=df).cumsum(axis=1)
    X = X.round() if tied else X
    net = grank.fit(X, safeguards=False)
    assert net.n_edges > 0
    assert net.duality_gap.max() < 1e-9
    for j in range(0, d, d // 6):
        Z, y, coef = rank.standardized_column(X, net, j)
        optimum, _ = rank.whole_lp(Z, y, net.lambdas[j])
        assert rank.objective(Z, y, net.lambdas[j], coef) == pytest.approx(optimum, rel=1e-9)
        assert net.residual_variance[j] == pytest.approx((y - Z @ coef).var() * X[:, j].var())


def test_unstandardized_columns_are_optimal_in_the_datas_units():
    X = problems.table("band", 50, 8) * np.linspace(1, 2, 8)
    net = grank.fit(X, standardize=False, safeguards=False)
    assert net.coefficients.nnz > 0
    for j, coef in enumerate(net.coefficients.toarray().T):
        penalty = np.where(np.arange(8) == j, np.inf, net.lambdas[j])
        optimum, _ = rank.whole_lp(X, X[:, j], penalty)
        assert rank.objective(X, X[:, j], penalty, coef) == pytest.approx(optimum, rel=1e-9)
