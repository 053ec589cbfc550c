"""CLIME, the Dantzig selector and GMACS, against their whole linear programs in highspy."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import grank
from grank.methods import CLIME, GMACS, Dantzig
from reference.intervals import chain
from reference.l1_lp import column_lp, gmacs_t, moments, solved_columns

KINDS = ("gaussian", "binary", "common_factor", "collinear", "design")


def table(kind, n, d, rng):
    X = rng.standard_normal((n, d))
    X[:, 1:] += 0.6 * X[:, :-1]
    if kind == "binary":
        X = (np.median(X, axis=0) < X).astype(float)
    elif kind == "common_factor":
        X += 3 * rng.standard_normal((n, 1))
    elif kind == "collinear":
        X[:, 1::2] = X[:, : d // 2 * 2 : 2] + 0.03 * X[:, 1::2]
    elif kind == "design":
        # Exactly equal correlations, which tie every ratio test.
        X = np.vstack([np.eye(d), -np.eye(d), np.ones((2, d)), -np.ones((1, d))])
    return X * rng.uniform(0.7, 1.5, d)


def fit(X, method, **options):
    return grank.fit(X, method, safeguards=False, **options)


def assert_optimal(net, X, standardize, weights=None):
    M, scale = moments(X, standardize)
    columns = solved_columns(net, scale)
    for j, penalty in enumerate(net.lambdas):
        own = np.ones(len(M)) if weights is None else weights[j].copy()
        best, _ = column_lp(net.method.name, M, j, penalty, own)
        dantzig = net.method.name == "dantzig"
        own[j] = np.inf if dantzig else 1
        kept = np.isfinite(own)
        residual = M @ columns[:, j] - (M[j] if dantzig else np.eye(len(M))[j])
        assert (np.abs(residual[kept]) <= penalty * own[kept] + 1e-8).all()
        assert not columns[~kept, j].any()
        assert own[kept] @ np.abs(columns[kept, j]) == pytest.approx(best, rel=1e-6, abs=1e-7)
    assert net.duality_gap.max() <= 1e-8


@pytest.mark.parametrize("method", [CLIME, Dantzig])
@pytest.mark.parametrize("kind", KINDS)
def test_equals_the_whole_lp(method, kind):
    rng = np.random.default_rng(KINDS.index(kind))
    for standardize in (True, False):
        X = table(kind, 50, 12, rng)
        for penalty in (0, 0.03, 0.2, "cv"):
            assert_optimal(fit(X, method(penalty), standardize=standardize), X, standardize)
        X = table(kind, 24, 30, rng)
        assert_optimal(fit(X, method(), standardize=standardize), X, standardize)


@pytest.mark.parametrize("method", [CLIME, Dantzig])
def test_no_penalty_inverts_the_covariance(method):
    X = table("gaussian", 80, 30, np.random.default_rng(0))
    assert_allclose(fit(X, method(0)).precision, np.linalg.inv(moments(X, False)[0]), atol=1e-9)


def test_dantzig_variance_is_that_of_its_residuals():
    X = table("gaussian", 40, 60, np.random.default_rng(0))
    net = fit(X, Dantzig(0.2))
    assert_allclose(net.residual_variance, (X - X @ net.coefficients).var(axis=0))


@pytest.mark.parametrize("method", [CLIME(0.15), CLIME(), Dantzig(0.15), Dantzig()])
@pytest.mark.parametrize("standardize", [True, False])
def test_forbidden_and_required(method, standardize):
    X = table("gaussian", 90, 10, np.random.default_rng(0))
    forbidden, required = [(0, 1), (4, 3), *[(9, j) for j in range(9)]], [(0, 5), (0, 7), (2, 6)]
    weights = np.ones((10, 10))
    for pairs, weight in ((forbidden, np.inf), (required, 0)):
        for i, j in pairs:
            weights[i, j] = weights[j, i] = weight
    net = fit(X, method, standardize=standardize, forbidden=forbidden, required=required)
    assert_optimal(net, X, standardize, weights)
    assert net.adjacency[weights == 0].all()
    assert not net.adjacency[weights == np.inf].any()


def test_an_infeasible_penalty_names_the_least_one():
    X = table("gaussian", 15, 40, np.random.default_rng(0))
    with pytest.raises(grank.InputError, match=r"penalty=0.05 is infeasible.*'x0'") as error:
        fit(X, CLIME(0.05))
    needed = float(re.search(r"at least ([\d.]+\d)", str(error.value))[1])
    M, _ = moments(X)
    assert column_lp("clime", M, 0, 0.99 * needed)[0] == np.inf
    assert column_lp("clime", M, 0, 1.01 * needed)[0] < np.inf


def test_too_many_required_edges_are_infeasible():
    X = table("gaussian", 8, 14, np.random.default_rng(0))
    with pytest.raises(grank.InputError, match="infeasible"):
        fit(X, CLIME(0.05), required=[(0, j) for j in range(1, 12)])


@pytest.mark.parametrize("method", ["clime", "dantzig"])
def test_cross_validation_nears_the_best_penalty(method):
    truth = chain(40)
    X = grank.simulate.sample(truth, 400)
    options = grank.methods.BY_NAME[method]
    errors = [
        np.linalg.norm(fit(X, options(penalty)).precision - truth)
        for penalty in ("cv", *np.geomspace(0.02, 0.4, 12))
    ]
    assert errors[0] < 1.4 * min(errors[1:])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("n", "d", "standardize"), [(2000, 8, True), (2000, 8, False), (60, 9, True), (13, 15, True)]
)
def test_gmacs_equals_the_joint_lp(kind, n, d, standardize):
    X = table(kind, n, d, np.random.default_rng(n))
    if kind == "design" and not standardize:
        X = np.tile(X, (50, 1))
    found = grank.simultaneous.gmacs(X, standardize=standardize, serial=False)
    M = np.corrcoef(X.T) if standardize else np.cov(X.T)
    assert found.t == pytest.approx(gmacs_t(M, found.xi), rel=1e-6)
    assert np.abs(found.estimate @ M - np.eye(d)).max() <= found.penalty + 1e-9
    assert np.abs(found.estimate).sum(axis=1).max() <= found.t * (1 + 1e-9)


@pytest.mark.parametrize("standardize", [True, False])
def test_the_gmacs_network_holds_that_estimate(standardize):
    X = grank.simulate.sample(chain(20), 5000) * np.linspace(1, 1.3, 20)
    found = grank.simultaneous.gmacs(X, 0.1, standardize=standardize)
    net = fit(X, GMACS(0.1), standardize=standardize)
    assert_allclose(solved_columns(net, moments(X, standardize)[1]).T, found.estimate)
    assert_allclose(net.lambdas, found.penalty)
    for name in ("xi", "t", "threshold"):
        assert_allclose(net.details[name], getattr(found, name))
    thresholded = fit(X, GMACS(0.1, threshold=True), standardize=standardize)
    assert (net.n_edges, thresholded.n_edges) == (19, 0)
    assert "too small" in thresholded.notes[-1]


def test_a_column_of_small_scale_can_lose_its_precision():
    X = grank.simulate.sample(chain(4), 500) * [1, 5, 30, 30]
    with pytest.raises(grank.InputError, match="'x0' is not positive"):
        fit(X, CLIME(0.99), standardize=False)
    assert fit(X, CLIME(), standardize=False).adjacency[0, 1]
    net = fit(X, GMACS(), standardize=False)
    assert "no positive precision to columns 'x0', 'x1'" in net.summary()
    assert net.residual_variance[0] == pytest.approx(X[:, 0].var())


@pytest.mark.parametrize("method", ["clime", "dantzig", "gmacs"])
def test_threads_change_nothing(method):
    X = grank.simulate.sample(grank.simulate.precision("band", 90), 70)
    one, three = (grank.fit(X, method, threads=threads) for threads in (1, 3))
    assert_array_equal(one.precision, three.precision)
    assert_array_equal(one.lambdas, three.lambdas)


@pytest.mark.parametrize(
    ("method", "options", "words"),
    [
        (CLIME(1), {}, "below 1"),
        (CLIME(-0.1), {}, "penalty"),
        (Dantzig(np.nan), {}, "penalty"),
        (Dantzig(np.inf), {}, "penalty"),
        (GMACS(1), {}, "alpha"),
        (GMACS(), {"forbidden": [(0, 1)]}, "forbidden"),
        (GMACS(), {"required": [(0, 1)]}, "required"),
    ],
)
def test_refusals(method, options, words):
    with pytest.raises(grank.InputError, match=words):
        fit(table("gaussian", 30, 5, np.random.default_rng(0)), method, **options)


@pytest.mark.parametrize("method", ["clime", "dantzig", "gmacs"])
@pytest.mark.parametrize(
    "name", ["gene_expression", "stock_returns", "sachs", "bfi", "fmri_rest68", "credit_default"]
)
def test_real_tables(data, name, method):
    net = grank.fit(data.table(name).iloc[:, :150], method)
    assert net.duality_gap.max() <= 1e-8
    assert np.linalg.eigvalsh(2 * np.eye(len(net.names)) - net.partial_correlation)[0] > 0
    assert net.n_edges > 0 or method == "gmacs"
