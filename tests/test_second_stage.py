"""The reweighted stage: each fit against the whole LP, the choice of eta, and the theorems."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import grank
import problems
from grank import metrics, simulate
from grank.methods import RankMCP, RankSCAD
from reference import rank

BOTH = pytest.mark.parametrize("method", [RankMCP, RankSCAD])


def fit(X, method="rank_lasso", **options):
    return grank.fit(X, method, safeguards=False, **options)


def slope(method, size, eta):
    if isinstance(method, RankMCP):
        return np.maximum(eta - size / method.gamma, 0)
    return np.where(size <= eta, eta, np.maximum(method.a * eta - size, 0) / (method.a - 1))


def hbic(residuals, size, d):
    n = len(residuals)
    price = np.log(np.log(max(n, 100))) * np.log(max(n, d)) / (4 * (n - 1 - size))
    return np.log(rank.pairwise_loss(residuals)) + size * price


@pytest.mark.parametrize("method", [RankMCP(), RankMCP(1.5), RankSCAD(), RankSCAD(2.1, (0.7, 1))])
@pytest.mark.parametrize(("n", "d", "df"), [(50, 9, 4), (30, 39, None)])
def test_each_candidate_is_the_optimum_of_the_whole_lp(method, n, d, df):
    X = problems.table("band", n, d, df).cumsum(axis=1)
    first, net = fit(X), fit(X, method)
    assert_array_equal(net.lambdas, first.lambdas)
    assert net.duality_gap.max() < 1e-9
    for j in range(1, d, d // 3):
        Z, y, initial = rank.standardized_column(X, first, j)
        etas = first.lambdas[j] * np.array(method.eta_factors)
        coefs = [rank.whole_lp(Z, y, slope(method, abs(initial), eta))[1] for eta in etas]
        scores = [hbic(y - Z @ coef, np.sum(abs(coef) > 1e-9), d) for coef in coefs]
        assert_allclose(net.details["hbic"][j], scores, atol=1e-7)
        best = np.argmin(np.round(scores, 7))
        assert net.details["eta"][j] == pytest.approx(etas[best])
        assert_allclose(rank.standardized_column(X, net, j)[2], coefs[best], atol=1e-7)


@BOTH
@pytest.mark.parametrize("standardize", [False, True])
def test_tied_columns_are_optimal_on_the_scale_that_was_solved(method, standardize):
    X = problems.table("band", 50, 6).cumsum(axis=1).round() * [1, 2, 1, 0.5, 1, 1]
    first, net = (fit(X, each, standardize=standardize) for each in ("rank_lasso", method()))
    scale = X.std(axis=0) if standardize else np.ones(6)
    Z = X / scale
    initial, final = (
        each.coefficients.toarray().T * scale / scale[:, None] for each in (first, net)
    )
    for j in range(6):
        weights = slope(method(), abs(initial[j]), net.details["eta"][j])
        weights[j] = np.inf
        optimum, _ = rank.whole_lp(Z, Z[:, j], weights)
        assert rank.objective(Z, Z[:, j], weights, final[j]) == pytest.approx(optimum, rel=1e-9)


@BOTH
@pytest.mark.parametrize("kind", simulate.KINDS)
def test_it_lowers_the_error_of_the_first_stage(method, kind):
    truth = simulate.precision(kind, 100)
    X = simulate.sample(truth, 400)
    first, second = (metrics.frobenius_error(fit(X, m), truth) for m in ("rank_lasso", method()))
    assert second < (0.7 if kind == "band" else 0.9) * first


@BOTH
def test_strong_edges_give_the_oracle_fit(method):
    # Theorem 3.3 asks for an eta well above the noise and well below the edges.
    truth = simulate.precision("band", 12, bandwidth=1)
    X = simulate.sample(truth, 20_000)
    coefficients = fit(X, method(eta_factors=[2])).coefficients.toarray()
    for j in range(12):
        support = (truth[j] != 0) & (np.arange(12) != j)
        oracle = grank.rank_lasso(X[:, support], X[:, j], 0)
        assert rank.certified_gap(X[:, support], X[:, j], oracle) < 1e-9
        assert_array_equal(coefficients[:, j] != 0, support)
        assert_allclose(coefficients[support, j], oracle.coef, atol=1e-7)


def test_the_first_stages_error_falls_as_one_over_root_n():
    truth = simulate.precision("band", 30, bandwidth=1)
    sizes = [2000, 8000, 32_000]
    errors = [metrics.frobenius_error(fit(simulate.sample(truth, n)), truth) for n in sizes]
    assert np.polyfit(np.log(sizes), np.log(errors), 1)[0] == pytest.approx(-0.5, abs=0.07)


def test_genes_give_the_edges_of_the_papers_table_2(data):
    net = fit(data.table("gene_expression"), RankMCP(eta_factors=[1]), symmetrize="signed_min")
    assert 98 <= net.n_edges <= 118


@BOTH
@pytest.mark.parametrize(("n", "d"), [(6, 50), (10, 120), (20, 200), (100, 100), (300, 2)])
def test_noise_is_not_fitted(method, n, d):
    rng = np.random.default_rng(n)
    nets = [fit(rng.standard_normal((n, d)), method()) for _ in range(min(400 // d, 60))]
    assert np.mean([np.diff(net.coefficients.indptr) > 0 for net in nets]) < 0.2
    assert np.median([net.residual_variance for net in nets]) > 0.6


@BOTH
def test_threads_and_units_change_nothing(method):
    X = problems.table("cluster", 200, 40, df=5)
    net = grank.fit(X, method.name, threads=1)
    assert_array_equal(grank.fit(X, method(), threads=3).precision, net.precision)
    changed = grank.fit(X[::-1] * np.logspace(-20, 20, 40), method())
    assert_allclose(changed.partial_correlation, net.partial_correlation, atol=1e-6)
    assert_allclose(changed.details["eta"], net.details["eta"], rtol=1e-5)


@BOTH
def test_prior_edges_hold_in_both_stages(method):
    net = fit(problems.table("band", 500, 10), method(), forbidden=[(0, 1)], required=[(0, 9)])
    assert net.adjacency[0, 9]
    assert net.coefficients[0, 1] == net.coefficients[1, 0] == 0


@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("gamma", RankMCP(gamma=1)),
        ("gamma", RankMCP(gamma=np.nan)),
        ("a", RankSCAD(a=2)),
        ("eta_factors", RankMCP(eta_factors=[])),
        ("eta_factors", RankMCP(eta_factors=[1, 0])),
        ("eta_factors", RankSCAD(eta_factors=[np.inf])),
        ("eta_factors", RankSCAD(eta_factors=1)),
    ],
)
def test_a_bad_option_is_named(name, method):
    with pytest.raises(grank.InputError, match=f"^{name} "):
        fit(problems.table("band", 30, 5), method)
