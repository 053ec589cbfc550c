"""tiger, pmle, neighborhood and scio, and what they share with glasso."""

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from sklearn.linear_model import Lasso

import grank
import problems
import real_data
from grank.methods import PMLE, SCIO, GLasso, Neighborhood, Tiger
from reference.lasso import moments, nodewise_violation, violation

NODEWISE = [Tiger, PMLE, Neighborhood, SCIO]
ALL = [*NODEWISE, GLasso]


def fit(X, method, **options):
    return grank.fit(X, method, safeguards=False, **options)


def sample(n, d, seed=0):
    truth = grank.simulate.precision(
        "random", d, seed, weight=(0.3, 0.6), probability=min(1, 3 / d)
    )
    return grank.simulate.sample(truth, n, seed=seed)


def assert_optimal(X, net, **options):
    assert violation(X, net, **options) < (2e-5 if net.method.name == "glasso" else 1e-9)


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize(("n", "d"), [(5, 2), (7, 9), (203, 13), (50, 110), (1100, 30)])
def test_defaults_meet_the_optimality_conditions(method, n, d):
    X = sample(n, d)
    net = fit(X, method())
    assert_optimal(X, net)
    assert np.linalg.eigvalsh(net.precision)[0] > 0


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("kind", ["heavy", "binary", "duplicate_rows", "common_factor"])
def test_awkward_tables_with_known_edges_and_units(method, kind):
    rng = np.random.default_rng(1)
    edges = {"forbidden": [(0, 1), (2, 5)], "required": [(0, 2), (3, 4), (4, 6)]}
    for n, d in [(80, 8), (60, 12) if kind == "duplicate_rows" else (30, 40)]:
        X = problems.regression(kind, n, d, rng)[0] * rng.uniform(0.3, 3, d) + 5
        for standardize in (True, False):
            for options in (method(0.1 if n > d else 0.6), method()):
                net = fit(X, options, standardize=standardize, **edges)
                assert_optimal(X, net, standardize=standardize, **edges)
                assert not any(net.adjacency[pair] for pair in edges["forbidden"])


@pytest.mark.parametrize("method", ALL)
def test_no_penalty_inverts_the_covariance(method):
    X = sample(40, 12)
    inverse = np.linalg.inv(np.cov(X.T, bias=True))
    np.testing.assert_allclose(fit(X, method(0)).precision, inverse, rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("method", ALL)
def test_an_exact_fit_is_refused(method):
    with pytest.raises(grank.InputError, match="fitted exactly"):
        fit(sample(10, 30), method(0))
    clique = [(i, j) for i in range(12) for j in range(i)]
    with pytest.raises(grank.InputError, match="fitted exactly"):
        fit(sample(10, 30), method(0.5) if method is not PMLE else method(0), required=clique)


def test_tiger_refuses_a_penalty_that_interpolates():
    with pytest.raises(grank.InputError, match="larger penalty"):
        fit(sample(15, 60), Tiger(0.02))


def test_a_default_penalty_is_raised_where_it_would_interpolate():
    X = sample(12, 200)
    net = fit(X, "tiger")
    assert_optimal(X, net)
    raises = 2 * np.log2(net.lambdas / np.sqrt(np.log(200) / 12))
    assert raises.max() > 0.5
    np.testing.assert_allclose(raises, np.round(raises), atol=1e-12)


def test_scio_is_refused_exactly_where_it_is_unbounded():
    """By duality, column j is bounded if some |St - e_j| is at most the penalty."""
    X = sample(12, 20)
    S, ones = moments(X)[0], np.ones((20, 1))
    rows = np.block([[S, -ones], [-S, -ones]])
    least = max(
        linprog(np.eye(21)[-1], rows, np.r_[unit, -unit], bounds=(None, None)).fun
        for unit in np.eye(20)
    )
    assert_optimal(X, fit(X, SCIO(1.01 * least)))
    with pytest.raises(grank.InputError, match="larger penalty"):
        fit(X, SCIO(0.99 * least))


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("penalty", [-0.1, np.nan, np.inf, "auto"])
def test_a_bad_penalty_is_named(method, penalty):
    with pytest.raises(grank.InputError, match="penalty"):
        fit(sample(20, 4), method(penalty))


def test_scio_needs_a_penalty_below_one():
    with pytest.raises(grank.InputError, match="below 1"):
        fit(sample(20, 4), SCIO(1))


def test_default_penalties():
    X = sample(50, 20)
    universal = np.sqrt(np.log(20) / 50)
    np.testing.assert_allclose(fit(X, "tiger").lambdas, universal)
    np.testing.assert_allclose(fit(X, "pmle").lambdas, 2 * universal)


@pytest.mark.parametrize("method", ALL)
def test_defaults_ignore_a_common_unit_without_standardising(method):
    X = sample(80, 10)
    plain, scaled = (fit(X * unit, method(), standardize=False) for unit in (1, 1000))
    np.testing.assert_allclose(scaled.precision * 1e6, plain.precision, atol=1e-5)


def test_neighborhood_equals_scikit_learn_in_raw_units():
    X = sample(40, 50) * np.linspace(0.5, 2, 50)
    found = fit(X, Neighborhood(0.1), standardize=False).coefficients.toarray()
    for j in (0, 20, 49):
        peer = Lasso(0.1, tol=1e-13, max_iter=100_000).fit(np.delete(X, j, 1), X[:, j])
        np.testing.assert_allclose(np.delete(found[:, j], j), peer.coef_, atol=1e-8)


@pytest.mark.parametrize("method", [Tiger, PMLE])
def test_a_general_optimiser_finds_the_same_regression(method):
    X = sample(60, 7)
    X = (X - X.mean(0)) / X.std(0)

    def objective(point):
        coef, size, sigma = point[:6] - point[6:12], 0.1 * point[:12].sum(), point[12]
        square = np.mean((X[:, 0] - X[:, 1:] @ coef) ** 2)
        if method is Tiger:
            return square / (2 * sigma) + sigma / 2 + size
        return square / (2 * sigma**2) + np.log(sigma) + size / sigma

    bounds = [(0, None)] * 12 + [(0.1, None)]
    best = minimize(objective, np.eye(13)[12], bounds=bounds, tol=1e-14).x
    net = fit(X, method(0.1))
    assert net.coefficients[:, [0]].nnz > 0
    np.testing.assert_allclose(net.coefficients.toarray()[1:, 0], best[:6] - best[6:12], atol=1e-5)
    assert net.residual_variance[0] == pytest.approx(best[12] ** 2, abs=1e-5)


@pytest.mark.parametrize("method", [Neighborhood, SCIO])
def test_cross_validation_does_as_well_as_the_best_single_penalty(method):
    truth = grank.simulate.precision("band", 40)
    X, covariance = grank.simulate.sample(truth, 300), np.linalg.inv(truth)

    def risk(net):
        columns = np.eye(40) - net.coefficients.toarray()
        return ((columns * (covariance @ columns)).sum(axis=0) / np.diag(covariance)).mean()

    risks = [risk(fit(X, method(penalty))) for penalty in np.geomspace(0.005, 0.5, 15)]
    assert risk(fit(X, method())) < min(risks) + 0.25 * (min(risks[0], risks[-1]) - min(risks))


@pytest.mark.parametrize("method", ALL)
def test_threads_and_row_order_change_nothing(method):
    X = sample(70, 60)
    one = fit(X, method(), threads=1).precision
    np.testing.assert_array_equal(fit(X, method(), threads=3).precision, one)
    np.testing.assert_allclose(fit(X[::-1], method()).precision, one, atol=1e-6)


@pytest.mark.parametrize("method", [Tiger(), Neighborhood(0.3)])
def test_a_table_too_wide_for_its_gram_matrix(method):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((40, 4100)) + 2 * rng.standard_normal((40, 1))
    edges = {"forbidden": [(0, i) for i in range(1, 2000)], "required": [(1, 7), (4099, 2)]}
    net = fit(X, method, **edges)
    assert net.coefficients[:, :20].nnz > 5
    assert nodewise_violation(X, net, responses=np.r_[:20, 4090:4100], **edges) < 1e-9


@pytest.mark.parametrize("method", ALL)
@pytest.mark.parametrize("name", real_data.TABLES)
def test_real_tables(data, name, method):
    X = data.table(name).to_numpy(float)[:, :200]
    net = fit(X, method())
    assert_optimal(X, net)
    assert net.n_edges > 0
    assert np.linalg.eigvalsh(2 * np.eye(X.shape[1]) - net.partial_correlation)[0] > 0
